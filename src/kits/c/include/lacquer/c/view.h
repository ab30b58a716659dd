#pragma once

// Views: where they lie, what their cameras see, and the layout files that add several at once.

#include <lacquer/c/types.h>

/// How a view is laid over those beneath it.
typedef int lacquer_blend;
enum {
    LACQUER_BLEND_REPLACE = 0,
    LACQUER_BLEND_OVER = 1, ///< By its alpha.
    LACQUER_BLEND_ADD = 2,
    LACQUER_BLEND_MULTIPLY = 3,
    LACQUER_BLEND_OTHER = 4 ///< One that a layout spelled out. Setting this leaves the view's blend as it is.
};

/// The keys of a layout's view, as docs/format.md gives them.
typedef struct lacquer_view_settings {
    size_t struct_size;
    const char* name;
    const char* scene; ///< The host's name for what the view shows.
    const char* quality;
    double viewport[4];        ///< Left, bottom, width and height, in fractions of the target. By default all of it.
    double scale;              ///< The chain runs at this multiple of the viewport's size. By default 1.
    int samples;               ///< Multisampling of the scene. By default 1.
    lacquer_space scene_space; ///< By default linear.
    lacquer_blend blend;
    int inactive;     ///< The view is not drawn.
    double max_scale; ///< Above 0, `scale` is dynamic: it can be anything up to this in each frame, at no cost.
} lacquer_view_settings;

/// Adds a view over the target's others. `settings` may be NULL.
LACQUER_API lacquer_status lacquer_target_add_view(lacquer_target* target, const lacquer_view_settings* settings,
                                                   lacquer_view** view);
/// Also ends the uses in its chain.
LACQUER_API lacquer_status lacquer_target_remove_view(lacquer_target* target, lacquer_view* view);
LACQUER_API lacquer_status lacquer_target_view_count(lacquer_target* target, size_t* count);
LACQUER_API lacquer_status lacquer_target_view_at(lacquer_target* target, size_t position, lacquer_view** view);

typedef lacquer_status (*lacquer_view_listener)(lacquer_view* view, void* user);

/// Adds a layout's texture targets to the renderer, and its views to `target`: all of it, or on a failure none.
/// `set_up` runs for each view before its chain is loaded, to give it its callbacks. It may be NULL.
LACQUER_API lacquer_status lacquer_renderer_add_layout(lacquer_renderer* renderer, const char* name_or_path,
                                                       lacquer_target* target, lacquer_view_listener set_up,
                                                       void* user);

/// The strings are valid until the settings are next set.
LACQUER_API lacquer_status lacquer_view_get_settings(lacquer_view* view, lacquer_view_settings* settings);
/// Replaces all the settings. To change one, get them first.
LACQUER_API lacquer_status lacquer_view_set_settings(lacquer_view* view, const lacquer_view_settings* settings);
/// The texture targets and host textures that the view's callbacks sample. With a `count` of 0, `names` may be NULL.
LACQUER_API lacquer_status lacquer_view_set_inputs(lacquer_view* view, const char* const* names, size_t count);

/// Right-handed, looking down its own -z. A new view's camera is at (0, 0, 5), and looks at the origin.
typedef struct lacquer_camera {
    size_t struct_size;
    const float* view;       ///< Your own matrix, in place of `position`, `look_at` and `up`.
    const float* projection; ///< Your own matrix, in place of the one that the fields below would give.
    float position[3];
    float look_at[3];      ///< Must differ from `position`, unless there is a `view`.
    float up[3];           ///< By default +y.
    float fov_degrees;     ///< Vertical. By default 45.
    float ortho_height;    ///< Above 0, the camera is orthographic and sees this many units from bottom to top.
    float aspect;          ///< Width over height. By default that of what the camera draws into.
    float near_plane;      ///< By default 0.1.
    float far_plane;       ///< By default 100.
    int reversed_depth;    ///< Near is depth 1 and far is 0. Depth is cleared to 0, and every depth test is mirrored.
    int zero_to_one_depth; ///< Clip z is in [0, 1]. Callbacks then run under glClipControl, which the device must have.
} lacquer_camera;

/// Sets the camera that steps ask for by `name`; or, if that is NULL, the view's own.
LACQUER_API lacquer_status lacquer_view_set_camera(lacquer_view* view, const char* name, const lacquer_camera* camera);
/// The ball around what the view shows, in world space, to which effects fit their defaults. `center` is three
/// numbers. Radius 0 is unknown.
LACQUER_API lacquer_status lacquer_view_set_scene_bounds(lacquer_view* view, const float* center, float radius);
/// A camera cut: clears every history target, and the last frame's matrices.
LACQUER_API lacquer_status lacquer_view_reset_history(lacquer_view* view);
/// Whether its last frame used the `pointer` uniform, so that a drag is meant for its effects.
LACQUER_API lacquer_status lacquer_view_reads_pointer(lacquer_view* view, int* reads);
/// Plans the chain as it now stands, and compiles its programs, so that a frame need not.
LACQUER_API lacquer_status lacquer_view_prepare(lacquer_view* view);

/// Each replaces the listener before it. A `listener` of NULL removes that. One that runs before its view may change
/// the view for this frame.
LACQUER_API lacquer_status lacquer_view_before(lacquer_view* view, lacquer_view_listener listener, void* user);
LACQUER_API lacquer_status lacquer_view_after(lacquer_view* view, lacquer_view_listener listener, void* user);
