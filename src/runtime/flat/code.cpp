#include "flat/code.hpp"

namespace lacquer::flat {
namespace {

unsigned ownDependencies(const Code& code, const Node& node) {
    const auto& in = node.in;
    if (code.seesNeighbours(node)) return onThisDraw | onTextures;
    switch (node.op) {
    case Op::Uniform: return onUniforms;
    case Op::Pixel: return onAxis(node.which);
    case Op::Input:
    case Op::Pinned: return onThisDraw;
    case Op::Varying:
        return (in[0] != in[1] || in[2] != in[3] ? onColumn : 0U) | (in[0] != in[2] || in[1] != in[3] ? onRow : 0U);
    default: return isTap(node.op) ? onTextures : 0U;
    }
}

} // namespace

Table<Ref, unsigned> dependencies(const Code& code) {
    Table<Ref, unsigned> result;
    for (const Node& node : code.nodes) {
        unsigned mask = ownDependencies(code, node);
        for (const Ref operand : node.operands()) mask |= result[operand];
        result.add(mask);
    }
    return result;
}

} // namespace lacquer::flat
