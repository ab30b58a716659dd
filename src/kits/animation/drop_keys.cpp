#include "animation/drop_keys.hpp"

#include <lacquer/animation.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cassert>
#include <numeric>

namespace lacquer::animation {
namespace {

class KeyDropper {
public:
    KeyDropper(const Curve& curve, bool isRotation, const Miss& miss, double blurSeconds)
        : curve_(curve), isRotation_(isRotation), miss_(miss), blurSeconds_(blurSeconds), right_(curve.width()),
          given_(curve.width()), later_(curve.width()) {}

    /// The worst miss if the keys between these two went. It stops at the first over `limit`. With `to` equal to
    /// `from`, that key stands for the whole curve.
    double missWithout(std::size_t from, std::size_t to, double limit) {
        const std::vector<double>& times = curve_.times;
        const bool linear = curve_.interpolation == Interpolation::Linear;
        if (from != to && times[from] == times[to]) return HUGE_VAL;
        if (isRotation_ && linear && !canFollow(std::abs(glm::dot(keyVector(from), keyVector(to))))) return HUGE_VAL;

        // Between keys, the difference of two lines is largest at an end. That of two cubics needs more points.
        const int points = curve_.interpolation == Interpolation::Smooth ? 4 : 1;
        const std::size_t last = from == to ? times.size() - 1 : to;
        double worst = 0;
        for (std::size_t key = from; key < last + (from == to ? 1 : 0) && worst <= limit; ++key) {
            const std::size_t next = std::min(key + 1, last);
            for (int point = 0; point < points; ++point) {
                const double share = static_cast<double>(point) / points;
                const double passed = glm::mix(times[key], times[next], share) - times[from];
                worst = std::max(
                    worst, missAt({key, next, share}, {from, to, from == to ? 0 : passed / (times[to] - times[from])}));
            }
        }
        return worst;
    }

private:
    [[nodiscard]] glm::dvec4 keyVector(std::size_t key) const { return glm::make_vec4(curve_.key(key).data()); }

    double missAt(const Curve::Place& right, const Curve::Place& given) {
        valueAt(curve_, isRotation_, right, right_);
        valueAt(curve_, isRotation_, given, given_);
        const bool opposite = isRotation_ && std::inner_product(right_.begin(), right_.end(), given_.begin(), 0.0) < 0;
        const double span = curve_.times[given.to] - curve_.times[given.from];
        valueAt(curve_, isRotation_, {given.from, given.to, span > 0 ? given.share + blurSeconds_ / span : 0}, later_);
        for (std::size_t i = 0; i < given_.size(); ++i) {
            const double difference = std::abs(given_[i] - (opposite ? -right_[i] : right_[i]));
            given_[i] = std::max(difference - std::abs(later_[i] - given_[i]), 0.0);
        }
        return miss_(given_);
    }

    const Curve& curve_;
    bool isRotation_;
    const Miss& miss_;
    double blurSeconds_;
    std::vector<double> right_;
    std::vector<double> given_;
    std::vector<double> later_;
};

Curve withKeys(const Curve& curve, const std::vector<std::size_t>& keys) {
    Curve result{.interpolation = curve.interpolation, .loop = curve.loop};
    const std::size_t slopeCount = curve.slopes.size() / curve.times.size();
    for (const std::size_t key : keys) {
        result.times.push_back(curve.times[key]);
        std::ranges::copy(curve.key(key), std::back_inserter(result.values));
        std::ranges::copy(std::span(curve.slopes).subspan(key * slopeCount, slopeCount),
                          std::back_inserter(result.slopes));
    }
    return result;
}

Miss largestOver(double allowed) {
    return [allowed](std::span<const double> difference) {
        double largest = 0;
        for (const double each : difference) largest = std::max(largest, std::abs(each));
        return largest == 0 ? 0 : largest / allowed;
    };
}

} // namespace

void valueAt(const Curve& curve, bool isRotation, const Curve::Place& place, std::span<double> value) {
    if (isRotation) {
        const glm::dquat turn = gltf::rotationAt(curve, place);
        std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, value.begin());
    } else {
        for (std::size_t i = 0; i < value.size(); ++i) value[i] = curve.at(place, i);
    }
}

Curve dropKeys(const Curve& curve, bool isRotation, const Miss& miss, double blurSeconds) {
    assert(curve.interpolation != Interpolation::Smooth || !curve.slopes.empty());
    KeyDropper dropper(curve, isRotation, miss, blurSeconds);
    if (dropper.missWithout(0, 0, 1) <= 1) {
        Curve constant = withKeys(curve, {0});
        constant.slopes.clear(); // glTF wants two keys in a spline.
        if (constant.interpolation == Interpolation::Smooth) constant.interpolation = Interpolation::Linear;
        return constant;
    }

    std::vector<std::size_t> keys(curve.times.size());
    std::iota(keys.begin(), keys.end(), 0);
    std::vector<double> known(keys.size(),
                              0); // The least miss that dropping each key can give, while its neighbours stay.
    // The keys that matter least go first, which leaves those at the corners. A sweep spares the neighbours of each key
    // that it drops, so that gaps double from sweep to sweep, and the work is n log n.
    for (const double limit : {0.125, 0.25, 0.5, 0.75, 1.0}) {
        for (std::size_t before = 0; before != keys.size();) {
            before = keys.size();
            std::vector<std::size_t> kept{0};
            for (std::size_t i = 1; i < before; ++i) {
                const bool candidate = i + 1 < before && kept.back() == keys[i - 1] && known[keys[i]] <= limit;
                if (candidate) known[keys[i]] = dropper.missWithout(keys[i - 1], keys[i + 1], limit);
                if (candidate && known[keys[i]] <= limit)
                    known[keys[i - 1]] = known[keys[i + 1]] = 0;
                else
                    kept.push_back(keys[i]);
            }
            keys = std::move(kept);
        }
    }
    return withKeys(curve, keys);
}

Curve dropRedundantKeys(const gltf::Track& track) {
    const Curve& curve = track.curve;
    const bool isRotation = track.property == gltf::Property::Rotation;
    // Each axis has its own precision: a height can matter to a millimetre at a map's eastings.
    std::vector<double> allowed(curve.width(), isRotation ? 1 : 0);
    for (std::size_t i = 0; i < curve.values.size(); ++i)
        allowed[i % allowed.size()] = std::max(allowed[i % allowed.size()], std::abs(curve.values[i]));
    constexpr double rounding = 2 * std::numeric_limits<float>::epsilon();
    const auto miss = [&](std::span<const double> difference) {
        double worst = 0;
        for (std::size_t i = 0; i < allowed.size(); ++i)
            if (difference[i] != 0) worst = std::max(worst, std::abs(difference[i]) / (rounding * allowed[i]));
        return worst;
    };
    // The times are rounded too. In a long clip that is so coarse that it would hide real motion.
    constexpr double mostBlurSeconds = 2e-6;
    return dropKeys(curve, isRotation, miss, std::min(rounding / 2 * std::abs(curve.times.back()), mostBlurSeconds));
}

Curve reduce(const Curve& curve, double tolerance) {
    assert(curve.interpolation != Interpolation::Smooth);
    return dropKeys(curve, false, largestOver(tolerance));
}

} // namespace lacquer::animation
