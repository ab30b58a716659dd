#pragma once

// The stages of `compile`, in order, and what they ask of a node.

#include "plan/plan.hpp"

namespace lacquer::plan {

/// Moves blending, masking and discarding into the shader, where that makes the earlier value one more own-pixel read.
void blendInShaders(Graph& graph);
/// Lets readers skip a copy that changes nothing, and a conversion that the next one undoes.
void skipCopies(Graph& graph);
/// Marks dead what no result depends on. Steps are spared unless `steps`. Gives their names.
std::vector<std::string> removeUnread(Graph& graph, bool steps);
/// Has what only the last copy reads draw straight into the destination.
void drawIntoDestination(Graph& graph, const Destination& destination);
/// Keeps results that no frame changes, where that pays.
void keepStatic(Graph& graph);
/// A pass for each live node or, if `fuse`, for each set that reads one another only at their own pixel.
[[nodiscard]] std::vector<Pass> groupNodes(const Graph& graph, const Device& device, const Destination& destination,
                                           bool fuse);
/// Gives each pass its kind, textures, attachments and program.
void buildPasses(Plan& plan, const ViewShape& shape, const Device& device);
/// Draws in place where the earlier value is dead, and shares slots between values whose lives do not overlap.
void assignSlots(Plan& plan);

/// The pixels of the earlier values that the node reads in its shader, as reads.
[[nodiscard]] std::vector<Read> readsOf(const Graph& graph, const Node& node);
/// How a value that is in a texture is bound for that read.
[[nodiscard]] TextureRead textureFor(const Read& read);
/// It uses derivatives, which depend on how the rasteriser groups pixels.
[[nodiscard]] bool usesDerivatives(const Graph& graph, const Node& node);
/// Why only a real draw can do what the node does. Null if its program does it all.
[[nodiscard]] const char* whyFixedFunction(const Graph& graph, const Node& node);

} // namespace lacquer::plan
