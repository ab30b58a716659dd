#include "viewer/ui/screen.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace lacquer::viewer {
namespace {

constexpr float toolbarHeight = 43;
constexpr double noticeSeconds = 6;

void addLocateCommand(console::Console& console, const Gui& gui) {
    const auto names = [&gui](console::Arguments) {
        console::Words all;
        for (const auto& mark : gui.marks()) all.push_back(mark.first);
        return all;
    };
    const auto locate = [&gui](console::Arguments words) {
        const auto found = gui.marks().find(words[0]);
        if (found == gui.marks().end()) throw std::runtime_error(quote(words[0]) + " is not on show");
        const Box& box = found->second;
        return fmt::format("{:.0f} {:.0f} {:.0f} {:.0f}", box.min.x, box.min.y, box.max.x, box.max.y);
    };
    console.add(
        {"locate", "WIDGET", "Its left, top, right and bottom in the window, for scripts that click", locate, names});
}

} // namespace

bool Ui::shortcut(int key, Held held) const {
    const bool elsewhere = ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    return !elsewhere && gui.input().pressed(key, held);
}

Screen::Screen(Session& session, Gui& gui) : ui_{session, gui} {
    tabs_.push_back({"Chain", makeChainPanel()});
    tabs_.push_back({"Views", makeViewsPanel()});
    tabs_.push_back({"Inspect", makeInspectPanel()});
    tabs_.push_back({"Plan", makePlanPanel()});
    tabs_.push_back({"Console", makeConsolePanel()});
    tabs_.push_back({"Bake", makeBakePanel()});
    addLocateCommand(session.console(), gui);
}

float Screen::timelineHeight() const {
    const Metrics window = ui_.gui.metrics();
    const float wanted = ui_.session.particles().inFront ? 250 : ui_.session.animator().showTimeline ? 220 : 0;
    return std::round(std::min(wanted * window.scale, window.size.y * 0.45F));
}

void Screen::updateParticleTab() {
    ParticleEditor& editor = ui_.session.particles();
    const bool wanted = editor.draft() != nullptr;
    if (wanted && !hasParticleTab_) {
        tab_ = tabs_.size();
        tabs_.push_back({"Particles", makeElementPanel()});
        sidebarWidth_ = std::max(sidebarWidth_, 390.0F);
    } else if (!wanted && hasParticleTab_) {
        tabs_.pop_back();
        if (tab_ == tabs_.size()) tab_ = 0;
    }
    hasParticleTab_ = wanted;
    editor.inFront = wanted && tab_ + 1 == tabs_.size();
}

Box Screen::canvasBox() const {
    const Metrics window = ui_.gui.metrics();
    if (!ui_.session.panels) return {{}, window.size};
    const float sidebar = std::round(std::min(sidebarWidth_ * window.scale, window.size.x * 0.6F));
    return {{},
            {std::max(window.size.x - sidebar, 1.0F),
             std::max(window.size.y - std::round(toolbarHeight * window.scale) - timelineHeight(), 1.0F)}};
}

Extent Screen::room() const {
    const ImVec2 pixels = canvasBox().max * ui_.gui.metrics().density;
    return {std::max(static_cast<int>(std::lround(pixels.x)), 1), std::max(static_cast<int>(std::lround(pixels.y)), 1)};
}

bool Screen::stale() const {
    return ui_.gui.input().pending() || ui_.session.question ||
           (!notice_.text.empty() && glfwGetTime() > notice_.untilSeconds);
}

void Screen::draw() {
    ui_.gui.beginFrame();
    updateParticleTab();
    const Box canvas = canvasBox();
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float toolbarTop = canvas.max.y + timelineHeight();
    if (room() != ui_.session.playback().room) ui_.gui.input().wake(); // A command has shown or hidden the timeline.
    // The panels that need these ask for them again.
    ui_.session.playback().timing = false;
    ui_.session.playback().inspection.thumbnails = false;

    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    beginFixed("canvas", canvas, ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    canvas_->draw(ui_);
    scopes_->draw(ui_);
    drawNotice(canvas);
    problems_->draw(ui_);
    ImGui::End();
    updateParticleTab(); // A click in the picture may have selected another view.
    Draft* const draft = ui_.session.particles().frontDraft();
    if (ui_.session.panels) {
        // An element has many keys, so its panel reaches down beside the timeline.
        drawSidebar({{canvas.max.x, 0}, {window.x, draft != nullptr ? toolbarTop : canvas.max.y}});
        if (toolbarTop > canvas.max.y) {
            beginFixed("timeline", {{0, canvas.max.y}, {draft != nullptr ? canvas.max.x : window.x, toolbarTop}},
                       ImGuiWindowFlags_NoScrollWithMouse);
            (draft != nullptr ? elementTimeline_ : timeline_)->draw(ui_);
            ImGui::End();
        }
        beginFixed("toolbar", {{0, toolbarTop}, window});
        ImGui::GetWindowDrawList()->AddLine({0, toolbarTop}, {window.x, toolbarTop}, colour::field);
        toolbar_->draw(ui_);
        ImGui::End();
    }
    handleKeys();
    handleControlKeys();
    // Dialogs answer Esc themselves.
    if (ui_.gui.input().pressed(GLFW_KEY_ESCAPE)) ImGui::ClosePopupsExceptModals();
    for (const std::string& path : ui_.gui.input().takeDroppedFiles())
        ui_.later([this, path] { openOrWait(ui_.session, path); });
    fileDialog_->draw(ui_);
    unsavedDialog_->draw(ui_);
    const bool inGesture = ImGui::IsAnyItemActive();
    if (Animator& animator = ui_.session.animator(); animator.inTake())
        ui_.later([&animator, inGesture] { inGesture ? animator.continueTake() : animator.endTake(); });
    ui_.gui.endFrame();

    runActions();
    if (inGesture) return;
    ui_.session.document().endGesture();
    if (draft != nullptr) draft->endGesture();
}

void Screen::drawSidebar(const Box& box) {
    beginFixed("sidebar", box);
    float spare = ImGui::GetContentRegionAvail().x;
    for (const Tab& tab : tabs_) spare -= ImGui::CalcTextSize(tab.name).x;
    spare /= static_cast<float>(tabs_.size());
    for (std::size_t at = 0; at < tabs_.size(); ++at) {
        if (at > 0) ImGui::SameLine(0, 0);
        const float width = std::max(ImGui::CalcTextSize(tabs_[at].name).x + spare, 1.0F);
        if (ImGui::InvisibleButton(tabs_[at].name, {width, em(1.8F)})) tab_ = at;
        ui_.gui.mark(tabs_[at].name);
        const Box tab = lastItem();
        const float inset = std::max(std::floor(spare / 2), 0.0F);
        drawClipped(tabs_[at].name, {tab.min + ImVec2(inset, -em(0.3F)), tab.max},
                    at == tab_ || ImGui::IsItemHovered() ? colour::text : colour::dim);
        ImGui::GetWindowDrawList()->AddRectFilled({tab.min.x, tab.max.y - (at == tab_ ? em(0.14F) : 1)}, tab.max,
                                                  at == tab_ ? colour::accent : colour::field);
    }
    ImGui::Spacing();
    // Every panel works at this height. With less room, as above the timeline of a small window, all of it scrolls.
    const float height = std::max(ImGui::GetContentRegionAvail().y, em(13));
    ImGui::BeginChild("scrolled");
    ImGui::BeginChild("panel", {0, height});
    tabs_[tab_].panel->draw(ui_);
    ImGui::EndChild();
    ImGui::EndChild();

    ImGui::SetCursorScreenPos(box.min);
    ImGui::PushClipRect(box.min, box.max, false);
    ImGui::InvisibleButton("edge", {em(0.45F), box.height()});
    ImGui::PopClipRect();
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
        sidebarWidth_ = std::clamp((box.max.x - ImGui::GetIO().MousePos.x) / ui_.gui.metrics().scale, 300.0F, 1200.0F);
    ImGui::End();
}

void Screen::drawNotice(const Box& canvas) {
    if (glfwGetTime() > notice_.untilSeconds) notice_.text.clear();
    if (notice_.text.empty()) return;
    ui_.gui.mark("notice",
                 drawPlate(notice_.text,
                           {.at = {em(1), canvas.max.y - em(1)}, .pivot = {0, 1}, .wrapWidth = canvas.width() - em(4)},
                           notice_.failure ? colour::error : colour::text));
}

void Screen::handleKeys() {
    Session& session = ui_.session;
    Player& player = session.player();
    Inspection& inspection = session.playback().inspection;
    for (std::size_t at = 0; at < tabs_.size(); ++at) {
        if (!ui_.shortcut(GLFW_KEY_1 + static_cast<int>(at))) continue;
        tab_ = at;
        session.panels = true;
    }
    if (ui_.shortcut(GLFW_KEY_TAB)) session.panels = !session.panels;
    if (ui_.shortcut(GLFW_KEY_SPACE)) player.clock().setPaused(!player.clock().paused());
    if (ui_.shortcut(GLFW_KEY_HOME)) player.clock().seek(0);
    if (ui_.shortcut(GLFW_KEY_RIGHT)) ui_.later([&] { player.step(); });
    if (ui_.shortcut(GLFW_KEY_LEFT)) player.stepBack();
    if (ui_.shortcut(GLFW_KEY_T)) session.animator().showTimeline = !session.animator().showTimeline;
    if (ui_.shortcut(GLFW_KEY_S)) session.scopes = !session.scopes;
    if (ui_.shortcut(GLFW_KEY_W)) inspection.wipe = !inspection.wipe;
    if (ui_.shortcut(GLFW_KEY_ESCAPE))
        inspection = {.thumbnails = inspection.thumbnails, .firstThumbnail = inspection.firstThumbnail};
    if (ui_.shortcut(GLFW_KEY_F12)) ui_.later([&] { return session.screenshot({}); });
}

void Screen::handleControlKeys() {
    Session& session = ui_.session;
    Document& document = session.document();
    const bool shift = ImGui::GetIO().KeyShift;
    const auto pressed = [this](int key) { return ui_.shortcut(key, Held::Control); };
    Draft* const draft = session.particles().frontDraft();
    if (pressed(GLFW_KEY_Z) && !shift) ui_.later([&document, draft] { draft ? draft->undo() : document.undo(); });
    if (pressed(GLFW_KEY_Y) || (pressed(GLFW_KEY_Z) && shift))
        ui_.later([&document, draft] { draft ? draft->redo() : document.redo(); });
    if (pressed(GLFW_KEY_O)) askToOpen(ui_);
    if (pressed(GLFW_KEY_Q)) session.askToClose();
    if (!pressed(GLFW_KEY_S)) return;
    if (shift)
        askToSave(ui_);
    else if (draft != nullptr)
        saveDraft(ui_, *draft);
    else
        saveOrAsk(ui_);
}

void Screen::runActions() {
    for (const Action& action : std::exchange(ui_.actions, {})) {
        Notice notice;
        try {
            notice.text = action();
        } catch (const Error& error) {
            notice = {error.what(), true};
        }
        ui_.gui.input().wake();
        if (notice.text.empty()) continue;
        ui_.session.log(notice.text);
        notice_ = std::move(notice);
        notice_.untilSeconds = glfwGetTime() + noticeSeconds;
    }
}

} // namespace lacquer::viewer
