#include "import/isf/isf_shader.hpp"

#include "import/includes.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::importing {
namespace {

std::vector<Snippet> isfSnippets(Stage stage, bool ownVertex) {
    std::vector<Snippet> snippets{
        {"RENDERSIZE", "vec2 RENDERSIZE = resolution;"},
        {"TIME", "float TIME = time;"},
        {frameCounter, "uniform isampler2D isf_frameCounter;"},
        {"TIMEDELTA", "float TIMEDELTA = texelFetch(isf_frameCounter, ivec2(0), 0).r == 0 ? 0.0 : deltaTime;"},
        {"FRAMEINDEX", "int FRAMEINDEX = texelFetch(isf_frameCounter, ivec2(0), 0).r;"},
        {"DATE", "vec4 DATE = date;"},
        {"isf_FragNormCoord", ownVertex ? "varying vec2 isf_FragNormCoord;" : "vec2 isf_FragNormCoord = uv;"},
        {"vv_FragNormCoord", "#define vv_FragNormCoord isf_FragNormCoord"},
        {"isf_fragCoord", "#define isf_fragCoord floor(isf_FragNormCoord * RENDERSIZE)"},
        {"isf_FragColor", "#define isf_FragColor gl_FragColor"},
        {"IMG_SIZE", "vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }"},
        // No ISF picture has mip levels, so a bias changes nothing.
        {"IMG_NORM_PIXEL", "vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return texture(image, at); }\n"
                           "vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at, float bias) { return texture(image, at); }"},
        {"IMG_PIXEL", "vec4 IMG_PIXEL(sampler2D image, vec2 at) { return texture(image, at / IMG_SIZE(image)); }\n"
                      "vec4 IMG_PIXEL(sampler2D image, vec2 at, float bias) { return IMG_PIXEL(image, at); }"},
        {"IMG_THIS_PIXEL", "vec4 IMG_THIS_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }"},
        {"IMG_THIS_NORM_PIXEL", "#define IMG_THIS_NORM_PIXEL IMG_THIS_PIXEL"},
        {"isf_pow",
         "float isf_pow(float x, float n) { return (x < 0.0 && mod(n, 2.0) == 1.0 ? -1.0 : 1.0) * pow(abs(x), n); }"},
        {"sampler2DRect", "#define sampler2DRect sampler2D"},
        {"texture2DRect", "#define texture2DRect IMG_PIXEL"},
    };
    if (stage == Stage::Vertex) {
        snippets.push_back({"isf_vertShaderInit",
                            "void isf_vertShaderInit() { gl_Position = position; isf_FragNormCoord = texcoord; }"});
        snippets.push_back({"vv_vertShaderInit", "#define vv_vertShaderInit isf_vertShaderInit"});
    }
    if (ownVertex) {
        for (Snippet& snippet : fixedFunctionSnippets(stage, "position", "vec4(texcoord, 0.0, 1.0)", "mat4(1.0)"))
            snippets.push_back(std::move(snippet));
    } else {
        snippets.push_back(
            {"gl_TexCoord", "vec4 isf_TexCoord[1] = vec4[1](vec4(uv, 0.0, 1.0));\n#define gl_TexCoord isf_TexCoord"});
    }
    return snippets;
}

/// The last argument of the call whose name is token `name`, without spaces. Empty if it is long.
std::string lastArgument(const std::vector<Token>& tokens, std::size_t name) {
    constexpr std::size_t longestCall = 512;
    std::string argument;
    for (std::size_t index = name + 2; index < std::min(tokens.size(), name + longestCall); ++index) {
        if (tokens[index].parentheses <= tokens[name].parentheses) return argument;
        if (tokens[index].text == ",")
            argument.clear();
        else
            argument += tokens[index].text;
    }
    return {};
}

/// GLSL leaves the power of a negative number undefined, but the compilers that ISF files are written on multiply
/// `pow(x, 3.0)` out. Such calls get a function that is right everywhere, unless they must stay constant.
std::string withWholePowers(const std::string& source) {
    const std::vector<Token> tokens = tokenize(source);
    std::string result;
    std::size_t copied = 0;
    bool constant = false;
    for (std::size_t index = 1; index + 1 < tokens.size(); ++index) {
        const Token& token = tokens[index];
        constant = token.text == "const" || (constant && !isOneOf(token.text, {";", "{"}));
        if (token.text != "pow") continue;
        if (isOneOf(tokens[index - 1].text, {"define", "float", "vec2", "vec3", "vec4"}))
            return source; // It has its own.
        if (constant || token.inDirective || token.braces == 0 || tokens[index + 1].text != "(") continue;
        const double exponent = toNumber(lastArgument(tokens, index)).value_or(0);
        if (exponent < 2 || exponent != std::floor(exponent)) continue;
        result.append(source, copied, token.offset - copied).append("isf_");
        copied = token.offset;
    }
    return result.append(source, copied);
}

std::string passHeader(std::size_t pass) {
    return std::string(versionLine) + "const int PASSINDEX = " + std::to_string(pass) + ";\n";
}

} // namespace

IsfShaders::IsfShaders(const IsfFile& file, Bundle& bundle) : bundle_(bundle), passes_(file.passes.size()) {
    const std::string& path = bundle.request().file;
    const auto find = [](const std::string& name, const Location& from) { return pathBeside(from.file, name); };
    units_.push_back({Stage::Fragment, withWholePowers(withIncludes(file.code, path, find, bundle))});
    for (const char* extension : {".vs", ".vert"}) {
        const std::string vertex = pathToUtf8(pathFromUtf8(path).replace_extension(extension));
        if (const std::optional<std::string> source = bundle.readText(vertex)) {
            units_.push_back({Stage::Vertex, withIncludes(*source, vertex, find, bundle)});
            break;
        }
    }
    std::string sources;
    for (const Unit& unit : units_) sources += unit.source + "\n";
    words_ = wordsOf(sources);
    for (const IsfValue& value : file.values) declared_.insert(value.name);
    for (const IsfPicture& picture : file.pictures) declared_.insert(picture.name);
    for (const IsfBuffer& buffer : file.buffers) declared_.insert(buffer.name);

    for (Unit& unit : units_) {
        Names wanted = wordsOf(unit.source);
        if (unit.stage == Stage::Vertex) wanted.insert("isf_FragNormCoord");
        for (const std::string& name : declared_) wanted.erase(name); // An input may be called TIME.
        Prelude prelude = buildPrelude(isfSnippets(unit.stage, units_.size() > 1), std::move(wanted));
        countsFrames_ |= wordsOf(prelude.code).contains(frameCounter);
        unit.text = std::move(prelude.code);
        builtins_.merge(prelude.builtins);
    }
    renames_ = Renames(sources, declared_, builtins_);
    for (Unit& unit : units_) unit.text += renames_.macros() + declareInputs(unit, file) + unit.source;
}

std::string IsfShaders::declareInputs(const Unit& unit, const IsfFile& file) {
    const Names words = wordsOf(unit.source);
    std::string code;
    for (const IsfValue& value : file.values)
        if (words.contains(value.name)) code += "uniform " + value.glslType + " " + value.name + ";\n";
    const auto declareSampler = [&](const std::string& name, bool cube) {
        std::string facts;
        const auto fact = [&](const std::string& type, const std::string& suffix, const std::string& value) {
            if (const std::string word = "_" + name + suffix; words.contains(word))
                facts += type + " " + word + " = " + value + ";\n";
        };
        fact("vec4", "_imgRect", "vec4(0.0, 0.0, textureSize(" + name + ", 0))");
        fact("vec2", "_imgSize", "vec2(textureSize(" + name + ", 0))");
        fact("bool", "_flip", "false");
        if (facts.empty() && !words.contains(name)) return;
        code += (cube ? "uniform samplerCube " : "uniform sampler2D ") + name + ";\n" + facts;
        samplers_.insert(name);
    };
    for (const IsfPicture& picture : file.pictures) declareSampler(picture.name, picture.cube);
    for (const IsfBuffer& buffer : file.buffers) declareSampler(buffer.name, false);
    return code;
}

bool IsfShaders::dividesBySize(const std::string& name) const {
    std::string code;
    for (const Unit& unit : units_)
        for (const Token& token : tokenize(unit.source)) code.append(" ").append(token.text);
    return replaceAll(code, " . xy", "").find(" " + name + " / RENDERSIZE") != std::string::npos;
}

std::vector<Global> IsfShaders::ownUniforms() const {
    std::vector<Global> own;
    if (!mentions("uniform")) return own;
    Names known = builtins_;
    known.insert(frameCounter);
    for (const std::string& name : declared_) known.insert(glslName(name));
    for (const Unit& unit : units_)
        for (Global& global : globalsOf(passHeader(0) + unit.text, unit.stage)) {
            const bool uniform = global.role == Global::Role::Uniform || global.role == Global::Role::Sampler;
            if (uniform && global.used && global.initial.empty() && known.insert(global.name).second)
                own.push_back(std::move(global));
        }
    return own;
}

void IsfShaders::addTo(JsonOut& step, std::size_t pass) const {
    const std::string stem = stemOf(bundle_.request().file);
    for (const Unit& unit : units_) {
        const bool vertex = unit.stage == Stage::Vertex;
        const std::string_view extension = stageNames(unit.stage).extension;
        JsonOut& key = step[stageNames(unit.stage).key];
        if (!wordsOf(unit.source).contains("PASSINDEX")) {
            key = bundle_.addFile(stem, extension, std::string(versionLine) + unit.text);
        } else if (passes_ == 1) {
            key = bundle_.addFile(stem, extension, passHeader(0) + unit.text);
        } else {
            // With PASSINDEX a constant, each pass is compiled and analysed without the others' code.
            const std::string body = bundle_.addFile(vertex ? stem + "_vertex" : stem, "glsl", unit.text);
            key = bundle_.addFile("pass" + std::to_string(pass), extension,
                                  passHeader(pass) + bundle_.includeDirective(body));
        }
    }
}

} // namespace lacquer::importing
