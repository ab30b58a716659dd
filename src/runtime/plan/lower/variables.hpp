#pragma once

#include "plan/lower/builder.hpp"
#include "plan/registers.hpp"
#include "plan/view_input.hpp"

namespace lacquer::plan {

/// Gives a graph its instances, and copies into it the expressions that it needs. Each one that is evaluated to shape
/// the graph becomes a guard.
class Variables {
public:
    Variables(Graph& graph, const ViewInput& view, Diagnostics& diagnostics)
        : graph_(graph), time_(view.time), maxScale_(view.shape.scale), diagnostics_(diagnostics) {
        graph.scale = registers_.scale = view.dynamicScale;
    }

    /// One of the view's own uses. `slots` hold its params.
    InstanceId addUse(const UseInput& given, int use, std::span<const double> slots, Size size);
    /// The compositor of a `use` step, in one round.
    InstanceId addNested(const model::Step& step, InstanceId parent, int index, Size size);
    /// The compositor that runs in place of several uses, whose instances hand it their params.
    InstanceId addJoined(const model::Definition& definition, std::span<const InstanceId> members, Size size);
    /// Lets the instance's expressions read that size from `slot` and the one after it.
    void setSize(InstanceId instance, int slot, Size size);
    /// For its size at the present scale, and at the largest.
    [[nodiscard]] Extent roomFor(const ElasticSize& rule) const;

    [[nodiscard]] std::span<const double> slots(InstanceId instance) const;
    /// A result that is not finite is reported for the compositor `label`, and gives 1.
    double decide(const Formula& formula, Guard::Rounding rounding, const std::string& label);

    // These remember what they were given by its address, so that must outlive them.
    ExpressionId add(const Expression& expression);
    std::vector<ExpressionId> add(const std::vector<Expression>& expressions);
    UniformsId add(const std::vector<UniformSource>& uniforms);

    /// Leaves the registers in the graph, for its frames to start from.
    void finish() { graph_.registers = std::move(registers_.values); }

private:
    InstanceId begin(const model::Definition& definition, int use, std::span<const double> slots, Size size);
    void assign(InstanceId instance, std::span<const model::Wire> wires, InstanceId from, int index);
    /// After a change to the instance's assignments or sizes.
    void update(InstanceId instance);
    void noteSize(InstanceId instance, int slot, Size size);

    Graph& graph_;
    double time_;
    double maxScale_;
    std::map<int, double> clocks_; ///< By use.
    Diagnostics& diagnostics_;
    Registers registers_;
    std::map<const Expression*, ExpressionId> expressions_;
    std::map<const std::vector<UniformSource>*, UniformsId> uniforms_;
};

} // namespace lacquer::plan
