#pragma once

// A view's chain, and the uses in it. A call that fails leaves them as they were. Changes made while a frame is being
// drawn show from the next one.

#include <lacquer/c/types.h>

/// Loads and checks a compositor, and puts it last. `compositor` is a built-in's name or a file's path. It fails if the
/// view lacks something that the compositor needs. `use` may be NULL.
LACQUER_API lacquer_status lacquer_chain_add(lacquer_view* view, const char* compositor, lacquer_use** use);
/// The same at a position, from 0, or last if there are fewer. If `name` is NULL, the use takes its file's stem.
LACQUER_API lacquer_status lacquer_chain_insert(lacquer_view* view, size_t position, const char* compositor,
                                                const char* name, lacquer_use** use);
/// Replaces the chain with these compositors, but the present one runs until they are ready. Another thread reads them,
/// so a file reader must allow that. If they have errors, a frame fails with those, and the present chain stays.
LACQUER_API lacquer_status lacquer_chain_load_in_background(lacquer_view* view, const char* const* compositors,
                                                            size_t count);
LACQUER_API lacquer_status lacquer_chain_is_loading(lacquer_view* view, int* loading);
LACQUER_API lacquer_status lacquer_chain_remove(lacquer_view* view, lacquer_use* use);
LACQUER_API lacquer_status lacquer_chain_move(lacquer_view* view, lacquer_use* use, size_t position);
LACQUER_API lacquer_status lacquer_chain_count(lacquer_view* view, size_t* count);
LACQUER_API lacquer_status lacquer_chain_at(lacquer_view* view, size_t position, lacquer_use** use);
/// The first use of that name. It fails if there is none.
LACQUER_API lacquer_status lacquer_chain_find(lacquer_view* view, const char* name, lacquer_use** use);

/// The text lives as long as the use.
LACQUER_API lacquer_status lacquer_use_name(lacquer_use* use, const char** name);
/// A use that is off costs nothing. Switching it on starts its history afresh.
LACQUER_API lacquer_status lacquer_use_set_enabled(lacquer_use* use, int enabled);
LACQUER_API lacquer_status lacquer_use_enabled(lacquer_use* use, int* enabled);

/// Sets a param that is one number: also a bool, as 0 or 1, and an enum, as the index of its value.
LACQUER_API lacquer_status lacquer_use_set_number(lacquer_use* use, const char* param, double number);
/// Sets a vector, a colour in sRGB, a matrix or an array.
LACQUER_API lacquer_status lacquer_use_set_numbers(lacquer_use* use, const char* param, const double* numbers,
                                                   size_t count);
/// Sets a param as `--set` does: "0.5", "#ff8800", an enum's value, keys, or an expression such as "1 + sin(time)". Or
/// sets an image, to the name of a texture target, a host texture or a picture file.
LACQUER_API lacquer_status lacquer_use_set_text(lacquer_use* use, const char* param, const char* text);
/// A param's numbers, or an image's source as text. An animated param has those of the last frame. What `value` points
/// to is valid until this thread next calls this function.
LACQUER_API lacquer_status lacquer_use_get(lacquer_use* use, const char* param, lacquer_value* value);
/// Gives a param or an image its default again.
LACQUER_API lacquer_status lacquer_use_reset(lacquer_use* use, const char* param);
/// Makes the use's clock, the `time` of its params and shaders, read 0 at that time; or, if `at_seconds` is NULL, in
/// the next frame that draws it.
LACQUER_API lacquer_status lacquer_use_restart(lacquer_use* use, const double* at_seconds);

/// Keeps each frame's last value of one of the compositor's targets, for lacquer_use_texture.
LACQUER_API lacquer_status lacquer_use_expose(lacquer_use* use, const char* name);
/// An exposed target as it was last written. Its id is 0 before that, and may change from one frame to the next.
LACQUER_API lacquer_status lacquer_use_texture(lacquer_use* use, const char* name, lacquer_texture* texture);

/// One run of a step. It is valid only during the listener's call.
typedef struct lacquer_step lacquer_step;
/// `index` is which time round the step's `repeat`.
typedef lacquer_status (*lacquer_step_listener)(lacquer_step* step, int index, void* user);

/// Called around the pass that holds the step of that name. A `listener` of NULL removes the one before it.
LACQUER_API lacquer_status lacquer_use_before_step(lacquer_use* use, const char* name, lacquer_step_listener listener,
                                                   void* user);
LACQUER_API lacquer_status lacquer_use_after_step(lacquer_use* use, const char* name, lacquer_step_listener listener,
                                                  void* user);
/// Before a step: overrides one of its uniforms, for this run.
LACQUER_API lacquer_status lacquer_step_set(lacquer_step* step, const char* uniform, const double* numbers,
                                            size_t count);
