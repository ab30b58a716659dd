#include "viewer/document.hpp"

#include "viewer/orbit.hpp"
#include "viewer/reconcile.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>

namespace lacquer::viewer {
namespace {

constexpr std::size_t undoSteps = 200;
constexpr const char* wheelGesture = "wheel";

bool isBrokenEffect(const std::string& scene) try {
    if (scene::isParticleEffect(scene)) static_cast<void>(particles::Library().load(scene));
    return false;
} catch (const Error&) {
    return true;
}

/// What the stage starts with. The rest is opened afterwards, so that a broken file can wait to be mended.
stage::Options bareOptions(stage::Options options) {
    if (isBrokenEffect(options.scene)) options.scene.clear();
    options.compositors.clear();
    options.sets.clear();
    options.ifUnused = stage::IfUnused::Drop; // A layout that is opened later keeps its scenes.
    return options;
}

std::string unusedName(const Chain& chain, const std::string& stem) {
    std::string name = stem;
    for (int number = 2; chain.find(name) != nullptr; ++number) name = stem + "_" + std::to_string(number);
    return name;
}

} // namespace

Document::Document(Renderer& renderer, WatchedFiles& files, const stage::Options& options, Space space, Log log,
                   Ask ask)
    : files_(files), log_(std::move(log)), ask_(std::move(ask)), stage_(renderer, bareOptions(options)),
      target_(stage_.buildOffscreen({}, space)) {
    openOrWait(options.compositors, [this, options] {
        startWith([&] { open(options, Twins::Keep); }); // So that --set reaches all the uses of a name.
    });
    if (options.scene != stage_.options().scene)
        openOrWait({options.scene}, [this, scene = options.scene] { startWith([&] { setScene(scene); }); });
    undo_.clear();
}

LayoutDesc Document::describe() const {
    LayoutDesc layout = stage_.describe();
    layout.description = layoutFile_.contents.description;
    return layout;
}

std::size_t Document::viewIndex() const { return selected_ < target_.viewCount() ? selected_ : 0; }

RenderView* Document::view() const { return target_.viewCount() > 0 ? &target_.view(viewIndex()) : nullptr; }

RenderView& Document::requireView() const {
    if (view() == nullptr) throw Error(Error::Cause::BadRequest, "the layout has no view; choose a split");
    return *view();
}

void Document::select(std::size_t index) {
    if (index >= target_.viewCount())
        throw Error(Error::Cause::BadRequest, "the layout has " + counted(target_.viewCount(), "view"));
    selected_ = index;
    gesture_.clear();
}

std::string Document::effectName() const {
    const scene::Scene* scene = view() != nullptr ? stage_.sceneOf(*view()) : nullptr;
    return scene != nullptr ? scene->effectName() : "";
}

std::vector<PlacedParam> Document::params() const {
    std::vector<PlacedParam> all;
    for (std::size_t position = 0; view() != nullptr && position < view()->chain().size(); ++position) {
        Use& use = view()->chain().at(position);
        for (const ParamDesc& param : use.compositor().params) all.push_back({{view(), &use}, &param});
    }
    return all;
}

void Document::edit(const std::string& kind, const std::function<void()>& change) {
    Snapshot before = snapshot();
    try {
        change();
    } catch (const Error&) {
        restore(before);
        throw;
    }
    ++revision_;
    if (!saveAlike(stage_.describe(), before.layout)) edition_ = Edition{revision_};
    redo_.clear();
    if (kind.empty() || kind != gesture_) undo_.push_back(std::move(before));
    if (undo_.size() > undoSteps) undo_.pop_front();
    gesture_ = kind;
}

void Document::endGesture() {
    if (gesture_ != wheelGesture) gesture_.clear(); // A wheel has no end to its gesture.
}

void Document::restore(const Snapshot& snapshot) {
    reconcile(stage_, target_, snapshot.layout);
    edition_ = snapshot.edition;
    if (snapshot.file.path == layoutFile_.path) return;
    layoutFile_ = snapshot.file;
    layoutReload_ = {};
}

void Document::travel(std::deque<Snapshot>& from, std::deque<Snapshot>& to) {
    if (from.empty())
        throw Error(Error::Cause::BadRequest,
                    &from == &undo_ ? "there is nothing to undo" : "there is nothing to redo");
    Snapshot now = snapshot();
    try {
        restore(from.back());
    } catch (const Error&) {
        restore(now);
        throw;
    }
    from.pop_back();
    to.push_back(std::move(now));
    gesture_.clear();
    ++revision_;
}

void Document::attempt(Failure& failure, std::function<void()> load) {
    try {
        load();
        failure = {};
    } catch (const Error& error) {
        if (error.cause() != Error::Cause::InvalidFile) throw;
        for (const Diagnostic& problem : error.diagnostics()) files_.watch(problem.where.file);
        failure = {error.diagnostics(), std::move(load)};
    }
}

void Document::open(const stage::Options& options, Twins twins, IfUnsaved ifUnsaved) {
    const std::string first = options.compositors.empty() ? "" : options.compositors[0];
    const std::uint64_t stamp = files_.stamp(first);
    Diagnostics warnings;
    const LayoutDesc loaded = stage::loadLayout(stage_.renderer(), options, warnings);
    const std::optional<LayoutDesc> file = first.empty() ? std::nullopt : stage_.renderer().loadLayout(first);
    if (file && ifUnsaved == IfUnsaved::Ask && unsaved()) {
        ask_({"opening " + quote(pathToUtf8(pathFromUtf8(first).filename())), [this, options, twins] {
                  reload();
                  open(options, twins, IfUnsaved::Replace);
              }});
        return;
    }
    edit({}, [&] {
        if (file) {
            replace(stage_, target_, loaded);
            layoutFile_ = {stamp == 0 ? "" : first, stamp, *file};
            layoutReload_ = {};
        } else {
            RenderView& into = requireView();
            for (UseDesc use : loaded.views[0].chain) {
                if (twins == Twins::Rename) use.name = unusedName(into.chain(), stage::nameOf(use));
                into.chain().add(use);
            }
        }
        for (const std::string& text : options.sets) stage::Assignment(text).apply(stage_.views());
    });
    if (file) saved_[first] = edition_;
    log_(warnings);
}

void Document::startWith(const std::function<void()>& opening) {
    const bool edited = unsaved(); // While a broken file waited to be mended.
    opening();
    if (!edited && unsaved()) saved_[""] = edition_;
}

Diagnostics Document::openOrWait(const std::vector<std::string>& files, const std::function<void()>& load) {
    Failure failure;
    attempt(failure, load);
    if (failure.retry)
        openings_[files] = failure;
    else
        openings_.erase(files);
    return failure.problems;
}

void Document::add(const std::string& nameOrPath) {
    reload(); // The renderer may remember an older version of the file.
    stage::Options options = stage_.options();
    options.compositors = {nameOrPath};
    Diagnostics problems = openOrWait(options.compositors, [this, options] { open(options, Twins::Rename); });
    if (!problems.empty()) throw Error(std::move(problems));
}

void Document::remove(const std::vector<Placed>& uses) {
    edit({}, [&] {
        for (const auto& [view, use] : uses) view->chain().remove(*use);
    });
}

void Document::move(const std::vector<Placed>& uses, std::size_t position) {
    edit({}, [&] {
        for (const auto& [view, use] : uses) view->chain().move(*use, std::min(position, view->chain().size() - 1));
    });
}

void Document::setEnabled(const std::vector<Placed>& uses, bool enabled) {
    edit({}, [&] {
        for (const Placed& placed : uses) placed.use->setEnabled(enabled);
    });
}

void Document::set(const std::vector<Placed>& uses, const std::string& param, const Value& value) {
    edit("set " + param, [&] {
        for (const Placed& placed : uses) placed.use->set(param, value);
    });
}

void Document::reset(const std::vector<Placed>& uses, const std::string& param) {
    edit({}, [&] {
        for (const Placed& placed : uses)
            for (const std::string& name : param.empty() ? namesOf(placed.use->describe().params) : std::vector{param})
                placed.use->reset(name);
    });
}

void Document::restart(const std::vector<Placed>& uses, double seconds) {
    edit({}, [&] {
        for (const Placed& placed : uses) placed.use->restart(seconds);
    });
}

void Document::split(const Split& split) {
    const LayoutDesc layout = stage_.describe();
    const ViewDesc model = layout.views.empty() ? ViewDesc{} : layout.views[viewIndex()];
    edit({}, [&] { reconcile(stage_, target_, withSplit(layout, split, model)); });
}

void Document::setScene(const std::string& nameOrPath) {
    edit({}, [&] {
        stage_.show(requireView(), nameOrPath);
        if (const scene::Scene* scene = stage_.sceneOf(*view())) view()->camera() = scene->camera();
    });
}

void Document::setCamera(const Camera& camera) {
    edit("camera", [&] { requireView().camera() = camera; });
}

void Document::dolly(float notches) {
    edit(wheelGesture, [&] { requireView().camera() = dollied(requireView().camera(), notches); });
}

void Document::resetCamera() {
    const scene::Scene* scene = stage_.sceneOf(requireView());
    edit({}, [&] { view()->camera() = scene != nullptr ? scene->camera() : Camera{}; });
    view()->resetHistory();
}

void Document::setActive(bool active) {
    edit({}, [&] { requireView().setActive(active); });
}

bool Document::unsaved() const {
    return std::ranges::none_of(saved_, [this](const auto& file) { return file.second == edition_; });
}

void Document::saveCopy(const std::string& path) {
    saveLayout(describe(), path);
    saved_[path] = edition_;
    gesture_.clear(); // So that undoing can come back to just this.
}

void Document::save(const std::string& path) {
    saveCopy(path);
    layoutFile_ = {path, files_.stamp(path), describe()};
    layoutReload_ = {};
    reload();
    attempt(layoutReload_, [this] { layoutFile_.contents = stage_.renderer().loadLayout(layoutFile_.path).value(); });
}

void Document::reloadLayout() {
    const std::string path = layoutFile_.path;
    if (Diagnostics found = stage_.renderer().check(path); hasErrors(found)) throw Error(std::move(found));
    const std::optional<LayoutDesc> contents = stage_.renderer().loadLayout(path);
    if (!contents) throw Error(Error::Cause::InvalidFile, "the file is no longer a layout", {path});
    LayoutDesc layout = merged(layoutFile_.contents, *contents, stage_.describe());
    if (const std::string& quality = stage_.options().quality; !quality.empty())
        for (ViewDesc* each : stage::viewsOf(layout)) each->quality = quality;
    const bool edited = unsaved();
    edit({}, [&] { reconcile(stage_, target_, layout); });
    if (edited)
        saved_.erase(path);
    else
        saved_[path] = edition_;
    layoutFile_.contents = *contents;
}

void Document::retryFailures() {
    const auto retry = [this](Failure& failure) {
        try {
            if (failure.retry) attempt(failure, failure.retry);
        } catch (const Error& error) {
            failure.problems = error.diagnostics(); // Such as a file that an editor has moved away for a moment.
        }
    };
    for (auto& opening : openings_) retry(opening.second);
    std::erase_if(openings_, [](const auto& opening) { return !opening.second.retry; });
    retry(layoutReload_);
}

bool Document::reload() {
    ReloadResult result = stage_.reload();
    if (result.changed) {
        reloadProblems_ = result.diagnostics;
        std::erase_if(result.diagnostics, [](const Diagnostic& each) { return each.severity == Severity::Error; });
        log_(result.diagnostics);
    }
    const std::uint64_t stamp = layoutFile_.path.empty() ? 0 : files_.stamp(layoutFile_.path);
    const bool layoutSaved = std::exchange(layoutFile_.stamp, stamp) != stamp && !layoutFile_.path.empty();
    if (layoutSaved) layoutReload_.retry = [this] { reloadLayout(); };
    // An edit can mend a failure too, as when the view gets a scene that has the depth which an effect needs.
    const bool edited = std::exchange(triedRevision_, revision_) != revision_;
    const bool retry = (waiting() || layoutReload_.retry) && (files_.changed() || layoutSaved || (edited && waiting()));
    if (retry) retryFailures();
    if (result.changed) ++revision_;
    return result.changed || retry;
}

Diagnostics Document::problems() const {
    Diagnostics all;
    const auto gather = [&all](const Diagnostics& part) {
        for (const Diagnostic& problem : part)
            if (problem.severity == Severity::Error && std::ranges::count(all, problem) == 0) all.push_back(problem);
    };
    gather(reloadProblems_);
    gather(layoutReload_.problems);
    for (const auto& opening : openings_) gather(opening.second.problems);
    return all;
}

} // namespace lacquer::viewer
