#include "render/prepared.hpp"

#include <algorithm>

namespace lacquer::render {

Prepared::Prepared(plan::Plan made, const plan::PlanKey& madeFor, std::vector<std::shared_ptr<ChainUse>> enabled)
    : plan(std::move(made)), key(madeFor), uses(std::move(enabled)), registers(plan.graph) {}

bool Prepared::holds(const Engine& engine, double time, double scale) {
    const plan::Graph& graph = plan.graph;
    registers.scale = scale;
    for (const auto& [name, seen] : graph.namedTextures)
        if (engine.describeTexture(name) != seen) return false;
    for (const plan::Instance& instance : graph.instances) {
        const std::span<const double> held = uses[instance.use]->loaded.slots;
        registers.setParams(instance, held);
        registers.update(graph, instance, time - held[model::TimeSlot]);
    }
    return registers.guardsHold(graph);
}

std::shared_ptr<gl::Program> Prepared::programOf(Gpu& gpu, const plan::Pass& pass) const {
    const auto& nodes = plan.graph.nodes;
    const auto authored = std::ranges::find_if(pass.nodes, [&](plan::NodeId id) { return nodes[id].module(); });
    const Location where = authored == pass.nodes.end() ? Location{} : nodes[*authored].where();
    return pass.hasProgram() ? gpu.programs.get(pass.program, pass.label, where) : nullptr;
}

void Prepared::compile(Gpu& gpu) {
    if (!programs.empty()) return;
    // The driver can then compile them side by side.
    for (const plan::Pass& pass : plan.passes)
        if (pass.hasProgram()) gpu.programs.begin(pass.program);
    std::vector<std::shared_ptr<gl::Program>> compiled;
    compiled.reserve(plan.passes.size());
    for (const plan::Pass& pass : plan.passes) compiled.push_back(programOf(gpu, pass));
    programs = std::move(compiled);
}

} // namespace lacquer::render
