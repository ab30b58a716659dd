#include "plan/check/choices.hpp"

#include "base/errors.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

std::string whyUnsupported(const shader::Module& module, const Planner& planner) {
    const Device& device = planner.device;
    if (module.fits(device.dialect.version, device.dialect.es)) return {};
    const std::shared_ptr<const model::Support> support = planner.library.support(module, device.dialect);
    for (const std::string& needed : support->extensions)
        if (!device.extensions.contains(needed)) return "it needs the extension " + needed;
    return support->problem;
}

// Only compute shaders can fill a compositor's own buffers and volumes, and only their devices can clear those.
bool needsCompute(const model::Step& step, const model::Technique& technique) {
    const auto isOneWhole = [&](const model::Ref& ref) {
        return ref.target >= 0 && technique.targets[ref.target].isOneWhole() &&
               !technique.targets[ref.target].isHostBuffer();
    };
    return step.kind == model::Step::Kind::Compute || std::ranges::any_of(step.targets, isOneWhole) ||
           std::ranges::any_of(step.inputs, isOneWhole, &model::Input::from);
}

std::string whyNotRun(const std::shared_ptr<const model::Definition>& definition, const model::Technique& technique,
                      const std::string& macros, const Planner& planner, Diagnostics& diagnostics) {
    const Device& device = planner.device;
    std::string why;
    for (const std::string& extension : technique.extensions)
        if (!device.extensions.contains(extension)) why = "it needs the extension " + extension;
    for (const model::Target& target : technique.targets)
        if (!device.has(target.format))
            why = "target " + quote(target.name) + " needs the format " + std::string(formatName(target.format));
    model::forEachStep(technique.steps, [&](const model::Step& step) {
        if (!device.compute && needsCompute(step, technique))
            why = step.title() + " needs compute shaders (OpenGL 4.3)";
        const model::Binding* binding =
            why.empty() ? planner.library.bind(definition, step, macros, diagnostics) : nullptr;
        if (!binding) return;
        for (const shader::Module* module : {binding->module.get(), binding->vertex.get()})
            if (const std::string problem = module ? whyUnsupported(*module, planner) : ""; !problem.empty())
                why = module->file + " needs more than GLSL " + std::to_string(device.dialect.version) +
                      (device.dialect.es ? " es: " : ": ") + problem;
    });
    return why;
}

} // namespace

const model::Technique& chooseTechnique(const std::shared_ptr<const model::Definition>& definition,
                                        const std::string& macros, const std::string& label, const std::string& quality,
                                        const Planner& planner, Diagnostics& diagnostics) {
    std::vector<std::string> reasons;
    for (const int rank : {0, 1, 2})
        for (const model::Technique& technique : definition->techniques) {
            if (rank != (technique.quality.empty() ? 1 : technique.quality == quality ? 0 : 2)) continue;
            reasons.push_back(whyNotRun(definition, technique, macros, planner, diagnostics));
            if (reasons.back().empty()) return technique;
        }
    diagnostics.push_back(
        {definition->desc.where, quote(label) + " cannot run on this device: " + join(reasons, "; or else ")});
    tidy(diagnostics);
    throw Error(diagnostics);
}

ImageChoice chooseImage(const ImageDesc& image, const ImageSource& set,
                        const std::function<std::optional<Texture>(const std::string&)>& texture) {
    if (set.name.empty() && !image.file.empty()) return image.file;
    const std::string& name = set.name.empty() ? image.name.text : set.name.text;
    if (const std::optional<Texture> found = texture(name)) return NamedImage{name, *found};
    if (set.name.empty() ? image.color.empty() : set.isTexture) return {};
    return set.name;
}

bool drawsPlainScene(const model::Step& step) {
    const StepDesc& desc = step.desc;
    return desc.callback.text == "scene" && step.targets.size() == 1 && (!desc.args || desc.args->scheme.empty());
}

CallbackTraits findCallback(const ViewSetup& setup, const std::string& name, const std::string& reader,
                            const Location& where, Diagnostics& diagnostics) {
    if (const auto found = setup.callbacks.find(name); found != setup.callbacks.end()) return found->second;
    std::vector<std::string> known;
    known.reserve(setup.callbacks.size());
    for (const auto& entry : setup.callbacks) known.push_back(entry.first);
    diagnostics.push_back({where, reader + " needs " + (name.starts_with("scene.") ? "" : "the callback ") +
                                      quote(name) + ", which this view's host does not supply" +
                                      suggestion(name, known)});
    return {};
}

std::string whyNoCamera(const model::Step& step, const ViewSetup& setup) {
    std::vector<std::string> cameras{step.desc.camera.text};
    for (const UniformSource& uniform : step.uniforms) cameras.push_back(uniform.camera);
    for (const std::string& camera : cameras)
        if (!camera.empty() && !setup.cameras.contains(camera))
            return step.title() + " needs the camera " + quote(camera) + ", which this view does not have" +
                   suggestion(camera, std::vector(setup.cameras.begin(), setup.cameras.end()));
    return {};
}

std::string noSceneDepth(const std::string& label) {
    return quote(label) + " needs 'scene.depth', which this view's scene does not have";
}

std::string whyNotConvertible(const std::string& name, TextureKind kind, Space from, Space to,
                              const std::string& label) {
    if (!differ(from, to) || kind == TextureKind::Flat || kind == TextureKind::Volume) return {};
    return "the colour of the host's layered texture " + quote(name) + " cannot be converted for " + quote(label) +
           "; give it in that compositor's space, or as data";
}

} // namespace lacquer::plan
