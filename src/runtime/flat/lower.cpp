#include "flat/lower.hpp"

#include "flat/builder.hpp"
#include "flat/passes.hpp"

#include <cmath>

namespace lacquer::flat {
namespace {

class Lowerer {
public:
    explicit Lowerer(const Code& code) : code_(code), rewriter_(code), build_(rewriter_.build) {}

    Code run() {
        return rewriter_.run([&](Ref, const Node& node) {
            if (node.op == Op::Pinned) return node.in[0];
            if (node.op == Op::Varying) return varying(node.in);
            if (node.op != Op::Texel) return Ref::None;
            const Ref x = coordinate(node, 0);
            return build_.tap(Op::Sample, code_.textures[node.which], x, coordinate(node, 1));
        });
    }

private:
    Ref coordinate(const Node& texel, int axis) {
        const int side = sideOf(code_.textures[texel.which].size, axis);
        const Ref base = texel.in[axis];
        // If the base only found the texel of a coordinate, the sampler can as well do that.
        if (build_[base].op == Op::Floor && texel.offset[axis] == 0) {
            const Node& product = build_[build_[base].in[0]];
            if (product.op == Op::Multiply && build_.value(product.in[1]) == side) return product.in[0];
        }
        return build_.scaled(base, 1.0 / side, (texel.offset[axis] + 0.5) / side);
    }

    // `from` at the quad's first edge along the axis, and `to` at its last.
    Ref between(Ref from, Ref to, int axis) {
        const Quad& quad = code_.quad;
        const double perPixel = 1 / (quad.last[axis] - quad.first[axis]);
        const double atFirstPixel = (0.5 - quad.first[axis]) * perPixel + quad.nudge;
        const std::optional<double> start = build_.value(from);
        const std::optional<double> end = build_.value(to);
        if (start && end)
            return build_.scaled(build_.pixel(axis), (*end - *start) * perPixel,
                                 *start + (*end - *start) * atFirstPixel);
        const Ref share = build_.scaled(build_.pixel(axis), perPixel, atFirstPixel);
        return build_(Op::Add, from, build_(Op::Multiply, build_(Op::Subtract, to, from), share));
    }

    // One triangle has the first three corners, and the other the last three.
    Ref varying(const std::array<Ref, 4>& corners) {
        const auto [a, b, c, d] = corners;
        if (a == c && b == d) return between(a, b, 0);
        if (a == b && c == d) return between(a, c, 1);
        const Ref zero = build_.constant(0);
        const Ref one = build_.constant(1);
        const Ref alongX = between(a, b, 0);
        const Ref plane = build_(Op::Add, alongX, between(zero, build_(Op::Subtract, c, a), 1));
        const Ref rise = build_(Op::Subtract, d, b);
        const Ref fold = build_(Op::Subtract, rise, build_(Op::Subtract, c, a)); // How far the last is off that plane.
        const Ref x = between(zero, one, 0);
        const Ref pastDiagonal = build_(Op::Max, build_.scaled(build_(Op::Add, x, between(zero, one, 1)), 1, -1), zero);
        return build_(Op::Add, plane, build_(Op::Multiply, fold, pastDiagonal));
    }

    const Code& code_;
    Rewriter rewriter_;
    Builder& build_;
};

} // namespace

Code lowered(const Code& code) { return Lowerer(code).run(); }

Code withRealVaryings(const Code& code) {
    Rewriter rewriter(code);
    return rewriter.run([&](Ref, const Node& node) {
        return node.op == Op::Varying
                   ? rewriter.build.add({.op = Op::Input, .number = node.number, .which = node.which})
                   : Ref::None;
    });
}

} // namespace lacquer::flat
