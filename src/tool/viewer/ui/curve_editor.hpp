#pragma once

#include "viewer/ui/time_ruler.hpp"

#include <lacquer/curve.hpp>

#include <functional>

namespace lacquer::viewer {

/// What a curve editor shows.
struct Graph {
    /// The numbers at a time on the curve's own clock.
    std::function<std::vector<double>(double seconds)> valueAt{};
    /// The nearest that one of those numbers can be.
    std::function<double(std::size_t component, double number)> allowed{};
    double startSeconds = 0; ///< Where that clock's 0 lies on the axis.
    double fps = 60;         ///< Keys that are moved land on frames.
};

/// Plots numbers against time. A key is dragged to move it, a double click adds one, and a right click removes one.
class CurveEditor {
public:
    /// With no `keys`, it only plots. True if it changed them, which may leave none.
    bool draw(Gui& gui, const Graph& graph, Curve* keys, TimeAxis& axis, const Box& box);

private:
    struct Handle {
        std::size_t key = 0;
        std::size_t component = 0;
    };

    [[nodiscard]] float yOf(double number) const;
    [[nodiscard]] double numberAt(float y) const;
    void fitValues(const std::vector<std::vector<double>>& samples, const Curve* keys);
    void drawGrid(const TimeAxis& axis) const;
    /// Returns the one under the pointer.
    std::optional<Handle> drawHandles(Gui& gui, const Graph& graph, const Curve& keys, const TimeAxis& axis) const;
    bool edit(const Graph& graph, Curve& keys, const TimeAxis& axis, std::optional<Handle> under);

    Box box_;
    double low_ = 0; ///< The values at the bottom and the top. They stand still during a drag.
    double high_ = 1;
    std::optional<Handle> held_;
};

} // namespace lacquer::viewer
