#include "plan/graph.hpp"

#include <algorithm>

namespace lacquer::plan {

std::optional<GlobalId> Region::global() const {
    if (const Once* once = std::get_if<Once>(&when))
        return once->globals.empty() ? std::nullopt : std::optional(once->globals[0]);
    const DrawsGlobal* draws = std::get_if<DrawsGlobal>(&when);
    return draws ? std::optional(draws->global) : std::nullopt;
}

const shader::Module* Node::module() const {
    if (const Quad* quad = as<Quad>()) return quad->module.get();
    return is<Compute>() ? as<Compute>()->module.get() : nullptr;
}

bool Node::drawsOver() const {
    return std::ranges::any_of(writes, [](const Write& write) { return write.base != ValueId::None; });
}

const Node* Graph::producer(ValueId id) const {
    const NodeId* node = std::get_if<NodeId>(&values[id].source);
    return node ? &nodes[*node] : nullptr;
}

const External* Graph::external(ValueId id) const {
    const ExternalId* found = std::get_if<ExternalId>(&values[id].source);
    return found ? &externals[*found] : nullptr;
}

bool clashesWithAny(const Read& read, std::span<const Read> others) {
    return std::ranges::any_of(
        others, [&](const Read& other) { return other.value == read.value && other.sampling != read.sampling; });
}

bool Graph::readsNamedTextures() const { return std::ranges::any_of(externals, &External::isNamed); }

bool Graph::hostMayChange(ValueId id) const {
    const External* given = external(id);
    const Load* load = std::get_if<Load>(&values[id].source);
    return (given && given->isNamed()) || (load && load->when == Load::When::Latest);
}

bool Graph::isResult(const Write& write) const {
    if (write.otherwise != ValueId::None) return true;
    const std::optional<CellId> cell = values[write.value].cell;
    return cell && cells[*cell].holdsResult();
}

bool Graph::hasResults(const Node& node) const {
    return std::ranges::any_of(node.writes, [this](const Write& write) { return isResult(write); });
}

const Node* Graph::plainFill(ValueId id) const {
    const Node* node = id == ValueId::None ? nullptr : producer(id);
    return node && node->is<Fill>() && !node->drawsOver() && !hasResults(*node) && !node->listened() ? node : nullptr;
}

std::span<const Write> Graph::colors(const Node& node) const {
    const bool hasDepth = !node.writes.empty() && !node.is<Gather>() && values[node.writes.back().value].isDepth();
    return std::span(node.writes).first(node.writes.size() - (hasDepth ? 1 : 0));
}

std::span<const UniformSource> Graph::uniformsOf(const Node& node) const {
    return uniforms[node.step ? node.step->uniforms : UniformsId::None];
}

bool Graph::followsTime(const Expression& expression, InstanceId instance) const {
    return std::ranges::any_of(expression.slots, [&](int slot) { return instances[instance].followsTime[slot]; });
}

bool Graph::followsScale(const Expression& expression, InstanceId instance) const {
    return std::ranges::any_of(expression.slots,
                               [&](int slot) { return bool(instances[instance].followsScale[slot]); });
}

bool Graph::isElastic(const Node& node) const {
    bool found =
        std::ranges::any_of(node.writes, [this](const Write& write) { return isElastic(values[write.value]); });
    Node::forEachInput(node, [&](ValueId id) { found |= isElastic(values[id]); });
    return found;
}

RegionId Graph::addRegion(RegionId parent, decltype(Region::when) when) {
    return regions.add({std::move(when), parent, regions[parent].depth + 1});
}

bool Graph::within(RegionId inner, RegionId outer) const {
    while (regions[inner].depth > regions[outer].depth) inner = regions[inner].parent;
    return inner == outer;
}

RegionId Graph::around(RegionId a, RegionId b) const {
    while (a != b) {
        RegionId& deeper = regions[a].depth > regions[b].depth ? a : b;
        deeper = regions[deeper].parent;
    }
    return a;
}

RegionId Graph::decider(RegionId region) const {
    return std::holds_alternative<Apart>(regions[region].when) ? regions[region].parent : region;
}

bool Graph::visible(ValueId id, RegionId region) const {
    const Node* node = producer(id);
    return !node || isResult(*std::ranges::find(node->writes, id, &Write::value)) ||
           within(region, decider(node->region));
}

void Graph::setNodes(std::vector<Node> list) {
    for (GraphValue& value : values)
        if (std::holds_alternative<NodeId>(value.source)) value.source = {};
    nodes = Table<NodeId, Node>(std::move(list));
    for (const NodeId id : nodes.ids())
        for (const Write& write : nodes[id].writes) values[write.value].source = id;
}

} // namespace lacquer::plan
