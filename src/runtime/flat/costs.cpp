#include "flat/costs.hpp"

#include "base/formats.hpp"
#include "flat/operations.hpp"

namespace lacquer::flat {

Costs Costs::processor() {
    return {.division = 4,
            .special = 14,
            .series = 24,
            .tap = 40,
            .wideTap = 60,
            .filtering = 4,
            .filteringAtBorders = 6,
            .write = 60,
            .largeWrite = 180,
            .pass = 3e6,
            .branch = 40};
}

Costs Costs::graphicsCard() {
    return {.division = 8,
            .special = 10,
            .series = 10,
            .tap = 24,
            .wideTap = 48,
            .filtering = 1,
            .filteringAtBorders = 1,
            .write = 60,
            .largeWrite = 60,
            .pass = 2e7,
            .branch = 40};
}

double Costs::of(const Code& code, const Node& node) const {
    if (isArithmetic(node.op))
        return std::array{0.0, 1.0, 2.0, division, special, 2 * special + 1, series}[static_cast<std::size_t>(
            operation(node.op).effort)];
    if (!isTap(node.op)) return node.op == Op::Varying ? 2 : 0;
    const Texture& texture = code.textures[node.which];
    const double texel = info(texture.format).bytes > 4 ? wideTap : tap;
    if (node.op == Op::Fetch || texture.sampling.filter == Filter::Nearest) return texel;
    return std::max(texel * filtering, texture.hasBorder() ? tap * filteringAtBorders : 0);
}

double Costs::of(const Code& code) const {
    double total = 0;
    for (const Node& node : code.nodes) total += of(code, node);
    return total;
}

} // namespace lacquer::flat
