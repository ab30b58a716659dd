#include "import/ogre/ogre_prelude.hpp"

#include <algorithm>

namespace lacquer::importing {
namespace {

const std::string corner = "vec4(position.xy, -1.0, 1.0)";
const std::string coordinates = "vec4(texcoord.x, 1.0 - texcoord.y, 0.0, 1.0)";
const std::string projection = "mat4(1, 0, 0, 0,  0, -1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1)";

constexpr std::string_view unitSampler = "ogre_unit";

struct AutoParam {
    int components;
    std::string_view value; ///< `$` is the line's extra number, and `#` the size of the texture unit of that number.
};

const Table<AutoParam> autoParams = {
    {"time", {1, "time * $"}},
    {"frame_time", {1, "deltaTime * $"}},
    {"fps", {1, "deltaTime > 0.0 ? 1.0 / deltaTime : 0.0"}},
    {"viewport_width", {1, "resolution.x"}},
    {"viewport_height", {1, "resolution.y"}},
    {"inverse_viewport_width", {1, "texelSize.x"}},
    {"inverse_viewport_height", {1, "texelSize.y"}},
    {"viewport_size", {4, "vec4(resolution, texelSize)"}},
    {"texture_size", {4, "vec4(#, 1.0, 1.0)"}},
    {"inverse_texture_size", {4, "vec4(1.0 / #, 1.0, 1.0)"}},
    {"packed_texture_size", {4, "vec4(#, 1.0 / #)"}},
    {"texel_offsets", {4, "vec4(0.0)"}},
    {"render_target_flipping", {1, "-1.0"}},
    {"vertex_winding", {1, "1.0"}},
    {"near_clip_distance", {1, "cameraNear"}},
    {"far_clip_distance", {1, "cameraFar"}},
    {"fov", {1, "2.0 * atan(1.0 / projectionMatrix[1][1])"}},
    {"camera_position", {4, "vec4(cameraPosition, 1.0)"}},
    {"camera_position_object_space", {4, "vec4(cameraPosition, 1.0)"}},
    {"lod_camera_position", {4, "vec4(cameraPosition, 1.0)"}},
    {"lod_camera_position_object_space", {4, "vec4(cameraPosition, 1.0)"}},
    {"view_direction", {3, "-inverseViewMatrix[2].xyz"}},
    {"view_side_vector", {3, "inverseViewMatrix[0].xyz"}},
    {"view_up_vector", {3, "inverseViewMatrix[1].xyz"}},
};

struct Formula {
    int components;
    std::string text;
};

/// time_0_x, sintime_0_1, time_0_2pi_packed and the rest of their family.
std::optional<Formula> cyclicTime(const std::string& name) {
    const std::vector<std::string> parts = split(name, "_");
    if (parts.size() < 3 || parts[1] != "0" || !isOneOf(parts[0], {"time", "sintime", "costime", "tantime"}))
        return std::nullopt;
    const auto scale = lookUp<std::string>(parts[2], {{"x", ""}, {"1", "/$"}, {"2pi", "/$*6.2831853"}});
    if (!scale) return std::nullopt;
    const std::string phase = "mod(time, $)" + *scale;
    if (parts.size() > 3) return {{4, replaceAll("vec4(@, sin(@), cos(@), tan(@))", "@", phase)}};
    return {{1, parts[0] == "time" ? phase : parts[0].substr(0, 3) + "(" + phase + ")"}};
}

std::string floatLiteral(double number) {
    const std::string text = numberText(number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

constexpr int firstUvLocation = 8;
const Table<> unifiedWords = {{"POSITION", "0"},
                              {"BLENDWEIGHT", "1"},
                              {"NORMAL", "2"},
                              {"COLOR", "3"},
                              {"COLOR0", "3"},
                              {"COLOR1", "4"},
                              {"FOG", "5"},
                              {"BLENDINDICES", "7"},
                              {"TANGENT", "14"},
                              {"vec2_splat", "vec2"},
                              {"vec3_splat", "vec3"},
                              {"vec4_splat", "vec4"},
                              {"float32_t", "float"},
                              {"f32vec2", "vec2"},
                              {"f32vec3", "vec3"},
                              {"f32vec4", "vec4"},
                              {"FragColor", "gl_FragColor"},
                              {"STATIC", ""},
                              {"MAIN_PARAMETERS", ""},
                              {"OGRE_UNIFORMS_BEGIN", ""},
                              {"OGRE_UNIFORMS_END", ""}};
const Table<> unifiedSamplers = {{"SAMPLER1D", "sampler1D"},
                                 {"SAMPLER2D", "sampler2D"},
                                 {"SAMPLER3D", "sampler3D"},
                                 {"SAMPLER2DARRAY", "sampler2DArray"},
                                 {"SAMPLERCUBE", "samplerCube"},
                                 {"SAMPLER2DSHADOW", "sampler2DShadow"},
                                 {"SAMPLER2DARRAYSHADOW", "sampler2DArrayShadow"},
                                 {"SAMPLERCUBESHADOW", "samplerCubeShadow"}};

/// What OgreUnifiedShader.h offers a GLSL shader.
void addUnifiedMacros(std::vector<Snippet>& snippets, Stage stage) {
    const auto define = [&](const std::string& head, const std::string& body) {
        snippets.push_back({head.substr(0, head.find('(')), "#define " + head + (body.empty() ? "" : " " + body)});
    };
    for (const auto& [name, body] : unifiedWords) define(std::string(name), std::string(body));
    for (int set = 0; set < 8; ++set) define("TEXCOORD" + std::to_string(set), std::to_string(firstUvLocation + set));
    for (const auto& [name, type] : unifiedSamplers)
        define(std::string(name) + "(name, unit)", "layout(binding = unit) uniform " + std::string(type) + " name");
    const std::string located = "layout(location = slot) ";
    define("IN(declaration, slot)", (stage == Stage::Vertex ? located : "") + "in declaration;");
    define("OUT(declaration, slot)", (stage == Stage::Vertex ? "" : located) + "out declaration;");
    define("OGRE_UNIFORMS(declarations)", "declarations");
    define("MAIN_DECLARATION", "void main()");
    define("saturate(x)", "clamp(x, 0.0, 1.0)");
    define("mul(a, b)", "((a) * (b))");
    define("mtxFromCols", "mat3");
    snippets.push_back({"mtxFromRows",
                        "mat3 mtxFromRows(vec3 x, vec3 y, vec3 z) { return transpose(mat3(x, y, z)); }\n"
                        "mat4 mtxFromRows(vec4 x, vec4 y, vec4 z, vec4 w) { return transpose(mat4(x, y, z, w)); }"});
}

struct SamplerKind {
    std::array<std::string_view, 4> words; ///< Any of these in a source calls for it.
    std::string_view type;
    std::string_view at;     ///< The type of a place in it.
    std::string_view turned; ///< The place `at`, turned over; `Y` stands for its new y.
    std::string_view texel;  ///< The same for whole texels.
};

constexpr SamplerKind samplerKinds[] = {
    {{"sampler1D", "SAMPLER1D"}, "sampler2D", "float", "vec2(at, 0.5)", "ivec2(at, 0)"},
    {{"sampler2D", "SAMPLER2D", "sampler1D", "SAMPLER1D"}, "sampler2D", "vec2", "vec2(at.x, Y)", "ivec2(at.x, Y)"},
    {{"usampler2D"}, "usampler2D", "vec2", "vec2(at.x, Y)", "ivec2(at.x, Y)"},
    {{"isampler2D"}, "isampler2D", "vec2", "vec2(at.x, Y)", "ivec2(at.x, Y)"},
    {{"sampler3D", "SAMPLER3D"}, "sampler3D", "vec3", "vec3(at.x, Y, at.z)", "ivec3(at.x, Y, at.z)"},
    {{"sampler2DArray", "SAMPLER2DARRAY"}, "sampler2DArray", "vec3", "vec3(at.x, Y, at.z)", "ivec3(at.x, Y, at.z)"},
    {{"sampler2DMS"}, "sampler2DMS", "vec2", "", "ivec2(at.x, Y)"},
    {{"samplerCube", "SAMPLERCUBE"}, "samplerCube", "vec3", "at", ""},
};

/// Lookups turn y back over, in overloads for each kind of sampler that the source has.
void addLookupFunctions(std::vector<Snippet>& snippets, const OgrePreludeOptions& options, const Names& words) {
    // At the border of two rows, turning y over would pick the other one, so it is nudged towards the row it was in.
    const std::string y =
        options.breakTies ? "1.0 - at.y + (fract(at.y * textureSize(map, 0).y) < 0.5 ? -1e-6 : 1e-6)" : "1.0 - at.y";
    std::string places;
    std::string texels;
    std::string lookups;
    for (const SamplerKind& kind : samplerKinds) {
        if (std::ranges::none_of(kind.words, [&](std::string_view word) { return words.contains(word); })) continue;
        const std::string type(kind.type);
        const auto function = [&](std::string_view name, std::string_view at, const std::string& value) {
            const std::string result = value == "at" ? std::string(at) : value.substr(0, value.find('('));
            return result + " " + std::string(name) + "(" + type + " map, " + std::string(at) + " at) { return " +
                   value + "; }\n";
        };
        if (!kind.texel.empty())
            texels += function("ogre_texel", kind.at == "float" ? "int" : "i" + std::string(kind.at),
                               replaceAll(std::string(kind.texel), "Y",
                                          type == "sampler2DMS" ? "textureSize(map).y - 1 - at.y"
                                                                : "textureSize(map, 0).y - 1 - at.y"));
        if (kind.turned.empty()) continue;
        places += function("ogre_place", kind.at, replaceAll(std::string(kind.turned), "Y", y));
        const std::string head = type.substr(0, type.find("sampler")) + "vec4 ogre_texture(" + type + " map, " +
                                 std::string(kind.at) + " at";
        lookups += head + ") { return texture(map, ogre_place(map, at)); }\n";
        if (options.stage == Stage::Fragment)
            lookups += head + ", float bias) { return texture(map, ogre_place(map, at), bias); }\n";
    }
    snippets.push_back({"ogre_place", places});
    snippets.push_back({"ogre_texel", texels});
    snippets.push_back({"ogre_texture", lookups});
    snippets.push_back(
        {"ogre_project",
         "vec2 ogre_project(vec3 at) { return at.xy / at.z; }\nvec2 ogre_project(vec4 at) { return at.xy / at.w; }"});
}

/// Before GLSL 1.30, `texture` was a favourite name for a sampler.
bool usesTextureAsName(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    return std::ranges::adjacent_find(tokens, [](const Token& token, const Token& next) {
               return !token.inDirective && token.text == "texture" && next.text != "(";
           }) != tokens.end();
}

/// Every built-in function whose result depends on which way y runs. A macro may use those above it.
void addLookupMacros(std::vector<Snippet>& snippets, std::string_view source) {
    const bool textureIsName = usesTextureAsName(source);
    // `@` stands for the name.
    const auto define = [&](std::initializer_list<std::string> names, const std::string& rest) {
        for (const std::string& name : names)
            if (name != "texture" || !textureIsName)
                snippets.push_back({name, "#define " + name + replaceAll(rest, "@", name)});
    };
    const std::string place = "@(map, ogre_place(map, at)";
    const std::string offset = "(by) * ivec2(1, -1))";
    define({"texture", "texture1D", "texture2D", "texture3D", "texture2DArray", "textureCube"}, " ogre_texture");
    define({"textureLod"}, "(map, at, level) " + place + ", level)");
    define({"texture1DLod", "texture2DLod", "texture2DLodEXT", "texture3DLod", "textureCubeLod"}, " textureLod");
    define({"textureGrad"}, "(map, at, dx, dy) " + place + ", dx, dy)");
    define({"texture2DGradARB", "texture2DGradEXT"}, " textureGrad");
    define({"textureOffset"}, "(map, at, by) " + place + ", " + offset);
    define({"textureLodOffset"}, "(map, at, level, by) " + place + ", level, " + offset);
    define({"textureGradOffset"}, "(map, at, dx, dy, by) " + place + ", dx, dy, " + offset);
    define({"textureGather"}, "(map, at) " + place + ").wzyx");
    define({"textureGatherOffset"}, "(map, at, by) " + place + ", " + offset + ".wzyx");

    define({"textureProj", "texture2DProj"}, "(map, at) ogre_texture(map, ogre_project(at))");
    define({"textureProjLod", "texture2DProjLod"}, "(map, at, level) textureLod(map, ogre_project(at), level)");
    define({"textureProjGrad"}, "(map, at, dx, dy) textureGrad(map, ogre_project(at), dx, dy)");
    define({"textureProjOffset"}, "(map, at, by) textureOffset(map, ogre_project(at), by)");
    define({"textureProjLodOffset"}, "(map, at, level, by) textureLodOffset(map, ogre_project(at), level, by)");
    define({"textureProjGradOffset"}, "(map, at, dx, dy, by) textureGradOffset(map, ogre_project(at), dx, dy, by)");

    define({"texelFetch"}, "(map, at, level) texelFetch(map, ogre_texel(map, at), level)");
    define({"texelFetchOffset"}, "(map, at, level, by) texelFetch(map, (at) + (by), level)");
    const std::string texel = "@(map, (at) * ivec2(1, -1) + ivec2(0, imageSize(map).y - 1)";
    define({"imageLoad"}, "(map, at) " + texel + ")");
    define({"imageStore", "imageAtomicAdd", "imageAtomicMin", "imageAtomicMax", "imageAtomicAnd", "imageAtomicOr",
            "imageAtomicXor", "imageAtomicExchange"},
           "(map, at, value) " + texel + ", value)");
    define({"imageAtomicCompSwap"}, "(map, at, old, value) " + texel + ", old, value)");
    define({"dFdy", "dFdyFine", "dFdyCoarse"}, "(x) (-@(x))");

    // An error at the call is better than a picture that is upside down.
    define({"textureGatherOffsets", "texture3DProj", "texture3DProjLod"}, " @_cannot_be_imported");
}

/// Many of OGRE's quad shaders take the sign of the corner, which is that corner. Knowing so lets them fuse.
bool takesSignOnlyOfCorner(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index].text != "sign") continue;
        std::string call;
        for (std::size_t next = index + 1; next < tokens.size() && !call.ends_with(')'); ++next)
            call += tokens[next].text;
        if (!isOneOf(call, {"(vertex)", "(vertex.xy)", "(gl_Vertex)", "(gl_Vertex.xy)"})) return false;
    }
    return true;
}

enum class Attribute : std::uint8_t { Corner, Normal, Color, Uv };

std::optional<Attribute> attributeOf(const Global& input) {
    using enum Attribute;
    if (input.name.size() == 3 && input.name.starts_with("uv")) return Uv;
    if (const auto named = lookUp<Attribute>(
            input.name, {{"vertex", Corner}, {"position", Corner}, {"normal", Normal}, {"colour", Color}}))
        return named;
    switch (input.slot) {
    case 0: return Corner;
    case 2: return Normal;
    case 3: return Color;
    default: return input.slot >= firstUvLocation ? std::optional(Uv) : std::nullopt;
    }
}

} // namespace

std::string fit(const Global& global, int components, const std::string& value) {
    if (global.rows == components && global.scalar == Global::Scalar::Float) return value;
    std::string arguments = value;
    for (int index = components; index < global.rows; ++index) arguments += ", 0.0";
    return global.type + "(" + arguments + ")";
}

std::vector<Snippet> ogreSnippets(const OgrePreludeOptions& options, std::string_view source) {
    std::vector<Snippet> snippets = fixedFunctionSnippets(options.stage, corner, coordinates, projection);
    snippets.push_back({"gl_FragCoord",
                        "vec4 ogre_FragCoord = vec4(gl_FragCoord.x, resolution.y - gl_FragCoord.y, 0.0, 1.0);\n"
                        "#define gl_FragCoord ogre_FragCoord"});
    addLookupFunctions(snippets, options, wordsOf(source));
    addLookupMacros(snippets, source);
    if (options.stage == Stage::Vertex && takesSignOnlyOfCorner(source))
        snippets.push_back({"sign", "#define sign(corner) (corner)"});
    const std::string stage = stageNames(options.stage).ogreMacro;
    snippets.push_back({stage, "#define " + stage + " 1"});
    snippets.push_back({"OGRE_GLSL", "#define OGRE_GLSL 450"});
    snippets.push_back({"OGRE_NATIVE_GLSL_VERSION_DIRECTIVE", "#define OGRE_NATIVE_GLSL_VERSION_DIRECTIVE"});
    snippets.push_back({"sampler1D", "#define sampler1D sampler2D"});
    if (options.unified) addUnifiedMacros(snippets, options.stage);
    return snippets;
}

std::optional<std::string> attributeValue(const Global& input, QuadNormals normals) {
    const std::optional<Attribute> attribute = attributeOf(input);
    if (!attribute || input.length > 0 || input.columns > 1) return std::nullopt;
    if (attribute == Attribute::Corner) return fit(input, 4, corner);
    if (attribute == Attribute::Uv) return fit(input, 4, coordinates);
    if (attribute == Attribute::Color) return fit(input, 4, "vec4(1.0)");
    if (normals == QuadNormals::Facing) return fit(input, 3, "vec3(0.0, 0.0, 1.0)");
    const std::string ray = "(inverseProjectionMatrix * vec4(position.xy, 1.0, 1.0)).xyz";
    const std::string farCorner = "vec4(" + ray + " * (-cameraFar / " + ray + ".z), 1.0)";
    return fit(input, 4, normals == QuadNormals::CornersInView ? farCorner : "inverseViewMatrix * " + farCorner);
}

std::optional<std::string> autoParamValue(const Global& uniform, const ScriptNode& line) {
    if (uniform.length > 0 || !isIdentifier(uniform.name)) return std::nullopt;
    std::string name = lowerCase(line.word(1));
    if (uniform.columns > 1) {
        // A quad has no world or view matrix, and its projection is its own inverse and transpose.
        name = replaceAll(replaceAll(name, "inverse_", ""), "transpose_", "");
        if (isOneOf(name, {"world_matrix", "view_matrix", "worldview_matrix", "normal_matrix", "texture_matrix"}))
            return uniform.type + "(1.0)";
        if (!isOneOf(name, {"projection_matrix", "viewproj_matrix", "worldviewproj_matrix"})) return std::nullopt;
        return uniform.type == "mat4" ? projection : uniform.type + "(" + projection + ")";
    }
    std::optional<Formula> found = cyclicTime(name);
    if (const auto known = lookUp(name, autoParams)) found = Formula{known->components, std::string(known->value)};
    if (!found) return std::nullopt;
    auto [components, value] = *found;
    const bool extra = line.values.size() > 2;
    if (value.find('#') != std::string::npos)
        value = replaceAll(value, "#",
                           "vec2(textureSize(" + std::string(unitSampler) +
                               std::to_string(extra ? line.count(2, lastTextureUnit) : 0) + ", 0))");
    if (value.find('$') != std::string::npos) value = replaceAll(value, "$", floatLiteral(extra ? line.number(2) : 1));
    return fit(uniform, components, value);
}

std::map<std::string, std::size_t> unitSamplersOf(std::string_view value) {
    std::map<std::string, std::size_t> units;
    for (const std::string& word : wordsOf(value))
        if (word.starts_with(unitSampler))
            units[word] = parseInteger<std::size_t>(word.substr(unitSampler.size())).value();
    return units;
}

} // namespace lacquer::importing
