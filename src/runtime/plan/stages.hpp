#pragma once

// The stages of `compile` that follow lowering.

#include "plan/plan.hpp"

namespace lacquer::plan {

/// What a stage may know besides the graph.
struct Setting {
    const ViewShape& shape;
    const Device& device;
    const Steady* steady = nullptr; ///< If the plan is to be specialised.
};

// Each of these rewrites the graph so that every frame stays the same, and gives true if it changed anything.

/// Moves each node into the innermost region that needs it, and drops fallbacks that no one could see.
bool narrowRegions(Graph& graph, const Setting& setting);
/// Lets readers skip a copy that changes nothing, and a conversion that the next one undoes.
bool skipCopies(Graph& graph, const Setting& setting);
/// Makes constants of the sizes and of the params that stay put, and moves work into tables at lower rates.
bool specialise(Graph& graph, const Setting& setting);
/// Dissolves the region of a cheap step with a condition, which becomes a switch in its shader.
bool switchConditions(Graph& graph, const Setting& setting);
/// Moves blending, masking and discarding into the shader, where that makes the earlier value one more own-pixel read.
bool blendInShaders(Graph& graph, const Setting& setting);
/// Has a callback that only the last copy reads draw straight into the destination.
bool drawIntoDestination(Graph& graph, const Setting& setting);
/// Keeps results that no frame changes, where that pays.
bool keepStatic(Graph& graph, const Setting& setting);
/// Has a node draw straight into the cell that its value would be moved to.
bool drawIntoCells(Graph& graph, const Setting& setting);

enum class Spare : std::uint8_t { Nothing, Steps };
/// Removes the nodes and recipes that nothing depends on. Gives the names of the steps among them.
std::vector<std::string> removeUnread(Graph& graph, Spare spare);
/// Gives each store a value of its own that a node makes, so that it can be drawn in the cell's texture.
void placeStores(Graph& graph);
/// A pass for each node or, if the shape asks for optimising, for each set that reads one another only at their own
/// pixel.
[[nodiscard]] std::vector<Pass> groupNodes(const Graph& graph, const Setting& setting);
/// Gives each pass its kind, textures, attachments and program.
void buildPasses(Plan& plan, const Setting& setting);
/// Draws in place where the earlier value is dead, and shares textures between values whose lives do not overlap.
void assignHomes(Plan& plan);

} // namespace lacquer::plan
