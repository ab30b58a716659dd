#include "viewer/ui/colour_wheel.hpp"

#include <glm/glm.hpp>

#include <numbers>

namespace lacquer::viewer {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;
/// A drag moves the mark this much less than the pointer, since a grade needs small tints.
constexpr double dragShare = 0.5;

/// The way to a channel's own hue, with y up.
glm::dvec2 towardHue(int channel) {
    const double angle = glm::radians(103.0) + fullTurn * channel / 3;
    return {std::cos(angle), std::sin(angle)};
}

/// What a place in the unit disc adds to each channel. The three sum to 0.
glm::dvec3 tintAt(glm::dvec2 place) {
    return {glm::dot(place, towardHue(0)), glm::dot(place, towardHue(1)), glm::dot(place, towardHue(2))};
}

glm::dvec2 placeOfTint(const glm::dvec3& tint) {
    return (tint.r * towardHue(0) + tint.g * towardHue(1) + tint.b * towardHue(2)) / 1.5;
}

glm::dvec2 withinDisc(glm::dvec2 place) { return place / std::max(glm::length(place), 1.0); }

ImVec2 onScreen(glm::dvec2 place, const Box& disc) {
    return (disc.min + disc.max) * 0.5F +
           ImVec2(static_cast<float>(place.x), static_cast<float>(-place.y)) * (disc.width() / 2);
}

/// Grey in the middle, and the hues round the rim.
void drawDisc(const Box& disc) {
    constexpr int sides = 48;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto corner = [&](glm::dvec2 place) {
        const glm::vec3 shade(0.32 + 0.26 * tintAt(place));
        list.PrimVtx(onScreen(place, disc), ImGui::GetFontTexUvWhitePixel(), ImColor(shade.r, shade.g, shade.b));
    };
    list.PrimReserve(3 * sides, 3 * sides);
    for (int side = 0; side < sides; ++side) {
        corner({0, 0});
        for (const int end : {side, side + 1})
            corner({std::cos(fullTurn * end / sides), std::sin(fullTurn * end / sides)});
    }
    list.AddCircle(onScreen({0, 0}, disc), disc.width() / 2, colour::field, sides, em(0.12F));
    list.AddLine(onScreen({-1, 0}, disc), onScreen({1, 0}, disc), IM_COL32(255, 255, 255, 28));
    list.AddLine(onScreen({0, -1}, disc), onScreen({0, 1}, disc), IM_COL32(255, 255, 255, 28));
}

} // namespace

bool colourWheel(std::span<double> rgb, double reach, float diameter) {
    ImGui::InvisibleButton("wheel", {diameter, diameter});
    tooltip("Drag to tint. A double click takes the tint away.");
    const Box disc = lastItem();
    const glm::dvec3 value(rgb[0], rgb[1], rgb[2]);
    const double mean = (value.r + value.g + value.b) / 3;
    glm::dvec2 place = withinDisc(placeOfTint((value - mean) / reach));

    const ImVec2 moved = ImGui::IsItemActive() && !ImGui::IsItemActivated() ? ImGui::GetIO().MouseDelta : ImVec2();
    const bool cleared = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    const bool changed = cleared || moved.x != 0 || moved.y != 0;
    if (changed) {
        place =
            cleared ? glm::dvec2(0) : withinDisc(place + glm::dvec2(moved.x, -moved.y) * (2 * dragShare / diameter));
        for (int channel = 0; channel < 3; ++channel) rgb[channel] = mean + reach * tintAt(place)[channel];
    }
    drawDisc(disc);
    ImGui::GetWindowDrawList()->AddCircle(onScreen(place, disc), em(0.25F), colour::text, 0, em(0.12F));
    return changed;
}

} // namespace lacquer::viewer
