#pragma once

// The scene of the SDL and Qt examples: four coloured tiles that circle a lamp.

#include <lacquer/lacquer.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Its GL objects go with their context.
typedef struct Tiles {
    unsigned program;
    unsigned vertexArray;
} Tiles;

/// Needs a current OpenGL 3.3 context. Returns 0 if the scene cannot be made.
int createTiles(Tiles* tiles, lacquer_loader loader);
/// A lacquer_draw_callback, whose `user` is the Tiles.
lacquer_status drawTiles(const lacquer_draw* at, void* user);

#ifdef __cplusplus
}
#endif
