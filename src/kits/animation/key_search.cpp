// A local search, which starts from the source's keys and never leaves the tolerance. It visits each track in turn,
// with the others held still. It tries dropping each key while refitting its neighbours, and moving each key. Keys are
// fitted to the error of the whole skeleton, so a limb's keys also make up for what its parents' miss.
//
// A key is dropped only if that raises the cost by less than a price. The price starts low and rises from round to
// round, so that the tolerance is spent wherever it buys the most, and not by whichever track comes first.

#include "animation/key_search.hpp"

#include "animation/drop_keys.hpp"
#include "animation/judge.hpp"

#include <algorithm>

namespace lacquer::animation {
namespace {

struct Key {
    std::size_t sample = 0;
    glm::dvec4 value{0};
};

/// The nearest quaternion in 16-bit numbers, favouring one of unit length, since not every player normalises it.
glm::dvec4 packedRotation(const glm::dvec4& rotation) {
    constexpr double steps = 32767;
    glm::dvec4 best{0};
    double least = HUGE_VAL;
    const glm::dvec4 exact = rotation * steps;
    const glm::dvec4 low = glm::floor(exact);
    for (int corner = 0; corner < 16; ++corner) {
        const glm::dvec4 whole = low + glm::dvec4(corner & 1, corner >> 1 & 1, corner >> 2 & 1, corner >> 3);
        const glm::dvec4 miss = whole - exact;
        const double lengthwise = glm::dot(miss, rotation);
        if (const double badness = glm::dot(miss, miss) + 8 * lengthwise * lengthwise; badness < least) {
            least = badness;
            best = whole;
        }
    }
    return glm::clamp(best / steps, -1.0, 1.0);
}

class TrackSearch {
public:
    TrackSearch(Judge& judge, const TrackPlan& plan, const gltf::Track& source, std::span<const double> times)
        : judge_(judge), plan_(plan), property_(source.property), times_(times) {
        const Curve& curve = source.curve;
        const Values& values = judge.values(plan.joint, property_);
        const auto sampleAt = [&](double seconds) {
            return std::min<std::size_t>(std::ranges::lower_bound(times, seconds) - times.begin(), times.size() - 1);
        };
        const std::size_t first = sampleAt(curve.times.front());
        const std::size_t last = sampleAt(curve.times.back());
        for (std::size_t sample = first; sample <= last; ++sample) {
            const bool isEnd = sample == first || sample == last;
            if (isEnd || curve.interpolation == Interpolation::Smooth ||
                std::ranges::binary_search(curve.times, times[sample]))
                keys_.push_back({sample, storable(values[sample])});
        }
    }

    /// Room that one visit needs, shared by all tracks.
    struct Scratch {
        Values values;
        Values trial;
        std::vector<Score> scores;
        std::vector<Score> trialScores;
        std::vector<Bowl> bowls;
    };

    /// Tells the judge of the first keys, whose rounding it has not seen.
    void start(Scratch& scratch) {
        judge_.focus(plan_.joint, property_);
        for (std::size_t sample = 0; sample < times_.size(); ++sample)
            scratch.values[sample] = (sample < keys_.front().sample ? keys_.front() : keys_.back()).value;
        interpolate(keys_, scratch.values);
        judge_.commit(scratch.values);
    }

    LACQUER_INLINE_ALL void visit(Scratch& scratch, int round, double price) {
        if (keys_.size() <= 2) return;
        scratch_ = &scratch;
        judge_.focus(plan_.joint, property_);
        scratch.trial = scratch.values = judge_.values(plan_.joint, property_);
        judge_.score(scratch.values, 0, times_.size(), scratch.scores);
        if (plan_.freedom != Freedom::Drop) judge_.describe(scratch.bowls);

        round_ = round;
        if (plan_.freedom != Freedom::Refit)
            for (std::size_t key = 1; key + 1 < keys_.size(); ++key) tryDropping(key, price);
        if (plan_.freedom != Freedom::Drop)
            for (std::size_t key = 1; key + 1 < keys_.size(); ++key) tryMoving(key);
        judge_.commit(scratch.values);
    }

    [[nodiscard]] Curve curve() const {
        Curve curve{.interpolation = plan_.freedom == Freedom::Drop ? Interpolation::Step : Interpolation::Linear};
        for (const auto& [sample, value] : keys_) curve.setKey(times_[sample], {&value.x, isRotation() ? 4U : 3U});
        return curve;
    }

private:
    [[nodiscard]] bool isRotation() const { return property_ == gltf::Property::Rotation; }

    [[nodiscard]] glm::dvec4 storable(glm::dvec4 value) const {
        if (isRotation()) value = glm::normalize(value);
        return plan_.packed ? packedRotation(value) : glm::dvec4(glm::vec4(value));
    }

    /// Fills in the samples from the first key to the last. A rotation is left with about unit length.
    void interpolate(std::span<const Key> keys, Values& values) const {
        for (std::size_t next = 1; next < keys.size(); ++next) {
            const auto& [first, from] = keys[next - 1];
            const auto& [last, to] = keys[next];
            const double rate = plan_.freedom == Freedom::Drop ? 0 : 1 / (times_[last] - times_[first]);
            const glm::dvec4 chord = to - from;
            const double squared = isRotation() ? glm::dot(chord, chord) : 0;
            const double angle = squared > 0.01 && rate > 0 ? 2 * std::asin(std::min(std::sqrt(squared) / 2, 1.0)) : 0;
            // The weight that slerp gives a key. For a small angle, it is the start of its series.
            const auto weight = [&](double t) {
                return angle > 0 ? std::sin(t * angle) / std::sin(angle) : t * (1 + (1 - t * t) * squared / 6);
            };
            for (std::size_t sample = first; sample < last; ++sample) {
                const double t = (times_[sample] - times_[first]) * rate;
                values[sample] = from * weight(1 - t) + to * weight(t);
            }
        }
        values[keys.back().sample] = keys.back().value;
    }

    struct Fit {
        Key key;
        float cost;
    };

    /// The best value for a key at that sample between two others, by the bowls.
    [[nodiscard]] Fit fit(const Key& left, std::size_t middle, const Key& right) const {
        const Values& present = judge_.values(plan_.joint, property_);
        const glm::dvec4& guess = present[middle];
        glm::mat4 curvature(0);
        glm::vec4 slope(0);
        float cost = 0;
        const auto addSide = [&](const Key& end, std::size_t first, std::size_t last) {
            const double rate = 1 / (times_[middle] - times_[end.sample]);
            const glm::dvec4 rise = guess - end.value;
            for (std::size_t sample = first; sample < last; ++sample) {
                const Bowl& bowl = scratch_->bowls[sample];
                const double share = (times_[sample] - times_[end.sample]) * rate;
                const glm::vec4 change = end.value + rise * share - present[sample];
                const glm::vec4 pull = bowl.curvature * change + bowl.slope;
                cost += glm::dot(change, pull + bowl.slope);
                slope += pull * static_cast<float>(share);
                curvature += bowl.curvature * static_cast<float>(share * share);
            }
        };
        addSide(left, left.sample + 1, middle);
        addSide(right, middle, right.sample);

        // Nothing depends on a quaternion's length, or on the fourth number of a vector, so those are held still.
        const float size = curvature[0][0] + curvature[1][1] + curvature[2][2] + curvature[3][3];
        if (!(size > 0)) return {{middle, guess}, cost};
        const glm::vec4 idle = isRotation() ? glm::vec4(guess) : glm::vec4(0, 0, 0, 1);
        const glm::vec4 step = glm::inverse(curvature * (1 / size) + glm::outerProduct(idle, idle) + glm::mat4(1e-4F)) *
                               (slope * (-1 / size));
        return {{middle, guess + glm::dvec4(step)}, cost + glm::dot(slope, step)};
    }

    /// Gives the key the best value, at its time or at one nearby.
    void improve(const Key& left, Key& key, const Key& right, bool earlier, bool later) const {
        Fit best = fit(left, key.sample, right);
        const auto consider = [&](std::size_t sample) {
            if (const Fit other = fit(left, sample, right); other.cost < best.cost) best = other;
        };
        const std::size_t share = 3 + 2 * (round_ % 3);
        if (const std::size_t gap = key.sample - left.sample; earlier && gap > 1)
            consider(key.sample - std::max<std::size_t>(gap / share, 1));
        if (const std::size_t gap = right.sample - key.sample; later && gap > 1)
            consider(key.sample + std::max<std::size_t>(gap / share, 1));
        key = {best.key.sample, storable(best.key.value)};
    }

    /// What the bowls make of the trial, which is much quicker than asking the judge.
    [[nodiscard]] double expectedRise(std::size_t first, std::size_t end) const {
        const Values& present = judge_.values(plan_.joint, property_);
        const auto costOf = [&](const Values& values, std::size_t sample) {
            const glm::vec4 change = values[sample] - present[sample];
            const Bowl& bowl = scratch_->bowls[sample];
            return glm::dot(change, bowl.curvature * change + 2.0F * bowl.slope);
        };
        double rise = 0;
        for (std::size_t sample = first; sample < end; ++sample)
            rise += costOf(scratch_->trial, sample) - costOf(scratch_->values, sample);
        return rise;
    }

    /// Replaces `count` keys from `first` on, of which the outer two are the same in `trial`, if that is worth the
    /// price.
    void tryKeys(std::size_t first, std::size_t count, std::span<const Key> trial, double price) {
        for (std::size_t next = 1; next < trial.size() && isRotation() && plan_.freedom != Freedom::Drop; ++next)
            if (!canFollow(glm::dot(trial[next - 1].value, trial[next].value))) return;
        auto& [values, trialValues, scores, trialScores, bowls] = *scratch_;
        const std::size_t from = trial.front().sample + 1;
        const std::size_t end = trial.back().sample;
        interpolate(trial, trialValues);
        if (plan_.freedom != Freedom::Drop && expectedRise(from, end) > price) return;
        judge_.score(trialValues, from, end, trialScores);
        double rise = 0;
        for (std::size_t sample = from; sample < end; ++sample) {
            if (trialScores[sample].worst > std::max(scores[sample].worst, 1.0F)) return;
            rise += trialScores[sample].cost - scores[sample].cost;
        }
        if (!(rise < price)) return;

        for (std::size_t sample = from; sample < end; ++sample) {
            values[sample] = trialValues[sample];
            scores[sample] = trialScores[sample];
        }
        const auto at = keys_.begin() + static_cast<std::ptrdiff_t>(first);
        keys_.erase(std::ranges::copy(trial, at).out, at + static_cast<std::ptrdiff_t>(count));
    }

    void tryDropping(std::size_t key, double price) {
        const std::size_t reach = plan_.freedom == Freedom::Any ? 1 : 0; // The keys on each side that are refitted.
        const std::size_t first = key - std::min(key, 1 + reach);
        const std::size_t last = std::min(key + 1 + reach, keys_.size() - 1);
        std::array<Key, 4> trial;
        std::size_t count = 0;
        for (std::size_t each = first; each <= last; ++each)
            if (each != key) trial[count++] = keys_[each];
        for (std::size_t each = 1; each + 1 < count; ++each)
            improve(trial[each - 1], trial[each], trial[each + 1], first + each >= key, first + each < key);
        if (count == trial.size()) improve(trial[0], trial[1], trial[2], false, false);
        tryKeys(first, count + 1, std::span(trial).first(count), price);
    }

    void tryMoving(std::size_t key) {
        std::array trial{keys_[key - 1], keys_[key], keys_[key + 1]};
        improve(trial[0], trial[1], trial[2], plan_.freedom == Freedom::Any, plan_.freedom == Freedom::Any);
        tryKeys(key - 1, trial.size(), trial, 0);
    }

    Judge& judge_;
    TrackPlan plan_;
    gltf::Property property_;
    std::span<const double> times_;
    std::vector<Key> keys_;
    Scratch* scratch_ = nullptr;
    std::size_t round_ = 0;
};

} // namespace

std::vector<Curve> searchKeys(const std::vector<Joint>& joints, const Clip& source, std::span<const TrackPlan> plans,
                              std::span<const double> times, std::span<const double> allowed) {
    Judge judge(joints, source, times, allowed);
    const std::size_t count = times.size();
    TrackSearch::Scratch scratch{Values(count), Values(count), std::vector<Score>(count), std::vector<Score>(count),
                                 std::vector<Bowl>(count)};
    std::vector<TrackSearch> searches;
    searches.reserve(plans.size());
    for (const TrackPlan& plan : plans) searches.emplace_back(judge, plan, source[plan.track], times).start(scratch);

    // On motion capture, three times the rounds save another twentieth of the bytes.
    constexpr int rounds = 12;
    constexpr double firstPrice = 0.1;
    constexpr double lastPrice = 1000;
    for (int round = 0; round < rounds; ++round)
        for (TrackSearch& search : searches)
            search.visit(scratch, round, firstPrice * std::pow(lastPrice / firstPrice, round / (rounds - 1.0)));

    std::vector<Curve> curves;
    curves.reserve(searches.size());
    for (const TrackSearch& search : searches) curves.push_back(search.curve());
    return curves;
}

} // namespace lacquer::animation
