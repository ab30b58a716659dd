#include <lacquer/particle_desc.hpp>

#include <glm/gtc/quaternion.hpp>

#include <limits>

namespace lacquer::particles {

glm::dvec3 Track::at(double seconds) const {
    if (!keys) return value;
    const Curve::Place place = keys->placeOf(seconds);
    if (keys->width() == 1) return glm::dvec3(keys->at(place, 0));
    return {keys->at(place, 0), keys->at(place, 1), keys->at(place, 2)};
}

glm::mat4 Pose::transformAt(double seconds) const {
    glm::mat4 transform(1);
    if (const glm::dvec3 angles = glm::radians(rotation.at(seconds)); angles != glm::dvec3(0)) {
        transform = glm::mat4_cast(glm::angleAxis(angles.y, glm::dvec3(0, 1, 0)) *
                                   glm::angleAxis(angles.x, glm::dvec3(1, 0, 0)) *
                                   glm::angleAxis(angles.z, glm::dvec3(0, 0, 1)));
    }
    const glm::vec3 factors = scale.at(seconds);
    for (int axis = 0; axis < 3; ++axis) transform[axis] *= factors[axis];
    transform[3] = glm::vec4(position.at(seconds), 1);
    return transform;
}

double ElementDesc::ownSeconds() const {
    constexpr double secondsAfterDeath = 1;
    return duration.value_or(on == On::Death ? secondsAfterDeath : std::numeric_limits<double>::infinity());
}

} // namespace lacquer::particles
