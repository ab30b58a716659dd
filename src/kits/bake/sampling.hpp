#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <vector>

namespace lacquer::bake {

/// Points that fill the four-dimensional unit cube evenly, however early they are cut short: Sobol's sequence,
/// scrambled as in Burley, "Practical Hash-based Owen Scrambling" (2020).
class Sequence {
public:
    explicit Sequence(std::size_t count);

    /// A key gives a version of the sequence that is as even, and unrelated to that of any other seed.
    [[nodiscard]] static glm::uvec4 keyOf(std::uint32_t seed);
    [[nodiscard]] glm::vec4 at(std::size_t index, const glm::uvec4& key) const {
        return (glm::vec4((points_[index] ^ key) >> 9U) + 0.5F) * 0x1p-23F;
    }

private:
    std::vector<glm::uvec4> points_;
};

// These turn a point of the unit square into a unit vector about a unit axis.

/// With a density that follows the cosine of its angle to the axis.
[[nodiscard]] glm::vec3 cosineDirection(const glm::vec3& axis, const glm::vec2& square);
/// Evenly within a cone, whose `depth` is one less the cosine of half its width.
[[nodiscard]] glm::vec3 coneDirection(const glm::vec3& axis, float depth, const glm::vec2& square);

} // namespace lacquer::bake
