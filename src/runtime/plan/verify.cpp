// The invariants that every stage relies on, and must keep.

#include "plan/plan.hpp"

#include <lacquer/detail/text.hpp>

#include <stdexcept>

namespace lacquer::plan {
namespace {

class Verifier {
public:
    Verifier(const Plan& plan, std::string_view stage)
        : plan_(plan), graph_(plan.graph), stage_(stage), defined_(graph_.values.size()) {}

    void run() {
        for (const ValueId id : graph_.values.ids())
            defined_[id] = graph_.external(id) || std::holds_alternative<Load>(graph_[id].source);
        for (const NodeId id : graph_.nodes.ids()) node(id);
        subject_ = "the picture";
        use(graph_.picture, RegionId::Always);
        stores();
        for (const RegionId id : graph_.regions.ids()) region(id);
        if (plan_.homes.empty()) return;
        for (const Pass& each : plan_.passes) pass(each);
        subject_ = "the end of the frame";
        for (const Store& store : graph_.stores)
            if (store.value != ValueId::None) read(store.value);
    }

private:
    void require(bool holds, const char* what, ValueId value = ValueId::None) const {
        if (holds) return;
        const std::string name =
            value == ValueId::None ? ""
                                   : " (%" + std::to_string(static_cast<int>(value)) + ", " + graph_[value].name + ")";
        throw std::logic_error("after " + std::string(stage_) + ", at " + std::string(subject_) + ": " + what + name +
                               "\n" + print(plan_));
    }

    // ---- The graph

    void use(ValueId id, RegionId region) const {
        require(defined_[id], "a value is used before it is made", id);
        require(graph_.visible(id, region), "a value is used outside its region, but is no result", id);
        const Node* producer = graph_.producer(id);
        if (!producer || graph_.within(region, graph_.decider(producer->region))) return;
        // A kept cell is sure to be written only while its region could run. A global target is black until it is.
        if (graph_[id].cell && graph_.cells[*graph_[id].cell].key.role == Role::Shared) return;
        const Write& write = *std::ranges::find(producer->writes, id, &Write::value);
        require(write.otherwise != ValueId::None || graph_.within(region, graph_.regions[producer->region].parent),
                "a result with no fallback is used where its cell may be unwritten", id);
    }

    void node(NodeId id) {
        const Node& node = graph_.nodes[id];
        subject_ = node.name;
        const RegionId region = graph_.decider(node.region);
        Node::forEachInput(node, [&](ValueId value) { use(value, region); });
        for (const Write& write : node.writes) {
            const GraphValue& value = graph_[write.value];
            require(!defined_[write.value] && graph_.producer(write.value) == &node, "a value has two sources",
                    write.value);
            require(node.is<Compute>() || value.desc.size == graph_[node.firstTarget()].desc.size,
                    "its targets differ in size", write.value);
            if (write.base != ValueId::None && node.mergedBy == MergedBy::Hardware)
                require(graph_[write.base].desc.size == value.desc.size &&
                            graph_[write.base].desc.format == value.desc.format,
                        "it draws over a value of another size or format", write.base);
            require(write.base != ValueId::None || node.mergedBy == MergedBy::Hardware, "its shader has no base",
                    write.value);
            if (write.otherwise == ValueId::None) continue;
            require(region != RegionId::Always, "a node that always runs has a fallback", write.value);
            require(graph_[write.otherwise].desc == value.desc, "a fallback is not like its value", write.otherwise);
            use(write.otherwise, graph_.regions[region].parent);
        }
        for (const Write& write : node.writes) defined_[write.value] = true;
    }

    void stores() {
        std::set<CellKey> keys;
        for (const Cell& cell : graph_.cells) {
            subject_ = cell.key.target;
            require(keys.insert(cell.key).second, "two cells have one key");
        }
        for (const Store& store : graph_.stores) {
            const Cell& cell = graph_.cells[store.cell];
            subject_ = cell.key.target;
            require(storedIn_.emplace(store.cell, store.region).second, "a cell is stored twice");
            if (store.value == ValueId::None) continue;
            use(store.value, store.region);
            require(graph_[store.value].desc == cell.desc, "a stored value is not like its cell", store.value);
            require(!cell.holdsResult() || (graph_[store.value].cell == store.cell &&
                                            graph_.producer(store.value)->region == store.region),
                    "a result is not stored by its own region", store.value);
        }
    }

    void region(RegionId id) {
        subject_ = "a region";
        const Region& region = graph_.regions[id];
        require(id == RegionId::Always || region.parent < id, "it comes before its parent");
        if (const Once* once = std::get_if<Once>(&region.when))
            for (const CellId cell : once->cells)
                require(storedIn_.contains(cell) && storedIn_.at(cell) == id,
                        "it waits for a cell that it does not store");
    }

    // ---- The textures

    // Homes that are one texture become equal.
    [[nodiscard]] Home textureOf(ValueId id) const {
        Home home = plan_.homes[id];
        if (home.inCell() && !(home.kind == Home::Kind::CellStored && plan_.cellUses[home.cell()].swapped))
            home.kind = Home::Kind::CellAsBegun;
        return home;
    }

    void read(ValueId id) const {
        const auto held = contents_.find(textureOf(id));
        require(held == contents_.end() ? !graph_.producer(id) : held->second == id,
                "a value is read from a texture that does not hold it", id);
    }

    void pass(const Pass& pass) {
        subject_ = pass.label;
        const RegionId region = plan_.root(pass).region;
        for (const NodeId node : pass.nodes) require(graph_.nodes[node].region == region, "it spans two regions");
        std::set<Home> taken;
        for (const TextureRead& each : pass.textures) {
            read(each.value);
            taken.insert(textureOf(each.value));
        }
        for (const Attachment& each : pass.attachments) {
            require(taken.insert(textureOf(each.value)).second, "an attached texture is used twice", each.value);
            if (each.use == Attachment::Use::Tested) read(each.value);
            for (const Start& start : {each.running, each.fallback}) {
                if (start.by == Start::By::Nothing || start.by == Start::By::Clearing) continue;
                read(start.from);
                require((textureOf(start.from) == textureOf(each.value)) == (start.by == Start::By::BeingThere),
                        "a start is in the wrong texture", start.from);
            }
        }
        for (const Attachment& each : pass.attachments)
            if (each.use != Attachment::Use::Tested) write(each.value, region);
    }

    void write(ValueId id, RegionId region) {
        const Home texture = textureOf(id);
        require(texture.kind != Home::Kind::External, "it draws into a texture that is not the plan's", id);
        require(!texture.inCell() ||
                    (storedIn_.contains(texture.cell()) && graph_.within(region, storedIn_.at(texture.cell()))),
                "it draws in a cell's texture, in frames that may not store the cell", id);
        contents_[texture] = id;
    }

    const Plan& plan_;
    const Graph& graph_;
    std::string_view stage_;
    std::string_view subject_;
    Table<ValueId, bool> defined_;
    std::map<CellId, RegionId> storedIn_;
    std::map<Home, ValueId> contents_; // Of the textures that have been drawn into.
};

} // namespace

void verify(const Plan& plan, std::string_view stage) { Verifier(plan, stage).run(); }

} // namespace lacquer::plan
