#include "plan/builder.hpp"
#include "plan/stages.hpp"

#include <algorithm>

namespace lacquer::plan {

std::vector<Read> readsOf(const Graph& graph, const Node& node) {
    std::vector<Read> reads = node.reads;
    for (const Write& write : node.writes)
        if (node.inShader)
            reads.push_back(
                {write.base, "what it draws over", {}, samplerFor(graph[write.base].desc), shader::Access::OwnPixel});
    return reads;
}

TextureRead textureFor(const Read& read) {
    TextureRead texture{read.value, read.sampling, read.type};
    if (read.access != shader::Access::Anywhere) texture.sampling.filter = Filter::Nearest;
    if (read.access == shader::Access::OwnPixel) texture.sampling = {Filter::Nearest};
    return texture;
}

bool usesDerivatives(const Graph& graph, const Node& node) {
    if (node.op == Node::Op::Shader && node.binding->module->derivatives) return true;
    return std::ranges::any_of(node.reads, [&](const Read& read) { return graph[read.value].desc.levels > 1; });
}

const char* whyFixedFunction(const Graph& graph, const Node& node) {
    if (node.depth.value != ValueId::None) return "it uses a depth target";
    if (!node.rect.empty()) return "it draws only a rectangle";
    if (node.ownVertices) return "its vertex shader does not just pass the quad through";
    if (node.binding && (node.binding->module->rasterState || node.binding->module->writesDepth))
        return "it uses a built-in variable that only a real draw has";
    if (graph[node.writes[0].value].desc.samples > 1) return "its target is multisampled";
    if (!node.inShader && (!node.covers || node.blend != Blend{}))
        return "it blends onto, or keeps part of, its target";
    return nullptr;
}

} // namespace lacquer::plan
