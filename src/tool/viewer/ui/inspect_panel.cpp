#include "viewer/ui/panels.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lacquer::viewer {
namespace {

void drawLook(Ui& ui) {
    Inspector& inspector = ui.session.player().inspector();
    Look look = inspector.look();
    const std::array names{"RGB", "R", "G", "B", "A", "RGBA"};
    const float gap = em(0.2F);
    const float width = shareOf(ImGui::GetContentRegionAvail().x, names.size(), gap);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (std::size_t at = 0; at < names.size(); ++at) {
        if (at > 0) ImGui::SameLine(0, gap);
        if (toggleButton(names[at], look.channels == static_cast<Channels>(at), width))
            look.channels = static_cast<Channels>(at);
        ui.gui.mark(std::string("channels ") + names[at]);
    }
    ImGui::PopStyleVar();
    ImGui::SetNextItemWidth(-1);
    slider("##exposure", look.exposureStops, {-10, 10, "Exposure %+.1f"});
    ui.gui.mark("exposure");
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) look.exposureStops = 0;
    tooltip("In stops. Right-click for 0.");
    ImGui::Checkbox("Fit range", &look.stretch);
    ui.gui.mark("fit range");
    tooltip("Shows the lowest value as black and the highest as white. Depth always is.");
    ImGui::SameLine();
    ImGui::Checkbox("Wipe", &ui.session.playback().inspection.wipe);
    ui.gui.mark("wipe");
    tooltip("Before and after (W). Right-click a step to make it the 'before'.");
    if (look != inspector.look()) ui.later([&inspector, look] { inspector.setLook(look); });
}

void drawCapture(Ui& ui, const Capture& capture, float height) {
    Inspection& inspection = ui.session.playback().inspection;
    const bool selected = capture.name == inspection.selected;
    ImGui::PushID(capture.name.c_str());
    if (ImGui::Selectable("##capture", selected, 0, {0, height})) inspection.selected = selected ? "" : capture.name;
    ImGui::PopID();
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        inspection.before = capture.name;
        inspection.wipe = true;
    }
    ui.gui.mark(capture.name);
    if (!capture.where.file.empty()) tooltip(fmt::format("{}:{}", capture.where.file, capture.where.line));

    const ImVec2 margin(em(0.3F), em(0.25F));
    const Box row{ImGui::GetItemRectMin() + margin, ImGui::GetItemRectMax() - margin};
    const Box frame{row.min, {row.min.x + row.height() * 1.6F, row.max.y}};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(frame.min, frame.max, colour::backdrop);
    ui.gui.mark("thumbnail " + capture.name, frame);
    if (capture.thumbnail) drawTexture(capture.thumbnail->picture.texture().id, fitted(capture.original.size, frame));
    if (selected) list.AddRect(frame.min, frame.max, colour::accent, 0.0F, 0, 2.0F);

    float top = row.min.y;
    const auto line = [&](const std::string& words, ImU32 colour) {
        drawClipped(words, {{frame.max.x + em(0.6F), top}, {row.max.x, top + row.height() / 3}}, colour);
        top += row.height() / 3;
    };
    const bool isBefore = &capture == ui.session.player().inspector().before();
    line(capture.step, colour::text);
    line(capture.target + (isBefore ? "  (before)" : ""), colour::accent);
    if (capture.hasNan || capture.hasInfinity)
        line(capture.hasNan ? "Has NaN (magenta)" : "Has infinity (cyan)", colour::error);
    else
        line(fmt::format("{}  {}", sizeText(capture.original.size), formatName(capture.original.format)), colour::dim);
}

class InspectPanel : public Panel {
public:
    void draw(Ui& ui) override {
        Inspection& inspection = ui.session.playback().inspection;
        inspection.thumbnails = true;
        drawLook(ui);
        ImGui::Separator();
        if (listRow("The finished picture (Esc)", inspection.selected.empty(), em(1.3F))) inspection.selected.clear();
        ui.gui.mark("finished");

        const std::vector<Capture>& captures = ui.session.player().inspector().captures();
        const float height = std::round(em(3.7F));
        ImGui::BeginChild("captures");
        const float pitch = height + ImGui::GetStyle().ItemSpacing.y;
        // The window of thumbnails moves in strides, so that scrolling seldom costs a frame.
        const std::size_t stride = Inspector::thumbnailCount / 2;
        inspection.firstThumbnail = static_cast<std::size_t>(ImGui::GetScrollY() / pitch) / stride * stride;
        ImGui::Spacing();
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(captures.size()), pitch);
        while (clipper.Step())
            for (int at = clipper.DisplayStart; at < clipper.DisplayEnd; ++at) drawCapture(ui, captures[at], height);
        ImGui::EndChild();
    }
};

} // namespace

std::unique_ptr<Panel> makeInspectPanel() { return std::make_unique<InspectPanel>(); }

} // namespace lacquer::viewer
