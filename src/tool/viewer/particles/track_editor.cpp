#include "viewer/particles/track_editor.hpp"

#include <lacquer/detail/keys_text.hpp>

namespace lacquer::viewer {
namespace {

using particles::Triple;

/// The last key takes its value along.
void removeKeyOf(particles::Track& track, std::size_t index) {
    track.value = track.at(track.keys->times[index]);
    track.keys->removeKey(index);
    if (track.keys->times.empty()) track.keys.reset();
}

/// On an element's clock, the diamond adds or removes the key at the present time. Over a life, where there is no
/// present, it turns a value into a curve from birth to death, or back.
bool drawDiamond(Ui& ui, const TrackEditor::Subject& subject, const std::string& mark) {
    const auto& [element, key, track] = subject;
    const double now = key.isOverLife() ? 0 : ui.session.particles().keySeconds(element, track);
    const bool onKey = track.keys && (key.isOverLife() || std::ranges::count(track.keys->times, now) > 0);
    const bool clicked = ImGui::InvisibleButton("key", {keyButtonWidth(), ImGui::GetFrameHeight()});
    ui.gui.mark("key " + mark);
    if (key.isOverLife())
        tooltip(onKey ? "Keep it the same all its life" : "Let it change over its life");
    else
        tooltip(onKey ? "Remove the key at this time" : "Add a key at this time");
    drawDiamondIn(lastItem(), track.keys.has_value(), onKey);
    if (!clicked) return false;

    const glm::dvec3 value = track.at(now);
    const std::span<const double> numbers(&value.x, key.triple == Triple::Number ? 1 : 3);
    if (!key.isOverLife()) ui.session.player().clock().setPaused(true);
    if (onKey && key.isOverLife()) {
        track = {value};
    } else if (onKey) {
        removeKeyOf(track, std::ranges::find(track.keys->times, now) - track.keys->times.begin());
    } else {
        if (!track.keys) track.keys.emplace();
        track.keys->setKey(now, numbers);
        if (key.isOverLife()) track.keys->setKey(1, numbers);
    }
    return true;
}

bool drawManner(const Field& field, Curve& keys) {
    const std::vector<std::string> names(interpolationNames.begin(), interpolationNames.end());
    const Field manner{field.gui, field.mark + " manner", field.width};
    const auto chosen = choiceField(manner.part(0, 2), names[static_cast<std::size_t>(keys.interpolation)], names);
    if (chosen) keys.interpolation = static_cast<Interpolation>(*chosen);
    const Field loop = manner.part(1, 2);
    const bool toggled = toggleButton("Loop", keys.loop, loop.width);
    field.gui.mark(loop.mark);
    if (toggled) keys.loop = !keys.loop;
    return chosen || toggled;
}

} // namespace

bool tripleField(const Field& field, const particles::Key& key, glm::dvec3& value) {
    if (key.triple == Triple::Color) return colourField(field, value);
    if (key.triple != Triple::Number) return vectorField(field, value);
    const bool changed = numberField(field, value.x);
    value = glm::dvec3(value.x);
    return changed;
}

bool TrackEditor::draw(Ui& ui, const Subject& subject, const Field& field, float fullWidth) {
    const auto& [element, key, track] = subject;
    ParticleEditor& editor = ui.session.particles();
    const Field numbers{field.gui, field.mark, field.width - keyButtonWidth(), field.least, field.most};
    bool changed = false;
    if (key.isOverLife() && track.keys) {
        ImGui::Dummy({numbers.width, ImGui::GetFrameHeight()});
    } else if (glm::dvec3 value = track.at(editor.keySeconds(element, track)); tripleField(numbers, key, value)) {
        editor.change(element, track, value);
        changed = true;
    }
    ImGui::SameLine(0, 0);
    changed = drawDiamond(ui, subject, field.mark) || changed;
    if (!track.keys) return changed;

    const double latest = key.isOverLife() ? 1 : particles::longestDuration;
    const Field below{field.gui, "curve " + field.mark, fullWidth, 0, latest};
    changed = drawCurve(ui, subject, below) || changed;
    return (track.keys && drawManner(below, *track.keys)) || changed;
}

bool TrackEditor::drawCurve(Ui& ui, const Subject& subject, const Field& field) {
    const particles::Key& key = subject.key;
    Curve keys = *subject.track.keys;
    // The axis shows all the keys, but stands still under a drag.
    const double span = key.isOverLife() ? 1 : std::max(subject.element.duration.value_or(1), 1.15 * keys.times.back());
    if (!ImGui::IsAnyItemActive() || key.isOverLife()) axis_ = {-0.05 * span, 1.05 * span};

    if (key.triple == Triple::Color) {
        if (!gradient_.draw(field, keys, axis_)) return false;
    } else {
        const Graph graph{
            .valueAt = [&](double time) { return subject.track.keys->at(time); },
            .allowed = [&](std::size_t, double number) { return std::clamp(number, key.least, key.most); },
            .fps = 100};
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const Box box{corner, corner + ImVec2(field.width, em(6))};
        TimeAxis fixed = axis_; // The wheel scrolls the panel, and does not zoom.
        const bool edited = curve_.draw(ui.gui, graph, &keys, fixed, box);
        ui.gui.mark(field.mark, box);
        if (const float x = axis_.xOf(ui.session.particles().keySeconds(subject.element, subject.track), box);
            !key.isOverLife() && x < box.max.x)
            ImGui::GetWindowDrawList()->AddLine({x, box.min.y}, {x, box.max.y}, colour::dim);
        if (!edited) return false;
    }
    for (double& time : keys.times) time = std::clamp(time, field.least, field.most);
    if (std::ranges::adjacent_find(keys.times) != keys.times.end()) return false;
    if (keys.times.empty())
        removeKeyOf(subject.track, 0);
    else
        subject.track.keys = keys;
    return true;
}

} // namespace lacquer::viewer
