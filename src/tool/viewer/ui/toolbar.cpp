#include "viewer/ui/panels.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

void askToAddTest(Ui& ui, std::string& lastSuite) {
    ui.fileRequest = {.title = "Add this frame to a regression suite",
                      .verb = "Add",
                      .extensions = {".json"},
                      .path = lastSuite,
                      .name = ui.session.title(),
                      .accept = [&session = ui.session, &lastSuite](const std::string& path, const std::string& name) {
                          lastSuite = path;
                          return session.addTest(path, name);
                      }};
}

void drawSize(Ui& ui) {
    Playback& playback = ui.session.playback();
    ImGui::SetNextItemWidth(em(7.5F));
    if (!ImGui::BeginCombo("##size", sizeText(ui.session.player().size()).c_str())) {
        ui.gui.mark("size");
        return tooltip("The frame's size in pixels");
    }
    const auto offer = [&](const char* name, Sizing sizing) {
        if (ImGui::Selectable(name, playback.sizing == sizing)) playback.sizing = sizing;
    };
    offer("Follow the picture", Sizing::PictureOrWindow);
    offer("Follow the window", Sizing::Window);
    for (const Extent size : {Extent{640, 360}, Extent{1280, 720}, Extent{1920, 1080}, Extent{3840, 2160}})
        if (ImGui::Selectable(sizeText(size).c_str(), playback.sizing == Sizing::Fixed && size == playback.fixedSize))
            ui.session.fixSize(size);
    ui.gui.mark("largest size");
    ImGui::EndCombo();
}

void drawSave(Ui& ui) {
    const bool unsaved = ui.session.document().unsaved();
    if (toggleButton("Save layout...", unsaved)) askToSave(ui);
    ui.gui.mark("save");
    tooltip(unsaved ? "There are unsaved changes (Ctrl+S)" : "Views, cameras, chains and params (Ctrl+S)");
    if (!unsaved) return;
    const Box button = lastItem();
    ImGui::GetWindowDrawList()->AddCircleFilled({button.max.x - em(0.1F), button.min.y + em(0.1F)}, em(0.3F),
                                                colour::accent);
    ui.gui.mark("unsaved");
}

class Toolbar : public Panel {
public:
    void draw(Ui& ui) override {
        drawTransport(ui);
        ImGui::SameLine();
        drawTime(ui);
        ImGui::SameLine();
        const float start = ImGui::GetCursorScreenPos().x;
        label(rate(ui.session.player()), em(3.6F), colour::dim);
        ImGui::SameLine();
        if (ImGui::GetWindowWidth() >= em(53))
            drawTools(ui, [] { ImGui::SameLine(); });
        else
            drawToolsMenu(ui);
        rightWidth_ = ImGui::GetItemRectMax().x - start + ImGui::GetStyle().ItemSpacing.x;
    }

private:
    /// `between` is called between each two.
    void drawTools(Ui& ui, void (*between)()) {
        drawSize(ui);
        between();
        if (ImGui::Button("Screenshot")) ui.later([&session = ui.session] { return session.screenshot({}); });
        ui.gui.mark("screenshot");
        tooltip("Saves the picture in the current folder (F12)");
        between();
        if (ImGui::Button("Add test...")) askToAddTest(ui, suite_);
        ui.gui.mark("add test");
        tooltip("Adds this frame to a regression suite");
        between();
        drawSave(ui);
    }

    /// For a narrow window.
    void drawToolsMenu(Ui& ui) {
        if (toggleButton("More", ui.session.document().unsaved())) ImGui::OpenPopup("tools");
        ui.gui.mark("more");
        ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y - em(0.2F)}, 0, {1, 1});
        if (!ImGui::BeginPopup("tools")) return;
        drawTools(ui, [] {});
        if (ui.fileRequest || !ui.actions.empty()) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }

    static void drawTransport(Ui& ui) {
        Player& player = ui.session.player();
        Clock& clock = player.clock();
        if (iconButton("restart", Icon::Restart, "Back to time 0 (Home)")) clock.seek(0);
        ui.gui.mark("restart");
        ImGui::SameLine(0, 0);
        if (iconButton("pause", clock.paused() ? Icon::Play : Icon::Pause, "Play or pause (Space)"))
            clock.setPaused(!clock.paused());
        ui.gui.mark("pause");
        ImGui::SameLine(0, 0);
        if (iconButton("step", Icon::Step, "One frame on (Right)")) ui.later([&player] { player.step(); });
        ui.gui.mark("step");
        ImGui::SameLine(0, 0);
        bool& timeline = ui.session.animator().showTimeline;
        if (iconButton("timeline", Icon::Curve, "Show or hide the timeline (T)")) timeline = !timeline;
        ui.gui.mark("timeline");
        ImGui::SameLine(0, 0);
        if (iconButton("scopes", Icon::Bars, "Show or hide the histogram and the waveform (S)"))
            ui.session.scopes = !ui.session.scopes;
        ui.gui.mark("scopes");
    }

    void drawTime(Ui& ui) {
        Clock& clock = ui.session.player().clock();
        double seconds = clock.seconds();
        while (!ImGui::IsAnyItemActive() && end_ < std::min(seconds, 1e9)) end_ *= 2;
        ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - rightWidth_, em(5)));
        if (slider("##time", seconds, {0, end_, "%.2f s"})) clock.seek(seconds);
        if (ImGui::IsItemActivated()) clock.setPaused(true);
        ui.gui.mark("time");
    }

    const std::string& rate(Player& player) {
        const double elapsed = ImGui::GetTime() - countedSeconds_;
        if (elapsed < 0.5 && !player.clock().paused()) return rate_;
        const auto frames = static_cast<double>(player.framesDrawn() - countedFrames_);
        rate_ = player.clock().paused() ? "paused" : fmt::format("{:.0f} fps", frames / elapsed);
        countedSeconds_ = ImGui::GetTime();
        countedFrames_ = player.framesDrawn();
        return rate_;
    }

    double end_ = 20; ///< Of the time slider, in seconds.
    float rightWidth_ = 0;
    std::string suite_ = "suite.json";
    std::string rate_;
    double countedSeconds_ = 0;
    std::uint64_t countedFrames_ = 0;
};

} // namespace

std::unique_ptr<Panel> makeToolbar() { return std::make_unique<Toolbar>(); }

} // namespace lacquer::viewer
