#include "viewer/ui/panels.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

class ChainPanel : public Panel {
public:
    void draw(Ui& ui) override {
        drawHeader(ui);
        RenderView* view = ui.session.document().view();
        ImGui::BeginChild("uses");
        const std::size_t count = view != nullptr ? view->chain().size() : 0;
        for (std::size_t position = 0; position < count; ++position) drawUse(ui, *view, position);
        if (count > 0) drawSaveEffect(ui);
        for (const Diagnostic& warning : ui.session.warnings()) wrapped(warning.text(), colour::accent);
        if (ui.session.document().waiting())
            wrapped("Waiting for the errors to be mended.", colour::dim);
        else if (count == 0)
            wrapped("The chain is empty. Add an effect from the library, or drop a compositor, shader or preset on the "
                    "window. It reloads whenever you save it.",
                    colour::dim);
        ImGui::EndChild();
    }

private:
    static void drawSaveEffect(Ui& ui) {
        if (ImGui::Button("Save chain as effect..."))
            ui.fileRequest = {.title = "Save the chain as one effect",
                              .verb = "Save",
                              .extensions = {".json"},
                              .path = freePath(ui.session.title() + "_look", ".json"),
                              .accept = [&session = ui.session](const std::string& path, const std::string&) {
                                  return session.saveEffect(path);
                              }};
        ui.gui.mark("save effect");
        tooltip("One file for other chains to use, with these values and keys as its defaults");
    }

    void drawHeader(Ui& ui) {
        Document& document = ui.session.document();
        const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
        if (ImGui::Button("Add effect")) {
            filter_.clear();
            ImGui::OpenPopup("library");
        }
        ui.gui.mark("add");
        const ImVec2 below(ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + em(0.2F));
        ImGui::SameLine();
        if (ImGui::Button("Open...")) askToOpen(ui);
        ui.gui.mark("open");
        tooltip("A compositor, shader, preset or layout (Ctrl+O)");
        if (document.target().viewCount() > 1) {
            ImGui::SameLine();
            label(viewTitle(document.target(), document.viewIndex()), em(6), colour::accent);
        }
        ImGui::SameLine(right - 2 * ImGui::GetFrameHeight());
        if (iconButton("undo", Icon::Undo, "Undo (Ctrl+Z)", document.canUndo())) ui.later([&] { document.undo(); });
        ui.gui.mark("undo");
        ImGui::SameLine(0, 0);
        if (iconButton("redo", Icon::Redo, "Redo (Ctrl+Y)", document.canRedo())) ui.later([&] { document.redo(); });
        ui.gui.mark("redo");

        ImGui::SetNextWindowPos(below);
        ImGui::SetNextWindowSize(
            {right - ImGui::GetCursorPosX(), std::min(em(30), ImGui::GetIO().DisplaySize.y - below.y)});
        if (!ImGui::BeginPopup("library")) return;
        drawLibrary(ui);
        ImGui::EndPopup();
    }

    void drawLibrary(Ui& ui) {
        if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-1);
        const bool takeFirst =
            ImGui::InputTextWithHint("##filter", "Search", &filter_, ImGuiInputTextFlags_EnterReturnsTrue);
        ui.gui.mark("search");
        // Names that begin with the text come first, so that Enter takes the one that was typed.
        std::vector<std::string> names = effects(ui.session.renderer());
        std::erase_if(names, [&](const std::string& name) { return name.find(filter_) == std::string::npos; });
        std::ranges::sort(names, {},
                          [&](const std::string& name) { return std::pair(!name.starts_with(filter_), name); });
        std::string chosen = takeFirst && !names.empty() ? names[0] : "";
        std::string hovered = !filter_.empty() && !names.empty() ? names[0] : "";
        ImGui::BeginChild("names", {0, -em(4.5F)});
        for (const std::string& name : names) {
            if (listRow(name, !filter_.empty() && name == names[0])) chosen = name;
            if (ImGui::IsItemHovered()) hovered = name;
            if (ImGui::IsItemVisible()) ui.gui.mark("add " + name);
        }
        ImGui::EndChild();
        ImGui::Separator();
        ImGui::BeginChild("description", {}, false, ImGuiWindowFlags_NoScrollbar);
        if (!hovered.empty()) wrapped(description(ui.session.renderer(), hovered), colour::dim);
        ImGui::EndChild();
        if (chosen.empty()) return;
        ui.later([&session = ui.session, chosen] { openOrWait(session, chosen); });
        ImGui::CloseCurrentPopup();
    }

    /// The built-in compositors, less the layouts. They are found when the list first opens.
    const std::vector<std::string>& effects(Renderer& renderer) {
        if (!effects_.empty()) return effects_;
        effects_ = builtinNames();
        std::erase_if(effects_, [&](const std::string& name) { return renderer.loadLayout(name).has_value(); });
        return effects_;
    }

    const std::string& description(Renderer& renderer, const std::string& name) {
        const auto [entry, isNew] = descriptions_.try_emplace(name);
        if (!isNew) return entry->second;
        try {
            entry->second = renderer.loadCompositor(name)->description;
        } catch (const Error& error) {
            entry->second = error.what();
        }
        return entry->second;
    }

    void drawUse(Ui& ui, RenderView& view, std::size_t position) {
        const Placed placed{&view, &view.chain().at(position)};
        ImGui::PushID(placed.use);
        {
            const Card card;
            const bool open = drawTitle(ui, placed, position, card.width());
            if (open && placed.use->enabled()) drawParams(ui, placed, card.width(), searches_[placed.use->name()]);
        }
        if (ImGui::BeginDragDropTarget()) {
            if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload("use")) {
                const std::size_t from = *static_cast<const std::size_t*>(payload->Data);
                if (from < view.chain().size()) moveLater(ui, {&view, &view.chain().at(from)}, position);
            }
            ImGui::EndDragDropTarget();
        }
        ImGui::PopID();
    }

    static void moveLater(Ui& ui, const Placed& placed, std::size_t position) {
        ui.later([&document = ui.session.document(), placed, position] { document.move({placed}, position); });
    }

    /// Returns whether the use's params are unfolded.
    static bool drawTitle(Ui& ui, const Placed& placed, std::size_t position, float width) {
        Document& document = ui.session.document();
        const std::string& name = placed.use->name();
        const CompositorDesc& compositor = placed.use->compositor();
        bool enabled = placed.use->enabled();
        if (ImGui::Checkbox("##enabled", &enabled))
            ui.later([&document, placed, enabled] { document.setEnabled({placed}, enabled); });
        ui.gui.mark("enable " + name);

        ImGui::SameLine();
        const float side = ImGui::GetFrameHeight();
        const ImGuiID foldedId = ImGui::GetID("folded");
        const bool folded = ImGui::GetStateStorage()->GetBool(foldedId);
        if (ImGui::InvisibleButton("title", {std::max(width - 4 * side - ImGui::GetStyle().ItemSpacing.x, 1.0F), side}))
            ImGui::GetStateStorage()->SetBool(foldedId, !folded);
        ui.gui.mark("use " + name);
        drawClipped(folded ? name + " ..." : name, lastItem(), enabled ? colour::text : colour::dim);
        tooltip((compositor.description.empty() ? "" : compositor.description + "\n\n") + compositor.where.file +
                "\nClick to fold, drag to reorder, right-click to reset.");
        if (ImGui::BeginDragDropSource()) {
            ImGui::SetDragDropPayload("use", &position, sizeof position);
            text(name);
            ImGui::EndDragDropSource();
        }
        if (ImGui::BeginPopupContextItem()) {
            if (ImGui::MenuItem("Reset every param")) ui.later([&document, placed] { document.reset({placed}); });
            ImGui::EndPopup();
        }

        ImGui::SameLine(0, 0);
        if (iconButton("up", Icon::Up, "Run earlier", position > 0)) moveLater(ui, placed, position - 1);
        ui.gui.mark("up " + name);
        ImGui::SameLine(0, 0);
        if (iconButton("down", Icon::Down, "Run later", position + 1 < placed.view->chain().size()))
            moveLater(ui, placed, position + 1);
        ui.gui.mark("down " + name);
        ImGui::SameLine(0, 0);
        if (iconButton("remove", Icon::Close, "Remove")) ui.later([&document, placed] { document.remove({placed}); });
        ui.gui.mark("remove " + name);
        return !folded;
    }

    std::vector<std::string> effects_;
    std::string filter_;
    std::map<std::string, std::string> searches_; // Among the params of each use, by its name.
    std::map<std::string, std::string> descriptions_;
};

} // namespace

std::unique_ptr<Panel> makeChainPanel() { return std::make_unique<ChainPanel>(); }

} // namespace lacquer::viewer
