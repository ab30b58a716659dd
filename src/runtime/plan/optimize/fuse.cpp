// Fusion. Going backward, each node joins the pass of its earliest reader, if that lies in its region and reads it only
// at its own pixel. If later passes read it too, or it is history, the pass writes it as one more output.

#include "plan/optimize/traits.hpp"
#include "plan/stages.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

// Longer programs take drivers seconds to compile, and spill registers.
constexpr std::size_t mostUnits = 128;
constexpr std::size_t mostInstructions = 12'000;
constexpr int reservedComponents = 32; // The program's own uniforms, and room for the driver's.

struct Reader {
    enum class As : std::uint8_t { Input, Start, Test };
    NodeId node;
    Read read;
    As as = As::Input; // `Start`: the value is its base, or its fallback.
};

// What a pass takes of the device.
struct Budget {
    std::vector<TextureRead> textures;
    std::size_t units = 0;
    std::size_t instructions = 0;
    int components = reservedComponents;
    int outputs = 0;
    int blocks = 0;

    void add(const shader::Module* module) {
        if (!module) return;
        instructions += module->instructions;
        blocks += module->blocks();
        // Some drivers give every column of every element a whole vec4.
        for (const shader::Uniform& uniform : module->uniforms)
            components += 4 * uniform.shape.columns * std::max(uniform.shape.length, 1);
    }
};

class Fuser {
public:
    Fuser(const Graph& graph, const Setting& setting)
        : graph_(graph), setting_(setting), hostChanges_(graph), readers_(graph.values.size()),
          roots_(graph.nodes.size()) {}

    std::vector<Pass> run() {
        std::map<NodeId, Pass> passes;
        for (const NodeId id : std::views::reverse(graph_.nodes.ids())) {
            const Node& node = graph_.nodes[id];
            roots_[id] = id;
            std::string boundary = setting_.shape.optimize ? join(id) : "optimising is off";
            if (roots_[id] == id) {
                budgets_[id] = with({}, node, static_cast<int>(graph_.colors(node).size()));
                if (!node.is<Probe>() && !writesPicture(node)) passes[id].boundary = std::move(boundary);
            }
            passes[roots_[id]].nodes.push_back(id);
            noteReads(id);
        }
        std::vector<Pass> result;
        for (auto& [root, pass] : passes) {
            if (onlyStartsOthers(graph_.nodes[root])) continue;
            std::ranges::reverse(pass.nodes);
            result.push_back(std::move(pass));
        }
        return result;
    }

private:
    [[nodiscard]] bool writesPicture(const Node& node) const { return node.firstTarget() == graph_.picture; }

    void noteReads(NodeId id) {
        const Node& node = graph_.nodes[id];
        const auto note = [&](ValueId value, Reader::As as) {
            if (value != ValueId::None) readers_[value].push_back({id, {value}, as});
        };
        for (const Read& read : readsOf(graph_, node)) readers_[read.value].push_back({id, read});
        for (const Write& write : node.writes) {
            if (node.mergedBy == MergedBy::Hardware) note(write.base, Reader::As::Start);
            note(write.otherwise, Reader::As::Start);
        }
        note(node.tested, Reader::As::Test);
    }

    // Such a fill needs no pass: it becomes the clear of each pass that starts from it.
    [[nodiscard]] bool onlyStartsOthers(const Node& node) const {
        const ValueId value = node.firstTarget();
        return graph_.plainFill(value) == &node && !graph_[value].cell &&
               std::ranges::all_of(readers_[value],
                                   [](const Reader& reader) { return reader.as == Reader::As::Start; });
    }

    [[nodiscard]] Budget with(Budget budget, const Node& node, int outputs) const {
        for (const Write& write : node.writes)
            std::erase_if(budget.textures, [&](const TextureRead& each) { return each.value == write.value; });
        for (const Read& read : node.assembles() ? std::vector<Read>{} : readsOf(graph_, node))
            if (std::ranges::count(budget.textures, textureFor(read)) == 0) budget.textures.push_back(textureFor(read));
        budget.components += graph_.isElastic(node) ? 4 * static_cast<int>(node.reads.size()) : 0;
        budget.components += node.is<Fill>() || node.switchedBy ? 4 : 0;
        budget.add(node.module());
        if (const Quad* quad = node.as<Quad>()) budget.add(quad->vertex.get());
        budget.outputs += outputs;
        ++budget.units;
        return budget;
    }

    // Why the node's values must stand in textures at the edge of its region.
    [[nodiscard]] std::string whyEdge(const Node& node) const {
        const auto& when = graph_.regions[node.region].when;
        if (std::holds_alternative<Apart>(when)) return "its repeat count follows the time";
        if (std::holds_alternative<If>(when)) return "its condition follows the time";
        if (std::holds_alternative<DrawsGlobal>(when)) return "it draws a global target for every view";
        return std::get<Once>(when).seeds.empty() ? "its result is kept between frames" : "it runs once";
    }

    [[nodiscard]] std::string whyNotProducer(const Node& node) const {
        if (node.is<Callback>()) return "the host draws it";
        if (node.is<Compute>()) return "it is a compute shader";
        if (!node.is<Quad>() && !node.is<Copy>() && !node.is<Fill>()) return "it is no quad";
        if (graph_.hasResults(node) || graph_.decider(node.region) != node.region) return whyEdge(node);
        if (const char* why = whyFixedFunction(graph_, node)) return why;
        for (const Write& write : node.writes) {
            const GraphValue& value = graph_[write.value];
            if (value.desc.kind != TextureKind::Flat) return "its target is no 2D picture";
            if (info(value.desc.format).isInteger()) return "its target holds integers";
            if (value.cell && graph_.cells[*value.cell].key.role == Role::Exposed) return "the host reads its target";
        }
        return {};
    }

    [[nodiscard]] std::string whyNotRead(const Reader& reader) const {
        const Node& node = graph_.nodes[reader.node];
        const std::string who = quote(node.name);
        const std::string what = quote(graph_[reader.read.value].name);
        if (node.assembles()) return what + " is one part of a texture that is sampled whole";
        if (reader.as != Reader::As::Input) return who + " draws over " + what;
        if (!node.is<Quad>() && !node.is<Copy>()) return who + " is no quad, and needs " + what + " in a texture";

        if (reader.read.access == shader::Access::OwnPixel) return {};
        const GraphValue& target = graph_[node.firstTarget()];
        if (target.sizeClass != graph_[reader.read.value].sizeClass)
            return who + " draws at another size" +
                   (target.desc.size == graph_[reader.read.value].desc.size ? ", as the view's changes" : "");
        if (usesDerivatives(graph_, node)) return who + " takes derivatives";
        if (!node.raster.rect.empty() || (node.is<Quad>() && node.as<Quad>()->ownVertices))
            return who + " does not cover its target pixel for pixel";
        if (node.module() && !node.module()->inlined) return who + " is too long to analyse";
        return who + (reader.read.access == shader::Access::TexelCentres
                          ? " reads other texels of " + what
                          : " is not proved to read " + what + " only at its own pixel");
    }

    // Why the node cannot run as late as `root`, with that many outputs of its own.
    [[nodiscard]] std::string whyNotMoved(NodeId id, NodeId root, int outputs) const {
        const Node& node = graph_.nodes[id];
        const Node& last = graph_.nodes[root];
        const Destination& destination = setting_.shape.destination;
        if (last.region != node.region)
            return graph_.decider(last.region) != last.region
                       ? "the repeat count of " + quote(last.name) + " follows the time"
                       : "it is needed also in frames in which " + quote(last.name) + " does not run";
        if (outputs > 0 && (writesPicture(last) || whyFixedFunction(graph_, last)))
            return "its result is needed later too, and the pass of " + quote(last.name) +
                   " cannot write a second target";
        if (usesDerivatives(graph_, node) && writesPicture(last) && !(destination.isTexture && destination.whole))
            return "its derivatives would depend on where the view stands";
        if (hostChanges_.mindsWaiting(id, root)) return "its listeners must run in their turn";
        for (const Read& read : readsOf(graph_, node)) {
            if (read.value == last.tested) return quote(last.name) + " tests against the depth that it reads";
            if (hostChanges_.between(read.value, id, root))
                return "the host's code before " + quote(last.name) + " may change " + quote(graph_[read.value].name);
        }
        return {};
    }

    [[nodiscard]] std::string whyTooLarge(const Budget& budget) const {
        const Device& device = setting_.device;
        if (std::ssize(budget.textures) > device.samplers)
            return "the pass would need more than this device's " + counted(device.samplers, "sampler");
        if (budget.components > device.uniformComponents)
            return "the pass would need more uniforms than this device has";
        if (budget.blocks > limits::blocks) return "the pass would need more than " + counted(limits::blocks, "block");
        if (budget.outputs > device.drawBuffers)
            return "the pass would need more than this device's " + counted(device.drawBuffers, "colour target");
        return budget.units > mostUnits || budget.instructions > mostInstructions ? "the program would be too long"
                                                                                  : "";
    }

    // Puts the node in a later pass, or says why not.
    std::string join(NodeId id) {
        const Node& node = graph_.nodes[id];
        if (std::string why = whyNotProducer(node); !why.empty()) return why;
        std::optional<NodeId> root;
        for (const Write& write : node.writes)
            for (const Reader& reader : readers_[write.value])
                root = std::min(root.value_or(roots_[reader.node]), roots_[reader.node]);
        if (!root) return "only the next frame reads it";

        int outputs = 0;
        for (const Write& write : node.writes) {
            bool escapes = graph_[write.value].cell.has_value();
            for (const Reader& reader : readers_[write.value]) {
                escapes |= roots_[reader.node] != root;
                if (std::string why = roots_[reader.node] == root ? whyNotRead(reader) : ""; !why.empty()) return why;
            }
            outputs += escapes ? 1 : 0;
        }
        if (std::string why = whyNotMoved(id, *root, outputs); !why.empty()) return why;
        Budget budget = with(budgets_[*root], node, outputs);
        if (std::string why = whyTooLarge(budget); !why.empty()) return why;
        budgets_[*root] = std::move(budget);
        roots_[id] = *root;
        return {};
    }

    const Graph& graph_;
    const Setting& setting_;
    HostChanges hostChanges_;
    Table<ValueId, std::vector<Reader>> readers_; // Those after the current node.
    Table<NodeId, NodeId> roots_;                 // The last node of its pass.
    std::map<NodeId, Budget> budgets_;
};

} // namespace

std::vector<Pass> groupNodes(const Graph& graph, const Setting& setting) { return Fuser(graph, setting).run(); }

} // namespace lacquer::plan
