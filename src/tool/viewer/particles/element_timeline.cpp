// The tree of an effect's elements, with a bar for the time of each.

#include "viewer/particles/particle_panels.hpp"
#include "viewer/ui/time_ruler.hpp"

#include <GLFW/glfw3.h>

namespace lacquer::viewer {
namespace {

using particles::ElementDesc;

constexpr double endless = std::numeric_limits<double>::infinity();

/// In the order of `particles::Type`.
constexpr std::array<ImU32, 7> typeColours{IM_COL32(112, 118, 134, 255), IM_COL32(196, 122, 54, 255),
                                           IM_COL32(176, 156, 66, 255),  IM_COL32(70, 132, 196, 255),
                                           IM_COL32(74, 152, 110, 255),  IM_COL32(148, 108, 190, 255),
                                           IM_COL32(190, 90, 118, 255)};

class ElementTimeline : public Panel {
public:
    void draw(Ui& ui) override {
        ParticleEditor& editor = ui.session.particles();
        Draft& draft = *editor.draft();
        drawButtons(ui, draft);
        if (std::exchange(shown_, &draft) != &draft) fit(editor);
        // The axis goes along with the rounds of a loop.
        if (const double start = editor.roundStart(); !ImGui::IsAnyItemActive())
            axis_.slide(start - std::exchange(roundStart_, start));

        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const float left = corner.x + std::min(em(15), room.x * 0.4F);
        times_ = {{left, corner.y},
                  {std::max(corner.x + room.x - ImGui::GetStyle().ScrollbarSize, left + em(1)), corner.y + room.y}};
        Clock& clock = ui.session.player().clock();
        ruler_.draw(ui.gui, clock, axis_, {times_.min, {times_.max.x, corner.y + rowHeight()}});

        ImGui::SetCursorScreenPos({corner.x, corner.y + rowHeight()});
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
        drawEffectRow(ui, draft); // It does not scroll, so that any element can be dropped on it.
        drawPlayhead(clock, axis_, {times_.min, {times_.max.x, ImGui::GetCursorScreenPos().y}});
        ImGui::BeginChild("rows");
        drawRows(ui, draft, {}, 1, draft.desc().duration.value_or(endless));
        ImGui::PopStyleVar();
        drawPlayhead(clock, axis_, times_);
        ImGui::EndChild();
        lastSelection_ = editor.selection;
        carry(ui, draft);
    }

private:
    enum class Grip : std::uint8_t { Start, Middle, End };
    /// From the start of the round.
    struct Span {
        double begin = 0;
        double end = 0;
    };

    static float rowHeight() { return std::round(em(1.35F)); }

    void fit(ParticleEditor& editor) {
        double end = editor.draft()->desc().duration.value_or(4);
        for (const ElementDesc& element : editor.draft()->desc().elements)
            end = std::max(end, editor.startOf(element) + element.duration.value_or(0));
        roundStart_ = editor.roundStart();
        axis_.fit(roundStart_, roundStart_ + end);
    }

    void drawButtons(Ui& ui, Draft& draft) {
        ParticleEditor& editor = ui.session.particles();
        const std::string name = editor.selection;
        const bool any = draft.find(name) != nullptr;
        drawAdd(ui, draft);
        ImGui::BeginDisabled(!any);
        if (button(ui, "Duplicate", "With its children (Ctrl+D)") || (any && ui.shortcut(GLFW_KEY_D, Held::Control)))
            ui.later([&editor, &draft, name] { editor.selection = draft.duplicate(name); });
        if (button(ui, "Delete", "With its children (Delete)") || (any && ui.shortcut(GLFW_KEY_DELETE)))
            ui.later([&draft, name] { draft.remove(name); });
        ImGui::EndDisabled();
        const auto icon = [&](const char* id, Icon picture, const char* tip, bool enabled, const auto& action) {
            ImGui::SameLine(0, 0);
            if (iconButton(id, picture, tip, enabled)) ui.later(action);
            ui.gui.mark(id);
        };
        icon("earlier", Icon::Up, "Draw it before its sibling", any, [&draft, name] { draft.reorder(name, -1); });
        icon("later", Icon::Down, "Draw it after its sibling", any, [&draft, name] { draft.reorder(name, 1); });
        icon("undo element", Icon::Undo, "Undo (Ctrl+Z)", draft.canUndo(), [&draft] { draft.undo(); });
        icon("redo element", Icon::Redo, "Redo (Ctrl+Y)", draft.canRedo(), [&draft] { draft.redo(); });
        if (button(ui, "Fit", "Shows the whole effect's time")) fit(editor);
        ImGui::SameLine();
        if (toggleButton("Save effect", draft.unsaved())) saveDraft(ui, draft);
        ui.gui.mark("Save effect");
        tooltip(draft.unsaved() ? "There are unsaved changes (Ctrl+S)" : "Ctrl+S");

        const Diagnostics& warnings = draft.effect()->warnings;
        ImGui::SameLine();
        label(warnings.empty() ? "" : warnings.front().message, std::max(ImGui::GetContentRegionAvail().x, 1.0F),
              colour::accent);
    }

    static bool button(Ui& ui, const char* name, const char* tip) {
        ImGui::SameLine();
        const bool clicked = ImGui::Button(name);
        ui.gui.mark(name);
        tooltip(tip);
        return clicked;
    }

    static void drawAdd(Ui& ui, Draft& draft) {
        if (ImGui::Button("Add...")) ImGui::OpenPopup("types");
        ui.gui.mark("Add");
        tooltip("A new element, beside the selected one, or inside it if that is a group");
        if (!ImGui::BeginPopup("types")) return;
        ParticleEditor& editor = ui.session.particles();
        const ElementDesc* selected = draft.find(editor.selection);
        const std::string parent = selected == nullptr                        ? ""
                                   : selected->type == particles::Type::Group ? selected->name.text
                                                                              : selected->parent.text;
        for (std::size_t type = 0; type < particles::typeNames().size(); ++type) {
            if (ImGui::Selectable(particles::typeNames()[type].c_str()))
                ui.later([&editor, &draft, type, parent] {
                    editor.selection = draft.add(static_cast<particles::Type>(type), parent);
                });
            ui.gui.mark("add " + particles::typeNames()[type]);
        }
        ImGui::EndPopup();
    }

    /// The left of a row. With no `name`, it is the effect's own. Returns where its bar can lie.
    Box drawName(Ui& ui, Draft& draft, const std::string& name, int depth) {
        ParticleEditor& editor = ui.session.particles();
        const ElementDesc* element = draft.find(name);
        const bool isSelected = element == draft.find(editor.selection);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::InvisibleButton("name", {times_.min.x - corner.x, rowHeight()});
        const Box box = lastItem();
        if (ImGui::IsItemVisible()) ui.gui.mark(element != nullptr ? "element " + name : "whole effect");
        if (ImGui::IsItemActivated()) ui.later([&editor, name] { editor.selection = name; });
        const bool isHidden = !ImGui::IsRectVisible((box.min + box.max) * 0.5F, (box.min + box.max) * 0.5F);
        if (isSelected && isHidden && lastSelection_ != editor.selection) ImGui::SetScrollHereY();

        ImDrawList& list = *ImGui::GetWindowDrawList();
        const Box lane{{times_.min.x, box.min.y}, {times_.max.x, box.max.y}};
        list.AddRectFilled(lane.min, lane.max - ImVec2(0, 1), colour::backdrop);
        if (isSelected || ImGui::IsItemHovered())
            list.AddRectFilled(box.min, lane.max - ImVec2(0, 1), isSelected ? colour::field : colour::card);
        const std::string kind =
            element != nullptr ? particles::typeNames()[static_cast<std::size_t>(element->type)] : "";
        const float kindLeft = box.max.x - ImGui::CalcTextSize(kind.c_str()).x - em(0.5F);
        drawClipped(
            element != nullptr ? name : pathToUtf8(pathFromUtf8(draft.name()).filename()),
            {box.min + ImVec2(em(0.4F + 0.9F * static_cast<float>(depth)), 0), {kindLeft - em(0.3F), box.max.y}},
            isSelected                               ? colour::accent
            : element == nullptr || element->enabled ? colour::text
                                                     : colour::hovered);
        drawClipped(kind, {{kindLeft, box.min.y}, box.max}, colour::dim);

        if (element != nullptr && ImGui::IsItemActive() && wasDragged()) carried_ = name;
        if (ImGui::IsMouseHoveringRect(box.min, box.max)) pointed_ = name;
        if (carried_ && pointed_ == name && carried_ != name) list.AddRect(box.min, box.max, colour::accent);
        return lane;
    }

    /// Dear ImGui's own dragging misses a drop that is made within one slow frame.
    void carry(Ui& ui, Draft& draft) {
        const std::optional<std::string> parent = std::exchange(pointed_, std::nullopt);
        if (!carried_) return;
        if (ImGui::IsMouseDown(ImGuiMouseButton_Left))
            return ImGui::SetTooltip("Drop '%s' on its new parent", carried_->c_str());
        if (parent && parent != carried_)
            ui.later([&draft, name = *carried_, parent] { draft.reparent(name, *parent); });
        carried_.reset();
    }

    void drawEffectRow(Ui& ui, Draft& draft) {
        const Box lane = drawName(ui, draft, {}, 0);
        const Span span{0, draft.desc().duration.value_or(endless)};
        const std::optional<Span> dragged = drawBar(ui, lane, span, colour::hovered, "effect");
        if (dragged && grip_ == Grip::End)
            ui.later([&draft, end = dragged->end] { draft.setOwn("duration", Value(end).toString()); });
    }

    void drawRows(Ui& ui, Draft& draft, const std::string& parent, int depth, double parentEnd) {
        ParticleEditor& editor = ui.session.particles();
        for (const ElementDesc& element : draft.desc().elements) {
            if (element.parent.text != parent) continue;
            const std::string& name = element.name.text;
            const double begin = editor.startOf(element);
            const Span span{begin, element.ownSeconds() < endless ? begin + element.ownSeconds() : parentEnd};
            ImGui::PushID(name.c_str());
            const Box lane = drawName(ui, draft, name, depth);
            const ImU32 fill = element.enabled ? typeColours[static_cast<std::size_t>(element.type)] : colour::card;
            if (const std::optional<Span> dragged = drawBar(ui, lane, span, fill, "bar " + name))
                retime(ui, element, span, *dragged);
            if (ImGui::IsItemActivated()) ui.later([&editor, name] { editor.selection = name; });
            drawKeys(element, begin, lane);
            ImGui::PopID();
            const bool emits = element.type == particles::Type::Emitter;
            drawRows(ui, draft, name, depth + 1, emits ? begin + element.life.high : span.end);
        }
    }

    void retime(Ui& ui, const ElementDesc& element, const Span& old, const Span& dragged) const {
        const auto tidy = [](double seconds) {
            return std::min(std::round(seconds * 1e3) / 1e3 + 0.0, particles::longestDuration);
        };
        const double parentStart = old.begin - element.start;
        ElementDesc changed = element;
        if (grip_ != Grip::End) changed.start = tidy(std::max(dragged.begin - parentStart, 0.0));
        if (grip_ == Grip::End || (grip_ == Grip::Start && element.duration))
            changed.duration = tidy(std::max(dragged.end - parentStart - changed.start, particles::shortestDuration));
        setLater(ui, changed, {&particles::elementKey("start"), &particles::elementKey("duration")});
    }

    /// While it is dragged, gives the span that it is dragged to. One with no end runs to the edge, and is trimmed
    /// there.
    std::optional<Span> drawBar(Ui& ui, const Box& lane, const Span& span, ImU32 fill, const std::string& mark) {
        const auto xOf = [&](double seconds) {
            return std::clamp(axis_.xOf(roundStart_ + seconds, lane), lane.min.x, lane.max.x);
        };
        const Box bar{{xOf(span.begin), lane.min.y + 2},
                      {std::max(xOf(span.end), xOf(span.begin) + em(0.2F)), lane.max.y - 3}};
        ImGui::SameLine();
        ImGui::InvisibleButton("bar", lane.max - lane.min);
        if (ImGui::IsItemVisible()) ui.gui.mark(mark, bar);
        ImGui::GetWindowDrawList()->AddRectFilled(bar.min, bar.max, fill, em(0.2F));

        const float x = ImGui::GetIO().MousePos.x;
        const float edge = std::min(em(0.5F), bar.width() / 3);
        const Grip under = x > bar.max.x - edge ? Grip::End : x < bar.min.x + edge ? Grip::Start : Grip::Middle;
        const bool onBar = x > bar.min.x - em(0.4F) && x < bar.max.x + em(0.4F);
        if (ImGui::IsItemHovered() && onBar && under != Grip::Middle) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        const double pointed = axis_.secondsAt(x, lane) - roundStart_;
        if (ImGui::IsItemActivated()) {
            grip_ = onBar ? std::optional(under) : std::nullopt;
            grabbed_ = span;
            grabbedSeconds_ = pointed;
        }
        if (!ImGui::IsItemActive() || !wasDragged() || !grip_) return std::nullopt;

        const auto onGrid = [](double seconds) { return std::round(seconds * 100) / 100; };
        if (grip_ == Grip::End) return Span{grabbed_.begin, std::max(onGrid(pointed), grabbed_.begin + 0.01)};
        const double begin = grabbed_.begin + onGrid(pointed - grabbedSeconds_);
        return Span{grip_ == Grip::Start ? std::min(begin, grabbed_.end - 0.01) : begin, grabbed_.end};
    }

    /// A diamond for each key, and a tick for each burst.
    void drawKeys(const ElementDesc& element, double begin, const Box& lane) const {
        constexpr std::size_t mostShown = 100; // More would be a smear, and overflow the list of vertices.
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const auto at = [&](double seconds) {
            return ImVec2(axis_.xOf(roundStart_ + begin + seconds, lane), (lane.min.y + lane.max.y) / 2 - 0.5F);
        };
        if (!ImGui::IsItemVisible()) return;
        list.PushClipRect(lane.min, lane.max, true);
        const particles::Pose& pose = element.pose;
        for (const particles::Track* track : {&pose.position, &pose.rotation, &pose.scale, &pose.color, &pose.opacity})
            for (std::size_t key = 0; track->keys && key < std::min(track->keys->times.size(), mostShown); ++key)
                list.AddNgonFilled(at(track->keys->times[key]), em(0.27F), colour::text, 4);
        for (std::size_t burst = 0; burst < std::min(element.bursts.size(), mostShown); ++burst) {
            const ImVec2 middle = at(element.bursts[burst].seconds);
            list.AddRectFilled(middle - ImVec2(0, em(0.5F)), middle + ImVec2(em(0.16F), em(0.5F)), colour::text);
        }
        list.PopClipRect();
    }

    const Draft* shown_ = nullptr;
    std::string lastSelection_;
    std::optional<std::string> carried_; ///< The name that is being dragged.
    std::optional<std::string> pointed_; ///< The name under the pointer.
    TimeAxis axis_;
    TimeRuler ruler_;
    double roundStart_ = 0;
    Box times_; ///< The ruler and the bars.
    std::optional<Grip> grip_;
    Span grabbed_;
    double grabbedSeconds_ = 0;
};

} // namespace

std::unique_ptr<Panel> makeElementTimeline() { return std::make_unique<ElementTimeline>(); }

} // namespace lacquer::viewer
