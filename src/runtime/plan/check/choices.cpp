#include "plan/check/choices.hpp"

#include "base/errors.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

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
        if (step.kind == model::Step::Kind::Compute && !device.compute)
            why = step.title() + " needs compute shaders (OpenGL 4.3)";
        const model::Binding* binding =
            why.empty() ? planner.library.bind(definition, step, macros, diagnostics) : nullptr;
        if (!binding) return;
        for (const shader::Module* module : {binding->module.get(), binding->vertex.get()})
            if (const std::string problem = module ? planner.library.whyUnsupported(*module, device) : "";
                !problem.empty())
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
    const std::string& camera = step.desc.camera.text;
    if (camera.empty() || setup.cameras.contains(camera)) return {};
    return step.title() + " needs the camera " + quote(camera) + ", which this view does not have" +
           suggestion(camera, std::vector(setup.cameras.begin(), setup.cameras.end()));
}

std::string whyNotConvertible(const std::string& name, TextureKind kind, Space from, Space to,
                              const std::string& label) {
    if (!differ(from, to) || kind == TextureKind::Flat || kind == TextureKind::Volume) return {};
    return "the colour of the host's layered texture " + quote(name) + " cannot be converted for " + quote(label) +
           "; give it in that compositor's space, or as data";
}

} // namespace lacquer::plan
