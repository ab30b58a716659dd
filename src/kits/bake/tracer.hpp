#pragma once

#include "bake/surface.hpp"

#include <limits>
#include <optional>
#include <span>

struct RTCDeviceTy;
struct RTCSceneTy;

namespace lacquer::bake {

struct Ray {
    glm::vec3 origin{0};
    glm::vec3 direction{0}; ///< Of unit length.
    float length = std::numeric_limits<float>::infinity();
};

struct Hit {
    float distance = 0;
    glm::vec3 normal{0}; ///< Of the face's front, and of unit length.
};

/// Sends rays through surfaces, from any number of threads. The surfaces must outlive it.
class Tracer {
public:
    /// Throws Error if Embree fails.
    explicit Tracer(std::span<const Surface> surfaces);

    /// The share of light that gets from one end to the other. Both sides of a face stop it.
    [[nodiscard]] float transmittance(const Ray& ray) const;
    /// The first thing that lets no light through.
    [[nodiscard]] std::optional<Hit> firstSolid(const Ray& ray) const;

private:
    using Scene = std::unique_ptr<RTCSceneTy, void (*)(RTCSceneTy*)>;

    void check() const;

    std::unique_ptr<RTCDeviceTy, void (*)(RTCDeviceTy*)> device_;
    std::vector<Scene> scenes_;
};

} // namespace lacquer::bake
