// A host in C, with SDL2: it draws its scene in a callback, and Lacquer adds bloom and tone mapping.
// With a file's name, it saves its first frame there and ends.

#include "tiles.h"

#include <lacquer/lacquer.h>

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <glad/gl.h>

#include <stdio.h>
#include <stdlib.h>

static void fail(const char* message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void check(lacquer_status status) {
    if (status != LACQUER_OK) fail(lacquer_message());
}

static SDL_Window* openWindow(void) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) fail(SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window* window = SDL_CreateWindow("Lacquer from C", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, 640, 360,
                                          SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window || !SDL_GL_CreateContext(window)) fail(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    return window;
}

static int closeRequested(void) {
    SDL_Event event;
    while (SDL_PollEvent(&event))
        if (event.type == SDL_QUIT) return 1;
    return 0;
}

static void saveScreen(int width, int height, const char* path) {
    const size_t size = (size_t)width * (size_t)height * 4;
    void* bytes = malloc(size);
    if (!bytes) fail("out of memory");
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    const lacquer_pixels pixels = {
        .struct_size = sizeof pixels, .bytes = bytes, .byte_count = size, .width = width, .height = height};
    lacquer_image* image;
    check(lacquer_image_create(&pixels, &image));
    check(lacquer_image_save(image, path));
    lacquer_image_destroy(image);
    free(bytes);
}

int main(int argc, char** argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) fail("usage: sdl_window [FILE.png]");
    SDL_Window* window = openWindow();
    const lacquer_loader loader = (lacquer_loader)SDL_GL_GetProcAddress;
    Tiles tiles;
    if (!createTiles(&tiles, loader)) fail("the scene needs OpenGL 3.3");

    lacquer_renderer* renderer;
    lacquer_target* screen;
    lacquer_view* view;
    lacquer_use* bloom;
    check(lacquer_renderer_create(loader, NULL, &renderer));
    check(lacquer_renderer_screen(renderer, &screen));
    check(lacquer_target_add_view(screen, NULL, &view));
    check(lacquer_view_on_draw(view, "scene", drawTiles, &tiles, 0));
    check(lacquer_chain_add(view, "bloom", &bloom));
    check(lacquer_use_set_number(bloom, "threshold", 1));
    check(lacquer_chain_add(view, "tonemap", NULL));

    lacquer_frame frame = {.struct_size = sizeof frame};
    const Uint32 start = SDL_GetTicks();
    while (!closeRequested()) {
        SDL_GL_GetDrawableSize(window, &frame.width, &frame.height);
        check(lacquer_renderer_render_frame(renderer, &frame));
        if (argc == 2) {
            saveScreen(frame.width, frame.height, argv[1]);
            break;
        }
        SDL_GL_SwapWindow(window);
        frame.time_seconds = (SDL_GetTicks() - start) / 1000.0;
    }

    lacquer_renderer_destroy(renderer); // While its context is still there.
    SDL_Quit();
    return 0;
}
