#pragma once

#include "plan/graph.hpp"

namespace lacquer::plan {

/// The numbers that a graph's expressions read in one frame. They live beside the graph, which never changes.
class Registers {
public:
    std::vector<double> values;

    /// Takes the params that the host sets, if any, from the slots of the instance's use.
    void setParams(const Instance& instance, std::span<const double> hostSlots);
    /// Sets the time, and works out the instance's wires and lets. Instances must be updated in order.
    void update(const Graph& graph, const Instance& instance, double time);

    [[nodiscard]] double evaluate(const Graph& graph, const Expression& expression, InstanceId instance,
                                  int index) const;
    [[nodiscard]] double evaluate(const Graph& graph, const Formula& formula) const;
    [[nodiscard]] double decide(const Graph& graph, const Formula& formula, Guard::Rounding rounding) const;
    [[nodiscard]] bool holds(const Graph& graph, const If& given) const;
    [[nodiscard]] bool guardsHold(const Graph& graph) const;
    [[nodiscard]] bool steadyOnesHold(const Graph& graph) const;
    /// The numbers of one of the node's uniforms. Its built-in value, if it is one, must be fixed.
    void uniform(const Graph& graph, const Node& node, const UniformSource& source, std::vector<double>& numbers) const;
    /// Of a compute node. Throws Error past the limits.
    [[nodiscard]] std::array<unsigned, 3> workGroups(const Graph& graph, const Node& node) const;
};

/// It is the same in all the frames of a plan.
[[nodiscard]] bool isFixed(Builtin builtin);

/// For each register: whether the time or an animation moves it, or one of those that are `changing`.
[[nodiscard]] std::vector<bool> movingRegisters(const Graph& graph, std::span<const std::size_t> changing = {});
/// Whether the formula reads such a register.
[[nodiscard]] bool moves(const Graph& graph, const Formula& formula, const std::vector<bool>& moving);

} // namespace lacquer::plan
