#include "import/ogre/ogre_step.hpp"

#include "import/ogre/ogre_shader.hpp"

#include <lacquer/image.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

using Role = Global::Role;

/// `A` stands for alpha, and `B` for the limit.
const Table<> alphaTests = {{"always_fail", "false"},  {"always_pass", "true"}, {"less", "A<B"},
                            {"less_equal", "A<=B"},    {"equal", "A==B"},       {"not_equal", "A!=B"},
                            {"greater_equal", "A>=B"}, {"greater", "A>B"}};

/// `param_named name type numbers…`, or `shared_param_named name type [length] numbers…`. OGRE's matrices are
/// written row by row.
std::vector<double> numbersOfLine(const ScriptNode& line, const Global& uniform) {
    std::vector<double> numbers;
    for (std::size_t index = 2; index < line.values.size(); ++index)
        if (!line.values[index].starts_with('['))
            numbers.push_back(line.word(1) == "bool" && !toNumber(line.values[index]) ? line.flag(index)
                                                                                      : line.number(index));
    if (uniform.columns == 1) return numbers;
    const auto rows = static_cast<std::size_t>(uniform.rows);
    const auto columns = static_cast<std::size_t>(uniform.columns);
    const std::size_t stride = line.word(1) == "matrix4x4" ? 4 : columns;
    const std::size_t size = line.word(1) == "matrix4x4" ? 16 : rows * columns;
    std::vector<double> turned;
    for (std::size_t first = 0; first + size <= numbers.size(); first += size)
        for (std::size_t index = 0; index < rows * columns; ++index)
            turned.push_back(numbers[first + index % rows * stride + index / rows]);
    return turned;
}

/// What all the lines for a uniform leave in it.
std::vector<double> constantOf(const OgreShader& shader, const Global& uniform) {
    std::vector<double> numbers;
    for (const ScriptNode& line : shader.params()) {
        const std::optional<std::size_t> element = firstElementSet(line, uniform);
        if (!element || *element >= longestParam || line.keyword == "param_named_auto") continue;
        const std::vector<double> given = numbersOfLine(line, uniform);
        const std::size_t first =
            *element * static_cast<std::size_t>(uniform.rows) * static_cast<std::size_t>(uniform.columns);
        numbers.resize(std::max(numbers.size(), first + given.size()));
        std::ranges::copy(given, numbers.begin() + static_cast<std::ptrdiff_t>(first));
    }
    return numbers;
}

std::vector<Global> withRole(const OgreShader& shader, Role role) {
    std::vector<Global> found = shader.globals();
    std::erase_if(found, [&](const Global& global) { return global.role != role; });
    return found;
}

class StepBuilder {
public:
    StepBuilder(const MaterialPass& pass, const QuadSetting& setting, const OgreImport& import)
        : pass_(pass), setting_(setting), import_(import) {}

    MaterialStep run() && {
        if (pass_.compute)
            shaders_.emplace_back(Stage::Compute, *pass_.compute, import_.resources, import_.bundle);
        else
            loadQuad();
        for (OgreShader& shader : shaders_) {
            for (const Global& global : shader.globals())
                if (global.used) bind(shader, global);
            reportStrayParams(shader);
        }

        Names builtins;
        Names declared;
        std::string sources;
        for (const OgreShader& shader : shaders_) {
            builtins.merge(shader.prelude().builtins);
            for (const Global& global : shader.globals()) declared.insert(global.name);
            sources += shader.source();
        }
        const Renames renames(sources, declared, builtins);
        JsonOut& step = result_.step;
        for (const OgreShader& shader : shaders_)
            step[stageNames(shader.stage()).key] = shader.addTo(import_.bundle, renames);
        for (const auto& [sampler, input] : inputs_) step["inputs"][renames(sampler)] = input;
        for (const auto& [uniform, value] : uniforms_)
            if (value != renames(uniform)) step["uniforms"][renames(uniform)] = value;
        if (pass_.blends()) step["blend"] = {{"color", pass_.colorBlend}, {"alpha", pass_.alphaBlend}};
        if (pass_.channels != "rgba") step["channels"] = pass_.channels;
        if (pass_.iterations) step["repeat"] = *pass_.iterations;
        for (const auto& [binding, unit] : images_) result_.imageUnits.push_back(unit);
        return std::move(result_);
    }

private:
    void loadQuad() {
        OgreShader fragment = pass_.fragment
                                  ? OgreShader(Stage::Fragment, *pass_.fragment, import_.resources, import_.bundle)
                                  : fixedFunctionFragment(pass_, import_.bundle);
        OgreShader vertex = pass_.vertex ? OgreShader(Stage::Vertex, *pass_.vertex, import_.resources, import_.bundle)
                                         : fixedFunctionVertex(fragment);
        const Names words = wordsOf(fragment.source());
        // The quad lies on the near plane, where the usual tests pass.
        if (words.contains("gl_FragDepth") || !isOneOf(pass_.depthTest, {"always", "less", "less_equal"})) {
            result_.depth["test"] = pass_.depthTest;
            result_.depth["write"] = pass_.depthWrite;
        }
        connect(vertex, fragment);
        if (pass_.vertex && pass_.fragment && vertex.version() != fragment.version())
            connectAsSeparable(vertex, fragment);
        vertex.append("", result_.depth.is_null()
                              ? "gl_Position = vec4(gl_Position.x, -gl_Position.y, 0.0, gl_Position.w);"
                              : "gl_Position.y = -gl_Position.y;");
        if (pass_.alphaRejection) rejectAlpha(fragment, *pass_.alphaRejection, words);
        result_.keepsPixels =
            words.contains("discard") || pass_.alphaRejection || pass_.blends() || pass_.channels != "rgba";
        shaders_.push_back(std::move(fragment));
        shaders_.push_back(std::move(vertex));
    }

    /// OGRE's separable programs pair an input that has no output of its name by location, or else by order.
    static void connect(OgreShader& vertex, const OgreShader& fragment) {
        const std::vector<Global> outputs = withRole(vertex, Role::Output);
        const std::vector<Global> inputs = withRole(fragment, Role::Input);
        for (std::size_t index = 0; index < std::min(inputs.size(), outputs.size()); ++index) {
            const Global& input = inputs[index];
            if (!input.used || input.length > 0 || std::ranges::count(vertex.globals(), input.name, &Global::name) > 0)
                continue;
            const auto located = input.slot < 0 ? outputs.end() : std::ranges::find(outputs, input.slot, &Global::slot);
            const Global& output = located != outputs.end() ? *located : outputs[index];
            if (output.rows < input.rows) continue;
            vertex.append("out " + input.type + " " + input.name + ";",
                          input.name + " = " + input.type + "(" + output.name + (output.length > 0 ? "[0]);" : ");"));
        }
    }

    /// OGRE 14 links each stage alone, and Mesa then pairs outputs and inputs in the order of their names, even where
    /// one is skipped. Stages of one GLSL version are taken to be written for each other, and pair by name.
    void connectAsSeparable(OgreShader& vertex, const OgreShader& fragment) const {
        std::vector<Global> outputs = withRole(vertex, Role::Output);
        std::vector<Global> inputs = withRole(fragment, Role::Input);
        for (std::vector<Global>* list : {&outputs, &inputs}) {
            if (std::ranges::any_of(
                    *list, [](const Global& each) { return each.slot >= 0 || each.length > 0 || each.columns > 1; }))
                return;
            std::ranges::sort(*list, {}, &Global::name);
        }
        if (!std::ranges::includes(outputs, inputs, {}, &Global::name, &Global::name)) return;
        for (std::size_t index = inputs.size(); index-- > 0;) {
            const Global& input = inputs[index];
            const Global& output = outputs[index];
            if (!input.used || input.name == output.name) continue;
            vertex.append("", input.name + " = " + fit(input, output.rows, output.name) + ";");
            import_.bundle.warn(pass_.where,
                                "the fragment shader skips an output of the vertex shader, so its " +
                                    quote(input.name) + " receives " + quote(output.name) +
                                    ", as in OGRE 14 on Mesa; declare every output in both to pair them by name");
        }
    }

    static void rejectAlpha(OgreShader& fragment, const ScriptNode& line, const Names& words) {
        const std::vector<Global> outputs = withRole(fragment, Role::Output);
        const std::string color = !outputs.empty()                ? outputs[0].name
                                  : words.contains("gl_FragData") ? "gl_FragData[0]"
                                                                  : "gl_FragColor";
        const std::string_view test = line.choice(0, alphaTests);
        const std::string limit = numberText(line.values.size() > 1 ? line.number(1) : 0) + " / 255.0";
        fragment.append("", "if (!(" + replaceAll(replaceAll(test, "B", limit), "A", color + ".a") + ")) discard;");
    }

    void bind(OgreShader& shader, const Global& global) {
        const ScriptNode* line = shader.param(global);
        if (global.role == Role::Sampler || global.role == Role::Image) {
            const std::size_t unit =
                line != nullptr ? line->count(2, lastTextureUnit) : static_cast<std::size_t>(std::max(global.slot, 0));
            if (global.role == Role::Image)
                images_.emplace(global.slot, unit);
            else
                bindSampler(shader, global, unit);
        } else if (global.role == Role::Input && shader.stage() == Stage::Vertex) {
            const std::optional<std::string> value = attributeValue(global, setting_.normals);
            if (!value)
                fail(pass_.where, "a quad has no vertex attribute " + quote(global.name) +
                                      "; it has vertex, uv0, normal and colour");
            shader.supply(global, *value);
        } else if (global.role == Role::Uniform) {
            bindUniform(shader, global, line);
        }
    }

    void bindUniform(OgreShader& shader, const Global& uniform, const ScriptNode* line) {
        const bool automatic = line != nullptr && line->keyword == "param_named_auto";
        if (const std::optional<std::string> value = automatic ? autoParamValue(uniform, *line) : std::nullopt) {
            shader.supply(uniform, *value);
            for (const auto& [sampler, unit] : unitSamplersOf(*value))
                bindSampler(shader, {.name = sampler, .type = "sampler2D"}, unit);
            return;
        }
        if (uniforms_.contains(uniform.name)) return;
        JsonOut& value = uniforms_[uniform.name];
        if (automatic && line->word(1) == "pass_number") {
            value = setting_.passNumber;
        } else if (automatic && line->word(1) == "pass_iteration_number") {
            value = pass_.iterations ? JsonOut("index") : JsonOut(0);
        } else if (line != nullptr && !automatic) {
            value = import_.params.addUniform(uniform, constantOf(shader, uniform));
        } else if (line == nullptr && !uniform.initial.empty()) {
            value = import_.params.addUniform(uniform, uniform.initial);
        } else {
            const std::string origin =
                automatic ? "OGRE's scene supplies it as " + line->word(1) : "only C++ supplies it";
            value = import_.params.addUniform(
                uniform, {}, "In OGRE, " + (automatic ? "the auto param " + line->word(1) : "set from C++"));
            import_.bundle.warn(automatic ? line->where : pass_.where,
                                "no script gives " + quote(uniform.name) + " a value (" + origin +
                                    "); it becomes the param " + quote(value.get<std::string>()) +
                                    ", zero until it is set");
        }
    }

    void bindSampler(OgreShader& shader, const Global& sampler, std::size_t index) {
        const TextureUnit unit = index < pass_.units.size() ? pass_.units[index] : TextureUnit{.where = pass_.where};
        const std::optional<QuadSetting::Source> source = setting_.textureAt(index);
        if (unit.nearest && !(source && source->sameSize)) shader.breakTies();
        JsonOut input;
        input["from"] = source ? source->target : importUnitImage(unit, sampler, import_);
        if (unit.nearest)
            input["filter"] = "nearest";
        else if (!source && unit.mipmaps && !unit.blendsLevels)
            input["filter"] = "bilinear";
        if (unit.wrapX != "clamp" || unit.wrapY != "clamp")
            input["wrap"] =
                unit.wrapX == unit.wrapY ? JsonOut(unit.wrapX) : JsonOut(std::vector{unit.wrapX, unit.wrapY});
        inputs_[sampler.name] = input.size() == 1 ? input.front() : input;
    }

    void reportStrayParams(const OgreShader& shader) const {
        for (const ScriptNode& line : shader.params()) {
            const auto named = [&](const Global& global) { return firstElementSet(line, global).has_value(); };
            if (line.keyword != "shared_param_named" && !shader.globals().empty() &&
                std::ranges::none_of(shader.globals(), named))
                import_.bundle.warn(line.where, "the shader declares no uniform " + quote(line.name()) +
                                                    ", so this line is left out");
        }
    }

    const MaterialPass& pass_;
    const QuadSetting& setting_;
    const OgreImport& import_;
    std::vector<OgreShader> shaders_;
    std::map<std::string, JsonOut> inputs_;
    std::map<std::string, JsonOut> uniforms_;
    std::multimap<int, std::size_t> images_; ///< From a binding to a unit.
    MaterialStep result_;
};

} // namespace

MaterialStep importMaterialPass(const MaterialPass& pass, const QuadSetting& setting, const OgreImport& import) {
    return StepBuilder(pass, setting, import).run();
}

std::string importUnitImage(const TextureUnit& unit, const Global& sampler, const OgreImport& import) {
    const std::filesystem::path name = pathFromUtf8(replaceAll(unit.texture, "\\", "/"));
    const std::string wanted = unit.texture.empty() ? sampler.name : unit.texture;
    if (!isOneOf(sampler.type, {"sampler2D", "sampler3D"})) {
        JsonOut host;
        host["description"] = "A host texture for a " + sampler.type;
        std::string image = import.params.addImage(wanted, std::move(host));
        import.bundle.warn(unit.where, "no picture file can fill the " + sampler.type + " " + quote(sampler.name) +
                                           "; the host must supply the image " + quote(image));
        return image;
    }
    if (!name.has_extension()) {
        std::string image = import.params.addImage(wanted, flatImage({0.5, 0.5, 0.5, 1}, "In OGRE, made in C++"));
        import.bundle.warn(unit.where, "only C++ supplies the texture for " + quote(sampler.name) +
                                           "; it becomes the image " + quote(image) + ", grey until it is set");
        return image;
    }
    const std::string path = import.resources.file(unit.texture, "picture", unit.where);
    const std::string stem = pathToUtf8(name.stem());
    JsonOut image;
    // OGRE has the device decode a `gamma` picture as it is sampled.
    image["file"] = unit.gamma
                        ? import.bundle.addFile(stem, "exr", encodeImage(loadImageAs(path, ReadAs::Data), "linear.exr"))
                        : import.bundle.addPicture(path, unit.where);
    image["space"] = "data";
    if (unit.mipmaps) image["mipmaps"] = true;
    return import.params.addImage(stem, std::move(image));
}

} // namespace lacquer::importing
