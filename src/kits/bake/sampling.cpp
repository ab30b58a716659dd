#include "bake/sampling.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace lacquer::bake {
namespace {

/// The finaliser of MurmurHash3.
std::uint32_t mixBits(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
    return bits ^ (bits >> 16);
}

/// What each bit of a point's index adds to it. The first two dimensions are the most even pair.
std::array<glm::uvec4, 32> sobolDirections() {
    // The first numbers and the recurrences are those of Joe and Kuo, for the polynomials x + 1, x² + x + 1 and
    // x³ + x + 1.
    std::array<glm::uvec4, 32> steps{glm::uvec4(1, 1, 1, 1) << 31U, glm::uvec4(1, 3, 3, 3) << 30U,
                                     glm::uvec4(1, 5, 3, 1) << 29U};
    for (std::size_t bit = 3; bit < steps.size(); ++bit)
        steps[bit] = {steps[bit - 1].x >> 1, steps[bit - 1].y ^ (steps[bit - 1].y >> 1),
                      steps[bit - 1].z ^ steps[bit - 2].z ^ (steps[bit - 2].z >> 2),
                      steps[bit - 2].w ^ steps[bit - 3].w ^ (steps[bit - 3].w >> 3)};
    return steps;
}

/// Flips each bit or not, by a hash of the bits above it.
std::uint32_t owenScrambled(std::uint32_t bits, std::uint32_t seed) {
    std::uint32_t flips = 0;
    for (int depth = 0; depth < 24; ++depth) {
        const std::uint32_t above = (1U << depth) | ((bits >> 1) >> (31 - depth));
        flips |= (mixBits(above ^ seed) & 0x80000000U) >> depth;
    }
    return bits ^ flips;
}

/// The frame about the axis is from Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
glm::vec3 directionAbout(const glm::vec3& axis, float cosine, float sine, float turns) {
    const float sign = std::copysign(1.0F, axis.z);
    const float a = -1 / (sign + axis.z);
    const float b = axis.x * axis.y * a;
    const glm::vec3 tangent(1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x);
    const glm::vec3 bitangent(b, sign + axis.y * axis.y * a, -axis.y);
    const float angle = 2 * std::numbers::pi_v<float> * turns;
    return axis * cosine + (tangent * std::cos(angle) + bitangent * std::sin(angle)) * sine;
}

} // namespace

Sequence::Sequence(std::size_t count) : points_(count, glm::uvec4(0)) {
    const std::array<glm::uvec4, 32> steps = sobolDirections();
    const glm::uvec4 seeds = keyOf(0);
    for (std::size_t index = 0; index < count; ++index) {
        glm::uvec4& point = points_[index];
        for (std::size_t bit = 0; index >> bit != 0; ++bit)
            if ((index >> bit & 1) != 0) point ^= steps[bit];
        for (int axis = 0; axis < 4; ++axis) point[axis] = owenScrambled(point[axis], seeds[axis]);
    }
}

glm::uvec4 Sequence::keyOf(std::uint32_t seed) {
    glm::uvec4 key(0);
    for (int axis = 0; axis < 4; ++axis) key[axis] = seed = mixBits(seed + 0x9e3779b9);
    return key;
}

glm::vec3 cosineDirection(const glm::vec3& axis, const glm::vec2& square) {
    return directionAbout(axis, std::sqrt(1 - square.x), std::sqrt(square.x), square.y);
}

glm::vec3 coneDirection(const glm::vec3& axis, float depth, const glm::vec2& square) {
    const float drop = depth * square.x;
    return directionAbout(axis, 1 - drop, std::sqrt(drop * (2 - drop)), square.y);
}

} // namespace lacquer::bake
