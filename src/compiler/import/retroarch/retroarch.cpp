// A preset as a compositor: one step turns the input over, and each pass is one step. What a sampler or a uniform
// stands for follows from its name.

#include "import/retroarch/retroarch.hpp"

#include "import/params.hpp"
#include "import/retroarch/param_groups.hpp"
#include "import/retroarch/preset.hpp"
#include "import/retroarch/slang_stages.hpp"
#include "import/retroarch/unknown_names.hpp"

#include <cmath>

namespace lacquer::importing {
namespace retroarch {
namespace {

constexpr std::string_view turningShader = R"(#version 330 core
// RetroArch's textures have their top row first, and Lacquer's their bottom row.
uniform sampler2D source;
in vec2 uv;
out vec4 color;
void main() { color = texture(source, vec2(uv.x, 1.0 - uv.y)); }
)";

/// A uniform that tells of the emulator or the device. Each is a param, for a front end to set.
struct FrontEndValue {
    std::string_view name;
    const char* type;
    double initial;
    const char* description;
};

constexpr auto frontEndValues = std::to_array<FrontEndValue>({
    {"FrameDirection", "int", 1, "-1 while the game rewinds"},
    {"OriginalFPS", "float", 60, "The core's frames a second"},
    {"OriginalAspect", "float", 0, "The width over the height that the core asks for. With 0, the picture's"},
    {"Rotation", "int", 0, "The quarter turns by which the front end will turn the picture"},
    {"TotalSubFrames", "int", 1, "How many times each of the core's frames is shown"},
    {"CurrentSubFrame", "int", 1, "Which of those this is, from 1"},
    {"Gyroscope", "vec3", 0, "The device's gyroscope"},
    {"Accelerometer", "vec3", 0, "The device's accelerometer"},
    {"AccelerometerRest", "vec3", 0, "The accelerometer at rest"},
    {"HDRMode", "int", 0, "0 for an ordinary screen, 1 for HDR10, 2 for scRGB"},
    {"EnableHDR", "int", 0, "1 for an HDR screen"},
    {"HDR10", "int", 0, "1 if the front end encodes the picture as HDR10"},
    {"InverseTonemap", "int", 0, "1 if the front end widens the picture to HDR"},
    {"ExpandGamut", "int", 0, "How far colours are widened on an HDR screen"},
    {"BrightnessNits", "float", 200, "The brightness of white on an HDR screen"},
    {"PaperWhiteNits", "float", 200, "The brightness of white on an HDR screen"},
    {"MaxNits", "float", 1000, "The most that an HDR screen can show"},
    {"Scanlines", "int", 0, "1 if the user wants scanlines on an HDR screen"},
    {"SubpixelLayout", "int", 0, "The order of the screen's subpixels, with 0 for RGB"},
});

/// What the name of a sampler stands for.
struct NamedTexture {
    enum class Kind : std::uint8_t { Original, Output, Feedback, Picture };
    Kind kind = Kind::Original;
    std::size_t index = 0; ///< The frames back, the pass, or the preset's texture.
};

struct Pass {
    const PresetPass& preset;
    const SlangFile& shader;
    const Mentions& mentions;
    std::string target{};

    [[nodiscard]] const std::string& alias() const { return preset.alias.empty() ? shader.name : preset.alias; }
    [[nodiscard]] std::string format() const {
        return !preset.format.empty() ? std::string(preset.format) : shader.format.empty() ? "rgba8" : shader.format;
    }
};

JsonOut sizeUniform(const std::string& name) {
    return {name + ".width", name + ".height", "1 / " + name + ".width", "1 / " + name + ".height"};
}

JsonOut numberOut(double number) {
    return number == std::floor(number) && std::abs(number) < 1e9 ? JsonOut(static_cast<int>(number)) : JsonOut(number);
}

class PresetImporter {
public:
    PresetImporter(Preset preset, Bundle& bundle)
        : preset_(std::move(preset)), bundle_(bundle), files_(bundle), stages_(bundle) {}

    JsonOut describe() && {
        for (const PresetPass& each : preset_.passes) {
            const SlangFile& shader = files_.shader(each.shader);
            passes_.push_back({each, shader, stages_.mentions(shader)});
        }
        addParams();
        nameTextures();
        addTargets();
        JsonOut steps = JsonOut::array({turningStep("input", original_)});
        for (std::size_t index = 0; index < passes_.size(); ++index) steps.push_back(step(index));
        if (passes_.back().target != "output") steps.push_back(turningStep(passes_.back().target, "output"));
        // RetroArch clears each target, which matters where a shader discards, or moves the quad.
        for (JsonOut& each : steps)
            if (!each.contains("target") || targets_[each["target"].get<std::string>()].contains("history"))
                each["clear"] = {0, 0, 0, 0};

        JsonOut compositor;
        compositor["description"] = "From RetroArch's " + pathToUtf8(pathFromUtf8(bundle_.request().file).filename());
        compositor["space"] = "srgb";
        params_.writeTo(compositor);
        compositor["images"] = std::move(images_);
        compositor["targets"] = std::move(targets_);
        compositor["steps"] = std::move(steps);
        return compositor;
    }

private:
    using Kind = NamedTexture::Kind;

    void addParams() {
        for (const char* name : {"frame", "deltaTime"}) params_.reserve(name);
        std::vector<const SlangFile*> shaders;
        Names read;
        for (const Pass& pass : passes_) {
            shaders.push_back(&pass.shader);
            read.insert(pass.mentions.uniforms.begin(), pass.mentions.uniforms.end());
        }
        for (const auto& [param, group, note] : groupParams(shaders, read)) {
            double initial = param->initial;
            if (const auto given = preset_.values.find(param->name.text); given != preset_.values.end())
                for (const Text& value : given->second) initial = numberIn(value, bundle_).value_or(initial);
            // RetroArch holds only its menu to the range, and presets count on that.
            const auto [least, most] = std::minmax({param->least, param->most, param->initial, initial});
            JsonOut entry{{"type", "float"},
                          {"default", numberOut(initial)},
                          {"min", numberOut(least)},
                          {"max", numberOut(most)}};
            if (param->step > 0) entry["step"] = numberOut(param->step);
            if (!param->label.empty()) entry["label"] = param->label;
            if (!group.empty()) entry["group"] = group;
            if (!note.empty()) entry["description"] = note;
            setOrigin(entry, param->name.where);
            paramNames_[param->name.text] = params_.addParam(param->name.text, std::move(entry));
        }
    }

    void nameTextures() {
        for (std::size_t index = 0; index < preset_.textures.size(); ++index)
            aliases_.try_emplace(preset_.textures[index].name, NamedTexture{Kind::Picture, index});
        for (std::size_t index = 0; index < passes_.size(); ++index) {
            if (passes_[index].alias().empty()) continue;
            aliases_.try_emplace(passes_[index].alias(), NamedTexture{Kind::Output, index});
            aliases_.try_emplace(passes_[index].alias() + "Feedback", NamedTexture{Kind::Feedback, index});
        }
    }

    /// With the `suffix` "Size", `name` is that of a texture's size: `SourceSize`, `PassOutputSize2`.
    [[nodiscard]] std::optional<NamedTexture> textureNamed(std::string_view name, std::size_t pass,
                                                           const std::string& suffix = {}) const {
        if (name.ends_with(suffix)) {
            const std::string_view stem = name.substr(0, name.size() - suffix.size());
            if (stem == "Original" || (stem == "Source" && pass == 0)) return NamedTexture{};
            if (stem == "Source") return NamedTexture{Kind::Output, pass - 1};
            if (const auto alias = aliases_.find(stem); alias != aliases_.end()) return alias->second;
        }
        const Table<Kind> numbered = {{"OriginalHistory", Kind::Original},
                                      {"PassOutput", Kind::Output},
                                      {"PassFeedback", Kind::Feedback},
                                      {"User", Kind::Picture}};
        for (const auto& [word, kind] : numbered) {
            const std::string prefix = std::string(word) + suffix;
            const auto index =
                name.starts_with(prefix) ? parseInteger<std::size_t>(name.substr(prefix.size())) : std::nullopt;
            if (index &&
                (kind == Kind::Original || *index < (kind == Kind::Picture ? preset_.textures.size() : passes_.size())))
                return NamedTexture{kind, *index};
        }
        return std::nullopt;
    }

    /// A last pass that has a size of its own draws into a target, which is then stretched to the view. That step is
    /// spared where it would change nothing.
    [[nodiscard]] bool lastDrawsOutput() const {
        const Pass& last = passes_.back();
        for (std::size_t index = 0; index < passes_.size(); ++index)
            for (const std::string& name : passes_[index].mentions.samplers)
                if (const auto texture = textureNamed(name, index);
                    texture && texture->kind == Kind::Feedback && texture->index == passes_.size() - 1)
                    return false;
        if (!last.preset.size) return true;
        return last.preset.size == viewSize && !last.mentions.dependsOnRows &&
               isOneOf(last.format(), {"rgba8", "rgb10_a2", "rgba16f", "rgba32f"});
    }

    static JsonOut target(const Pass& pass, const std::array<Side, 2>& sides, const std::string& source) {
        const auto& [x, y] = sides;
        JsonOut result;
        if (x == y && x.base != Side::Base::Absolute && x.scale == std::floor(x.scale)) {
            if (x.base == Side::Base::Source) result["of"] = source;
            if (x.scale != 1) result["scale"] = numberOut(x.scale);
        } else {
            // A param may be called `width`, so the view's size goes by that of `output`.
            const auto length = [&](const Side& side, const char* axis) -> JsonOut {
                if (side.base == Side::Base::Absolute) return numberOut(side.scale);
                const std::string base = (side.base == Side::Base::Source ? source : "output") + axis;
                return side.scale == 1 ? base : "max(1, round(" + base + " * " + numberText(side.scale) + "))";
            };
            result["size"] = JsonOut::array({length(x, ".width"), length(y, ".height")});
        }
        result["format"] = pass.format();
        setOrigin(result, pass.preset.shader.where);
        return result;
    }

    void addTargets() {
        // The screen ignores alpha, and many shaders leave anything there.
        targets_ = {{"input", {{"size", "source"}}}, {"output", {{"format", "rgb8"}}}};
        for (const PresetTexture& texture : preset_.textures) imageNames_.push_back(params_.addTarget(texture.name));
        original_ = params_.addTarget("Original");
        targets_[original_] = {{"of", "input"}, {"format", "rgba8"}};
        for (std::size_t index = 0; index < passes_.size(); ++index) {
            Pass& pass = passes_[index];
            const bool isLast = index + 1 == passes_.size();
            if (isLast && lastDrawsOutput()) {
                pass.target = "output";
                break;
            }
            pass.target = params_.addTarget(pass.alias().empty() ? "pass" + std::to_string(index) : pass.alias());
            targets_[pass.target] = target(pass, pass.preset.size.value_or(isLast ? viewSize : std::array<Side, 2>{}),
                                           index == 0 ? original_ : passes_[index - 1].target);
        }
    }

    /// The target or image. An image is declared when it is first needed.
    std::string nameOf(const NamedTexture& texture) {
        if (texture.kind == Kind::Original) return original_;
        if (texture.kind != Kind::Picture) return passes_[texture.index].target;
        const auto& [name, file, sampler] = preset_.textures[texture.index];
        const std::string& image = imageNames_[texture.index];
        if (images_.contains(image)) return image;
        if (file.empty()) fail(file.where, "the texture " + quote(name) + " has no line that names its file");
        JsonOut& entry = images_[image];
        entry = {{"file", bundle_.addPicture(file.text, file.where)}, {"space", "data"}, {"origin", "top_left"}};
        if (sampler.mipmaps) entry["mipmaps"] = true;
        setOrigin(entry, file.where);
        return image;
    }

    /// Whether the pass's target has a mip chain, which the next pass asks for.
    [[nodiscard]] bool hasMipmaps(std::size_t pass) const {
        return pass + 1 < passes_.size() && passes_[pass + 1].preset.source.mipmaps;
    }

    /// A pass's keys say how its `Source` is read, by every pass. Its feedback is read as its `Source` is.
    JsonOut input(const NamedTexture& texture) {
        JsonOut result{{"from", nameOf(texture)}};
        const std::size_t reader = texture.kind == Kind::Output     ? texture.index + 1
                                   : texture.kind == Kind::Feedback ? texture.index
                                                                    : 0;
        const SamplerState& sampler =
            texture.kind == Kind::Picture ? preset_.textures[texture.index].sampler : passes_[reader].preset.source;
        const bool mipmaps =
            (texture.kind == Kind::Output || texture.kind == Kind::Feedback) && hasMipmaps(texture.index);
        if (!sampler.linear)
            result["filter"] = "nearest";
        else if (mipmaps && !hasMipmaps(reader)) // RetroArch blends levels only for a pass whose own target has some.
            result["filter"] = "bilinear";
        if (sampler.wrap != "clamp") result["wrap"] = sampler.wrap;
        if (mipmaps) result["mipmaps"] = true;
        const std::size_t age = texture.kind == Kind::Original ? texture.index : texture.kind == Kind::Feedback ? 1 : 0;
        if (age > 0) {
            result["age"] = age;
            targets_[nameOf(texture)]["history"] = true;
        }
        return result;
    }

    std::string frontEndParam(std::string_view name) {
        const FrontEndValue& value = frontEndValues.at(indexOf(frontEndValues, name));
        JsonOut entry{{"type", value.type}};
        if (value.initial != 0) entry["default"] = numberOut(value.initial);
        entry["group"] = "Front end";
        entry["description"] = value.description;
        return params_.addParam(std::string(name), std::move(entry));
    }

    /// Null if the name means nothing.
    JsonOut uniform(const std::string& name, std::size_t pass) {
        if (const auto param = paramNames_.find(name); param != paramNames_.end()) return param->second;
        if (name == "OutputSize") return sizeUniform(passes_[pass].target);
        if (name == "FinalViewportSize") return sizeUniform("output");
        if (name == "FrameCount") return "frame";
        if (name == "FrameTimeDelta") return "deltaTime";
        if (name == "OriginalAspect" || name == "OriginalAspectRotated") {
            const std::string given = frontEndParam("OriginalAspect");
            const std::string aspect = given + " > 0 ? " + given + " : input.width / input.height";
            return name == "OriginalAspect" ? aspect
                                            : "pow(" + aspect + ", " + frontEndParam("Rotation") + " % 2 ? -1 : 1)";
        }
        if (indexOf(frontEndValues, name) >= 0) return frontEndParam(name);
        const std::optional<NamedTexture> texture = textureNamed(name, pass, "Size");
        return texture ? sizeUniform(nameOf(*texture)) : JsonOut();
    }

    /// The names that a sampler may have, as far as they can be listed.
    [[nodiscard]] std::vector<std::string> textureNames() const {
        std::vector<std::string> names{"Source", "Original", "OriginalHistory1"};
        for (const auto& alias : aliases_) names.push_back(alias.first);
        for (std::size_t index = 0; index < passes_.size(); ++index)
            for (const char* word : {"PassOutput", "PassFeedback"}) names.push_back(word + std::to_string(index));
        return names;
    }

    [[nodiscard]] std::string whyNoTexture(const std::string& name, std::size_t pass) const {
        if (const std::optional<NamedTexture> later = textureNamed(name, pass))
            return quote(name) + " is not drawn yet in pass " + std::to_string(pass) + "; its last frame is " +
                   quote("PassFeedback" + std::to_string(later->index));
        return "the sampler " + quote(name) + " is none of RetroArch's, nor an alias or a texture of the preset" +
               suggestion(name, textureNames());
    }

    [[nodiscard]] std::string whyNoUniform(const std::string& name) const {
        std::vector<std::string> known{"MVP",        "OutputSize",     "FinalViewportSize",
                                       "FrameCount", "FrameTimeDelta", "OriginalAspectRotated"};
        for (const FrontEndValue& value : frontEndValues) known.emplace_back(value.name);
        for (const std::string& texture : textureNames()) known.push_back(texture + "Size");
        for (const auto& param : paramNames_) known.push_back(param.first);
        return "the uniform " + quote(name) + " is none of RetroArch's, and has no '#pragma parameter'" +
               suggestion(name, known);
    }

    JsonOut step(std::size_t index) {
        const Pass& pass = passes_[index];
        const Rows rows = pass.target == "output" ? Rows::Upright : Rows::TopDown;
        JsonOut result;
        result["name"] = claimName(stemOf(pass.shader.path), stepNames_);
        for (const Stage stage : {Stage::Vertex, Stage::Fragment})
            result[stageNames(stage).key] = stages_.add(pass.shader, stage, rows, pass.preset.frameCountMod);
        if (pass.target != "output") result["target"] = pass.target;
        UnknownNames unknown;
        for (const std::string& name : pass.mentions.samplers) {
            const std::optional<NamedTexture> texture = textureNamed(name, index);
            if (texture && (texture->kind != Kind::Output || texture->index < index))
                result["inputs"][name] = input(*texture);
            else if (pass.mentions.reached.contains(name))
                unknown[name] = whyNoTexture(name, index);
        }
        for (const std::string& name : pass.mentions.uniforms) {
            JsonOut value = uniform(name, index);
            if (value.is_null() && name != "MVP" && pass.mentions.reached.contains(name))
                unknown[name] = whyNoUniform(name);
            if (!value.is_null() && value != name) result["uniforms"][name] = std::move(value);
        }
        for (const Stage stage : {Stage::Vertex, Stage::Fragment})
            refuseUses(unknown, result[stageNames(stage).key].get<std::string>(), stage, bundle_);
        setOrigin(result, {pass.shader.path});
        return result;
    }

    JsonOut turningStep(const std::string& from, const std::string& to) {
        JsonOut result{{"name", claimName(to == "output" ? "present" : "turn_over", stepNames_)},
                       {"shader", bundle_.addFile("turn_over", "frag", std::string(turningShader))}};
        if (to != "output") result["target"] = to;
        result["inputs"]["source"] = {{"from", from}, {"filter", "nearest"}};
        return result;
    }

    static constexpr std::array<Side, 2> viewSize{{{Side::Base::Viewport}, {Side::Base::Viewport}}};

    Preset preset_;
    Bundle& bundle_;
    SlangFiles files_;
    SlangStages stages_;
    std::vector<Pass> passes_;
    Params params_;
    std::map<std::string, std::string> paramNames_; // From the shaders' to the compositor's.
    std::map<std::string, NamedTexture, std::less<>> aliases_;
    std::vector<std::string> imageNames_; // For each of the preset's textures.
    std::string original_;
    JsonOut images_;
    JsonOut targets_;
    Names stepNames_;
};

} // namespace
} // namespace retroarch

JsonOut importRetroArch(const std::string& text, Bundle& bundle) {
    using namespace retroarch;
    const std::string& path = bundle.request().file;
    Preset preset =
        extensionOf(path) == ".slang" ? Preset{.passes = {{.shader = {path, {path}}}}} : readPreset(text, bundle);
    return PresetImporter(std::move(preset), bundle).describe();
}

} // namespace lacquer::importing
