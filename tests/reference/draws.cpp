#include "reference/draws.hpp"

#include "reference/access.hpp"
#include "reference/callbacks.hpp"
#include "reference/sampling.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

bool isDepth(const Surface& surface) { return factsOf(surface.format).encoding == Encoding::Depth; }

// One for each layer that the round draws.
std::vector<Canvas> canvasesOf(Instance& self, const StepDesc& step, int index) {
    std::vector<std::vector<Surface*>> attachments;
    attachments.reserve(step.targets.size() + 1);
    for (const Text& target : step.targets) attachments.push_back(self.parts(target, index));
    if (!step.depth.target.empty()) attachments.push_back(self.parts(step.depth.target, index));
    std::vector<Canvas> canvases(attachments.at(0).size());
    for (std::size_t layer = 0; layer < canvases.size(); ++layer) {
        Canvas& canvas = canvases[layer];
        for (const std::vector<Surface*>& layers : attachments) {
            Surface* surface = layers[std::min(layer, layers.size() - 1)];
            if (isDepth(*surface))
                canvas.depth = surface;
            else
                canvas.colors.push_back(surface);
        }
        const glm::dvec4 rect = step.rect.empty() ? glm::dvec4(0, 0, 1, 1) : self.numbers(step.rect, index);
        canvas.area = pixelsOf({rect[0], rect[1], rect[2], rect[3]}, canvas.first().size);
        canvas.blend = step.blend;
        if (!step.channels.empty()) canvas.channels = step.channels.text;
        canvas.depthTest = step.depth.test.value_or(step.callback.empty() ? Compare::Always : Compare::Less);
        canvas.writesDepth = writesDepth(self.view.world.files, step) || (step.copy && canvas.colors.empty());
        canvas.stencil = step.stencil;
    }
    return canvases;
}

glm::dvec4 inInputSpace(const Instance& self, const std::string& param, const glm::dvec4& value) {
    const int at = indexOf(self.file.params, param);
    if (at < 0 || self.file.params[at].type != ParamType::Color) return value;
    const Color color = converted(value, Space::Srgb, self.file.inputSpace);
    return {color[0].middle(), color[1].middle(), color[2].middle(), value.a};
}

Bindings bindingsOf(Instance& self, const StepDesc& step, const Canvas& canvas, int index, int layer) {
    const Frame& frame = self.view.frame;
    const glm::dvec4 resolution{canvas.first().size.width, canvas.first().size.height, 1, 1};
    Bindings bindings{{{"time", glm::dvec4(frame.timeSeconds)},
                       {"deltaTime", glm::dvec4(*frame.deltaSeconds)},
                       {"frame", glm::dvec4(*frame.index)},
                       {"historyValid", glm::dvec4(self.historyValid)},
                       {"resolution", resolution},
                       {"texelSize", 1.0 / resolution},
                       {"layer", glm::dvec4(layer)}}};
    for (const auto& [name, value] : self.params) bindings.uniforms[name] = inInputSpace(self, name, value);
    for (const BindingDesc& uniform : step.uniforms)
        bindings.uniforms[uniform.name.text] =
            inInputSpace(self, uniform.components.size() == 1 ? uniform.components[0].text : "",
                         self.numbers(uniform.components, index));
    const auto listeners = self.view.world.listenedTo.find(self.useName());
    if (self.path == self.useName() + "/" && listeners != self.view.world.listenedTo.end() &&
        listeners->second.contains(step.name))
        bindings.uniforms["value"] = listenerValue(index, frame.timeSeconds);
    for (const InputDesc& input : step.inputs) {
        Buffer buffer = self.contents(input, index);
        // "many" is the shaders' one sampler2DMS.
        if (input.name.text != "many")
            for (Surface& part : buffer.parts) part = resolved(part);
        bindings.samplers[input.name.text] = {input.mipmaps ? withDriversMipmaps(buffer) : buffer, input.sampling};
    }
    return bindings;
}

// The layer of a step's first target: the one that is being drawn, or that a subscript names.
int layerOf(Instance& self, const StepDesc& step, const Canvas& canvas) {
    const Buffer& buffer = self.named(step.targets.empty() ? step.depth.target : step.targets[0]).buffer;
    for (std::size_t part = 0; part < buffer.parts.size(); ++part)
        if (&buffer.parts[part] == &canvas.first()) return static_cast<int>(part) / buffer.shape.levels;
    return 0;
}

/// What the earlier rounds of a step have cleared.
struct Cleared {
    std::set<const Surface*> colors, depths, stencils;
};

// `depth` is the step's depth target. The canvas may have a copy of it instead, which has a stencil of its own.
void clearOnce(Instance& self, const StepDesc& step, const Canvas& canvas, const Surface* depth, int index,
               Cleared& cleared) {
    for (Surface* surface : canvas.colors)
        if (!step.clear.empty() && cleared.colors.insert(surface).second)
            draw({.colors = {surface}, .area = canvas.area},
                 [&](int, int) { return Fragment{{self.numbers(step.clear, index)}}; });
    if (!depth) return;
    Canvas wipe{.depth = canvas.depth, .area = canvas.area};
    wipe.writesDepth = step.depth.clear && cleared.depths.insert(depth).second;
    if (step.stencil && step.stencil->clear && cleared.stencils.insert(canvas.depth).second)
        wipe.stencil = {.reference = *step.stencil->clear, .front = {.pass = StencilOp::Replace}};
    draw(wipe, [&](int, int) { return Fragment{.depth = step.depth.clear.value_or(1)}; });
}

void drawCopy(const Canvas& canvas, const Picture& from, Space space, const Sampling& sampling = {}) {
    if (canvas.area.size().empty()) return;

    const Surface fitted = scaled(from, canvas.area.size(), space, sampling);
    draw(canvas, [&](int x, int y) {
        const Color& color = fitted.at(x - canvas.area.x, y - canvas.area.y);
        if (!isDepth(fitted) || color[0] == 1) return Fragment{{color}};
        return Fragment{{withinSteps(color, fitted.format, 1)}, withinSteps(color, fitted.format, 1)[0]};
    });
}

void drawCallback(Instance& self, const StepDesc& step, Canvas canvas, const Bindings& bindings, int index) {

    const bool hasScheme = step.args && !step.args->scheme.empty();
    const double variant = index + bindings.uniforms.at("layer").x + (hasScheme ? 0.5 : 0) +
                           (indexOf(step.uniforms, "value") < 0 ? 0 : bindings.uniforms.at("value").x);
    const Surface* texture = step.inputs.empty() ? nullptr : &bindings.samplers.at("picture").buffer.part();
    const Space sceneSpace = self.view.desc.sceneSpace;
    const bool isPicture = step.callback.text == "scene" && canvas.colors.size() == 1 && !hasScheme;
    const bool converts = isPicture && !self.named(step.targets[0]).data && sceneSpace != self.file.inputSpace;
    if (isPicture && handsOverScene(self.view.desc)) {
        canvas.depthTest = step.depth.test.value_or(Compare::Always);
        canvas.writesDepth = step.depth.write.value_or(false);
        return drawCopy(canvas, {self.named("scene").buffer.part(), sceneSpace},
                        converts ? self.file.inputSpace : sceneSpace);
    }
    Surface ownDepth(canvas.first().size, Format::Depth24, canvas.first().samples);
    if (!canvas.depth && !step.depth.none) canvas.depth = &ownDepth;
    if (!converts) return callBack(self.view, canvas, step.callback.text, variant, texture);
    // The scene draws in its own space, over what the target holds. Converting resolves samples.
    Surface& target = *canvas.colors[0];
    Surface inSceneSpace(target.size, Format::Rgba16F, target.samples);
    fill(inSceneSpace, sceneSpace, {target, self.file.inputSpace});
    canvas.colors = {&inSceneSpace};
    callBack(self.view, canvas, step.callback.text, variant, texture);
    fill(target, self.file.inputSpace, {inSceneSpace, sceneSpace});
}

void drawLayer(Instance& self, const StepDesc& step, Canvas canvas, int index) {
    const Files& files = self.view.world.files;
    if (step.copy) {
        const Picture from{self.contents(*step.copy, index).part(), Space::Data, self.named(step.copy->from).data};
        return drawCopy(canvas, from, Space::Data, step.copy->sampling);
    }
    Bindings bindings = bindingsOf(self, step, canvas, index, layerOf(self, step, canvas));
    if (!step.callback.empty()) {
        drawCallback(self, step, canvas, bindings, index);
    } else if (!step.shader.empty()) {
        drawQuad(canvas, shaderWithText(files[step.shader.text]), bindings,
                 step.vertex.empty() ? VertexShader{} : vertexShaderWithText(files[step.vertex.text]));
    } else if (!step.compute.empty()) {
        bindings.samplers["image"] = {Buffer(canvas.first())};
        if (!step.groups.empty()) {
            const glm::ivec4 groups = self.numbers(step.groups, index);
            canvas.area = {0, 0, groups.x * groupSide, groups.y * groupSide};
        }
        drawQuad(canvas, shaderWithText(files[step.compute.text]), bindings);
    }
}

// A copy with the size and the samples of `color`, and a stencil of 0.
Surface depthToFit(const Surface& depth, const Surface& color) {
    Surface copy(color.size, depth.format, color.samples);
    fill(copy, Space::Data, {depth});
    // On its way through a shader, any depth but the far plane's may move by a step.
    for (Color& texel : copy.texels)
        texel = {texel[0] == 1 ? texel[0] : withinSteps(texel, depth.format, 1)[0], 0, 0, 1};
    return copy;
}

// Only resolving keeps the stencil.
Surface withSamplesOf(const Surface& depth, const Surface& color) {
    return color.samples == 1 ? resolved(depth) : depthToFit(depth, color);
}

// The depths that differ between `before` and `after`, which are of another size, go back into `scene.depth`.
void scaleChangesBack(const Surface& before, const Surface& after, bool writesDepth, Surface& sceneDepth) {
    // Red has the new depth, and green says whether it changed.
    Surface changes = resolved(after);
    for (std::size_t at = 0; at < changes.texels.size(); ++at) {
        const Range was = before.texels[at][0];
        const Range is = changes.texels[at][0];
        const bool mayStay = was.low <= is.high && is.low <= was.high;
        changes.texels[at][1] = {mayStay ? 0.0 : 1.0, was == is && (is.exact() || !writesDepth) ? 0.0 : 1.0};
    }
    changes = scaled({changes}, sceneDepth.size, Space::Data);
    forEachPixel(sceneDepth.area(), [&](int x, int y) {
        const Color& change = changes.at(x, y);
        for (int sample = 0; sample < sceneDepth.samples && change[1].high > 0; ++sample) {
            Range& depth = sceneDepth.at(x, y, sample)[0];
            depth = change[1].low > 0 ? change[0] : either(depth, change[0]);
        }
    });
}

void drawMipmaps(Target& target) {
    Buffer& buffer = target.buffer;
    for (int layer = 0; layer < buffer.shape.layers; ++layer)
        for (int level = 1; level < buffer.shape.levels; ++level)
            fill(buffer.part(layer, level), Space::Data, {buffer.part(layer, level - 1), Space::Data, target.data});
}

} // namespace

void drawStep(Instance& self, const StepDesc& step, const Rounds& rounds) {
    if (!step.mipmaps.empty()) {
        if (!rounds.indices.empty()) drawMipmaps(self.named(step.mipmaps));
        return;
    }
    Cleared cleared;
    // What the step draws against instead of `scene.depth`. It lasts while the rounds keep their size.
    std::optional<Surface> copy;
    std::optional<Surface> scaledCopy; // As it was at first.
    Surface& sceneDepth = self.named("scene.depth").buffer.part();
    const auto leaveCopy = [&] {
        if (scaledCopy) scaleChangesBack(*scaledCopy, *copy, writesDepth(self.view.world.files, step), sceneDepth);
        if (copy) cleared.stencils.erase(&*copy);
        copy = scaledCopy = std::nullopt;
    };
    for (const int index : rounds.onlyClears ? std::vector{0} : rounds.indices) {
        std::vector<Canvas> canvases = canvasesOf(self, step, index);
        const std::vector<Canvas> asNamed = canvases;
        if (step.depth.target.text == "scene.depth") {
            const Surface& color = canvases[0].first();
            if (copy && copy->size != color.size) leaveCopy();
            if (!copy && color.size != sceneDepth.size)
                scaledCopy = resolved(copy.emplace(depthToFit(sceneDepth, color)));
            if (!copy && color.samples != sceneDepth.samples) {
                if (changesDepthTarget(self.view.world.files, step))
                    sceneDepth = withSamplesOf(sceneDepth, color);
                else
                    copy = withSamplesOf(sceneDepth, color);
            }
            if (copy) canvases[0].depth = &*copy;
        }
        for (std::size_t layer = 0; layer < canvases.size(); ++layer)
            clearOnce(self, step, canvases[layer], asNamed[layer].depth, index, cleared);
        for (const Canvas& canvas : canvases)
            if (!rounds.onlyClears) drawLayer(self, step, canvas, index);
    }
    leaveCopy();
}

void callBack(const ViewRun& view, const Canvas& canvas, const std::string& callback, double variant,
              const Surface* texture) {
    if (!texture && callback == "scene" && !view.desc.inputs.empty())
        texture = &view.textures.at(view.desc.inputs[0].text).surface;
    paint(canvas, {callback, view.frame.timeSeconds, variant + sceneVariant(view.desc)}, texture);
}

} // namespace lacquer::reference
