#include "plan/graph.hpp"

#include "base/formats.hpp"
#include <algorithm>
#include <bit>
#include <cmath>

namespace lacquer::plan {

TextureDesc TextureDesc::of(const Texture& texture) {
    return {texture.size, texture.format, texture.samples, texture.kind, texture.layers, texture.levels};
}

std::size_t TextureDesc::bytes() const {
    std::size_t texels = 0;
    for (int level = 0; level < levels; ++level)
        texels += std::size_t{1} * levelSize(size, level).width * levelSize(size, level).height;
    return texels * info(format).bytes * samples * layers;
}

Extent levelSize(Extent size, int level) {
    return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

int levelCount(Extent size) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))));
}

std::vector<Write> Node::allWrites() const {
    std::vector<Write> all = writes;
    if (depth.value != ValueId::None) all.push_back(depth);
    return all;
}

const Node* Graph::plainFill(ValueId id) const {
    if (id == ValueId::None || (*this)[id].producer < 0) return nullptr;
    const Node& node = nodes[(*this)[id].producer];

    return node.op == Node::Op::Fill && node.firstWrite().base == ValueId::None && node.keepLatch < 0 && !node.listened
               ? &node
               : nullptr;
}

void Graph::load(const Instance& instance, std::span<const double> params, double time) {
    const Definition& definition = *instance.definition;
    const std::span<double> slots = std::span(registers).subspan(instance.offset, definition.defaults.size());
    std::ranges::copy(instance.parent < 0 ? params : std::span(definition.defaults), slots.begin());
    slots[format::WidthSlot] = instance.size.width;
    slots[format::HeightSlot] = instance.size.height;
    slots[format::TimeSlot] = time;
    if (instance.parent >= 0)
        for (const Step::Wire& wire : instance.step->wires)
            slots[wire.slot] = evaluate({&wire.value, instance.parent, instance.index});
    for (const Step::Wire& let : definition.lets) slots[let.slot] = let.value(slots, 0);
}

double Graph::evaluate(const BoundExpression& source) const {
    return (*source.expression)(std::span(registers).subspan(instances[source.instance].offset), source.index);
}

double Graph::decide(const BoundExpression& source, Guard::Rounding rounding) const {
    const double value = evaluate(source);
    if (rounding == Guard::Rounding::Truth) return value != 0 ? 1 : 0;
    return rounding == Guard::Rounding::Down ? std::floor(value + 1e-6) : value;
}

bool Graph::allTrue(std::span<const BoundExpression> conditions) const {
    return std::ranges::all_of(conditions, [this](const BoundExpression& each) { return evaluate(each) != 0; });
}

bool Graph::guardsHold() const {
    return std::ranges::all_of(guards, [this](const Guard& guard) {
        const double now = decide(guard.source, guard.rounding);
        return now == guard.value || (std::isnan(now) && std::isnan(guard.value));
    });
}

std::array<unsigned, 3> Graph::workGroups(const Node& node) const {
    constexpr double mostGroups = 65535; // Along one axis, on every device.
    constexpr double mostInvocations = 1 << 30;
    const std::vector<Expression>& given = node.step->groups;
    const std::array<int, 3>& groupSize = node.binding->module->groupSize;
    const Extent target = (*this)[node.firstWrite().value].desc.size;
    const std::array<double, 3> covered{1.0 * target.width, 1.0 * target.height, 1};
    std::array<unsigned, 3> groups{};
    double invocations = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        double count = given.empty() ? std::ceil(covered[axis] / groupSize[axis]) : 1;
        if (axis < given.size()) count = decide({&given[axis], node.instance, node.index}, Guard::Rounding::Down);
        if (!(count <= mostGroups))
            throw Error(Error::Cause::InvalidFile,
                        node.step->title() + " would have " + Value(count).toString() +
                            " groups along one axis; the limit is " + Value(mostGroups).toString(),
                        node.where());
        groups[axis] = static_cast<unsigned>(std::max(count, 0.0));
        invocations *= 1.0 * groups[axis] * groupSize[axis];
    }
    if (invocations > mostInvocations)
        throw Error(Error::Cause::InvalidFile,
                    node.step->title() + " would run its shader " + Value(invocations).toString() +
                        " times; the limit is " + Value(mostInvocations).toString(),
                    node.where());
    return groups;
}

bool Graph::varies(const Expression& expression, int instance) const {
    return std::ranges::any_of(expression.slots(), [&](int slot) { return instances[instance].varies[slot]; });
}

void Graph::keep(int node, Latch latch) {
    int count = 0;
    for (const Write& write : nodes[node].allWrites()) {
        GraphValue& value = (*this)[write.value];
        if (value.home.kind != Home::Kind::Pool || value.name.empty()) continue;
        value.home = {Home::Kind::Front, static_cast<int>(stores.size())};
        stores.push_back(
            {.key = latch.key + "/" + std::to_string(count++), .desc = value.desc, .global = latch.global});
    }
    nodes[node].keepLatch = static_cast<int>(latches.size());
    latches.push_back(std::move(latch));
}

} // namespace lacquer::plan
