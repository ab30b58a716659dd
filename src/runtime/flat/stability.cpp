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

// The share of their pixels at which two runs of the code differ by more than so many levels of 255.
double shareThatDiffers(const Code& code, Evaluator& one, Evaluator& other, double levels = 1) {
    std::vector<Ref> results = code.outputs;
    if (code.discards != Ref::None) results.push_back(code.discards);
    std::vector<bool> differs(one(results[0]).size());
    for (const Ref result : results) {
        const std::span<const double> a = one(result);
        const std::span<const double> b = other(result);
        for (std::size_t lane = 0; lane < a.size(); ++lane)
            if (std::abs(a[lane] - b[lane]) > std::max(std::abs(a[lane]), 1.0) * levels / 255 ||
                std::isnan(a[lane]) != std::isnan(b[lane]))
                differs[lane] = true;
    }
    return 1.0 * std::ranges::count(differs, true) / differs.size();
}

// Along both diagonals, since a shift along one of them cancels in `x - y`.
double shareThatRoundingDecides(const Code& code, const Pixels& pixels) {
    double share = 0;
    for (const glm::dvec2 diagonal : {glm::dvec2(1, 1), glm::dvec2(1, -1)}) {
        Evaluator before(code, pixels, {.shift = -interpolationError * diagonal});
        Evaluator after(code, pixels, {.shift = interpolationError * diagonal});
        share = std::max(share, shareThatDiffers(code, before, after));
    }
    return share;
}

// A hash takes the fraction of a number so large that rounding has reached it.
bool makesNoise(const Code& code) {
    const Pixels pixels = scattered(code.size, scatteredPixels);
    const auto roundedRun = [&](Trial trial) {
        trial.shift = glm::dvec2(-interpolationError);
        return Evaluator(code, pixels, trial);
    };
    const auto exactRun = [&](Trial trial) {
        trial.shift = glm::dvec2(interpolationError);
        trial.precision = Trial::Precision::Double;
        return Evaluator(code, pixels, trial);
    };
    Evaluator rounded = roundedRun({});
    Evaluator exact = exactRun({});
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
    // The noise may show only in shadows or highlights, or only early or late.
    const auto shows = [&](const Trial& trial) {
        Evaluator one = roundedRun(trial);
        Evaluator other = exactRun(trial);
        return shareThatDiffers(code, one, other) > mostChanged + mostOnEdges;
    };
    const std::array trials{Trial{}, Trial{.brightness = 1.0 / 32}, Trial{.brightness = 4},
                            Trial{.uniformUnit = 1.0 / 16}, Trial{.uniformUnit = 16}};
    return std::ranges::any_of(code.nodes, takesRoundingErrors) && std::ranges::any_of(trials, shows);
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

// What jumps with both the place and a uniform may lie on an edge in any frame.
bool hasMovingEdges(const Code& code, Ref ref, unsigned depends) {
    return (depends == (onUniforms | onColumn) || depends == (onUniforms | onRow)) && jumps(code, code[ref]);
}

bool hasMovingEdges(const Code& code) {
    const Table<Ref, unsigned> depends = dependencies(code);
    return std::ranges::any_of(code.nodes.ids(), [&](Ref ref) { return hasMovingEdges(code, ref, depends[ref]); });
}

Code pinned(const Code& code, const Edges& edges) {
    const Table<Ref, unsigned> depends = dependencies(code);
    Rewriter rewriter(code);
    Builder& build = rewriter.build;
    return rewriter.run([&](Ref old, Node node) {
        if (node.op == Op::Varying) node = {.op = Op::Varying, .in = node.in}; // Its port no longer matters.
        for (int axis = 0; axis < 2; ++axis)
            if (edges.coordinates.contains({old, axis})) node.in[axis] = build(Op::Pinned, node.in[axis]);
        const bool pins = edges.nodes.contains(old) || hasMovingEdges(code, old, depends[old]);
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
    const double elsewhere = others.empty() ? 0 : shareThatRoundingDecides(code, others);
    if (elsewhere > mostChanged) return Stability::Noisy;
    if (varyings == Varyings::Exact && code.has(Op::Varying) && (elsewhere > 0 || hasMovingEdges(code)))
        return Stability::OnEdges;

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

bool amplifiesFiltering(const Code& code) {
    constexpr double mostVisible = 0.1; // Of the pixels, for textures of pure noise.
    const Pixels pixels = scattered(code.size, scatteredPixels);
    Evaluator exact(code, pixels, {});
    Evaluator coarse(code, pixels, {.filterError = 0.5 / 255});
    return shareThatDiffers(code, exact, coarse, 1.5) > mostVisible;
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
