#include "lacquer_host.hpp"

#include "context/headless.hpp"

#include <glad/gl.h>

namespace lacquer::bench {
namespace {

std::string targetName(const std::string& name) { return name == "in" ? "input" : name == "out" ? "output" : name; }

Format formatOf(const Target& target) { return target.half ? Format::Rgba16F : Format::Rgba8; }

CompositorDesc describe(const Effect& effect, const Target& out) {
    CompositorDesc compositor{.targets = {{.name = "output", .format = formatOf(out)}}};
    for (const auto& [name, target] : effect.targets) {
        compositor.targets.push_back({.name = targetName(name), .format = formatOf(target)});
        if (name != "in") compositor.targets.back().scale = {target.scale};
    }
    for (const Step& step : effect.steps) {
        compositor.steps.push_back({.shader = step.shader + ".frag", .targets = {targetName(step.target)}});
        for (const auto& [sampler, from] : step.inputs) {
            compositor.steps.back().inputs.push_back({.name = sampler, .from = targetName(from)});
        }
    }
    return compositor;
}

} // namespace

std::vector<UseDesc> defineChain(Renderer& renderer, const Workload& workload) {
    for (const auto& [name, source] : workload.shaders) renderer.addFile(name + ".frag", source);
    std::vector<UseDesc> chain;
    for (const Effect& effect : workload.chain) {
        const std::size_t next = chain.size() + 1;
        const Target out = next < workload.chain.size() ? workload.chain[next].targets.at("in") : Target{};
        const std::string name = "effect_" + std::to_string(next);
        renderer.define(name, describe(effect, out));
        chain.push_back({.use = name, .name = effect.name});
    }
    return chain;
}

void addViews(RenderTarget& target, const Workload& workload, const std::vector<UseDesc>& chain,
              const DrawCallback& scene) {
    for (const Viewport& viewport : workload.viewports()) {
        target.addView({.viewport = viewport, .sceneSpace = Space::Linear, .chain = chain},
                       [&](RenderView& view) { view.onDraw("scene", scene, {.covers = true, .depth = false}); });
    }
}

LacquerHost::LacquerHost(const Workload& workload, const RendererDesc& desc)
    : scene_(workload.shaders), output_(workload.size, false), renderer_(context::Headless::loader(), desc) {
    RenderTarget& target = renderer_.addTarget(
        {.size = workload.size, .format = Format::Rgba8, .space = Space::Linear, .texture = *output_.texture});
    addViews(target, workload, defineChain(renderer_, workload), [this](const DrawContext&) { scene_.draw(phase_); });
}

void LacquerHost::draw(float phase) {
    phase_ = phase;
    renderer_.renderFrame({.timeSeconds = phase});
}

void LacquerHost::finish() { glFinish(); }

} // namespace lacquer::bench
