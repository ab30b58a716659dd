// What several of the particle editor's panels ask for.

#include "viewer/particles/particle_panels.hpp"

namespace lacquer::viewer {

void setLater(Ui& ui, const particles::ElementDesc& changed, const std::vector<const particles::Key*>& keys) {
    ui.later([draft = ui.session.particles().draft(), changed, keys] { draft->set(changed, keys); });
}

void saveDraft(Ui& ui, Draft& draft, const std::function<void()>& then) {
    const auto save = [&ui, &draft, then](const std::string& path, const std::string& /*name*/) {
        std::string message = ui.session.particles().save(draft, path);
        if (then) ui.later(then);
        return message;
    };
    if (draft.maySaveOver()) return ui.later([save, path = draft.name()] { return save(path, {}); });
    ui.fileRequest = {.title = "Save the particle effect",
                      .verb = "Save",
                      .extensions = {".json"},
                      .path = ParticleEditor::defaultPath(draft),
                      .accept = save};
}

} // namespace lacquer::viewer
