#pragma once

#include "viewer/particles/particle_panels.hpp"

namespace lacquer::viewer {

/// The whole window: the picture, with tabs on its right and time below it.
class Screen {
public:
    Screen(Session& session, Gui& gui);

    /// What the picture has, in framebuffer pixels.
    [[nodiscard]] Extent room() const;
    /// Whether it must be drawn even though the session has not changed.
    [[nodiscard]] bool stale() const;
    /// Draws the window, and then does what its widgets and keys asked for.
    void draw();

private:
    struct Tab {
        const char* name;
        std::unique_ptr<Panel> panel;
    };
    struct Notice {
        std::string text{};
        bool failure = false;
        double untilSeconds = 0;
    };

    [[nodiscard]] Box canvasBox() const;
    /// In the window's coordinates. It is 0 while the timeline is hidden.
    [[nodiscard]] float timelineHeight() const;
    /// The last tab is the particle editor's, and is there only while the selected view shows an effect.
    void updateParticleTab();
    void drawSidebar(const Box& box);
    void drawNotice(const Box& canvas);
    void handleKeys();
    void handleControlKeys();
    void runActions();

    Ui ui_;
    std::vector<Tab> tabs_;
    std::size_t tab_ = 0;
    bool hasParticleTab_ = false;
    float sidebarWidth_ = 350; ///< At a scale of 1.
    std::unique_ptr<Panel> canvas_ = makeCanvas();
    std::unique_ptr<Panel> scopes_ = makeScopes();
    std::unique_ptr<Panel> problems_ = makeProblems();
    std::unique_ptr<Panel> toolbar_ = makeToolbar();
    std::unique_ptr<Panel> timeline_ = makeTimeline();
    std::unique_ptr<Panel> elementTimeline_ = makeElementTimeline();
    std::unique_ptr<Panel> fileDialog_ = makeFileDialog();
    std::unique_ptr<Panel> unsavedDialog_ = makeUnsavedDialog();
    Notice notice_;
};

} // namespace lacquer::viewer
