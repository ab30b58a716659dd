#pragma once

// A body as one clip moves it, boiled down to the nodes that move and a few spheres around what each carries.

#include "animation/body.hpp"

#include <array>

namespace lacquer::animation {

/// The error of a point is convex in the point, so within the hull of some spheres it is largest on one of them.
struct Probe {
    Sphere sphere{};       ///< In its joint's space.
    double shell = 0;      ///< Adds to the radius, once divided by the joint's scale in the world.
    double strictness = 1; ///< More if morph weights take a share of the tolerance here.
};

struct Joint {
    std::optional<std::size_t> parent{};
    std::size_t end = 0;  ///< Its descendants are the joints from the next one up to this.
    glm::dmat4 before{1}; ///< The nodes between its parent and it, which stand still.
    gltf::Node node{};    ///< With the properties that stand still.
    std::array<std::optional<std::size_t>, 3> tracks{}; ///< By property, the clip's track that moves it.
    std::vector<Probe> probes{};
    double peakScale = 1;  ///< Of its space in the world's.
    double outerScale = 1; ///< The same, for the space in which it is placed.
    double reach = 0;      ///< In metres, to the furthest thing that it moves.
    bool rigid = true;     ///< Whether it and all above it are scaled alike along every axis, and at all times.
};

/// The share of the tolerance that morph weights get, if their mesh also moves.
inline constexpr double morphShare = 0.5;

/// Parents first. Its joints are the nodes that have a track of several keys, other than one of morph weights.
[[nodiscard]] std::vector<Joint> makeSkeleton(const Body& body, const Clip& clip);

/// About how many metres a change of 1 in the track's value, or of a radian, can move anything.
[[nodiscard]] double leverOf(const Joint& joint, gltf::Property property);

} // namespace lacquer::animation
