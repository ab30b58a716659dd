#include "flat/evaluator.hpp"

#include "base/formats.hpp"
#include "flat/operations.hpp"

#include <glm/common.hpp>

#include <cmath>

namespace lacquer::flat {
namespace {

// In [0, 1), and the same for the same keys.
double noise(std::initializer_list<double> keys) {
    std::uint64_t hash = 0;
    for (const double key : keys) {
        hash = (hash + static_cast<std::uint64_t>(heldAs(Scalar::Uint, key)) + 1) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    return static_cast<double>(hash >> 56) / 256;
}

} // namespace

Evaluator::Evaluator(const Code& code, std::vector<glm::ivec2> pixels, const Trial& trial)
    : code_(code), pixels_(std::move(pixels)), trial_(trial), values_(code.nodes.size()) {}

Evaluator Evaluator::along(const Code& code, int axis, double shift) {
    std::vector<glm::ivec2> pixels(sideOf(code.size, axis), glm::ivec2(0));
    for (int line = 0; line < std::ssize(pixels); ++line) pixels[line][axis] = line;
    return {code, std::move(pixels), {.shift = glm::dvec2(shift)}};
}

std::span<const double> Evaluator::operator()(Ref ref) {
    for (std::vector<Ref> stack{ref}; !stack.empty();) {
        const Ref next = stack.back();
        for (const Ref operand : code_[next].operands())
            if (values_[operand].empty()) stack.push_back(operand);
        if (stack.back() != next) continue;
        stack.pop_back();
        if (values_[next].empty()) compute(next);
    }
    return values_[ref];
}

// The quad is two triangles, which share the second and third corners.
double Evaluator::varying(const Node& node, std::size_t lane) const {
    const auto corner = [&](std::size_t at) { return values_[node.in[at]][lane]; };
    const Quad& quad = code_.quad;
    const glm::dvec2 t =
        (glm::dvec2(pixels_[lane]) + 0.5 - quad.first) / (quad.last - quad.first) + quad.nudge + trial_.shift;
    if (t.x + t.y <= 1) return corner(0) + (corner(1) - corner(0)) * t.x + (corner(2) - corner(0)) * t.y;
    return corner(3) + (corner(2) - corner(3)) * (1 - t.x) + (corner(1) - corner(3)) * (1 - t.y);
}

double Evaluator::channel(const Node& tap, int channel, std::size_t lane) const {
    const Texture& texture = code_.textures[tap.which];
    const auto texel = [&](glm::dvec2 at) {
        return trial_.brightness * noise({1.0 * static_cast<int>(texture.image), 1.0 * channel, at.x, at.y});
    };
    glm::dvec2 at(values_[tap.in[0]][lane], values_[tap.in[1]][lane]);
    if (tap.op == Op::Fetch || tap.op == Op::Texel) return texel(at + glm::dvec2(tap.offset));
    at *= glm::dvec2(texture.size.width, texture.size.height);
    if (texture.sampling.filter == Filter::Nearest) return texel(glm::floor(at));
    const glm::dvec2 first = glm::floor(at - 0.5);
    const glm::dvec2 weight = at - 0.5 - first;
    const auto row = [&](double y) { return std::lerp(texel({first.x, y}), texel({first.x + 1, y}), weight.x); };
    const double mixed = std::lerp(row(first.y), row(first.y + 1), weight.y);
    const auto mixes = [](double each) { return std::min(each, 1 - each) > negligibleWeight; };
    if (trial_.filterError == 0 || info(texture.format).bits != 8 || !(mixes(weight.x) || mixes(weight.y)))
        return mixed;
    return mixed + trial_.filterError * (2 * noise({mixed * 0x10000}) - 1);
}

double Evaluator::leaf(const Node& node, std::size_t lane) const {
    switch (node.op) {
    case Op::Constant: return node.number;
    case Op::Uniform:
        return heldAs(node.type, trial_.uniformUnit * (1 + std::floor(4 * noise({1.0 * node.which, node.number}))));
    case Op::Pixel: return pixels_[lane][node.which];
    case Op::Input:
        return heldAs(node.type, noise({1.0 * node.which, node.number, 1.0 * lane})) + 1e-3 + trial_.shift.x;
    case Op::Varying: return varying(node, lane);
    case Op::Pinned: return values_[node.in[0]][lane];
    case Op::Channel:
        return heldAs(node.type, channel(code_[node.in[0]], node.which, lane) * (node.type == Scalar::Float ? 1 : 4));
    default: return 1.0 / code_.size.width; // A likely derivative. A tap's own value is never used.
    }
}

void Evaluator::compute(Ref ref) {
    const Node& node = code_[ref];
    std::vector<double>& result = values_[ref];
    result.resize(pixels_.size());
    if (isArithmetic(node.op) && !isDerivative(node.op)) {
        const auto operand = [&](std::size_t at) { return values_[node.in[node.in[at] == Ref::None ? 0 : at]].data(); };
        const std::array in{operand(0), operand(1), operand(2)};
        for (std::size_t lane = 0; lane < result.size(); ++lane)
            result[lane] = apply(node, in[0][lane], in[1][lane], in[2][lane]);
    } else {
        for (std::size_t lane = 0; lane < result.size(); ++lane) result[lane] = leaf(node, lane);
    }
    if (trial_.precision == Trial::Precision::Single && node.type == Scalar::Float)
        for (double& number : result) number = static_cast<float>(number);
}

Lines::Lines(const Code& code)
    : dependencies_(dependencies(code)), evaluators_{Evaluator::along(code, 0), Evaluator::along(code, 1)} {}

std::optional<Lines::Values> Lines::of(Ref ref) {
    for (int axis = 0; axis < 2; ++axis)
        if ((dependencies_[ref] & ~onAxis(axis)) == 0) return Values{axis, evaluators_[axis](ref)};
    return std::nullopt;
}

} // namespace lacquer::flat
