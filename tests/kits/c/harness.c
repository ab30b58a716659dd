#include "harness.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void checkThat(int passed, const char* condition, const char* file, int line) {
    if (passed) return;
    fprintf(stderr, "%s:%d: failed: %s\nthe last message: %s\n", file, line, condition, lacquer_message());
    exit(1);
}

int holds(const char* text, const char* part) { return strstr(text, part) != NULL; }
int equal(const char* text, const char* other) { return strcmp(text, other) == 0; }
int near(double number, double expected) { return number > expected - 0.002 && number < expected + 0.002; }

lacquer_loader makeContext(void) {
    if (eglGetCurrentContext() != EGL_NO_CONTEXT) return eglGetProcAddress;
    const char* wanted = getenv("LACQUER_GL");
    const int es = wanted && equal(wanted, "es");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, es ? 0 : 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display, NULL, NULL, version);
    CHECK(context && eglMakeCurrent(display, NULL, NULL, context));
    CHECK(es ? gladLoadGLES2(eglGetProcAddress) : gladLoadGL(eglGetProcAddress));
    return eglGetProcAddress;
}

void openStage(Stage* stage) {
    *stage = (Stage){.color = {0.5F, 0.25F, 0.125F}};
    OK(lacquer_renderer_create(makeContext(), NULL, &stage->renderer));
    const lacquer_target_desc desc = {.struct_size = sizeof desc, .width = 8, .height = 8};
    OK(lacquer_renderer_add_target(stage->renderer, &desc, &stage->target));
    OK(lacquer_target_add_view(stage->target, NULL, &stage->view));
    OK(lacquer_view_on_draw(stage->view, "scene", drawColor, stage->color, 0));
}

lacquer_status drawColor(const lacquer_draw* at, void* user) {
    (void)at;
    const float* color = user;
    glClearColor(color[0], color[1], color[2], 1);
    glClear(GL_COLOR_BUFFER_BIT);
    return LACQUER_OK;
}

void addText(const Stage* stage, const char* path, const char* text) {
    OK(lacquer_renderer_add_file(stage->renderer, path, text, strlen(text)));
}

lacquer_use* addGain(const Stage* stage) {
    addText(stage, "gain.frag",
            "#version 330 core\nuniform sampler2D source; uniform vec3 gain; in vec2 uv; out vec4 color;\n"
            "void main() { color = vec4(texture(source, uv).rgb * gain, 1); }\n");
    addText(stage, "gain.json",
            "{\"params\": {\"gain\": {\"type\": \"vec3\", \"default\": [1, 1, 1], \"min\": 0}},"
            " \"steps\": [{\"shader\": \"gain.frag\"}]}");
    lacquer_use* use;
    OK(lacquer_chain_add(stage->view, "gain.json", &use));
    return use;
}

lacquer_status drawFrame(const Stage* stage) {
    const lacquer_frame frame = {.struct_size = sizeof frame};
    return lacquer_renderer_render_frame(stage->renderer, &frame);
}

int textureShows(const Stage* stage, const lacquer_texture* texture, int x, double red, double green, double blue) {
    lacquer_image* image;
    lacquer_pixels pixels = {.struct_size = sizeof pixels};
    OK(lacquer_renderer_read(stage->renderer, texture, &image));
    OK(lacquer_image_pixels(image, &pixels));
    CHECK(equal(pixels.format, "rgba32f") && x < pixels.width);
    const float* pixel = (const float*)pixels.bytes + 4 * x;
    const int matches = near(pixel[0], red) && near(pixel[1], green) && near(pixel[2], blue);
    if (!matches) fprintf(stderr, "the pixel is %g %g %g\n", pixel[0], pixel[1], pixel[2]);
    lacquer_image_destroy(image);
    return matches;
}

int targetShows(const Stage* stage, int x, double red, double green, double blue) {
    lacquer_texture texture = {.struct_size = sizeof texture};
    OK(lacquer_target_texture(stage->target, &texture));
    return textureShows(stage, &texture, x, red, green, blue);
}

int draws(const Stage* stage, double red, double green, double blue) {
    OK(drawFrame(stage));
    return targetShows(stage, 0, red, green, blue);
}

lacquer_image* flatImage(float red, float green, float blue) {
    const float color[4] = {red, green, blue, 1};
    float numbers[8 * 8][4];
    for (int at = 0; at < 8 * 8; ++at) memcpy(numbers[at], color, sizeof color);
    const lacquer_pixels pixels = {.struct_size = sizeof pixels,
                                   .format = "rgba32f",
                                   .bytes = numbers,
                                   .byte_count = sizeof numbers,
                                   .width = 8,
                                   .height = 8,
                                   .space = LACQUER_SPACE_LINEAR};
    lacquer_image* image;
    OK(lacquer_image_create(&pixels, &image));
    return image;
}
