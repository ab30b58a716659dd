#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>

namespace lacquer {

/// Right-handed, looking down its own -z, as glm's matrices are.
struct Camera {
    glm::vec3 position{0, 0, 5};
    glm::vec3 lookAt{0, 0, 0};
    glm::vec3 up{0, 1, 0};
    float fovDegrees = 45; ///< Vertical.
    float orthoHeight = 0; ///< Above 0, the camera is orthographic and sees this many units from bottom to top.
    /// Width over height. By default the view's; for a named camera, that of the first target that a callback draws
    /// with it.
    float aspect = 0;
    float nearPlane = 0.1F;
    float farPlane = 100;
    /// A host's own matrices, which replace those that the fields above would give.
    std::optional<glm::mat4> view{};
    std::optional<glm::mat4> projection{};
    /// Near is depth 1 and far is 0. Depth is cleared to 0, kept in floats, and every depth test is mirrored.
    bool reversedDepth = false;
    /// The projection gives clip z in [0, 1]. Callbacks then run under glClipControl, which the device must have.
    bool zeroToOneDepth = false;

    bool operator==(const Camera&) const = default;
};

/// A camera as it stands for one draw.
struct CameraState {
    glm::mat4 view{1};
    glm::mat4 projection{1}; ///< With `jitter`: draw with this one.
    glm::mat4 unjitteredProjection{1};
    glm::mat4 previousView{1};
    glm::mat4 previousProjection{1}; ///< Without jitter.
    glm::vec3 position{0};
    glm::vec2 jitter{0}; ///< How far the picture is shifted, in `uv`.
    float nearPlane = 0;
    float farPlane = 0;
    bool reversedDepth = false;
    bool zeroToOneDepth = false;
};

[[nodiscard]] glm::mat4 viewMatrix(const Camera& camera);
/// `aspect` is width over height.
[[nodiscard]] glm::mat4 projectionMatrix(const Camera& camera, float aspect);

} // namespace lacquer
