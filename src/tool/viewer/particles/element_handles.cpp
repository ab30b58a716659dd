#include "viewer/particles/particle_panels.hpp"

#include <glm/matrix.hpp>

namespace lacquer::viewer {
namespace {

/// From the space of the element's parent to the world. Nothing if the element is off, or rides on particles.
std::optional<glm::dmat4> parentSpace(ParticleEditor& editor, const particles::ElementDesc& element) {
    if (!element.enabled) return std::nullopt;
    const particles::ElementDesc* parent = editor.draft()->find(element.parent.text);
    if (parent == nullptr) return glm::dmat4(1);
    const std::optional<glm::dmat4> above = parentSpace(editor, *parent);
    if (!above || parent->type == particles::Type::Emitter) return std::nullopt;
    return *above * glm::dmat4(parent->pose.transformAt(editor.secondsOf(*parent)));
}

glm::dvec3 positionNow(Ui& ui, const particles::ElementDesc& element) {
    return element.pose.position.at(ui.session.particles().secondsOf(element));
}

bool handleButton(const char* id, ImVec2 centre) {
    const ImVec2 reach(em(0.55F), em(0.55F));
    ImGui::SetCursorScreenPos(centre - reach);
    ImGui::InvisibleButton(id, reach * 2);
    return ImGui::IsItemHovered() || ImGui::IsItemActive();
}

} // namespace

/// Goes between a space and the window.
class ElementHandles::Lens {
public:
    Lens(const glm::dmat4& toClip, const Box& view) : toClip_(toClip), view_(view) {}

    /// Nothing if the point is behind the camera, or far out of the picture.
    [[nodiscard]] std::optional<ImVec2> seen(const glm::dvec3& point) const {
        const glm::dvec4 clip = toClip_ * glm::dvec4(point, 1);
        if (!(std::max(std::abs(clip.x), std::abs(clip.y)) < 3 * clip.w)) return std::nullopt;
        return partOf(view_, {0.5 + 0.5 * clip.x / clip.w, 0.5 + 0.5 * clip.y / clip.w, 0, 0}).min;
    }

    /// The point under the pointer that is as far ahead of the camera as `other`.
    [[nodiscard]] glm::dvec3 pointedBeside(const glm::dvec3& other) const {
        const glm::dvec4 clip = toClip_ * glm::dvec4(other, 1);
        return pointedAt(clip.z / clip.w);
    }

    /// The point of a line along that axis that is nearest to the pointer's ray.
    [[nodiscard]] glm::dvec3 pointedOnLine(glm::dvec3 through, int axis) const {
        const glm::dvec3 origin = pointedAt(-1);
        const glm::dvec3 ray = glm::normalize(pointedAt(0) - origin);
        const glm::dvec3 apart = origin - through;
        through[axis] += (apart[axis] - ray[axis] * glm::dot(apart, ray)) / std::max(1 - ray[axis] * ray[axis], 1e-4);
        return through;
    }

    /// How long a line along that axis would be if, seen from the side, it spanned so many of the window's units.
    [[nodiscard]] double lengthSpanning(const glm::dvec3& point, float span) const {
        const glm::dvec3 upward(toClip_[0].y, toClip_[1].y, toClip_[2].y);
        return 2 * span / view_.height() * (toClip_ * glm::dvec4(point, 1)).w / glm::length(upward);
    }

private:
    [[nodiscard]] glm::dvec3 pointedAt(double clipDepth) const {
        const glm::dvec4 point = glm::inverse(toClip_) * glm::dvec4(2.0F * pointerIn(view_) - 1.0F, clipDepth, 1);
        return glm::dvec3(point) / point.w;
    }

    glm::dmat4 toClip_;
    Box view_;
};

void ElementHandles::draw(Ui& ui, const Box& view) {
    ParticleEditor& editor = ui.session.particles();
    const Camera& camera = ui.session.document().view()->camera();
    const glm::dmat4 worldToClip = projectionMatrix(camera, view.width() / view.height()) * viewMatrix(camera);
    const auto drawFor = [&](const particles::ElementDesc& element) {
        const std::optional<glm::dmat4> space = parentSpace(editor, element);
        if (!space) return;
        const Lens lens(worldToClip * *space, view);
        ImGui::PushID(element.name.text.c_str());
        drawDot(ui, lens, element);
        for (int axis = 0; axis < 3 && element.name.text == editor.selection; ++axis)
            drawArrow(ui, lens, element, axis);
        ImGui::PopID();
    };
    // The selected one is first, so that it gets the pointer where several lie together.
    const particles::ElementDesc* selected = editor.draft()->find(editor.selection);
    if (selected != nullptr) drawFor(*selected);
    for (const particles::ElementDesc& element : editor.draft()->desc().elements)
        if (&element != selected) drawFor(element);
}

void ElementHandles::drawDot(Ui& ui, const Lens& lens, const particles::ElementDesc& element) {
    const std::string& name = element.name.text;
    const std::optional<ImVec2> centre = lens.seen(positionNow(ui, element));
    if (!centre) return;
    const bool lit = handleButton("dot", *centre);
    ui.gui.mark("dot " + name);
    tooltip(name);
    if (ImGui::IsItemActivated()) {
        ui.later([&editor = ui.session.particles(), name] { editor.selection = name; });
        start_ = positionNow(ui, element);
    }
    follow(ui, element, lens.pointedBeside(start_));

    const bool isSelected = name == ui.session.particles().selection;
    if (!lit && !isSelected && !ImGui::IsWindowHovered())
        return; // While the pointer is elsewhere, the picture is clean.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float radius = em(isSelected ? 0.45F : 0.22F);
    list.AddCircle(*centre, radius, colour::veil, 0, em(0.26F));
    list.AddCircle(*centre, radius, lit || isSelected ? colour::accent : colour::text, 0, em(0.12F));
}

void ElementHandles::drawArrow(Ui& ui, const Lens& lens, const particles::ElementDesc& element, int axis) {
    const glm::dvec3 position = positionNow(ui, element);
    glm::dvec3 end = position;
    end[axis] += lens.lengthSpanning(position, em(5));
    const std::optional<ImVec2> from = lens.seen(position);
    const std::optional<ImVec2> tip = lens.seen(end);
    if (!from || !tip) return;
    const std::string id(1, "xyz"[axis]);
    const bool lit = handleButton(id.c_str(), *tip);
    ui.gui.mark("arrow " + id);
    if (ImGui::IsItemActivated()) start_ = position;
    follow(ui, element, lens.pointedOnLine(start_, axis));

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 ink = lit ? colour::text : colour::channels[axis];
    const ImVec2 along = (*tip - *from) * (em(0.45F) / std::max(std::hypot(tip->x - from->x, tip->y - from->y), 1.0F));
    const ImVec2 across(-0.7F * along.y, 0.7F * along.x);
    list.AddLine(*from + along, *tip, colour::veil, em(0.26F));
    list.AddTriangle(*tip + along, *tip - along + across, *tip - along - across, colour::veil, em(0.16F));
    list.AddLine(*from + along, *tip, ink, em(0.12F));
    list.AddTriangleFilled(*tip + along, *tip - along + across, *tip - along - across, ink);
}

void ElementHandles::follow(Ui& ui, const particles::ElementDesc& element, const glm::dvec3& pointed) {
    if (ImGui::IsItemActivated()) grabbed_ = pointed;
    if (!ImGui::IsItemActive() || !wasDragged()) return;
    const particles::Key& key = particles::elementKey("position");
    glm::dvec3 position = start_;
    for (int axis = 0; axis < 3; ++axis)
        if (pointed[axis] != grabbed_[axis])
            position[axis] = std::round((start_[axis] + pointed[axis] - grabbed_[axis]) * 1e3) / 1e3 + 0.0;
    if (!(glm::length(position) < key.most)) return; // As in a space that is scaled to nothing.
    particles::ElementDesc changed = element;
    ui.session.particles().change(element, changed.pose.position, position);
    setLater(ui, changed, {&key});
}

} // namespace lacquer::viewer
