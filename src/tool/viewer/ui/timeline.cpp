// The timeline under the picture, and the key button beside each param.

#include "viewer/ui/curve_editor.hpp"
#include "viewer/ui/panels.hpp"

#include <lacquer/detail/keys_text.hpp>
#include <lacquer/detail/text.hpp>

#include <imgui_stdlib.h>

namespace lacquer::viewer {
namespace {

Animator::Choice choiceOf(const PlacedParam& row) { return {row.placed.use->name(), row.name()}; }

/// The selected view's params that are animated, and the chosen one.
std::vector<PlacedParam> rowsOf(const Document& document, const Animator::Choice& chosen) {
    std::vector<PlacedParam> rows = document.params();
    std::erase_if(rows, [&](const PlacedParam& row) { return row.animation() == nullptr && choiceOf(row) != chosen; });
    return rows;
}

void setLater(Ui& ui, const PlacedParam& row, const Value& value) {
    ui.later([&document = ui.session.document(), placed = row.placed, name = row.name(), value] {
        document.set({placed}, name, value);
    });
}

class Timeline : public Panel {
public:
    void draw(Ui& ui) override {
        Animator& animator = ui.session.animator();
        Clock& clock = ui.session.player().clock();
        const std::vector<PlacedParam> rows = rowsOf(ui.session.document(), animator.chosen);
        const auto found = std::ranges::find(rows, animator.chosen, choiceOf);
        const PlacedParam* row = found != rows.end() ? &*found : rows.empty() ? nullptr : rows.data();

        if (toggleButton("Record", animator.recording)) animator.recording = !animator.recording;
        ui.gui.mark("record");
        tooltip("While this is lit, dragging a param plays, and what you did becomes a few keys");
        ImGui::SameLine();
        if (row != nullptr)
            drawControls(ui, rows, *row);
        else
            label("Click the diamond beside a param to give it a key.", ImGui::GetContentRegionAvail().x, colour::dim);

        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const Box whole{corner, corner + ImVec2(std::max(room.x, em(4)), std::max(room.y, em(2.5F)))};
        const float top = whole.min.y + std::round(em(1.4F));
        follow(clock, row);
        ruler_.draw(ui.gui, clock, axis_, {whole.min, {whole.max.x, top}});
        if (row != nullptr) drawCurve(ui, *row, {{whole.min.x, top}, whole.max});
        drawPlayhead(clock, axis_, whole);
    }

private:
    /// The axis moves with the keys when their effect is fired, and to the present time when that stops out of sight.
    void follow(const Clock& clock, const PlacedParam* row) {
        if (row != nullptr) {
            const double start = row->placed.use->describe().startSeconds;
            axis_.slide(start - std::exchange(startSeconds_, start));
        }
        if (!clock.paused() || ImGui::IsAnyItemActive()) return;
        const double now = clock.seconds();
        if (std::exchange(stoppedSeconds_, now) != now && (now < axis_.first || now > axis_.last))
            axis_.slide(now - std::lerp(axis_.first, axis_.last, 0.2));
    }

    void drawControls(Ui& ui, const std::vector<PlacedParam>& rows, const PlacedParam& row) {
        drawChooser(ui, rows, row);
        const Animation* animation = row.animation();
        if (animation != nullptr && animation->keys) drawManner(ui, row, *animation->keys);
        ImGui::SameLine();
        const double start = row.placed.use->describe().startSeconds;
        const double now = ui.session.player().clock().seconds();
        if (ImGui::Button("Fit")) {
            const std::vector<double> times = animation != nullptr && animation->keys
                                                  ? animation->keys->times
                                                  : std::vector{now - start, now - start + 4};
            axis_.fit(start + times.front(), start + times.back());
        }
        ui.gui.mark("fit");
        tooltip("Shows all its keys");
        ImGui::SameLine();
        if (ImGui::Button("Fire"))
            ui.later(
                [&document = ui.session.document(), placed = row.placed, now] { document.restart({placed}, now); });
        ui.gui.mark("fire");
        tooltip("Restarts this effect's own clock at the present time");
        ImGui::SameLine();
        drawText(ui, row);
    }

    static void drawChooser(Ui& ui, const std::vector<PlacedParam>& rows, const PlacedParam& row) {
        ImGui::SetNextItemWidth(std::min(em(13), ImGui::GetWindowWidth() * 0.2F));
        if (!ImGui::BeginCombo("##param", row.title().c_str())) return ui.gui.mark("animated");
        for (const PlacedParam& each : rows) {
            if (listRow(each.title(), &each == &row)) {
                ui.session.animator().chosen = choiceOf(each);
                ImGui::CloseCurrentPopup();
            }
            ui.gui.mark("animated " + each.title());
        }
        ImGui::EndCombo();
    }

    static void drawManner(Ui& ui, const PlacedParam& row, Curve keys) {
        const auto current = static_cast<std::size_t>(keys.interpolation);
        ImGui::SameLine();
        ImGui::BeginDisabled(row.param->type == ParamType::Bool || row.param->type == ParamType::Enum); // These step.
        if (ImGui::Button((std::string(interpolationNames[current]) + "###interpolation").c_str(), {em(4.5F), 0})) {
            keys.interpolation = static_cast<Interpolation>((current + 1) % interpolationNames.size());
            setLater(ui, row, keys);
        }
        ImGui::EndDisabled();
        ui.gui.mark("interpolation");
        tooltip("How it goes from key to key: step, linear or smooth");
        ImGui::SameLine();
        if (toggleButton("Loop", keys.loop)) {
            keys.loop = !keys.loop;
            setLater(ui, row, keys);
        }
        ui.gui.mark("loop keys");
        tooltip("Repeats the keys");
    }

    void drawText(Ui& ui, const PlacedParam& row) {
        if (!typing_) text_ = row.animation() != nullptr ? row.animation()->text : "";
        ImGui::SetNextItemWidth(-1);
        if (ImGui::InputTextWithHint("##expression", "An expression, such as 1 + sin(time)", &text_,
                                     ImGuiInputTextFlags_EnterReturnsTrue))
            setLater(ui, row, trim(text_).empty() ? row.placed.use->get(row.name()) : Value(text_));
        typing_ = ImGui::IsItemActive();
        ui.gui.mark("expression");
    }

    void drawCurve(Ui& ui, const PlacedParam& row, const Box& box) {
        const Use& use = *row.placed.use;
        const Graph graph{.valueAt =
                              [&](double seconds) {
                                  const Value value = use.get(row.name(), seconds);
                                  return std::vector(value.numbers().begin(), value.numbers().end());
                              },
                          .allowed = [&](std::size_t component,
                                         double number) { return nearestAllowed(*row.param, component, number); },
                          .startSeconds = use.describe().startSeconds,
                          .fps = ui.session.player().clock().fps()};
        // A param that stands still has no keys yet, and can be given some.
        std::optional<Curve> keys =
            row.animation() != nullptr ? row.animation()->keys : Curve{.interpolation = Interpolation::Smooth};
        if (editor_.draw(ui.gui, graph, keys ? &*keys : nullptr, axis_, box))
            setLater(ui, row, keys->times.empty() ? use.get(row.name()) : *keys);
    }

    TimeAxis axis_;
    double startSeconds_ = 0;   ///< Of the clock of the curve that was last on show.
    double stoppedSeconds_ = 0; ///< Where the time last stood still.
    TimeRuler ruler_;
    CurveEditor editor_;
    std::string text_;
    bool typing_ = false;
};

} // namespace

std::unique_ptr<Panel> makeTimeline() { return std::make_unique<Timeline>(); }

void drawKeyButton(Ui& ui, const Placed& placed, const std::string& param) {
    if (indexOf(placed.use->compositor().params, param) < 0) return ImGui::Dummy({keyButtonWidth(), 0}); // An image.
    Animator& animator = ui.session.animator();
    const Animation* animation = placed.use->animation(param);
    const bool follows = animation != nullptr && !animation->keys; // A click must not throw an expression away.
    const bool onKey = animator.keyNow(*placed.use, param).has_value();
    if (ImGui::InvisibleButton("key", {keyButtonWidth(), ImGui::GetFrameHeight()})) {
        animator.showTimeline = true;
        animator.chosen = {placed.use->name(), param};
        if (!follows) ui.later([&animator, placed, param] { animator.toggleKey(placed, param); });
    }
    ui.gui.mark("key " + placed.use->name() + "." + param);
    tooltip(follows ? animation->text : onKey ? "Remove the key at this time" : "Add a key at this time");

    const Box box = lastItem();
    if (!follows) return drawDiamondIn(box, animation != nullptr, onKey);
    drawClipped("=", {{(box.min.x + box.max.x - ImGui::CalcTextSize("=").x) / 2, box.min.y}, box.max},
                ImGui::IsItemHovered() ? colour::text : colour::accent);
}

void drawDiamondIn(const Box& box, bool hasKeys, bool onKey) {
    const ImVec2 middle = (box.min + box.max) * 0.5F;
    const ImU32 ink = ImGui::IsItemHovered() ? colour::text : hasKeys ? colour::accent : colour::hovered;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddNgon(middle, em(0.35F), ink, 4, em(0.09F));
    if (onKey) list.AddNgonFilled(middle, em(0.35F), ink, 4);
}

} // namespace lacquer::viewer
