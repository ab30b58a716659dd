// A view's frame: its textures, which of its passes run, and what it keeps for the next.

#include "render/scheduler.hpp"

#include "render/target.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {

using Action = Prepared::Action;
using plan::Home;
using plan::Pass;

Scheduler::Scheduler(Engine& engine, View& view, Prepared& prepared, const Surface& surface, Rect area)
    : engine_(engine), gpu_(engine.gpu()), view_(view), prepared_(prepared), plan_(prepared.plan),
      graph_(prepared.plan.graph), surface_(surface), area_(area), timing_(engine.settings.timing && !gpu_.gl.es) {}

void Scheduler::acquire() {
    for (std::size_t slot = 0; slot < plan_.slots.size(); ++slot)
        prepared_.slots.push_back(gpu_.pool.acquire(plan_.slots[slot], plan_.slotNames[slot]));

    prepared_.historyValid.assign(graph_.instances.size(), true);
    for (std::size_t index = 0; index < graph_.stores.size(); ++index) {
        const plan::Store& store = graph_.stores[index];
        Held& held = *prepared_.stores[index];
        const bool fresh = !held.front;
        if (fresh) held.front = gpu_.pool.acquire(store.desc, store.key);
        if (store.swaps && !held.back) held.back = gpu_.pool.acquire(store.desc, store.key);
        if (store.history && !held.valid) prepared_.historyValid[store.instance] = false;
        if (store.history ? !held.valid : fresh && store.global)
            gpu_.blank(held.front.texture(), prepared_.shape.reversedDepth);
    }

    prepared_.externals.clear();
    for (const plan::External& external : graph_.externals) {
        Texture texture = view_.hostTexture(external);
        if (external.picture)
            texture = gpu_.textureFor(external.picture, external.name);
        else if (Target* target = engine_.findTarget(external))
            texture = target->forSampling();
        else if (texture.id == surface_.overwritten)
            texture.id = surface_.lastFrame;
        prepared_.externals.push_back(texture);
    }
}

void Scheduler::openLatches() {
    // A latch's memory is no better than that of the textures which its passes wrote.
    prepared_.closing.assign(graph_.latches.size(), std::nullopt);
    for (const Pass& pass : plan_.passes) {
        const plan::Node& root = plan_.root(pass);
        if (const int seeded = root.gateLatch < 0 ? -1 : graph_.latches[root.gateLatch].history;
            seeded >= 0 && !prepared_.historyValid[seeded])
            prepared_.latches[root.gateLatch]->done = false;
        Pass::forEachAttachment(pass, [&](const plan::Attachment& each) {
            const Home home = graph_[each.value].home;
            if (root.keepLatch >= 0 && home.kind == Home::Kind::Front && !prepared_.stores[home.index]->valid)
                prepared_.latches[root.keepLatch]->done = false;
        });
        for (const int index : {root.gateLatch, root.keepLatch}) {
            if (index < 0 || prepared_.closing[index] || settledByAnother(index)) continue;
            const plan::Latch& latch = graph_.latches[index];
            LatchState& state = *prepared_.latches[index];
            const std::uint64_t stamp = stampOf(latch);
            if (state.done && state.stamp == stamp)
                state.settledIn = engine_.serial;
            else if (graph_.allTrue(latch.conditions))
                prepared_.closing[index] = stamp;
        }
    }
}

std::uint64_t Scheduler::stampOf(const plan::Latch& latch) const {
    std::uint64_t stamp = latch.everyFrame ? engine_.serial : latch.recipe;
    if (!latch.global) stamp = hashBytes(&prepared_.shape.size, sizeof(Extent), stamp + 1);
    if (!latch.everyFrame && prepared_.shape.reversedDepth) stamp = ~stamp;
    for (const int earlier : latch.after)
        stamp = stamp * 31 + (prepared_.closing[earlier] || prepared_.latches[earlier]->done ? 1 : 0);
    for (const std::size_t watched : latch.watched)
        stamp = hashBytes(&graph_.registers[watched], sizeof(double), stamp + 1);
    return stamp;
}

// The first view of a frame decides a global latch for all.
bool Scheduler::settledByAnother(int latch) const {
    const LatchState& state = *prepared_.latches[latch];
    return graph_.latches[latch].global && state.done && state.settledIn == engine_.serial;
}

void Scheduler::close(int latch) {
    if (latch >= 0 && prepared_.closing[latch])
        *prepared_.latches[latch] = {true, *prepared_.closing[latch], engine_.serial};
}

Action Scheduler::actionFor(const Pass& pass) const {
    const plan::Node& root = plan_.root(pass);
    bool wanted = pass.kind == Pass::Kind::Probe;
    Pass::forEachAttachment(pass, [&](const plan::Attachment& each) {
        wanted |=
            prepared_.needed[static_cast<std::size_t>(each.value)] || graph_[each.value].home.kind != Home::Kind::Pool;
    });
    if (!wanted ||
        (root.keepLatch >= 0 && prepared_.latches[root.keepLatch]->done && !prepared_.closing[root.keepLatch]))
        return Action::Skip;
    return graph_.allTrue(root.gates) && (root.gateLatch < 0 || prepared_.closing[root.gateLatch])
               ? Action::Run
               : Action::PassThrough;
}

// Backward, so that what only a skipped pass reads is skipped too.
void Scheduler::chooseActions() {
    prepared_.actions.assign(plan_.passes.size(), Action::Run);
    if (!plan_.skips) return;
    openLatches();
    prepared_.needed.assign(graph_.values.size(), false);
    prepared_.drawn.assign(graph_.values.size(), false);
    for (std::size_t index = plan_.passes.size(); index-- > 0;) {
        const Pass& pass = plan_.passes[index];
        const Action action = prepared_.actions[index] = actionFor(pass);
        if (action == Action::Skip) continue;
        for (const plan::TextureRead& read : pass.textures)
            if (action == Action::Run) prepared_.needed[static_cast<std::size_t>(read.value)] = true;
        Pass::forEachAttachment(pass, [&](const plan::Attachment& each) {
            if (each.base != plan::ValueId::None && !(each.overdrawn && action == Action::Run))
                prepared_.needed[static_cast<std::size_t>(each.base)] = true;
        });
    }
}

bool Scheduler::begin() {
    try {
        acquire();
        chooseActions();
        // A refusal must come before the first pass, so that no history is left half drawn.
        for (std::size_t index = 0; index < plan_.passes.size(); ++index)
            if (plan_.passes[index].kind == Pass::Kind::Compute && prepared_.actions[index] == Action::Run)
                (void)graph_.workGroups(plan_.root(plan_.passes[index]));
    } catch (const Error& error) {
        engine_.fail(error);
        prepared_.slots.clear();
        return false;
    }
    if (timing_) prepared_.timer.begin(gpu_.gl, plan_.passes.size());
    return true;
}

void Scheduler::runPass(std::size_t index) {
    if (index >= plan_.passes.size() || prepared_.actions[index] == Action::Skip) return;
    const Pass& pass = plan_.passes[index];
    const bool running = prepared_.actions[index] == Action::Run;
    if (const int latch = plan_.root(pass).keepLatch; latch >= 0) {
        if (settledByAnother(latch)) return;    // From inside an earlier callback.
        prepared_.latches[latch]->done = false; // Its stores are about to change, and a callback may throw.
    }
    if (running) notify(pass, &ChainUse::Listeners::before);
    const gl::DebugGroup group(gpu_.gl, pass.label);
    if (timing_) prepared_.timer.mark(gpu_.gl, 2 * index);
    load(pass, running);
    if (running) {
        ++engine_.stats.passesRun;
        if (pass.hasProgram())
            runProgram(pass, *prepared_.programs[index]);
        else if (pass.kind == Pass::Kind::Callback)
            runCallback(pass);
        else if (pass.kind == Pass::Kind::Gather)
            gather(pass);
        else if (pass.kind == Pass::Kind::Probe)
            probe(pass);
        else {
            bindTargets(pass);
            fill(plan_.root(pass), areaOf(pass), 0,
                 graph_[pass.depth ? pass.depth->value : pass.colors[0].value].desc.format);
        }
        invalidate(pass);
    }
    if (timing_) prepared_.timer.mark(gpu_.gl, 2 * index + 1);
    keepResults(pass, running);
    if (running) notify(pass, &ChainUse::Listeners::after);
}

// At once, so that a later callback of this frame finds an exposed target, and a view that it renders a global one.
void Scheduler::keepResults(const Pass& pass, bool running) {
    Pass::forEachAttachment(pass, [&](const plan::Attachment& each) {
        const plan::GraphValue& value = graph_[each.value];
        if (value.home.kind != Home::Kind::Front) return;
        prepared_.stores[value.home.index]->valid |= !graph_.stores[value.home.index].history;
        prepared_.stores[value.home.index]->space = value.space;
    });
    if (!plan_.skips) return;

    const auto isDrawn = [this](plan::ValueId id) {
        return id != plan::ValueId::None && prepared_.drawn[static_cast<std::size_t>(id)];
    };
    const auto isStep = [this](int node) { return graph_.nodes[node].step != nullptr; };
    bool drawn = running && (std::ranges::any_of(pass.nodes, isStep) ||
                             std::ranges::any_of(pass.textures, isDrawn, &plan::TextureRead::value));
    Pass::forEachAttachment(pass, [&](const plan::Attachment& each) { drawn |= isDrawn(each.base); });
    Pass::forEachAttachment(
        pass, [&](const plan::Attachment& each) { prepared_.drawn[static_cast<std::size_t>(each.value)] = drawn; });
    if (const int latch = plan_.root(pass).keepLatch; latch >= 0 && (drawn || !graph_.latches[latch].yields))
        close(latch);
}

void Scheduler::finish() {
    prepared_.slots.clear();
    for (std::size_t index = 0; index < graph_.stores.size(); ++index) {
        Held& held = *prepared_.stores[index];
        if (graph_.stores[index].swaps) std::swap(held.front, held.back);
        held.valid |= graph_.stores[index].history;
    }
    // What a `once` step drew into history counts only now that the history does.
    for (std::size_t index = 0; index < plan_.passes.size() && plan_.skips; ++index)
        if (prepared_.actions[index] != Action::Skip) close(plan_.root(plan_.passes[index]).gateLatch);
}

} // namespace lacquer::render
