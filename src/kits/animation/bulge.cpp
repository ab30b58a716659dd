#include "animation/bulge.hpp"

#include "animation/drop_keys.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace lacquer::animation {
namespace {

Bounds operator+(const Bounds& a, const Bounds& b) { return {a.size + b.size, a.slope + b.slope, a.bend + b.bend}; }

Bounds operator*(const Bounds& a, const Bounds& b) {
    return {a.size * b.size, a.slope * b.size + a.size * b.slope,
            a.bend * b.size + 2 * a.slope * b.slope + a.size * b.bend};
}

Compared operator+(const Compared& a, const Compared& b) { return {a.either + b.either, a.gap + b.gap}; }

/// A'B' - AB is (A' - A)B' + A(B' - B).
Compared operator*(const Compared& a, const Compared& b) {
    return {a.either * b.either, a.gap * b.either + a.either * b.gap};
}

Compared still(double size) { return {{std::abs(size)}}; }

Bounds larger(const Bounds& a, const Bounds& b) {
    return {std::max(a.size, b.size), std::max(a.slope, b.slope), std::max(a.bend, b.bend)};
}

/// Of a vector with these two at right angles.
Bounds hypotenuse(const Bounds& a, const Bounds& b) {
    const auto length = [](double x, double y) { return std::sqrt(x * x + y * y); };
    return {length(a.size, b.size), length(a.slope, b.slope), length(a.bend, b.bend)};
}

template <class Join>
Compared joined(std::span<const Compared> numbers, Join join) {
    Compared all;
    for (const Compared& each : numbers) all = {join(all.either, each.either), join(all.gap, each.gap)};
    return all;
}

/// From a number's values at the start, the middle and the end, and a bound on its third derivative.
Bounds boundsOf(const glm::dvec3& values, double third) {
    const double bend = 4 * std::abs((values.x - values.y) + (values.z - values.y)) + third / 2;
    return {std::max(std::abs(values.x), std::abs(values.z)) + bend / 8, std::abs(values.z - values.x) + bend / 2,
            bend};
}

/// The least and the most that such a number's size can be.
glm::dvec2 sizesOf(const glm::dvec3& values, const Bounds& bounds) {
    const double nearest = values.x * values.z > 0 ? std::min(std::abs(values.x), std::abs(values.z)) : 0;
    return {std::max(nearest - bounds.bend / 8, 0.0), bounds.size};
}

/// A bound on the third derivative of a cubic quaternion, once it is normalised. At a unit vector, the second and third
/// derivatives of normalising are under 2 and 12.
double thirdOfNormalised(const Bounds& cubic, double third, double middleLength) {
    const double shortest = middleLength - cubic.slope / 2;
    if (!(shortest > 0)) return HUGE_VAL;
    const double slope = cubic.slope / shortest;
    return (third + 6 * slope * cubic.bend) / shortest + 12 * slope * slope * slope;
}

constexpr auto slotOf(gltf::Property property) { return static_cast<std::size_t>(property); }

} // namespace

void Bulge::Arc::set(const gltf::Track& track, double from, double to) {
    const Curve& curve = track.curve;
    const bool isRotation = track.property == gltf::Property::Rotation;
    const Curve::Place middle = curve.placeOf(std::midpoint(from, to));
    const double span = curve.times[middle.to] - curve.times[middle.from];
    const auto placeAt = [&](double share) {
        return Curve::Place{middle.from, middle.to, span > 0 ? middle.share + (share - 0.5) * (to - from) / span : 0};
    };
    for (std::size_t half = 0; half < 3; ++half) {
        values[half].resize(curve.width());
        valueAt(curve, isRotation, placeAt(static_cast<double>(half) / 2), values[half]);
    }
    third.assign(curve.width(), 0);

    if (curve.interpolation == Interpolation::Smooth) {
        Bounds whole;
        double thirdSquared = 0;
        double lengthSquared = 0;
        for (std::size_t i = 0; i < third.size(); ++i) {
            const auto cubic = [&](double share) { return curve.at(placeAt(share), i); };
            third[i] = 27 * std::abs(cubic(1) - cubic(0) - 3 * (cubic(2.0 / 3) - cubic(1.0 / 3)));
            if (!isRotation) continue;
            whole = hypotenuse(whole, boundsOf({cubic(0), cubic(0.5), cubic(1)}, third[i]));
            thirdSquared += third[i] * third[i];
            lengthSquared += cubic(0.5) * cubic(0.5);
        }
        if (isRotation) third.assign(4, thirdOfNormalised(whole, std::sqrt(thirdSquared), std::sqrt(lengthSquared)));
    } else if (isRotation) {
        // It follows a great circle, at an even speed.
        double chordSquared = 0;
        for (std::size_t i = 0; i < 4; ++i) chordSquared += std::pow(values[2][i] - values[0][i], 2);
        const double angle = 2 * std::asin(std::sqrt(chordSquared) / 2);
        third.assign(4, angle * angle * angle);
    }
}

glm::dvec3 Bulge::Arc::at(std::size_t number) const {
    return {values[0][number], values[1][number], values[2][number]};
}

Bulge::Bulge(const Body& body, const Clip& source, const Clip& reduced)
    : body_(body), clips_{&source, &reduced}, peaks_(peakScales(body.tree, source)), nodes_(body.tree.nodes.size()) {
    for (std::size_t track = 0; track < source.size(); ++track)
        changed_.push_back(source[track].curve != reduced[track].curve);
    const std::vector<bool> moved = movedNodes(body.tree, {&source, 1});
    for (const std::size_t index : body.tree.order) {
        const gltf::Node& rest = body.tree.nodes[index];
        const glm::dmat4 local = rest.local();
        Node& node = nodes_[index];
        node.numbers = {{{still(glm::length(glm::dvec3(local[3])))}, {still(1)}, {still(mostStretch(local))}, {}}};
        for (const double weight : rest.weights) node.numbers[slotOf(gltf::Property::Weights)].push_back(still(weight));
        node.scaleSizes.fill(Range(leastScale(rest)));
        place(index);
        if (moved[index]) moved_.push_back(index);
    }
    for (const Part& part : body.parts) reaches_.push_back(reachOf(part));
}

Bulge::Reach Bulge::reachOf(const Part& part) {
    Reach reach{.node = part.node, .morphs = std::vector<double>(part.shape->morphs.size())};
    std::map<std::size_t, Load> loads;
    for (const Patch& patch : part.shape->patches) {
        for (const auto& [target, furthest] : patch.morphs)
            reach.morphs[target] = std::max(reach.morphs[target], furthest);
        for (const std::size_t bone : patch.bones) {
            const glm::dmat4& bind = part.bones.inverseBinds[bone];
            if (!loads.contains(bone)) loads[bone] = {part.bones.joints[bone], 0, mostStretch(bind)};
            Load& load = loads[bone];
            const glm::dvec3 center = bind * glm::dvec4(patch.bounds.center, 1);
            load.radius = std::max(load.radius, glm::length(center) + load.stretch * patch.bounds.radius);
        }
    }
    for (const auto& [bone, load] : loads) reach.loads.push_back(load);
    return reach;
}

void Bulge::boundTrack(std::size_t track, double from, double to) {
    const auto& [index, property, curve, channel] = (*clips_[0])[track];
    if (property != gltf::Property::Weights && body_.tree.nodes[index].matrix) return;
    Arc& source = arcs_[0];
    Arc& reduced = arcs_[changed_[track] ? 1 : 0];
    source.set((*clips_[0])[track], from, to);
    if (changed_[track]) reduced.set((*clips_[1])[track], from, to);
    const double agreement =
        std::inner_product(source.values[1].begin(), source.values[1].end(), reduced.values[1].begin(), 0.0);
    const double sign = property == gltf::Property::Rotation && agreement < 0 ? -1 : 1;

    std::vector<Compared>& numbers = nodes_[index].numbers[slotOf(property)];
    numbers.resize(curve.width());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const Bounds own = boundsOf(source.at(i), source.third[i]);
        numbers[i] = {larger(own, boundsOf(reduced.at(i), reduced.third[i])),
                      changed_[track]
                          ? boundsOf(sign * reduced.at(i) - source.at(i), source.third[i] + reduced.third[i])
                          : Bounds{}};
        if (property == gltf::Property::Scale) nodes_[index].scaleSizes[i] = sizesOf(source.at(i), own);
    }
}

void Bulge::place(std::size_t index) {
    static const Node world{.numbers = {}, .linear = still(1), .inverse = {1}, .least = Range(1)};
    const std::optional<std::size_t> parent = body_.tree.nodes[index].parent;
    const Node& outer = parent ? nodes_[*parent] : world;
    Node& node = nodes_[index];

    const Compared translation = joined(node.numbers[slotOf(gltf::Property::Translation)], hypotenuse);
    const Compared scale = joined(node.numbers[slotOf(gltf::Property::Scale)], larger);
    Compared quaternion = joined(node.numbers[slotOf(gltf::Property::Rotation)], hypotenuse);
    quaternion.either.size = 1;
    const Compared rotation = quaternion * quaternion; // It turns v into q v q*.
    node.linear = outer.linear * rotation * scale;
    node.shiftBend = outer.shiftBend + (outer.linear * translation).gap.bend;

    const Range least = glm::min(node.scaleSizes[0], glm::min(node.scaleSizes[1], node.scaleSizes[2]));
    const double over = 1 / least.x;
    const double slope = scale.either.slope * over;
    node.least = outer.least * least;
    node.inverse = outer.inverse * rotation.either *
                   Bounds{over, slope * over, (2 * slope * slope + scale.either.bend * over) * over};
}

double Bulge::shellBend(std::size_t index) const {
    const Node& node = nodes_[index];
    const double smallest = smallestShellScale * peaks_[index];
    if (smallest == 0 || node.linear.gap.size == 0) return node.shiftBend;
    if (node.least.x > smallest) return node.shiftBend + body_.shells[index] * (node.linear.gap * node.inverse).bend;
    if (node.least.y <= smallest) return node.shiftBend + body_.shells[index] / smallest * node.linear.gap.bend;
    return HUGE_VAL; // The shell may change from one rule to the other.
}

// A skinned vertex's error is an average of those that its bones would give it.
double Bulge::partBend(const Reach& reach) const {
    Compared morph;
    for (std::size_t target = 0; target < reach.morphs.size(); ++target)
        morph =
            morph + nodes_[reach.node].numbers[slotOf(gltf::Property::Weights)][target] * still(reach.morphs[target]);
    double bend = 0;
    for (const auto& [index, radius, stretch] : reach.loads) {
        const Compared point = still(radius) + morph * still(stretch);
        bend = std::max(bend, nodes_[index].shiftBend + (nodes_[index].linear * point).gap.bend);
    }
    return bend;
}

double Bulge::between(double from, double to) {
    for (std::size_t track = 0; track < changed_.size(); ++track) boundTrack(track, from, to);
    double bend = 0;
    for (const std::size_t index : moved_) {
        place(index);
        if (!std::isfinite(nodes_[index].linear.either.bend)) return HUGE_VAL;
        bend = std::max(bend, shellBend(index));
    }
    for (const Reach& reach : reaches_) bend = std::max(bend, partBend(reach));
    return bend / 8;
}

} // namespace lacquer::animation
