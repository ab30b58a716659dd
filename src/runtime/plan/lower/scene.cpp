// What the host draws, or hands over as textures.

#include "plan/lower/lowering.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan::lowering {
namespace {

const Node& addSceneCallback(Lowering& in, const std::string& name, const ValueDesc& color, CallbackTraits traits) {
    Node node{.op = Callback{name}, .name = name, .raster = {.depthTest = Compare::Less, .depthWrite = true}};
    const ValueId base = traits.covers ? ValueId::None : in.build.blank(color);
    node.writes = {{in.build.add(color), base}};
    if (traits.depth) addOwnDepth(in, node, color);
    readViewInputs(in, node);
    return in.graph.nodes[in.build.add(std::move(node))];
}

ValueId drawScene(Lowering& in, const ValueDesc& wanted) {
    const ViewShape& shape = in.view.shape;
    const Format format = differ(shape.sceneSpace, wanted.space) ? carrierFor(wanted.desc.format) : wanted.desc.format;
    const ValueDesc like = Builder::describe("scene", in.sceneSize, format, shape.sceneSpace,
                                             in.planner.device.samplesFor({format}, shape.samples));
    // Whether the host must have this callback shows only once it is known that something reads the scene.
    const auto given = in.view.setup.callbacks.find("scene");
    const CallbackTraits traits = given != in.view.setup.callbacks.end() ? given->second : CallbackTraits{};
    const Node& node = addSceneCallback(in, "scene", like, traits);
    if (traits.depth) in.sceneDepth = node.writes.back().value;
    return node.writes[0].value;
}

} // namespace

void addOwnDepth(Lowering& in, Node& callback, const ValueDesc& color, Fill start) {
    ValueDesc like = color;
    like.name = "depth";
    like.space = Space::Data;
    like.desc.format = in.view.shape.reversedDepth ? Format::Depth32FStencil8 : Format::Depth24Stencil8;
    const ValueId base = in.build.blank(like, start);
    callback.writes.push_back({in.build.add(like), base});
}

std::optional<Texture> findTexture(Lowering& in, const std::string& name) {
    return in.graph.namedTextures[name] = in.view.texture(name);
}

ValueId namedTexture(Lowering& in, const std::string& name, const Texture& texture) {
    return in.build.external({External::Kind::Named, name}, texture, in.build.fixed(texture.size), texture.space);
}

void readViewInputs(Lowering& in, Node& callback) {
    for (const Text& input : in.view.setup.inputs) {
        const std::optional<Texture> texture = findTexture(in, input.text);
        const ValueId value =
            texture ? namedTexture(in, input.text, *texture)
                    : in.build.blank(Builder::describe(input.text, in.build.fixed({1, 1}), Format::Rgba8, Space::Data));
        callback.reads.push_back({value, input.text});
    }
}

ValueId hostScene(Lowering& in, External::Kind kind, const std::string& name, Space space) {
    const TextureDesc& desc = *in.view.shape.scene[static_cast<std::size_t>(kind)];
    const Texture texture{.size = desc.size, .format = desc.format, .samples = desc.samples};
    for (const Size size : {in.sceneSize, in.viewportSize})
        if (desc.size == size.extent && !in.graph.elastic.contains(size.sizeClass))
            return in.build.external({kind, name}, texture, size, space);
    return in.build.external({kind, name}, texture, in.build.fixed(desc.size), space);
}

ValueId sceneColor(Lowering& in, const ValueDesc& wanted) {
    const ViewInput& view = in.view;
    const ValueId color = view.hostDrewScene()
                              ? hostScene(in, External::Kind::SceneColor, "scene", view.shape.sceneSpace)
                              : drawScene(in, wanted);
    if (!view.shape.inspect || (!view.hostDrewScene() && !view.setup.callbacks.contains("scene"))) return color;
    probe(in, {.name = "scene"}, color, "scene");
    if (view.shape.scene[1] || in.sceneDepth != ValueId::None)
        probe(in, {.name = "scene"}, sceneBuffer(in, model::SceneDepth, {}, {}), "scene.depth");
    return color;
}

ValueId sceneBuffer(Lowering& in, model::ReservedTarget buffer, const std::string& reader, const Location& where) {
    const std::string name = model::reservedTargets[buffer];
    const auto kind = static_cast<External::Kind>(buffer - model::SceneDepth + 1);
    const auto like = [&](Format format) { return Builder::describe(name, in.sceneSize, format, Space::Data); };
    if (in.view.shape.scene[static_cast<std::size_t>(kind)]) return hostScene(in, kind, name, Space::Data);
    if (buffer == model::SceneEmission && !in.view.setup.callbacks.contains(name))
        return in.build.blank(like(Format::Rgba16F));
    if (buffer != model::SceneDepth) {
        const CallbackTraits traits = findCallback(in.view.setup, name, quote(reader), where, in.diagnostics);
        const Format format = buffer == model::SceneVelocity ? Format::Rg16F
                              : buffer == model::SceneIds    ? Format::R32F
                                                             : Format::Rgba16F;
        return addSceneCallback(in, name, like(format), traits).writes[0].value;
    }
    if (in.sceneDepth == ValueId::None) {
        in.diagnostics.push_back({where, noSceneDepth(reader)});
        return in.build.blank(like(Format::Depth24Stencil8));
    }
    in.graph[in.sceneDepth].name = name;
    return in.sceneDepth;
}

void setSceneBuffer(Lowering& in, model::ReservedTarget buffer, ValueId value) {
    const std::string name = model::reservedTargets[buffer];
    // The mean of two objects' numbers would be a third's.
    const bool isIds = buffer == model::SceneIds;
    ValueDesc like = in.graph[value];
    like.desc.samples = 1;
    if (isIds && in.graph[value].desc.samples > 1) value = in.build.firstSample(value, like);
    if (like.sizeClass != in.bufferSize.sizeClass)
        value = in.build.fit(value, Builder::describe(name, in.bufferSize, like.desc.format, Space::Data), Space::Data,
                             {isIds ? Filter::Nearest : Filter::Linear});
    TargetState& state = *in.shared[{Scope::Chain, name}];
    state.parts = {value};
    state.like = in.graph[value];
}

void supplySceneBuffers(Run& run, const Step& step) {
    for (const Ref& ref : step.attached())
        if (const auto buffer = run.technique->targets[ref.target].supplies;
            buffer && (&ref != &step.depth || step.changesDepthTarget(run.bind(step))))
            setSceneBuffer(run.in, *buffer, current(run.in, *run.targets[ref.target], 0));
}

void probe(Lowering& in, Node shown, ValueId value, const std::string& target) {
    if (!in.view.shape.inspect || in.graph[value].desc.kind != TextureKind::Flat) return;
    shown.op = Probe{};
    shown.reads = {{in.build.resolved(value), target}};
    in.build.add(std::move(shown));
}

} // namespace lacquer::plan::lowering
