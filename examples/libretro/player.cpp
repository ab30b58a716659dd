// A small libretro front end: it shows a core's frames through any RetroArch preset, or any other compositor.

#include "../host/window.hpp"
#include "core.hpp"

#include <lacquer/lacquer.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

namespace {

/// The largest viewport of that shape, in the middle of the window.
lacquer::Viewport centred(double aspect, lacquer::Extent window) {
    const double wider = aspect * std::max(window.height, 1) / std::max(window.width, 1);
    const double width = std::min(wider, 1.0);
    const double height = std::min(1 / wider, 1.0);
    return {(1 - width) / 2, (1 - height) / 2, width, height};
}

/// A preset has a param for each fact about the core that it reads.
void tell(lacquer::Use& preset, const char* name, double value) {
    for (const lacquer::ParamDesc& param : preset.compositor().params)
        if (param.name.text == name) preset.set(name, value);
}

void play(example::Window& window, example::Core& core, const std::string& presetFile) {
    lacquer::Renderer renderer{glfwGetProcAddress};
    lacquer::RenderView& view = renderer.screen().addView({.sceneSpace = lacquer::Space::Srgb});
    lacquer::Texture texture{.size = {1, 1}};
    glGenTextures(1, &texture.id);
    view.setScene({.color = texture});
    lacquer::Use& preset = view.chain().add(presetFile);
    tell(preset, "OriginalFPS", core.framesPerSecond());

    glfwSetTime(0);
    for (int frame = -1; window.nextFrame();) {
        // The core keeps its own time, whatever the monitor's rate is, and however slow the preset.
        const auto startOf = [&](int number) { return number / core.framesPerSecond(); };
        std::this_thread::sleep_for(std::chrono::duration<double>(startOf(frame + 1) - window.seconds()));
        const double now = window.seconds();
        do core.run();
        while (startOf(++frame + 1) <= now);

        const lacquer::Image& picture = core.picture();
        texture.size = picture.size;
        glBindTexture(GL_TEXTURE_2D, texture.id);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.size.width, picture.size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     picture.bytes.data());
        tell(preset, "OriginalAspect", core.aspect());
        view.viewport() = centred(core.aspect(), window.size());
        view.apply({.color = texture}, {.size = window.size(), .timeSeconds = startOf(frame), .index = frame});
    }
}

} // namespace

int main(int argc, char** argv) try {
    constexpr int ownArguments = 3; // The window takes the rest.
    if (argc <= ownArguments || argc > ownArguments + 3) {
        std::cerr << "usage: " << argv[0] << " CORE.so GAME PRESET.slangp [FILE.png [SECONDS]]\n";
        return EXIT_FAILURE;
    }
    example::Window window(argc - ownArguments, argv + ownArguments);
    example::Core core(argv[1], argv[2]);
    play(window, core, argv[3]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
