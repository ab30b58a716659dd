// Effects from programs whose origin is at the top end with a step that turns their picture over.

#include "flat/builder.hpp"
#include "flat/evaluator.hpp"
#include "flat/passes.hpp"

#include <cmath>

namespace lacquer::flat {
namespace {

// Whether the tap reads the last column or row first. Nothing unless it reads each in turn, and nothing beside it.
std::optional<bool> runsBackward(const Code& code, const Node& tap, int axis, Lines& lines) {
    const std::optional<Lines::Values> along = lines.of(tap.in[axis]);
    const int side = sideOf(code.size, axis);
    if (!along || along->axis != axis) return std::nullopt;
    const double tolerance = code.textures[tap.which].sampling.filter == Filter::Nearest ? 0.49 : negligibleWeight;
    const bool backward = along->values.front() > along->values.back();
    for (int line = 0; line < side; ++line)
        if (!(std::abs(along->values[line] * side - 0.5 - (backward ? side - 1 - line : line)) < tolerance))
            return std::nullopt;
    return backward;
}

} // namespace

std::optional<Mirroring> mirroringOf(const Code& reader, ImageId image) {
    Lines lines(reader);
    std::optional<Mirroring> found;
    for (const Node& node : reader.nodes) {
        if (!isTap(node.op) || reader.textures[node.which].image != image) continue;
        const Texture& texture = reader.textures[node.which];
        if (node.op != Op::Sample || texture.size != reader.size || texture.levels > 1) return std::nullopt;
        const std::optional<bool> x = runsBackward(reader, node, 0, lines);
        const std::optional<bool> y = runsBackward(reader, node, 1, lines);
        if (!x || !y || !(*x || *y) || (found && *found != Mirroring(*x, *y))) return std::nullopt;
        found = {*x, *y};
    }
    return found;
}

Code mirrored(const Code& code, Mirroring mirroring) {
    Rewriter rewriter(code);
    Code result = rewriter.run([&](Ref, const Node& node) {
        if (node.op != Op::Pixel || !mirroring[node.which]) return Ref::None;
        return rewriter.build.scaled(rewriter.build.add(node), -1, sideOf(code.size, node.which) - 1);
    });
    for (int axis = 0; axis < 2; ++axis)
        for (glm::dvec2* corner : {&result.quad.first, &result.quad.last})
            if (mirroring[axis]) (*corner)[axis] = sideOf(code.size, axis) - (*corner)[axis];
    return result;
}

Code readingOwnPixel(const Code& code, ImageId image) {
    Rewriter rewriter(code);
    Builder& build = rewriter.build;
    return rewriter.run([&](Ref, const Node& node) {
        if (!isTap(node.op) || code.textures[node.which].image != image) return Ref::None;
        return build.texel(code.textures[node.which], {build.pixel(0), build.pixel(1)}, {0, 0});
    });
}

} // namespace lacquer::flat
