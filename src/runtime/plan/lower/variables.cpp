#include "plan/lower/variables.hpp"

#include <lacquer/detail/text.hpp>

#include <cassert>
#include <cmath>

namespace lacquer::plan {

InstanceId Variables::begin(const model::Definition& definition, int use, std::span<const double> slots, Extent size) {
    constexpr std::size_t mostRegisters = std::size_t{1} << 22;
    std::vector<double>& values = registers_.values;
    Instance instance{.use = use, .offset = values.size(), .followsTime = std::vector<bool>(slots.size())};
    if (instance.offset > mostRegisters)
        throw Error(Error::Cause::InvalidFile, "the chain's params hold too many numbers", definition.desc.where);
    values.insert(values.end(), slots.begin(), slots.end());
    values[instance.offset + model::WidthSlot] = size.width;
    values[instance.offset + model::HeightSlot] = size.height;
    instance.followsTime[model::TimeSlot] = true;
    return graph_.instances.add(std::move(instance));
}

void Variables::assign(InstanceId instance, std::span<const model::Wire> wires, InstanceId from, int index) {
    for (const auto& [slot, value] : wires) {
        graph_.instances[instance].assignments.push_back({slot, {add(value), from, index}});
        graph_.instances[instance].followsTime[slot] = graph_.followsTime(value, from);
    }
    registers_.update(graph_, graph_.instances[instance], clocks_[graph_.instances[instance].use]);
}

InstanceId Variables::addUse(const UseInput& given, int use, std::span<const double> slots, Extent size) {
    const model::Definition& definition = *given.definition;
    const InstanceId instance = begin(definition, use, slots, size);
    for (const int slot : given.animatedSlots)
        graph_.animatedRegisters.push_back(graph_.instances[instance].offset + slot);
    clocks_[use] = time_ - slots[model::TimeSlot];
    graph_.instances[instance].hostSlots = definition.endOfParams - model::FirstParamSlot;
    assign(instance, definition.lets, instance, 0);
    return instance;
}

InstanceId Variables::addNested(const model::Step& step, InstanceId parent, int index, Extent size) {
    const InstanceId instance = begin(*step.used, graph_.instances[parent].use, step.used->defaults, size);
    assign(instance, step.wires, parent, index);
    assign(instance, step.used->lets, instance, 0);
    return instance;
}

InstanceId Variables::addJoined(const model::Definition& definition, std::span<const InstanceId> members, Extent size) {
    const InstanceId instance = begin(definition, graph_.instances[members.front()].use, definition.defaults, size);
    int slot = model::FirstParamSlot;
    for (const InstanceId member : members)
        for (int at = 0; at < graph_.instances[member].hostSlots; ++at) {
            const ExpressionId param = graph_.expressions.add(Expression::variable(model::FirstParamSlot + at));
            graph_.instances[instance].assignments.push_back({slot++, {param, member, 0}});
        }
    assert(slot == definition.endOfParams);
    assign(instance, definition.lets, instance, 0);
    return instance;
}

void Variables::setSize(InstanceId instance, int slot, Extent size) {
    const std::size_t first = graph_.instances[instance].offset + slot;
    registers_.values[first] = size.width;
    registers_.values[first + 1] = size.height;
    registers_.update(graph_, graph_.instances[instance], clocks_[graph_.instances[instance].use]);
}

std::span<const double> Variables::slots(InstanceId instance) const {
    return std::span(registers_.values).subspan(graph_.instances[instance].offset);
}

double Variables::decide(const Formula& formula, Guard::Rounding rounding, const std::string& label) {
    const Expression& expression = graph_.expressions[formula.expression];
    const double value = registers_.decide(graph_, formula, rounding);
    const auto canChange = [](int slot) { return slot == model::TimeSlot || slot >= model::FirstParamSlot; };
    if (std::ranges::any_of(expression.slots, canChange)) graph_.guards.push_back({formula, rounding, value});
    if (std::isfinite(value)) return value;
    diagnostics_.push_back({expression.source.where, "in " + quote(label) + ", the expression " +
                                                         quote(expression.source.text) +
                                                         (std::isnan(value) ? " is not a number" : " is infinite")});
    return 1;
}

ExpressionId Variables::add(const Expression& expression) {
    const auto [entry, isNew] = expressions_.try_emplace(&expression);
    if (isNew) entry->second = graph_.expressions.add(expression);
    return entry->second;
}

std::vector<ExpressionId> Variables::add(const std::vector<Expression>& expressions) {
    std::vector<ExpressionId> ids;
    ids.reserve(expressions.size());
    for (const Expression& expression : expressions) ids.push_back(add(expression));
    return ids;
}

UniformsId Variables::add(const std::vector<UniformSource>& uniforms) {
    if (uniforms.empty()) return UniformsId::None;
    const auto [entry, isNew] = uniforms_.try_emplace(&uniforms);
    if (isNew) entry->second = graph_.uniforms.add(uniforms);
    return entry->second;
}

} // namespace lacquer::plan
