#include "viewer/particles/editor.hpp"

#include "viewer/paths.hpp"

#include <algorithm>

namespace lacquer::viewer {
namespace {

std::string stemOf(const Draft& draft) { return pathToUtf8(pathFromUtf8(draft.name()).replace_extension()); }

} // namespace

std::string ParticleEditor::update() {
    if (const std::string name = document_.effectName(); !name.empty() && draft() == nullptr) {
        try {
            drafts_.emplace_back(name);
        } catch (const Error&) {
            return {}; // It has been broken since the stage read it, and the stage reports that.
        }
    }
    std::string message;
    for (Draft& each : drafts_) {
        const bool hadEdits = each.unsaved();
        if (each.reload() && hadEdits && !each.unsaved())
            message = each.name() + " has changed on the disk. Undo brings your unsaved edits back";
    }
    return message;
}

Draft* ParticleEditor::draft() {
    const auto found = std::ranges::find(drafts_, document_.effectName(), &Draft::name);
    return found == drafts_.end() ? nullptr : &*found;
}

std::vector<Draft*> ParticleEditor::unsavedDrafts() {
    std::vector<Draft*> unsaved;
    for (Draft& each : drafts_)
        if (each.unsaved()) unsaved.push_back(&each);
    return unsaved;
}

scene::Effects ParticleEditor::effects() const {
    scene::Effects all;
    for (const Draft& each : drafts_) all[each.name()] = each.effect();
    return all;
}

std::string ParticleEditor::defaultPath(const Draft& draft) {
    return draft.maySaveOver() ? draft.name() : freePath(stemOf(draft), ".json");
}

std::string ParticleEditor::save(Draft& saved, const std::string& path) {
    const bool isShown = &saved == draft();
    saved.save(jsonPath(path));
    if (isShown && &saved != draft()) document_.setScene(saved.name());
    return "Saved " + saved.name();
}

std::vector<std::string> ParticleEditor::rescue() {
    std::vector<std::string> files;
    for (Draft* each : unsavedDrafts())
        files.push_back(
            saveAnywhere(stemOf(*each) + "_unsaved", [&](const std::string& path) { each->saveCopy(path); }));
    return files;
}

double ParticleEditor::roundStart() {
    const particles::EffectDesc& effect = draft()->desc();
    return effect.loop ? std::floor(std::max(clock_.seconds(), 0.0) / *effect.duration) * *effect.duration : 0;
}

double ParticleEditor::startOf(const particles::ElementDesc& element) {
    const particles::ElementDesc* parent = draft()->find(element.parent.text);
    if (parent == nullptr) return element.start;
    const bool onlyBursts = parent->rate == 0 && !parent->bursts.empty();
    const double birth = onlyBursts ? std::ranges::min(parent->bursts, {}, &particles::Burst::seconds).seconds : 0;
    return startOf(*parent) + birth + (element.on == particles::On::Death ? parent->life.low : 0) + element.start;
}

double ParticleEditor::secondsOf(const particles::ElementDesc& element) {
    return clock_.seconds() - roundStart() - startOf(element);
}

double ParticleEditor::keySeconds(const particles::ElementDesc& element, const particles::Track& track) {
    double seconds = std::max(secondsOf(element), 0.0);
    if (!track.keys) return shortSeconds(seconds);
    const std::vector<double>& times = track.keys->times;
    if (const double period = times.back() - times.front(); track.keys->loop && period > 0 && seconds > times.back())
        seconds = times.front() + std::fmod(seconds - times.front(), period);
    const auto isNow = [&](double time) { return std::abs(time - seconds) < 0.5 / clock_.fps(); };
    const auto key = std::ranges::find_if(times, isNow);
    return key != times.end() ? *key : shortSeconds(seconds);
}

void ParticleEditor::change(const particles::ElementDesc& element, particles::Track& track, const glm::dvec3& value) {
    track.value = value;
    if (!track.keys) return;
    clock_.setPaused(true);
    track.keys->setKey(keySeconds(element, track), {&value.x, track.keys->width()});
}

} // namespace lacquer::viewer
