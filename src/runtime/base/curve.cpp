#include <lacquer/curve.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace lacquer {
namespace {

/// The weighted harmonic mean of the slopes on either side, which cannot overshoot (Fritsch and Butland, "A method for
/// constructing local monotone piecewise cubic interpolants", 1984).
double easedSlope(const Curve& curve, std::size_t key, std::size_t component) {
    const std::size_t last = curve.times.size() - 1;
    const bool atEnd = key == 0 || key == last;
    if (atEnd && !(curve.loop && curve.key(0)[component] == curve.key(last)[component])) return 0;
    const std::size_t before = atEnd ? last - 1 : key - 1;
    const std::size_t after = atEnd ? 0 : key;
    const auto span = [&](std::size_t from) { return curve.times[from + 1] - curve.times[from]; };
    const auto rise = [&](std::size_t from) { return curve.key(from + 1)[component] - curve.key(from)[component]; };
    if (rise(before) * rise(after) <= 0 || span(before) <= 0 || span(after) <= 0) return 0;
    const double first = span(before) + 2 * span(after);
    const double second = 2 * span(before) + span(after);
    return (first + second) / (first * span(before) / rise(before) + second * span(after) / rise(after));
}

} // namespace

Curve::Place Curve::placeOf(double seconds) const {
    assert(!times.empty());
    if (const double period = times.back() - times.front(); loop && period > 0)
        seconds -= period * std::floor((seconds - times.front()) / period);
    const auto later = static_cast<std::size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
    Place place{later > 0 ? later - 1 : 0, std::min(later, times.size() - 1)};
    if (place.from != place.to) place.share = (seconds - times[place.from]) / (times[place.to] - times[place.from]);
    return place;
}

double Curve::at(const Place& place, std::size_t component) const {
    const auto [from, to, t] = place;
    const std::size_t count = width();
    const double start = values[from * count + component];
    const double end = values[to * count + component];
    if (interpolation == Interpolation::Step || from == to) return start;
    if (interpolation == Interpolation::Linear) return start + (end - start) * t;

    const double leaving =
        slopes.empty() ? easedSlope(*this, from, component) : slopes[(2 * from + 1) * count + component];
    const double arriving = slopes.empty() ? easedSlope(*this, to, component) : slopes[2 * to * count + component];
    const double s = 1 - t;
    return start + (end - start) * t * t * (1 + 2 * s) +
           (times[to] - times[from]) * s * t * (s * leaving - t * arriving);
}

std::vector<double> Curve::at(double seconds) const {
    const Place place = placeOf(seconds);
    std::vector<double> value(width());
    for (std::size_t component = 0; component < value.size(); ++component) value[component] = at(place, component);
    return value;
}

std::size_t Curve::setKey(double seconds, std::span<const double> value) {
    assert(slopes.empty() && (times.empty() || value.size() == width()));
    const auto index = std::ranges::lower_bound(times, seconds) - times.begin();
    if (times.begin() + index != times.end() && times[index] == seconds) removeKey(index);
    times.insert(times.begin() + index, seconds);
    values.insert(values.begin() + index * std::ssize(value), value.begin(), value.end());
    return index;
}

void Curve::removeKey(std::size_t index) {
    assert(slopes.empty() && index < times.size());
    const auto count = static_cast<std::ptrdiff_t>(width());
    const auto at = static_cast<std::ptrdiff_t>(index);
    values.erase(values.begin() + at * count, values.begin() + (at + 1) * count);
    times.erase(times.begin() + at);
}

} // namespace lacquer
