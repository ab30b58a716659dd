#include "coverage.hpp"

#include "reference/expression.hpp"
#include "reference/shaders.hpp"

#include <sstream>

namespace lacquer::reference {
namespace {

// A key, or a key with a word of its value, behind what it is the key of.
constexpr const char* features = R"(
    step.shader step.callback=scene step.callback=props step.callback=backdrop step.copy step.mipmaps step.use step.steps
    step.if=on step.if=time step.if=index step.repeat=0 step.repeat=count step.repeat=time step.once step.target=index
    step.inputs.picture step.params.gain=time step.params.count=index step.clear step.blend=add step.blend=multiply
    step.blend=alpha step.blend.color step.blend.alpha step.channels step.rect step.vertex=plain step.vertex=zoom step.args.scheme
    step.depth=0 step.depth.target=scene step.depth.test step.depth.write step.depth.clear step.stencil.test step.stencil.pass
    step.stencil.fail step.stencil.depthFail step.stencil.back step.stencil.clear step.stencil.readMask step.stencil.writeMask
    step.copy.filter step.inputs.source.filter=nearest step.inputs.source.filter=bilinear step.inputs.source.wrap=repeat
    step.inputs.source.wrap=mirror step.inputs.source.wrap=border step.inputs.source.from=depth
    step.inputs.source.from=normals step.inputs.source.from=velocity step.inputs.source.age=1 step.inputs.source.age=3
    step.inputs.source.mipmaps step.inputs.slices.mipmaps
    target.scale target.scale=zoom target.of target.size=source target.size=width target.levels=all target.levels=count
    target.layers=count target.layers=cube target.history target.scope=chain target.scope=global target.space=data
    once.history once.scope=global once.scope=chain once.levels once.layers
    file.space=srgb file.space.input file.techniques file.images.picture.file file.images.picture.color file.images.picture.space
    layout.targets layout.views.viewport layout.views.blend layout.views.scale layout.views.quality layout.views.inputs
    layout.views.scene=textures layout.views.scene=srgb layout.views.chain.enabled layout.views.chain.params.picture=video
    frames.before.do=set frames.before.do=toggle frames.before.do=move frames.before.do=add frames.before.do=remove
    frames.before.do=expose frames.before.do=listen frames.before.do=edit frames.before.do=save frames.before.do=resize
    frames.before.do=reset frames.before.do=activate frames.before.do=scale frames.before.do=quality frames.before.do=inspect
    frames.before.insert dispatch specialize
)";

} // namespace

void Coverage::addKeys(const std::string& prefix, const Json& json) {
    reach(prefix);
    if (json.type == Json::Type::Number || json.type == Json::Type::Bool)
        reach(prefix + "=" + Value(json.number).toString());
    for (const std::string& word : wordsOf(json.string)) reach(prefix + "=" + word);
    for (const Json& item : json.items)
        addKeys(json.type == Json::Type::Object ? prefix + "." + item.key.text : prefix, item);
}

void Coverage::addFrame(const Files& files, const Outcome& outcome) {
    for (const auto& [path, name] : outcome.stepsRun) {
        const Json& file = files.compositor(path, "").json;
        for (const char* key : {"space", "images"})
            if (file.find(key)) addKeys(std::string("file.") + key, *file.find(key));
        if (file.find("techniques")) reach("file.techniques");
        const Json& step = *findNamed(file, name);
        addKeys("step", step);
        std::vector<std::string> written{"input", "output"};
        for (const Json* target :
             {step.find("target"), step.find("depth") ? step.find("depth")->find("target") : nullptr})
            if (target) written.push_back(withoutSubscripts(target->string));
        for (const std::string& target : written) {
            const Json* declared = findNamed(file, target);
            if (declared) addKeys("target", *declared);
            if (declared && step.find("once")) addKeys("once", *declared);
        }
    }
    for (const auto& [name, buffer] : outcome.pictures)
        for (const Color& color : buffer.part().texels)
            for (const Range& range : color) {
                if (range == 0) continue; // Mostly pixels that no view covers.
                const double width = (range.high - range.low) / std::max(1.0, range.magnitude());
                ++valuesByWidth_[static_cast<int>(std::ceil(255 * width - 1e-3))];
            }
}

void Coverage::addScript(const Json& script) {
    for (const Json& part : script.items)
        if (part.key.text != "files") addKeys(part.key.text, part);
}

void Coverage::addPlan(const PlanReport& plan) {
    required_.insert(plan.allOptimizations.begin(), plan.allOptimizations.end());
    for (const ViewReport& view : plan.views) reached_.insert(view.optimizations.begin(), view.optimizations.end());
}

std::vector<std::string> Coverage::missed(const Device& device) const {
    std::set<std::string> wanted = required_;
    std::istringstream words(features);
    for (std::string word; words >> word;) wanted.insert(word);
    for (const Format format : device.formats) wanted.insert("target.format=" + std::string(formatName(format)));
    for (const Shader& shader : shaders()) {
        const std::string stem = shader.path.substr(0, shader.path.find('.'));
        if (shader.path.ends_with(".comp") ? device.compute : device.multisamples || stem != "samples")
            wanted.insert((shader.path.ends_with(".comp") ? "step.compute=" : "step.shader=") + stem);
    }
    if (device.compute) wanted.insert("step.groups");
    if (device.multisamples) wanted.insert({"target.samples", "layout.views.samples"});
    std::vector<std::string> missing;
    std::ranges::set_difference(wanted, reached_, std::back_inserter(missing));
    return missing;
}

double Coverage::shareWithin(int levels) const {
    double within = 0;
    double all = 0;
    for (const auto& [width, count] : valuesByWidth_) {
        all += count;
        if (width <= levels) within += count;
    }
    return within / all;
}

} // namespace lacquer::reference
