#include "render/cameras.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <array>

namespace lacquer {

glm::mat4 viewMatrix(const Camera& camera) {
    if (camera.view) return *camera.view;
    const glm::vec3 ahead =
        camera.lookAt == camera.position ? glm::vec3(0, 0, -1) : glm::normalize(camera.lookAt - camera.position);
    glm::vec3 up = camera.up;
    if (glm::length(glm::cross(ahead, up)) < 1e-6F)
        up = std::abs(ahead.z) < 0.5F ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0);
    return glm::lookAtRH(camera.position, camera.lookAt == camera.position ? camera.position + ahead : camera.lookAt,
                         up);
}

glm::mat4 projectionMatrix(const Camera& camera, float aspect) {
    if (camera.projection) return *camera.projection;
    if (camera.aspect > 0) aspect = camera.aspect;
    const float first = camera.reversedDepth ? camera.farPlane : camera.nearPlane;
    const float last = camera.reversedDepth ? camera.nearPlane : camera.farPlane;
    const float top = camera.orthoHeight / 2;
    if (top > 0)
        return (camera.zeroToOneDepth ? glm::orthoRH_ZO<float> : glm::orthoRH_NO<float>)(-top * aspect, top * aspect,
                                                                                         -top, top, first, last);
    return (camera.zeroToOneDepth ? glm::perspectiveRH_ZO<float>
                                  : glm::perspectiveRH_NO<float>)(glm::radians(camera.fovDegrees), aspect, first, last);
}

namespace render {
namespace {

float halton(unsigned index, unsigned base) {
    float result = 0;
    for (float weight = 1; index > 0; index /= base) {
        weight /= static_cast<float>(base);
        result += weight * static_cast<float>(index % base);
    }
    return result;
}

glm::vec3 eyeOf(const glm::mat4& view) { return glm::inverse(view)[3]; }

} // namespace

glm::vec2 jitterFor(int frame, Extent size) {
    const unsigned index = static_cast<unsigned>(frame) % 8 + 1;
    return (glm::vec2(halton(index, 2), halton(index, 3)) - 0.5F) / glm::vec2(size.width, size.height);
}

void CameraTrack::update(const Camera& camera, float aspect, glm::vec2 jitter, std::uint64_t serial) {
    const glm::mat4 view = viewMatrix(camera);
    const glm::mat4 projection = projectionMatrix(camera, aspect);
    if (serial != serial_) {
        state_.previousView = serial_ == 0 ? view : state_.view;
        state_.previousProjection = serial_ == 0 ? projection : state_.unjitteredProjection;
    }
    serial_ = serial;
    state_.view = view;
    state_.unjitteredProjection = projection;
    state_.projection =
        jitter == glm::vec2(0) ? projection : glm::translate(glm::mat4(1), glm::vec3(2.0F * jitter, 0)) * projection;
    state_.position = camera.view ? eyeOf(view) : camera.position;
    state_.jitter = jitter;
    state_.nearPlane = camera.nearPlane;
    state_.farPlane = camera.farPlane;
    state_.reversedDepth = camera.reversedDepth;
    state_.zeroToOneDepth = camera.zeroToOneDepth;
}

CameraState CameraTrack::cubeFace(int face) const {
    constexpr std::array<glm::vec3, 6> ups{{{0, -1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}, {0, -1, 0}}};
    glm::vec3 ahead(0);
    ahead[face / 2] = face % 2 == 0 ? 1 : -1;
    const auto from = [&](const glm::vec3& eye) { return glm::lookAtRH(eye, eye + ahead, ups[face]); };
    CameraState state = state_;
    state.view = from(state_.position);
    state.previousView = from(eyeOf(state_.previousView));
    state.jitter = {};
    state.projection = state.unjitteredProjection = state.previousProjection =
        projectionMatrix({.fovDegrees = 90,
                          .nearPlane = state.nearPlane,
                          .farPlane = state.farPlane,
                          .reversedDepth = state.reversedDepth,
                          .zeroToOneDepth = state.zeroToOneDepth},
                         1);
    return state;
}

} // namespace render
} // namespace lacquer
