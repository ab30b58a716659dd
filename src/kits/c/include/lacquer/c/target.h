#pragma once

// Render targets: the screen, and textures that views draw into.

#include <lacquer/c/types.h>

/// In place of a framebuffer's name: whichever is bound for drawing as each frame begins, as in a Qt or GTK widget.
#define LACQUER_BOUND_FRAMEBUFFER 0xffffffffU

/// What a screen makes of the numbers that it is given.
typedef int lacquer_signal;
enum {
    LACQUER_SIGNAL_STANDARD = 0, ///< 1 is white, and nothing is brighter.
    LACQUER_SIGNAL_HDR10 = 1,    ///< Rec. 2020 primaries on the PQ curve.
    LACQUER_SIGNAL_SCRGB = 2     ///< Linear, with sRGB's primaries. 1 is 80 nits.
};

/// A framebuffer that the host owns. It may be multisampled, or have an sRGB format.
typedef struct lacquer_screen_desc {
    size_t struct_size;
    unsigned framebuffer;
    lacquer_space space;   ///< Of the numbers stored in it. By default sRGB.
    int keep_contents;     ///< What the host drew there stays, where no view replaces it. By default it is cleared.
    lacquer_signal signal; ///< For HDR, this says what the numbers are, and `space` does not count.
    float peak_nits;       ///< The brightest that an HDR display shows. By default 1000.
    float white_nits;      ///< How bright it is to show a chain's 1. By default 203.
} lacquer_screen_desc;

/// The screen is framebuffer 0 in sRGB, until lacquer_renderer_set_screen. It lives as long as the renderer.
LACQUER_API lacquer_status lacquer_renderer_screen(lacquer_renderer* renderer, lacquer_target** screen);
LACQUER_API lacquer_status lacquer_renderer_set_screen(lacquer_renderer* renderer, const lacquer_screen_desc* desc);

typedef struct lacquer_target_desc {
    size_t struct_size;
    const char* name;   ///< With one, views and effects can sample the target.
    const char* format; ///< A normalised or float one. By default "rgba16f".
    int width;
    int height;
    lacquer_space space; ///< By default linear.
    unsigned texture;    ///< A host's 2D texture of that size and format to draw into, instead of a new one.
} lacquer_target_desc;

LACQUER_API lacquer_status lacquer_renderer_add_target(lacquer_renderer* renderer, const lacquer_target_desc* desc,
                                                       lacquer_target** target);
/// Also ends its views. Whatever samples it reads transparent black from then on.
LACQUER_API lacquer_status lacquer_renderer_remove_target(lacquer_renderer* renderer, lacquer_target* target);
/// The texture target of that name, such as one that a layout added.
LACQUER_API lacquer_status lacquer_renderer_find_target(lacquer_renderer* renderer, const char* name,
                                                        lacquer_target** target);

/// For a texture target. Every frame sets the screen's size.
LACQUER_API lacquer_status lacquer_target_resize(lacquer_target* target, int width, int height);
/// Its id is 0 for the screen, and before a first frame. It may change from one frame to the next, so ask each time.
LACQUER_API lacquer_status lacquer_target_texture(lacquer_target* target, lacquer_texture* texture);
/// Frames skip a target that is not automatic, and only lacquer_target_render draws it.
LACQUER_API lacquer_status lacquer_target_set_automatic(lacquer_target* target, int automatic);
/// Draws its views now. Inside a callback, the framebuffer, viewport and all other state come back afterwards.
LACQUER_API lacquer_status lacquer_target_render(lacquer_target* target);
