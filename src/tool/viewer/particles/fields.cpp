#include "viewer/particles/fields.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

constexpr const char* wholeFormat = "%.0f";

/// Gives the next widget the field's width, and an id of its own.
std::string prepareWidget(const Field& field) {
    ImGui::SetNextItemWidth(field.width);
    return "##" + field.mark;
}

ImU32 inkOf(std::span<const double> srgb) {
    return ImGui::ColorConvertFloat4ToU32(ImVec4(srgb[0], srgb[1], srgb[2], 1));
}

} // namespace

Field Field::part(int index, int count) const {
    const float gap = em(0.2F);
    if (index > 0) ImGui::SameLine(0, gap);
    return {gui, mark + " " + std::to_string(index + 1), shareOf(width, count, gap), least, most};
}

bool numberField(const Field& field, double& number, const char* format) {
    const std::string id = prepareWidget(field);
    const double before = number;
    if (std::abs(number) >= 1000) format = wholeFormat; // Or a rate of 12,000 would read 1.2e+04.
    // A drag moves it by more the larger it is, so that one field serves for a size of 0.02 and a rate of 20,000.
    const auto speed = static_cast<float>(std::max(0.01 * std::abs(number), format == wholeFormat ? 0.1 : 0.005));
    const bool touched =
        field.least == 0 && field.most == 1
            ? slider(id.c_str(), number, {.format = "%.3g"})
            : ImGui::DragScalar(id.c_str(), ImGuiDataType_Double, &number, speed, nullptr, nullptr, format);
    field.gui.mark(field.mark);
    number = touched && std::isfinite(number) ? std::clamp(number, field.least, field.most) + 0.0 : before;
    return number != before;
}

bool wholeField(const Field& field, int& number) {
    double shown = number;
    if (!numberField(field, shown, wholeFormat)) return false;
    number = static_cast<int>(std::round(shown));
    return true;
}

bool vectorField(const Field& field, glm::dvec3& vector) {
    bool changed = false;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {1, ImGui::GetStyle().FramePadding.y});
    for (int axis = 0; axis < 3; ++axis) changed = numberField(field.part(axis, 3), vector[axis]) || changed;
    ImGui::PopStyleVar();
    return changed;
}

bool colourField(const Field& field, glm::dvec3& colour) {
    glm::vec3 shown = colour;
    const bool changed = ImGui::ColorEdit3(prepareWidget(field).c_str(), &shown.x, ImGuiColorEditFlags_DisplayHex);
    field.gui.mark(field.mark);
    if (changed) colour = glm::round(glm::clamp(glm::dvec3(shown), 0.0, 1.0) * 255.0) / 255.0;
    return changed;
}

bool optionalField(const Field& field, std::optional<double>& number, double first) {
    bool given = number.has_value();
    const bool ticked = ImGui::Checkbox(("##given " + field.mark).c_str(), &given);
    field.gui.mark("tick " + field.mark);
    if (ticked) number = given ? std::optional(first) : std::nullopt;
    if (!number) return ticked;
    ImGui::SameLine(0, em(0.2F));
    const float width = field.width - ImGui::GetFrameHeight() - em(0.2F);
    return numberField({field.gui, field.mark, width, field.least, field.most}, *number) || ticked;
}

std::optional<std::size_t> choiceField(const Field& field, const std::string& shown,
                                       const std::vector<std::string>& choices) {
    const bool open = ImGui::BeginCombo(prepareWidget(field).c_str(), shown.c_str(), ImGuiComboFlags_HeightLargest);
    if (!open) {
        field.gui.mark(field.mark);
        return std::nullopt;
    }
    std::optional<std::size_t> chosen;
    for (std::size_t at = 0; at < choices.size(); ++at) {
        if (listRow(choices[at], choices[at] == shown)) chosen = at;
        field.gui.mark("choice " + choices[at]);
    }
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
    return chosen;
}

bool textField(const Field& field, std::string& text, std::string& typed) {
    std::string shown = text;
    if (ImGui::InputText(prepareWidget(field).c_str(), &shown, ImGuiInputTextFlags_AutoSelectAll) ||
        ImGui::IsItemActive())
        typed = shown;
    field.gui.mark(field.mark);
    return ImGui::IsItemDeactivatedAfterEdit() && std::exchange(text, typed) != typed;
}

bool GradientBar::draw(const Field& field, Curve& keys, const TimeAxis& axis) {
    const Curve before = keys;
    ImGui::InvisibleButton("gradient", {field.width, em(2.2F)},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    field.gui.mark(field.mark);
    const Box box = lastItem();
    const float barBottom = box.max.y - em(0.8F);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int column = 0; column < static_cast<int>(box.width()); column += 2) {
        const float x = box.min.x + static_cast<float>(column);
        list.AddRectFilled({x, box.min.y}, {std::min(x + 2, box.max.x), barBottom},
                           inkOf(keys.at(axis.secondsAt(x, box))));
    }

    const float pointer = ImGui::GetIO().MousePos.x;
    std::optional<std::size_t> under;
    for (std::size_t key = 0; key < keys.times.size() && key < 200; ++key) {
        const float x = axis.xOf(keys.times[key], box);
        const Box stop{{x - em(0.35F), barBottom + 1}, {x + em(0.35F), box.max.y}};
        list.AddRectFilled(stop.min, stop.max, inkOf(keys.key(key)), em(0.15F));
        list.AddRect(stop.min, stop.max, key == chosen_ ? colour::text : colour::hovered, em(0.15F), 0, em(0.1F));
        field.gui.mark(field.mark + " stop " + std::to_string(key + 1), stop);
        if (ImGui::IsItemHovered() && std::abs(pointer - x) < em(0.5F)) under = key;
    }

    const double time = std::clamp(std::round(axis.secondsAt(pointer, box) * 100) / 100, field.least, field.most) + 0.0;
    if (ImGui::IsItemActivated()) {
        held_ = under.has_value();
        chosen_ = under.value_or(chosen_);
    }
    if (under && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
        keys.removeKey(*under);
        if (keys.times.empty()) return true;
    } else if (!under && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        std::vector<double> colour = keys.at(time);
        for (double& channel : colour) channel = std::round(channel * 255) / 255;
        chosen_ = keys.setKey(time, colour);
    }
    chosen_ = std::min(chosen_, keys.times.size() - 1);
    // A stop halts short of its neighbours.
    const bool fits = (chosen_ == 0 || time > keys.times[chosen_ - 1]) &&
                      (chosen_ + 1 == keys.times.size() || time < keys.times[chosen_ + 1]);
    if (held_ && fits && ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
        keys.times[chosen_] = time;

    const std::span<const double> numbers = keys.key(chosen_);
    if (glm::dvec3 colour(numbers[0], numbers[1], numbers[2]);
        colourField({field.gui, field.mark + " colour", field.width}, colour))
        keys.setKey(keys.times[chosen_], {&colour.x, 3});
    return keys != before;
}

} // namespace lacquer::viewer
