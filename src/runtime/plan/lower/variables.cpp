#include "plan/lower/variables.hpp"

#include <lacquer/detail/text.hpp>

#include <cassert>
#include <cmath>

namespace lacquer::plan {

InstanceId Variables::begin(const model::Definition& definition, int use, std::span<const double> slots, Size size) {
    constexpr std::size_t mostRegisters = std::size_t{1} << 22;
    std::vector<double>& values = registers_.values;
    Instance instance{.use = use,
                      .offset = values.size(),
                      .followsTime = std::vector<bool>(slots.size()),
                      .followsScale = std::vector<bool>(slots.size())};
    if (instance.offset > mostRegisters)
        throw Error(Error::Cause::InvalidFile, "the chain's params hold too many numbers", definition.desc.where);
    values.insert(values.end(), slots.begin(), slots.end());
    instance.followsTime[model::TimeSlot] = true;
    const InstanceId id = graph_.instances.add(std::move(instance));
    noteSize(id, model::WidthSlot, size);
    return id;
}

void Variables::noteSize(InstanceId id, int slot, Size size) {
    Instance& instance = graph_.instances[id];
    registers_.values[instance.offset + slot] = size.extent.width;
    registers_.values[instance.offset + slot + 1] = size.extent.height;
    if (!graph_.elastic.contains(size.sizeClass)) return;
    instance.elasticSizes.push_back({slot, size.sizeClass});
    instance.followsScale[slot] = instance.followsScale[slot + 1] = true;
}

void Variables::update(InstanceId id) {
    Instance& instance = graph_.instances[id];
    for (const auto& [slot, value] : instance.assignments)
        instance.followsScale[slot] = graph_.followsScale(graph_.expressions[value.expression], value.instance);
    registers_.update(graph_, instance, clocks_[instance.use]);
}

// A size need not grow with the scale: it may be a remainder, or a difference. So every stretch of scales is tried.
Extent Variables::roomFor(const ElasticSize& rule) const {
    constexpr int scalesTried = 64;
    Extent room = registers_.wanted(graph_, rule);
    Registers tried = registers_;
    for (int step = 1; step <= scalesTried; ++step) {
        tried.scale = maxScale_ * step / scalesTried;
        for (const Instance& instance : graph_.instances) tried.update(graph_, instance, clocks_.at(instance.use));
        const Extent wanted = tried.wanted(graph_, rule);
        room = {std::max(room.width, wanted.width), std::max(room.height, wanted.height)};
    }
    return room;
}

void Variables::assign(InstanceId instance, std::span<const model::Wire> wires, InstanceId from, int index) {
    for (const auto& [slot, value, isAnimation] : wires) {
        if (isAnimation) graph_.animatedRegisters.push_back(graph_.instances[instance].offset + slot);
        graph_.instances[instance].assignments.push_back({slot, {add(value), from, index}});
        graph_.instances[instance].followsTime[slot] = !isAnimation && graph_.followsTime(value, from);
    }
    update(instance);
}

InstanceId Variables::addUse(const UseInput& given, int use, std::span<const double> slots, Size size) {
    const model::Definition& definition = *given.definition;
    const InstanceId instance = begin(definition, use, slots, size);
    for (const int slot : given.animatedSlots)
        graph_.animatedRegisters.push_back(graph_.instances[instance].offset + slot);
    clocks_[use] = time_ - slots[model::TimeSlot];
    graph_.instances[instance].hostSlots = definition.endOfParams - model::FirstParamSlot;
    assign(instance, definition.lets, instance, 0);
    return instance;
}

InstanceId Variables::addNested(const model::Step& step, InstanceId parent, int index, Size size) {
    const InstanceId instance = begin(*step.used, graph_.instances[parent].use, step.used->defaults, size);
    assign(instance, step.wires, parent, index);
    assign(instance, step.used->lets, instance, 0);
    return instance;
}

InstanceId Variables::addJoined(const model::Definition& definition, std::span<const InstanceId> members, Size size) {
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

void Variables::setSize(InstanceId instance, int slot, Size size) {
    noteSize(instance, slot, size);
    update(instance);
}

std::span<const double> Variables::slots(InstanceId instance) const {
    return std::span(registers_.values).subspan(graph_.instances[instance].offset);
}

double Variables::decide(const Formula& formula, Guard::Rounding rounding, const std::string& label) {
    const Expression& expression = graph_.expressions[formula.expression];
    const double value = registers_.decide(graph_, formula, rounding);
    const auto canChange = [](int slot) { return slot == model::TimeSlot || slot >= model::FirstParamSlot; };
    if (std::ranges::any_of(expression.slots, canChange) || graph_.followsScale(expression, formula.instance))
        graph_.guards.push_back({formula, rounding, value});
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
