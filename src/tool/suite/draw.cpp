#include "stage/stage.hpp"
#include "suite/suite.hpp"

namespace lacquer::regress {
namespace {

Image draw(const Case& test, const Loader& loader, const RendererDesc& desc, Probe& probe) {
    Renderer renderer(loader, desc);
    stage::Stage stage(renderer, test.stage);
    const RenderTarget& target = stage.buildOffscreen(test.size, test.hdr ? Space::Linear : Space::Srgb);
    probe.run(renderer, test.frames, [&](int frame) {
        stage.renderFrame({.timeSeconds = test.time + frame / test.fps, .deltaSeconds = 1 / test.fps, .index = frame});
    });
    return renderer.read(target.texture());
}

} // namespace

Result checkCase(Checker& checker, const Case& test, const Loader& loader, const RendererDesc& renderer) {
    const Draw drawOrLoad = [&](Probe& probe) {
        try {
            return test.file.empty() ? draw(test, loader, renderer, probe) : loadImage(test.file);
        } catch (const Error& error) {
            Diagnostics placed = error.diagnostics();
            for (Diagnostic& each : placed)
                if (each.where.file.empty()) each.where = test.where;
            throw Error(std::move(placed), error.cause());
        }
    };
    return checker.check(test.name, drawOrLoad, test.compare);
}

} // namespace lacquer::regress
