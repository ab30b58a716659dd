// A view's frame: its textures, and its passes in order.

#include "render/scheduler.hpp"

#include "render/target.hpp"

namespace lacquer::render {

using Action = plan::Demand::Action;
using plan::Pass;

Scheduler::Scheduler(Engine& engine, View& view, Prepared& prepared, const Surface& surface, Rect area)
    : engine_(engine), gpu_(engine.gpu()), view_(view), prepared_(prepared), frame_(prepared.frame),
      plan_(prepared.plan), graph_(prepared.plan.graph), surface_(surface), area_(area),
      timing_(engine.settings.timing && !gpu_.gl.es), reversedDepth_(prepared.key.shape.reversedDepth) {}

void Scheduler::acquire() {
    for (const plan::ValueId slot : plan_.slots)
        prepared_.slots.push_back(gpu_.pool.acquire(graph_[slot].desc, graph_[slot].name));

    prepared_.externals.clear();
    for (const plan::External& external : graph_.externals) prepared_.externals.add(textureOf(external));
}

Texture Scheduler::textureOf(const plan::External& external) {
    if (external.picture) return gpu_.textureFor(external.picture, external.name);
    if (external.kind == plan::External::Kind::Buffer) {
        const auto found = engine_.hostBuffers.find(external.name);
        const Buffer given = found == engine_.hostBuffers.end() ? Buffer{} : found->second;
        return gl::textureOf(given.id, TextureDesc::ofWords(static_cast<int>(given.bytes / 4)));
    }
    if (Target* target = engine_.findTarget(external)) return target->forSampling();
    Texture texture = view_.hostTexture(external);
    if (texture.id == surface_.overwritten) texture.id = surface_.lastFrame;
    return texture;
}

void Scheduler::returnFromHost() {
    gpu_.state.forget();
    frame_.reconsider();
    for (const auto id : graph_.externals.ids()) {
        if (!graph_.externals[id].isNamed()) continue;
        const Texture now = textureOf(graph_.externals[id]);
        Texture& planned = prepared_.externals[id];
        if (now.kind == planned.kind && now.samples == planned.samples) planned = now;
    }
}

bool Scheduler::begin() {
    prepared_.overrides.clear();
    try {
        acquire();
        frame_.begin(gpu_, engine_.serial, ++engine_.runs, reversedDepth_);
        // A refusal must come before the first pass, so that no history is left half drawn.
        for (std::size_t index = 0; const Pass& pass : plan_.passes) {
            if (frame_.demand().action(index++) != Action::Run) continue;
            requireBuffers(pass);
            if (pass.kind == Pass::Kind::Compute) (void)frame_.registers.workGroups(graph_, plan_.root(pass));
        }
    } catch (const Error& error) {
        engine_.fail(error);
        prepared_.slots.clear();
        return false;
    }
    if (timing_) prepared_.timer.begin(gpu_.gl, plan_.passes.size());
    return true;
}

void Scheduler::perform(const Pass& pass, gl::Program* program) {
    frame_.beforePass(pass);
    for (const plan::Attachment& each : pass.attachments) start(pass, each, each.running);
    switch (pass.kind) {
    case Pass::Kind::Callback: runCallback(pass); break;
    case Pass::Kind::Gather:
    case Pass::Kind::Mipmaps: gather(pass); break;
    case Pass::Kind::Probe: return probe(pass);
    case Pass::Kind::Move: return; // Its start was all of it.
    case Pass::Kind::Clear: clear(pass); break;
    case Pass::Kind::Upload: upload(pass); break;
    case Pass::Kind::Extract:
        gpu_.copyLayers(texture(pass.textures[0].value), plan_.root(pass).as<plan::Extract>()->layer,
                        texture(pass.attachments[0].value));
        break;
    default: runProgram(pass, *program);
    }
    ++engine_.stats.passesRun;
    invalidate(pass);
}

void Scheduler::runAlone(std::size_t index) {
    const Action action = frame_.demand().action(index);
    if (action == Action::Skip) return;
    const Pass& pass = plan_.passes[index];
    if (action == Action::Run) notify(pass, &ChainUse::Listeners::before);
    const gl::DebugGroup group(gpu_.gl, pass.label);
    std::optional<PassTimer::Measurement> measurement;
    if (timing_) measurement.emplace(prepared_.timer, gpu_.gl, index);
    if (action == Action::Run) perform(pass, prepared_.programs[index].get());
    for (const plan::Attachment& each : pass.attachments)
        if (action == Action::FallBack && frame_.demand().needsFallback(each)) start(pass, each, each.fallback);
    measurement.reset();
    frame_.afterPass(pass);
}

void Scheduler::runPass(std::size_t index) {
    const std::vector<Pass>& passes = plan_.passes;
    if (index >= passes.size() || (index > 0 && passes[index].readiesExposed)) return;
    const bool runs = frame_.demand().action(index) == Action::Run;
    runAlone(index);
    for (std::size_t next = index + 1; next < passes.size() && passes[next].readiesExposed; ++next) {
        gpu_.finishDispatches();
        runAlone(next);
    }
    if (runs) notify(passes[index], &ChainUse::Listeners::after);
}

void Scheduler::finish() {
    prepared_.slots.clear();
    frame_.finish();
}

} // namespace lacquer::render
