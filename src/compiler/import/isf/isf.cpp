#include "import/isf/isf.hpp"

#include "import/frame_counter.hpp"
#include "import/isf/isf_shader.hpp"
#include "import/isf/isf_size.hpp"
#include "import/params.hpp"
#include "import/stand_ins.hpp"

#include <algorithm>

namespace lacquer::importing {
namespace {

// GL lays out a cube's faces with their top row first.
constexpr std::string_view cubeFaceShader = R"(#version 330
in vec2 uv;
out vec4 color;
uniform sampler2D source;
void main() { color = texture(source, vec2(uv.x, 1.0 - uv.y)); }
)";

class IsfImporter {
public:
    IsfImporter(const std::string& text, Bundle& bundle)
        : bundle_(bundle), file_(readIsfFile(text, bundle)), shaders_(file_, bundle) {}

    JsonOut run() {
        // ISF hosts keep 8 bits between effects, and effects count on the clamp.
        targets_["input"]["format"] = "rgba8";
        targets_["output"]["format"] = "rgba8";
        addValues();
        addPictures();
        addOwnUniforms();
        for (const IsfBuffer& buffer : file_.buffers) addBuffer(buffer);
        if (shaders_.countsFrames()) inputs_[frameCounter] = addFrameCounter(bundle_, params_, targets_, steps_);
        for (std::size_t pass = 0; pass < file_.passes.size(); ++pass) addPass(pass);
        if (!file_.passes.back().empty()) show(names_.at(file_.passes.back()));

        return params_.srgbCompositor(file_.description, targets_, steps_);
    }

private:
    void bind(const std::string& uniform, const std::string& param) {
        if (uniform != param) uniforms_[uniform] = param;
    }

    /// VDMX hands over a point that has no range in pixels, though its default is in fractions of the picture.
    [[nodiscard]] bool scalesToPixels(const IsfValue& value) const {
        if (value.glslType != "vec2" || !value.param.at("max").is_null()) return false;
        const auto point = value.param.at("default").get<std::array<double, 2>>();
        const auto isFraction = [](double each) { return each >= 0 && each <= 1; };
        return std::ranges::all_of(point, isFraction) && point[0] + point[1] > 0 && shaders_.dividesBySize(value.name);
    }

    void addValues() {
        if (shaders_.countsFrames()) params_.reserve("historyValid");
        for (const std::string& name : shaders_.builtins())
            if (builtinUniforms().contains(name)) params_.reserve(name);
        if (std::ranges::any_of(file_.buffers,
                                [](const IsfBuffer& each) { return !(each.width + each.height).empty(); }) ||
            std::ranges::any_of(file_.values, [&](const IsfValue& each) { return scalesToPixels(each); }))
            for (const char* name : {"width", "height"}) params_.reserve(name);
        for (const IsfValue& value : file_.values) {
            const std::string& name = names_[value.name] = params_.addParam(value.name, value.param);
            if (name != value.name)
                bundle_.warn({bundle_.request().file}, "the input " + quote(value.name) + " becomes the param " +
                                                           quote(name) + ", as Lacquer has its own use for that name");
            if (scalesToPixels(value))
                uniforms_[shaders_.glslName(value.name)] = std::vector{name + ".x * width", name + ".y * height"};
            else if (shaders_.mentions(value.name))
                bind(shaders_.glslName(value.name), name);
        }
    }

    void addPictures() {
        const bool filter = std::ranges::count(file_.pictures, "inputImage", &IsfPicture::name) > 0;
        for (const IsfPicture& picture : file_.pictures) {
            const bool main =
                picture.kind == IsfPicture::Kind::Image && picture.name == (filter ? "inputImage" : "startImage");
            const std::string from = main           ? "input"
                                     : picture.cube ? addCube(picture)
                                                    : addImage(picture, picture.name, 0);
            if (shaders_.samples(picture.name)) inputs_[shaders_.glslName(picture.name)] = from;
        }
    }

    std::string addImage(const IsfPicture& picture, const std::string& name, std::size_t face) {
        using Kind = IsfPicture::Kind;
        if (picture.kind == Kind::Audio)
            return params_.addImage(name,
                                    flatImage({0.5, 0.5, 0.5, 1}, "A waveform about 0.5, a row for each channel"));
        if (picture.kind == Kind::AudioFft)
            return params_.addImage(name, flatImage({0, 0, 0, 1}, "A spectrum, a row for each channel"));
        JsonOut image;
        if (picture.kind == Kind::Image) {
            image["file"] = bundle_.addFile("test_card", "png", testCard());
        } else {
            image["file"] = bundle_.addPicture(pathBeside(bundle_.request().file, picture.paths[face]), picture.where);
        }
        if (!picture.description.empty()) image["description"] = picture.description;
        return params_.addImage(name, std::move(image));
    }

    std::string addCube(const IsfPicture& picture) {
        std::string cube = params_.addTarget(picture.name);
        for (std::size_t face = 0; face < 6; ++face) {
            const std::string image = addImage(picture, picture.name + "_face" + std::to_string(face), face);
            if (face == 0) targets_[cube]["of"] = image;
            JsonOut step;
            step["shader"] = bundle_.addFile("cube_face", "frag", std::string(cubeFaceShader));
            step["inputs"]["source"] = image;
            step["target"] = cube + "[" + std::to_string(face) + "]";
            steps_.push_back(std::move(step));
        }
        targets_[cube]["layers"] = "cube";
        targets_[cube]["format"] = "rgba8";
        return cube;
    }

    std::string blank() {
        return params_.addImage("blank", flatImage({0, 0, 0, 0}, "What is read before it is drawn"));
    }

    void addOwnUniforms() {
        for (const Global& uniform : shaders_.ownUniforms()) {
            const std::string note = "Not among the ISF file's inputs";
            if (uniform.role == Global::Role::Sampler)
                inputs_[uniform.name] = params_.addImage(uniform.name, flatImage({0, 0, 0, 0}, note));
            else
                bind(uniform.name, params_.addUniform(uniform, {}, note));
            bundle_.warn({bundle_.request().file},
                         "the uniform " + quote(uniform.name) + " is not among the INPUTS; it is zero until it is set");
        }
    }

    [[nodiscard]] JsonOut sizeExpression(const std::string& text, const char* side, const IsfBuffer& buffer) const {
        if (text.empty()) return side;
        if (const std::optional<double> number = toNumber(text)) return std::max(*number, 1.0);
        std::map<std::string, std::string> variables{{"WIDTH", "width"}, {"HEIGHT", "height"}};
        for (const IsfValue& value : file_.values) variables.emplace(value.name, names_.at(value.name));
        return translateIsfSize(text, variables, buffer.where);
    }

    void show(const std::string& target) {
        steps_.push_back(targets_[target].contains("size") ? stretchStep(target, "output")
                                                           : copyStep(target, "output"));
    }

    void addBuffer(const IsfBuffer& buffer) {
        if (std::ranges::count(file_.passes, buffer.name) == 0) return;
        const std::string& name = names_[buffer.name] = params_.addTarget(buffer.name);
        JsonOut& target = targets_[name];
        const JsonOut width = sizeExpression(buffer.width, "width", buffer);
        const JsonOut height = sizeExpression(buffer.height, "height", buffer);
        if (width != "width" || height != "height") target["size"] = JsonOut::array({width, height});
        target["format"] = buffer.floats ? "rgba32f" : "rgba8";
        if (buffer.persistent) target["history"] = true;
    }

    void addPass(std::size_t pass) {
        const std::string& own = file_.passes[pass];
        // Every pass starts from transparent black, which shows only where the quad does not draw.
        const bool clears = shaders_.mentions("discard") || shaders_.mentions("gl_Position");
        JsonOut step;
        shaders_.addTo(step, pass);
        step["inputs"] = inputs_;
        for (const IsfBuffer& buffer : file_.buffers) {
            if (!shaders_.samples(buffer.name)) continue;
            const auto first =
                static_cast<std::size_t>(std::ranges::find(file_.passes, buffer.name) - file_.passes.begin());
            const bool drawn = first < (buffer.persistent ? file_.passes.size() : pass);
            step["inputs"][shaders_.glslName(buffer.name)] = !drawn                         ? blank()
                                                             : clears && buffer.name == own ? addCopyOf(names_.at(own))
                                                                                            : names_.at(buffer.name);
        }
        step["uniforms"] = uniforms_;
        if (!own.empty()) step["target"] = names_.at(own);
        if (clears) step["clear"] = std::vector{0, 0, 0, 0};
        steps_.push_back(std::move(step));
    }

    /// A step that clears its target can read what that held only from a copy.
    std::string addCopyOf(const std::string& target) {
        std::string copy = params_.addTarget(target + "_before");
        JsonOut like = targets_[target];
        like.erase("history");
        targets_[copy] = std::move(like);
        steps_.push_back(copyStep(target, copy));
        return copy;
    }

    Bundle& bundle_;
    IsfFile file_;
    IsfShaders shaders_;
    Params params_;
    std::map<std::string, std::string> names_; ///< From the header's values and buffers to params and targets.
    JsonOut inputs_;                           ///< Those that every pass has.
    JsonOut uniforms_;
    JsonOut targets_;
    JsonOut steps_;
};

} // namespace

JsonOut importIsf(const std::string& text, Bundle& bundle) { return IsfImporter(text, bundle).run(); }

} // namespace lacquer::importing
