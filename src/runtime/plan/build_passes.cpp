// From groups of nodes to passes: draw or dispatch, what is sampled and what is attached, and the program.

#include "plan/optimize/traits.hpp"
#include "plan/stages.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

using shader::Source;

class PassBuilder {
public:
    PassBuilder(Plan& plan, const Setting& setting)
        : plan_(plan), graph_(plan.graph), shape_(setting.shape), device_(setting.device),
          lastReader_(graph_.values.size(), -1), uses_(countUses(graph_)) {
        for (int index = 0; index < std::ssize(plan.passes); ++index)
            for (const NodeId node : plan.passes[index].nodes) {
                Node::forEachInput(graph_.nodes[node], [&](ValueId id) { lastReader_[id] = index; });
                for (const Write& write : graph_.nodes[node].writes)
                    if (write.otherwise != ValueId::None) lastReader_[write.otherwise] = index;
            }
    }

    void build(int index) {
        index_ = index;
        Pass& pass = plan_.passes[index];
        Node& root = graph_.nodes[pass.nodes.back()];
        for (const NodeId node : pass.nodes) pass.label += (pass.label.empty() ? "" : " + ") + graph_.nodes[node].name;
        pass.kind = kindOf(pass);
        if (pass.kind == Pass::Kind::Draw && blendsBetterInPlace(pass)) root.mergedBy = MergedBy::Hardware;
        if (root.mergedBy == MergedBy::Hardware && !hardwareCanBlend(root))
            throw Error(Error::Cause::InvalidFile,
                        quote(root.name) + " needs to blend into 32-bit floats, which this device cannot do without "
                                           "GL_EXT_float_blend; use a 16-bit format",
                        root.where());

        const std::span<const Write> colors = graph_.colors(root);
        if (pass.hasProgram()) {
            program(pass);
        } else {
            for (const Read& read : root.reads) pass.textures.push_back({read.value, read.sampling});
            for (const TextureRead& read : pass.textures)
                if (root.is<Callback>() && read.sampling != Sampling{}) requireReadable(read, root);
            for (const Write& write : colors) pass.attachments.push_back(attachment(root, write));
        }
        if (colors.size() < root.writes.size()) pass.attachments.push_back(attachment(root, root.writes.back()));
        if (root.tested != ValueId::None) pass.attachments.push_back({root.tested, Attachment::Use::Tested});
    }

private:
    // It is still wanted after this pass.
    [[nodiscard]] bool outlives(ValueId id) const {
        return lastReader_[id] > index_ || graph_[id].cell || id == graph_.picture || !graph_.producer(id);
    }

    [[nodiscard]] bool madeIn(const Pass& pass, ValueId id) const {
        const NodeId* producer = std::get_if<NodeId>(&graph_[id].source);
        return producer && std::ranges::count(pass.nodes, *producer) > 0;
    }

    [[nodiscard]] Pass::Kind kindOf(const Pass& pass) const {
        const Node& root = plan_.root(pass);
        if (root.is<Callback>()) return Pass::Kind::Callback;
        if (root.is<Compute>()) return Pass::Kind::Compute;
        if (root.is<Fill>()) return Pass::Kind::Clear;
        if (root.is<Move>()) return Pass::Kind::Move;
        if (root.is<Gather>()) return Pass::Kind::Gather;
        if (root.is<Mipmaps>()) return Pass::Kind::Mipmaps;
        if (root.is<Extract>()) return Pass::Kind::Extract;
        if (root.is<Upload>()) return Pass::Kind::Upload;
        if (root.is<Probe>()) return Pass::Kind::Probe;
        return canDispatch(pass) ? Pass::Kind::Dispatch : Pass::Kind::Draw;
    }

    [[nodiscard]] bool canDispatch(const Pass& pass) const {
        constexpr std::size_t longPlan = 6;
        if (shape_.dispatch == Dispatch::Never ||
            (shape_.dispatch == Dispatch::InLongPlans && plan_.passes.size() < longPlan) ||
            whyFixedFunction(graph_, plan_.root(pass)))
            return false;
        return std::ranges::all_of(pass.nodes, [&](NodeId id) {
            const Node& node = graph_.nodes[id];
            const auto storable = [&](const Write& write) {
                if (write.value == graph_.picture && !shape_.destination.storable) return false;
                return !info(graph_[write.value].desc.format).imageLayout.empty() ||
                       (id != pass.nodes.back() && !outlives(write.value));
            };
            if (node.is<Quad>() && node.as<Quad>()->needsRasteriser) return false;
            return !usesDerivatives(graph_, node) && !(node.module() && node.module()->bias) &&
                   std::ranges::all_of(node.writes, storable);
        });
    }

    // Whether the pass also writes the result of a node before its last.
    [[nodiscard]] bool writesEarlierResults(const Pass& pass) const {
        return std::ranges::any_of(std::span(pass.nodes).first(pass.nodes.size() - 1), [&](NodeId node) {
            return std::ranges::any_of(graph_.nodes[node].writes,
                                       [&](const Write& write) { return outlives(write.value); });
        });
    }

    [[nodiscard]] bool hardwareCanBlend(const Node& node) const {
        const auto blends = [&](const Write& write) { return device_.blends(graph_[write.value].desc.format); };
        return node.raster.blend == Blend{} || std::ranges::all_of(graph_.colors(node), blends);
    }

    // If what it draws over is in a texture that is then dead, the hardware's blending spares a fetch and a texture.
    [[nodiscard]] bool blendsBetterInPlace(const Pass& pass) const {
        const Node& root = plan_.root(pass);
        const auto canTakeBase = [&](const Write& write) {
            return uses_[write.base] == 1 && !outlives(write.base) && !madeIn(pass, write.base) &&
                   graph_[write.base].desc == graph_[write.value].desc && !graph_.plainFill(write.base);
        };
        return root.mergedBy == MergedBy::Shader && !root.switchedBy && !graph_.hasResults(root) &&
               hardwareCanBlend(root) && std::ranges::all_of(root.writes, canTakeBase) && !writesEarlierResults(pass);
    }

    [[nodiscard]] Start startFrom(ValueId id) const {
        if (id == ValueId::None) return {};
        return {graph_.plainFill(id) ? Start::By::Clearing : Start::By::Copying, id};
    }

    [[nodiscard]] Attachment attachment(const Node& node, const Write& write) const {
        return {write.value, outlives(write.value) ? Attachment::Use::Written : Attachment::Use::Scratch,
                startFrom(node.mergedBy == MergedBy::Hardware ? write.base : ValueId::None),
                startFrom(write.otherwise)};
    }

    // If nothing needs an input afterwards, the pass can draw over it, and read it with framebuffer fetch. It must be
    // just like the pass's one output, and be read only at the own pixel.
    [[nodiscard]] ValueId readInPlace(const Pass& pass) const {
        const Node& root = plan_.root(pass);
        if (!shape_.optimize || !device_.prefersTargetReads || pass.kind != Pass::Kind::Draw ||
            whyFixedFunction(graph_, root) || graph_.hasResults(root) || root.writes.size() != 1 ||
            writesEarlierResults(pass))
            return ValueId::None;
        const TextureDesc& output = graph_[root.writes[0].value].desc;
        const FormatInfo& format = info(output.format);
        const bool reachable =
            root.writes[0].value != graph_.picture || (shape_.destination.isTexture && shape_.destination.whole);
        if (!reachable || format.channels != 4 ||
            (format.kind != FormatKind::Normalized && format.kind != FormatKind::Float))
            return ValueId::None;
        std::map<ValueId, bool> ownPixel;
        for (const NodeId node : pass.nodes)
            for (const Read& read : readsOf(graph_, graph_.nodes[node]))
                ownPixel.try_emplace(read.value, true).first->second &= read.access == shader::Access::OwnPixel;
        for (const auto& [id, own] : ownPixel)
            if (own && !outlives(id) && graph_[id].desc == output && !madeIn(pass, id) && !graph_.plainFill(id))
                return id;
        return ValueId::None;
    }

    // Each kind of block has binding points of its own, as images do.
    int nextSlot(shader::Block kind) { return slots_[static_cast<std::size_t>(kind)]++; }

    // `wholeValue`: the program itself reads it, and not an author's shader.
    Source source(Pass& pass, const Read& read, const Node& reader, bool wholeValue) {
        if (read.value == inPlace_) return {Source::Kind::Target, 0, 0, true};
        const GraphValue& value = graph_[read.value];
        if (madeIn(pass, read.value)) {
            const auto unit = std::ranges::find(pass.nodes, std::get<NodeId>(value.source));
            const std::vector<Write>& writes = graph_.nodes[*unit].writes;
            return {Source::Kind::Result, static_cast<int>(unit - pass.nodes.begin()),
                    static_cast<int>(std::ranges::find(writes, read.value, &Write::value) - writes.begin()), true};
        }
        TextureRead texture = textureFor(read);
        const FormatInfo& format = info(value.desc.format);
        if (format.isInteger() || (format.isDepth() && !read.type.shadow)) texture.sampling.filter = Filter::Nearest;
        auto found = std::ranges::find(pass.textures, texture);
        if (found == pass.textures.end()) {
            // Depth and integers are resolved by taking the first sample.
            pass.program.textures.push_back({read.type, format.isInteger() || format.isDepth() ? 1 : value.desc.samples,
                                             graph_.isElastic(value),
                                             read.type.block == shader::Block::None ? 0 : nextSlot(read.type.block)});
            found = pass.textures.insert(found, texture);
        }
        const bool sameSize = shape_.optimize && reader.is<Quad>() && value.desc.plain() &&
                              value.sizeClass == graph_[reader.firstTarget()].sizeClass;
        const bool fetched = wholeValue && read.access == shader::Access::OwnPixel;
        return {fetched ? Source::Kind::Fetched : Source::Kind::Sampled,
                static_cast<int>(found - pass.textures.begin()), 0, sameSize};
    }

    [[nodiscard]] static shader::UnitSpec unitFor(const Node& node) {
        shader::UnitSpec spec{.switched = node.switchedBy.has_value()};
        if (const Copy* copy = node.as<Copy>()) {
            spec.op = shader::UnitSpec::Op::Copy;
            spec.conversion = copy->conversion;
            spec.copying = copy->copying;
        }
        if (node.is<Fill>()) spec.op = shader::UnitSpec::Op::Fill;
        if (const Compute* compute = node.as<Compute>()) spec.module = compute->module;
        if (const Quad* quad = node.as<Quad>()) {
            spec.module = quad->module;
            spec.vertex = quad->vertex;
        }
        if (node.mergedBy == MergedBy::Shader || node.is<Copy>()) spec.blend = node.raster.blend;
        if (node.mergedBy == MergedBy::Shader) spec.channels = node.raster.channels;
        return spec;
    }

    void addUnit(Pass& pass, const Node& node) {
        shader::UnitSpec spec = unitFor(node);
        const std::vector<Read> reads = readsOf(graph_, node);
        for (std::size_t at = 0; at < node.reads.size(); ++at)
            spec.sources.push_back(source(pass, reads[at], node, node.is<Copy>()));

        const int unit = static_cast<int>(pass.program.units.size());
        const std::span<const Write> colors = graph_.colors(node);
        const bool anyOutlives = std::ranges::any_of(colors, [&](const Write& write) { return outlives(write.value); });
        const bool writesAll = &node == &plan_.root(pass) && (!shape_.optimize || node.is<Compute>() || !anyOutlives);
        for (std::size_t at = 0; at < colors.size(); ++at) {
            const bool overBase = node.mergedBy == MergedBy::Shader;
            spec.results.push_back({graph_[colors[at].value].desc.format,
                                    overBase ? source(pass, reads[node.reads.size() + at], node, true) : Source{}});
            if (node.is<Compute>()) {
                spec.results.back().partial = graph_.isElastic(graph_[colors[at].value]);
                spec.results.back().slot = nextSlot(node.module()->images[at].type.block);
            }
            if (!writesAll && !outlives(colors[at].value)) continue;
            pass.attachments.push_back(attachment(node, colors[at]));
            pass.program.outputs.push_back({Source::Kind::Result, unit, static_cast<int>(at)});
        }
        if (node.is<Copy>() && colors.empty()) {
            spec.results.push_back({graph_[node.writes[0].value].desc.format});
            pass.program.outputs.push_back({Source::Kind::Result, unit});
        }
        pass.program.units.push_back(std::move(spec));
    }

    void program(Pass& pass) {
        using ProgramKind = shader::ProgramSpec::Kind;
        const Node& root = plan_.root(pass);
        inPlace_ = readInPlace(pass);
        slots_ = {};
        pass.program = {.kind = pass.kind == Pass::Kind::Draw       ? ProgramKind::Draw
                                : pass.kind == Pass::Kind::Dispatch ? ProgramKind::Dispatch
                                                                    : ProgramKind::Compute,
                        .ownVertices = root.is<Quad>() && root.as<Quad>()->ownVertices,
                        .readsTarget = inPlace_ != ValueId::None,
                        .rectangle = !root.raster.rect.empty(),
                        .reversedDepth = shape_.reversedDepth,
                        .display = root.firstTarget() == graph_.picture ? shape_.destination.display : Display{}};
        for (const NodeId node : pass.nodes) addUnit(pass, graph_.nodes[node]);
        pass.program.ownVertices |= shader::hadBetterDrawCorners(pass.program);
        if (pass.program.readsTarget) pass.attachments[0].running = {Start::By::Copying, inPlace_};
        for (const TextureRead& read : pass.textures) requireReadable(read, root);
    }

    void requireReadable(const TextureRead& read, const Node& reader) const {
        const FormatInfo& format = info(graph_[read.value].desc.format);
        const bool filtered =
            format.kind == FormatKind::Float && format.bits == 32 && read.sampling.filter != Filter::Nearest;
        if ((hasBorder(read.sampling) && !device_.borders) || (filtered && !device_.filtersFloat32))
            throw Error(Error::Cause::InvalidFile,
                        "this device cannot read " + quote(graph_[read.value].name) +
                            (filtered ? " with filtering, as it holds 32-bit floats" : " with \"wrap\": \"border\""),
                        reader.where());
    }

    Plan& plan_;
    Graph& graph_;
    const ViewShape& shape_;
    const Device& device_;
    Table<ValueId, int> lastReader_; // A pass.
    Table<ValueId, int> uses_;
    std::array<int, 4> slots_{};      // How many of each kind the pass being built has taken.
    int index_ = 0;                   // Of the pass being built.
    ValueId inPlace_ = ValueId::None; // What that pass reads through the framebuffer.
};

} // namespace

void buildPasses(Plan& plan, const Setting& setting) {
    PassBuilder builder(plan, setting);
    for (int index = 0; index < std::ssize(plan.passes); ++index) builder.build(index);
}

} // namespace lacquer::plan
