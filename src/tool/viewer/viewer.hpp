#pragma once

#include "stage/stage.hpp"

namespace lacquer::viewer {

struct ViewerDesc {
    stage::Options stage{};
    RendererDesc renderer{}; ///< From stage::rendererDesc.
    Extent size{};           ///< Of the frame. If empty, the picture on show or the window gives it.
    double timeSeconds = 0;
    double fps = 60;
    bool paused = false;
    std::optional<int> frames{};     ///< Draws frames 0 to N - 1, skipping none, and ends. Any error ends it sooner.
    std::string output{};            ///< Where the last frame is saved.
    Space outputSpace = Space::Srgb; ///< That file's, in which the frames are drawn.
    bool console = false;
    std::string consoleName{};              ///< By default "view", with a number if that is taken.
    std::vector<std::string> otherInputs{}; ///< Files that it does not open, and yet must not write over.
    /// Gives warnings about the views as they were opened.
    std::function<Diagnostics(const stage::Stage&)> review{};
};

/// Opens the window, and returns once it is closed. Throws Error.
void run(const ViewerDesc& desc);

} // namespace lacquer::viewer
