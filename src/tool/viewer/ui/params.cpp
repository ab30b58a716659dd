#include "viewer/ui/panels.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <cmath>

namespace lacquer::viewer {
namespace {

std::optional<double> bound(const Value& given, std::size_t component) {
    const std::span<const double> numbers = given.numbers();
    if (numbers.size() == 1) return numbers[0];
    return component < numbers.size() ? std::optional(numbers[component]) : std::nullopt;
}

double clamped(const ParamDesc& param, std::size_t component, double number) {
    return std::clamp(number, bound(param.min, component).value_or(-HUGE_VAL),
                      bound(param.max, component).value_or(HUGE_VAL));
}

/// A slider if the range is known, else a field to drag.
bool numberWidget(const ParamDesc& param, std::size_t component, double& number) {
    const bool whole = param.type == ParamType::Int;
    const char* format = whole ? "%.0f" : "%.4g";
    const std::optional<double> least = bound(param.min, component);
    const std::optional<double> most = bound(param.max, component);
    bool changed = false;
    if (least && most && *most > *least && *most - *least < 1e9) {
        const bool wide = !whole && *least > 0 && *most / *least >= 100;
        changed = slider("##value", number, {*least, *most, format, wide});
    } else {
        const double speed = std::max(std::abs(param.initial.number()), 1.0) * (whole ? 0.05 : 0.005);
        changed = ImGui::DragScalar("##value", ImGuiDataType_Double, &number, static_cast<float>(speed), nullptr,
                                    nullptr, format);
    }
    if (changed) number = clamped(param, component, whole ? std::round(number) : number);
    return changed;
}

bool colourWidget(const ParamDesc& param, std::span<double> numbers) {
    const bool hasAlpha = numbers[3] != 1 || param.initial.numbers().size() == 4 || param.initial.text().size() == 9;
    std::array<float, 4> shown{};
    std::ranges::copy(numbers, shown.begin());
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_Float |
                                      (hasAlpha ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
    if (!ImGui::ColorEdit4("##value", shown.data(), flags)) return false;
    for (std::size_t at = 0; at < (hasAlpha ? 4U : 3U); ++at)
        numbers[at] = clamped(param, at, std::round(shown[at] * 1e4) / 1e4);
    return true;
}

bool choiceWidget(const ParamDesc& param, double& number) {
    const auto current = static_cast<std::size_t>(number);
    const bool open = ImGui::BeginCombo("##value", param.values.at(current).c_str(), ImGuiComboFlags_HeightLarge);
    bool changed = false;
    for (std::size_t at = 0; open && at < param.values.size(); ++at) {
        if (!listRow(param.values[at], at == current)) continue;
        number = static_cast<double>(at);
        changed = true;
        ImGui::CloseCurrentPopup();
    }
    if (open) ImGui::EndCombo();
    return changed;
}

/// One element of the param: all of it, unless it is an array.
bool elementWidget(const ParamDesc& param, std::span<double> numbers, float width) {
    ImGui::SetNextItemWidth(width);
    if (param.type == ParamType::Color) return colourWidget(param, numbers);
    if (param.type == ParamType::Enum) return choiceWidget(param, numbers[0]);
    if (param.type == ParamType::Bool) {
        bool on = numbers[0] != 0;
        const bool changed = ImGui::Checkbox("##value", &on);
        numbers[0] = on ? 1 : 0;
        return changed;
    }
    const std::size_t perRow = numbers.size() == 9 ? 3 : std::min<std::size_t>(numbers.size(), 4);
    const float gap = em(0.2F);
    bool changed = false;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        if (at % perRow != 0) ImGui::SameLine(0, gap);
        ImGui::PushID(static_cast<int>(at));
        ImGui::SetNextItemWidth(shareOf(width, perRow, gap));
        changed = numberWidget(param, at, numbers[at]) || changed;
        ImGui::PopID();
    }
    return changed;
}

void paramWidget(Ui& ui, const Placed& placed, const ParamDesc& param, float width) {
    const Value value = placed.use->get(param.name.text);
    std::vector<double> numbers(value.numbers().begin(), value.numbers().end());
    const std::size_t each = numbers.size() / static_cast<std::size_t>(param.length);
    if (param.length > 4) {
        bool& open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("open"));
        if (toggleButton(counted(static_cast<std::size_t>(param.length), "value").c_str(), open, width)) open = !open;
        if (!open) return;
    }
    bool changed = false;
    for (int element = 0; element < param.length; ++element) {
        ImGui::PushID(element);
        changed = elementWidget(param, std::span(numbers).subspan(element * each, each), width) || changed;
        ImGui::PopID();
    }
    Document& document = ui.session.document();
    if (changed)
        ui.later([&document, placed, name = param.name.text, numbers] { document.set({placed}, name, numbers); });
}

void imageWidget(Ui& ui, const Placed& placed, const std::string& name, float width) {
    const Value source = placed.use->get(name);
    const bool clicked = ImGui::Button("##value", {width, 0});
    drawClipped(source.text().empty() ? "Choose..." : pathToUtf8(pathFromUtf8(source.text()).filename()),
                {ImGui::GetItemRectMin() + ImVec2(em(0.5F), 0), ImGui::GetItemRectMax()}, colour::text);
    tooltip(source.text());
    if (!clicked) return;
    // The use is found again by name, since a reload may replace it while the dialog is open.
    Document& document = ui.session.document();
    ui.fileRequest = {
        .title = "Choose a picture for " + name,
        .verb = "Use",
        .extensions = imageExtensions(),
        .accept = [&document, useName = placed.use->name(), name](const std::string& path, const std::string&) {
            RenderView* view = document.view();
            if (Use* use = view != nullptr ? view->chain().find(useName) : nullptr)
                document.set({{view, use}}, name, path);
            return std::string();
        }};
}

} // namespace

void drawParams(Ui& ui, const Placed& placed, float width) {
    const UseDesc changed = placed.use->describe();
    const float gap = em(0.2F);
    const float nameWidth = std::round(width * 0.35F);
    const float valueWidth = width - nameWidth - ImGui::GetFrameHeight() - 2 * gap;
    Document& document = ui.session.document();
    const auto row = [&](const std::string& name, const std::string& description, const auto& widget) {
        const bool isChanged = indexOf(changed.params, name) >= 0;
        ImGui::PushID(name.c_str());
        label(name, nameWidth, isChanged ? colour::accent : colour::dim);
        tooltip(description.empty() ? name : name + ": " + description);
        ImGui::SameLine(0, gap);
        ImGui::BeginGroup();
        widget();
        ImGui::EndGroup();
        ui.gui.mark(placed.use->name() + "." + name);
        if (isChanged) {
            ImGui::SameLine(nameWidth + valueWidth + 2 * gap);
            if (iconButton("reset", Icon::Undo, "Back to the default"))
                ui.later([&document, placed, name] { document.reset({placed}, name); });
            ui.gui.mark("reset " + placed.use->name() + "." + name);
        }
        ImGui::PopID();
    };
    for (const ParamDesc& param : placed.use->compositor().params)
        row(param.name.text, param.description, [&] { paramWidget(ui, placed, param, valueWidth); });
    for (const ImageDesc& image : placed.use->compositor().images)
        row(image.name.text, image.description, [&] { imageWidget(ui, placed, image.name.text, valueWidth); });
}

} // namespace lacquer::viewer
