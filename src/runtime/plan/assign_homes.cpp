// Which texture holds each value. Drawing in place, and sparing a cell its second texture, are savings that are made
// here alone: no frame can tell.

#include "plan/stages.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

// Values that follow one another in one texture.
struct Span {
    std::vector<ValueId> values;
    Home home;
    int first = 0; // Passes.
    int last = 0;
    RegionId region = RegionId::Always; // Holds every pass that writes the texture.
};

class Allocator {
public:
    explicit Allocator(Plan& plan)
        : plan_(plan), graph_(plan.graph), lastUse_(graph_.values.size(), -1), spanOf_(graph_.values.size(), -1),
          storedIn_(graph_.cells.size()) {}

    void run() {
        plan_.homes.resize(graph_.values.size());
        plan_.cellUses.resize(graph_.cells.size());
        for (const CellId cell : graph_.cells.ids())
            if (const int oldest = graph_.cells[cell].oldestAge; oldest > 1)
                plan_.cellUses[cell] = {.loaded = true, .older = oldest - 1};
        for (const Store& store : graph_.stores)
            if (store.value != ValueId::None) storedIn_[store.cell] = store.region;
        for (int index = 0; index < std::ssize(plan_.passes); ++index) noteUses(index);
        for (int index = 0; index < std::ssize(plan_.passes); ++index)
            for (Attachment& each : plan_.passes[index].attachments)
                if (each.use != Attachment::Use::Tested) place(each, index);
        share();
        for (const ValueId id : graph_.values.ids())
            if (!graph_.producer(id)) plan_.homes[id] = ownHome(id);
    }

private:
    void noteUses(int index) {
        const Pass& pass = plan_.passes[index];
        const auto use = [&](ValueId id) {
            lastUse_[id] = index;
            if (const Load* load = std::get_if<Load>(&graph_[id].source)) plan_.cellUses[load->cell].loaded = true;
        };
        if (std::ranges::any_of(pass.nodes, [this](NodeId node) { return graph_.nodes[node].callsHost(); }))
            hostCalls_.push_back(index);
        for (const TextureRead& read : pass.textures) use(read.value);
        for (const Attachment& each : pass.attachments) {
            use(each.value);
            for (const Start& start : {each.running, each.fallback})
                if (start.by == Start::By::Copying) use(start.from);
        }
    }

    // In passes `first` to `last`.
    [[nodiscard]] bool callsHost(int first, int last) const {
        const auto call = std::ranges::lower_bound(hostCalls_, first);
        return call != hostCalls_.end() && *call <= last;
    }

    // Where the value must be. For most, that is any texture of the pool.
    [[nodiscard]] Home ownHome(ValueId id) const {
        const GraphValue& value = graph_[id];
        if (const auto* external = std::get_if<ExternalId>(&value.source))
            return {Home::Kind::External, static_cast<int>(*external)};
        if (const auto* load = std::get_if<Load>(&value.source))
            return {load->when == Load::When::Latest ? Home::Kind::CellLatest : Home::Kind::CellAsBegun,
                    static_cast<int>(load->cell), load->age};
        if (value.cell) return {Home::Kind::CellStored, static_cast<int>(*value.cell)};
        return {id == graph_.picture ? Home::Kind::Destination : Home::Kind::Pool};
    }

    Span& spanOf(ValueId id, int pass) {
        if (spanOf_[id] < 0) {
            spanOf_[id] = static_cast<int>(spans_.size());
            spans_.push_back({{id}, ownHome(id), pass, lastUse_[id], plan_.root(plan_.passes[pass]).region});
        }
        return spans_[spanOf_[id]];
    }

    // Nothing needs it once the pass has begun to draw. Sampling a texture while drawing into it is a feedback loop.
    [[nodiscard]] bool diesIn(ValueId id, const Attachment& taker, int index) const {
        const Pass& pass = plan_.passes[index];
        const auto alsoNeeds = [&](const Attachment& other) {
            return &other != &taker && (other.value == id || other.running.from == id || other.fallback.from == id);
        };
        return lastUse_[id] == index && !graph_[id].cell && std::ranges::none_of(pass.attachments, alsoNeeds) &&
               std::ranges::count(pass.textures, id, &TextureRead::value) == 0;
    }

    // The span would be drawn in the cell's own texture from its first pass on. That must not spoil what the cell
    // holds in a frame that does not store it, nor show the host a picture that is half done.
    [[nodiscard]] bool canEndIn(const Span& span, CellId cell, int index) const {
        const Role role = graph_.cells[cell].key.role;
        return graph_.within(span.region, *storedIn_[cell]) &&
               (role == Role::History || role == Role::Kept || !callsHost(span.first, index - 1));
    }

    // Last frame's history may be drawn over, if this frame's is sure to replace it. A callback or a listener may
    // throw, so none may follow.
    [[nodiscard]] bool canDrawOverLoad(Home from, Home to, int index) const {
        return from.kind == Home::Kind::CellAsBegun && graph_.cells[from.cell()].key.role == Role::History &&
               plan_.cellUses[from.cell()].older == 0 && storedIn_[from.cell()] == RegionId::Always &&
               !callsHost(index, static_cast<int>(plan_.passes.size())) &&
               (to.kind == Home::Kind::Pool || to == Home{Home::Kind::CellStored, from.index});
    }

    bool canTake(ValueId earlier, const Attachment& attachment, int index) {
        const bool addsLevels = plan_.passes[index].kind == Pass::Kind::Mipmaps;
        if (!diesIn(earlier, attachment, index)) return false;
        if (!addsLevels && graph_[earlier].desc != graph_[attachment.value].desc) return false;
        const Span& span = spanOf(earlier, index);
        // The span is drawn in level 0. A host that read it meanwhile would find the other levels stale.
        if (addsLevels && (span.home.kind != Home::Kind::Pool || callsHost(span.first + 1, index))) return false;
        const Home to = ownHome(attachment.value);
        if (span.home.kind != Home::Kind::Pool) return canDrawOverLoad(span.home, to, index);
        return to.kind != Home::Kind::CellStored || canEndIn(span, to.cell(), index);
    }

    void place(Attachment& attachment, int index) {
        const Start start = attachment.running.by == Start::By::Copying ? attachment.running : attachment.fallback;
        if (start.by == Start::By::Copying && canTake(start.from, attachment, index)) {
            for (Start* each : {&attachment.running, &attachment.fallback})
                if (each->from == start.from) each->by = Start::By::BeingThere;
            spanOf_[attachment.value] = spanOf_[start.from];
            Span& span = spans_[spanOf_[start.from]];
            span.values.push_back(attachment.value);
            span.last = lastUse_[attachment.value];
            span.region = graph_.around(span.region, plan_.root(plan_.passes[index]).region);
            if (span.home.kind == Home::Kind::Pool) span.home = ownHome(attachment.value);
        }
        const Home home = spanOf(attachment.value, index).home;
        const std::optional<CellId> cell = graph_[attachment.value].cell;
        if (!cell) return;
        CellUse& use = plan_.cellUses[*cell];
        const Cell& described = graph_.cells[*cell];
        use.drawn = true;
        // The host may read the last frame's exposed texture until this frame's is done.
        const bool showsLastFrame = described.key.role == Role::Exposed || described.key.role == Role::History;
        use.swapped =
            home.kind == Home::Kind::CellStored && (use.loaded || showsLastFrame || described.keepsFrameStart);
    }

    void share() {
        std::map<decltype(TextureDesc{}.key()), std::multimap<int, int>> slots; // By the pass that last uses each.
        for (Span& span : spans_) {
            if (span.home.kind == Home::Kind::Pool) {
                std::multimap<int, int>& same = slots[graph_[span.values.back()].desc.key()];
                const bool isFree = !same.empty() && same.begin()->first < span.first;
                span.home.index = isFree ? same.extract(same.begin()).mapped() : static_cast<int>(plan_.slots.size());
                if (!isFree) plan_.slots.push_back(span.values.back());
                same.emplace(span.last, span.home.index);
            }
            for (const ValueId value : span.values) plan_.homes[value] = span.home;
        }
    }

    Plan& plan_;
    const Graph& graph_;
    Table<ValueId, int> lastUse_;
    Table<ValueId, int> spanOf_;
    Table<CellId, std::optional<RegionId>> storedIn_; // Where its store lies, if that gives it new pixels.
    std::vector<int> hostCalls_;                      // The passes that run the host's code.
    std::vector<Span> spans_;                         // In the order of their first passes.
};

} // namespace

void assignHomes(Plan& plan) { Allocator(plan).run(); }

} // namespace lacquer::plan
