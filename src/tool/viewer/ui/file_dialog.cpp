#include "viewer/ui/panels.hpp"

#include <lacquer/import.hpp>

#include <GLFW/glfw3.h>
#include <imgui_stdlib.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {
namespace fs = std::filesystem;

constexpr std::size_t entriesListed = 5000;

/// The part of a typed path up to its last slash.
std::string folderOf(const std::string& path) { return path.substr(0, path.find_last_of("/\\") + 1); }

/// Folders, with a slash after them, and then the files of these kinds.
std::vector<std::string> list(const std::string& folder, const Extensions& extensions) {
    std::vector<std::string> names{"../"};
    std::error_code error;
    for (fs::directory_iterator entry(pathFromUtf8(folder.empty() ? "." : folder), error), end;
         !error && entry != end && names.size() < entriesListed; entry.increment(error)) {
        const std::string name = pathToUtf8(entry->path().filename());
        std::error_code ignored;
        if (name.starts_with('.')) continue;
        if (entry->is_directory(ignored))
            names.push_back(name + "/");
        else if (hasExtension(name, extensions))
            names.push_back(name);
    }
    std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
    return names;
}

class FileDialog : public Panel {
public:
    void draw(Ui& ui) override {
        if (ui.fileRequest) {
            request_ = *std::exchange(ui.fileRequest, std::nullopt);
            if (request_.path.empty()) request_.path = folder_.value_or("");
            folder_.reset();
            failure_.clear();
            done_ = false;
            focus_ = true;
            ImGui::OpenPopup("file");
        }
        const ImVec2 window = ImGui::GetIO().DisplaySize;
        ImGui::SetNextWindowPos(window * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
        ImGui::SetNextWindowSize({std::min(em(36), window.x), std::min(em(28), window.y)});
        if (!ImGui::BeginPopupModal("file", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
        text(request_.title, colour::accent);
        bool accepted = drawFields(ui);
        if (!failure_.empty()) {
            wrapped(failure_, colour::error);
            ui.gui.mark("failure");
        }
        accepted = drawList(ui) || accepted;
        accepted = toggleButton(request_.verb.c_str(), true, em(6)) || accepted;
        ui.gui.mark("accept");
        ImGui::SameLine();
        if (ImGui::Button("Cancel", {em(6), 0}) || done_ || ui.gui.input().pressed(GLFW_KEY_ESCAPE))
            ImGui::CloseCurrentPopup();
        else if (accepted)
            ui.later([this] { return accept(); });
        ImGui::EndPopup();
    }

private:
    bool drawFields(Ui& ui) {
        if (std::exchange(focus_, false)) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-1);
        bool entered = ImGui::InputTextWithHint("##path", "Path", &request_.path, ImGuiInputTextFlags_EnterReturnsTrue);
        ui.gui.mark("path");
        if (!request_.name) return entered;
        label("Test name", em(5.5F), colour::dim);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        entered = ImGui::InputText("##name", &*request_.name, ImGuiInputTextFlags_EnterReturnsTrue) || entered;
        ui.gui.mark("name");
        return entered;
    }

    /// True if a file was double-clicked.
    bool drawList(Ui& ui) {
        if (folder_ != folderOf(request_.path))
            names_ = list(folder_.emplace(folderOf(request_.path)), request_.extensions);
        bool chosen = false;
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::panel);
        ImGui::BeginChild("files", {0, -ImGui::GetFrameHeightWithSpacing()}, true);
        for (const std::string& name : names_) {
            if (listRow(name, *folder_ + name == request_.path)) {
                request_.path = pathToUtf8(pathFromUtf8(*folder_ + name).lexically_normal());
                if (request_.path == ".") request_.path.clear();
                if (request_.path.ends_with("..")) request_.path += '/';
            }
            if (ImGui::IsItemVisible()) ui.gui.mark("file " + name);
            if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0) && *folder_ + name == request_.path)
                chosen = true;
        }
        ImGui::EndChild();
        ImGui::PopStyleColor();
        return chosen;
    }

    std::string accept() {
        focus_ = true;
        std::error_code ignored;
        if (request_.path.empty() || fs::is_directory(pathFromUtf8(request_.path), ignored)) {
            if (request_.path != folderOf(request_.path)) request_.path += '/';
            return {};
        }
        try {
            std::string message = request_.accept(request_.path, request_.name.value_or(""));
            done_ = true;
            return message;
        } catch (const Error& error) {
            failure_ = error.diagnostics().front().text();
            return {};
        }
    }

    FileRequest request_;
    std::optional<std::string> folder_; ///< The one that `names_` lists.
    std::vector<std::string> names_;
    std::string failure_;
    bool done_ = false;
    bool focus_ = false;
};

std::string saveThen(Ui& ui, const std::string& path, const std::function<void()>& then) {
    std::string message = ui.session.save(path);
    if (then) ui.later(then);
    return message;
}

} // namespace

std::unique_ptr<Panel> makeFileDialog() { return std::make_unique<FileDialog>(); }

void openOrWait(Session& session, const std::string& path) {
    try {
        session.open(path);
    } catch (const Error& error) {
        const Diagnostics shown = session.document().problems();
        if (std::ranges::find_first_of(shown, error.diagnostics()) == shown.end()) throw;
    }
}

void askToOpen(Ui& ui) {
    ui.fileRequest = {.title = "Open a compositor, shader, preset, layout or particle effect",
                      .verb = "Open",
                      .extensions = importableExtensions(), // Among them are .json and .frag.
                      .accept = [&session = ui.session](const std::string& path, const std::string&) {
                          openOrWait(session, path);
                          return std::string();
                      }};
}

void askToSave(Ui& ui, const std::function<void()>& then) {
    ui.fileRequest = {
        .title = "Save the layout",
        .verb = "Save",
        .extensions = {".json"},
        .path = ui.session.defaultLayoutPath(),
        .accept = [&ui, then](const std::string& path, const std::string&) { return saveThen(ui, path, then); }};
}

void saveOrAsk(Ui& ui, const std::function<void()>& then) {
    if (ui.session.defaultLayoutPath() == ui.session.document().layoutPath())
        ui.later([&ui, then] { return saveThen(ui, {}, then); });
    else
        askToSave(ui, then);
}

} // namespace lacquer::viewer
