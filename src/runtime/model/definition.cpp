#include "model/definition.hpp"

#include "model/params.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/files.hpp>

#include <cmath>

namespace lacquer::model {
namespace {

constexpr auto builtins = std::to_array<BuiltinUniform>({
    {"time", Builtin::Time, 1, "float"},
    {"deltaTime", Builtin::DeltaTime, 1, "float"},
    {"frame", Builtin::Frame, 1, "int"},
    {"date", Builtin::Date, 4, "vec4"},
    {"pointer", Builtin::Pointer, 4, "vec4"},
    {"sceneBounds", Builtin::SceneBounds, 4, "vec4"},
    {"displayPeak", Builtin::DisplayPeak, 1, "float"},
    {"historyValid", Builtin::HistoryValid, 1, "bool"},
    {"resolution", Builtin::Resolution, 2, "vec2"},
    {"texelSize", Builtin::TexelSize, 2, "vec2"},
    {"layer", Builtin::Layer, 1, "int"},
    {"viewMatrix", Builtin::View, 16, "mat4"},
    {"projectionMatrix", Builtin::Projection, 16, "mat4"},
    {"inverseViewMatrix", Builtin::InverseView, 16, "mat4"},
    {"inverseProjectionMatrix", Builtin::InverseProjection, 16, "mat4"},
    {"previousViewMatrix", Builtin::PreviousView, 16, "mat4"},
    {"previousProjectionMatrix", Builtin::PreviousProjection, 16, "mat4"},
    {"cameraPosition", Builtin::CameraPosition, 3, "vec3"},
    {"cameraNear", Builtin::CameraNear, 1, "float"},
    {"cameraFar", Builtin::CameraFar, 1, "float"},
    {"cameraJitter", Builtin::CameraJitter, 2, "vec2"},
    {"depthToClip", Builtin::DepthToClip, 2, "vec2"},
    {"farDepth", Builtin::FarDepth, 1, "float"},
});

std::string literal(ParamType type, double number) {
    if (isWhole(type) || type == ParamType::Bool)
        return std::to_string(
            static_cast<long long>(std::clamp(std::isnan(number) ? 0 : number, -2147483647.0, 2147483647.0)));
    const std::string text = Value(std::isfinite(number) ? number : 0).toString();
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

bool changesStencil(const StencilOps& ops) {
    return ops.fail != StencilOp::Keep || ops.depthFail != StencilOp::Keep || ops.pass != StencilOp::Keep;
}

} // namespace

std::span<const BuiltinUniform> builtinUniforms() { return builtins; }

const BuiltinUniform* builtinFor(const shader::Uniform& uniform) {
    const auto found = std::ranges::find(builtins, uniform.name, &BuiltinUniform::name);
    return found != builtins.end() && (uniform.initial.empty() || found->count == uniform.shape.count()) ? &*found
                                                                                                         : nullptr;
}

std::size_t UniformSource::count() const {
    return builtin == Builtin::None ? components.size()
                                    : std::ranges::find(builtins, builtin, &BuiltinUniform::builtin)->count;
}

TextureKind Target::kind() const {
    if (isOneWhole()) return isBuffer ? TextureKind::Buffer : TextureKind::Volume;
    if (!layers) return TextureKind::Flat;
    return cube ? TextureKind::Cube : TextureKind::Array;
}

void Target::forEachExpression(const std::function<void(const Expression&)>& visit) const {
    std::ranges::for_each(scale, visit);
    std::ranges::for_each(size, visit);
    visit(samples);
    for (const auto* count : {&levels, &layers, &slices, &words})
        if (*count) visit(**count);
}

bool Binding::isLayered(std::size_t image) const {
    const TextureKind kind = image < module->images.size() ? module->images[image].type.kind : TextureKind::Flat;
    return kind == TextureKind::Array || kind == TextureKind::Cube;
}

std::vector<std::reference_wrapper<const Ref>> Step::attached() const {
    std::vector<std::reference_wrapper<const Ref>> all(targets.begin(), targets.end());
    if (depth.valid()) all.emplace_back(depth);
    return all;
}

bool Step::writesDepth(const Binding* shaders) const {
    return desc.depth.write.value_or(kind == Kind::Callback || (shaders && shaders->module->writesDepth));
}

bool Step::changesDepthTarget(const Binding* shaders) const {
    if (!depth.valid()) return false;
    if (desc.depth.clear || writesDepth(shaders)) return true;
    const std::optional<StencilDesc>& stencil = desc.stencil;
    if (!stencil || stencil->clear) return stencil.has_value();
    return stencil->writeMask != 0 &&
           (changesStencil(stencil->front) || (stencil->back && changesStencil(*stencil->back)));
}

bool Step::replaces(const Binding* shaders) const {
    if (kind == Kind::Callback || kind == Kind::Compute || kind == Kind::Mipmaps) return false;
    return desc.blend == Blend{} && channels == allChannels && rect.empty() && !depth.valid() && !keepsStencil &&
           !(shaders && (shaders->module->discards || shaders->module->rasterState || shaders->vertex));
}

bool Step::leavesNothing(const Binding* shaders) const { return rect.empty() && (!clear.empty() || replaces(shaders)); }

void Step::forEachExpression(const Binding* shaders, const std::function<void(const Expression&)>& visit) const {
    const auto each = [&](const std::vector<Expression>& list) { std::ranges::for_each(list, std::ref(visit)); };
    for (const UniformSource& uniform : shaders ? shaders->uniforms : uniforms) each(uniform.components);
    for (const Upload& upload : shaders ? std::span(shaders->uploads) : std::span<const Upload>{})
        for (const UniformSource& uniform : upload.uniforms) each(uniform.components);
    for (const UniformSource& color : clear) each(color.components);
    for (const Input& input : inputs) each(input.from.subscripts);
    for (const Ref& target : targets) each(target.subscripts);
    for (const Wire& wire : wires) visit(wire.value);
    for (const auto* list : {&depth.subscripts, &rect, &groups}) each(*list);
    if (repeat) visit(*repeat);
}

std::string stemOf(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return pathToUtf8(pathFromUtf8(path).stem());
}

bool Definition::hasEffects() const {
    return hasHistory || hasOnce || std::ranges::any_of(shared, &SharedTarget::written);
}

bool Definition::shapesView() const {
    return affectsCameras || std::ranges::any_of(shared, [](const SharedTarget& target) {
               return target.written || target.name != reservedTargets[SceneDepth];
           });
}

const std::string& Definition::nameOf(const Ref& ref, const Technique& technique) const {
    return ref.image >= 0 ? desc.images[ref.image].name.text : technique.targets[ref.target].name;
}

std::string Definition::macros(std::span<const double> slots) const {
    std::string text;
    for (std::size_t index = 0; index < desc.params.size(); ++index) {
        const ParamDesc& each = desc.params[index];
        if (!each.constant) continue;
        const UniformSource source = param(index);
        std::vector<std::string> numbers;
        for (const Expression& component : source.components) {
            const double number = component(slots, 0);
            numbers.push_back(
                literal(each.type, source.toLinear && numbers.size() < 3 ? srgbToLinear(number) : number));
        }
        const std::string vector = (isWhole(each.type) ? "ivec" : "vec") + std::to_string(numbers.size());
        text += "#define " + each.name.text + " " + (numbers.size() > 1 ? vector : "") + "(" + join(numbers) + ")\n";
    }
    return text;
}

UniformSource Definition::param(std::size_t index) const {
    return param({static_cast<int>(index), &desc.params[index], 0, desc.params[index].numberCount()});
}

UniformSource Definition::param(const ParamPart& part) const {
    UniformSource source{part.desc->name};
    source.color = part.desc->type == ParamType::Color;
    source.toLinear = source.color && desc.inputSpace == Space::Linear;
    for (std::size_t at = part.first; at < part.first + part.count; ++at)
        source.components.push_back(Expression::variable(paramSlots[part.param] + static_cast<int>(at)));
    return source;
}

} // namespace lacquer::model
