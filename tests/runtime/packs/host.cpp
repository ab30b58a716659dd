// The smallest host of lacquer::runtime. It reads 64 by 48 pixels of RGBA, bottom row first, and writes as many.
//
//     pack_host PACK [COMPOSITOR | LAYOUT | PARAM=VALUE | off]...

#include <lacquer/lacquer.hpp>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace {

void makeContext() {
    const char* wanted = std::getenv("LACQUER_GL");
    const bool es = wanted != nullptr && std::string_view(wanted) == "es";
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, es ? 0 : 3, EGL_NONE};
    eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, version.data()));
}

void follow(const std::string& word, lacquer::Renderer& renderer, lacquer::Chain& chain) {
    if (const std::size_t equals = word.find('='); equals != std::string::npos)
        chain.at(chain.size() - 1).set(word.substr(0, equals), word.substr(equals + 1));
    else if (word == "off")
        chain.at(chain.size() - 1).setEnabled(false);
    else if (const auto layout = renderer.loadLayout(word))
        chain.assign(layout->views.at(0).chain);
    else
        chain.add(word);
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    auto picture = lacquer::Image::blank({64, 48}, lacquer::Format::Rgba8, lacquer::Space::Srgb);
    if (words.empty() || std::fread(picture.bytes.data(), picture.bytes.size(), 1, stdin) != 1) return 2;
    makeContext();

    lacquer::Renderer renderer{eglGetProcAddress, {.settings = {.specialize = lacquer::Specialize::AtOnce}}};
    renderer.addPack(lacquer::DiskFileSystem{}.read(words[0], SIZE_MAX).value_or(""), words[0]);
    auto& target = renderer.addTarget({.size = picture.size, .format = picture.format, .space = picture.space});
    auto& view = target.addView({.sceneSpace = picture.space});
    const lacquer::OwnedTexture scene = renderer.upload(picture);
    view.setScene({.color = *scene});
    const auto start = std::chrono::steady_clock::now();
    for (const std::string& word : std::span(words).subspan(1)) follow(word, renderer, view.chain());
    const std::chrono::duration<double, std::milli> adding = std::chrono::steady_clock::now() - start;
    renderer.renderFrame({});

    picture = renderer.read(target.texture());
    std::fprintf(stderr, "%zu passes; adding took %.2f ms\n", renderer.stats().passesRun, adding.count());
    return std::fwrite(picture.bytes.data(), picture.bytes.size(), 1, stdout) == 1 ? 0 : 2;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
