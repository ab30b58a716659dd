#pragma once

#include "plan/registers.hpp"
#include "plan/view_input.hpp"

namespace lacquer::plan {

/// Gives a graph its instances, and copies into it the expressions that it needs. Each one that is evaluated to shape
/// the graph becomes a guard.
class Variables {
public:
    Variables(Graph& graph, double time, Diagnostics& diagnostics)
        : graph_(graph), time_(time), diagnostics_(diagnostics) {}

    /// One of the view's own uses. `slots` hold its params.
    InstanceId addUse(const UseInput& given, int use, std::span<const double> slots, Extent size);
    /// The compositor of a `use` step, in one round.
    InstanceId addNested(const model::Step& step, InstanceId parent, int index, Extent size);
    /// The compositor that runs in place of several uses, whose instances hand it their params.
    InstanceId addJoined(const model::Definition& definition, std::span<const InstanceId> members, Extent size);
    /// Lets the instance's expressions read that size from `slot` and the one after it.
    void setSize(InstanceId instance, int slot, Extent size);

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
    InstanceId begin(const model::Definition& definition, int use, std::span<const double> slots, Extent size);
    void assign(InstanceId instance, std::span<const model::Wire> wires, InstanceId from, int index);

    Graph& graph_;
    double time_;
    std::map<int, double> clocks_; ///< By use.
    Diagnostics& diagnostics_;
    Registers registers_;
    std::map<const Expression*, ExpressionId> expressions_;
    std::map<const std::vector<UniformSource>*, UniformsId> uniforms_;
};

} // namespace lacquer::plan
