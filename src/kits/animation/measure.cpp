#include "animation/measure.hpp"

#include "animation/parallel.hpp"
#include "animation/sample_times.hpp"

#include <utility>

namespace lacquer::animation {
namespace {

double frobenius(const glm::dmat3& m) { return std::sqrt(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2])); }

/// The longest that `shift + spread * v` is for any unit v. Each round can only lengthen it.
double furthestOnSphere(const glm::dvec3& shift, const glm::dmat3& spread) {
    double furthest = glm::length(shift);
    for (glm::dvec3 point : {shift, spread[0], spread[1], spread[2]}) {
        if (glm::dot(point, shift) < 0) point = -point;
        double length = 0;
        for (int round = 0; round < 32 && point * spread != glm::dvec3(0); ++round) {
            point = shift + spread * glm::normalize(point * spread);
            if (glm::length(point) < std::exchange(length, glm::length(point)) * (1 + 1e-6)) break;
        }
        furthest = std::max(furthest, length);
    }
    return furthest;
}

/// Both clips, posed at one time.
class Comparison {
public:
    Comparison(const Body& body, const Clip& source, const Clip& reduced)
        : body_(body), clips_{&source, &reduced}, trees_{body.tree, body.tree},
          moved_(movedNodes(body.tree, {&source, 1})), peaks_(peakScales(body.tree, source)) {
        std::vector<bool> needed = moved_;
        for (auto node = body.tree.order.rbegin(); node != body.tree.order.rend(); ++node)
            if (const auto parent = body.tree.nodes[*node].parent; parent && needed[*node]) needed[*parent] = true;
        for (std::size_t side = 0; side < 2; ++side) {
            std::erase_if(trees_[side].order, [&](std::size_t node) { return !needed[node]; });
            for (const gltf::Track& track : *clips_[side]) play(track, 0, trees_[side].nodes[track.node]);
        }
    }

    /// The error at that time, or `floor` if that is more.
    double errorAt(double seconds, double floor) {
        for (std::size_t side = 0; side < 2; ++side) {
            for (const gltf::Track& track : *clips_[side])
                if (track.curve.times.size() > 1) play(track, seconds, trees_[side].nodes[track.node]);
            trees_[side].place();
        }
        worst_ = floor;
        for (const std::size_t node : trees_[0].order)
            if (moved_[node]) measureShell(node);
        for (const Part& part : body_.parts) measurePart(part);
        return worst_;
    }

private:
    struct Bone {
        glm::dmat4 reduced;
        glm::dmat4 error; ///< The reduced matrix minus the source's.
        double errorStretch;
        double stretch;
    };

    [[nodiscard]] glm::dmat4 errorOf(std::size_t node) const {
        return trees_[1].nodes[node].world - trees_[0].nodes[node].world;
    }

    void measureShell(std::size_t node) {
        const glm::dmat4 error = errorOf(node);
        const glm::dmat3 world = trees_[0].nodes[node].world;
        const double smallest = smallestShellScale * peaks_[node];
        // The cheap test of the two is enough for most nodes.
        const bool large = 2 * std::abs(glm::determinant(world)) > smallest * std::pow(frobenius(world), 2) ||
                           leastStretch(world) > smallest;
        const glm::dmat3 toLocal =
            large ? glm::inverse(world) : glm::dmat3(smallest > 0 ? 1 / std::max(smallest, mostStretch(world)) : 0);
        const glm::dmat3 spread = glm::dmat3(error) * toLocal * body_.shells[node];
        if (glm::length(error[3]) + frobenius(spread) > worst_)
            worst_ = std::max(worst_, furthestOnSphere(error[3], spread));
    }

    void measurePart(const Part& part) {
        const std::vector<double>& weights = trees_[0].nodes[part.node].weights;
        const std::vector<double>& newWeights = trees_[1].nodes[part.node].weights;
        bones_.clear();
        for (std::size_t bone = 0; const std::size_t node : part.bones.joints) {
            const glm::dmat4& bind = part.bones.inverseBinds[bone++];
            const glm::dmat4 reduced = weights.empty() ? glm::dmat4(0) : trees_[1].nodes[node].world * bind;
            const glm::dmat4 error = errorOf(node) * bind;
            bones_.push_back({reduced, error, frobenius(error), frobenius(reduced)});
        }
        const Shape& shape = *part.shape;
        for (const Patch& patch : shape.patches) {
            double radius = patch.bounds.radius;
            double slip = 0;
            for (const auto& [target, furthest] : patch.morphs) {
                radius += std::abs(weights[target]) * furthest;
                slip += std::abs(newWeights[target] - weights[target]) * furthest;
            }
            const auto mayExceed = [&](std::size_t index) {
                const Bone& bone = bones_[index];
                return glm::length(bone.error * glm::dvec4(patch.bounds.center, 1)) + radius * bone.errorStretch +
                           slip * bone.stretch >
                       worst_;
            };
            if (std::ranges::none_of(patch.bones, mayExceed)) continue;

            for (const std::uint32_t point : patch.points) {
                glm::dvec4 place(shape.points[point], 1);
                glm::dvec4 slipped(0);
                for (const auto& [target, furthest] : patch.morphs) {
                    const glm::dvec4 offset(shape.morphs[target][point], 0);
                    place += weights[target] * offset;
                    slipped += (newWeights[target] - weights[target]) * offset;
                }
                glm::dvec4 error(0);
                for (const auto& [ignored, bone, weight] : shape.influencesOf(point)) {
                    error += double{weight} * (bones_[bone].error * place);
                    if (slip > 0) error += double{weight} * (bones_[bone].reduced * slipped);
                }
                worst_ = std::max(worst_, glm::length(error));
            }
        }
    }

    const Body& body_;
    std::array<const Clip*, 2> clips_;
    std::array<gltf::Tree, 2> trees_;
    std::vector<bool> moved_;
    std::vector<double> peaks_;
    std::vector<Bone> bones_;
    double worst_ = 0;
};

/// At each time and halfway to the next. Where the error is near its worst, at the quarters too.
Measurement measureAlong(Comparison comparison, std::span<const double> times, double limit) {
    constexpr double near = 0.9;
    Measurement found;
    const auto isNearWorst = [&](double seconds) {
        const double floor = near * std::min(found.worstMetres, limit);
        const double error = comparison.errorAt(seconds, floor);
        found.worstMetres = std::max(found.worstMetres, error);
        if (error > limit) found.excesses.push_back({seconds, error});
        return error > floor;
    };
    bool startIsNear = isNearWorst(times.front());
    for (std::size_t next = 1; next < times.size(); ++next) {
        const auto at = [&](double share) {
            return isNearWorst(static_cast<float>(glm::mix(times[next - 1], times[next], share)));
        };
        const bool middleIsNear = at(0.5);
        const bool endIsNear = at(1);
        if (startIsNear || middleIsNear) at(0.25);
        if (middleIsNear || endIsNear) at(0.75);
        startIsNear = endIsNear;
    }
    return found;
}

} // namespace

Measurement measure(const Body& body, const Clip& source, const Clip& reduced, double limitMetres) {
    if (source.empty()) return {};
    std::vector<double> times = sampleTimes(body.tree, source);
    for (const gltf::Track& track : reduced)
        times.insert(times.end(), track.curve.times.begin(), track.curve.times.end());
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());

    constexpr std::size_t timesEach = 512;
    const Comparison comparison(body, source, reduced);
    std::vector<Measurement> parts((times.size() + timesEach - 1) / timesEach);
    inParallel(parts.size(), [&](std::size_t part) {
        const auto rest = std::span<const double>(times).subspan(part * timesEach);
        parts[part] = measureAlong(comparison, rest.first(std::min(rest.size(), timesEach + 1)), limitMetres);
    });
    Measurement all;
    for (const Measurement& part : parts) {
        all.worstMetres = std::max(all.worstMetres, part.worstMetres);
        all.excesses.insert(all.excesses.end(), part.excesses.begin(), part.excesses.end());
    }
    return all;
}

} // namespace lacquer::animation
