#pragma once

#include "viewer/clock.hpp"
#include "viewer/document.hpp"

namespace lacquer::viewer {

/// Numbers that the pointer has chosen, as the param can take them: with four decimals, and within its range.
[[nodiscard]] inline std::vector<double> pointedValue(const ParamDesc& param, std::vector<double> numbers) {
    for (std::size_t at = 0; at < numbers.size(); ++at)
        numbers[at] = nearestAllowed(param, at, std::round(numbers[at] * 1e4) / 1e4 + 0.0);
    return numbers;
}

/// Edits the keys of params, at the time that the viewer shows. Its edits throw Error as the document's do.
class Animator {
public:
    /// A param in the selected view, by names, since a reload or an undo may replace its use.
    struct Choice {
        std::string use{};
        std::string param{};
        bool operator==(const Choice&) const = default;
    };

    Animator(Document& document, Clock& clock) : document_(document), clock_(clock) {}

    bool showTimeline = false;
    bool recording = false; ///< Whether dragging a param plays, and records a take.
    Choice chosen;          ///< For the curve editor: the param that was last touched.

    /// Chooses the use's first animated param, unless another of those is chosen.
    void chooseWithin(const Use& use);
    /// What the use's own clock reads.
    [[nodiscard]] double secondsOf(const Use& use) const;
    /// The param's key at this frame, if it has one.
    [[nodiscard]] std::optional<std::size_t> keyNow(const Use& use, const std::string& param) const;

    /// Adds a key with the param's present value, or removes the one that is there.
    void toggleKey(const Placed& placed, const std::string& param);
    /// What a param's widget does: it records, or else keys a param that has keys, or else sets it.
    void change(const Placed& placed, const std::string& param, const std::vector<double>& numbers);

    [[nodiscard]] bool inTake() const { return take_.has_value(); }
    /// Notes the param's value at this frame.
    void continueTake();
    /// Reduces the take to a few keys, which replace those that the param had in that time.
    void endTake();

private:
    struct Take {
        Choice choice;
        Curve samples;
        std::optional<Curve> earlier;
        bool wasPaused;
    };

    [[nodiscard]] Use* find(const Choice& choice) const;
    /// The time for a new key, which in a loop lies between its first key and its last.
    [[nodiscard]] double keySeconds(const Use& use, const Curve& curve) const;

    Document& document_;
    Clock& clock_;
    std::optional<Take> take_;
};

} // namespace lacquer::viewer
