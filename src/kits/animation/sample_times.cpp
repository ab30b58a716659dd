#include "animation/sample_times.hpp"

#include "animation/drop_keys.hpp"

#include <algorithm>

namespace lacquer::animation {
namespace {

double angleBetween(const glm::dquat& a, const glm::dquat& b) {
    return 4 * std::asin(std::min(glm::length(a - b), glm::length(a + b)) / 2);
}

/// How much a track bends the paths of the points that it moves: an angle, or a share of a size.
double turnBetween(const gltf::Track& track, double from, double to) {
    const Curve& curve = track.curve;
    if (curve.interpolation == Interpolation::Step || curve.times.size() == 1) return 0;
    const Curve::Place start = curve.placeOf(from);
    const Curve::Place end = curve.placeOf(to);
    if (track.property == gltf::Property::Rotation)
        return angleBetween(gltf::rotationAt(curve, start), gltf::rotationAt(curve, end)) +
               4 * sagBetween(track, from, to);
    double most = 0;
    for (std::size_t axis = 0; axis < 3 && track.property == gltf::Property::Scale; ++axis) {
        const double a = curve.at(start, axis);
        const double b = curve.at(end, axis);
        if (a != b) most = std::max(most, 2 * std::abs(a - b) / (std::abs(a) + std::abs(b)));
    }
    return most;
}

std::vector<double> keyTimes(const Clip& clip) {
    std::vector<double> times;
    for (const gltf::Track& track : clip) {
        const std::vector<double>& own = track.curve.times;
        times.insert(times.end(), own.begin(), own.end());
        for (std::size_t key = 1; key < own.size(); ++key)
            if (jumpsAt(track.curve, key))
                times.push_back(
                    std::max<double>(own.front(), std::nextafter(static_cast<float>(own[key]), -HUGE_VALF)));
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

} // namespace

double sagBetween(const gltf::Track& track, double from, double to) {
    const Curve& curve = track.curve;
    if (curve.interpolation != Interpolation::Smooth) return 0;
    const bool isRotation = track.property == gltf::Property::Rotation;
    const std::size_t width = curve.width();
    std::vector<double> values(4 * width);
    for (std::size_t third = 0; third < 4; ++third)
        valueAt(curve, isRotation, curve.placeOf(glm::mix(from, to, static_cast<double>(third) / 3)),
                {&values[third * width], width});
    // A line strays by at most an eighth of the second derivative, which is largest at an end.
    double sum = 0;
    for (std::size_t i = 0; i < width; ++i) {
        const double early = values[i] - 2 * values[width + i] + values[2 * width + i];
        const double late = values[width + i] - 2 * values[2 * width + i] + values[3 * width + i];
        sum += std::pow(std::max(std::abs(2 * early - late), std::abs(2 * late - early)) * 9 / 8, 2);
    }
    return std::sqrt(sum) * (isRotation ? 2 : 1);
}

std::vector<double> sampleTimes(const gltf::Tree& tree, const Clip& clip, std::span<const double> sagWeights) {
    constexpr double mostTurn = 0.2;
    constexpr double mostParts = 256;
    std::vector<std::size_t> order = tree.order;
    const std::vector<bool> moved = movedNodes(tree, {&clip, 1});
    std::erase_if(order, [&](std::size_t node) { return !moved[node]; });

    const std::vector<double> keys = keyTimes(clip);
    std::vector<double> times{keys.front()};
    std::vector<glm::dvec2> sums(tree.nodes.size()); // Of turns and of sags.
    for (std::size_t key = 1; key < keys.size(); ++key) {
        const double from = keys[key - 1];
        const double to = keys[key];
        for (const std::size_t node : order) sums[node] = {0, 0};
        bool curved = false;
        for (std::size_t index = 0; const gltf::Track& track : clip) {
            sums[track.node].x += turnBetween(track, from, to);
            if (!sagWeights.empty() && sagWeights[index] > 0)
                sums[track.node].y += sagWeights[index] * sagBetween(track, from, to);
            curved = curved || track.curve.interpolation == Interpolation::Smooth;
            ++index;
        }
        double parts = curved ? 2 : 1;
        for (const std::size_t node : order) {
            if (const auto parent = tree.nodes[node].parent) sums[node] += sums[*parent];
            parts = std::max({parts, sums[node].x / mostTurn, std::sqrt(sums[node].y)});
        }
        const int count = static_cast<int>(std::ceil(std::min(mostParts, parts)));
        for (int part = 1; part < count; ++part)
            if (const double time = static_cast<float>(from + (to - from) * part / count);
                time > times.back() && time < to)
                times.push_back(time);
        times.push_back(to);
    }
    return times;
}

} // namespace lacquer::animation
