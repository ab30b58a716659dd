#include "scene/world.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace lacquer::scene {

float Bounds::radius() const { return empty() ? 0 : glm::distance(low, high) / 2; }

void Bounds::add(const glm::vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
}

void Bounds::add(const Bounds& box, const glm::mat4& transform) {
    if (box.empty()) return;
    for (const float x : {box.low.x, box.high.x})
        for (const float y : {box.low.y, box.high.y})
            for (const float z : {box.low.z, box.high.z}) add(transform * glm::vec4(x, y, z, 1));
}

Bounds boundsOf(std::span<const Point> points) {
    Bounds bounds;
    for (const Point& point : points) bounds.add(point.position);
    return bounds;
}

glm::mat3 normalMatrix(const glm::mat4& transform) {
    // The cofactors are the inverse transpose times the determinant, and need no division.
    const glm::mat3 m(transform);
    const glm::mat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    const float size = glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
    return size > 0 ? cofactors * ((glm::dot(m[0], cofactors[0]) < 0 ? -3.0F : 3.0F) / size) : glm::mat3(1);
}

} // namespace lacquer::scene
