#pragma once

// A bound on what a reduced clip's error does between two times at which it was measured.

#include "animation/body.hpp"

#include <array>

namespace lacquer::animation {

/// For a number, a vector or a matrix over a piece of time, which counts as lasting 1: bounds on the norms of its value
/// and of its first two derivatives.
struct Bounds {
    double size = 0;
    double slope = 0;
    double bend = 0;
};

/// The same for something that both clips have.
struct Compared {
    Bounds either{}; ///< These hold for each of the two.
    Bounds gap{};    ///< These hold for their difference.
};

/// While neither clip passes a key, the error of each point is a smooth vector. It strays from the straight line
/// between its ends by at most an eighth of its second derivative, and that line is longest at an end. The second
/// derivative is bounded by carrying each track's bounds down the tree, with the product rule.
class Bulge {
public:
    /// Both clips have the same tracks. They and the body must outlive this.
    Bulge(const Body& body, const Clip& source, const Clip& reduced);

    /// In metres: between these times, no error exceeds the worst at the two of them by more. No track may have a key
    /// in between, or jump at `to`. It is infinite if the piece must be cut before anything can be said.
    [[nodiscard]] double between(double from, double to);

private:
    /// From the least to the most.
    using Range = glm::dvec2;

    struct Node {
        std::array<std::vector<Compared>, 4> numbers; ///< By property, each of its numbers.
        std::array<Range, 3> scaleSizes{};            ///< In the source, along each axis.
        // These are of its matrix in the world.
        Compared linear{};
        double shiftBend = 0; ///< Of the gap in its translation.
        Bounds inverse{};     ///< Of the source's linear part, if `least` keeps clear of 0.
        Range least{};        ///< What `leastScale` gives for it, times that of each node above it.
    };

    /// What one bone carries of a part.
    struct Load {
        std::size_t node = 0;
        double radius = 0;  ///< Before morphing, in the bone's space.
        double stretch = 0; ///< Of its inverse bind matrix.
    };
    struct Reach {
        std::size_t node = 0;
        std::vector<Load> loads{};
        std::vector<double> morphs{}; ///< The furthest that each target moves a point.
    };

    /// A track's numbers at the start, the middle and the end of a piece, and a bound on their third derivatives.
    struct Arc {
        std::array<std::vector<double>, 3> values;
        std::vector<double> third;

        void set(const gltf::Track& track, double from, double to);
        [[nodiscard]] glm::dvec3 at(std::size_t number) const;
    };

    [[nodiscard]] static Reach reachOf(const Part& part);
    void boundTrack(std::size_t track, double from, double to);
    void place(std::size_t index);
    [[nodiscard]] double shellBend(std::size_t index) const;
    [[nodiscard]] double partBend(const Reach& reach) const;

    const Body& body_;
    std::array<const Clip*, 2> clips_;
    std::vector<bool> changed_; ///< For each track.
    std::vector<double> peaks_;
    std::vector<std::size_t> moved_; ///< Parents first.
    std::vector<Node> nodes_;
    std::vector<Reach> reaches_;
    std::array<Arc, 2> arcs_;
};

} // namespace lacquer::animation
