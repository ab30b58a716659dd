#pragma once

// Moves a glTF file's objects by its keyframes, skins and morph targets.

#include "scene/world.hpp"

#include <gltf/rig.hpp>

namespace lacquer::scene {

/// The tracks of one animation.
struct Clip {
    std::vector<gltf::Track> tracks{};
    double period = 0; ///< It starts again after this long.
};

/// How one mesh changes shape.
struct Deformer {
    glm::dvec3 pivot{0};       ///< What was taken off the file's positions, to keep the mesh's small.
    std::vector<Point> rest{}; ///< Empty if it never does.
    std::vector<std::vector<Point>> morphs{};
    std::vector<gltf::Influence> influences{};
};

/// What moves one object.
struct Attachment {
    std::size_t node = 0;
    std::optional<std::size_t> skin{};
};

/// Every index in it must be in range.
struct Rig {
    glm::dvec3 origin{0}; ///< The point of the file that is posed at (0, 0, 0).
    gltf::Tree tree{};
    std::vector<Clip> clips{}; ///< Those that play.
    std::vector<gltf::Skin> skins{};
    std::vector<Deformer> deformers{};     ///< One for each mesh.
    std::vector<Attachment> attachments{}; ///< One for each object.

    void poseNodes(double seconds);
    /// Poses the nodes, then the objects.
    void animate(double seconds, Pose& pose);
};

} // namespace lacquer::scene
