#include "import/shadertoy/pass_shader.hpp"

#include "import/shadertoy/entry_point.hpp"

namespace lacquer::importing::shadertoy {
namespace {

// The site's language is WebGL 2's. Its values are globals here, which need the extension. Precision
// qualifiers count for nothing on the desktops where the code was written.
constexpr std::string_view languageLines = R"(#version 300 es
#extension GL_EXT_shader_non_constant_global_initializers : enable
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler3D;
precision highp samplerCube;
#define mediump highp
#define lowp highp
#define HW_PERFORMANCE 1
)";

/// One of the site's values. It may be made from a built-in uniform.
struct SiteValue {
    std::string_view name;
    std::string_view code;
    std::string_view uniform{}; ///< Its type and name.
    std::string_view builtin{};
};

constexpr auto siteValues = std::to_array<SiteValue>({
    {"iResolution", "vec3 iResolution = vec3(toy_size, 1.0);", "vec2 toy_size", "resolution"},
    {"iTime", "", "float iTime", "time"},
    {"iTimeDelta", "", "float iTimeDelta", "deltaTime"},
    {"iFrameRate", "float iFrameRate = toy_step > 0.0 ? 1.0 / toy_step : 60.0;", "float toy_step", "deltaTime"},
    {"iChannelTime", "float iChannelTime[4] = float[4](iTime, iTime, iTime, iTime);"},
    {"iSampleRate", "float iSampleRate = 44100.0;"},
    // The site gives whole pixels. The small sum keeps rounding from taking one off.
    {"iMouse", "vec4 iMouse = sign(toy_pointer) * floor(abs(toy_pointer) * iResolution.xyxy + 0.001);",
     "vec4 toy_pointer", "pointer"},
    // Months count from 0. Code animates by the seconds too, so they follow the time until the host gives a date.
    {"iDate", "vec4 iDate = toy_date + vec4(0.0, -1.0, 0.0, toy_date == vec4(2000.0, 1.0, 1.0, 0.0) ? iTime : 0.0);",
     "vec4 toy_date", "date"},
    {"st_assert", "void st_assert(bool holds) {}\nvoid st_assert(bool holds, int colour) {}"},
});

/// Code from the days of WebGL 1 has names that its successor reserves, and has no use for.
std::string macrosForReservedWords(const std::string& code, Names words) {
    for (const Directive& directive : directivesOf(code))
        if (directive.name == "define" && !directive.argument.empty())
            words.erase(std::string(tokenize(directive.argument).front().text));
    std::string macros;
    for (const std::string word : {"active", "common", "filter", "partition", "patch", "resource", "sample"})
        if (words.contains(word)) macros += "#define " + word + " " + word + "_\n";
    return macros;
}

std::string samplerType(Channel::Kind kind) {
    if (kind == Channel::Kind::Cube || kind == Channel::Kind::CubeBuffer) return "samplerCube";
    return kind == Channel::Kind::Volume ? "sampler3D" : "sampler2D";
}

} // namespace

PassShader::PassShader(const Pass& pass, const std::string& common, Counting counting)
    : pass_(pass), words_(wordsOf(common + pass.code)), prelude_(languageLines) {
    declareChannels();
    declareValues(counting);
    Main main = mainFor(pass.kind, common + pass.code);
    prelude_ += main.beforeCode + macrosForReservedWords(common + pass.code, words_);
    epilogue_ = std::move(main.afterCode);
    if (pass.kind == Pass::Kind::Cube) builtins_[faceUniform] = "layer";
}

void PassShader::declareChannels() {
    std::vector<std::string> sizes;
    for (std::size_t index = 0; index < sampled_.size(); ++index) {
        const Channel::Kind kind = pass_.channels[index].kind;
        const std::string name = channelName(index);
        const bool measured = mentions("iChannelResolution") && kind != Channel::Kind::Nothing;
        sampled_[index] = measured || mentions(name);
        if (sampled_[index]) prelude_ += "uniform " + samplerType(kind) + " " + name + ";\n";
        sizes.push_back(!measured
                            ? "vec3(0.0)"
                            : "vec3(textureSize(" + name + (kind == Channel::Kind::Volume ? ", 0))" : ", 0), 1.0)"));
    }
    if (mentions("iChannelResolution")) prelude_ += "vec3 iChannelResolution[4] = vec3[4](" + join(sizes) + ");\n";
}

void PassShader::declareValues(Counting counting) {
    for (const SiteValue& value : siteValues) {
        // The others are made from these two.
        if (!mentions(value.name) && !isOneOf(value.name, {"iResolution", "iTime"})) continue;
        if (!value.uniform.empty()) {
            prelude_.append("uniform ").append(value.uniform).append(";\n");
            builtins_[split(value.uniform).back()] = value.builtin;
        }
        if (!value.code.empty()) prelude_.append(value.code).append("\n");
    }
    if (!mentions("iFrame")) return;
    if (counting == Counting::OwnFrames) {
        const std::string counter = frameCounterSampler;
        prelude_ +=
            "uniform highp isampler2D " + counter + ";\nint iFrame = texelFetch(" + counter + ", ivec2(0), 0).r;\n";
    } else {
        prelude_ += "uniform int iFrame;\n";
        builtins_["iFrame"] = "frame";
    }
}

std::string PassShader::text(const std::string& common) const { return prelude_ + common + pass_.code + epilogue_; }

std::vector<Global> PassShader::ownUniforms(const std::string& common) const {
    if (!mentions("uniform")) return {};
    const Names supplied = wordsOf(prelude_);
    std::vector<Global> own = globalsOf(text(common), Stage::Fragment);
    std::erase_if(own, [&](const Global& each) {
        const bool isUniform = each.role == Global::Role::Uniform || each.role == Global::Role::Sampler;
        const bool isOurs = supplied.contains(each.name) && (each.name.starts_with("toy_") || each.name[0] == 'i');
        return !isUniform || !each.used || isOurs;
    });
    return own;
}

std::string withoutSiteUniforms(std::string_view code) {
    Names names{"iFrame", "iChannelResolution", channelName(0), channelName(1), channelName(2), channelName(3)};
    for (const SiteValue& value : siteValues) names.emplace(value.name);
    return withoutDeclarations(code, names);
}

} // namespace lacquer::importing::shadertoy
