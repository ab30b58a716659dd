#include "plan/registers.hpp"

#include "plan/check/rules.hpp"

#include <bit>
#include <cmath>

namespace lacquer::plan {

void Registers::setParams(const Instance& instance, std::span<const double> hostSlots) {
    std::ranges::copy(hostSlots.subspan(model::FirstParamSlot, instance.hostSlots),
                      values.data() + instance.offset + model::FirstParamSlot);
}

void Registers::update(const Graph& graph, const Instance& instance, double time) {
    const std::span<double> slots = std::span(values).subspan(instance.offset);
    slots[model::TimeSlot] = time;
    const auto assign = [&] {
        for (const auto& [slot, value] : instance.assignments) slots[slot] = evaluate(graph, value);
    };
    assign();
    for (const auto& [slot, size] : instance.elasticSizes) {
        const Extent extent = wanted(graph, graph.elastic.at(size));
        slots[slot] = extent.width;
        slots[slot + 1] = extent.height;
        assign();
    }
}

Extent Registers::wanted(const Graph& graph, const ElasticSize& rule) const {
    if (std::holds_alternative<Load>(rule.base)) return rule.room;
    const SizeClass* parent = std::get_if<SizeClass>(&rule.base);
    const Extent base = parent ? wanted(graph, graph.elastic.at(*parent)) : std::get<Extent>(rule.base);
    const auto side = [&](int pixels, std::size_t axis) {
        const double factor = rule.formulas.empty() ? 1 : evaluate(graph, rule.formulas[axis]);
        return std::isnan(factor) ? 1 : wholeSide(pixels * rule.factors[axis] * factor * (rule.timesScale ? scale : 1));
    };
    return {side(base.width, 0), side(base.height, 1)};
}

Extent Registers::sizeOf(const Graph& graph, SizeClass size, Extent room) const {
    const auto rule = graph.elastic.find(size);
    if (rule == graph.elastic.end()) return room;
    const auto index = static_cast<std::size_t>(size);
    return std::holds_alternative<Load>(rule->second.base) && index < storedSizes.size() ? storedSizes[index]
                                                                                         : wanted(graph, rule->second);
}

double Registers::evaluate(const Graph& graph, const Expression& expression, InstanceId instance, int index) const {
    return expression(std::span(values).subspan(graph.instances[instance].offset), index);
}

double Registers::evaluate(const Graph& graph, const Formula& formula) const {
    return evaluate(graph, graph.expressions[formula.expression], formula.instance, formula.index);
}

double Registers::decide(const Graph& graph, const Formula& formula, Guard::Rounding rounding) const {
    const double value = evaluate(graph, formula);
    if (rounding == Guard::Rounding::Truth) return value != 0 ? 1 : 0;
    return rounding == Guard::Rounding::Down ? model::roundedDown(value) : value;
}

bool Registers::holds(const Graph& graph, const If& given) const {
    bool isTrue = false;
    for (Formula round = given.condition; round.index < given.condition.index + given.rounds; ++round.index)
        isTrue |= evaluate(graph, round) != 0;
    return isTrue == given.holds;
}

bool Registers::guardsHold(const Graph& graph) const {
    if (!graph.whyOneScale.empty() && scale != graph.scale) return false;
    for (const auto& [size, rule] : graph.elastic)
        if (const Extent extent = wanted(graph, rule);
            extent.width > rule.room.width || extent.height > rule.room.height)
            return false;
    return std::ranges::all_of(graph.guards, [&](const Guard& guard) {
        const double now = decide(graph, guard.formula, guard.rounding);
        return now == guard.value || (std::isnan(now) && std::isnan(guard.value));
    });
}

bool Registers::steadyOnesHold(const Graph& graph) const {
    return std::ranges::all_of(graph.steadyRegisters, [&](std::size_t at) {
        return std::bit_cast<std::uint64_t>(values[at]) == std::bit_cast<std::uint64_t>(graph.registers[at]);
    });
}

void Registers::uniform(const Graph& graph, const Node& node, const UniformSource& source,
                        std::vector<double>& numbers) const {
    assert(isFixed(source.builtin));
    const Upload* upload = node.as<Upload>();
    const Extent size =
        upload ? sizeOf(graph, upload->targetSize, upload->targetRoom) : sizeOf(graph, node.firstTarget());
    numbers.clear();
    if (source.builtin == Builtin::Resolution) numbers.assign({1.0 * size.width, 1.0 * size.height});
    if (source.builtin == Builtin::TexelSize) numbers.assign({1.0 / size.width, 1.0 / size.height});
    if (source.builtin == Builtin::DisplayPeak) numbers.assign({graph.displayPeak});
    if (source.builtin == Builtin::Layer) numbers.assign({1.0 * node.step->viewpoint.layer});
    for (const Expression& component : source.components) {
        const double number = evaluate(graph, component, node.step->instance, node.step->index);
        numbers.push_back(source.toLinear && numbers.size() % 4 < 3 ? srgbToLinear(number) : number);
    }
}

std::array<unsigned, 3> Registers::workGroups(const Graph& graph, const Node& node) const {
    const auto& [module, given] = *node.as<Compute>();
    const Extent target = sizeOf(graph, node.firstTarget());
    std::array<double, 3> groups{1, 1, 1};
    if (given.empty())
        groups = {std::ceil(1.0 * target.width / module->groupSize[0]),
                  std::ceil(1.0 * target.height / module->groupSize[1]),
                  std::ceil(1.0 * graph[node.firstTarget()].desc.layers / module->groupSize[2])};
    for (std::size_t axis = 0; axis < std::min(given.size(), groups.size()); ++axis)
        groups[axis] = decide(graph, {given[axis], node.step->instance, node.step->index}, Guard::Rounding::Down);
    return checkedGroups(groups, *module, node.step->name, node.step->where);
}

bool isFixed(Builtin builtin) {
    return builtin == Builtin::None || builtin == Builtin::Resolution || builtin == Builtin::TexelSize ||
           builtin == Builtin::Layer || builtin == Builtin::DisplayPeak;
}

std::vector<bool> movingRegisters(const Graph& graph, std::span<const std::size_t> changing) {
    std::vector<bool> moving(graph.registers.size());
    for (const std::size_t at : changing) moving[at] = true;
    for (const std::size_t at : graph.animatedRegisters) moving[at] = true;
    for (const Instance& instance : graph.instances) {
        moving[instance.offset + model::TimeSlot] = true;
        for (const auto& [slot, size] : instance.elasticSizes)
            moving[instance.offset + slot] = moving[instance.offset + slot + 1] = true;
        for (const auto& [slot, value] : instance.assignments)
            if (moves(graph, value, moving)) moving[instance.offset + slot] = true;
    }
    return moving;
}

bool moves(const Graph& graph, const Formula& formula, const std::vector<bool>& moving) {
    const std::size_t offset = graph.instances[formula.instance].offset;
    return std::ranges::any_of(graph.expressions[formula.expression].slots,
                               [&](int slot) { return moving[offset + slot]; });
}

} // namespace lacquer::plan
