#pragma once

#include "stage/options.hpp"

namespace lacquer::viewer {

struct ViewerDesc {
    stage::Options stage{};
    RendererDesc renderer{}; ///< From stage::rendererDesc.
    Extent size{};           ///< Of the picture. If empty, it follows the window.
    double timeSeconds = 0;
    double fps = 60;
    bool paused = false;
    std::optional<int> frames{}; ///< Draws frames 0 to N - 1, skipping none, and ends. Any error ends it sooner.
    std::string output{};        ///< Where the last frame is saved.
    bool console = false;
    std::string consoleName{}; ///< By default "view", with a number if that is taken.
};

/// Opens the window, and returns once it is closed. Throws Error.
void run(const ViewerDesc& desc);

} // namespace lacquer::viewer
