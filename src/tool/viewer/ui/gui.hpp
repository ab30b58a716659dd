#pragma once

#include "viewer/ui/backend.hpp"
#include "viewer/ui/fonts.hpp"
#include "viewer/ui/input.hpp"

#include <lacquer/types.hpp>

#include <array>
#include <memory>

namespace lacquer::viewer {

namespace colour {
inline constexpr ImU32 backdrop = IM_COL32(14, 15, 18, 255);
inline constexpr ImU32 panel = IM_COL32(27, 29, 34, 255);
inline constexpr ImU32 card = IM_COL32(37, 40, 47, 255);
inline constexpr ImU32 field = IM_COL32(51, 55, 65, 255);
inline constexpr ImU32 hovered = IM_COL32(68, 73, 86, 255);
inline constexpr ImU32 text = IM_COL32(228, 229, 233, 255);
inline constexpr ImU32 dim = IM_COL32(148, 153, 166, 255);
inline constexpr ImU32 accent = IM_COL32(240, 166, 76, 255);
inline constexpr ImU32 accentFill = IM_COL32(140, 92, 44, 255);
inline constexpr ImU32 good = IM_COL32(116, 204, 150, 255);
inline constexpr ImU32 error = IM_COL32(255, 112, 104, 255);
inline constexpr ImU32 veil = IM_COL32(16, 17, 21, 225);
/// For red, green, blue and alpha, or x, y, z and w.
inline constexpr std::array<ImU32, 4> channels{error, good, IM_COL32(110, 160, 255, 255), text};
} // namespace colour

/// In the window's coordinates, from its top left.
struct Box {
    ImVec2 min{};
    ImVec2 max{};
    [[nodiscard]] float width() const { return max.x - min.x; }
    [[nodiscard]] float height() const { return max.y - min.y; }
    [[nodiscard]] bool contains(ImVec2 at) const {
        return at.x >= min.x && at.x < max.x && at.y >= min.y && at.y < max.y;
    }
};

/// Where the last widget stands.
[[nodiscard]] inline Box lastItem() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

struct Metrics {
    ImVec2 size{};     ///< In the window's coordinates.
    float density = 1; ///< Framebuffer pixels to one of those: above 1 on macOS and Wayland.
    float scale = 1;   ///< How much widgets must grow in those coordinates: above 1 on X11 and Windows.
};

/// Dear ImGui in a GLFW window whose context is current: its look, its fonts and its input, at the monitor's scale.
class Gui {
public:
    explicit Gui(GLFWwindow* window);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    void beginFrame();
    /// Draws the widgets, and swaps.
    void endFrame();

    [[nodiscard]] Metrics metrics() const;
    [[nodiscard]] Input& input() { return input_; }
    [[nodiscard]] ImFont* codeFont() const { return fonts_.code(); }

    /// Names a place, by default the last widget's, so that a script can click it.
    void mark(const std::string& name) { mark(name, lastItem()); }
    void mark(const std::string& name, const Box& box) { marks_[name] = box; }
    /// Those of the last frame.
    [[nodiscard]] const std::map<std::string, Box>& marks() const { return marks_; }

private:
    GLFWwindow* window_;
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_{ImGui::CreateContext(), ImGui::DestroyContext};
    Backend backend_;
    Input input_;
    Fonts fonts_;
    std::map<std::string, Box> marks_;
};

} // namespace lacquer::viewer
