#include "viewer/orbit.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <numbers>

namespace lacquer::viewer {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

glm::vec3 turned(const glm::vec3& vector, float radians, const glm::vec3& axis) {
    return glm::mat3(glm::rotate(glm::mat4(1), radians, axis)) * vector;
}

/// The camera's own x (0) or y (1) axis, in the world.
glm::vec3 axisOf(const Camera& camera, int axis) { return glm::transpose(glm::mat3(viewMatrix(camera)))[axis]; }

} // namespace

Camera orbited(Camera camera, glm::vec2 drag) {
    constexpr float margin = 0.02F;
    const glm::vec3 up = glm::normalize(camera.up);
    glm::vec3 arm = camera.position - camera.lookAt;
    const float polar = std::acos(std::clamp(glm::dot(glm::normalize(arm), up), -1.0F, 1.0F));
    arm = turned(arm, std::clamp(polar + drag.y * pi, margin, pi - margin) - polar, axisOf(camera, 0));
    camera.position = camera.lookAt + turned(arm, -drag.x * pi, up);
    return camera;
}

Camera panned(Camera camera, glm::vec2 drag) {
    const float distance = glm::distance(camera.position, camera.lookAt);
    const float height =
        camera.orthoHeight > 0 ? camera.orthoHeight : 2 * distance * std::tan(glm::radians(camera.fovDegrees) / 2);
    const glm::vec3 shift = -height * (drag.x * axisOf(camera, 0) + drag.y * axisOf(camera, 1));
    camera.position += shift;
    camera.lookAt += shift;
    return camera;
}

Camera dollied(Camera camera, float notches) {
    const float factor = std::pow(0.9F, notches);
    if (camera.orthoHeight > 0) {
        camera.orthoHeight = std::max(camera.orthoHeight * factor, 1e-4F);
        return camera;
    }
    const glm::vec3 arm = (camera.position - camera.lookAt) * factor;
    const float distance = glm::length(arm);
    if (notches > 0 ? distance > camera.nearPlane : distance < camera.farPlane) camera.position = camera.lookAt + arm;
    return camera;
}

} // namespace lacquer::viewer
