#include "import/mpv/hook_shader.hpp"

#include "import/glsl_text.hpp"

namespace lacquer::importing::mpv {
namespace {

const Words ownNames = {"uv", "frame", "random", "input_size", "target_size", "tex_offset", "out_image"};

/// Lacquer has no 1D textures, so a shader reads one row of a 2D one.
constexpr std::string_view oneDimensionalReads =
    R"(vec4 texture(sampler2D lacquer_row, float lacquer_x) { return texture(lacquer_row, vec2(lacquer_x, 0.5)); }
vec4 textureLod(sampler2D lacquer_row, float lacquer_x, float lacquer_level) {
    return textureLod(lacquer_row, vec2(lacquer_x, 0.5), lacquer_level);
}
vec4 texelFetch(sampler2D lacquer_row, int lacquer_x, int lacquer_level) {
    return texelFetch(lacquer_row, ivec2(lacquer_x, 0), lacquer_level);
}
)";

/// What every pass can use. `random` is one number a frame for each pass, by the PCG hash (Jarzynski and Olano 2020).
std::vector<Snippet> commonSnippets(const Pass& pass) {
    std::vector<Snippet> snippets{
        {"frame", "uniform int frame;"},
        {"input_size", "uniform vec2 input_size;"},
        {"target_size", "uniform vec2 target_size;"},
        {"tex_offset", "const vec2 tex_offset = vec2(0.0);"},
        {"random", R"(float lacquer_hash(uint lacquer_bits) {
    lacquer_bits = lacquer_bits * 747796405u + 2891336453u;
    lacquer_bits = ((lacquer_bits >> ((lacquer_bits >> 28u) + 4u)) ^ lacquer_bits) * 277803737u;
    return float(((lacquer_bits >> 22u) ^ lacquer_bits) >> 8u) / 16777216.0;
}
float random = lacquer_hash(uint(frame) + )" +
                       std::to_string(static_cast<std::uint32_t>(pass.where.line) * 2654435769U) + "u);"},
        {"linearize", R"(vec4 linearize(vec4 lacquer_in) {
    vec3 lacquer_c = max(lacquer_in.rgb, 0.0);
    return vec4(mix(lacquer_c / 12.92, pow((lacquer_c + 0.055) / 1.055, vec3(2.4)),
                    greaterThan(lacquer_c, vec3(0.04045))), lacquer_in.a);
})"},
        {"delinearize", R"(vec4 delinearize(vec4 lacquer_in) {
    vec3 lacquer_c = max(lacquer_in.rgb, 0.0);
    return vec4(mix(lacquer_c * 12.92, 1.055 * pow(lacquer_c, vec3(1.0 / 2.4)) - 0.055,
                    greaterThan(lacquer_c, vec3(0.0031308))), lacquer_in.a);
})"}};
    // Macros use `lacquer_pos` and not `uv`, which is a favourite name for local variables.
    if (!pass.compute) {
        snippets.push_back({"lacquer_pos", "in vec2 uv;\nvec2 lacquer_pos = uv;"});
        return snippets;
    }
    snippets.push_back({"lacquer_map", "#define lacquer_map(id) ((vec2(id) + 0.5) / vec2(imageSize(out_image)))"});
    snippets.push_back({"lacquer_pos", "#define lacquer_pos lacquer_map(gl_GlobalInvocationID)"});
    return snippets;
}

void addMacro(std::vector<Snippet>& snippets, const std::string& name, const std::string& rest) {
    snippets.push_back({name, "#define " + name + rest});
}

bool gathers(const Pass& pass) {
    const std::string& body = pass.body.text;
    return body.find("textureGather") != std::string::npos || body.find("_gather") != std::string::npos;
}

void addTextureMacros(std::vector<Snippet>& snippets, const BoundTexture& texture, const Pass& pass) {
    // `@` stands for the texture's name.
    std::string shift = pass.aligns && texture.isHooked && texture.hasOffset ? " + @_pt * @_off" : "";
    // At a texel's very centre, a gather could take either of two squares. Shaders count on GPUs, which round to 1/256
    // of a texel and so always take the later one. llvmpipe does not round, and would draw seams.
    if (gathers(pass)) shift += " + @_pt / 1024.0";
    const std::vector<std::pair<std::string, std::string>> macros{
        {"_raw", ""},
        {"_off", texture.hasOffset ? "" : " vec2(0.0)"},
        {"_size", " vec2(textureSize(@_raw, 0))"},
        {"_pt", " (1.0 / @_size)"},
        {"_pos", " (lacquer_pos" + shift + ")"},
        {"_map", "(id) (lacquer_map(id)" + shift + ")"},
        {"_mul", " 1.0"},
        {"_rot", " mat2(1.0)"},
        {"_tex", "(pos) textureLod(@_raw, pos, 0.0)"},
        {"_texOff", "(off) @_tex(@_pos + @_pt * vec2(off))"},
        {"_gather", "(pos, channel) textureGather(@_raw, pos, channel)"}};
    for (const auto& [suffix, definition] : macros) {
        const std::string name = texture.name + suffix;
        if (!definition.empty()) addMacro(snippets, name, replaceAll(definition, "@", texture.name));
        if (texture.isHooked) addMacro(snippets, "HOOKED" + suffix, " " + name);
        if (texture.name == "MAIN") addMacro(snippets, "MAINPRESUB" + suffix, " " + name);
    }
}

/// The params that a pass names, as mpv declares them: only a `DEFINE` is a macro. So the macros by which constant
/// params arrive are read and dropped before they can touch any other word.
class ParamCode {
public:
    ParamCode(const Surroundings& around, const Names& words) : dropped_(around.constants) {
        for (const NamedParam& named : around.params) {
            const Param& param = *named.param;
            for (std::size_t index = 0; index < param.values.size(); ++index)
                if (words.contains(param.values[index]))
                    declarations_ += "#define " + param.values[index] + " " + std::to_string(index) + "\n";
            if (words.contains(param.name.text)) declare(param, named.name);
        }
    }

    /// What comes before all else. `words` are those of the rest of the shader.
    [[nodiscard]] std::string opening(const Names& words) const {
        std::string code = readings_;
        for (const std::string& name : dropped_)
            if (words.contains(name)) code += "#undef " + name + "\n";
        return code;
    }

    [[nodiscard]] const std::string& declarations() const { return declarations_; }
    /// The variables that those declare.
    [[nodiscard]] const Names& variables() const { return variables_; }
    /// From the names of the uniforms among them to their params.
    [[nodiscard]] const std::map<std::string, std::string>& uniforms() const { return uniforms_; }

private:
    void declare(const Param& param, const std::string& nameInCompositor) {
        const std::string& name = param.name.text;
        if (param.form == Param::Form::Macro) {
            dropped_.erase(nameInCompositor);
            if (name != nameInCompositor) declarations_ += "#define " + name + " " + nameInCompositor + "\n";
            return;
        }
        variables_.insert(name);
        if (param.form == Param::Form::Uniform) {
            declarations_ += "uniform " + param.glslType + " " + name + ";\n";
            uniforms_[name] = nameInCompositor;
            return;
        }
        const std::string value = "lacquer_value_of_" + name;
        readings_ += "const " + param.glslType + " " + value + " = " + nameInCompositor + ";\n";
        declarations_ += "const " + param.glslType + " " + name + " = " + value + ";\n";
    }

    Names dropped_;
    std::string readings_;
    std::string declarations_;
    Names variables_;
    std::map<std::string, std::string> uniforms_;
};

/// What the step binds, whether the pass uses it or not.
std::string declarations(const Pass& pass, const Surroundings& around) {
    std::string code = "layout(location = 0) out vec4 lacquer_color;\n";
    if (pass.compute)
        code = "layout(local_size_x = " + std::to_string(pass.compute->threads.width) +
               ", local_size_y = " + std::to_string(pass.compute->threads.height) +
               ") in;\nlayout(binding = 0, rgba16f) writeonly uniform image2D out_image;\n";
    for (const BoundTexture& texture : around.textures) {
        code += "uniform sampler2D " + texture.name + "_raw;\n";
        if (texture.hasOffset) code += "uniform vec2 " + texture.name + "_off;\n";
    }
    for (const Lut* lut : around.luts)
        code += std::string("uniform sampler") + (lut->sides.size() == 3 ? "3D " : "2D ") + lut->name.text + ";\n";
    if (std::ranges::any_of(around.luts, [](const Lut* lut) { return lut->sides.size() == 1; }))
        code += oneDimensionalReads;
    return code;
}

/// mpv's older renderer has no `linearize` and `delinearize`, so shaders for it bring their own.
Names ownTransferFunctions(std::string_view body) {
    Names names;
    const std::vector<Token> tokens = tokenize(body);
    for (std::size_t at = 1; at < tokens.size(); ++at)
        if (isOneOf(tokens[at].text, {"linearize", "delinearize"}) && isOneOf(tokens[at - 1].text, {"define", "vec4"}))
            names.emplace(tokens[at].text);
    return names;
}

/// `main` comes before the pass's text, so that a slip in that text cannot be reported in `main`.
std::string mainOf(const Pass& pass) {
    return pass.compute ? "void hook();\nvoid main() { hook(); }\n"
                        : "vec4 hook();\nvoid main() { lacquer_color = hook(); }\n";
}

void requireHook(const Pass& pass, std::string_view body) {
    const std::vector<Token> tokens = tokenize(body);
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at)
        if (tokens[at].text == "hook" && (tokens[at].inDirective || isOneOf(tokens[at + 2].text, {")", "void"})))
            return;
    fail(pass.where, "the pass has no function " + quote(pass.compute ? "void hook()" : "vec4 hook()"));
}

} // namespace

Words reservedNames() { return ownNames; }

HookShader shaderOf(const Pass& pass, const Surroundings& around, const std::string& lineDirective) {
    const std::string body = withPlainSpaces(pass.body.text);
    requireHook(pass, body);
    Names wanted = wordsOf(body);

    std::vector<Snippet> snippets = commonSnippets(pass);
    const std::size_t commonCount = snippets.size();
    for (const BoundTexture& texture : around.textures) addTextureMacros(snippets, texture, pass);
    for (const Lut* lut : around.luts)
        addMacro(snippets, lut->name.text + "_tex", "(pos) textureLod(" + lut->name.text + ", pos, 0.0)");
    // A macro that pastes words together could name any of those.
    if (body.find("##") != std::string::npos)
        for (const Snippet& snippet : std::span(snippets).subspan(commonCount)) wanted.insert(snippet.name);
    for (const std::string& name : ownTransferFunctions(body)) wanted.erase(name);

    const ParamCode params(around, wanted);
    Names clashing{"uv"};
    for (const std::string& name : params.variables())
        if (isOneOf(name, ownNames)) clashing.insert(name);
    const Renames renames(body, params.variables(), clashing);

    HookShader shader;
    for (const auto& [uniform, param] : params.uniforms())
        if (renames(uniform) != param) shader.renamedParams[renames(uniform)] = param;
    for (const char* name : {"input_size", "target_size"})
        if (wanted.contains(name)) shader.sizeUniforms.insert(name);
    const std::string prelude = declarations(pass, around) + wantedSnippets(snippets, wanted) + mainOf(pass) +
                                renames.macros() + params.declarations();
    wanted.merge(wordsOf(prelude));
    shader.code = std::string(versionLine) + params.opening(wanted) + prelude + lineDirective + body;
    return shader;
}

} // namespace lacquer::importing::mpv
