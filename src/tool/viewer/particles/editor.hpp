#pragma once

#include "viewer/clock.hpp"
#include "viewer/document.hpp"
#include "viewer/particles/draft.hpp"

#include <list>

namespace lacquer::viewer {

/// Keeps a draft of each particle effect that the selected view has shown, so that changing the scene loses no edit.
class ParticleEditor {
public:
    ParticleEditor(Document& document, Clock& clock) : document_(document), clock_(clock) {}

    std::string selection; ///< An element's name. Any other stands for the effect as a whole.
    bool inFront = false;  ///< Its panel is on show, so the timeline, the handles, undoing and saving are its own.

    /// Opens the selected view's effect, and takes up changed files. Gives what to tell the author, if anything.
    std::string update();
    /// The selected view's. Null if that shows no particle effect.
    [[nodiscard]] Draft* draft();
    /// The same, but only while the editor is in front.
    [[nodiscard]] Draft* frontDraft() { return inFront ? draft() : nullptr; }
    [[nodiscard]] std::vector<Draft*> unsavedDrafts();
    /// For the scenes to show.
    [[nodiscard]] scene::Effects effects() const;

    /// Its own file if that may be replaced, and else a new name.
    [[nodiscard]] static std::string defaultPath(const Draft& draft);
    /// These two give what to tell the author, and throw Error.
    std::string save(Draft& draft, const std::string& path);
    /// For when nobody can be asked: each unsaved draft goes to a new file, beside its own if possible.
    std::vector<std::string> rescue();

    // These need a `draft`.

    /// The frame time at which the present round of a looping effect began, or else 0.
    [[nodiscard]] double roundStart();
    /// When the element starts, from the start of the round. Under an emitter, that is for its earliest particle.
    [[nodiscard]] double startOf(const particles::ElementDesc& element);
    /// What the element's clock reads.
    [[nodiscard]] double secondsOf(const particles::ElementDesc& element);
    /// The time for a key that is set now: that of any key on this frame, and in a loop between its first and last.
    [[nodiscard]] double keySeconds(const particles::ElementDesc& element, const particles::Track& track);
    /// What a widget or a handle does to a copy of an element's track: it sets the value, or pauses and sets a key.
    void change(const particles::ElementDesc& element, particles::Track& track, const glm::dvec3& value);

private:
    Document& document_;
    Clock& clock_;
    std::list<Draft> drafts_;
};

} // namespace lacquer::viewer
