// Gives quads programs of their own for this size and these params, and moves their work into smaller passes. The flat
// folder does that; this file describes the graph to it, and writes its answer back.

#include "base/archive.hpp"
#include "flat/passes.hpp"
#include "plan/optimize/traits.hpp"
#include "plan/registers.hpp"
#include "plan/stages.hpp"
#include "shader/numbers.hpp"

namespace lacquer::plan {
namespace {

using flat::ImageId;
using shader::Module;
using Numbers = std::optional<std::vector<double>>;

class GraphSpecialiser {
public:
    GraphSpecialiser(Graph& graph, const Setting& setting)
        : graph_(graph), device_(setting.device), steady_(*setting.steady), registers_(graph),
          moves_(movingRegisters(graph, steady_.changing)) {}

    bool run() {
        std::map<NodeId, std::size_t> steps;
        flat::Chain chain = describeValues();
        const auto readElsewhere = [&](ValueId id) {
            if (id != ValueId::None) chain.images[static_cast<ImageId>(id)].readElsewhere = true;
        };
        for (const NodeId id : graph_.nodes.ids()) {
            const Node& node = graph_.nodes[id];
            for (const Write& write : node.writes)
                std::ranges::for_each(std::array{write.base, write.otherwise}, readElsewhere);
            if (!canFlatten(node)) {
                Node::forEachInput(node, readElsewhere);
                continue;
            }
            steps[id] = chain.steps.size();
            chain.steps.push_back(describe(node));
        }
        for (const Store& store : graph_.stores) readElsewhere(store.value);
        readElsewhere(graph_.picture);

        const flat::Specialised result = specialised(chain);
        for (const flat::Image& table : result.tables)
            graph_.values.add({{"", {table.size, table.format}, SizeClass::Own}});
        for (const NodeId id : graph_.nodes.ids()) {
            Node& node = graph_.nodes[id];
            if (steps.contains(id))
                apply(node, result.outcomes[steps[id]]);
            else if (canSpecialise(node) && !flat::mayBeNoisy(*node.module()))
                foldConstants(node);
            nodes_.push_back(std::move(node));
        }
        graph_.setNodes(std::move(nodes_));
        graph_.steadyRegisters.assign(assumed_.begin(), assumed_.end());
        return changed_;
    }

private:
    // A listener may set any uniform, and a step that runs once is not worth a compile.
    [[nodiscard]] bool canSpecialise(const Node& node) const {
        const auto isBuffer = [this](const Read& read) { return graph_[read.value].desc.kind == TextureKind::Buffer; };
        return node.module() && std::ranges::none_of(node.reads, isBuffer) && !node.listened() &&
               !runsOnce(graph_, node.region) && graph_.decider(node.region) == node.region;
    }

    [[nodiscard]] bool canFlatten(const Node& node) const {
        return node.is<Quad>() && canSpecialise(node) && !graph_.isElastic(node) && node.raster.rect.empty() &&
               node.tested == ValueId::None && graph_.colors(node).size() == node.writes.size() &&
               graph_[node.firstTarget()].desc.samples == 1;
    }

    [[nodiscard]] flat::Chain describeValues() const {
        flat::Chain chain{.costs = device_.isProcessor ? flat::Costs::processor() : flat::Costs::graphicsCard(),
                          .memory = steady_.memory,
                          .samplers = device_.samplers - 1, // One may be needed for what it draws over.
                          .drawBuffers = device_.drawBuffers,
                          .side = device_.side,
                          .borders = device_.borders};
        if (steady_.splitsTinyPasses) chain.costs.pass = 0;
        for (const GraphValue& value : graph_.values)
            chain.images.add({value.desc.size, value.desc.format, value.desc.levels});
        for (const Node& node : graph_.nodes) {
            if (node.is<Mipmaps>() && node.region == RegionId::Always && node.drawsOver())
                chain.images[static_cast<ImageId>(node.firstTarget())].firstLevel =
                    static_cast<ImageId>(node.writes[0].base);
        }
        return chain;
    }

    [[nodiscard]] std::vector<std::size_t> registersOf(const Node& node, const UniformSource& source) const {
        std::vector<std::size_t> registers;
        for (const Expression& component : source.components)
            for (const int slot : component.slots)
                registers.push_back(graph_.instances[node.step->instance].offset + slot);
        return registers;
    }

    // For each uniform of the node, its numbers if they stay put.
    [[nodiscard]] std::vector<Numbers> steadyUniforms(const Node& node) const {
        std::vector<shader::Uniform> uniforms = node.module()->uniforms;
        if (const Quad* quad = node.as<Quad>(); quad && quad->vertex)
            uniforms.insert(uniforms.end(), quad->vertex->uniforms.begin(), quad->vertex->uniforms.end());
        std::vector<Numbers> result;
        for (const UniformSource& source : graph_.uniformsOf(node)) {
            const shader::Shape& shape = uniforms[result.size()].shape;
            Numbers& numbers = result.emplace_back();
            const bool isSize = source.builtin == Builtin::Resolution || source.builtin == Builtin::TexelSize;
            if (!isFixed(source.builtin) || (isSize && graph_.isElastic(node)) ||
                std::ranges::any_of(registersOf(node, source), [&](std::size_t at) { return moves_[at]; }))
                continue;
            registers_.uniform(graph_, node, source, numbers.emplace());
            numbers->resize(shape.count());
            for (double& number : *numbers) number = shader::asUniform(number, shape.scalar);
        }
        return result;
    }

    [[nodiscard]] flat::Step describe(const Node& node) const {
        const Quad& quad = *node.as<Quad>();
        flat::Step step{.module = quad.module, .vertex = quad.vertex, .uniforms = steadyUniforms(node)};
        for (const Read& read : node.reads) {
            Sampling sampling = textureFor(read).sampling;
            if (graph_[read.value].isDepth() || read.type.scalar != shader::Scalar::Float)
                sampling.filter = Filter::Nearest;
            step.reads.push_back({static_cast<ImageId>(read.value), sampling, read.access});
        }
        for (const Write& write : node.writes) step.writes.push_back(static_cast<ImageId>(write.value));
        if (node.raster.blend != Blend{} || node.raster.channels != allChannels || graph_.hasResults(node))
            step.pixels = flat::Step::Pixels::Merged;
        return step;
    }

    [[nodiscard]] flat::Specialised specialised(const flat::Chain& chain) const {
        const std::string key = identity(steady_.buildId, "specialised", chain);
        if (const std::optional<std::string> saved = steady_.cache.load(key)) return load<flat::Specialised>(*saved);
        flat::Specialised result = flat::specialise(chain);
        steady_.cache.save(key, save(result));
        return result;
    }

    // The plan holds only while the registers behind a constant stay as they are.
    void noteFolded(Node& node, const UniformSource& source) {
        std::ranges::copy(registersOf(node, source), std::inserter(assumed_, assumed_.end()));
        if (std::ranges::count(node.folded, source.name.text) == 0) node.folded.push_back(source.name.text);
    }

    // The module with constants for its steady uniforms, which are the node's from `first` on. The others' sources are
    // added to `left`.
    std::shared_ptr<const Module> withConstants(Node& node, const std::shared_ptr<const Module>& given,
                                                std::size_t first, std::vector<UniformSource>& left) {
        if (!given) return nullptr;
        const std::vector<Numbers> steady = steadyUniforms(node);
        const auto module = std::make_shared<Module>(*given);
        module->uniforms.clear();
        for (std::size_t at = 0; at < given->uniforms.size(); ++at) {
            const UniformSource& source = graph_.uniformsOf(node)[first + at];
            shader::Uniform uniform = given->uniforms[at];
            if (steady[first + at] && uniform.member.empty()) {
                uniform.initial = *steady[first + at];
                module->constants.push_back(std::move(uniform));
                noteFolded(node, source);
            } else {
                module->uniforms.push_back(std::move(uniform));
                left.push_back(source);
            }
        }
        if (module->constants.empty()) return given;
        module->hash = fingerprint(given->hash, module->constants);
        changed_ = true;
        return module;
    }

    void foldConstants(Node& node) {
        std::vector<UniformSource> left;
        if (const Compute* compute = node.as<Compute>()) {
            node.op = Compute{withConstants(node, compute->module, 0, left), compute->groups};
        } else {
            Quad quad = *node.as<Quad>();
            const std::size_t ownUniforms = quad.module->uniforms.size();
            quad.module = withConstants(node, quad.module, 0, left);
            quad.vertex = withConstants(node, quad.vertex, ownUniforms, left);
            node.op = std::move(quad);
        }
        node.step->uniforms = graph_.uniforms.add(std::move(left));
    }

    // A node like the step's, which runs that code. `uniforms` and `reads` are added after the code's own.
    Node nodeFor(const Node& step, const flat::Draw& draw, std::vector<UniformSource> uniforms,
                 std::span<const Read> reads) {
        Node node{Quad{draw.module}, step.name, step.step, step.region};
        for (const int position : std::views::reverse(draw.uniforms))
            uniforms.insert(uniforms.begin(), graph_.uniformsOf(step)[position]);
        node.step->uniforms = graph_.uniforms.add(std::move(uniforms));
        for (const auto& [image, sampling, access] : draw.reads)
            node.reads.push_back(
                {static_cast<ValueId>(image), "", sampling, draw.module->samplers[node.reads.size()].type, access});
        node.reads.insert(node.reads.end(), reads.begin(), reads.end());
        return node;
    }

    void addTable(const Node& step, const flat::Draw& draw) {
        Node& table = nodes_.emplace_back(nodeFor(step, draw, {}, {}));
        table.name += " (for each " + draw.rate + ")";
        for (const ImageId image : draw.writes) {
            table.writes.push_back({static_cast<ValueId>(image)});
            graph_[table.writes.back().value].name = step.name + " table " + std::to_string(++tables_);
        }
    }

    void apply(Node& node, const flat::Outcome& outcome) {
        using Kind = flat::Outcome::Kind;
        node.whyNotSplit = outcome.why;
        if (outcome.kind == Kind::Constants) foldConstants(node);
        if (Quad& quad = std::get<Quad>(node.op); quad.vertex)
            quad.needsRasteriser = outcome.kind == Kind::LeftAlone || outcome.kind == Kind::FlatAtCorners;
        if (outcome.draws.empty()) return;
        changed_ = true;
        tables_ = 0;
        for (const flat::Draw& table : std::span(outcome.draws).first(outcome.draws.size() - 1)) addTable(node, table);

        const std::vector<Numbers> steady = steadyUniforms(node);
        for (std::size_t at = 0; at < steady.size(); ++at)
            if (steady[at]) noteFolded(node, graph_.uniformsOf(node)[at]);
        const Quad general = *node.as<Quad>();
        Quad quad{outcome.draws.back().module};
        std::vector<UniformSource> vertexUniforms;
        std::span<const Read> vertexReads;
        if (outcome.kind == Kind::FlatAtCorners) {
            quad.vertex = withConstants(node, general.vertex, general.module->uniforms.size(), vertexUniforms);
            quad.ownVertices = general.ownVertices;
            quad.needsRasteriser = general.needsRasteriser;
            vertexReads = std::span(node.reads).subspan(general.module->samplers.size());
        }
        Node flattened = nodeFor(node, outcome.draws.back(), std::move(vertexUniforms), vertexReads);
        node.reads = std::move(flattened.reads);
        node.step = std::move(flattened.step);
        if (!quad.ownVertices && !quad.module->discards && node.raster.blend == Blend{} &&
            node.raster.channels == allChannels)
            for (Write& write : node.writes) write.base = ValueId::None;
        node.op = std::move(quad);
    }

    Graph& graph_;
    const Device& device_;
    const Steady& steady_;
    const Registers registers_;
    const std::vector<bool> moves_; // For each register.
    std::set<std::size_t> assumed_;
    std::vector<Node> nodes_;
    int tables_ = 0; // Of the current step.
    bool changed_ = false;
};

} // namespace

bool specialise(Graph& graph, const Setting& setting) {
    return setting.steady && GraphSpecialiser(graph, setting).run();
}

} // namespace lacquer::plan
