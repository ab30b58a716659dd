#pragma once

// An effect as it is played: its elements, and those of the effects inside it, with all that can be worked out ahead.

#include "particles/mesh.hpp"
#include "particles/motion.hpp"
#include "particles/textures.hpp"

#include <lacquer/particles.hpp>

#include <algorithm>
#include <limits>

namespace lacquer::particles {

inline constexpr double forever = std::numeric_limits<double>::infinity();
/// A moving emitter's path is followed in at most this many straight steps over the life of its particles.
inline constexpr int pathSteps = 64;

/// An element's `overLife` at one age. It takes three texels of the records.
struct LifeSample {
    glm::vec3 shift{0};
    float turns = 0;   ///< About z.
    glm::vec4 tint{1}; ///< Linear, with straight alpha.
    glm::vec4 scale{1};
};

/// The most that one instance can need of a node in one frame.
struct Needs {
    std::size_t particles = 0;
    std::size_t runs = 0;
    std::size_t frames = 0;
    std::size_t placements = 0;
    std::size_t ribbonPoints = 0;
};

struct Node {
    ElementDesc desc{};                  ///< The file as a whole is a group.
    std::vector<std::size_t> children{}; ///< In the tree's `nodes`.
    std::uint32_t salt = 0;              ///< Keeps its random numbers apart from its siblings'.
    bool loops = false;                  ///< It starts again after its `duration`.
    std::size_t rank = 0;                ///< Those of a lower rank are drawn first.
    std::shared_ptr<const Sprite> sprite{};
    std::shared_ptr<const Mesh> mesh{};

    // `finishTree` works out the rest.

    double duration = forever;
    double busySeconds = 0; ///< From its start until it and its children begin nothing more.
    double tailSeconds = 0; ///< How much longer what they began can be seen.
    std::optional<glm::mat4> stillTransform{};
    std::optional<glm::vec4> stillTint{};
    glm::ivec2 sheet{1};
    motion::Emitter emitter{};
    double pathStepSeconds = 0;
    std::vector<glm::vec3> tints{}; ///< Linear. There is at least one.
    std::vector<LifeSample> life{}; ///< At even steps from birth to death. There are at least two.
    Needs needs{};

    [[nodiscard]] bool isDrawn() const { return sprite || mesh; }
    /// Linear, with straight alpha, at that time on its clock.
    [[nodiscard]] glm::vec4 tintAt(double seconds) const;

    /// At that share of a life, from 0 to 1.
    [[nodiscard]] LifeSample lifeAt(float share) const {
        const float place = motion::min(motion::max(share, 0), 1) * static_cast<float>(life.size() - 1);
        const int index = std::min(static_cast<int>(place), static_cast<int>(life.size()) - 2);
        const LifeSample& from = life[index];
        const LifeSample& to = life[index + 1];
        const float way = place - static_cast<float>(index);
        return {glm::mix(from.shift, to.shift, way), glm::mix(from.turns, to.turns, way),
                glm::mix(from.tint, to.tint, way), glm::mix(from.scale, to.scale, way)};
    }
};

struct Tree {
    std::vector<Node> nodes; ///< The root is the first, and parents come before their children.
};

/// Works out the rest of each node, and gives the load of one instance. Throws Error if that is past the limits.
Load finishTree(Tree& tree);

/// As in "5000000 particles at once, and the limit is 4000000". Empty if the load is within the limits.
[[nodiscard]] std::string excessOf(const Load& load);

} // namespace lacquer::particles
