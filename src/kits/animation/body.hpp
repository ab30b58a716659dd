#pragma once

// What a model's animations move.

#include <gltf/rig.hpp>

#include <memory>

namespace lacquer::animation {

/// The points this near to a node count as a part of it, in metres.
inline constexpr double shellRadius = 0.03;
/// For a camera or a light, whose aim matters at a distance.
inline constexpr double aimRadius = 10;
/// A node can shrink to nothing. Below this share of its largest size in a clip, its shell shrinks with it: it is then
/// the ball, in the node's own space, that has the shell's radius at that share.
inline constexpr double smallestShellScale = 0.01;

struct Sphere {
    glm::dvec3 center{0};
    double radius = 0;
};

/// One or two spheres, whose convex hull holds all of these.
[[nodiscard]] std::vector<Sphere> capsuleAround(std::span<const Sphere> spheres);

/// The most and the least that a matrix stretches anything.
[[nodiscard]] double mostStretch(const glm::dmat3& matrix);
[[nodiscard]] double leastStretch(const glm::dmat3& matrix);
/// The least that a node stretches anything, on the way to its parent's space.
[[nodiscard]] double leastScale(const gltf::Node& node);

/// A few vertices that lie together, so that one test can pass them all.
struct Patch {
    std::vector<std::uint32_t> points{};
    Sphere bounds{};                  ///< Before morphing.
    std::vector<std::size_t> bones{}; ///< Those that move any of them.
    /// The morph targets that move any of them, and the furthest that each does.
    std::vector<std::pair<std::size_t, double>> morphs{};
};

/// The vertices of a primitive.
struct Shape {
    std::vector<glm::vec3> points{};
    std::vector<std::vector<glm::vec3>> morphs{}; ///< Each target's offsets. Empty for one that moves no point.
    std::vector<gltf::Influence> influences{};    ///< Without a skin, each point has one, of bone 0.
    std::vector<std::size_t> firstInfluence{};    ///< For each point, and one more for the end.
    std::vector<Patch> patches{};

    [[nodiscard]] std::span<const gltf::Influence> influencesOf(std::size_t point) const {
        return std::span(influences).subspan(firstInfluence[point], firstInfluence[point + 1] - firstInfluence[point]);
    }
};

/// A primitive as one node shows it.
struct Part {
    std::shared_ptr<const Shape> shape{};
    std::size_t node = 0; ///< It has the morph weights.
    gltf::Skin bones{};   ///< Without a skin, that node alone.
};

struct Body {
    gltf::Tree tree{};
    std::vector<Part> parts{};      ///< Only those that some clip moves.
    std::vector<double> shells{};   ///< For each node, its shell's radius.
    std::vector<bool> unknowable{}; ///< For each node, whether it moves something that is not measured here.
};

using Clip = std::vector<gltf::Track>;

[[nodiscard]] Body readBody(const gltf::Document& document, gltf::Tree tree, std::span<const Clip> clips);

/// For each node, whether the clip moves it or one above it.
[[nodiscard]] std::vector<bool> movedNodes(const gltf::Tree& tree, std::span<const Clip> clips);

/// For each node, the most that a length in its space is stretched in the world's, at any of the clip's keys.
[[nodiscard]] std::vector<double> peakScales(const gltf::Tree& tree, const Clip& clip);

} // namespace lacquer::animation
