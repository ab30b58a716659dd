#pragma once

// Lacquer's C99 API. Link the shared library: `pkg-config --cflags --libs lacquer`. See docs/c-api.md.
//
// These rules hold for every function, unless its own comment says otherwise.
//
// Errors.    A function returns a lacquer_status, and lacquer_message() explains a failure. No exception leaves it.
// Pointers.  NULL is refused with LACQUER_BAD_REQUEST, except where a comment allows it. A handle that a failed call
//            should have given is set to NULL. A handle whose object is gone cannot be detected: do not use it.
// Ownership. What comes from a `_create` function, and every lacquer_image, is yours to `_destroy`. All else belongs
//            to the library. What you pass in is copied, apart from callbacks and their `user` pointers.
// Text.      Strings and paths are UTF-8, and end with a zero byte. Paths are relative to the working folder.
// Structs.   Start from all zeros, and set `struct_size` to the struct's `sizeof`, also when the library is to fill it.
//            A field that is 0 or NULL has its default. Later versions add fields only at the end.
// Numbers.   Sizes are framebuffer pixels, and positions count from the bottom left. Matrices are 16 floats, column
//            by column. An `int` that says yes or no is true unless it is 0.
// Threads.   Call a renderer, and all that belongs to it, on one thread, with its GL context current.
// Callbacks. One returns LACQUER_OK to go on. Anything else, or a C++ exception, ends the call that ran it with
//            LACQUER_CALLBACK_FAILED. It must not longjmp out, end its thread, or destroy what is calling it.

#include <lacquer/c/chain.h>
#include <lacquer/c/compositor.h>
#include <lacquer/c/drawing.h>
#include <lacquer/c/image.h>
#include <lacquer/c/regress.h>
#include <lacquer/c/renderer.h>
#include <lacquer/c/status.h>
#include <lacquer/c/target.h>
#include <lacquer/c/view.h>
