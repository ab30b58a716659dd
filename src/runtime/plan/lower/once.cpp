// A `once` step is a region. What it draws into a target with history goes on from there, as any step's result does.
// What it draws into any other target is kept in cells of its own.

#include "base/archive.hpp"
#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {
namespace {

RegionId never(Run& run) {
    static const Expression isTrue{.source = "true"};
    return run.in.graph.addRegion(run.at.region, If{run.formula(isTrue, 0), false});
}

class OnceLowering {
public:
    OnceLowering(Run& run, const Step& step, RecipeId recipe)
        : run_(run), in_(run.in), graph_(run.in.graph), step_(step), binding_(run.bind(step)),
          outer_(run.at.off ? never(run) : run.at.region), region_(graph_.addRegion(outer_, Once{})),
          once_{.recipe = recipe}, key_{.owner = run.owner, .role = Role::Kept, .step = step.key + run.at.key} {}

    void lower(const std::function<void()>& lowerRounds) {
        const Position outer = run_.at;
        run_.at.region = region_;
        run_.at.inOnce = true;
        if (!outer.off) lowerRounds();
        run_.at = outer;

        const std::vector<const Ref*> written = writtenTargets();
        shareIfGlobal(written);
        for (const Ref* ref : written) {
            TargetState& target = *run_.targets[ref->target];
            std::vector<Place> drawn;
            for (int part = 0; part < std::ssize(target.parts); ++part)
                if (drew(target.parts[part])) drawn.push_back({&target, part});
            if (target.history)
                seed(*ref, target, drawn);
            else
                keep(*ref, target);
            if (target.global) target.global->writers.push_back(target.history ? region_ : outer_);
            showResults(run_, step_, drawn);
        }
        if (!once_.seeds.empty()) graph_.stores.push_back({addCell({}, 0, {}), ValueId::None, region_});
        graph_.regions[region_].when = std::move(once_);
    }

private:
    [[nodiscard]] bool drew(ValueId value) const {
        const Node* node = value == ValueId::None ? nullptr : graph_.producer(value);
        return node && graph_.within(node->region, region_);
    }

    [[nodiscard]] Write& writeOf(ValueId value) const {
        return *std::ranges::find(graph_.nodes[std::get<NodeId>(graph_[value].source)].writes, value, &Write::value);
    }

    [[nodiscard]] ValueId beforeTheStep(ValueId value) const {
        while (drew(value)) value = writeOf(value).otherwise;
        return value;
    }

    // Each once, though the step may name several of its parts.
    [[nodiscard]] std::vector<const Ref*> writtenTargets() const {
        std::vector<const Ref*> written;
        for (const Ref& ref : step_.attached()) {
            const bool onlyTested = &ref == &step_.depth && !step_.changesDepthTarget(binding_);
            if (!onlyTested && ref.target != model::SceneDepth &&
                std::ranges::count(written, ref.target, &Ref::target) == 0)
                written.push_back(&ref);
        }
        return written;
    }

    // Then the cells are every view's.
    void shareIfGlobal(const std::vector<const Ref*>& written) {
        const auto isGlobal = [this](const Ref* ref) { return run_.targets[ref->target]->global.has_value(); };
        if (written.empty() || !std::ranges::all_of(written, isGlobal)) return;
        TargetState& first = *run_.targets[written[0]->target];
        for (const Ref* ref : written) once_.globals.push_back(run_.targets[ref->target]->global->id);
        key_.owner = OfGlobal{first.name};
        key_.step = identityAcrossViews(run_, step_);
    }

    CellId addCell(const std::string& target, int part, const std::optional<TextureDesc>& desc) {
        CellKey key = key_;
        key.target = target;
        key.part = part;
        return once_.cells.emplace_back(graph_.cells.add({std::move(key), desc, fingerprint(desc), run_.region}));
    }

    [[nodiscard]] bool leavesNothingOf(const Ref& ref, const TargetState& target) const {
        if (&ref != &step_.depth) return step_.leavesNothing(binding_);
        const StepDesc& desc = step_.desc;
        const bool keepsStencil = info(target.like.desc.format).hasStencil() && !(desc.stencil && desc.stencil->clear);
        return step_.rect.empty() && desc.depth.clear && !keepsStencil;
    }

    void seed(const Ref& ref, TargetState& target, std::span<const Place> drawn) {
        once_.seeds.push_back(target.cells[0]);
        for (const Place& place : drawn) {
            std::set<RegionId>& earlier = target.seeds[place.part];
            if (!leavesNothingOf(ref, target)) once_.over.insert(earlier.begin(), earlier.end());
            earlier.insert(region_);
        }
    }

    // Another plan may have drawn other parts than this one's rounds name, and those are kept too.
    [[nodiscard]] bool mayNameOtherParts(const Ref& ref) const {
        const auto varies = [](const Expression& each) {
            return std::ranges::any_of(each.slots, [](int slot) { return slot != model::IndexSlot; });
        };
        return run_.at.off || (step_.repeat && varies(*step_.repeat)) || std::ranges::any_of(ref.subscripts, varies) ||
               step_.decidesEachRound();
    }

    void keep(const Ref& ref, TargetState& target) {
        // In another plan, an earlier compositor may draw any part of a target that it shares.
        const bool isLocal = run_.technique->targets[ref.target].scope == Scope::Local;
        for (int part = 0; part < std::ssize(target.parts); ++part) {
            ValueId& value = target.parts[part];
            const bool isAsItStarted =
                value == ValueId::None || (graph_.plainFill(value) && !graph_.producer(value)->step);
            if (isAsItStarted && isLocal && !mayNameOtherParts(ref)) continue;
            const ValueId before = beforeTheStep(current(in_, target, part));
            if (drew(value) && graph_.producer(value)->region == region_)
                writeOf(value).otherwise = before;
            else
                value = in_.build.move(value, graph_[value], region_, before);
            const CellId cell = addCell(target.name, part, graph_[value].desc);
            graph_[value].cell = cell;
            graph_.cells[cell].sizeClass = graph_[value].sizeClass;
            graph_.stores.push_back({cell, value, region_});
        }
    }

    Run& run_;
    Lowering& in_;
    Graph& graph_;
    const Step& step_;
    const model::Binding* binding_;
    RegionId outer_;
    RegionId region_;
    Once once_;
    CellKey key_;
};

} // namespace

void lowerOnce(Run& run, const Step& step, RecipeId recipe, const std::function<void()>& lowerRounds) {
    OnceLowering(run, step, recipe).lower(lowerRounds);
}

} // namespace lacquer::plan::lowering
