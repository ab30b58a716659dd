#pragma once

#include "rig.hpp"

#include <cmath>

namespace lacquer::testing {

using Reds = std::vector<float>;

/// A Rig for following a number from frame to frame. The frames are at 0, 1, 2 seconds and so on, and the number is
/// drawn in red. It is read to the nearest quarter, which hides what filtering loses.
class Timeline : public Rig {
protected:
    /// Draws the next frame, and gives the red of its bottom left and bottom right pixels.
    Reds nextCorners() {
        const Image picture = frame(seconds_++);
        const auto redAt = [&](int x) { return std::round(picture.at(x, 0).r * 4) / 4; };
        return {redAt(0), redAt(size.width - 1)};
    }

    /// Draws the next frame, and gives the red of its bottom left pixel.
    float next() { return nextCorners().front(); }

    /// The same, for each of several frames.
    Reds next(int frames) {
        Reds reds;
        while (frames-- > 0) reds.push_back(next());
        return reds;
    }

    /// Starts again at 0 seconds, with a compositor as the view's whole chain. No global target is left over.
    Use& start(const std::string& json) {
        view->chain().assign({});
        frame();
        seconds_ = 0;
        return add(json);
    }

    /// Saves a compositor anew, and reloads it.
    void edit(const std::string& path, const std::string& json) {
        renderer->addFile(path, json);
        EXPECT_TRUE(renderer->reload().changed);
    }

    /// Adds a second view, to the right of the first, which keeps this share of the screen.
    RenderView& splitAt(double share) {
        view->viewport() = {0, 0, share, 1};
        return addView(renderer->screen(), {.viewport = {share, 0, 1 - share, 1}});
    }

    /// The JSON of a step that draws the value of an expression; `more` holds its other keys.
    static std::string draws(std::string_view expression, std::string_view more) {
        return fillStep(with(R"("$1", 0, 0, 0)", {expression}), more);
    }

    /// The JSON of a step that adds 1 to a target, and of one that shows it.
    static std::string countsIn(std::string_view target) {
        return with(R"({"shader": "plus.frag", "inputs": {"source": "$1"}, "uniforms": {"value": [1, 0, 0, 0]},
            "target": "$1"}, {"copy": "$1"})",
                    {target});
    }

private:
    int seconds_ = 0;
};

} // namespace lacquer::testing
