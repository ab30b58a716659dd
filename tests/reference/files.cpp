#include "reference/files.hpp"

#include "reference/expression.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

TechniqueDesc chosenTechnique(std::vector<TechniqueDesc> techniques, const std::string& quality) {
    std::erase_if(techniques,
                  [](const TechniqueDesc& it) { return std::ranges::count(it.extensions, missingExtension); });
    for (const std::string& wanted : {quality, std::string()})
        for (const TechniqueDesc& technique : techniques)
            if (technique.quality.text == wanted) return technique;
    return techniques.at(0);
}

void spellOutDefaults(const Files& files, std::vector<StepDesc>& steps, Text& previousTarget) {
    for (StepDesc& step : steps) {
        if (!step.steps.empty()) {
            spellOutDefaults(files, step.steps, previousTarget);
            continue;
        }
        const Text& shader = step.shader.empty() ? step.compute : step.shader;
        const bool hasSource = !step.use.empty() || (!shader.empty() && mentions(files[shader.text], "source"));
        if (hasSource && indexOf(step.inputs, "source") < 0) step.inputs.push_back({.name = "source"});
        for (InputDesc& input : step.inputs)
            if (input.from.empty()) input.from = previousTarget;
        if (!step.mipmaps.empty()) step.targets = {step.mipmaps};
        if (step.targets.empty() && !step.depthOnly) step.targets = {"output"};
        if (!step.targets.empty()) previousTarget = step.targets[0];
    }
}

} // namespace

const TargetDesc* Compositor::target(const std::string& name) const {
    const int at = indexOf(targets, name);
    return at < 0 ? nullptr : &targets[at];
}

void Files::save(const std::string& path, std::string bytes) {
    bytes_[path] = std::move(bytes);
    compositors_.clear();
}

const Compositor& Files::compositor(const std::string& path, const std::string& quality) const {
    if (const auto known = compositors_.find({path, quality}); known != compositors_.end()) return known->second;
    Diagnostics ignored;
    Compositor file{reader_(bytes_.at(path)), parseJson(bytes_.at(path), path, ignored)};
    if (!file.techniques.empty()) {
        const TechniqueDesc technique = chosenTechnique(file.techniques, quality);
        file.steps = technique.steps;
        file.targets.insert(file.targets.end(), technique.targets.begin(), technique.targets.end());
    }
    if (!file.target("output")) file.targets.push_back({.name = "output"});
    if (!file.target("input")) file.targets.push_back({.name = "input"});
    // Any other target's size may depend on that of `input`.
    std::ranges::stable_partition(file.targets, [](const TargetDesc& target) { return target.name.text == "input"; });
    Text previousTarget = "input";
    spellOutDefaults(*this, file.steps, previousTarget);
    return compositors_[{path, quality}] = std::move(file);
}

std::string withoutSubscripts(const std::string& name) { return name.substr(0, name.find('[')); }

const Json* findNamed(const Json& json, const std::string& name) {
    if (json.type == Json::Type::Object) {
        if (const Json* own = json.find("name"); own && own->string == name) return &json;
        if (const Json* member = json.find(name); member && member->type == Json::Type::Object) return member;
    }
    for (const Json& item : json.items)
        if (const Json* found = findNamed(item, name)) return found;
    return nullptr;
}

} // namespace lacquer::reference
