#include "animation/reduce_clip.hpp"

#include "animation/drop_keys.hpp"
#include "animation/key_search.hpp"
#include "animation/parallel.hpp"
#include "animation/sample_times.hpp"

#include <lacquer/diagnostic.hpp>

#include <map>
#include <set>

namespace lacquer::animation {
namespace {

/// The share of the tolerance that the search may use at its samples. The rest is for what happens between them.
constexpr double sampledShare = 0.985;
/// The share that goes to drawing cubics as straight lines between samples, if there are any.
constexpr double sagShare = 0.06;
constexpr std::size_t timeBytes = sizeof(float);

std::size_t valueBytes(const Curve& curve, bool packed) {
    return (curve.values.size() + curve.slopes.size()) * (packed ? 2 : 4);
}

/// Whether it has two keys at one time, which glTF forbids and some exporters write.
bool jumps(const Curve& curve) { return std::ranges::adjacent_find(curve.times) != curve.times.end(); }

/// The miss of a node's morph weights: no vertex moves further than the sum of what each target moves it by.
Miss morphMiss(const Body& body, std::size_t node, const std::vector<double>& peakScales, double allowed) {
    std::vector<std::vector<std::pair<std::size_t, double>>> patches;
    patches.reserve(body.tree.nodes[node].weights.size());
    // A target may change only normals or colours, so each counts as moving something at least as far as a shell is
    // wide.
    for (std::size_t target = 0; target < body.tree.nodes[node].weights.size(); ++target)
        patches.push_back({{target, shellRadius}});
    for (const Part& part : body.parts) {
        if (part.node != node) continue;
        for (const Patch& patch : part.shape->patches) {
            if (patch.morphs.empty()) continue;
            double stretch = 0;
            for (const std::size_t bone : patch.bones)
                stretch =
                    std::max(stretch, peakScales[part.bones.joints[bone]] * mostStretch(part.bones.inverseBinds[bone]));
            for (auto& [target, furthest] : patches.emplace_back(patch.morphs)) furthest *= stretch;
        }
    }
    return [patches = std::move(patches), allowed](std::span<const double> difference) {
        double worst = 0;
        for (const auto& patch : patches) {
            double sum = 0;
            for (const auto& [target, furthest] : patch) sum += std::abs(difference[target]) * furthest;
            worst = std::max(worst, sum);
        }
        return worst / allowed;
    };
}

class ClipReducer {
public:
    ClipReducer(const Body& body, const Clip& source, const Attempt& attempt)
        : body_(body), source_(source), attempt_(attempt), exact_(source) {
        for (const gltf::Track& track : source) ++sharers_[track.curve.times];
    }

    std::vector<StoredCurve> run() {
        inParallel(exact_.size(), [&](std::size_t index) { exact_[index].curve = dropRedundantKeys(source_[index]); });
        for (std::size_t index = 0; index < exact_.size(); ++index)
            result_.push_back(
                {savesBytes(index, exact_[index].curve, false) ? exact_[index].curve : source_[index].curve});
        if (attempt_.toleranceMetres > 0) {
            joints_ = makeSkeleton(body_, exact_);
            reduceMorphs();
            reduceJoints();
        }
        keepDuration();
        return std::move(result_);
    }

private:
    /// Whether these keys, with times of their own, are smaller than keys at all the source's times, which tracks
    /// share.
    [[nodiscard]] bool savesBytes(std::size_t track, const Curve& curve, bool packed) const {
        const std::vector<double>& all = source_[track].curve.times;
        const std::size_t each = valueBytes(curve, packed) / curve.times.size();
        return curve.times.size() * (each + timeBytes) <= all.size() * each + all.size() * timeBytes / sharers_.at(all);
    }

    /// Each failed attempt leaves more of the tolerance spare.
    [[nodiscard]] double allowed() const {
        constexpr std::array<double, lastAttempt> shares{1, 0.99, 0.95, 0.8, 0.5};
        return attempt_.toleranceMetres * sampledShare * shares[attempt_.number];
    }

    void reduceMorphs() {
        Clip turning = exact_;
        std::erase_if(turning, [](const gltf::Track& track) {
            return track.property == gltf::Property::Weights || track.curve.times.size() == 1;
        });
        const std::vector<bool> moved = movedNodes(body_.tree, {&turning, 1});
        const std::vector<double> peaks = peakScales(body_.tree, exact_);
        inParallel(exact_.size(), [&](std::size_t index) {
            const gltf::Track& track = exact_[index];
            if (track.property != gltf::Property::Weights || body_.unknowable[track.node]) return;
            const bool moves = std::ranges::any_of(body_.parts, [&](const Part& part) {
                return part.node == track.node &&
                       std::ranges::any_of(part.bones.joints, [&](std::size_t node) { return moved[node]; });
            });
            // Cubics are compared at a few points between keys, which can miss a little.
            const double share =
                (moves ? morphShare : 1) * (track.curve.interpolation == Interpolation::Smooth ? 0.9 : 1);
            Curve curve = dropKeys(track.curve, false, morphMiss(body_, track.node, peaks, allowed() * share));
            if (savesBytes(index, curve, false)) result_[index] = {std::move(curve)};
        });
    }

    /// Whether straight lines would follow a cubic track in fewer bytes than it has.
    [[nodiscard]] bool linesAreSmaller(const TrackPlan& plan, double lever) const {
        const gltf::Track& track = exact_[plan.track];
        const std::vector<double>& times = track.curve.times;
        double lines = 1;
        for (std::size_t key = 1; key < times.size(); ++key)
            lines += std::sqrt(sagBetween(track, times[key - 1], times[key]) * lever / allowed());
        const std::size_t lineBytes = track.curve.width() * (plan.packed ? 2 : 4) + timeBytes;
        return 1.5 * lines * static_cast<double>(lineBytes) <
               static_cast<double>(valueBytes(track.curve, false) + times.size() * timeBytes);
    }

    void reduceJoints() {
        // The most by which 16 bits turn a rotation, and the share of the tolerance that this may take.
        constexpr double packingRadians = 6e-5;
        constexpr double packingShare = 0.25;
        std::vector<TrackPlan> plans;
        std::vector<double> sagWeights(exact_.size());
        Clip start = exact_;
        for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
            for (const std::optional<std::size_t> index : joints_[joint].tracks) {
                if (!index) continue;
                const auto& [node, property, curve, channel] = exact_[*index];
                if (jumps(curve) || body_.unknowable[node]) continue;
                const double lever = leverOf(joints_[joint], property);
                const TrackPlan plan{*index, joint,
                                     curve.interpolation == Interpolation::Step ? Freedom::Drop : Freedom::Any,
                                     property == gltf::Property::Rotation && attempt_.number < 3 &&
                                         lever * packingRadians < packingShare * allowed()};
                if (curve.interpolation == Interpolation::Smooth) {
                    if (!linesAreSmaller(plan, lever)) continue;
                    sagWeights[*index] = lever / (sagShare * allowed());
                }
                plans.push_back(plan);
            }
        }
        if (plans.empty()) return;

        const double metres = allowed() * (std::ranges::max(sagWeights) > 0 ? 1 - sagShare : 1);
        search(plans, start, sampleTimes(body_.tree, start, sagWeights), metres);
        if (planSharedTimes(plans, start)) search(plans, start, sampleTimes(body_.tree, start, sagWeights), metres);
    }

    /// Tracks that kept most of their keys are smaller with all of them, on times that they share. If that is worth a
    /// second search, it changes their plans, and gives them those keys to start from.
    bool planSharedTimes(std::vector<TrackPlan>& plans, Clip& start) const {
        double total = 0;
        double saved = 0;
        std::set<std::vector<double>> shared;
        for (TrackPlan& plan : plans) {
            const Curve& all = source_[plan.track].curve;
            const Curve& few = result_[plan.track].curve;
            const auto bytes = static_cast<double>(valueBytes(few, plan.packed) + few.times.size() * timeBytes);
            total += bytes;
            if (all.interpolation != Interpolation::Linear || jumps(all) || savesBytes(plan.track, few, plan.packed))
                continue;
            saved += bytes - static_cast<double>(valueBytes(all, plan.packed) +
                                                 (shared.insert(all.times).second ? all.times.size() * timeBytes : 0));
            plan.freedom = Freedom::Refit;
            start[plan.track].curve = all;
        }
        constexpr double worthwhile = 0.02;
        return saved > worthwhile * total;
    }

    /// Cuts the times into pieces, which bounds the memory and uses the cores.
    void search(const std::vector<TrackPlan>& plans, const Clip& start, const std::vector<double>& times,
                double metres) {
        std::vector<double> limits(times.size(), metres);
        for (const auto& [seconds, found] : attempt_.excesses) {
            const auto next = std::ranges::lower_bound(times, seconds) - times.begin();
            for (auto near = std::max<std::ptrdiff_t>(next - 1, 0); near <= next && near < std::ssize(times); ++near)
                limits[near] *= std::max(0.5, 0.97 * metres / found);
        }

        const std::size_t longest = std::clamp<std::size_t>((std::size_t{1} << 19) / joints_.size(), 64, 1536);
        const std::size_t gaps = times.size() - 1;
        std::vector<std::vector<Curve>> pieces((gaps + longest - 1) / longest);
        inParallel(pieces.size(), [&](std::size_t piece) {
            if (attempt_.cancel != nullptr && *attempt_.cancel) throw Error(Error::Cause::BadRequest, "cancelled");
            const std::size_t first = gaps * piece / pieces.size();
            const std::size_t count = gaps * (piece + 1) / pieces.size() - first + 1;
            pieces[piece] = searchKeys(joints_, start, plans, std::span(times).subspan(first, count),
                                       std::span(limits).subspan(first, count));
        });

        for (std::size_t index = 0; const TrackPlan& plan : plans) {
            gltf::Track joined = start[plan.track];
            joined.curve = {.interpolation = pieces.front()[index].interpolation};
            for (const std::vector<Curve>& piece : pieces) append(joined.curve, piece[index]);
            result_[plan.track] = {plan.freedom == Freedom::Refit ? joined.curve : dropRedundantKeys(joined),
                                   plan.packed};
            ++index;
        }
    }

    /// The piece starts with the curve's last key, though a quaternion may have the other sign.
    static void append(Curve& curve, const Curve& piece) {
        if (piece.times.size() == 1) return; // The track starts after it, or ends before it.
        double agreement = 0;
        for (std::size_t i = 0; i < curve.width(); ++i)
            agreement += curve.key(curve.times.size() - 1)[i] * piece.values[i];
        const std::size_t skipped = curve.times.empty() ? 0 : 1;
        curve.times.insert(curve.times.end(), piece.times.begin() + static_cast<std::ptrdiff_t>(skipped),
                           piece.times.end());
        for (const double number : std::span(piece.values).subspan(skipped * piece.width()))
            curve.values.push_back(agreement < 0 ? -number : number);
    }

    /// Players take a clip's length from its last key.
    void keepDuration() {
        double end = -HUGE_VAL;
        for (const gltf::Track& track : source_) end = std::max(end, track.curve.times.back());
        if (std::ranges::any_of(result_, [&](const StoredCurve& each) { return each.curve.times.back() == end; }))
            return;
        for (std::size_t index = 0; index < source_.size(); ++index) {
            if (source_[index].curve.times.back() != end) continue;
            Curve& curve = result_[index].curve; // It lost its last key, so it is a constant.
            curve.setKey(end, curve.at(end));
            return;
        }
    }

    const Body& body_;
    const Clip& source_;
    const Attempt& attempt_;
    Clip exact_;                                         ///< The source, less the keys that change nothing.
    std::map<std::vector<double>, std::size_t> sharers_; ///< How many tracks have each list of times.
    std::vector<Joint> joints_;
    std::vector<StoredCurve> result_;
};

} // namespace

std::vector<StoredCurve> reduceClip(const Body& body, const Clip& source, const Attempt& attempt) {
    return ClipReducer(body, source, attempt).run();
}

} // namespace lacquer::animation
