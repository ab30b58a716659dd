#include "viewer/ui/panels.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace lacquer::viewer {
namespace {

void beginSetting(const char* name) {
    label(name, em(5), colour::dim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
}

bool settingSlider(Ui& ui, const char* name, double& value, const Slider& range, std::string_view tip) {
    beginSetting(name);
    const bool changed = slider((std::string("##") + name).c_str(), value, range);
    ui.gui.mark(std::string("bake ") + name);
    tooltip(tip);
    return changed;
}

/// A menu of the powers of two from `least` to `most`. Gives the one that is clicked.
std::optional<int> settingMenu(Ui& ui, const char* name, const std::string& shown, int least, int most) {
    beginSetting(name);
    const std::string mark = std::string("bake ") + name;
    std::optional<int> chosen;
    if (!ImGui::BeginCombo((std::string("##") + name).c_str(), shown.c_str(), ImGuiComboFlags_HeightLarge)) {
        ui.gui.mark(mark);
        return chosen;
    }
    for (int number = least; number <= most; number *= 2) {
        const std::string item = std::to_string(number);
        if (ImGui::Selectable(item.c_str(), item == shown)) chosen = number;
        ui.gui.mark(mark + " " + item);
    }
    ImGui::EndCombo();
    return chosen;
}

void drawSun(Ui& ui, const scene::Scene& scene) {
    Baker& baker = ui.session.baker();
    bake::Settings& settings = baker.settings;
    const glm::dvec3 toSun =
        glm::normalize(settings.toSun.value_or(baker.news().settings.toSun.value_or(scene.toSun())));
    double compass = glm::degrees(std::atan2(toSun.x, toSun.z));
    double height = glm::degrees(std::asin(std::clamp(toSun.y, -1.0, 1.0)));
    bool moved = settingSlider(ui, "compass", compass, {-180, 180, "%.0f°"}, "From +z, towards +x");
    moved = settingSlider(ui, "height", height, {0, 90, "%.0f°"}, "Above the horizon") || moved;
    if (moved) {
        const double round = glm::radians(compass);
        const double up = glm::radians(std::min(height, 89.999)); // Straight up would forget the compass.
        settings.toSun = glm::dvec3(std::sin(round) * std::cos(up), std::sin(up), std::cos(round) * std::cos(up));
    }
    if (double width = settings.sunDegrees;
        settingSlider(ui, "width", width, {0, 20, "%.1f°"}, "A wider sun casts softer shadows"))
        settings.sunDegrees = std::clamp(width, 0.0, bake::widestSunDegrees);
}

void drawQuality(Ui& ui, const scene::Scene& scene) {
    Baker& baker = ui.session.baker();
    bake::Settings& settings = baker.settings;
    const double diagonal = 2 * scene.bounds().radius();
    if (double distance = settings.distance.value_or(baker.news().settings.distance.value_or(diagonal / 4));
        settingSlider(ui, "distance", distance, {diagonal / 500, diagonal, "%.3g", true}, "Nothing farther occludes") &&
        distance > 0)
        settings.distance = distance;

    const std::optional<int> size = settings.size ? settings.size : baker.news().settings.size;
    if (const auto chosen = settingMenu(ui, "size", size ? std::to_string(*size) : "automatic", 64, 4096))
        settings.size = chosen;
    baker.samples = settingMenu(ui, "samples", std::to_string(baker.samples), 16, 4096).value_or(baker.samples);
}

void askToSaveBake(Ui& ui) {
    ui.fileRequest = {.title = "Save the model with its bake",
                      .verb = "Save",
                      .extensions = {".glb", ".gltf"},
                      .path = ui.session.baker().defaultPath(),
                      .accept = [&session = ui.session](const std::string& path, const std::string&) {
                          return session.saveBake(path);
                      }};
}

void drawBakeButtons(Ui& ui, const scene::Scene& scene) {
    Baker& baker = ui.session.baker();
    const float width = shareOf(ImGui::GetContentRegionAvail().x, 3, ImGui::GetStyle().ItemSpacing.x);
    const auto button = [&](const char* name, bool enabled, bool lit) {
        ImGui::BeginDisabled(!enabled);
        const bool clicked = toggleButton(name, lit, width);
        ImGui::EndDisabled();
        ui.gui.mark("bake " + lowerCase(name));
        return clicked;
    };
    if (baker.running()) {
        if (button("Cancel", true, false)) baker.cancel();
    } else if (button("Start", true, !baker.canSave())) {
        baker.start(scene.file());
    }
    ImGui::SameLine();
    if (button("Discard", baker.news().light != nullptr, false)) baker.discard();
    ImGui::SameLine();
    if (button("Save", baker.canSave(), baker.canSave())) askToSaveBake(ui);
}

void drawBakeNews(Ui& ui) {
    const Baker& baker = ui.session.baker();
    const Diagnostics& diagnostics = baker.news().diagnostics;
    if (baker.running()) {
        ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colour::accent);
        ImGui::ProgressBar(static_cast<float>(baker.percent()) / 100, {-1, em(0.4F)}, "");
        ImGui::PopStyleColor();
    }
    if (baker.running() || !hasErrors(diagnostics)) wrapped(baker.status());
    for (const Diagnostic& each : diagnostics) {
        wrapped(each.message, each.severity == Severity::Error ? colour::error : colour::accent);
        ui.gui.mark("bake problem");
    }
}

class BakePanel : public Panel {
public:
    void draw(Ui& ui) override {
        const scene::Scene* model = ui.session.model();
        ImGui::BeginChild("bake");
        if (model == nullptr) {
            wrapped(
                "Drop a glTF file on the window, to bake its shadows and ambient occlusion. Meshes with a second UV "
                "set receive them.",
                colour::dim);
        } else {
            heading("Sun");
            drawSun(ui, *model);
            heading("Occlusion and quality");
            drawQuality(ui, *model);
            heading("Bake");
            drawBakeButtons(ui, *model);
            ImGui::Checkbox("Textures", &ui.session.playback().textures);
            ui.gui.mark("textures");
            drawBakeNews(ui);
        }
        ImGui::EndChild();
    }
};

} // namespace

std::unique_ptr<Panel> makeBakePanel() { return std::make_unique<BakePanel>(); }

} // namespace lacquer::viewer
