#include "plan/demand.hpp"

#include <algorithm>

namespace lacquer::plan {

// Backward, so that what only a skipped pass reads is skipped too.
void Demand::find(const Plan& plan, const Table<RegionId, bool>& runs, const Table<CellId, bool>& written) {
    const Graph& graph = plan.graph;
    actions_.assign(plan.passes.size(), Action::Run);
    if (graph.regions.size() == 1) return;
    needed_.assign(graph.values.size(), false);
    fallsBack_.assign(graph.values.size(), false);
    const auto need = [this](ValueId id) {
        if (id != ValueId::None) needed_[id] = true;
    };
    const auto isKept = [&](ValueId id) {
        const std::optional<CellId> cell = graph[id].cell;
        return cell && graph.cells[*cell].holdsResult() && written[*cell];
    };
    need(graph.picture);
    for (const Store& store : graph.stores)
        if (runs[store.region]) need(store.value);

    for (std::size_t index = plan.passes.size(); index-- > 0;) {
        const Pass& pass = plan.passes[index];
        const auto isWritten = [](const Attachment& each) { return each.use == Attachment::Use::Written; };
        const auto isNeeded = [&](const Attachment& each) { return isWritten(each) && needed_[each.value]; };
        Action& action = actions_[index] = Action::Skip;
        if (!runs[plan.root(pass).region]) {
            for (const Attachment& each : pass.attachments) {
                if (!isNeeded(each) || isKept(each.value)) continue;
                assert(each.fallback.by != Start::By::Nothing);
                action = Action::FallBack;
                fallsBack_[each.value] = true;
                need(each.fallback.from);
            }
            continue;
        }
        // A pass that writes nothing for others is a probe, or a step that is spared since optimising is off.
        if (std::ranges::any_of(pass.attachments, isWritten) && std::ranges::none_of(pass.attachments, isNeeded))
            continue;
        action = Action::Run;
        for (const TextureRead& read : pass.textures) need(read.value);
        for (const Attachment& each : pass.attachments)
            need(each.use == Attachment::Use::Tested ? each.value : each.running.from);
    }
}

} // namespace lacquer::plan
