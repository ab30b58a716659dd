#pragma once

// What one draw shows: a node, in all the instances of its effect. The shaders read these structs as they are.

#include "particles/tree.hpp"

namespace lacquer::particles {

/// A billboard, a decal or a model, in eight texels.
struct Placement {
    glm::mat4x3 transform;
    glm::mat4x3 lastTransform; ///< A frame earlier.
    glm::vec4 tint;
    float age = 0;
    float share = 0; ///< Of the time until its end; or of each second, if it has no end.
    float pick = 0;  ///< A random number from 0 to 1.
    float unused = 0;
};

/// One end of a ribbon's segment, in three texels.
struct RibbonPoint {
    glm::vec3 position;
    float width = 0;
    glm::vec3 axis;  ///< Along the ribbon if it faces the camera, and else across it.
    float share = 0; ///< Of its length, from 0 at the head.
    glm::vec4 tint;
};

struct Batch {
    const Node* node = nullptr;
    std::size_t instances = 0; ///< How many there is room for.
    std::vector<motion::Run> runs{};
    std::vector<glm::mat4x3> frames{};
    std::vector<Placement> placements{};
    std::vector<RibbonPoint> ribbonPoints{};

    [[nodiscard]] bool empty() const { return runs.empty() && placements.empty() && ribbonPoints.empty(); }
    [[nodiscard]] int particleCount() const { return runs.empty() ? 0 : runs.back().firstSlot + runs.back().count; }

    void clear() {
        runs.clear();
        frames.clear();
        placements.clear();
        ribbonPoints.clear();
    }

    /// So that no frame with that many instances allocates.
    void makeRoom(std::size_t count) {
        if (count <= instances) return;
        instances = std::max(count, instances + instances / 2);
        runs.reserve(instances * node->needs.runs);
        frames.reserve(instances * node->needs.frames);
        placements.reserve(instances * node->needs.placements);
        ribbonPoints.reserve(instances * node->needs.ribbonPoints);
    }
};

static_assert(sizeof(motion::Run) == 64 && sizeof(glm::mat4x3) == 48 && sizeof(Placement) == 128 &&
              sizeof(RibbonPoint) == 48 && sizeof(LifeSample) == 48);

} // namespace lacquer::particles
