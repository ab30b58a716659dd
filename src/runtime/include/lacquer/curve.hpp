#pragma once

#include <lacquer/value.hpp>

#include <cstdint>

namespace lacquer {

enum class Interpolation : std::uint8_t {
    Step, ///< Each key holds until the next.
    Linear,
    Smooth, ///< A cubic through the keys.
};

/// One or more numbers that follow keys through time. Before its first key and after its last, it holds their values.
///
///     const Curve fade{.times = {0, 0.1, 1}, .values = {0, 1, 0}, .interpolation = Interpolation::Smooth};
struct Curve {
    std::vector<double> times{};  ///< Seconds: at least one, in order.
    std::vector<double> values{}; ///< `width()` numbers for each time.
    Interpolation interpolation = Interpolation::Linear;
    bool loop = false; ///< It starts again from its first key at the time of its last.
    /// For `Smooth`, in units a second: for each key, `width()` slopes that arrive and `width()` that leave. If there
    /// are none, the curve eases at its ends and turning points, and stays between each key's value and the next's.
    std::vector<double> slopes{};

    /// A time, as a share of the way from one key to the next. Outside the keys, the two are the same.
    struct Place {
        std::size_t from = 0;
        std::size_t to = 0;
        double share = 0;
    };

    [[nodiscard]] std::size_t width() const { return times.empty() ? 0 : values.size() / times.size(); }
    [[nodiscard]] std::span<const double> key(std::size_t index) const { return {&values[index * width()], width()}; }
    [[nodiscard]] Place placeOf(double seconds) const;
    [[nodiscard]] double at(const Place& place, std::size_t component) const;
    [[nodiscard]] std::vector<double> at(double seconds) const;

    /// Adds a key, or replaces the one at that time, and gives its index. It needs a curve without `slopes`.
    std::size_t setKey(double seconds, std::span<const double> value);
    void removeKey(std::size_t index);

    /// Lets a param follow it: `use.set("intensity", fade)`. Throws Error for a curve that has `slopes`.
    operator Value() const;
    bool operator==(const Curve&) const = default;
};

} // namespace lacquer
