// Effects often ask for a mip chain in case they are shown small. At this size, a tap may never leave the first level.

#include "flat/builder.hpp"
#include "flat/evaluator.hpp"
#include "flat/passes.hpp"

#include <cmath>

namespace lacquer::flat {
namespace {

// In texels from one pixel to the next. Up to here, the second level's weight is below `negligibleWeight`.
constexpr double longestStride = 1.001;

bool staysInFirstLevel(const Code& code, const Node& tap, Lines& lines) {
    if (tap.op == Op::SampleLod || tap.op == Op::Fetch)
        return code[tap.in[2]].op == Op::Constant && code[tap.in[2]].number <= 0;
    if (tap.op != Op::Sample) return false;
    std::array<double, 2> strides{}; // To the next column, and to the next row.
    for (int axis = 0; axis < 2; ++axis) {
        const std::optional<Lines::Values> along = lines.of(tap.in[axis]);
        if (!along || along->values.size() < 2) return false;
        double longest = 0;
        for (std::size_t line = 1; line < along->values.size(); ++line)
            longest = std::max(longest, std::abs(along->values[line] - along->values[line - 1]));
        strides[along->axis] += longest * sideOf(code.textures[tap.which].size, axis);
    }
    return strides[0] <= longestStride && strides[1] <= longestStride;
}

} // namespace

Code skipMipmaps(const Code& code, const Chain& chain) {
    Lines lines(code);
    Rewriter rewriter(code);
    return rewriter.run([&](Ref old, const Node& node) {
        if (!isTap(node.op)) return Ref::None;
        Texture texture = code.textures[node.which];
        const std::optional<ImageId> first = chain.images[texture.image].firstLevel;
        if (!first || !staysInFirstLevel(code, code[old], lines)) return Ref::None;
        texture.image = *first;
        texture.levels = 1;
        return rewriter.build.tap(node.op, texture, node.in[0], node.in[1], node.in[2]);
    });
}

} // namespace lacquer::flat
