#include "plan/plan.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

bool isSceneColor(const Graph& graph, ValueId id) {
    const Home home = graph[id].home;
    return home.kind == Home::Kind::External && graph.externals[home.index].kind == External::Kind::SceneColor;
}

bool isLoneCopy(const Plan& plan, const Pass& pass) {
    return pass.nodes.size() == 1 && plan.root(pass).op == Node::Op::Copy;
}

const char* kindName(const Plan& plan, const Pass& pass) {
    if (isLoneCopy(plan, pass) && pass.kind == Pass::Kind::Draw) return "copy";
    return std::array{
        "draw", "dispatch", "dispatch", "callback", "clear", "copy", "probe"}[static_cast<std::size_t>(pass.kind)];
}

} // namespace

ViewReport report(const Plan& plan, const std::function<double(std::size_t)>& milliseconds) {
    const Graph& graph = plan.graph;
    ViewReport result{.removed = plan.removed};
    std::map<ValueId, int> producers;
    const auto texture = [&](ValueId id) {
        const GraphValue& value = graph[id];
        const auto producer = producers.find(id);
        return TextureReport{value.label(),
                             value.desc.size,
                             value.desc.format,
                             value.desc.samples,
                             value.home.kind == Home::Kind::Pool ? value.home.index : -1,
                             producer == producers.end() ? -1 : producer->second};
    };
    const auto inputsOf = [](const Pass& pass) {
        std::vector<ValueId> inputs;
        inputs.reserve(pass.textures.size());
        for (const TextureRead& read : pass.textures) inputs.push_back(read.value);
        Pass::forEachAttachment(pass, [&](const Attachment& each) {
            if (each.load == Attachment::Load::Copy || each.load == Attachment::Load::InPlace)
                inputs.push_back(each.base);
        });
        std::ranges::sort(inputs);
        inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
        return inputs;
    };

    // A scene that the host drew has an entry too: the pass that puts it into a target, or else one of its own.
    for (const Pass& pass : plan.passes)
        for (const ValueId input : inputsOf(pass)) {
            if (!isSceneColor(graph, input) || isLoneCopy(plan, pass) || pass.kind == Pass::Kind::Probe) continue;
            if (result.passes.empty())
                result.passes.push_back(
                    {"upload", {"scene"}, graph[input].desc.size, {}, {texture(input)}, "it is the host's texture"});
            producers[input] = 0;
        }

    for (const Pass& pass : plan.passes) {
        if (pass.kind == Pass::Kind::Probe) continue;
        PassReport entry{
            .kind = kindName(plan, pass), .boundary = pass.boundary, .cached = plan.root(pass).keepLatch >= 0};
        for (const int node : pass.nodes) entry.steps.push_back(graph.nodes[node].name);
        for (const ValueId input : inputsOf(pass)) entry.inputs.push_back(texture(input));
        Pass::forEachAttachment(pass, [&](const Attachment& each) {
            entry.outputs.push_back(texture(each.value));
            producers[each.value] = static_cast<int>(result.passes.size());
        });
        entry.milliseconds = milliseconds(static_cast<std::size_t>(&pass - plan.passes.data()));
        entry.size = entry.outputs.front().size;
        result.passes.push_back(std::move(entry));
    }
    return result;
}

void Memory::add(const std::vector<const Plan*>& plans) {
    decltype(slots_) own;
    for (const Plan* plan : plans) {
        for (const TextureDesc& slot : plan->slots) own[slot.key()] += slot.bytes();
        for (const Store& store : plan->graph.stores)
            if (!store.global || globals_.insert(store.key).second)
                stores_ += store.desc.bytes() * (store.swaps ? 2 : 1);
    }
    for (const auto& [key, bytes] : own) slots_[key] = std::max(slots_[key], bytes);
}

std::size_t Memory::bytes() const {
    std::size_t total = stores_;
    for (const auto& entry : slots_) total += entry.second;
    return total;
}

} // namespace lacquer::plan
