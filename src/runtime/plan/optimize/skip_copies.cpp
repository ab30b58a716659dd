// Each compositor copies its `input` and its `output`, and may convert them. Most of that changes nothing.

#include "plan/optimize/traits.hpp"
#include "plan/stages.hpp"

namespace lacquer::plan {
namespace {

using shader::Access, shader::Conversion;

// Every value of `narrow` reads back from `wide` the same, but for float precision that may be kept.
bool survives(Format narrow, Format wide) {
    const FormatInfo& to = info(wide);
    const FormatInfo& from = info(narrow);
    return narrow == wide ||
           (to.kind == FormatKind::Float && to.channels >= from.channels && !from.isInteger() && !from.isDepth());
}

class CopySkipper {
public:
    explicit CopySkipper(Graph& graph) : graph_(graph), hostChanges_(graph), filtered_(graph.values.size()) {
        for (const Node& node : graph.nodes)
            for (const Read& read : node.reads)
                if (read.access == Access::Anywhere ||
                    (read.access == Access::TexelCentres && hasBorder(read.sampling)))
                    filtered_[read.value] = true;
    }

    bool run() {
        for (const NodeId id : graph_.nodes.ids()) {
            Node& node = graph_.nodes[id];
            for (Read& read : node.reads) {
                const ValueId copy = read.value;
                skip(read.value, id, Formats::MayDiffer);
                // A callback's inputs each need their own sampling, and two names may stand for one texture of the
                // host's.
                if (node.is<Callback>() && (clashesWithAny(read, node.reads) || graph_.hostMayChange(read.value)))
                    read.value = copy;
            }
            for (Write& write : node.writes) {
                skip(write.base, id, node.mergedBy == MergedBy::Shader ? Formats::MayDiffer : Formats::Same);
                skip(write.otherwise, id, Formats::Same);
            }
            cancelConversions(node, id);
        }
        return changed_;
    }

private:
    enum class Formats : std::uint8_t { Same, MayDiffer };

    // The copy that made the value, if it only carries or converts it, and `reader` could read its source instead.
    [[nodiscard]] const Node* losslessCopy(ValueId id, NodeId reader) const {
        const Node* node = id == ValueId::None ? nullptr : graph_.producer(id);
        if (!node || !isPlainCopy(graph_, *node)) return nullptr;
        const ValueId source = node->reads[0].value;
        const Format to = graph_[id].desc.format;
        const bool converts = node->as<Copy>()->conversion != Conversion::None;
        const bool lossless =
            survives(graph_[source].desc.format, to) && (!converts || info(to).kind == FormatKind::Float);
        return lossless && !hostChanges_.between(source, std::get<NodeId>(graph_[id].source), reader) ? node : nullptr;
    }

    // Filtering a normalised texture rounds more than filtering its float copy does, and a border has its format too.
    // A copy that one reader needs for that may as well serve them all.
    void skip(ValueId& id, NodeId reader, Formats formats) {
        if (id != ValueId::None && filtered_[id]) formats = Formats::Same;
        while (const Node* copy = losslessCopy(id, reader)) {
            const ValueId source = copy->reads[0].value;
            if (copy->as<Copy>()->conversion != Conversion::None) return;
            if (formats == Formats::Same && graph_[source].desc.format != graph_[id].desc.format) return;
            id = source;
            changed_ = true;
        }
    }

    void cancelConversions(Node& node, NodeId id) {
        Copy* copy = std::get_if<Copy>(&node.op);
        if (!copy || copy->conversion == Conversion::None || node.reads[0].access != Access::OwnPixel) return;
        const Node* before = losslessCopy(node.reads[0].value, id);
        const Conversion first = before ? before->as<Copy>()->conversion : Conversion::None;
        if (first == Conversion::None || first == copy->conversion) return;
        node.reads[0].value = before->reads[0].value;
        copy->conversion = Conversion::None;
        changed_ = true;
    }

    Graph& graph_;
    HostChanges hostChanges_;
    Table<ValueId, bool> filtered_;
    bool changed_ = false;
};

} // namespace

bool skipCopies(Graph& graph, const Setting& /*setting*/) { return CopySkipper(graph).run(); }

} // namespace lacquer::plan
