#include "animation/measure.hpp"

#include "animation/bulge.hpp"
#include "animation/parallel.hpp"
#include "animation/sample_times.hpp"

#include <numeric>

namespace lacquer::animation {
namespace {

double frobenius(const glm::dmat3& m) { return std::sqrt(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2])); }

/// The longest that `shift + spread * v` is for any unit v, or a trace more. Each multiplier above the square of the
/// matrix's stretch gives a bound, and Newton's method climbs to the best: Moré and Sorensen, "Computing a Trust Region
/// Step" (1983).
double furthestOnSphere(const glm::dvec3& shift, const glm::dmat3& spread) {
    const double distance = glm::length(shift);
    const double stretch = mostStretch(spread);
    if (stretch <= 1e-6 * distance) return distance + stretch;
    const glm::dmat3 square = glm::transpose(spread) * spread / (stretch * stretch);
    const glm::dvec3 pull = shift * spread / (stretch * stretch);
    double multiplier = 1.0001;
    for (int round = 0;; ++round) {
        const glm::dmat3 inverse = glm::inverse(glm::dmat3(multiplier) - square);
        const glm::dvec3 point = inverse * pull;
        const double length = glm::length(point);
        if (length < 1.001 || round == 16)
            return std::sqrt(distance * distance + stretch * stretch * (multiplier + glm::dot(pull, point)));
        multiplier += (length - 1) * length * length / glm::dot(point, inverse * point);
    }
}

/// Both clips, posed at one time.
class Comparison {
public:
    Comparison(const Body& body, const Clip& source, const Clip& reduced)
        : body_(body), clips_{&source, &reduced}, trees_{body.tree, body.tree},
          moved_(movedNodes(body.tree, {&source, 1})), peaks_(peakScales(body.tree, source)), least_(peaks_.size()) {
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
        for (const std::size_t node : trees_[0].order) {
            const gltf::Node& posed = trees_[0].nodes[node];
            least_[node] = leastScale(posed) * (posed.parent ? least_[*posed.parent] : 1);
            if (moved_[node]) measureShell(node);
        }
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
        const glm::dmat3 toLocal =
            least_[node] > smallest ? glm::inverse(world) : glm::dmat3(smallest > 0 ? 1 / smallest : 0);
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
    std::vector<double> least_; ///< For each node, the product of `leastScale` down to it.
    std::vector<Bone> bones_;
    double worst_ = 0;
};

/// Halves each piece of time until the errors at its ends, and the bulge between them, show that it hides nothing.
class Prover {
public:
    Prover(Comparison comparison, Bulge bulge, double toleranceMetres)
        : comparison_(std::move(comparison)), bulge_(std::move(bulge)),
          tolerance_(toleranceMetres > 0 ? toleranceMetres : HUGE_VAL) {}

    Measurement along(std::span<const double> times) {
        Sample start = sampleAt(times.front());
        for (const double seconds : times.subspan(1)) {
            const Sample end = sampleAt(seconds);
            cutsLeft_ = mostCuts;
            prove(start, end, HUGE_VAL);
            if (cutsLeft_ == 0) { // What cannot be proved counts as wrong.
                found_.excesses.push_back({seconds, tolerance_});
                break;
            }
            start = end;
        }
        return found_;
    }

private:
    /// The share of the tolerance that a sample may reach. The rest lets the halving end.
    static constexpr double sampleShare = 0.997;
    /// The worst error is found to within this share of the tolerance.
    static constexpr double precision = 0.01;
    /// Only at a jump does halving get this far.
    static constexpr double instantSeconds = 1e-9;
    static constexpr int mostCuts = 1 << 13;

    struct Sample {
        double seconds;
        double metres; ///< The error is no more than this.
    };

    Sample sampleAt(double seconds) {
        const double limit = sampleShare * tolerance_;
        const double metres = comparison_.errorAt(seconds, 0.9 * std::min(found_.worstMetres, limit));
        found_.worstMetres = std::max(found_.worstMetres, metres);
        if (metres > limit) found_.excesses.push_back({seconds, metres});
        return {seconds, metres};
    }

    /// `bulge` is what is known of the piece already.
    void prove(const Sample& start, const Sample& end, double bulge) {
        const double atEnds = std::max(start.metres, end.metres);
        const double middle = std::midpoint(start.seconds, end.seconds);
        if (atEnds > sampleShare * tolerance_ || cutsLeft_ == 0) return;
        if (end.seconds - start.seconds < instantSeconds || middle == start.seconds || middle == end.seconds) return;
        const double room = std::min(tolerance_, found_.worstMetres + precision * tolerance_) - atEnds;
        if (bulge > room) bulge = std::min(bulge, bulge_.between(start.seconds, end.seconds));
        if (bulge <= room) return;
        --cutsLeft_;
        const Sample between = sampleAt(middle);
        prove(start, between, bulge / 4);
        prove(between, end, bulge / 4);
    }

    Comparison comparison_;
    Bulge bulge_;
    double tolerance_;
    int cutsLeft_ = 0;
    Measurement found_;
};

} // namespace

Measurement measure(const Body& body, const Clip& source, const Clip& reduced, double toleranceMetres) {
    if (std::ranges::equal(source, reduced, {}, &gltf::Track::curve, &gltf::Track::curve)) return {};
    std::vector<double> times = sampleTimes(body.tree, source);
    for (const Clip* clip : {&source, &reduced}) {
        for (const gltf::Track& track : *clip) {
            const Curve& curve = track.curve;
            if (clip == &reduced) times.insert(times.end(), curve.times.begin(), curve.times.end());
            for (std::size_t key = 1; key < curve.times.size(); ++key)
                if (jumpsAt(curve, key)) times.push_back(std::nextafter(curve.times[key], -HUGE_VAL));
        }
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());

    constexpr std::size_t timesEach = 512;
    const Comparison comparison(body, source, reduced);
    const Bulge bulge(body, source, reduced);
    std::vector<Measurement> parts((times.size() + timesEach - 1) / timesEach);
    inParallel(parts.size(), [&](std::size_t part) {
        const auto rest = std::span<const double>(times).subspan(part * timesEach);
        parts[part] =
            Prover(comparison, bulge, toleranceMetres).along(rest.first(std::min(rest.size(), timesEach + 1)));
    });
    Measurement all;
    for (const Measurement& part : parts) {
        all.worstMetres = std::max(all.worstMetres, part.worstMetres);
        all.excesses.insert(all.excesses.end(), part.excesses.begin(), part.excesses.end());
    }
    return all;
}

} // namespace lacquer::animation
