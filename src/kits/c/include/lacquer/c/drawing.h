#pragma once

// How a view gets its scene: from callbacks that draw it, or from textures that the host has already drawn.

#include <lacquer/c/types.h>

/// What a callback is handed. It and all that it points to are valid only during the call.
typedef struct lacquer_draw {
    size_t struct_size; ///< The library's, which tells a later host which fields there are.
    const void* internal;
    lacquer_view* view;
    const char* step;

    // The camera: the view's, the step's named one, or the cube face's.
    const float* view_matrix;
    const float* projection; ///< With any jitter: draw with this one.
    const float* unjittered_projection;
    const float* previous_view_matrix;
    const float* previous_projection; ///< Without jitter.
    float camera_position[3];
    float jitter[2]; ///< How far the picture is shifted, in `uv`.
    float near_plane;
    float far_plane;
    int reversed_depth;
    int zero_to_one_depth;

    unsigned framebuffer;
    lacquer_rect viewport;
    double time_seconds;
    double delta_seconds;
    int frame;
    int index; ///< Which time round the step's `repeat`.
    int layer; ///< Of an array, or the face of a cube in GL's order.

    // The step's `args`, to which Lacquer gives no meaning.
    uint32_t mask;
    int first_queue;
    int last_queue;
    const char* scheme;
} lacquer_draw;

/// Finds its framebuffer bound, with viewport, scissor, depth, stencil and blend state set, and culling off. It may
/// change any GL state, but not the attachments or draw buffers of that framebuffer.
typedef lacquer_status (*lacquer_draw_callback)(const lacquer_draw* at, void* user);

/// Promises about a callback, which save work. Combine them with `|`.
enum {
    LACQUER_DRAW_COVERS = 1,  ///< Given no `args`, it replaces every pixel, so nothing need be cleared beneath.
    LACQUER_DRAW_NO_DEPTH = 2 ///< It uses no depth buffer.
};

/// The `name` "scene" draws the view's scene. "scene.normals", "scene.velocity", "scene.ids" and "scene.emission" draw
/// those buffers, and are called only when an effect reads them. Steps may name any other. A `callback` of NULL removes
/// the one of that name. Give a view its callbacks before its chain.
LACQUER_API lacquer_status lacquer_view_on_draw(lacquer_view* view, const char* name, lacquer_draw_callback callback,
                                                void* user, unsigned promises);
/// One of the step's or the view's `inputs`. Its id is 0 if there is none of that name.
LACQUER_API lacquer_status lacquer_draw_input(const lacquer_draw* at, const char* name, lacquer_texture* texture);
/// The size of an input's picture, or 0 by 0. Under a dynamic scale it fills only the texture's bottom left corner.
LACQUER_API lacquer_status lacquer_draw_input_size(const lacquer_draw* at, const char* name, int* width, int* height);
/// One of the step's `uniforms` or free `args`. It is empty if there is none of that name.
LACQUER_API lacquer_status lacquer_draw_value(const lacquer_draw* at, const char* name, lacquer_value* value);

/// A scene that the host has already drawn. Each texture is 2D; those that are NULL are absent.
typedef struct lacquer_scene {
    size_t struct_size;
    const lacquer_texture* color; ///< In the view's `scene_space`. It is stretched to the view.
    const lacquer_texture* depth;
    const lacquer_texture* normals;
    const lacquer_texture* velocity;
    const lacquer_texture* ids;      ///< A whole number for each object, in red, in a float format such as "r32f".
    const lacquer_texture* emission; ///< The part of `color` that surfaces give off themselves, as linear light.
} lacquer_scene;

/// Takes these in place of the "scene" callbacks. The GL textures must outlive the frames that use them.
LACQUER_API lacquer_status lacquer_view_set_scene(lacquer_view* view, const lacquer_scene* scene);
/// For a program with a loop of its own: sets the scene, then draws a frame of this view's target.
LACQUER_API lacquer_status lacquer_view_apply(lacquer_view* view, const lacquer_scene* scene,
                                              const lacquer_frame* frame);
