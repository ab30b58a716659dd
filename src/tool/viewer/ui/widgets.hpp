#pragma once

// Small widgets that the panels share. Those that take an author's text show it as it is, whatever it holds.

#include "viewer/ui/gui.hpp"

#include <glm/vec2.hpp>

#include <string_view>

namespace lacquer::viewer {

inline ImVec2 operator+(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }
inline ImVec2 operator-(ImVec2 a, ImVec2 b) { return {a.x - b.x, a.y - b.y}; }
inline ImVec2 operator*(ImVec2 a, float factor) { return {a.x * factor, a.y * factor}; }

/// A length in heights of the font, which follows the monitor's scale.
[[nodiscard]] inline float em(float count) { return count * ImGui::GetFontSize(); }

void text(std::string_view text, ImU32 colour = colour::text);
void wrapped(std::string_view text, ImU32 colour = colour::text);
/// Draws text that stops at the box's right edge, centred between its top and bottom.
void drawClipped(std::string_view text, const Box& box, ImU32 colour);
/// A line of text that takes up exactly `width`, and the height of a button.
void label(std::string_view text, float width, ImU32 colour = colour::text);
struct Plate {
    ImVec2 at{};
    ImVec2 pivot{};      ///< The point of the plate that lies at `at`, from (0, 0) at its top left to (1, 1).
    float wrapWidth = 0; ///< 0: lines are not broken.
};
/// Text on a dark plate, over whatever is there. Returns where it lies.
Box drawPlate(const std::string& text, const Plate& plate, ImU32 colour = colour::text);
void heading(const char* text);
/// For the last widget, while the pointer is over it.
void tooltip(std::string_view text);

/// The width of each of `count` widgets that share a line.
[[nodiscard]] float shareOf(float width, std::size_t count, float gap);

/// A line of a list. True when it is clicked.
bool listRow(std::string_view text, bool selected, float height = 0);
/// A button that is lit while `on`.
bool toggleButton(const char* label, bool on, float width = 0);

struct HeadingStyle {
    float width = 0;
    ImU32 colour = colour::text;
};
/// A bar over `count` things, with an arrow that shows whether they are unfolded. True when it is clicked.
bool foldingHeading(std::string_view text, std::size_t count, bool open, const HeadingStyle& style);

struct Slider {
    double least = 0;
    double most = 1;
    const char* format = "%.4g";
    bool logarithmic = false;
};
/// A bar that fills from zero, or from the nearer end, to the value. A value that is typed may lie outside it.
bool slider(const char* id, double& value, const Slider& range);

enum class Icon : unsigned char { Play, Pause, Step, Restart, Up, Down, Close, Undo, Redo, Curve, Bars };
bool iconButton(const char* id, Icon icon, std::string_view tip, bool enabled = true);

/// A GL texture, whose first row is its bottom one.
void drawTexture(unsigned texture, const Box& box);
/// The largest box of that shape in the middle of `room`.
[[nodiscard]] Box fitted(Extent size, const Box& room);

/// Where a view lies in the picture.
[[nodiscard]] Box partOf(const Box& whole, const Viewport& viewport);

/// Where the pointer is, in fractions of the box from its bottom left.
[[nodiscard]] glm::vec2 pointerIn(const Box& box);
/// Whether the pointer has moved since its left button last went down, by more than a hand shakes.
[[nodiscard]] bool wasDragged();

/// Pins a window with no decoration to the box. Call ImGui::End after it.
void beginFixed(const char* name, const Box& box, ImGuiWindowFlags more = 0);

/// While it lives, widgets stand on a rounded card as wide as the window. `width` is what they have.
class Card {
public:
    explicit Card(ImU32 fill = colour::card);
    Card(const Card&) = delete;
    Card& operator=(const Card&) = delete;
    ~Card();

    [[nodiscard]] float width() const { return width_; }

private:
    ImDrawListSplitter layers_;
    ImVec2 corner_;
    float width_;
    ImU32 fill_;
};

} // namespace lacquer::viewer
