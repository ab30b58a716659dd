#include "viewer/ui/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::viewer {
namespace {

float cardPadding() { return std::round(em(0.45F)); }

void drawIcon(Icon icon, ImVec2 middle, ImU32 ink) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float flip = icon == Icon::Restart || icon == Icon::Redo ? -1.0F : 1.0F;
    const auto at = [&](float x, float y) { return middle + ImVec2(x * flip, y) * em(0.33F); };
    const auto stroke = [&](std::initializer_list<ImVec2> points) {
        list.AddPolyline(points.begin(), static_cast<int>(points.size()), ink, 0, em(0.11F));
    };
    switch (icon) {
    case Icon::Play: list.AddTriangleFilled(at(-0.7F, -1.1F), at(1.1F, 0), at(-0.7F, 1.1F), ink); break;
    case Icon::Pause:
        list.AddRectFilled(at(-0.9F, -1), at(-0.25F, 1), ink);
        list.AddRectFilled(at(0.25F, -1), at(0.9F, 1), ink);
        break;
    case Icon::Step:
    case Icon::Restart:
        list.AddTriangleFilled(at(-0.9F, -flip), at(0.6F, 0), at(-0.9F, flip), ink);
        stroke({at(0.8F, -1), at(0.8F, 1)});
        break;
    case Icon::Up: stroke({at(-0.8F, 0.4F), at(0, -0.4F), at(0.8F, 0.4F)}); break;
    case Icon::Down: stroke({at(-0.8F, -0.4F), at(0, 0.4F), at(0.8F, -0.4F)}); break;
    case Icon::Close:
        stroke({at(-0.7F, -0.7F), at(0.7F, 0.7F)});
        stroke({at(-0.7F, 0.7F), at(0.7F, -0.7F)});
        break;
    case Icon::Curve: stroke({at(-1.2F, 1), at(-0.6F, 0.8F), at(0, -1), at(0.6F, 0.2F), at(1.2F, 0.4F)}); break;
    case Icon::Bars:
        for (const ImVec2 top : {ImVec2(-1, 0.3F), ImVec2(-0.33F, -1), ImVec2(0.33F, -0.3F), ImVec2(1, 0.5F)})
            stroke({at(top.x, top.y), at(top.x, 1.1F)});
        break;
    case Icon::Undo:
    case Icon::Redo:
        stroke({at(-0.4F, -1.1F), at(-1.1F, -0.45F), at(-0.4F, 0.2F)});
        stroke({at(-1, -0.45F), at(0.4F, -0.45F), at(0.9F, -0.2F), at(1.1F, 0.3F), at(0.9F, 0.8F), at(0.4F, 1),
                at(-0.2F, 1)});
        break;
    }
}

} // namespace

void text(std::string_view text, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
}

void wrapped(std::string_view words, ImU32 colour) {
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - cardPadding());
    text(words, colour);
    ImGui::PopTextWrapPos();
}

void drawClipped(std::string_view text, const Box& box, ImU32 colour) {
    const ImVec4 clip(box.min.x, box.min.y, box.max.x, box.max.y);
    const ImVec2 corner(box.min.x, box.min.y + std::floor((box.height() - em(1)) / 2));
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, corner, colour, text.data(), text.data() + text.size(), 0, &clip);
}

void label(std::string_view text, float width, ImU32 colour) {
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    drawClipped(text, lastItem(), colour);
}

Box drawPlate(const std::string& text, const Plate& plate, ImU32 colour) {
    const ImVec2 padding(em(0.6F), em(0.35F));
    const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, plate.wrapWidth) + padding * 2;
    const ImVec2 corner = plate.at - ImVec2(size.x * plate.pivot.x, size.y * plate.pivot.y);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, corner + size, colour::veil, em(0.35F));
    list.AddText(nullptr, 0, corner + padding, colour, text.c_str(), nullptr, plate.wrapWidth);
    return {corner, corner + size};
}

float shareOf(float width, std::size_t count, float gap) { return (width + gap) / static_cast<float>(count) - gap; }

void heading(const char* words) {
    ImGui::Spacing();
    wrapped(words, colour::dim);
}

void tooltip(std::string_view words) {
    if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool listRow(std::string_view text, bool selected, float height) {
    ImGui::PushID(text.data(), text.data() + text.size());
    const bool clicked = ImGui::Selectable("##row", selected, ImGuiSelectableFlags_DontClosePopups, {0, height});
    ImGui::PopID();
    Box box = lastItem();
    box.min.x += em(0.5F);
    drawClipped(text, box, colour::text);
    return clicked;
}

bool toggleButton(const char* label, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? colour::accentFill : colour::field);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? colour::accentFill : colour::hovered);
    const bool clicked = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return clicked;
}

bool foldingHeading(std::string_view text, std::size_t count, bool open, const HeadingStyle& style) {
    ImGui::PushID(text.data(), text.data() + text.size());
    const bool clicked = ImGui::Button("##heading", {style.width, 0});
    ImGui::PopID();
    const Box box = lastItem();
    const std::string number = std::to_string(count);
    const float numberLeft = box.max.x - ImGui::CalcTextSize(number.c_str()).x - em(0.5F);
    drawIcon(open ? Icon::Up : Icon::Down, box.min + ImVec2(box.height(), box.height()) * 0.5F, colour::dim);
    drawClipped(text, {{box.min.x + box.height(), box.min.y}, {numberLeft - em(0.5F), box.max.y}}, style.colour);
    drawClipped(number, {{numberLeft, box.min.y}, box.max}, colour::dim);
    tooltip(text);
    return clicked;
}

bool slider(const char* id, double& value, const Slider& range) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::CalcItemWidth(), ImGui::GetFrameHeight());
    const auto across = [&](double number) {
        number = std::clamp(number, range.least, range.most);
        const double part = range.logarithmic ? std::log(number / range.least) / std::log(range.most / range.least)
                                              : (number - range.least) / (range.most - range.least);
        return corner.x + std::round(size.x * static_cast<float>(part));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    list.AddRectFilled(corner, corner + size, colour::field, rounding);
    list.PushClipRect({std::min(across(0), across(value)), corner.y},
                      {std::max(across(0), across(value)), corner.y + size.y}, true);
    list.AddRectFilled(corner, corner + size, colour::accentFill, rounding);
    list.PopClipRect();

    // Dear ImGui's own slider lies on top, with little left to see but its text.
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
        ImGui::PushStyleColor(part, 0U);
    for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(part, IM_COL32(255, 255, 255, 20));
    ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1);
    const bool changed = ImGui::SliderScalar(id, ImGuiDataType_Double, &value, &range.least, &range.most, range.format,
                                             range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(5);
    return changed && std::isfinite(value);
}

bool iconButton(const char* id, Icon icon, std::string_view tip, bool enabled) {
    const float side = ImGui::GetFrameHeight();
    const bool clicked = ImGui::InvisibleButton(id, {side, side});
    const Box box = lastItem();
    if (enabled && ImGui::IsItemHovered())
        ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, colour::hovered, ImGui::GetStyle().FrameRounding);
    drawIcon(icon, (box.min + box.max) * 0.5F, enabled ? colour::text : colour::hovered);
    if (enabled) tooltip(tip);
    return clicked && enabled;
}

void drawTexture(unsigned texture, const Box& box) {
    ImGui::GetWindowDrawList()->AddImage(textureId(texture), box.min, box.max, {0, 1}, {1, 0});
}

Box fitted(Extent size, const Box& room) {
    const ImVec2 shape(static_cast<float>(size.width), static_cast<float>(size.height));
    const ImVec2 half = shape * (std::min(room.width() / shape.x, room.height() / shape.y) / 2);
    const ImVec2 middle = (room.min + room.max) * 0.5F;
    return {middle - half, middle + half};
}

Box partOf(const Box& whole, const Viewport& viewport) {
    const auto at = [&](double x, double y) {
        return ImVec2(whole.min.x + whole.width() * static_cast<float>(x),
                      whole.max.y - whole.height() * static_cast<float>(y));
    };
    return {at(viewport.left, viewport.bottom + viewport.height), at(viewport.left + viewport.width, viewport.bottom)};
}

glm::vec2 pointerIn(const Box& box) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    return {(pointer.x - box.min.x) / box.width(), (box.max.y - pointer.y) / box.height()};
}

bool wasDragged() { return ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > em(0.25F) * em(0.25F); }

void beginFixed(const char* name, const Box& box, ImGuiWindowFlags more) {
    ImGui::SetNextWindowPos(box.min);
    ImGui::SetNextWindowSize(box.max - box.min);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing | more);
}

Card::Card(ImU32 fill)
    : corner_(ImGui::GetCursorScreenPos()), width_(ImGui::GetContentRegionAvail().x - 2 * cardPadding()), fill_(fill) {
    layers_.Split(ImGui::GetWindowDrawList(), 2);
    layers_.SetCurrentChannel(ImGui::GetWindowDrawList(), 1);
    ImGui::SetCursorScreenPos(corner_ + ImVec2(cardPadding(), cardPadding()));
    ImGui::BeginGroup();
}

Card::~Card() {
    ImGui::EndGroup();
    const ImVec2 size(width_ + 2 * cardPadding(), ImGui::GetItemRectMax().y + cardPadding() - corner_.y);
    ImDrawList* list = ImGui::GetWindowDrawList();
    layers_.SetCurrentChannel(list, 0);
    list->AddRectFilled(corner_, corner_ + size, fill_, ImGui::GetStyle().ChildRounding);
    layers_.Merge(list);
    ImGui::SetCursorScreenPos(corner_);
    ImGui::Dummy(size);
}

} // namespace lacquer::viewer
