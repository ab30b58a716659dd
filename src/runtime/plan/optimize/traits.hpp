#pragma once

// What several stages ask about a node or a value.

#include "plan/plan.hpp"

namespace lacquer::plan {

/// In instructions for each pixel. Below this, computing costs about as little as one more texture to write and read.
inline constexpr std::size_t muchWork = 400;
[[nodiscard]] std::size_t workOf(const Node& node);

/// Its reads, then those of its bases that its shader reads.
[[nodiscard]] std::vector<Read> readsOf(const Graph& graph, const Node& node);
/// How a value that is in a texture is bound for that read.
[[nodiscard]] TextureRead textureFor(const Read& read);
/// It uses derivatives, which depend on how the rasteriser groups pixels.
[[nodiscard]] bool usesDerivatives(const Graph& graph, const Node& node);
/// Why only a real draw can do what the node does. Null if its program does it all.
[[nodiscard]] const char* whyFixedFunction(const Graph& graph, const Node& node);
/// Its shader could do its blending, masking and discarding.
[[nodiscard]] bool canMergeInShader(const Graph& graph, const Node& node);
/// It makes a value that is always another one, pixel for pixel, but for its format and colour space.
[[nodiscard]] bool isPlainCopy(const Graph& graph, const Node& node);

/// The region is a `Once`, or lies in one.
[[nodiscard]] bool runsOnce(const Graph& graph, RegionId region);

/// For each value: how many reads, bases, fallbacks and stores name it.
[[nodiscard]] Table<ValueId, int> countUses(const Graph& graph);

/// What the host's code can tell of the order of nodes. A callback or a listener may draw into a named texture, or
/// render a view that draws a global target, or prepare what a later one draws.
class HostChanges {
public:
    explicit HostChanges(const Graph& graph);
    /// The host's code runs with `earlier`, with `later`, or between them.
    [[nodiscard]] bool runsBetween(NodeId earlier, NodeId later) const;
    /// The host may change the value after `earlier` has read it, and before `later` would.
    [[nodiscard]] bool between(ValueId value, NodeId earlier, NodeId later) const;
    /// The node has listeners, and it could show if they were called only when `later` runs.
    [[nodiscard]] bool mindsWaiting(NodeId node, NodeId later) const;

private:
    const Graph& graph_;
    Table<NodeId, int> callsUpTo_; // Nodes that call the host, with this one.
    Table<NodeId, int> callbacksUpTo_;
};

} // namespace lacquer::plan
