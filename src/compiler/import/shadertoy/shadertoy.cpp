#include "import/shadertoy/shadertoy.hpp"

#include "import/frame_counter.hpp"
#include "import/shadertoy/entry_point.hpp"
#include "import/shadertoy/media.hpp"
#include "import/shadertoy/pass_shader.hpp"
#include "import/shadertoy/pasted_code.hpp"

namespace lacquer::importing {
namespace shadertoy {
namespace {

constexpr int cubeSide = 1024; // As on the site.

class ToyImporter {
public:
    ToyImporter(const Toy& toy, Bundle& bundle) : toy_(toy), bundle_(bundle) {}

    JsonOut run() {
        for (const char* name :
             {"resolution", "time", "deltaTime", "frame", "pointer", "date", "layer", "historyValid"})
            params_.reserve(name);
        targets_["output"]["format"] = "rgba8"; // The site's canvas, which clamps.
        for (const Pass& pass : toy_.passes) addTarget(pass);

        const Counting counting = markFeedback() ? Counting::OwnFrames : Counting::HostFrames;
        std::vector<PassShader> shaders;
        shaders.reserve(toy_.passes.size());
        for (const Pass& pass : toy_.passes) shaders.emplace_back(pass, toy_.common, counting);
        if (counting == Counting::OwnFrames &&
            std::ranges::any_of(shaders, [](const PassShader& each) { return each.mentions("iFrame"); }))
            frameCounter_ = addFrameCounter(bundle_, params_, targets_, steps_);

        // The image's channels are named first, so that its images are plainly iChannel0 to iChannel3.
        std::vector<JsonOut> inputs(shaders.size());
        for (std::size_t pass = shaders.size(); pass-- > 0;) inputs[pass] = inputsOf(toy_.passes[pass], shaders[pass]);
        for (std::size_t pass = 0; pass < shaders.size(); ++pass)
            addPass(toy_.passes[pass], shaders[pass], std::move(inputs[pass]));

        return params_.srgbCompositor(toy_.description, targets_, steps_);
    }

private:
    void addTarget(const Pass& pass) {
        if (pass.kind == Pass::Kind::Image) return;
        JsonOut& target = targets_[targetNames_[&pass] = params_.addTarget(pass.name)];
        if (pass.kind == Pass::Kind::Cube)
            target = {{"size", {cubeSide, cubeSide}}, {"layers", "cube"}, {"format", "rgba16f"}};
        else
            target["format"] = "rgba32f";
        target["space"] = "data";
    }

    /// The pass whose result the channel shows. Null if it shows something else, or its tab has been closed.
    [[nodiscard]] const Pass* writerOf(const Channel& channel) const {
        const auto found = std::ranges::find_if(toy_.passes, [&](const Pass& pass) {
            if (channel.kind == Channel::Kind::CubeBuffer) return pass.kind == Pass::Kind::Cube;
            return channel.kind == Channel::Kind::Buffer && pass.kind == Pass::Kind::Buffer &&
                   pass.output == channel.id;
        });
        return found == toy_.passes.end() ? nullptr : &*found;
    }

    /// Gives history to each target that is read before it is drawn, or not drawn everywhere. True if there is one.
    bool markFeedback() {
        bool any = false;
        const auto keep = [&](const Pass& pass) { targets_[targetNames_.at(&pass)]["history"] = any = true; };
        for (const Pass& pass : toy_.passes) {
            for (const Channel& channel : pass.channels)
                if (const Pass* writer = writerOf(channel); writer != nullptr && writer >= &pass) keep(*writer);
            if (pass.kind != Pass::Kind::Image && wordsOf(toy_.common + pass.code).contains("discard")) keep(pass);
        }
        return any;
    }

    std::string sourceOf(const Channel& channel, const std::string& wanted) {
        if (const Pass* writer = writerOf(channel)) return targetNames_.at(writer);
        if (channel.kind == Channel::Kind::Input) return "input";
        if (channel.kind == Channel::Kind::Buffer) return media_.sourceOf({}, wanted);
        if (channel.kind != Channel::Kind::CubeBuffer) return media_.sourceOf(channel, wanted);
        std::string undrawn = params_.addTarget(wanted);
        targets_[undrawn] = {{"size", {1, 1}}, {"layers", "cube"}};
        steps_.push_back({{"target", undrawn}, {"clear", {0, 0, 0, 0}}});
        return undrawn;
    }

    JsonOut inputsOf(const Pass& pass, const PassShader& shader) {
        JsonOut inputs;
        for (std::size_t index = 0; index < pass.channels.size(); ++index) {
            if (!shader.samples(index)) continue;
            const Channel& channel = pass.channels[index];
            const std::string name = channelName(index);
            const std::string from = sourceOf(channel, pass.kind == Pass::Kind::Image ? name : pass.name + "_" + name);
            JsonOut input{{"from", from}};
            if (channel.filter == Channel::Filter::Nearest) input["filter"] = "nearest";
            if (channel.wrap != "clamp") input["wrap"] = channel.wrap;
            if (channel.filter == Channel::Filter::Mipmap && (writerOf(channel) || from == "input")) {
                if (channel.kind == Channel::Kind::CubeBuffer)
                    targets_[from]["levels"] = "all";
                else
                    input["mipmaps"] = true;
            }
            // Faces are drawn in turn, and none must see the new ones.
            if (pass.kind == Pass::Kind::Cube && writerOf(channel) == &pass) input["age"] = 1;
            inputs[name] = input.size() == 1 ? JsonOut(from) : input;
        }
        if (!frameCounter_.is_null() && shader.mentions("iFrame")) inputs[frameCounterSampler] = frameCounter_;
        return inputs;
    }

    void addPass(const Pass& pass, const PassShader& shader, JsonOut inputs) {
        const std::string common =
            toy_.common.empty() ? "" : bundle_.includeDirective(bundle_.addFile("common", "glsl", toy_.common));
        JsonOut step;
        const std::string path = bundle_.addFile(pass.name, "frag", shader.text(common));
        requireEntryPoint(pass, {path, shader.text(common)}, bundle_);
        step["shader"] = path;
        step["inputs"] = std::move(inputs);
        for (const auto& [uniform, builtin] : shader.builtins()) step["uniforms"][uniform] = builtin;
        for (const Global& own : shader.ownUniforms(toy_.common)) {
            const std::string note = "Declared by the shader's own code";
            if (own.role == Global::Role::Sampler)
                step["inputs"][own.name] = params_.addImage(own.name, flatImage({0, 0, 0, 1}, note));
            else
                step["uniforms"][own.name] = params_.addUniform(own, {}, note);
        }
        setOrigin(step, pass.where);
        if (pass.kind == Pass::Kind::Image) {
            if (shader.mentions("discard")) step["clear"] = std::vector{0, 0, 0, 1};
            return steps_.push_back(std::move(step));
        }
        const std::string& target = targetNames_.at(&pass);
        step["target"] = target;
        steps_.push_back(std::move(step));
        if (targets_[target].contains("levels")) steps_.push_back({{"mipmaps", target}});
    }

    const Toy& toy_;
    Bundle& bundle_;
    Params params_;
    JsonOut targets_;
    JsonOut steps_;
    Media media_{bundle_, params_, targets_, steps_};
    std::map<const Pass*, std::string> targetNames_;
    JsonOut frameCounter_; ///< The input that reads it, if there is one.
};

} // namespace
} // namespace shadertoy

JsonOut importShadertoyCode(const std::string& text, Bundle& bundle) {
    if (const std::optional<shadertoy::Toy> toy = shadertoy::readPastedCode(text, bundle))
        return shadertoy::ToyImporter(*toy, bundle).run();
    const std::string& file = bundle.request().file;
    if (!bundle.runsInPlace()) fail({file}, "this shader has a main() of its own, and needs no import");
    JsonOut compositor;
    compositor["steps"][0]["shader"] = pathToUtf8(pathFromUtf8(file).filename());
    return compositor;
}

JsonOut importShadertoyExport(const std::string& text, Bundle& bundle) {
    const shadertoy::Toy toy = shadertoy::readExport(text, bundle);
    return shadertoy::ToyImporter(toy, bundle).run();
}

} // namespace lacquer::importing
