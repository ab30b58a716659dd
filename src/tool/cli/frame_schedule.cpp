#include "cli/frame_schedule.hpp"

#include "cli/command.hpp"
#include "stage/stage.hpp"

#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lacquer::cli {

FrameRange parseRange(const std::string& text) {
    const std::size_t dash = text.find('-');
    const std::optional<int> first = parseInteger(text.substr(0, dash));
    const std::optional<int> last = dash == text.npos ? first : parseInteger(text.substr(dash + 1));
    if (!first || !last || *last < *first) refuse("--range takes frames such as 100-199, not " + quote(text));
    return {*first, *last};
}

int framesRemembered(Renderer& renderer, const stage::Options& options, Extent size, const Image* picture,
                     double firstTime) {
    stage::Stage stage(renderer, options, stage::Device::None, picture);
    stage.buildOffscreen(size);
    // Even with no history, motion is measured from the frame before.
    return renderer.plan(firstTime).remembers ? endless : 1;
}

Schedule scheduleRange(FrameRange all, FrameRange wanted, int preroll) {
    if (wanted.first > all.last || wanted.last < all.first)
        refuse(
            fmt::format("--range is {}-{}, but the frames are {}-{}", wanted.first, wanted.last, all.first, all.last));
    return {{std::max(all.first, wanted.first - preroll), std::min(all.last, wanted.last)},
            std::max(all.first, wanted.first)};
}

} // namespace lacquer::cli
