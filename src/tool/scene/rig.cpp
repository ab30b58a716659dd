#include "scene/rig.hpp"

#include <algorithm>

namespace lacquer::scene {
namespace {

/// Where a time falls among a track's keys.
class Between {
public:
    Between(const Track& track, double seconds) : track_(track) {
        const double time = track.period > 0 ? seconds - track.period * std::floor(seconds / track.period) : 0;
        const auto later = static_cast<std::size_t>(std::ranges::upper_bound(track.times, time) - track.times.begin());
        from_ = later > 0 ? later - 1 : 0;
        to_ = std::min(later, track.times.size() - 1);
        span_ = track.times[to_] - track.times[from_];
        if (span_ > 0 && track.interpolation != Interpolation::Step) share_ = (time - track.times[from_]) / span_;
    }

    [[nodiscard]] double number(std::size_t component) const {
        const double t = share_;
        if (track_.interpolation != Interpolation::CubicSpline)
            return glm::mix(stored(from_, component), stored(to_, component), t);
        const std::size_t width = track_.values.size() / track_.times.size() / 3;
        const double s = 1 - t;
        return s * s *
                   ((1 + 2 * t) * stored(from_, width + component) + t * span_ * stored(from_, 2 * width + component)) +
               t * t * ((1 + 2 * s) * stored(to_, width + component) - s * span_ * stored(to_, component));
    }

    [[nodiscard]] glm::dvec3 vector() const { return {number(0), number(1), number(2)}; }

    [[nodiscard]] glm::dquat rotation() const {
        if (track_.interpolation != Interpolation::Linear) return {number(3), number(0), number(1), number(2)};
        const auto key = [&](std::size_t at) {
            return glm::normalize(glm::dquat(stored(at, 3), stored(at, 0), stored(at, 1), stored(at, 2)));
        };
        return glm::slerp(key(from_), key(to_), share_);
    }

private:
    [[nodiscard]] double stored(std::size_t key, std::size_t offset) const {
        return track_.values[key * (track_.values.size() / track_.times.size()) + offset];
    }

    const Track& track_;
    std::size_t from_ = 0;
    std::size_t to_ = 0;
    double span_ = 0;
    double share_ = 0;
};

void play(const Track& track, double seconds, Node& node) {
    const Between at(track, seconds);
    switch (track.property) {
    case Property::Translation: node.translation = at.vector(); break;
    case Property::Rotation: node.rotation = at.rotation(); break;
    case Property::Scale: node.scale = at.vector(); break;
    case Property::Weights:
        for (std::size_t i = 0; i < node.weights.size(); ++i) node.weights[i] = static_cast<float>(at.number(i));
        break;
    }
}

glm::dmat4 localMatrix(const Node& node) {
    if (node.matrix) return *node.matrix;
    return glm::scale(glm::translate(glm::dmat4(1), node.translation) * glm::mat4_cast(glm::normalize(node.rotation)),
                      node.scale);
}

void morph(std::vector<Point>& points, const std::vector<Point>& offsets, float weight) {
    if (weight == 0) return;
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i].position += weight * offsets[i].position;
        points[i].normal += weight * offsets[i].normal;
    }
}

/// Whether most of a skin's weight is on joints that mirror it.
bool isMirrored(const std::vector<Influence>& influences, const std::vector<glm::mat4>& joints) {
    std::vector<float> signs(joints.size());
    std::ranges::transform(joints, signs.begin(),
                           [](const glm::mat4& joint) { return glm::sign(glm::determinant(glm::dmat3(joint))); });
    double sum = 0;
    for (const Influence& influence : influences) sum += influence.weight * signs[influence.joint];
    return sum < 0;
}

/// A skin's joints alone place it. If they mirror it, the mirror goes into the object's transform, as a rigid object's
/// does, since that is what tells which way round its faces run.
void bend(Object& object, const Deformer& deformer, const Skin& skin, const std::vector<Node>& nodes) {
    std::vector<glm::mat4> joints(skin.joints.size());
    for (std::size_t i = 0; i < joints.size(); ++i)
        joints[i] = glm::translate(nodes[skin.joints[i]].world * skin.inverseBinds[i], deformer.pivot);
    object.transform = glm::scale(glm::mat4(1), {isMirrored(deformer.influences, joints) ? -1 : 1, 1, 1});
    std::vector<glm::mat3> turns;
    for (glm::mat4& joint : joints) {
        joint = object.transform * joint; // A mirror undoes itself.
        turns.push_back(normalMatrix(joint));
    }
    const std::vector<Point>& points = object.deformed;
    std::vector<Point> bent(points.size());
    for (const auto& [point, joint, weight] : deformer.influences) {
        bent[point].position += weight * glm::vec3(joints[joint] * glm::vec4(points[point].position, 1));
        bent[point].normal += weight * (turns[joint] * points[point].normal);
    }
    object.deformed = std::move(bent);
}

} // namespace

void Rig::poseNodes(double seconds) {
    for (const Track& track : tracks) play(track, seconds, nodes[track.node]);
    const glm::dmat4 root = glm::translate(glm::dmat4(1), -origin);
    for (const std::size_t index : order) {
        Node& node = nodes[index];
        node.world = (node.parent ? nodes[*node.parent].world : root) * localMatrix(node);
    }
}

void Rig::animate(double seconds, Pose& pose) {
    poseNodes(seconds);
    for (std::size_t index = 0; index < attachments.size(); ++index) {
        const auto& [node, skin] = attachments[index];
        Object& object = pose.objects[index];
        const Deformer& deformer = deformers[object.mesh];
        object.deformed = deformer.rest;
        for (std::size_t i = 0; i < deformer.morphs.size(); ++i)
            morph(object.deformed, deformer.morphs[i], nodes[node].weights[i]);
        if (skin)
            bend(object, deformer, skins[*skin], nodes);
        else
            object.transform = glm::translate(nodes[node].world, deformer.pivot);
    }
}

} // namespace lacquer::scene
