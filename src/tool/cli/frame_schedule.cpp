#include "cli/frame_schedule.hpp"

#include "cli/command.hpp"
#include "cli/walk.hpp"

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

int framesRemembered(Renderer& renderer, const LayoutDesc& layout) {
    bool remembers = !layout.targets.empty(); // A texture target may see itself.
    std::vector<Text> waiting;
    for (const ViewDesc& view : layout.views)
        for (const UseDesc& use : view.chain)
            if (use.enabled) waiting.push_back(use.use);
    std::vector<std::shared_ptr<const CompositorDesc>> seen;
    while (!remembers && !waiting.empty()) {
        const auto compositor = renderer.loadCompositor(waiting.back());
        waiting.pop_back();
        if (std::ranges::any_of(seen, [&](const auto& each) { return each->where == compositor->where; })) continue;
        seen.push_back(compositor);
        remembers = std::ranges::any_of(compositor->targets, &TargetDesc::history);
        for (const TechniqueDesc& technique : compositor->techniques)
            remembers |= std::ranges::any_of(technique.targets, &TargetDesc::history);
        forEachStep(*compositor, [&](const StepDesc& step) {
            remembers |= step.once;
            if (!step.use.empty()) waiting.push_back(step.use);
        });
    }
    return remembers ? endless : 1; // Even with no history, motion is measured from the frame before.
}

Schedule scheduleRange(FrameRange all, FrameRange wanted, int preroll) {
    if (wanted.first > all.last || wanted.last < all.first)
        refuse(
            fmt::format("--range is {}-{}, but the frames are {}-{}", wanted.first, wanted.last, all.first, all.last));
    return {{std::max(all.first, wanted.first - preroll), std::min(all.last, wanted.last)},
            std::max(all.first, wanted.first)};
}

} // namespace lacquer::cli
