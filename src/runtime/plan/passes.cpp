#include "plan/stages.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

using Op = Node::Op;
using shader::Source;

class PassBuilder {
public:
    PassBuilder(Plan& plan, const ViewShape& shape, const Device& device)
        : plan_(plan), graph_(plan.graph), shape_(shape), device_(device), lastReader_(graph_.values.size(), -1),
          reads_(graph_.values.size()) {
        for (int index = 0; index < std::ssize(plan.passes); ++index)
            for (const int node : plan.passes[index].nodes) {
                for (const Read& read : graph_.nodes[node].reads) noteRead(read.value, index);
                for (const Write& write : graph_.nodes[node].allWrites()) noteRead(write.base, index);
            }
    }

    void build(int index) {
        Pass& pass = plan_.passes[index];
        Node& root = graph_.nodes[pass.nodes.back()];
        std::vector<std::string> names;
        names.reserve(pass.nodes.size());
        for (const int node : pass.nodes) names.push_back(graph_.nodes[node].name);
        pass.label = join(names, " + ");
        plan_.skips |= root.gated() || root.keepLatch >= 0;

        switch (root.op) {
        case Op::Callback: pass.kind = Pass::Kind::Callback; break;
        case Op::Compute: pass.kind = Pass::Kind::Compute; break;
        case Op::Fill: pass.kind = Pass::Kind::Clear; break;
        case Op::Gather: pass.kind = Pass::Kind::Gather; break;
        case Op::Probe: pass.kind = Pass::Kind::Probe; break;
        default: pass.kind = canDispatch(pass) ? Pass::Kind::Dispatch : Pass::Kind::Draw;
        }
        if (pass.kind == Pass::Kind::Draw && blendsBetterInPlace(pass, index)) root.inShader = false;
        if (root.depth.value != ValueId::None) pass.depth = attachment(root, root.depth, index);
        if (pass.hasProgram()) return program(pass, index);
        for (const Read& read : root.reads) pass.textures.push_back({read.value, read.sampling});
        for (const Write& write : root.writes) pass.colors.push_back(attachment(root, write, index));
    }

private:
    void noteRead(ValueId id, int pass) {
        if (id == ValueId::None) return;
        lastReader_[static_cast<std::size_t>(id)] = pass;
        ++reads_[static_cast<std::size_t>(id)];
    }

    [[nodiscard]] bool outlives(ValueId id, int pass) const {
        return lastReader_[static_cast<std::size_t>(id)] > pass || graph_[id].home.kind != Home::Kind::Pool;
    }

    [[nodiscard]] bool canDispatch(const Pass& pass) const {
        constexpr std::size_t longPlan = 6;
        if (shape_.dispatch == Dispatch::Never ||
            (shape_.dispatch == Dispatch::InLongPlans && plan_.passes.size() < longPlan))
            return false;
        if (whyFixedFunction(graph_, plan_.root(pass))) return false;
        const int index = static_cast<int>(&pass - plan_.passes.data());
        return std::ranges::all_of(pass.nodes, [&](int each) {
            const Node& node = graph_.nodes[each];
            const auto storable = [&](const Write& write) {
                const GraphValue& value = graph_[write.value];
                if (value.home.kind == Home::Kind::Destination && !shape_.destination.storable) return false;
                return !info(value.desc.format).imageLayout.empty() ||
                       (each != pass.nodes.back() && !outlives(write.value, index));
            };
            return !usesDerivatives(graph_, node) && !(node.binding && node.binding->module->bias) &&
                   std::ranges::all_of(node.writes, storable);
        });
    }

    // Than its last node's targets.
    [[nodiscard]] bool writesMore(const Pass& pass, int index) const {
        return std::ranges::any_of(pass.nodes, [&](int node) {
            return node != pass.nodes.back() && std::ranges::any_of(graph_.nodes[node].writes, [&](const Write& write) {
                       return outlives(write.value, index);
                   });
        });
    }

    // If what it draws over is in a texture that is then dead, the hardware's blending spares a fetch and a texture.
    [[nodiscard]] bool blendsBetterInPlace(const Pass& pass, int index) const {
        const Node& root = plan_.root(pass);
        const auto takes = [&](const Write& write) {
            const GraphValue& base = graph_[write.base];
            return reads_[static_cast<std::size_t>(write.base)] == 1 && base.home.kind == Home::Kind::Pool &&
                   base.desc == graph_[write.value].desc && std::ranges::count(pass.nodes, base.producer) == 0 &&
                   !graph_.plainFill(write.base);
        };
        return root.inShader && root.switches.empty() && root.keepLatch < 0 &&
               std::ranges::all_of(root.writes, takes) && !writesMore(pass, index);
    }

    [[nodiscard]] Attachment attachment(const Node& node, const Write& write, int pass) const {
        Attachment result{write.value};
        result.discarded = !outlives(write.value, pass);
        if (write.base == ValueId::None || node.inShader) return result;
        result.base = write.base;
        result.load = graph_.plainFill(write.base) ? Attachment::Load::Clear : Attachment::Load::Copy;
        result.overdrawn = node.covers && !(node.op == Op::Callback && write.value == node.depth.value);
        return result;
    }

    // A value that the pass can draw over as it reads it: dead afterwards, just like its one output, and read only
    // at the own pixel.
    [[nodiscard]] ValueId readInPlace(const Pass& pass, int index) const {
        const Node& root = plan_.root(pass);
        if (!shape_.optimize || !device_.prefersTargetReads || pass.kind != Pass::Kind::Draw ||
            whyFixedFunction(graph_, root) || root.gated() || root.keepLatch >= 0 || root.writes.size() != 1 ||
            writesMore(pass, index))
            return ValueId::None;
        const GraphValue& output = graph_[root.writes[0].value];
        const FormatInfo& format = info(output.desc.format);
        const bool reachable =
            output.home.kind != Home::Kind::Destination || (shape_.destination.isTexture && shape_.destination.whole);
        if (!reachable || format.channels != 4 ||
            (format.kind != FormatKind::Normalized && format.kind != FormatKind::Float))
            return ValueId::None;
        std::map<ValueId, bool> ownPixel;
        for (const int node : pass.nodes)
            for (const Read& read : readsOf(graph_, graph_.nodes[node]))
                ownPixel.try_emplace(read.value, true).first->second &= read.access == shader::Access::OwnPixel;
        for (const auto& [id, own] : ownPixel)
            if (own && !outlives(id, index) && graph_[id].desc == output.desc &&
                std::ranges::count(pass.nodes, graph_[id].producer) == 0 && !graph_.plainFill(id))
                return id;
        return ValueId::None;
    }

    Source source(Pass& pass, const Read& read, const Node& reader, bool wholeValue) {
        if (read.value == inPlace_) return {Source::Kind::Target, 0, 0, true};
        const GraphValue& value = graph_[read.value];
        if (const auto unit = std::ranges::find(pass.nodes, value.producer); unit != pass.nodes.end()) {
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
            pass.program.textures.push_back(
                {read.type, format.isInteger() || format.isDepth() ? 1 : value.desc.samples});
            found = pass.textures.insert(found, texture);
        }
        const bool sameSize = shape_.optimize && reader.op == Op::Shader && value.desc.plain() &&
                              value.sizeClass == graph_[reader.firstWrite().value].sizeClass;
        const bool fetched = wholeValue && read.access == shader::Access::OwnPixel;
        return {fetched ? Source::Kind::Fetched : Source::Kind::Sampled,
                static_cast<int>(found - pass.textures.begin()), 0, sameSize};
    }

    void unit(Pass& pass, const Node& node, int index) {
        shader::UnitSpec spec{.conversion = node.conversion, .switched = !node.switches.empty()};
        if (node.op == Op::Copy) spec.op = shader::UnitSpec::Op::Copy;
        if (node.op == Op::Fill) spec.op = shader::UnitSpec::Op::Fill;
        if (node.binding) {
            spec.module = node.binding->module;
            spec.vertex = node.binding->vertex;
        }
        if (node.inShader || node.op == Op::Copy) spec.blend = node.blend;
        if (node.inShader) spec.channels = node.channels;
        const std::vector<Read> reads = readsOf(graph_, node);
        for (std::size_t at = 0; at < node.reads.size(); ++at)
            spec.sources.push_back(source(pass, reads[at], node, node.op == Op::Copy));

        const int unitIndex = static_cast<int>(pass.program.units.size());
        const bool isRoot = &node == &plan_.root(pass);
        const bool anyOutlives =
            std::ranges::any_of(node.writes, [&](const Write& write) { return outlives(write.value, index); });
        for (std::size_t at = 0; at < node.writes.size(); ++at) {
            const Write& write = node.writes[at];
            spec.results.push_back(
                {graph_[write.value].desc.format,
                 node.inShader ? source(pass, reads[node.reads.size() + at], node, true) : Source{}});
            const bool needed = isRoot && (!shape_.optimize || node.op == Op::Compute || !anyOutlives);
            if (!needed && !outlives(write.value, index)) continue;
            pass.colors.push_back(attachment(node, write, index));
            pass.program.outputs.push_back({Source::Kind::Result, unitIndex, static_cast<int>(at)});
        }
        if (node.op == Op::Copy && node.writes.empty()) {
            spec.results.push_back({graph_[node.depth.value].desc.format});
            pass.program.outputs.push_back({Source::Kind::Result, unitIndex});
        }
        pass.program.units.push_back(std::move(spec));
    }

    void program(Pass& pass, int index) {
        using ProgramKind = shader::ProgramSpec::Kind;
        pass.program.kind = pass.kind == Pass::Kind::Draw       ? ProgramKind::Draw
                            : pass.kind == Pass::Kind::Dispatch ? ProgramKind::Dispatch
                                                                : ProgramKind::Compute;
        pass.program.ownVertices = plan_.root(pass).ownVertices;
        pass.program.rectangle = !plan_.root(pass).rect.empty();
        pass.program.reversedDepth = shape_.reversedDepth;
        inPlace_ = readInPlace(pass, index);
        pass.program.readsTarget = inPlace_ != ValueId::None;
        for (const int node : pass.nodes) unit(pass, graph_.nodes[node], index);
        if (pass.program.readsTarget) pass.colors[0] = {pass.colors[0].value, inPlace_, Attachment::Load::Copy};
        for (const TextureRead& read : pass.textures) {
            const FormatInfo& format = info(graph_[read.value].desc.format);

            const bool filtered =
                format.kind == FormatKind::Float && format.bits == 32 && read.sampling.filter != Filter::Nearest;
            if ((hasBorder(read.sampling) && !device_.borders) || (filtered && !device_.filtersFloat32))
                throw Error(
                    Error::Cause::InvalidFile,
                    "this device cannot read " + quote(graph_[read.value].name) +
                        (filtered ? " with filtering, as it holds 32-bit floats" : " with \"wrap\": \"border\""),
                    plan_.root(pass).where());
        }
    }

    Plan& plan_;
    Graph& graph_;
    const ViewShape& shape_;
    const Device& device_;
    std::vector<int> lastReader_; // For each value, a pass.
    std::vector<int> reads_;
    ValueId inPlace_ = ValueId::None; // Of the pass being built.
};

} // namespace

void buildPasses(Plan& plan, const ViewShape& shape, const Device& device) {
    PassBuilder builder(plan, shape, device);
    for (int index = 0; index < std::ssize(plan.passes); ++index) builder.build(index);
}

} // namespace lacquer::plan
