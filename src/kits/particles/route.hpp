#pragma once

#include <glm/mat4x4.hpp>

#include <algorithm>
#include <vector>

namespace lacquer::particles {

/// Where the host has said that an instance was, over the recent past. Between two stops it moves evenly.
class Route {
public:
    Route(double seconds, const glm::mat4& transform) : stops_{{seconds, transform}} {}

    [[nodiscard]] bool isStill() const { return stops_.size() == 1; }
    [[nodiscard]] double lastSeconds() const { return stops_.back().seconds; }

    [[nodiscard]] glm::mat4 at(double seconds) const {
        const auto next = std::ranges::upper_bound(stops_, seconds, {}, &Stop::seconds);
        if (next == stops_.begin()) return next->transform;
        const Stop& last = *(next - 1);
        if (next == stops_.end()) return last.transform;
        const auto share = static_cast<float>((seconds - last.seconds) / (next->seconds - last.seconds));
        return last.transform + (next->transform - last.transform) * share;
    }

    /// It replaces any stops from that time on.
    void add(double seconds, const glm::mat4& transform) {
        stops_.erase(std::ranges::lower_bound(stops_, seconds, {}, &Stop::seconds), stops_.end());
        stops_.push_back({seconds, transform});
    }

    /// May forget what lies before that time. It waits until that is half of the stops, so that it seldom moves them.
    void forgetBefore(double seconds) {
        const auto kept = std::ranges::upper_bound(stops_, seconds, {}, &Stop::seconds);
        if (kept - stops_.begin() > std::ssize(stops_) / 2) stops_.erase(stops_.begin(), kept - 1);
    }

private:
    struct Stop {
        double seconds;
        glm::mat4 transform;
    };
    std::vector<Stop> stops_; ///< In order of time, and never empty.
};

} // namespace lacquer::particles
