#pragma once

// Widgets for the kinds of value that an element has. Each is true when it has changed its value.

#include "viewer/ui/time_ruler.hpp"

#include <lacquer/curve.hpp>

namespace lacquer::viewer {

/// Where a widget lies, and what scripts call it.
struct Field {
    Gui& gui;
    std::string mark;
    float width = 0;
    double least = -1e6;
    double most = 1e6;

    /// The nth of several that share its line. Call it just before that one is drawn.
    [[nodiscard]] Field part(int index, int count) const;
};

/// A slider from 0 to 1, or else a number to drag. A double click or Ctrl+click types it.
bool numberField(const Field& field, double& number, const char* format = "%.4g");
bool wholeField(const Field& field, int& number);
bool vectorField(const Field& field, glm::dvec3& vector);
/// Of sRGB numbers.
bool colourField(const Field& field, glm::dvec3& colour);
/// A box to tick, and then a number.
bool optionalField(const Field& field, std::optional<double>& number, double first);
/// Gives the index of the one that was chosen.
std::optional<std::size_t> choiceField(const Field& field, const std::string& shown,
                                       const std::vector<std::string>& choices);
/// Its text changes when the typing ends. `typed` keeps it until then.
bool textField(const Field& field, std::string& text, std::string& typed);

/// Shows a curve of sRGB colours as a bar with a stop for each key. A stop is dragged to move it, a double click adds
/// one, and a right click removes one. The colour of the last one touched is edited below the bar.
class GradientBar {
public:
    /// It may leave no keys. Their times stay between the field's `least` and `most`.
    bool draw(const Field& field, Curve& keys, const TimeAxis& axis);

private:
    std::size_t chosen_ = 0;
    bool held_ = false;
};

} // namespace lacquer::viewer
