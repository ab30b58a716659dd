#include "scene/rig.hpp"

#include <algorithm>

namespace lacquer::scene {
namespace {

using gltf::Influence;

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
void bend(Object& object, const Deformer& deformer, const gltf::Skin& skin, const std::vector<gltf::Node>& nodes) {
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
    for (const auto& [tracks, period] : clips) {
        const double time = period > 0 ? seconds - period * std::floor(seconds / period) : 0;
        for (const gltf::Track& track : tracks) play(track, time, tree.nodes[track.node]);
    }
    tree.place(glm::translate(glm::dmat4(1), -origin));
}

void Rig::animate(double seconds, Pose& pose) {
    poseNodes(seconds);
    for (std::size_t index = 0; index < attachments.size(); ++index) {
        const auto& [node, skin] = attachments[index];
        Object& object = pose.objects[index];
        const Deformer& deformer = deformers[object.mesh];
        object.deformed = deformer.rest;
        for (std::size_t i = 0; i < deformer.morphs.size(); ++i)
            morph(object.deformed, deformer.morphs[i], static_cast<float>(tree.nodes[node].weights[i]));
        if (skin)
            bend(object, deformer, skins[*skin], tree.nodes);
        else
            object.transform = glm::translate(tree.nodes[node].world, deformer.pivot);
    }
}

} // namespace lacquer::scene
