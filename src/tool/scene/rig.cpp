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
        if (span_ > 0 && track.interpolation != Interpolation::Step)
            share_ = static_cast<float>((time - track.times[from_]) / span_);
    }

    [[nodiscard]] float number(std::size_t component) const {
        const float t = share_;
        if (track_.interpolation != Interpolation::CubicSpline)
            return glm::mix(stored(from_, component), stored(to_, component), t);
        const std::size_t width = track_.values.size() / track_.times.size() / 3;
        const float s = 1 - t;
        return s * s *
                   ((1 + 2 * t) * stored(from_, width + component) + t * span_ * stored(from_, 2 * width + component)) +
               t * t * ((1 + 2 * s) * stored(to_, width + component) - s * span_ * stored(to_, component));
    }

    [[nodiscard]] glm::vec3 vector() const { return {number(0), number(1), number(2)}; }

    [[nodiscard]] glm::quat rotation() const {
        if (track_.interpolation != Interpolation::Linear) return {number(3), number(0), number(1), number(2)};
        const auto key = [&](std::size_t at) {
            return glm::normalize(glm::quat(stored(at, 3), stored(at, 0), stored(at, 1), stored(at, 2)));
        };
        return glm::slerp(key(from_), key(to_), share_);
    }

private:
    [[nodiscard]] float stored(std::size_t key, std::size_t offset) const {
        return track_.values[key * (track_.values.size() / track_.times.size()) + offset];
    }

    const Track& track_;
    std::size_t from_ = 0;
    std::size_t to_ = 0;
    float span_ = 0;
    float share_ = 0;
};

void play(const Track& track, double seconds, Node& node) {
    const Between at(track, seconds);
    switch (track.property) {
    case Property::Translation: node.translation = at.vector(); break;
    case Property::Rotation: node.rotation = at.rotation(); break;
    case Property::Scale: node.scale = at.vector(); break;
    case Property::Weights:
        for (std::size_t i = 0; i < node.weights.size(); ++i) node.weights[i] = at.number(i);
        break;
    }
}

glm::mat4 localMatrix(const Node& node) {
    if (node.matrix) return *node.matrix;
    return glm::scale(glm::translate(glm::mat4(1), node.translation) * glm::mat4_cast(glm::normalize(node.rotation)),
                      node.scale);
}

void morph(std::vector<Point>& points, const std::vector<Point>& offsets, float weight) {
    if (weight == 0) return;
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i].position += weight * offsets[i].position;
        points[i].normal += weight * offsets[i].normal;
    }
}

void bend(std::vector<Point>& points, const std::vector<Influence>& influences, const Skin& skin,
          const std::vector<Node>& nodes) {
    std::vector<std::pair<glm::mat4, glm::mat3>> joints(skin.joints.size());
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const glm::mat4 matrix = nodes[skin.joints[i]].world * skin.inverseBinds[i];
        joints[i] = {matrix, normalMatrix(matrix)};
    }
    std::vector<Point> bent(points.size());
    for (const auto& [point, joint, weight] : influences) {
        bent[point].position += weight * glm::vec3(joints[joint].first * glm::vec4(points[point].position, 1));
        bent[point].normal += weight * (joints[joint].second * points[point].normal);
    }
    points = std::move(bent);
}

} // namespace

void Rig::poseNodes(double seconds) {
    for (const Track& track : tracks) play(track, seconds, nodes[track.node]);
    for (const std::size_t index : order) {
        Node& node = nodes[index];
        node.world = node.parent ? nodes[*node.parent].world * localMatrix(node) : localMatrix(node);
    }
}

void Rig::animate(double seconds, Pose& pose) {
    poseNodes(seconds);
    for (std::size_t index = 0; index < attachments.size(); ++index) {
        const auto& [node, skin] = attachments[index];
        Object& object = pose.objects[index];
        const Deformer& deformer = deformers[object.mesh];
        object.transform = skin ? glm::mat4(1) : nodes[node].world; // A skin's joints alone place it.
        object.deformed = deformer.rest;
        for (std::size_t i = 0; i < deformer.morphs.size(); ++i)
            morph(object.deformed, deformer.morphs[i], nodes[node].weights[i]);
        if (skin) bend(object.deformed, deformer.influences, skins[*skin], nodes);
    }
}

} // namespace lacquer::scene
