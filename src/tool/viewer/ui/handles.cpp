// The handles of `vec2` params, in the picture.

#include "viewer/ui/panels.hpp"

namespace lacquer::viewer {
namespace {

/// True if it was clicked, and not dragged.
bool drawHandle(Ui& ui, const PlacedParam& point, const Box& view) {
    const Value value = point.placed.use->get(point.name());
    const ImVec2 centre = partOf(view, {value.numbers()[0], value.numbers()[1], 0, 0}).min;
    const ImVec2 reach(em(0.6F), em(0.6F));
    const bool held = ImGui::GetStateStorage()->GetBool(ImGui::GetID("held"));
    if (!held && !Box{view.min - reach, view.max + reach}.contains(centre)) return false;

    ImGui::SetCursorScreenPos(centre - reach);
    const bool clicked = ImGui::InvisibleButton("handle", reach * 2) && !wasDragged();
    ui.gui.mark("handle " + point.title());
    ImGui::GetStateStorage()->SetBool(ImGui::GetID("held"), ImGui::IsItemActive());
    tooltip(point.title());
    if (ImGui::IsItemActive() && wasDragged()) {
        const glm::vec2 uv = pointerIn(view);
        const std::vector<double> numbers = pointedValue(*point.param, {uv.x, uv.y});
        if (!std::ranges::equal(numbers, value.numbers())) changeLater(ui, point, numbers);
    }

    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (!lit && !ImGui::IsWindowHovered()) return clicked; // While the pointer is elsewhere, the picture is clean.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCircle(centre, em(0.42F), colour::veil, 0, em(0.28F));
    list.AddCircle(centre, em(0.42F), lit ? colour::accent : colour::text, 0, em(0.12F));
    return clicked;
}

} // namespace

bool drawHandles(Ui& ui, const Box& view) {
    bool clicked = false;
    for (const PlacedParam& each : ui.session.document().params()) {
        if (each.param->type != ParamType::Vec2 || each.param->length > 1 || !each.placed.use->enabled()) continue;
        ImGui::PushID(each.placed.use);
        ImGui::PushID(each.name().c_str());
        clicked = drawHandle(ui, each, view) || clicked;
        ImGui::PopID();
        ImGui::PopID();
    }
    return clicked;
}

} // namespace lacquer::viewer
