#pragma once

// Pictures in memory, and the ways in which pixels get into and out of a renderer.

#include <lacquer/c/types.h>

/// RGBA pixels with straight alpha: bottom row first, with no gap between rows.
typedef struct lacquer_pixels {
    size_t struct_size;
    const char* format; ///< "rgba8", which is the default, "rgba16" or "rgba32f".
    const void* bytes;
    size_t byte_count;
    int width;
    int height;
    lacquer_space space; ///< By default sRGB.
    int reserved;        ///< Must be 0.
} lacquer_pixels;

/// Copies the pixels.
LACQUER_API lacquer_status lacquer_image_create(const lacquer_pixels* pixels, lacquer_image** image);
/// Reads a picture file from the disk, as it should be seen: upright, with sRGB's primaries.
LACQUER_API lacquer_status lacquer_image_load(const char* path, lacquer_image** image);
/// NULL is ignored.
LACQUER_API void lacquer_image_destroy(lacquer_image* image);
/// The bytes belong to the image.
LACQUER_API lacquer_status lacquer_image_pixels(const lacquer_image* image, lacquer_pixels* pixels);
/// As PNG, JPEG or EXR, by the path's extension, converted to that kind's colour space. It never leaves half a file.
LACQUER_API lacquer_status lacquer_image_save(const lacquer_image* image, const char* path);

/// Names a host texture, for compositors' images and views' inputs. A `texture` that is NULL, or has id 0, withdraws
/// the name. Do that before you delete the GL texture.
LACQUER_API lacquer_status lacquer_renderer_set_texture(lacquer_renderer* renderer, const char* name,
                                                        const lacquer_texture* texture);
/// Names a stretch of a host's GL buffer, for the compositors that declare a buffer of that name with no size. An `id`
/// of 0 withdraws the name. `offset` is a multiple of the device's alignment for the kind of block that reads it.
LACQUER_API lacquer_status lacquer_renderer_set_buffer(lacquer_renderer* renderer, const char* name, unsigned id,
                                                       size_t offset, size_t size);
/// Makes a texture from an image. The renderer keeps it until it is released, or the renderer is destroyed.
LACQUER_API lacquer_status lacquer_renderer_upload(lacquer_renderer* renderer, const lacquer_image* image,
                                                   lacquer_texture* texture);
/// Deletes the uploaded texture that has this id.
LACQUER_API lacquer_status lacquer_renderer_release(lacquer_renderer* renderer, unsigned id);
/// A 2D texture's pixels, in whichever of an image's formats holds them. Depth arrives in red.
LACQUER_API lacquer_status lacquer_renderer_read(lacquer_renderer* renderer, const lacquer_texture* texture,
                                                 lacquer_image** image);
