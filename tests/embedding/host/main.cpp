// Runs an effect through every third-party part that the host and the library both have, and prints one pixel.

#include <lacquer/lacquer.hpp>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#define GLAD_GL_IMPLEMENTATION
#include <glad/gl.h>
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

#include <nlohmann/json.hpp>

#include <cstdio>

int main() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, core));
    GladGLContext gl{};
    if (gladLoadGLContext(&gl, eglGetProcAddress) == 0) return 1;

    lacquer::Renderer renderer{eglGetProcAddress};
    renderer.addFile("square.json", nlohmann::json{{"steps", {{{"copy", "input"}, {"blend", "multiply"}}}}}.dump());
    auto& target = renderer.addTarget({.size = {4, 4}});
    auto& view = target.addView();
    view.onDraw("scene", [&](const lacquer::DrawContext&) {
        gl.ClearColor(1, 0.5, 0.25, 1);
        gl.Clear(GL_COLOR_BUFFER_BIT);
    });
    view.chain().add("square.json");
    view.chain().add("simple_bloom").set("intensity", 0);
    renderer.renderFrame({});

    const std::string png = lacquer::encodeImage(renderer.read(target.texture()), "frame.png");
    int width = 0;
    int height = 0;
    stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()),
                                            &width, &height, nullptr, 3);
    std::printf("%d %d %d\n", pixels[0], pixels[1], pixels[2]);
    stbi_image_free(pixels);
}
