#include "viewer/ui/panels.hpp"

#include <algorithm>

namespace lacquer::viewer {
namespace {

void drawSplits(Ui& ui, const LayoutDesc& layout) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float width = shareOf(ImGui::GetContentRegionAvail().x, splits().size(), gap);
    for (const Split& split : splits()) {
        if (&split != splits().data()) ImGui::SameLine();
        if (ImGui::Button(("##" + split.name).c_str(), {width, width * 0.7F}))
            ui.later([&document = ui.session.document(), &split] { document.split(split); });
        ui.gui.mark("split " + split.name);
        tooltip(split.name);
        const bool current = std::ranges::equal(layout.views, split.viewports, {}, &ViewDesc::viewport);
        const ImVec2 margin(em(0.35F), em(0.35F));
        const Box inside{ImGui::GetItemRectMin() + margin, ImGui::GetItemRectMax() - margin};
        for (const Viewport& viewport : split.viewports) {
            const Box box = partOf(inside, viewport);
            ImDrawList& list = *ImGui::GetWindowDrawList();
            list.AddRectFilled(box.min - ImVec2(1, 1), box.max + ImVec2(1, 1), colour::field);
            list.AddRectFilled(box.min + ImVec2(1, 1), box.max - ImVec2(1, 1), current ? colour::accent : colour::dim,
                               1);
        }
    }
}

void drawScene(Ui& ui, const ViewDesc& view) {
    Document& document = ui.session.document();
    ImGui::SetNextItemWidth(-1);
    const bool open = ImGui::BeginCombo("##scene", pathToUtf8(pathFromUtf8(view.scene.text).filename()).c_str());
    if (!open) return ui.gui.mark("scene");
    for (const std::string& name : scene::sceneNames()) {
        if (ImGui::Selectable(name.c_str(), name == view.scene.text))
            ui.later([&document, name] { document.setScene(name); });
        ui.gui.mark("scene " + name);
    }
    if (ImGui::Selectable("A picture, video or glTF file..."))
        ui.fileRequest = {.title = "Choose what the view shows",
                          .verb = "Show",
                          .extensions = sceneExtensions(),
                          .accept = [&document](const std::string& path, const std::string&) {
                              document.setScene(path);
                              return std::string();
                          }};
    ui.gui.mark("scene file");
    ImGui::EndCombo();
}

void drawCamera(Ui& ui, Camera camera) {
    Document& document = ui.session.document();
    const auto field = [](const char* name) {
        label(name, em(5), colour::dim);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
    };
    field("position");
    bool changed = ImGui::DragFloat3("##position", &camera.position.x, 0.02F, 0, 0, "%.3g");
    field("lookAt");
    changed = ImGui::DragFloat3("##lookAt", &camera.lookAt.x, 0.02F, 0, 0, "%.3g") || changed;
    field("fov");
    if (double fov = camera.fovDegrees; slider("##fov", fov, {5, 140, "%.0f"})) {
        camera.fovDegrees = static_cast<float>(std::clamp(fov, 1.0, 179.0));
        changed = true;
    }
    if (changed && camera.position != camera.lookAt) ui.later([&document, camera] { document.setCamera(camera); });
    if (ImGui::Button("Reset camera")) ui.later([&document] { document.resetCamera(); });
    ui.gui.mark("reset camera");
}

class ViewsPanel : public Panel {
public:
    void draw(Ui& ui) override {
        Document& document = ui.session.document();
        const LayoutDesc layout = document.describe();
        ImGui::BeginChild("views");
        heading("Split");
        drawSplits(ui, layout);
        heading("Click a view, here or in the picture, to edit it");
        for (std::size_t index = 0; index < layout.views.size(); ++index) {
            std::string line = viewTitle(document.target(), index) + ":";
            for (const UseDesc& use : layout.views[index].chain) line += " " + stage::nameOf(use);
            ImGui::PushID(static_cast<int>(index));
            if (listRow(line, index == document.viewIndex(), em(1.2F)))
                ui.later([&document, index] { document.select(index); });
            ImGui::PopID();
        }
        if (!layout.views.empty()) {
            const ViewDesc& view = layout.views[document.viewIndex()];
            bool active = view.active;
            if (ImGui::Checkbox("Active", &active)) ui.later([&document, active] { document.setActive(active); });
            ui.gui.mark("active");
            heading("Scene");
            drawScene(ui, view);
            ImGui::Checkbox("Lighting", &ui.session.playback().lighting);
            ui.gui.mark("lighting");
            ImGui::SameLine();
            ImGui::Checkbox("Bounding boxes", &ui.session.playback().showBoxes);
            ui.gui.mark("showbox");
            drawReduction(ui);
            heading("Camera");
            drawCamera(ui, document.view()->camera());
            wrapped("In the picture: drag to orbit, right-drag to pan, and turn the wheel to come closer.",
                    colour::dim);
        }
        ImGui::EndChild();
    }
};

} // namespace

std::string viewTitle(const RenderTarget& target, std::size_t index) {
    const std::string& name = target.view(index).settings().name;
    return name.empty() ? "View " + std::to_string(index + 1) : name;
}

std::unique_ptr<Panel> makeViewsPanel() { return std::make_unique<ViewsPanel>(); }

} // namespace lacquer::viewer
