#pragma once

// A file's nodes, skins and animations, with the meanings that glTF 2.0 gives them. Every index that is read is in
// range.

#include <gltf/document.hpp>
#include <lacquer/curve.hpp>

#include <glm/gtc/quaternion.hpp>

namespace lacquer::gltf {

/// It is placed in doubles, since a float is a whole unit coarse at map coordinates.
struct Node {
    std::optional<std::size_t> parent{};
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};
    std::optional<glm::dmat4> matrix{}; ///< Instead of those three.
    std::vector<double> weights{};      ///< Of its mesh's morph targets.
    glm::dmat4 world{1};                ///< As last placed.

    /// From its space to its parent's.
    [[nodiscard]] glm::dmat4 local() const;
};

struct Tree {
    std::vector<Node> nodes{};
    std::vector<std::size_t> order{}; ///< Of all the nodes, parents first.

    /// Sets each node's `world`.
    void place(const glm::dmat4& root = glm::dmat4(1));
};

/// At rest, and placed.
[[nodiscard]] Tree readTree(const Document& document);
/// The nodes of the file's default scene, or all of them if it has no scenes, parents first.
[[nodiscard]] std::vector<std::size_t> shownNodes(const Document& document, const Tree& tree);

struct Skin {
    std::vector<std::size_t> joints{};
    std::vector<glm::dmat4> inverseBinds{};
};
[[nodiscard]] std::vector<Skin> readSkins(const Document& document);

struct Influence {
    std::size_t point = 0;
    std::size_t joint = 0; ///< In a skin, which may lack it: see `requireJoints`.
    float weight = 0;      ///< Those of one point add up to 1.
};
/// In the order of their points, of which the primitive has `count`.
[[nodiscard]] std::vector<Influence> readInfluences(const Document& document, const Entry& primitive,
                                                    std::size_t count);
/// Throws Error if the primitive's influences name a joint that the skin lacks.
void requireJoints(std::span<const Influence> influences, const Entry& primitive, const Entry& skin);

/// One attribute of a primitive or a morph target, which must have `count` elements.
[[nodiscard]] std::vector<double> readAttribute(const Document& document, const Entry& reference, std::size_t width,
                                                std::size_t count);

enum class Property : std::uint8_t { Translation, Rotation, Scale, Weights };

struct Track {
    std::size_t node = 0;
    Property property = Property::Translation;
    Curve curve{};           ///< A rotation is x, y, z, w.
    std::size_t channel = 0; ///< Its index in the animation's `channels`.
};

/// Those of an item of `animations`, less the channels of extensions.
[[nodiscard]] std::vector<Track> readTracks(const Document& document, const Entry& animation, const Tree& tree);

/// A unit quaternion. Between linear keys it turns evenly, the short way round.
[[nodiscard]] glm::dquat rotationAt(const Curve& curve, const Curve::Place& place);
/// Gives the track's property of the node its value at that time.
void play(const Track& track, double seconds, Node& node);

} // namespace lacquer::gltf
