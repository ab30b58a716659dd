#include "viewer/particles/particle_panels.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

class UnsavedDialog : public Panel {
public:
    void draw(Ui& ui) override {
        const bool opening = ui.session.question.has_value();
        if (opening) {
            question_ = *std::exchange(ui.session.question, std::nullopt);
            ImGui::OpenPopup("unsaved");
            ui.gui.input().wake();
        }
        const ImVec2 window = ImGui::GetIO().DisplaySize;
        ImGui::SetNextWindowPos(window * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
        ImGui::SetNextWindowSize({std::min(em(26), window.x), 0});
        if (!ImGui::BeginPopupModal("unsaved", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
            return;
        wrapped("Save the changes before " + question_.deed + "?", colour::accent);
        wrapped(question_.draft != nullptr ? "The particle effect " + quote(question_.draft->name()) + " has edits."
                                           : "The views have edits that no layout file holds.",
                colour::dim);
        ImGui::Spacing();

        // The key that raised the question does not answer it too.
        const auto pressed = [&](int key) { return !opening && ui.gui.input().pressed(key); };
        const float width = shareOf(ImGui::GetContentRegionAvail().x, 3, ImGui::GetStyle().ItemSpacing.x);
        const bool save =
            toggleButton("Save (Enter)", true, width) || pressed(GLFW_KEY_ENTER) || pressed(GLFW_KEY_KP_ENTER);
        ui.gui.mark("answer save");
        ImGui::SameLine();
        const bool discard = ImGui::Button("Discard (D)", {width, 0}) || pressed(GLFW_KEY_D);
        ui.gui.mark("answer discard");
        ImGui::SameLine();
        const bool cancel = ImGui::Button("Cancel (Esc)", {width, 0}) || pressed(GLFW_KEY_ESCAPE);
        ui.gui.mark("answer cancel");

        if (save && question_.draft != nullptr)
            saveDraft(ui, *question_.draft, question_.goAhead);
        else if (save)
            saveOrAsk(ui, question_.goAhead);
        else if (discard)
            ui.later(question_.goAhead);
        if (save || discard || cancel) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }

private:
    Question question_;
};

} // namespace

std::unique_ptr<Panel> makeUnsavedDialog() { return std::make_unique<UnsavedDialog>(); }

} // namespace lacquer::viewer
