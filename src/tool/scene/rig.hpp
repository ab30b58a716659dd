#pragma once

// A tree of nodes with keyframes, skins and morph targets, with the meanings that glTF 2.0 gives them.

#include "scene/world.hpp"

#include <glm/gtc/quaternion.hpp>

namespace lacquer::scene {

/// It is placed in doubles, since a float is a whole unit coarse at map coordinates.
struct Node {
    std::optional<std::size_t> parent{};
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};
    std::optional<glm::dmat4> matrix{}; ///< Instead of those three.
    std::vector<float> weights{};       ///< Of its mesh's morph targets.
    glm::dmat4 world{1};                ///< As last posed, from the rig's origin.
};

enum class Property : std::uint8_t { Translation, Rotation, Scale, Weights };
enum class Interpolation : std::uint8_t { Step, Linear, CubicSpline };

struct Track {
    std::size_t node = 0;
    Property property = Property::Translation;
    Interpolation interpolation = Interpolation::Linear;
    std::vector<float> times{};  ///< At least one, in order.
    std::vector<float> values{}; ///< For each time, a value; or for a spline, a tangent, a value and a tangent.
    double period = 0;           ///< Its animation starts again after this long.
};

struct Skin {
    std::vector<std::size_t> joints{};
    std::vector<glm::dmat4> inverseBinds{};
};

struct Influence {
    std::size_t point = 0;
    std::size_t joint = 0; ///< In the skin.
    float weight = 0;      ///< Those of one point add up to 1.
};

/// How one mesh changes shape.
struct Deformer {
    glm::dvec3 pivot{0};       ///< What was taken off the file's positions, to keep the mesh's small.
    std::vector<Point> rest{}; ///< Empty if it never does.
    std::vector<std::vector<Point>> morphs{};
    std::vector<Influence> influences{};
};

/// What moves one object.
struct Attachment {
    std::size_t node = 0;
    std::optional<std::size_t> skin{};
};

/// Every index in it must be in range.
struct Rig {
    glm::dvec3 origin{0}; ///< The point of the file that is posed at (0, 0, 0).
    std::vector<Node> nodes{};
    std::vector<std::size_t> order{}; ///< Of all the nodes, parents first.
    std::vector<Track> tracks{};
    std::vector<Skin> skins{};
    std::vector<Deformer> deformers{};     ///< One for each mesh.
    std::vector<Attachment> attachments{}; ///< One for each object.

    void poseNodes(double seconds);
    /// Poses the nodes, then the objects.
    void animate(double seconds, Pose& pose);
};

} // namespace lacquer::scene
