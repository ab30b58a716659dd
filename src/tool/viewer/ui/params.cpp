#include "viewer/ui/colour_wheel.hpp"
#include "viewer/ui/panels.hpp"

#include <lacquer/detail/text.hpp>

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace lacquer::viewer {
namespace {

std::optional<double> bound(const Value& given, std::size_t component) {
    const std::span<const double> numbers = given.numbers();
    if (numbers.size() == 1) return numbers[0];
    return component < numbers.size() ? std::optional(numbers[component]) : std::nullopt;
}

/// The nearest number that is whole steps from the minimum, or from 0.
double onStep(const ParamDesc& param, std::size_t component, double number) {
    const double start = bound(param.min, component).value_or(0);
    const double stepped = start + std::round((number - start) / param.step) * param.step;
    const double fineness = std::pow(10.0, 6 - std::floor(std::log10(param.step)));
    const double decimal = std::round(stepped * fineness) / fineness; // 0.3, not 0.30000000000000004.
    return std::isfinite(decimal) ? decimal + 0.0 : number;
}

/// How far a pixel of dragging moves a number that has no slider. It grows with the number, so that one field serves
/// for a radius of 0.3 and for one of 3,000.
double dragSpeed(const ParamDesc& param, double number) {
    // A field that is dragged starts from its last value each frame, so it must move by a step to move at all.
    if (param.step > 0) return param.step;
    const double usual = std::max(std::abs(param.initial.number()), 1.0);
    if (param.type == ParamType::Int) return 0.05 * usual;
    return std::max(0.005 * usual, 0.02 * std::min(std::abs(number), 1e9));
}

/// A slider if one can span the range, else a field to drag.
bool numberWidget(const ParamDesc& param, std::size_t component, double& number) {
    const bool whole =
        param.type == ParamType::Int || (param.type >= ParamType::IVec2 && param.type <= ParamType::IVec4);
    const bool continuous = !whole && param.step == 0;
    const char* format = whole ? "%.0f" : param.step > 0 ? "%g" : "%.4g";
    const std::optional<double> least = bound(param.min, component);
    const std::optional<double> most = bound(param.max, component);
    const double span = least && most ? *most - *least : 0;
    const bool logarithmic = span > 0 && continuous && *least > 0 && *most / *least >= 100;
    // On an even slider from 0 to 10,000, as for a distance in world units, the first pixel would already be 60.
    const double widestSpan = continuous && !logarithmic ? 5000 : 1e9;
    const double before = number;
    const bool changed = span > 0 && span < widestSpan ? slider("##value", number, {*least, *most, format, logarithmic})
                                                       : ImGui::DragScalar("##value", ImGuiDataType_Double, &number,
                                                                           static_cast<float>(dragSpeed(param, number)),
                                                                           nullptr, nullptr, format);
    if (!changed) return false;
    const bool typed = ImGui::GetIO().WantTextInput;
    const bool atEnd = number == most;
    if (param.step > 0 && !typed && !atEnd) number = onStep(param, component, number);
    number = nearestAllowed(param, component, number);
    return number != before;
}

bool colourWidget(const ParamDesc& param, std::span<double> numbers) {
    const bool hasAlpha = numbers[3] != 1 || param.initial.numbers().size() == 4 || param.initial.text().size() == 9;
    std::array<float, 4> shown{};
    std::ranges::copy(numbers, shown.begin());
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_Float |
                                      (hasAlpha ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
    if (!ImGui::ColorEdit4("##value", shown.data(), flags)) return false;
    for (std::size_t at = 0; at < (hasAlpha ? 4U : 3U); ++at)
        numbers[at] = nearestAllowed(param, at, std::round(shown[at] * 1e4) / 1e4);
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

/// Half the way from the default to the nearer end of the range.
double wheelReach(const ParamDesc& param) {
    const double middle = param.initial.number();
    const double room =
        std::min(middle - bound(param.min, 0).value_or(-HUGE_VAL), bound(param.max, 0).value_or(HUGE_VAL) - middle);
    return room > 0 && std::isfinite(room) ? room / 2 : 0.5;
}

/// Beside the wheel stand a slider for the mean, and one for each channel.
bool wheelWidget(Ui& ui, const PlacedParam& placed, std::span<double> rgb, float width) {
    const ParamDesc& param = *placed.param;
    const float gap = em(0.2F);
    const float diameter = std::min(4 * ImGui::GetFrameHeight() + 3 * gap, std::round(width * 0.58F));
    bool moved = colourWheel(rgb, wheelReach(param), diameter);
    ui.gui.mark("wheel " + placed.title());
    ImGui::SameLine(0, 2 * gap);
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
    ImGui::PushItemWidth(width - diameter - 2 * gap);
    const double before = (rgb[0] + rgb[1] + rgb[2]) / 3;
    if (double mean = before; numberWidget(param, 0, mean)) {
        for (double& channel : rgb) channel += mean - before;
        moved = true;
    }
    ui.gui.mark("mean " + placed.title());
    tooltip("All three channels");
    if (moved) std::ranges::copy(pointedValue(param, {rgb.begin(), rgb.end()}), rgb.begin());

    bool ownSlider = false;
    for (int channel = 0; channel < 3; ++channel) {
        ImGui::PushID(channel);
        ImGui::PushStyleColor(ImGuiCol_Text, colour::channels[channel]);
        ownSlider = numberWidget(param, channel, rgb[channel]) || ownSlider;
        ImGui::PopStyleColor();
        ImGui::PopID();
    }
    ImGui::PopItemWidth();
    ImGui::PopStyleVar();
    ImGui::EndGroup();
    return moved || ownSlider;
}

/// One element of the param: all of it, unless it is an array.
bool elementWidget(const ParamDesc& param, std::span<double> numbers, float width);

bool membersWidget(const ParamDesc& param, std::span<double> numbers, float width) {
    bool changed = false;
    for (const ParamDesc& member : param.members) {
        text(member.name.text, colour::dim);
        const std::size_t each = member.numberCount() / static_cast<std::size_t>(member.length);
        for (int element = 0; element < member.length; ++element) {
            ImGui::PushID(static_cast<int>(numbers.size()));
            changed = elementWidget(member, numbers.first(each), width) || changed;
            ImGui::PopID();
            numbers = numbers.subspan(each);
        }
    }
    return changed;
}

bool elementWidget(const ParamDesc& param, std::span<double> numbers, float width) {
    if (param.type == ParamType::Struct) return membersWidget(param, numbers, width);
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
    const bool isWheel = param.widget == Widget::Wheel;
    bool changed = isWheel && wheelWidget(ui, {placed, &param}, numbers, width);
    for (int element = 0; element < param.length && !isWheel; ++element) {
        ImGui::PushID(element);
        changed = elementWidget(param, std::span(numbers).subspan(element * each, each), width) || changed;
        ImGui::PopID();
    }
    if (changed) changeLater(ui, {placed, &param}, numbers);
    if (param.widget == Widget::Object) text("Click an object", colour::dim);
    if (param.widget == Widget::Trigger) text("Click the picture to fire", colour::dim);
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

/// A param or an image, as the panel lists it.
struct Setting {
    std::string_view name;
    std::string_view label;
    std::string_view group;
    std::string_view description;
    const ParamDesc* param = nullptr; ///< Null for an image.

    [[nodiscard]] bool hasAll(const std::vector<std::string>& words) const {
        if (words.empty()) return true;
        std::string all;
        for (const std::string_view part : {name, label, group, description}) all.append(part) += ' ';
        all = lowerCase(std::move(all));
        return std::ranges::all_of(words, [&](const std::string& word) { return all.find(word) != std::string::npos; });
    }
};

struct SettingGroup {
    std::string_view name; ///< Empty for the settings that have none.
    std::vector<Setting> settings{};
};

/// The settings that have all the words. Those without a group come first, and the groups as their first params do.
std::vector<SettingGroup> groupsOf(const CompositorDesc& compositor, const std::vector<std::string>& words) {
    std::vector<SettingGroup> groups(1);
    std::map<std::string_view, std::size_t> positions{{"", 0}};
    const auto add = [&](const Setting& setting) {
        if (!setting.hasAll(words)) return;
        const auto [position, isNew] = positions.try_emplace(setting.group, groups.size());
        if (isNew) groups.push_back({setting.group});
        groups[position->second].settings.push_back(setting);
    };
    for (const ParamDesc& param : compositor.params)
        add({param.name.text, param.label, param.group, param.description, &param});
    const bool grouped =
        std::ranges::any_of(compositor.params, [](const ParamDesc& each) { return !each.group.empty(); });
    for (const ImageDesc& image : compositor.images)
        add({image.name.text, {}, grouped ? "Images" : "", image.description});
    return groups;
}

/// The params and images of one use, for one frame.
class SettingList {
public:
    SettingList(Ui& ui, const Placed& placed, float width)
        : ui_(ui), placed_(placed), width_(width), changed_(placed.use->describe().params) {}

    void draw(std::string& search) {
        constexpr std::size_t fewSettings = 16; // These fit on the screen, so they need no search, and start unfolded.
        const CompositorDesc& compositor = placed_.use->compositor();
        const std::size_t count = compositor.params.size() + compositor.images.size();
        if (count > fewSettings) {
            ImGui::SetNextItemWidth(width_);
            ImGui::InputTextWithHint("##search", ("Search " + counted(count, "param")).c_str(), &search);
            ui_.gui.mark("search " + placed_.use->name());
        }
        const std::vector<std::string> words = split(count > fewSettings ? lowerCase(search) : "");
        const std::vector<SettingGroup> groups = groupsOf(compositor, words);
        for (const SettingGroup& group : groups) {
            // What a search finds is unfolded, whatever was folded before it.
            ImGui::PushID(words.empty() ? "" : search.c_str());
            const bool open = group.name.empty() || drawHeading(group, count <= fewSettings || !words.empty());
            ImGui::PopID();
            if (open) std::ranges::for_each(group.settings, [this](const Setting& setting) { drawRow(setting); });
        }
        if (!words.empty() && groups.size() == 1 && groups[0].settings.empty())
            text("No param has those words.", colour::dim);
    }

private:
    [[nodiscard]] bool isChanged(const Setting& setting) const { return indexOf(changed_, setting.name) >= 0; }

    /// Returns whether the group is unfolded.
    bool drawHeading(const SettingGroup& group, bool startsOpen) {
        const std::string name(group.name);
        const bool anyChanged =
            std::ranges::any_of(group.settings, [this](const Setting& each) { return isChanged(each); });
        ImGui::PushID("group");
        const ImGuiID id = ImGui::GetID(name.c_str());
        bool open = ImGui::GetStateStorage()->GetBool(id, startsOpen);
        if (foldingHeading(name, group.settings.size(), open, {width_, anyChanged ? colour::accent : colour::text})) {
            open = !open;
            ImGui::GetStateStorage()->SetBool(id, open);
        }
        ImGui::PopID();
        ui_.gui.mark("group " + placed_.use->name() + "." + name);
        return open;
    }

    void drawRow(const Setting& setting) {
        const std::string name(setting.name);
        const ImU32 ink = isChanged(setting) ? colour::accent : colour::dim;
        const float gap = em(0.2F);
        ImGui::PushID(name.c_str());
        // A label is a phrase, which needs a line of its own.
        const float indent = (setting.label.empty() ? std::round(width_ * 0.35F) : keyButtonWidth()) + gap;
        if (setting.label.empty())
            label(name, indent - gap - keyButtonWidth(), ink);
        else
            wrapped(setting.label, ink);
        if (ImGui::IsItemClicked()) ui_.session.animator().chosen = {placed_.use->name(), name};
        tooltip(setting.description.empty() ? name : name + ": " + std::string(setting.description));
        if (setting.label.empty()) ImGui::SameLine(0, 0);
        drawKeyButton(ui_, placed_, name);
        ImGui::SameLine(0, gap);

        const float valueWidth = width_ - indent - ImGui::GetFrameHeight() - gap;
        ImGui::BeginGroup();
        if (setting.param != nullptr)
            paramWidget(ui_, placed_, *setting.param, valueWidth);
        else
            imageWidget(ui_, placed_, name, valueWidth);
        ImGui::EndGroup();
        ui_.gui.mark(placed_.use->name() + "." + name);
        if (isChanged(setting)) {
            ImGui::SameLine(indent + valueWidth + gap);
            if (iconButton("reset", Icon::Undo, "Back to the default"))
                ui_.later(
                    [&document = ui_.session.document(), placed = placed_, name] { document.reset({placed}, name); });
            ui_.gui.mark("reset " + placed_.use->name() + "." + name);
        }
        ImGui::PopID();
    }

    Ui& ui_;
    const Placed& placed_;
    float width_;
    std::vector<NamedValue> changed_;
};

} // namespace

void changeLater(Ui& ui, const PlacedParam& param, const std::vector<double>& numbers) {
    ui.later([&animator = ui.session.animator(), placed = param.placed, name = param.name(), numbers] {
        animator.change(placed, name, numbers);
    });
}

void drawParams(Ui& ui, const Placed& placed, float width, std::string& search) {
    SettingList(ui, placed, width).draw(search);
}

} // namespace lacquer::viewer
