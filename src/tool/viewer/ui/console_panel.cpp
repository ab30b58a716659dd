#include "viewer/ui/panels.hpp"

#include <lacquer/detail/text.hpp>

#include <imgui_stdlib.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

/// The panel is too narrow for columns, such as those of `help`, so a second one goes beneath the first.
void drawLine(std::string_view line) {
    const std::size_t gap = line.find("   ");
    const bool failure = line.find("error: ") != std::string_view::npos;
    wrapped(line.substr(0, gap), line.starts_with("> ") ? colour::accent : failure ? colour::error : colour::text);
    if (gap == std::string_view::npos) return;
    ImGui::Indent();
    wrapped(trim(line.substr(gap)), colour::dim);
    ImGui::Unindent();
}

class ConsolePanel : public Panel {
public:
    void draw(Ui& ui) override {
        console_ = &ui.session.console();
        ImGui::PushFont(ui.gui.codeFont());
        ImGui::BeginChild("log", {0, -ImGui::GetFrameHeightWithSpacing()});
        for (const std::string& line : console_->recentLog()) drawLine(line);
        if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
        ImGui::EndChild();

        if (std::exchange(refocus_, false)) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-1);
        const ImGuiInputTextFlags flags = ImGuiInputTextFlags_EnterReturnsTrue |
                                          ImGuiInputTextFlags_CallbackCompletion | ImGuiInputTextFlags_CallbackHistory;
        const auto onKey = [](ImGuiInputTextCallbackData* data) {
            static_cast<ConsolePanel*>(data->UserData)->rewrite(*data);
            return 0;
        };
        if (ImGui::InputTextWithHint("##command", "Type help; Tab completes", &line_, flags, onKey, this)) submit(ui);
        ui.gui.mark("command");
        ImGui::PopFont();
    }

private:
    void submit(Ui& ui) {
        ui.later([console = console_, line = std::exchange(line_, {})] {
            console->log("> " + line);
            const console::Reply reply = console->execute(line);
            if (!reply.text.empty())
                console->log((reply.status == console::Status::Done ? "" : "error: ") + reply.text);
        });
        back_ = 0;
        refocus_ = true;
    }

    void rewrite(ImGuiInputTextCallbackData& field) {
        std::string line = field.Buf;
        if (field.EventFlag == ImGuiInputTextFlags_CallbackCompletion) {
            const console::Completion completion = console_->complete(line);
            if (completion.words.size() > 1) console_->log(join(completion.words, "  "));
            line = console::extend(line, completion);
        } else {
            const console::Words& history = console_->history();
            const int count = static_cast<int>(history.size());
            back_ = std::clamp(back_ + (field.EventKey == ImGuiKey_UpArrow ? 1 : -1), 0, count);
            line = back_ == 0 ? "" : history[count - back_];
        }
        field.DeleteChars(0, field.BufTextLen);
        field.InsertChars(0, line.c_str());
    }

    console::Console* console_ = nullptr;
    std::string line_;
    int back_ = 0; ///< How far into the history.
    bool refocus_ = false;
};

} // namespace

std::unique_ptr<Panel> makeConsolePanel() { return std::make_unique<ConsolePanel>(); }

} // namespace lacquer::viewer
