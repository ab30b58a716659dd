#include "viewer/session.hpp"

#include "suite/suite.hpp"
#include "viewer/picking.hpp"

#include <lacquer/detail/escape.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cstdio>

namespace lacquer::viewer {
namespace {

/// Past this many frames, a replay starts at the present time instead of drawing them all.
constexpr int framesReplayed = 61;
/// What `render` and a suite take when they are not told.
constexpr double usualFps = 60;

constexpr const char* historyCaveat = "\nAny effect with history, or that reads the pointer, will differ there. To "
                                      "match history, scrub, then step to the frame with no edit between.";

Diagnostics checkQuietly(Renderer& renderer, const std::string& file) try {
    return renderer.check(file);
} catch (const Error&) {
    return {}; // It has gone this moment, which the next reload reports.
}

Diagnostics reviewQuietly(const ViewerDesc& desc, const stage::Stage& stage) try {
    return desc.review(stage);
} catch (const Error&) {
    return {}; // The views cannot be planned, which the first frame reports.
}

RendererDesc withFiles(RendererDesc desc, std::shared_ptr<FileSystem> files) {
    desc.files = std::move(files);
    return desc;
}

} // namespace

std::string mebibytes(std::size_t bytes) { return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20)); }

Session::Session(const Loader& loader, const ViewerDesc& desc)
    : inputs_(desc.otherInputs), loader_(loader), files_(std::make_shared<WatchedFiles>(desc.renderer.files)),
      renderer_(loader, withFiles(desc.renderer, files_)),
      document_(
          renderer_, *files_, desc.stage, desc.outputSpace, [this](const Diagnostics& warnings) { log(warnings); },
          [this](Question asked) { question = std::move(asked); }),
      player_(document_, Clock(desc.timeSeconds, desc.fps)) {
    if (!desc.output.empty()) playback().sizing = Sizing::AsRendered;
    if (!desc.size.empty()) fixSize(desc.size);
    playback().optimize = desc.stage.optimize;
    player_.clock().setPaused(desc.paused);
    console_.log("Lacquer " + std::string(version()) + " on " + renderer_.deviceName());
    if (desc.review && !document_.waiting()) log(reviewQuietly(desc, document_.stage()));
}

void Session::log(const std::string& text) {
    console_.log(text);
    std::fputs((text + "\n").c_str(), stderr);
}

void Session::log(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) log(diagnostic.text());
}

bool Session::update() {
    const auto start = std::chrono::steady_clock::now();
    const bool reduced = reduction_.update();
    const bool reloaded = document_.reload();
    const bool baked = baker_.update();
    playback().baked = baker_.news().light;
    if (const std::string message = particles_.update(); !message.empty()) log(message);
    playback().effects = particles_.effects();
    const bool drew = player_.draw();

    Diagnostics problems = document_.problems();
    append(problems, player_.problems());
    const bool changed = problems != problems_;
    problems_ = std::move(problems);
    if (changed) log(problems_);
    if (reloaded && problems_.empty()) {
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        log(fmt::format("Reloaded in {:.0f} ms", taken.count()));
    }
    // Checking waits for the next call, so that it never delays a saved change's way to the screen.
    if (reloaded) checked_.reset();
    return reloaded || updateWarnings() || drew || baked || reduced || changed;
}

bool Session::updateWarnings() {
    std::set<std::string> files;
    for (RenderView* view : document_.stage().views())
        for (std::size_t position = 0; position < view->chain().size(); ++position)
            if (const std::string& file = view->chain().at(position).compositor().where.file;
                !file.starts_with(builtinPrefix))
                files.insert(file);
    if (files == checked_ || !problems_.empty()) return false;
    checked_ = std::move(files);
    Diagnostics warnings;
    for (const std::string& file : *checked_)
        for (const Diagnostic& found : checkQuietly(renderer_, file))
            if (found.severity == Severity::Warning && std::ranges::count(warnings, found) == 0)
                warnings.push_back(found);
    if (warnings == warnings_) return false;
    warnings_ = std::move(warnings);
    log(warnings_);
    return true;
}

void Session::open(const std::string& nameOrPath) {
    if (hasExtension(nameOrPath, sceneExtensions()) || scene::isParticleEffect(nameOrPath))
        document_.setScene(nameOrPath);
    else
        document_.add(nameOrPath);
}

const scene::Scene* Session::model() {
    const scene::Scene* scene = document_.view() != nullptr ? document_.stage().sceneOf(*document_.view()) : nullptr;
    return scene != nullptr && !scene->file().empty() ? scene : nullptr;
}

void Session::click(glm::vec2 uv) {
    std::vector<PlacedParam> takers = document_.params();
    std::erase_if(takers, [](const PlacedParam& each) {
        return !each.placed.use->enabled() ||
               (each.param->widget != Widget::Object && each.param->widget != Widget::Trigger);
    });
    if (takers.empty()) return;
    document_.change([&] {
        for (const PlacedParam& each : takers) {
            RenderView& view = *each.placed.view;
            std::vector<double> numbers{uv.x, uv.y};
            if (each.param->widget == Widget::Object) {
                numbers = {1.0 * objectAt(document_.stage(), view, view.viewport().pixels(player_.size()).size(), uv)};
            } else {
                each.placed.use->restart(player_.clock().seconds());
                player_.clock().setPaused(false);
                animator_.chooseWithin(*each.placed.use);
            }
            // A click must not throw keys or an expression away.
            if (each.animation() == nullptr) each.placed.use->set(each.name(), pointedValue(*each.param, numbers));
        }
    });
}

void Session::fixSize(Extent size) {
    if (std::max(size.width, size.height) > limits::side ||
        static_cast<std::size_t>(size.width) * size.height > limits::picturePixels)
        throw Error(Error::Cause::BadRequest, fmt::format("{} is past the limit of {} a side and {} pixels",
                                                          sizeText(size), limits::side, limits::picturePixels));
    playback().sizing = Sizing::Fixed;
    playback().fixedSize = size;
}

void Session::askToClose(std::vector<Draft*> drafts) {
    if (!drafts.empty()) {
        Draft* const last = drafts.back();
        drafts.pop_back();
        question = {"closing", [this, drafts] { askToClose(drafts); }, last};
    } else if (document_.unsaved()) {
        question = {"closing", [this] { close(); }};
    } else {
        close();
    }
}

std::string Session::title() const {
    if (!document_.layoutPath().empty()) return pathToUtf8(pathFromUtf8(document_.layoutPath()).stem());
    const RenderView* view = document_.view();
    if (const std::string effect = document_.effectName(); !effect.empty())
        return pathToUtf8(pathFromUtf8(effect).stem());
    const std::vector<UseDesc> chain = view != nullptr ? view->describe().chain : std::vector<UseDesc>{};
    return chain.empty() ? "lacquer" : pathToUtf8(pathFromUtf8(chain.back().use.text).stem());
}

std::string Session::defaultLayoutPath() const {
    const std::string& path = document_.layoutPath();
    if (!path.empty() && maySaveOver(path)) return path;
    if (!path.empty()) return freePath(pathToUtf8(pathFromUtf8(path).replace_extension()), ".json");
    return freePath(title() + "_layout", ".json");
}

std::string Session::unsavedSwitches() const {
    const Playback& now = player_.playback;
    return std::string(now.lighting && !now.showBoxes ? "" : "\nA layout does not hold 'lighting' and 'showbox'.") +
           (now.textures && !now.baked ? ""
                                       : "\nA layout holds neither 'textures' nor a bake, which is saved as a model.");
}

std::string Session::renderCommand(const std::string& layoutPath) {
    const Clock& clock = player_.clock();
    std::string command = "lacquer render " + regress::shellWord(layoutPath) + " --size " + sizeText(player_.size());
    if (clock.start() != 0) command += " --time " + console::print(clock.start());
    if (clock.index() != 0) command += " --frames " + std::to_string(clock.index() + 1);
    if (clock.fps() != usualFps) command += " --fps " + console::print(clock.fps());
    if (const std::string& depth = document_.stage().options().depth; !depth.empty())
        command += " --depth " + regress::shellWord(depth);
    if (!playback().optimize || playback().inspection.wanted()) command += " --no-optimize";
    return command + " -o frame.png";
}

std::string Session::save(const std::string& path) {
    const std::string file = path.empty() ? defaultLayoutPath() : jsonPath(path);
    update();
    document_.save(file);
    return "Saved " + file + ". This frame is:\n" + renderCommand(file) + unsavedSwitches() +
           (player_.unbroken() ? "" : historyCaveat);
}

std::string Session::rescue() {
    std::vector<std::string> files = particles_.rescue();
    if (document_.unsaved())
        files.push_back(saveAnywhere(title() + "_unsaved", [&](const std::string& path) { document_.saveCopy(path); }));
    if (files.empty()) return {};
    std::string message = "The unsaved changes are in " + join(files, " and ");
    log(message);
    return message;
}

Session::Replay Session::replay() {
    const Clock& clock = player_.clock();
    if (clock.index() < framesReplayed && clock.fps() == usualFps)
        return {clock.start(), clock.index() + 1, player_.unbroken()};
    return {clock.seconds(), 1, player_.unbroken() && clock.index() == 0};
}

Image Session::drawAfresh(Space space, const Replay& replay) {
    Renderer renderer(loader_, stage::rendererDesc());
    stage::Stage stage(renderer, {.depth = document_.stage().options().depth,
                                  .optimize = playback().optimize,
                                  .compute = renderer_.settings().compute});
    RenderTarget& target = stage.buildOffscreen(player_.size(), space);
    stage.replace(document_.describe(), target);
    player_.applySwitches(stage);
    const double fps = player_.clock().fps();
    const int first = player_.clock().index() + 1 - replay.frames;
    for (int frame = 0; frame < replay.frames; ++frame)
        stage.renderFrame(
            {.timeSeconds = replay.startSeconds + frame / fps, .deltaSeconds = 1 / fps, .index = first + frame});
    return renderer.read(target.texture());
}

std::string Session::screenshot(const std::string& path) {
    const std::string file = path.empty() ? freePath(title(), ".png") : picturePath(path);
    update();
    if (!player_.problems().empty()) throw Error(player_.problems());
    requireSafeToWrite(file);
    // An sRGB frame has been clamped and rounded, and so cannot fill an EXR file.
    const Texture frame = player_.frame();
    if (frame.space == Space::Srgb && hasExtension(file, {".exr"})) {
        const Replay frames = replay();
        saveImage(drawAfresh(Space::Linear, frames), file);
        return "Saved " + file + (frames.faithful ? "" : historyCaveat);
    }
    saveImage(renderer_.read(frame), file);
    return "Saved " + file;
}

std::string Session::saveEffect(const std::string& path) {
    const std::string file = jsonPath(path);
    if (!hasExtension(file, {".json"})) throw Error(Error::Cause::BadRequest, "an effect's name ends in .json", {file});
    if (isTaken(file))
        throw Error(Error::Cause::BadRequest, "there is such a file already; choose another name", {file});
    RenderView& view = document_.requireView();
    writeFile(file, chainToCompositorJson(view.chain(), file));
    std::set<double> starts;
    for (const UseDesc& use : view.describe().chain)
        if (use.enabled) starts.insert(use.startSeconds);
    return "Saved " + file + ", which any chain can now use" +
           (starts.size() > 1 ? "\nIt has one clock, so its parts no longer start at different times." : "");
}

std::string Session::saveBake(const std::string& path) {
    const std::string file = path.empty() ? baker_.defaultPath() : path;
    baker_.save(file);
    return "Saved " + file;
}

std::string Session::addTest(const std::string& suitePath, const std::string& name) {
    if (name.empty() || name.find_first_of("/\\:") != std::string::npos)
        throw Error(Error::Cause::BadRequest, "a test needs a name, without / \\ or :");
    const std::string layout =
        freePath(pathToUtf8(pathFromUtf8(suitePath).parent_path() / pathFromUtf8(name + "_layout")), ".json");
    update();
    const Replay frames = replay();
    saveLayout(document_.describe(), layout);
    try {
        regress::addToSuite(suitePath,
                            {.name = name,
                             .layout = layout,
                             .size = player_.size(),
                             .time = frames.startSeconds,
                             .frames = frames.frames},
                            loader_);
    } catch (const Error&) {
        std::error_code ignored;
        std::filesystem::remove(pathFromUtf8(layout), ignored);
        throw;
    }
    return "Added and approved " + quote(name) + ". Run it with:\nlacquer test " + regress::shellWord(suitePath) +
           unsavedSwitches() + (frames.faithful ? "" : historyCaveat);
}

} // namespace lacquer::viewer
