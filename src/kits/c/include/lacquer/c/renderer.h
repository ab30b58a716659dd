#pragma once

// A renderer: its making, its files and its frames.

#include <lacquer/c/types.h>

typedef void (*lacquer_gl_function)(void);
/// Gives a function of the current GL context by name, as glfwGetProcAddress and eglGetProcAddress do.
typedef lacquer_gl_function (*lacquer_loader)(const char* name);

/// Gives a file's bytes, which must stay valid until it is next called. It leaves `*bytes` NULL if there is no such
/// file. If it fails, the file counts as unreadable, and the message says so.
typedef lacquer_status (*lacquer_file_reader)(const char* path, const void** bytes, size_t* size, void* user);

typedef struct lacquer_renderer_desc {
    size_t struct_size;
    const char* cache_folder;      ///< Where checked files and programs are kept between runs. By default nowhere.
    lacquer_file_reader read_file; ///< In place of the disk. Reloading does not notice changes to its files.
    void* user;                    ///< For `read_file`.
} lacquer_renderer_desc;

/// Needs OpenGL 3.3 core, or OpenGL ES 3.0 with EXT_color_buffer_float. `desc` may be NULL. If `loader` is NULL there
/// is no GL: the renderer loads and checks files, and fails if asked to draw.
LACQUER_API lacquer_status lacquer_renderer_create(lacquer_loader loader, const lacquer_renderer_desc* desc,
                                                   lacquer_renderer** renderer);
/// Also ends its targets, views and uses. NULL is ignored.
LACQUER_API void lacquer_renderer_destroy(lacquer_renderer* renderer);
/// Call this if the context goes first: destroying the renderer then makes no GL call.
LACQUER_API lacquer_status lacquer_renderer_abandon_context(lacquer_renderer* renderer);
/// The GL renderer and version strings. The text lives as long as the renderer.
LACQUER_API lacquer_status lacquer_renderer_device_name(lacquer_renderer* renderer, const char** name);

/// Whether quad passes are dispatched as compute shaders.
typedef int lacquer_compute;
enum { LACQUER_COMPUTE_BY_DEVICE = 0, LACQUER_COMPUTE_NEVER = 1, LACQUER_COMPUTE_WHERE_POSSIBLE = 2 };

/// When a chain gets faster programs, made for its size and for the params that stay put.
typedef int lacquer_specialize;
enum {
    LACQUER_SPECIALIZE_WHEN_STEADY = 0, ///< In the background, once it has run for a while.
    LACQUER_SPECIALIZE_AT_ONCE = 1,     ///< Before its first frame, which waits. The same calls give the same bytes.
    LACQUER_SPECIALIZE_NEVER = 2
};

typedef struct lacquer_settings {
    size_t struct_size;
    size_t memory_limit; ///< Bytes of pooled textures. By default 4 GiB.
    int unoptimized;     ///< Runs each chain as it is written, step by step.
    int leave_gl_state;  ///< GL state is unspecified after any call, instead of being put back.
    lacquer_compute compute;
    lacquer_specialize specialize;
} lacquer_settings;

/// Replaces all the settings. Call it between frames.
LACQUER_API lacquer_status lacquer_renderer_set_settings(lacquer_renderer* renderer, const lacquer_settings* settings);

/// A file in memory, which hides any other of that path. Adding it again counts as saving it.
LACQUER_API lacquer_status lacquer_renderer_add_file(lacquer_renderer* renderer, const char* path, const void* bytes,
                                                     size_t size);
/// The bytes of a pack, which `lacquer pack` makes. What it holds is then found by the name that it was packed under.
LACQUER_API lacquer_status lacquer_renderer_add_pack(lacquer_renderer* renderer, const void* bytes, size_t size);
/// Checks a compositor, shader or layout, and all that it names. The message and the diagnostics then hold every error
/// and warning, or nothing. Only errors make it fail.
LACQUER_API lacquer_status lacquer_renderer_check(lacquer_renderer* renderer, const char* name_or_path);
/// Takes up changes to the files that chains use, keeping params and history. It is cheap enough for every frame. If a
/// file has changed, it reports as lacquer_renderer_check does, and what has errors goes on running as it was.
/// `changed` may be NULL.
LACQUER_API lacquer_status lacquer_renderer_reload(lacquer_renderer* renderer, int* changed);

/// Draws the texture targets in the order of what they sample, then the screen. If a view fails, the others are still
/// drawn. A callback that fails ends the frame there. Either way GL state is put back, and later frames can be drawn.
LACQUER_API lacquer_status lacquer_renderer_render_frame(lacquer_renderer* renderer, const lacquer_frame* frame);

typedef lacquer_status (*lacquer_frame_listener)(void* user);
/// Each replaces the listener before it. A `listener` of NULL removes that.
LACQUER_API lacquer_status lacquer_renderer_before_frame(lacquer_renderer* renderer, lacquer_frame_listener listener,
                                                         void* user);
LACQUER_API lacquer_status lacquer_renderer_after_frame(lacquer_renderer* renderer, lacquer_frame_listener listener,
                                                        void* user);

typedef struct lacquer_stats {
    size_t struct_size;
    size_t texture_bytes;     ///< Held by the pool now.
    size_t objects_created;   ///< GL objects, since the start.
    size_t programs_compiled; ///< Since the start, not counting those from the disk cache.
    size_t plans_compiled;    ///< Since the start.
    size_t passes_run;        ///< In the last frame.
} lacquer_stats;

LACQUER_API lacquer_status lacquer_renderer_stats(lacquer_renderer* renderer, lacquer_stats* stats);
