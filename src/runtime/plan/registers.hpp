#pragma once

#include "plan/graph.hpp"

namespace lacquer::plan {

/// The numbers that a graph's expressions read in one frame. They live beside the graph, which never changes.
class Registers {
public:
    Registers() = default;
    /// As they stood when the graph was made.
    explicit Registers(const Graph& graph) : values(graph.registers), scale(graph.scale) {}

    std::vector<double> values;
    double scale = 1;
    std::vector<Extent> storedSizes; ///< By class: those whose base is a load. A frame sets them.

    /// Takes the params that the host sets, if any, from the slots of the instance's use.
    void setParams(const Instance& instance, std::span<const double> hostSlots);
    /// Sets the time, and works out the instance's wires and lets. Instances must be updated in order.
    void update(const Graph& graph, const Instance& instance, double time);

    [[nodiscard]] double evaluate(const Graph& graph, const Expression& expression, InstanceId instance,
                                  int index) const;
    [[nodiscard]] double evaluate(const Graph& graph, const Formula& formula) const;
    [[nodiscard]] double decide(const Graph& graph, const Formula& formula, Guard::Rounding rounding) const;
    [[nodiscard]] bool holds(const Graph& graph, const If& given) const;
    /// What the rule now gives, whether or not there is room for that.
    [[nodiscard]] Extent wanted(const Graph& graph, const ElasticSize& rule) const;
    /// Of the pictures of a class, whose textures are of the size `room`.
    [[nodiscard]] Extent sizeOf(const Graph& graph, SizeClass size, Extent room) const;
    [[nodiscard]] Extent sizeOf(const Graph& graph, ValueId id) const {
        return sizeOf(graph, graph[id].sizeClass, graph[id].desc.size);
    }
    /// Also whether each elastic size has room.
    [[nodiscard]] bool guardsHold(const Graph& graph) const;
    [[nodiscard]] bool steadyOnesHold(const Graph& graph) const;
    /// The numbers of one of the node's uniforms. Its built-in value, if it is one, must be fixed.
    void uniform(const Graph& graph, const Node& node, const UniformSource& source, std::vector<double>& numbers) const;
    /// Of a compute node. Throws Error past the limits.
    [[nodiscard]] std::array<unsigned, 3> workGroups(const Graph& graph, const Node& node) const;
};

/// It is the same in all the frames of a plan, unless it is the size of an elastic value.
[[nodiscard]] bool isFixed(Builtin builtin);

/// For each register: whether the time, a dynamic scale or an animation moves it, or one of those that are `changing`.
[[nodiscard]] std::vector<bool> movingRegisters(const Graph& graph, std::span<const std::size_t> changing = {});
/// Whether the formula reads such a register.
[[nodiscard]] bool moves(const Graph& graph, const Formula& formula, const std::vector<bool>& moving);

} // namespace lacquer::plan
