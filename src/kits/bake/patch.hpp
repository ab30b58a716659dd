#pragma once

// The piece of the model that lies in one texel.

#include "bake/atlas.hpp"
#include "bake/raster.hpp"

namespace lacquer::bake {

/// A triangle of a receiver.
struct Facet {
    Outline outline{};
    std::array<glm::vec3, 3> corners{};
    std::array<glm::vec3, 3> normals{};
    glm::vec3 front{0};  ///< Its own unit normal, on the side of the corners' normals.
    float clearance = 0; ///< How far above it a ray must start, for rounding not to put it below.
    bool doubleSided = false;

    /// The weights of its corners at a point of the map.
    [[nodiscard]] glm::vec3 weightsAt(const glm::dvec2& point) const;
    [[nodiscard]] glm::vec3 positionAt(const glm::vec3& weights) const;
    /// Of unit length.
    [[nodiscard]] glm::vec3 normalAt(const glm::vec3& weights) const;
};

/// A point from which rays leave.
struct Spot {
    const Facet* facet = nullptr;
    glm::vec3 weights{0};
    glm::vec3 position{0}; ///< Where the weights put it, unless it had to be moved along the facet's plane.
};

class Patch {
public:
    /// Forgets the last texel, and with it its spots.
    void moveTo(std::span<const Surface> surfaces, const Sheet& sheet, std::size_t texel);

    /// As a share of the texel. Spots can be asked for only if it is above 0.
    [[nodiscard]] float area() const { return pieces_.empty() ? 0 : pieces_.back().areaSoFar; }
    /// Spreads the points of the unit square evenly over the patch.
    [[nodiscard]] Spot spotAt(const glm::vec2& square) const;
    /// The texel's middle if that is on the patch, or else the middle of its largest piece.
    [[nodiscard]] Spot middle() const;

private:
    /// A triangle within both the texel and a facet.
    struct Piece {
        std::size_t facet;
        std::array<glm::vec3, 3> corners; ///< As weights in the facet.
        float area;
        float areaSoFar;
    };

    glm::ivec2 texel_{0};
    std::vector<Facet> facets_;
    std::vector<Piece> pieces_;
};

} // namespace lacquer::bake
