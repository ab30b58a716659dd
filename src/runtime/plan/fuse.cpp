// Fusion. Going backward, each node joins the pass of its earliest reader if that pass reads it only at its own
// pixel. If later passes read it too, or it is history, the pass writes it as one more output.

#include "plan/stages.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

using Op = Node::Op;

// Longer programs take drivers seconds to compile, and spill registers.
constexpr std::size_t mostUnits = 128;
constexpr std::size_t mostInstructions = 12'000;
constexpr int reservedComponents = 32; // The program's own uniforms, and room for the driver's.

struct Reader {
    int node;
    Read read;
    bool drawsOver = false; // The value is its base.
};

// What a pass takes of the device.
struct Budget {
    std::vector<TextureRead> textures;
    std::size_t units = 0;
    std::size_t instructions = 0;
    int components = reservedComponents;
    int outputs = 0;
};

class Fuser {
public:
    Fuser(const Graph& graph, const Device& device, const Destination& destination)
        : graph_(graph), device_(device), destination_(destination), readers_(graph.values.size()),
          roots_(graph.nodes.size(), -1) {}

    std::vector<Pass> run(bool fuse) {
        std::map<int, Pass> passes;
        for (int index = static_cast<int>(graph_.nodes.size()); index-- > 0;) {
            const Node& node = graph_.nodes[index];
            if (node.dead) continue;
            std::string boundary = fuse ? join(index) : "optimising is off";
            if (roots_[index] < 0) {
                roots_[index] = index;
                budgets_[index] = with({}, node, static_cast<int>(node.writes.size()));
                if (node.op != Op::Probe && !writesDestination(node)) passes[index].boundary = std::move(boundary);
            }
            passes[roots_[index]].nodes.push_back(index);
            for (const Read& read : readsOf(graph_, node)) readersOf(read.value).push_back({index, read});
            for (const Write& write : node.allWrites())
                if (write.base != ValueId::None && !node.inShader)
                    readersOf(write.base).push_back({.node = index, .read = {write.base}, .drawsOver = true});
        }
        std::vector<Pass> result;
        for (auto& [root, pass] : passes) {
            // A plain fill that is only drawn over becomes the clear of each pass that does so.
            const std::vector<Write> writes = graph_.nodes[root].allWrites();

            const bool isLoad = writes.size() == 1 && graph_.plainFill(writes[0].value) &&
                                graph_[writes[0].value].home.kind == Home::Kind::Pool;
            if (isLoad && std::ranges::all_of(readersOf(writes[0].value), &Reader::drawsOver)) continue;
            std::ranges::reverse(pass.nodes);
            result.push_back(std::move(pass));
        }
        return result;
    }

private:
    std::vector<Reader>& readersOf(ValueId id) { return readers_[static_cast<std::size_t>(id)]; }

    [[nodiscard]] bool writesDestination(const Node& node) const {
        return !node.writes.empty() && graph_[node.writes[0].value].home.kind == Home::Kind::Destination;
    }

    [[nodiscard]] Budget with(Budget budget, const Node& node, int outputs) const {
        for (const Write& write : node.writes)
            std::erase_if(budget.textures, [&](const TextureRead& each) { return each.value == write.value; });
        for (const Read& read : node.op == Op::Gather ? std::vector<Read>{} : readsOf(graph_, node))
            if (std::ranges::count(budget.textures, textureFor(read)) == 0) budget.textures.push_back(textureFor(read));
        budget.components += node.op == Op::Fill || !node.switches.empty() ? 4 : 0;
        if (node.binding)
            for (const auto& module : {node.binding->module, node.binding->vertex}) {
                if (!module) continue;
                budget.instructions += module->instructions;
                // Some drivers give every column of every element a whole vec4.
                for (const shader::Uniform& uniform : module->uniforms)
                    budget.components += 4 * uniform.shape.columns * std::max(uniform.shape.length, 1);
            }
        budget.outputs += outputs;
        ++budget.units;
        return budget;
    }

    [[nodiscard]] std::string whyNotProducer(const Node& node) const {
        if (node.op == Op::Callback) return "the host draws it";
        if (node.op == Op::Compute) return "it is a compute shader";
        if (node.op == Op::Gather || node.op == Op::Probe) return "it is no quad";
        if (node.keepLatch >= 0) return "its result is kept between frames";
        if (node.gated()) return node.gateLatch >= 0 ? "it runs once" : "its condition follows the time";
        if (node.pinned) return "a later step replaces the global target that it reads";
        if (node.alone) return "its repeat count follows the time";
        if (const char* why = whyFixedFunction(graph_, node)) return why;
        for (const Write& write : node.writes) {
            if (info(graph_[write.value].desc.format).isInteger()) return "its target holds integers";
            if (graph_[write.value].home.kind == Home::Kind::Front) return "the host reads its target";
        }
        return {};
    }

    [[nodiscard]] std::string whyNotRead(const Reader& reader) const {
        const Node& node = graph_.nodes[reader.node];
        const std::string who = quote(node.name);
        const std::string what = quote(graph_[reader.read.value].name);
        if (node.op == Op::Gather) return what + " is one part of a texture that is sampled whole";
        if (reader.drawsOver) return who + " draws over " + what;
        if (node.op != Op::Shader && node.op != Op::Copy)
            return who + " is no quad, and needs " + what + " in a texture";
        if (node.alone) return "the repeat count of " + who + " follows the time";

        if (reader.read.access == shader::Access::OwnPixel) return {};
        const GraphValue& target = graph_[node.firstWrite().value];
        if (target.sizeClass != graph_[reader.read.value].sizeClass)
            return who + " draws at another size" +
                   (target.desc.size == graph_[reader.read.value].desc.size ? ", as the view's changes" : "");
        if (usesDerivatives(graph_, node)) return who + " takes derivatives";
        if (!node.rect.empty() || node.ownVertices) return who + " does not cover its target pixel for pixel";
        if (node.binding && !node.binding->module->inlined) return who + " is too long to analyse";
        return who + (reader.read.access == shader::Access::TexelCentres
                          ? " reads other texels of " + what
                          : " is not proved to read " + what + " only at its own pixel");
    }

    // Puts the node in a later pass, or says why not.
    std::string join(int index) {
        const Node& node = graph_.nodes[index];
        if (std::string why = whyNotProducer(node); !why.empty()) return why;
        int root = -1;
        for (const Write& write : node.writes)
            for (const Reader& reader : readersOf(write.value))
                root = root < 0 ? roots_[reader.node] : std::min(root, roots_[reader.node]);
        if (root < 0) return "only the next frame reads it";

        int outputs = 0;
        for (const Write& write : node.writes) {
            bool escapes = graph_[write.value].home.kind != Home::Kind::Pool;
            for (const Reader& reader : readersOf(write.value)) {
                escapes |= roots_[reader.node] != root;
                if (std::string why = roots_[reader.node] == root ? whyNotRead(reader) : ""; !why.empty()) return why;
            }
            outputs += escapes ? 1 : 0;
        }
        const Node& last = graph_.nodes[root];
        if (outputs > 0 &&
            (writesDestination(last) || last.gated() || last.keepLatch >= 0 || whyFixedFunction(graph_, last)))
            return "its result is needed later too, and the pass of " + quote(last.name) +
                   " cannot write a second target";
        if (usesDerivatives(graph_, node) && writesDestination(last) && !(destination_.isTexture && destination_.whole))
            return "its derivatives would depend on where the view stands";

        Budget budget = with(budgets_[root], node, outputs);
        if (std::ssize(budget.textures) > device_.samplers)
            return "the pass would need more than this device's " + counted(device_.samplers, "sampler");
        if (budget.components > device_.uniformComponents)
            return "the pass would need more uniforms than this device has";
        if (budget.outputs > device_.drawBuffers)
            return "the pass would need more than this device's " + counted(device_.drawBuffers, "colour target");
        if (budget.units > mostUnits || budget.instructions > mostInstructions) return "the program would be too long";
        budgets_[root] = std::move(budget);
        roots_[index] = root;
        return {};
    }

    const Graph& graph_;
    const Device& device_;
    const Destination& destination_;
    std::vector<std::vector<Reader>> readers_; // For each value, those after the current node.
    std::vector<int> roots_;                   // For each node, the last of its pass.
    std::map<int, Budget> budgets_;
};

} // namespace

std::vector<Pass> groupNodes(const Graph& graph, const Device& device, const Destination& destination, bool fuse) {
    return Fuser(graph, device, destination).run(fuse);
}

} // namespace lacquer::plan
