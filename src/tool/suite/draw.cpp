#include "media/pictures.hpp"
#include "stage/stage.hpp"
#include "suite/suite.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/text.hpp>

namespace lacquer::regress {
namespace {

/// The name of each view's scene or picture, as the stage opened it.
std::vector<std::string> shownBy(const stage::Stage& stage) {
    LayoutDesc layout = stage.describe();
    std::vector<std::string> names;
    for (const ViewDesc* view : stage::viewsOf(layout)) names.push_back(view->scene.text);
    return names;
}

void tellSettings(const Case& test, Extent size, std::vector<std::string> shown, Probe& probe) {
    for (std::string& name : shown) name = pathToUtf8(pathFromUtf8(name).filename());
    probe.usesSetting("scene or input", join(shown));
    probe.usesSetting("size", sizeText(size));
    probe.usesSetting("time", Value(test.time).toString());
    probe.usesSetting("frames", std::to_string(test.frames));
    probe.usesSetting("fps", Value(test.fps).toString());
    if (const auto& at = test.stage.pointer) probe.usesSetting("pointer", Value(*at).toString());
    probe.usesSetting("quality", quote(test.stage.quality));
}

struct Drawn {
    Image frame;
    std::vector<std::string> shown;
};

Drawn draw(const Case& test, const Loader& loader, const RendererDesc& desc, Probe& probe) {
    InputFiles opened;
    Renderer renderer(loader, desc);
    stage::Stage stage(renderer, test.stage);
    const RenderTarget& target = stage.buildOffscreen(test.size, test.hdr ? Space::Linear : Space::Srgb);
    probe.run(renderer, test.frames, [&](int frame) {
        stage.renderFrame({.timeSeconds = test.time + frame / test.fps, .deltaSeconds = 1 / test.fps, .index = frame});
    });

    Drawn drawn{renderer.read(target.texture()), shownBy(stage)};
    tellSettings(test, target.size(), drawn.shown, probe);
    // Compiled programs come and go, and are no part of the frame.
    for (const std::string& path : opened.paths())
        if (!path.ends_with(".lacquer-cache")) probe.usesFile(path);
    return drawn;
}

} // namespace

Result checkCase(Checker& checker, const Case& test, const Loader& loader, const RendererDesc& renderer) {
    const std::string& source = test.stage.input.empty() ? test.stage.scene : test.stage.input;
    bool sourceIgnored = false;
    const Draw drawOrLoad = [&](Probe& probe) {
        try {
            if (!test.file.empty()) return media::loadPicture(test.file);
            Drawn drawn = draw(test, loader, renderer, probe);
            sourceIgnored = test.namesSource && std::ranges::count(drawn.shown, source) == 0;
            return std::move(drawn.frame);
        } catch (const Error& error) {
            Diagnostics placed = error.diagnostics();
            for (Diagnostic& each : placed)
                if (each.where.file.empty()) each.where = test.where;
            throw Error(std::move(placed), error.cause());
        }
    };
    Result result = checker.check(test.name, drawOrLoad, test.compare);
    if (sourceIgnored) result.notes.push_back("no view shows " + quote(source) + ", since each names its own scene");
    return result;
}

} // namespace lacquer::regress
