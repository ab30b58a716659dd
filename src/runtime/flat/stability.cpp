// Specialising changes the last bits of coordinates and sums. Most shaders do not care, but some put every pixel on the
// edge of a texel, and some make noise out of rounding. They are found by running the code on the CPU with its last
// bits disturbed, as in Vignes's CESTAC method.

#include "flat/builder.hpp"
#include "flat/evaluator.hpp"
#include "flat/operations.hpp"
#include "flat/passes.hpp"
#include "shader/instructions.hpp"

#include <spirv_cross/GLSL.std.450.h>

#include <cmath>

namespace lacquer::flat {
namespace {

using Pixels = std::vector<glm::ivec2>;

constexpr int scatteredPixels = 96;
constexpr int pixelsOnEdges = 48;
// Shares of the pixels, for textures of pure noise. Rounding sends about half of those the other way.
constexpr double mostChanged = 0.025;
// In a real picture, many neighbouring texels are alike. This admits 256x192 at 1440x1080, where one column in 45 and
// one row in 45 lie on an edge.
constexpr double mostOnEdges = 0.05;

// Spread evenly, by the R2 sequence.
Pixels scattered(Extent size, int count) {
    Pixels pixels;
    for (int at = 1; at <= count; ++at)
        pixels.emplace_back(std::fmod(at * 0.7548776662, 1) * size.width,
                            std::fmod(at * 0.5698402910, 1) * size.height);
    return pixels;
}

// The share of their pixels at which two runs of the code give different pictures.
double shareThatDiffers(const Code& code, Evaluator& one, Evaluator& other) {
    std::vector<Ref> results = code.outputs;
    if (code.discards != Ref::None) results.push_back(code.discards);
    std::vector<bool> differs(one(results[0]).size());
    for (const Ref result : results) {
        const std::span<const double> a = one(result);
        const std::span<const double> b = other(result);
        for (std::size_t lane = 0; lane < a.size(); ++lane)
            if (std::abs(a[lane] - b[lane]) > std::max(std::abs(a[lane]), 1.0) / 255 ||
                std::isnan(a[lane]) != std::isnan(b[lane]))
                differs[lane] = true;
    }
    return 1.0 * std::ranges::count(differs, true) / differs.size();
}

double shareThatRoundingDecides(const Code& code, const Pixels& pixels) {
    Evaluator before(code, pixels, -interpolationError);
    Evaluator after(code, pixels, interpolationError);
    return shareThatDiffers(code, before, after);
}

// A hash takes the fraction of a number so large that rounding has reached it.
bool makesNoise(const Code& code) {
    const Pixels pixels = scattered(code.size, scatteredPixels);
    Evaluator rounded(code, pixels, -interpolationError);
    Evaluator exact(code, pixels, interpolationError, Evaluator::Precision::Double);
    const auto takesRoundingErrors = [&](const Node& node) {
        if (node.op != Op::Fract && node.op != Op::Mod && node.op != Op::Floor && node.op != Op::Sin &&
            node.op != Op::Cos)
            return false;
        const std::span<const double> a = rounded(node.in[0]);
        const std::span<const double> b = exact(node.in[0]);
        int count = 0;
        for (std::size_t lane = 0; lane < a.size(); ++lane) count += std::abs(a[lane] - b[lane]) > 1.0 / 1024 ? 1 : 0;
        return count > scatteredPixels / 2;
    };
    return std::ranges::any_of(code.nodes, takesRoundingErrors) && shareThatDiffers(code, rounded, exact) > 0.25;
}

// Where a value that depends only on the column, or only on the row, jumps within the error of a varying.
struct Edges {
    std::set<Ref> nodes;
    std::set<std::pair<Ref, int>> coordinates; // Of nearest taps, with their axis.
    std::array<std::set<int>, 2> lines;

    [[nodiscard]] std::size_t count() const { return nodes.size() + coordinates.size(); }
};

Edges findEdges(const Code& code, double nudge) {
    const Table<Ref, unsigned> depends = dependencies(code);
    Edges edges;
    for (int along = 0; along < 2; ++along) {
        Evaluator before = Evaluator::along(code, along, nudge - interpolationError);
        Evaluator after = Evaluator::along(code, along, nudge + interpolationError);
        const auto jumpsAnywhere = [&](Ref a, Ref b, const auto& piece) {
            const std::array values{before(a), before(b), after(a), after(b)};
            bool found = false;
            for (int line = 0; line < std::ssize(values[0]); ++line) {
                const double first = piece(values[0][line], values[1][line]);
                if (!std::islessgreater(first, piece(values[2][line], values[3][line]))) continue;
                edges.lines[along].insert(line);
                found = true;
            }
            return found;
        };
        for (const Ref ref : code.nodes.ids()) {
            const Node& node = code[ref];
            if (depends[ref] == onAxis(along) && jumps(code, node) &&
                jumpsAnywhere(node.in[0], node.operands().back(), operation(node.op).piece))
                edges.nodes.insert(ref);
            if (node.op != Op::Sample || code.textures[node.which].sampling.filter != Filter::Nearest) continue;
            for (int axis = 0; axis < 2; ++axis) {
                const int side = sideOf(code.textures[node.which].size, axis);
                const auto texel = [&](double at, double) { return std::floor(at * side); };
                if (depends[node.in[axis]] == onAxis(along) && jumpsAnywhere(node.in[axis], node.in[axis], texel))
                    edges.coordinates.emplace(ref, axis);
            }
        }
    }
    return edges;
}

double shareDecidedOnEdges(const Code& code, const Edges& edges) {
    double share = 0;
    for (int axis = 0; axis < 2; ++axis) {
        const std::vector lines(edges.lines[axis].begin(), edges.lines[axis].end());
        if (lines.empty()) continue;
        Pixels pixels = scattered(code.size, pixelsOnEdges);
        for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at][axis] = lines[at * lines.size() / pixels.size()];
        share += shareThatRoundingDecides(code, pixels) * lines.size() / sideOf(code.size, axis);
    }
    return share;
}

Pixels offEdges(const Code& code, const Edges& edges) {
    Pixels pixels = scattered(code.size, scatteredPixels);
    std::erase_if(pixels,
                  [&](glm::ivec2 at) { return edges.lines[0].contains(at.x) || edges.lines[1].contains(at.y); });
    return pixels;
}

// What jumps with both the place and a uniform may lie on an edge in any frame, so it is pinned too.
Code pinned(const Code& code, const Edges& edges) {
    const Table<Ref, unsigned> depends = dependencies(code);
    Rewriter rewriter(code);
    Builder& build = rewriter.build;
    return rewriter.run([&](Ref old, Node node) {
        if (node.op == Op::Varying) node = {.op = Op::Varying, .in = node.in}; // Its port no longer matters.
        for (int axis = 0; axis < 2; ++axis)
            if (edges.coordinates.contains({old, axis})) node.in[axis] = build(Op::Pinned, node.in[axis]);
        const bool movesEdges = depends[old] == (onUniforms | onColumn) || depends[old] == (onUniforms | onRow);
        const bool pins = edges.nodes.contains(old) || (movesEdges && jumps(code, code[old]));
        return pins ? build(Op::Pinned, build.add(node)) : build.add(node);
    });
}

} // namespace

Stability stabilise(Code& code, Varyings varyings) {
    if (makesNoise(code)) return Stability::Noisy;
    if (code.has(Op::Input)) return Stability::OnEdges; // For all that is known.

    Edges edges = findEdges(code, 0);
    const double onEdges = shareDecidedOnEdges(code, edges);
    const Pixels others = offEdges(code, edges);
    if (onEdges > (varyings == Varyings::Exact ? 0 : mostOnEdges)) return Stability::OnEdges;
    if (!others.empty() && shareThatRoundingDecides(code, others) > mostChanged) return Stability::Noisy;

    for (const double steps : {2, -2, 4}) {
        if (edges.count() == 0) break;
        Edges nudged = findEdges(code, steps * interpolationError);
        if (nudged.count() >= edges.count()) continue;
        edges = std::move(nudged);
        code.quad.nudge = steps * interpolationError;
    }
    code = pinned(code, edges);
    return Stability::Stable;
}

bool mayBeNoisy(const shader::Module& module) {
    bool hasMod = false;
    bool hasSine = false;
    std::set<shader::Id> floats; // Types, and values.
    for (const auto& [op, type, result, in] : shader::instructionsOf(module.spirv)) {
        if (op == spv::OpTypeFloat || (op == spv::OpTypeVector && floats.contains(in[0])) || floats.contains(type))
            floats.insert(result);
        const auto calls = [&, op = op, in = in](GLSLstd450 function) {
            return op == spv::OpExtInst && in[1] == function;
        };
        if (calls(GLSLstd450Fract) || (op == spv::OpBitcast && floats.contains(in[0]))) return true;
        hasMod |= op == spv::OpFMod;
        hasSine |= calls(GLSLstd450Sin) || calls(GLSLstd450Cos);
    }
    return hasMod && hasSine;
}

} // namespace lacquer::flat
