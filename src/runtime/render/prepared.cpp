#include "render/prepared.hpp"

#include <algorithm>

namespace lacquer::render {

Prepared::Prepared(plan::Plan made, const plan::PlanKey& madeFor, std::vector<std::shared_ptr<ChainUse>> enabled)
    : plan(std::move(made)), key(madeFor), uses(std::move(enabled)), registers{plan.graph.registers} {}

bool Prepared::holds(const Engine& engine, double time) {
    const plan::Graph& graph = plan.graph;
    for (const auto& [name, seen] : graph.namedTextures)
        if (engine.describeTexture(name) != seen) return false;
    for (const plan::Instance& instance : graph.instances) {
        const std::span<const double> held = uses[instance.use]->loaded.slots;
        registers.setParams(instance, held);
        registers.update(graph, instance, time - held[model::TimeSlot]);
    }
    return registers.guardsHold(graph);
}

void Prepared::compile(Gpu& gpu) {
    if (!programs.empty()) return;
    const auto& nodes = plan.graph.nodes;
    // The driver can then compile them side by side.
    for (const plan::Pass& pass : plan.passes)
        if (pass.hasProgram()) gpu.programs.begin(pass.program);
    std::vector<std::shared_ptr<gl::Program>> compiled;
    for (const plan::Pass& pass : plan.passes) {
        const auto authored = std::ranges::find_if(pass.nodes, [&](plan::NodeId id) { return nodes[id].module(); });
        const Location where = authored == pass.nodes.end() ? Location{} : nodes[*authored].where();
        compiled.push_back(pass.hasProgram() ? gpu.programs.get(pass.program, pass.label, where) : nullptr);
    }
    programs = std::move(compiled);
}

} // namespace lacquer::render
