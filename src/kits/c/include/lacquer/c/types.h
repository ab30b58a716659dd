#pragma once

// What all parts of the C API share. <lacquer/lacquer.h> gives the rules that every function follows.

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define LACQUER_LINKAGE extern "C"
#else
#define LACQUER_LINKAGE
#endif
#if defined(_WIN32) && defined(LACQUER_BUILDING_C_API)
#define LACQUER_API LACQUER_LINKAGE __declspec(dllexport)
#else
#define LACQUER_API LACQUER_LINKAGE
#endif

typedef int lacquer_status;
enum {
    LACQUER_OK = 0,
    LACQUER_INVALID_FILE = 1,    ///< A compositor, layout, shader or picture is wrong.
    LACQUER_BAD_REQUEST = 2,     ///< An argument is NULL, has a wrong value, or names what does not exist.
    LACQUER_SYSTEM_ERROR = 3,    ///< No GL, no memory, a failed read or write.
    LACQUER_CALLBACK_FAILED = 4, ///< One of your callbacks did not return LACQUER_OK.
    LACQUER_CHECK_FAILED = 5,    ///< A frame does not match the one that it was held against.
    LACQUER_INTERNAL_ERROR = 6   ///< A fault of the library's own.
};

/// Everything that Lacquer keeps for one GL context.
typedef struct lacquer_renderer lacquer_renderer;
/// The screen or a texture, and the views that draw into it in order. It lives until its renderer removes it.
typedef struct lacquer_target lacquer_target;
/// A camera, a viewport and a chain. It lives until its target removes it.
typedef struct lacquer_view lacquer_view;
/// One compositor in one chain, with its own params and history. It lives until its chain removes it.
typedef struct lacquer_use lacquer_use;
/// A checked compositor, to be asked about its params.
typedef struct lacquer_compositor lacquer_compositor;
/// RGBA pixels in memory.
typedef struct lacquer_image lacquer_image;

/// How the numbers in a picture encode colour.
typedef int lacquer_space;
enum {
    LACQUER_SPACE_DEFAULT = 0, ///< Each field says what this stands for.
    LACQUER_SPACE_LINEAR = 1,
    LACQUER_SPACE_SRGB = 2,
    LACQUER_SPACE_DATA = 3 ///< Never converted.
};

typedef int lacquer_texture_kind;
enum {
    LACQUER_TEXTURE_2D = 0,
    LACQUER_TEXTURE_CUBE = 1,
    LACQUER_TEXTURE_ARRAY = 2,
    LACQUER_TEXTURE_VOLUME = 3,
    LACQUER_TEXTURE_BUFFER = 4 ///< Only among a callback's inputs: a buffer object, of `width` 32-bit words.
};

/// A GL texture that someone else owns. Its first row is the bottom one.
typedef struct lacquer_texture {
    size_t struct_size;
    const char* format; ///< As in files: "rgba16f", "depth24". By default "rgba8". The library's names live for ever.
    unsigned id;        ///< Its GL name. 0 means that there is no texture.
    int width;
    int height;
    lacquer_space space; ///< By default data.
    lacquer_texture_kind kind;
    int layers;  ///< Of an array, or the depth of a volume. By default 1.
    int levels;  ///< By default 1.
    int samples; ///< By default 1.
} lacquer_texture;

/// Pixels, from the bottom left. This struct will never grow.
typedef struct lacquer_rect {
    int x;
    int y;
    int width;
    int height;
} lacquer_rect;

/// Numbers, or text, or nothing. This struct will never grow.
typedef struct lacquer_value {
    const double* numbers;
    size_t count;     ///< Of the numbers.
    const char* text; ///< NULL unless the value is text.
} lacquer_value;

/// The screen's size and the time, for one frame.
typedef struct lacquer_frame {
    size_t struct_size;
    int width; ///< Of the screen. If either side is 0, only the texture targets are drawn.
    int height;
    double time_seconds;
    const double* delta_seconds; ///< By default the time since the last frame.
    const int* index;            ///< By default one more than the last frame's, from 0.
    const float* date;           ///< Four numbers: year, month, day, and seconds since midnight.
    const float* pointer;        ///< Two numbers, while its button is held: its place, in fractions of the target.
} lacquer_frame;
