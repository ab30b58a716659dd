#include "viewer/ui/panels.hpp"

#include <fmt/format.h>

namespace lacquer::viewer {

void drawReduction(Ui& ui) {
    Reduction& reduction = ui.session.reduction();
    const std::string file = reduction.file();
    if (file.empty()) return;
    heading("Keyframes");
    ImGui::Checkbox("Compare with fewer keys", &reduction.comparing);
    ui.gui.mark("compare");
    if (!reduction.comparing) return;

    label("tolerance", em(5), colour::dim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    if (double given = reduction.millimetres; slider("##tolerance", given, {0.1, 300, "%.3g mm", true}))
        reduction.millimetres = std::max(given, 0.0);
    ui.gui.mark("tolerance");
    if (!reduction.problem().empty()) return wrapped(reduction.problem(), colour::error);
    if (ImGui::Button("Save the reduced model...")) {
        ui.fileRequest = {
            .title = "Save the model with fewer keys",
            .verb = "Save",
            .extensions = {".glb", ".gltf"},
            .path = freePath(pathToUtf8(pathFromUtf8(file).replace_extension()) + "_reduced", ".glb"),
            .accept = [&reduction](const std::string& path, const std::string&) { return reduction.save(path); }};
    }
    ui.gui.mark("save reduced");
    for (const animation::ClipReport& clip : reduction.clips())
        wrapped(clip.text(), reduction.working() ? colour::dim : colour::text);
    if (reduction.working())
        text("Reducing...", colour::accent);
    else if (reduction.clips().empty())
        wrapped("The file has no animation.", colour::dim);
}

void drawReductionCaptions(Ui& ui, const Box& picture) {
    const Playback& playback = ui.session.playback();
    if (!playback.standIn || playback.inspection.wanted()) return;
    const ImVec2 middle((picture.min.x + picture.max.x) / 2, picture.min.y);
    const ImVec2 inset(em(0.6F), em(0.6F));
    ImGui::GetWindowDrawList()->AddLine(middle, {middle.x, picture.max.y}, colour::backdrop, em(0.15F));
    drawPlate("Source", {.at = picture.min + inset});
    ui.gui.mark("reduced", drawPlate(fmt::format("Within {:.3g} mm", ui.session.reduction().shownMillimetres()),
                                     {.at = middle + inset}));
}

} // namespace lacquer::viewer
