#include "stage/stage.hpp"

#include "context/context.hpp"
#include "media/pictures.hpp"
#include "stage/depth_map.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace lacquer::stage {
namespace {

bool isBuiltinScene(const std::string& name) { return std::ranges::count(scene::sceneNames(), name) > 0; }

/// Relative to the layout that names it.
std::string locate(const Text& scene) {
    if (isBuiltinScene(scene.text) || scene.where.file.empty()) return scene.text;
    return pathToUtf8(pathFromUtf8(scene.where.file).parent_path() / pathFromUtf8(replaceAll(scene.text, "\\", "/")));
}

void requireScene(const std::string& name) {
    if (isBuiltinScene(name)) return;
    if (pathFromUtf8(name).has_extension()) return requireFile(scene::sceneFile(name));
    const std::string near = suggestion(name, scene::sceneNames());
    requireFile(name, " or scene" + (near.empty() ? "; the scenes are " + join(scene::sceneNames()) : near));
}

RenderTarget* targetOf(Renderer& renderer, const RenderView& view) {
    std::vector<RenderTarget*> targets = renderer.targets();
    targets.push_back(&renderer.screen());
    for (RenderTarget* target : targets)
        for (std::size_t position = 0; position < target->viewCount(); ++position)
            if (&target->view(position) == &view) return target;
    return nullptr;
}

std::uint64_t stampOfEffect(const scene::Scene* scene) { return scene ? stampOfFiles(scene->effectFiles()) : 0; }

/// The library does not know that the tool can give a picture depth, so its error lacks the way out.
Diagnostic withDepthMapHint(Diagnostic error) {
    if (error.message.find("needs 'scene.depth'") != std::string::npos)
        error.message += "; give the picture a depth map, with --depth or as NAME_depth.png beside it";
    return error;
}

} // namespace

std::uint64_t stampOfFiles(std::span<const std::string> paths) {
    std::uint64_t stamp = 0;
    for (const std::string& path : paths) stamp = stamp * 31 + DiskFileSystem().stamp(path);
    return stamp;
}

Stage::Stage(Renderer& renderer, Options options, Device device, const Image* picture)
    : renderer_(renderer), options_(std::move(options)), device_(device) {
    if (!options_.input.empty() && !options_.scene.empty())
        throw Error(Error::Cause::BadRequest, "give an input picture or a scene, not both");
    renderer_.settings().optimize = options_.optimize;
    renderer_.settings().compute = options_.compute;
    renderer_.settings().specialize = options_.specialize;
    std::string name = options_.input.empty() ? options_.scene : options_.input;
    if (name.empty()) name = scene::sceneNames().front();
    if (!picture) requireScene(name);
    if (!options_.depth.empty()) requireFile(options_.depth);
    layout_ = loadLayout(renderer_, options_, warnings_);
    // A sequence has no name, so that a view that names its first file keeps that file.
    default_ = std::make_shared<Source>(
        picture ? Source{.name = {}, .stamp = stampOf({}), .picture = upload(*picture), .depthMap = loadDepthMap({})}
                : open(name));
}

Stage::~Stage() {
    keepFirst(0, 0);
    if (offscreen_) renderer_.removeTarget(*offscreen_);
}

const Texture* Stage::mainPicture() const {
    const bool inputShown = shown_.empty() || std::ranges::count(shown_, default_, &Shown::source) > 0;
    if (default_->picture && inputShown) return default_->picture.get();

    std::vector<const Shown*> inFrame; // As against those in the layout's texture targets.
    for (const Shown& shown : shown_)
        if (std::ranges::count(targets_, targetOf(renderer_, *shown.view), [](auto& each) { return each.first; }) == 0)
            inFrame.push_back(&shown);
    if (inFrame.empty()) return nullptr;
    const Shown& first = *inFrame.front();
    const bool shared = std::ranges::all_of(inFrame, [&](const Shown* each) { return each->source == first.source; });
    return shared || first.view->viewport() == Viewport{} ? first.source->picture.get() : nullptr;
}

Extent Stage::naturalSize() const {
    const Texture* picture = mainPicture();
    return picture ? picture->size : Extent{1280, 720};
}

Format Stage::naturalFormat(Space space) const {
    if (space != Space::Srgb) return Format::Rgba32F;
    const Texture* picture = mainPicture();
    return picture && picture->space == Space::Srgb && picture->format != Format::Rgba8 ? Format::Rgba16
                                                                                        : Format::Rgba8;
}

void Stage::build(RenderTarget& into) {
    add(layout_, into);
    for (const std::string& text : options_.sets) Assignment(text).apply(views());
}

RenderTarget& Stage::buildOffscreen(Extent size, Space space, std::optional<Format> format) {
    offscreen_ = &renderer_.addTarget({.size = size.empty() ? naturalSize() : size,
                                       .format = drawable(format.value_or(naturalFormat(space))),
                                       .space = space});
    build(*offscreen_);
    return *offscreen_;
}

RenderTarget& Stage::fitOffscreen(Extent size, Space space, std::optional<Format> format) {
    if (offscreen_ == nullptr) buildOffscreen(size, space, format);
    // Only now that the views stand is it known which picture they show.
    if (size.empty()) size = naturalSize();
    if (!format) format = naturalFormat(space);
    if (offscreen_->texture().format != drawable(*format)) {
        keepFirst(0, 0);
        renderer_.removeTarget(*std::exchange(offscreen_, nullptr));
        buildOffscreen(size, space, format);
    }
    offscreen_->resize(size);
    return *offscreen_;
}

void Stage::replace(const LayoutDesc& layout, RenderTarget& into) {
    const LayoutDesc before = describe();
    keepFirst(0, 0);
    try {
        add(layout, into);
    } catch (const Error&) {
        add(before, into);
        throw;
    }
}

LayoutDesc Stage::describe() const {
    LayoutDesc layout{.description = layout_.description};
    for (const auto& [target, desc] : targets_) {
        layout.targets.push_back(desc);
        layout.targets.back().size = target->size();
        layout.targets.back().views.clear();
    }
    for (const Shown& shown : shown_) {
        const auto owner =
            std::ranges::find(targets_, targetOf(renderer_, *shown.view), [](auto& each) { return each.first; });
        ViewDesc desc = shown.view->describe();
        desc.scene = shown.source->name;
        const scene::Scene* scene = shown.source->scene.get();
        if (scene && desc.camera == shown.followed && shown.followed != scene->camera()) desc.camera.reset();
        // Leaves out what the scene itself samples.
        std::erase_if(desc.inputs, [&](const Text& input) {
            return std::ranges::none_of(targets_, [&](const auto& each) { return each.first->name() == input.text; });
        });
        (owner == targets_.end() ? layout.views : layout.targets[owner - targets_.begin()].views).push_back(desc);
    }
    return layout;
}

RenderView& Stage::addView(RenderTarget& into, const ViewDesc& desc) {
    add({.views = {desc}}, into);
    return *shown_.back().view;
}

void Stage::removeView(RenderView& view) {
    const auto shown = std::ranges::find(shown_, &view, &Shown::view);
    detach(*shown);
    targetOf(renderer_, view)->removeView(view);
    shown_.erase(shown);
}

std::vector<RenderView*> Stage::views() const {
    std::vector<RenderView*> views(shown_.size());
    std::ranges::transform(shown_, views.begin(), &Shown::view);
    return views;
}

void Stage::show(RenderView& view, const Text& scene) {
    std::shared_ptr<Source> source = sourceFor(scene);
    Shown& shown = *std::ranges::find(shown_, &view, &Shown::view);
    detach(shown);
    shown.source.swap(source);
    attach(shown);
    view.settings().scene = scene;
    view.resetHistory();
}

scene::Scene* Stage::sceneOf(const RenderView& view) const {
    const auto shown = std::ranges::find(shown_, &view, &Shown::view);
    return shown == shown_.end() ? nullptr : shown->source->scene.get();
}

void Stage::setInput(const Image& picture) { showPicture(*default_, picture); }

void Stage::showPicture(Source& source, const Image& picture) {
    const OwnedTexture replaced = std::exchange(source.picture, upload(picture));
    for (Shown& shown : shown_)
        if (shown.source.get() == &source) attach(shown);
}

void Stage::renderFrame(const Frame& frame) {
    for (Shown& shown : shown_) {
        Source& source = *shown.source;
        Camera& camera = shown.view->camera();
        if (source.scene && (camera == shown.followed || camera == source.scene->camera()))
            shown.followed = camera = source.scene->cameraAt(frame.timeSeconds);
        if (const auto picture = source.video ? source.video->advanceTo(frame.timeSeconds) : std::nullopt)
            showPicture(source, *picture);
        if (shown.depth && shown.depthCamera != camera) attach(shown);
    }
    Frame pointed = frame;
    if (!pointed.pointer) pointed.pointer = options_.pointer;
    renderer_.renderFrame(pointed);
}

ReloadResult Stage::reload() {
    std::set<Source*> sources;
    for (const Shown& shown : shown_) sources.insert(shown.source.get());
    ReloadResult result = renderer_.reload();
    for (Source* source : sources) {
        const std::uint64_t stamp = stampOf(source->name) + stampOfEffect(source->scene.get());
        if (std::exchange(source->stamp, stamp) == stamp) continue;
        result.changed = true;
        try {
            change(*source, open(source->name));
        } catch (const Error& error) {
            append(result.diagnostics, error.diagnostics());
        }
    }
    return result;
}

Format Stage::drawable(Format format) const {
    return format == Format::Rgba16 && device_ == Device::Gl && context::isEs() ? Format::Rgba32F : format;
}

Stage::Source Stage::open(const std::string& name) const {
    if (scene::isScene(name)) {
        Source source{name, stampOf(name), scene::makeScene(name)};
        source.stamp += stampOfEffect(source.scene.get());
        return source;
    }
    Source source{.name = name, .stamp = stampOf(name), .depthMap = loadDepthMap(name)};
    if (media::isVideoName(name)) source.video = std::make_shared<media::VideoPlayer>(media::probeVideo(name));
    source.picture = upload(source.video ? source.video->advanceTo(0).value() : media::loadPicture(name));
    return source;
}

std::string Stage::depthMapFor(const std::string& picture) const {
    return !options_.depth.empty() || picture.empty() ? options_.depth : depthMapBeside(picture);
}

std::shared_ptr<const Image> Stage::loadDepthMap(const std::string& picture) const {
    const std::string path = depthMapFor(picture);
    return path.empty() ? nullptr : std::make_shared<Image>(media::loadPictureAs(path, ReadAs::Data));
}

std::uint64_t Stage::stampOf(const std::string& name) const {
    DiskFileSystem disk;
    if (scene::isScene(name)) return isBuiltinScene(name) ? 0 : disk.stamp(scene::sceneFile(name));
    return disk.stamp(name) * 31 + disk.stamp(depthMapFor(name));
}

OwnedTexture Stage::upload(const Image& picture) const {
    if (picture.kind != TextureKind::Flat)
        throw Error(Error::Cause::BadRequest, "a volume, such as a colour table, cannot be a view's picture");
    if (device_ == Device::Gl) return renderer_.upload(picture);
    return std::make_shared<Texture>(Texture{1, picture.size, picture.format, picture.space});
}

std::shared_ptr<Stage::Source> Stage::sourceFor(const Text& scene) {
    const std::string name = locate(scene);
    if (scene.empty() || name == default_->name) return default_;
    for (const Shown& shown : shown_)
        if (shown.source->name == name) return shown.source;
    try {
        requireScene(name);
    } catch (const Error& error) {
        if (scene.where.file.empty()) throw;
        throw Error(Error::Cause::InvalidFile, "'" + scene.text + "': " + error.diagnostics().front().message,
                    scene.where);
    }
    return std::make_shared<Source>(open(name));
}

void Stage::attach(Shown& shown) {
    if (shown.source->scene) return shown.source->scene->attach(renderer_, *shown.view);
    shown.view->settings().sceneSpace = shown.source->picture->space;
    if (shown.source->depthMap && (!shown.depth || shown.depthCamera != shown.view->camera())) {
        shown.depthCamera = shown.view->camera();
        shown.depth = upload(windowDepth(*shown.source->depthMap, shown.depthCamera));
    }
    shown.view->setScene({.color = *shown.source->picture, .depth = shown.depth ? *shown.depth : Texture{}});
}

void Stage::detach(Shown& shown) {
    if (shown.source->scene) return shown.source->scene->detach(renderer_, *shown.view);
    shown.view->setScene({});
    shown.depth.reset();
}

void Stage::change(Source& source, Source next) {
    for (Shown& shown : shown_)
        if (shown.source.get() == &source) detach(shown);
    std::swap(source, next);
    for (Shown& shown : shown_)
        if (shown.source.get() == &source) attach(shown);
}

void Stage::furnish(RenderView& view, const ViewDesc& desc) {
    if (!desc.scene.empty()) show(view, desc.scene);
    if (const scene::Scene* scene = sceneOf(view)) {
        view.camera() = desc.camera ? scene->brought(*desc.camera) : scene->camera();
        for (auto& [name, camera] : view.settings().cameras) camera = scene->brought(camera);
    }
    if (options_.standIns)
        standIns_.supply(view, desc.chain, std::ranges::find(shown_, &view, &Shown::view)->source->scene);
    view.chain().assign(desc.chain);
}

// Scenes and chains come after the views stand, so that a failure can detach each scene from a view that still lives.
void Stage::add(const LayoutDesc& layout, RenderTarget& into) {
    LayoutDesc bare = layout;
    std::vector<ViewDesc> wanted;
    for (ViewDesc* view : viewsOf(bare)) {
        wanted.push_back(*view);
        view->chain.clear();
    }
    std::vector<RenderView*> added;
    renderer_.addLayout(bare, into, [&](RenderView& view, const ViewDesc& /*desc*/) { added.push_back(&view); });

    const std::size_t viewsBefore = shown_.size();
    const std::size_t targetsBefore = targets_.size();
    for (const TextureTargetDesc& desc : layout.targets)
        for (RenderTarget* target : renderer_.targets())
            if (target->name() == desc.name.text) targets_.emplace_back(target, desc);
    for (RenderView* view : added) attach(shown_.emplace_back(Shown{view, default_}));

    Diagnostics errors;
    Error::Cause cause = Error::Cause::InvalidFile;
    for (std::size_t index = 0; index < added.size(); ++index) {
        try {
            furnish(*added[index], wanted[index]);
        } catch (const Error& error) {
            if (errors.empty()) cause = error.cause();
            for (const Diagnostic& each : error.diagnostics())
                if (const Diagnostic told = withDepthMapHint(each); std::ranges::count(errors, told) == 0)
                    errors.push_back(told);
        }
    }
    if (errors.empty()) return;
    keepFirst(viewsBefore, targetsBefore);
    throw Error(errors, cause);
}

void Stage::keepFirst(std::size_t viewCount, std::size_t targetCount) {
    while (shown_.size() > viewCount) removeView(*shown_.back().view);
    for (; targets_.size() > targetCount; targets_.pop_back()) renderer_.removeTarget(*targets_.back().first);
}

} // namespace lacquer::stage
