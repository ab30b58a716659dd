#pragma once

// What a compositor says of itself, so that a host can build an editor for it. All the text, numbers and params that
// these functions give are valid as long as the compositor is.

#include <lacquer/c/types.h>

/// The names of the built-in compositors and layouts, sorted. The array and its text live for ever.
LACQUER_API lacquer_status lacquer_builtin_names(const char* const** names, size_t* count);

/// Loads and checks a compositor that need be in no chain. It is valid until the same name is loaded here again, or
/// the renderer is destroyed.
LACQUER_API lacquer_status lacquer_renderer_load_compositor(lacquer_renderer* renderer, const char* name_or_path,
                                                            const lacquer_compositor** compositor);
/// It is valid until the next reload, or the end of the use.
LACQUER_API lacquer_status lacquer_use_compositor(lacquer_use* use, const lacquer_compositor** compositor);

typedef struct lacquer_compositor_info {
    size_t struct_size;
    const char* description;
    size_t param_count;
    size_t image_count;
} lacquer_compositor_info;

LACQUER_API lacquer_status lacquer_compositor_describe(const lacquer_compositor* compositor,
                                                       lacquer_compositor_info* info);

/// Later versions may add types, so let an editor skip those that it does not know.
typedef int lacquer_param_type;
enum {
    LACQUER_PARAM_FLOAT = 0,
    LACQUER_PARAM_INT = 1,
    LACQUER_PARAM_BOOL = 2,
    LACQUER_PARAM_VEC2 = 3,
    LACQUER_PARAM_VEC3 = 4,
    LACQUER_PARAM_VEC4 = 5,
    LACQUER_PARAM_COLOR = 6,
    LACQUER_PARAM_ENUM = 7,
    LACQUER_PARAM_MAT3 = 8,
    LACQUER_PARAM_MAT4 = 9,
    LACQUER_PARAM_IVEC2 = 10,
    LACQUER_PARAM_IVEC3 = 11,
    LACQUER_PARAM_IVEC4 = 12,
    LACQUER_PARAM_STRUCT = 13
};

/// How an editor lets a param be changed, besides by its numbers.
typedef int lacquer_widget;
enum {
    LACQUER_WIDGET_PLAIN = 0,
    LACQUER_WIDGET_WHEEL = 1,  ///< A vec3 of red, green and blue, with a colour wheel.
    LACQUER_WIDGET_OBJECT = 2, ///< An int, which a click sets to the number in `scene.ids` there.
    LACQUER_WIDGET_TRIGGER = 3 ///< A vec2, which a click sets to its place. The click also restarts the use's clock.
};

typedef struct lacquer_param lacquer_param;

/// Text that the file does not give is empty, and never NULL.
typedef struct lacquer_param_info {
    size_t struct_size;
    const char* name;
    const char* description;
    const char* label;     ///< To be shown instead of the name.
    const char* group;     ///< The heading that it stands under.
    lacquer_value initial; ///< The file's `default` as it was written, which may be text. A new use has its numbers.
    lacquer_value min;     ///< No number, one, or one for each component.
    lacquer_value max;
    double step;         ///< What a slider moves by. With 0, by any amount.
    size_t choice_count; ///< An enum's values.
    lacquer_param_type type;
    lacquer_widget widget;
    int length;          ///< Above 1, the param is an array.
    int constant;        ///< It is a macro in the GLSL, so a change compiles programs.
    size_t member_count; ///< A struct's.
} lacquer_param_info;

LACQUER_API lacquer_status lacquer_compositor_param(const lacquer_compositor* compositor, size_t position,
                                                    const lacquer_param** param);
LACQUER_API lacquer_status lacquer_param_describe(const lacquer_param* param, lacquer_param_info* info);
/// One of a struct's members. Set it by its path, such as "lights[3].color".
LACQUER_API lacquer_status lacquer_param_member(const lacquer_param* param, size_t position,
                                                const lacquer_param** member);
/// One of an enum's values.
LACQUER_API lacquer_status lacquer_param_choice(const lacquer_param* param, size_t position, const char** name);

/// One of a compositor's `images`, which lacquer_use_set_text can replace.
typedef struct lacquer_compositor_image_info {
    size_t struct_size;
    const char* name;
    const char* description;
    const char* file; ///< Its default picture. Empty if it has none.
} lacquer_compositor_image_info;

LACQUER_API lacquer_status lacquer_compositor_image(const lacquer_compositor* compositor, size_t position,
                                                    lacquer_compositor_image_info* info);
