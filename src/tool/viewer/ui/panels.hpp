#pragma once

#include "viewer/session.hpp"
#include "viewer/ui/widgets.hpp"

namespace lacquer::viewer {

/// Returns what to tell the author, if anything.
using Action = std::function<std::string()>;

struct FileRequest {
    std::string title{};
    std::string verb{};                ///< On the button.
    Extensions extensions{};           ///< Of the files listed.
    std::string path{};                ///< The suggestion.
    std::optional<std::string> name{}; ///< If set, a name is asked for too.
    /// If it throws, the dialog stays open with the message.
    std::function<std::string(const std::string& path, const std::string& name)> accept{};
};

/// What every part of the screen is handed.
struct Ui {
    Session& session;
    Gui& gui;
    std::vector<Action> actions{};
    std::optional<FileRequest> fileRequest{};

    /// Whether GLFW's `key` was pressed, and not for a text field or a popup.
    [[nodiscard]] bool shortcut(int key, Held held = Held::Nothing) const;

    /// Runs the action once the frame's widgets are drawn, so that nothing changes under them.
    template <class Function>
    void later(const Function& action) {
        if constexpr (std::is_void_v<decltype(action())>)
            actions.emplace_back([action] { return action(), std::string(); });
        else
            actions.emplace_back(action);
    }
};

/// A part of the screen, with whatever it remembers between frames.
class Panel {
public:
    virtual ~Panel() = default;
    /// Into the current window.
    virtual void draw(Ui& ui) = 0;
};

/// Says when to measure the picture again: after each new frame, but while playing only so often.
class Pace {
public:
    explicit Pace(double intervalSeconds) : intervalSeconds_(intervalSeconds) {}

    [[nodiscard]] bool isDue(Player& player) {
        if (player.framesDrawn() == frame_ || (!player.clock().paused() && ImGui::GetTime() < nextSeconds_))
            return false;
        frame_ = player.framesDrawn();
        nextSeconds_ = ImGui::GetTime() + intervalSeconds_;
        return true;
    }

private:
    double intervalSeconds_;
    double nextSeconds_ = 0;
    std::uint64_t frame_ = 0;
};

[[nodiscard]] std::unique_ptr<Panel> makeChainPanel();
[[nodiscard]] std::unique_ptr<Panel> makeViewsPanel();
[[nodiscard]] std::unique_ptr<Panel> makeInspectPanel();
[[nodiscard]] std::unique_ptr<Panel> makePlanPanel();
[[nodiscard]] std::unique_ptr<Panel> makeConsolePanel();
[[nodiscard]] std::unique_ptr<Panel> makeBakePanel();
[[nodiscard]] std::unique_ptr<Panel> makeToolbar();
/// The ruler and the curve editor.
[[nodiscard]] std::unique_ptr<Panel> makeTimeline();
/// The picture, and what the pointer does on it. It fills its window.
[[nodiscard]] std::unique_ptr<Panel> makeCanvas();
/// The session's errors, each with its source, over the top of the current window.
[[nodiscard]] std::unique_ptr<Panel> makeProblems();
/// The finished picture's histogram and waveform, in the corner of the current window.
[[nodiscard]] std::unique_ptr<Panel> makeScopes();
/// Answers `Ui::fileRequest`.
[[nodiscard]] std::unique_ptr<Panel> makeFileDialog();
/// Answers `Session::question`.
[[nodiscard]] std::unique_ptr<Panel> makeUnsavedDialog();

/// A widget for each param and image of the use, by groups. Where there are many, a field edits `search`.
void drawParams(Ui& ui, const Placed& placed, float width, std::string& search);

/// What a param's widget asks for when it is changed.
void changeLater(Ui& ui, const PlacedParam& param, const std::vector<double>& numbers);
/// A ring to drag for each `vec2` param of the selected view, which lies in that box. True if one was merely clicked.
bool drawHandles(Ui& ui, const Box& view);

[[nodiscard]] inline float keyButtonWidth() { return std::round(em(1.1F)); }
/// A button that shows whether the param is animated, and adds or removes a key at this time.
void drawKeyButton(Ui& ui, const Placed& placed, const std::string& param);
/// The picture on such a button, which is the last widget.
void drawDiamondIn(const Box& box, bool hasKeys, bool onKey);
/// The controls of `Session::reduction`, if the selected view shows a glTF file.
void drawReduction(Ui& ui);
/// Names the halves of its picture.
void drawReductionCaptions(Ui& ui, const Box& picture);

/// As `Session::open`, but an invalid file is no failure: its errors show over the picture until it is mended.
void openOrWait(Session& session, const std::string& path);
void askToOpen(Ui& ui);
/// `then` runs once the layout is saved, and not if the author cancels.
void askToSave(Ui& ui, const std::function<void()>& then = {});
/// The same, but it asks for no name if the layout that is open may be replaced.
void saveOrAsk(Ui& ui, const std::function<void()>& then = {});

/// Its name, or "View 2".
[[nodiscard]] std::string viewTitle(const RenderTarget& target, std::size_t index);

} // namespace lacquer::viewer
