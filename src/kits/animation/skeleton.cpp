#include "animation/skeleton.hpp"

#include <algorithm>
#include <map>

namespace lacquer::animation {
namespace {

/// Where a node lies in the space of the nearest joint at or above it, or else in the world.
struct Anchor {
    std::optional<std::size_t> joint{};
    glm::dmat4 place{1};
};

Sphere placed(const Sphere& sphere, const glm::dmat4& place) {
    return {place * glm::dvec4(sphere.center, 1), sphere.radius * mostStretch(place)};
}

bool scalesEvenly(const glm::dmat3& matrix) { return mostStretch(matrix) <= 1.001 * leastStretch(matrix); }

/// For each bone, a capsule around the points that it moves, wherever weights of these sizes can morph them.
std::map<std::size_t, std::vector<Sphere>> boneCapsules(const Shape& shape, const std::vector<double>& peakWeights) {
    std::map<std::size_t, std::vector<Sphere>> spheres;
    for (const Patch& patch : shape.patches) {
        for (const std::uint32_t point : patch.points) {
            Sphere sphere{shape.points[point]};
            for (const auto& [target, furthest] : patch.morphs)
                sphere.radius += peakWeights[target] * glm::length(glm::dvec3(shape.morphs[target][point]));
            for (const gltf::Influence& influence : shape.influencesOf(point))
                spheres[influence.joint].push_back(sphere);
        }
    }
    for (auto& [bone, all] : spheres) all = capsuleAround(all);
    return spheres;
}

void addMeshProbes(const Body& body, const Clip& clip, const std::vector<gltf::Node>& nodes,
                   const std::vector<Anchor>& anchors, std::vector<Joint>& joints) {
    std::map<std::size_t, const Curve*> morphing;
    for (const gltf::Track& track : clip)
        if (track.property == gltf::Property::Weights && track.curve.times.size() > 1)
            morphing[track.node] = &track.curve;

    std::map<std::pair<const Shape*, std::vector<double>>, std::map<std::size_t, std::vector<Sphere>>> known;
    for (const Part& part : body.parts) {
        const bool morphs = morphing.contains(part.node);
        const std::vector<double>& weights = morphs ? morphing[part.node]->values : nodes[part.node].weights;
        std::vector<double> peaks(nodes[part.node].weights.size());
        for (std::size_t i = 0; i < weights.size(); ++i)
            peaks[i % peaks.size()] = std::max(peaks[i % peaks.size()], std::abs(weights[i]));
        const auto [capsules, isNew] = known.try_emplace({part.shape.get(), peaks});
        if (isNew) capsules->second = boneCapsules(*part.shape, peaks);

        std::vector<double> strictness(part.bones.joints.size(), 1);
        for (const Patch& patch : part.shape->patches)
            for (const std::size_t bone : patch.bones)
                if (morphs && !patch.morphs.empty()) strictness[bone] = 1 / (1 - morphShare);
        for (const auto& [bone, capsule] : capsules->second) {
            const auto& [joint, place] = anchors[part.bones.joints[bone]];
            for (const Sphere& sphere : capsule)
                if (joint)
                    joints[*joint].probes.push_back(
                        {placed(sphere, place * part.bones.inverseBinds[bone]), 0, strictness[bone]});
        }
    }
}

/// A joint that carries many things gets one capsule around them all, and one around their shells.
void mergeProbes(std::vector<Probe>& probes) {
    constexpr std::size_t mostProbes = 8;
    if (probes.size() <= mostProbes) return;
    std::vector<Probe> merged;
    for (const bool shells : {false, true}) {
        std::vector<Sphere> spheres;
        Probe widest;
        for (const Probe& probe : probes) {
            if ((probe.shell > 0) != shells) continue;
            spheres.push_back(probe.sphere);
            widest = {{}, std::max(widest.shell, probe.shell), std::max(widest.strictness, probe.strictness)};
        }
        if (spheres.empty()) continue;
        for (const Sphere& sphere : capsuleAround(spheres)) merged.push_back({sphere, widest.shell, widest.strictness});
    }
    probes = std::move(merged);
}

/// Each node is followed at once by all that are below it.
std::vector<std::size_t> depthFirst(const gltf::Tree& tree) {
    std::vector<std::vector<std::size_t>> children(tree.nodes.size());
    std::vector<std::size_t> waiting;
    for (const std::size_t node : tree.order)
        (tree.nodes[node].parent ? children[*tree.nodes[node].parent] : waiting).push_back(node);
    std::vector<std::size_t> order;
    while (!waiting.empty()) {
        order.push_back(waiting.back());
        waiting.pop_back();
        waiting.insert(waiting.end(), children[order.back()].begin(), children[order.back()].end());
    }
    return order;
}

} // namespace

std::vector<Joint> makeSkeleton(const Body& body, const Clip& clip) {
    std::vector<gltf::Node> nodes = body.tree.nodes;
    std::map<std::size_t, std::array<std::optional<std::size_t>, 3>> moving;
    for (std::size_t index = 0; const gltf::Track& track : clip) {
        play(track, 0, nodes[track.node]);
        if (track.curve.times.size() > 1 && track.property != gltf::Property::Weights && !nodes[track.node].matrix)
            moving[track.node][static_cast<std::size_t>(track.property)] = index;
        ++index;
    }

    const std::vector<double> peaks = peakScales(body.tree, clip);
    std::vector<Joint> joints;
    std::vector<Anchor> anchors(nodes.size());
    for (const std::size_t index : depthFirst(body.tree)) {
        const gltf::Node& node = nodes[index];
        const Anchor outer = node.parent ? anchors[*node.parent] : Anchor{};
        anchors[index] =
            moving.contains(index) ? Anchor{joints.size()} : Anchor{outer.joint, outer.place * node.local()};
        if (moving.contains(index)) {
            const bool grows = moving[index][static_cast<std::size_t>(gltf::Property::Scale)].has_value();
            joints.push_back({.parent = outer.joint,
                              .end = joints.size() + 1,
                              .before = outer.place,
                              .node = node,
                              .tracks = moving[index],
                              .peakScale = peaks[index],
                              .outerScale = node.parent ? peaks[*node.parent] : 1,
                              .rigid = !grows && scalesEvenly(outer.place) && scalesEvenly(node.local()) &&
                                       (!outer.joint || joints[*outer.joint].rigid)});
        }
        if (const auto& [joint, place] = anchors[index]; joint) {
            const double most = mostStretch(place);
            const double unevenness = most > 0 ? most / std::max(leastStretch(place), smallestShellScale * most) : 0;
            joints[*joint].probes.push_back({{place[3]}, body.shells[index] * unevenness});
        }
    }
    addMeshProbes(body, clip, nodes, anchors, joints);

    for (auto joint = joints.rbegin(); joint != joints.rend(); ++joint) {
        mergeProbes(joint->probes);
        for (const auto& [sphere, shell, strictness] : joint->probes)
            joint->reach = std::max(
                joint->reach, ((glm::length(sphere.center) + sphere.radius) * joint->peakScale + shell) * strictness);
        if (!joint->parent) continue;
        Joint& parent = joints[*joint->parent];
        parent.end = std::max(parent.end, joint->end);
        double offset = glm::length(joint->node.translation);
        if (const auto track = joint->tracks[static_cast<std::size_t>(gltf::Property::Translation)])
            for (const double number : clip[*track].curve.values) offset = std::max(offset, std::abs(number));
        parent.reach = std::max(parent.reach, joint->reach + offset * joint->outerScale +
                                                  glm::length(glm::dvec3(joint->before[3])) * parent.peakScale);
    }
    return joints;
}

double leverOf(const Joint& joint, gltf::Property property) {
    if (property == gltf::Property::Translation) return joint.outerScale;
    if (property == gltf::Property::Rotation || joint.peakScale == 0) return joint.reach;
    return joint.reach * joint.outerScale / joint.peakScale;
}

} // namespace lacquer::animation
