// What authors are told about bad files. None of this has a GL context.

#include "rig.hpp"

#include <algorithm>

namespace lacquer::testing {
namespace {

using ::testing::AssertionFailure;

class Diagnosis : public ::testing::Test {
protected:
    Diagnosis() { addCommonShaders(renderer); }

    Diagnostics check(const std::string& json) {
        const std::string path = "fx" + std::to_string(++saved_) + ".json";
        renderer.addFile(path, json);
        return renderer.check(path);
    }

    static std::string text(const Diagnostics& diagnostics) { return Error(diagnostics).what(); }

    /// The one line of JSON gets one diagnostic of this severity, with all the words, placed between its two `@`.
    AssertionResult says(Severity severity, std::string json, Words words) {
        const auto takeMark = [&] {
            const std::size_t at = json.find('@');
            json.erase(at, 1);
            return static_cast<int>(at);
        };
        const int first = takeMark() + 1;
        const int last = takeMark();
        Diagnostics found = check(json);
        if (severity == Severity::Error)
            std::erase_if(found, [](const Diagnostic& each) { return each.severity != Severity::Error; });
        if (found.size() != 1 || found[0].severity != severity || !found[0].where.file.ends_with(".json") ||
            found[0].where.line != 1 || found[0].where.column < first || found[0].where.column > last)
            return AssertionFailure() << "wanted one, in columns " << first << " to " << last << " of\n"
                                      << json << "\nand got\n"
                                      << text(found);
        return mentions(found[0].message, words);
    }

    /// The file is refused by `check`, or else when a view plans it.
    AssertionResult isRefused(const std::string& json, Words words) {
        const Diagnostics found = check(json);
        if (hasErrors(found)) return mentions(text(found), words);
        return refuses([&] { plan("fx" + std::to_string(saved_) + ".json"); }, words);
    }

    PlanReport plan(const std::string& path) {
        RenderTarget& screen = renderer.screen();
        while (screen.viewCount() > 0) screen.removeView(screen.view(0));
        screen.resize({1280, 720});
        screen.addView({.chain = {{.use = path}}},
                       [](RenderView& view) { view.onDraw("scene", [](const DrawContext&) {}); });
        return renderer.plan();
    }

    Renderer renderer{Loader{}};

private:
    int saved_ = 0;
};

#define EXPECT_ERROR(json, ...) EXPECT_TRUE(says(Severity::Error, json, {__VA_ARGS__}))
#define EXPECT_WARNING(json, ...) EXPECT_TRUE(says(Severity::Warning, json, {__VA_ARGS__}))

std::string inStep(const char* keys) {
    return with(R"({"targets": {"glow": {}, "small": {"scale": 0.5}, "z": {"format": "depth24"}}, "steps": [$1]})",
                {keys});
}
std::string inTarget(const char* keys) {
    return with(R"({"targets": {$1}, "steps": [{"copy": "input", "target": "t"}, {"shader": "uv.frag"}]})", {keys});
}
std::string inParam(const char* keys) { return with(R"({"params": {$1}, "steps": [{"copy": "input"}]})", {keys}); }
std::string inView(const char* keys) { return with(R"({"views": [{$1}]})", {keys}); }

std::string repeated(std::string_view piece, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) result += piece;
    return result;
}

TEST_F(Diagnosis, AllErrorsComeInOneRunWithTheirPlaces) {
    addShader(renderer, "bad.frag", "color = oops;");
    const Diagnostics found = check("\xEF\xBB\xBF{ // 注释\r\n"
                                    "  \"spcae\": \"srgb\",\r\n"
                                    "  \"targets\": { \"glow\": { \"format\": \"rgba17f\" } },\r\n"
                                    "  \"steps\": [\r\n"
                                    "    { \"shader\": \"bad.frag\", \"target\": \"glow\" },\r\n"
                                    "    { \"name\": \"blur\", \"copy\": \"glwo\" },\r\n"
                                    "    { \"shader\": \"absent.frag\" }\r\n"
                                    "  ]\r\n}");
    EXPECT_TRUE(mentions(text(found), {"fx1.json:2:3: error: ", "did you mean 'space'", "fx1.json:3:36: error: ",
                                       "rgba17f", "bad.frag:6", "oops", "fx1.json:6:31: error: ", "blur", "glwo",
                                       "did you mean 'glow'", "fx1.json:7:17: error: ", "absent.frag"}));
    EXPECT_EQ(std::ranges::count(found, Severity::Error, &Diagnostic::severity), 5) << text(found);
    try {
        (void)renderer.loadCompositor("fx1.json");
        ADD_FAILURE();
    } catch (const Error& error) {
        EXPECT_EQ(error.cause(), Error::Cause::InvalidFile);
        EXPECT_GE(error.diagnostics().size(), 5U);
    }
}

TEST_F(Diagnosis, BadJson) {
    EXPECT_ERROR(R"({"steps": [{"copy": "input"}@,]@})", "not valid JSON", "remove the comma");
    EXPECT_ERROR(R"({"steps": [{"copy": "input"} @{@}]})", "not valid JSON", "unexpected '{'");
    EXPECT_ERROR(R"(@[1]@)", "object");
    EXPECT_ERROR(R"({"space": "srgb", @"space"@: "srgb", "steps": [{"copy": "input"}]})", "space");
    EXPECT_ERROR(R"({@"version": 2@, "steps": [{"copy": "input"}]})", "version");
    EXPECT_ERROR(R"({"space": @"sgrb"@, "steps": [{"copy": "input"}]})", "srgb");
    EXPECT_ERROR(R"({@"steps": {"copy": "input"}@})", "steps", "list");
    EXPECT_ERROR(R"(@{"steps": [{"copy": "input"}], "techniques": [{"steps": [{"copy": "input"}]}]}@)", "techniques");
    EXPECT_TRUE(hasErrors(check("")));
    EXPECT_TRUE(mentions(text(check(R"({"version": NaN})")), {"bare words"}));
    EXPECT_TRUE(mentions(text(check("```json\n{}\n```")), {"Markdown"}));
    EXPECT_TRUE(mentions(text(check(std::string("\xFF\xFE{\0}\0", 6))), {"UTF-16"}));
    EXPECT_REFUSED(renderer.check("absent.json"), "absent.json");
}

TEST_F(Diagnosis, BadParams) {
    EXPECT_ERROR(inParam(R"("p": {"type": @"flaot"@})"), "flaot", "did you mean 'float'");
    EXPECT_ERROR(inParam(R"("p": {"type": "float", @"defualt"@: 1})"), "did you mean 'default'");
    EXPECT_ERROR(inParam(R"(@"amount": {"type": "float", "default": 5, "max": 4}@)"), "amount", "4");
    EXPECT_ERROR(inParam(R"(@"center": {"type": "vec2", "default": [1, 2, 3]}@)"), "center");
    EXPECT_ERROR(inParam(R"(@"curve": {"type": "enum"}@)"), "values");
    EXPECT_ERROR(inParam(R"(@"curve": {"type": "enum", "values": ["aces"], "default": "aecs"}@)"), "aecs", "aces");
    EXPECT_ERROR(inParam(R"(@"tint": {"type": "color", "default": "#12345"}@)"), "tint");
    EXPECT_ERROR(inParam(R"(@"two words": {"type": "float", "constant": true}@)"), "two words");
}

TEST_F(Diagnosis, BadTargets) {
    EXPECT_ERROR(inTarget(R"("t": {@"scale": 0@})"), "scale");
    EXPECT_ERROR(inTarget(R"(@"t": {"scale": 1, "size": [4, 4]}@)"), "scale", "size");
    EXPECT_ERROR(inTarget(R"(@"t": {"size": [4]}@)"), "size");
    EXPECT_ERROR(inTarget(R"("t": {"format": @"rgba61f"@})"), "rgba61f", "rgba16f");
    EXPECT_ERROR(inTarget(R"("t": {"of": @"later"@}, "later": {})"), "later");
    EXPECT_ERROR(inTarget(R"(@"t": {"scope": "global"}@)"), "size");
    EXPECT_ERROR(inTarget(R"("t": {@"history": "yes"@})"), "history");
    EXPECT_ERROR(inTarget(R"("t": {}, @"scene.depth": {}@)"), "scene.depth");
    EXPECT_ERROR(inTarget(R"("t": {}, @"output": {"samples": 4}@)"), "output");
    EXPECT_ERROR(R"({"images": {"i": @"absent.png"@}, "steps": [{"copy": "i"}]})", "absent.png");
    EXPECT_ERROR(R"(@{"images": {"i": {}}, "targets": {"i": {}}, "steps": [{"copy": "input"}]}@)", "'i'");
}

TEST_F(Diagnosis, BadSteps) {
    EXPECT_ERROR(inStep(R"({"shader": "copy.frag", @"taget"@: "glow"})"), "taget", "did you mean 'target'");
    EXPECT_ERROR(inStep(R"({"shader": "copy.frag", "target": @"glwo"@})"), "glwo", "did you mean 'glow'");
    EXPECT_ERROR(inStep(R"({"shader": "copy.frag", "inputs": {"source": @"glow"@}})"), "glow");
    EXPECT_ERROR(inStep(R"({"copy": "input", "target": @"glwo"@}, {"shader": "copy.frag"})"), "glwo");
    EXPECT_ERROR(inStep(R"({"copy": @"scene.dpeth"@})"), "did you mean 'scene.depth'");
    EXPECT_ERROR(inStep(R"(@{"shader": "copy.frag", "copy": "input"}@)"), "shader", "copy");
    EXPECT_ERROR(inStep(R"(@{"shader": "copy.frag", "groups": [1, 1, 1]}@)"), "groups");
    EXPECT_ERROR(inStep(R"(@{"name": "idle"}@)"), "clear");
    EXPECT_ERROR(inStep(R"({"copy": "input", "blend": @"ad"@})"), "add");
    EXPECT_ERROR(inStep(R"({"copy": "input", @"channels": "rgx"@})"), "rgx");
    EXPECT_ERROR(inStep(R"({"copy": {"from": "input", "wrap": @"mirorr"@}})"), "mirror");
    EXPECT_ERROR(inStep(R"(@{"clear": [0, 0]}@)"), "clear");
    EXPECT_ERROR(inStep(R"(@{"copy": "input", "depth": "glow"}@)"), "glow", "depth");
    EXPECT_ERROR(inStep(R"(@{"shader": "copy.frag", "target": "z"}@)"), "'z'");
    EXPECT_ERROR(inStep(R"(@{"copy": "input", "depth": "z", "stencil": {"pass": "zero"}}@)"), "stencil");
    EXPECT_ERROR(inStep(R"({"copy": "input", "target": @"glow[1]"@})"), "glow");
    EXPECT_ERROR(inStep(R"(@{"callback": "scene", "target": ["glow", "glow"]}@)"), "glow");
    EXPECT_ERROR(inStep(R"(@{"copy": "input", "target": "glow", "once": true}, {"copy": "input", "target": "glow"}@)"),
                 "glow", "once");
    EXPECT_TRUE(isRefused(inStep(R"({"callback": "scene", "target": ["glow", "small"]}, {"copy": "glow"})"),
                          {"glow", "small", "size"}));
}

TEST_F(Diagnosis, BadBindings) {
    EXPECT_ERROR(inStep(R"(@{"shader": "gain.frag"}@)"), "gain");
    EXPECT_ERROR(inStep(R"(@{"shader": "sum.frag", "inputs": {"a": "input"}}@)"), "'b'");
    EXPECT_ERROR(inStep(R"({"shader": "fill.frag", "uniforms": {@"value": [1, 2]@}})"), "value", "vec4");
    EXPECT_ERROR(inStep(R"({"shader": "copy.frag", "inputs": {@"sorce"@: "input"}})"), "did you mean 'source'");
    EXPECT_ERROR(inStep(R"({"shader": "gain.frag", "uniforms": {"gain": 1, @"gian"@: 1}})"), "did you mean 'gain'");
    EXPECT_ERROR(R"(@{"params": {"value": {"type": "vec2"}}, "steps": [{"shader": "fill.frag"}]}@)", "value", "vec4");
    addShader(renderer, "cube.frag", "color = texture(sky, vec3(uv, 1));", "uniform samplerCube sky;");
    EXPECT_ERROR(inStep(R"(@{"shader": "cube.frag", "inputs": {"sky": "input"}}@)"), "sky", "input");
    EXPECT_ERROR(R"({"targets": {"t": {"format": "r8ui"}}, "steps": [@{"shader": "uv.frag", "target": "t"}@]})", "'t'");
    EXPECT_ERROR(inStep(R"({"use": "simple_bloom", "params": {@"treshold"@: 1}})"), "did you mean 'threshold'");
    EXPECT_ERROR(inStep(R"({"use": @"simple_blom"@})"), "did you mean 'simple_bloom'");
}

TEST_F(Diagnosis, BadExpressions) {
    EXPECT_ERROR(inStep(R"({"copy": "input", "if": @"widht > 4"@})"), "widht", "did you mean 'width'");
    EXPECT_ERROR(inStep(R"({"copy": "input", "if": @"1 +"@})"), "1 +");
    EXPECT_ERROR(inStep(R"({"copy": "input", "if": @"time = 1"@})"), "=");
    EXPECT_ERROR(inStep(R"j({"copy": "input", "if": @"flor(time)"@})j"), "flor", "floor");
    EXPECT_ERROR(inStep(R"({"copy": "input", "if": @"1, 2"@})"), "1, 2");
    EXPECT_ERROR(R"({"params": {"c": {"type": "vec2"}}, "steps": [{"copy": "input", "if": @"c.z"@}]})", "c.z");
    EXPECT_TRUE(isRefused(inStep(R"({"copy": "input", "blend": "add", "repeat": "0 / 0"})"), {"0 / 0"}));
}

TEST_F(Diagnosis, BadLayouts) {
    EXPECT_ERROR(inView(R"(@"veiwport"@: [0, 0, 1, 1])"), "did you mean 'viewport'");
    EXPECT_ERROR(inView(R"(@"viewport": [0, 0, 1]@)"), "viewport");
    EXPECT_ERROR(inView(R"("camera": {@"lookat"@: [0, 0, 1]})"), "did you mean 'lookAt'");
    EXPECT_ERROR(inView(R"(@"scale": 0@)"), "scale");
    EXPECT_ERROR(inView(R"("chain": [@"simple_blom"@])"), "did you mean 'simple_bloom'");
    EXPECT_ERROR(inView(R"("chain": [{"use": "simple_bloom", "params": {@"treshold"@: 1}}])"), "threshold");
    EXPECT_ERROR(inView(R"("chain": [{"use": "simple_bloom", "params": {@"threshold": 99@}}])"), "threshold");
    EXPECT_ERROR(R"({"targets": {@"tv": {"views": []}@}, "views": [{}]})", "size");
}

TEST_F(Diagnosis, GlslErrorsPointAtTheAuthorsFileAndLine) {
    renderer.addFile("lib/fine.glsl", "/* one\ntwo */\nfloat fine() { return 1.0; }");
    renderer.addFile("lib/bad.glsl", "#include \"fine.glsl\"\r\n\r\nfloat bad() { return inner; }\r\n");
    addShader(renderer, "inner.frag", "color = vec4(bad());", "#include \"lib/bad.glsl\"");
    EXPECT_TRUE(mentions(text(renderer.check("inner.frag")), {"lib/bad.glsl:3", "inner"}));
    addShader(renderer, "outer.frag", "color = outer;", "#include \"lib/fine.glsl\"");
    EXPECT_TRUE(mentions(text(renderer.check("outer.frag")), {"outer.frag:6", "'outer'"}));
    EXPECT_TRUE(mentions(text(check(R"({"params": {"n": {"type": "int", "constant": true}},
        "steps": [{"shader": "outer.frag"}]})")),
                         {"outer.frag:6"}));
    addShader(renderer, "lost.frag", "color = vec4(1);", "#include \"absent.glsl\"");
    EXPECT_TRUE(mentions(text(renderer.check("lost.frag")), {"lost.frag:5", "absent.glsl"}));
}

TEST_F(Diagnosis, CyclesAreNamed) {
    renderer.addFile("a.glsl", "#include \"b.glsl\"\n");
    renderer.addFile("b.glsl", "#include \"a.glsl\"\n");
    addShader(renderer, "cycle.frag", "color = vec4(1);", "#include \"a.glsl\"");
    EXPECT_TRUE(mentions(text(renderer.check("cycle.frag")), {"b.glsl:1", "a.glsl"}));
    renderer.addFile("ping.json", R"({"steps": [{"use": "pong.json"}]})");
    renderer.addFile("pong.json", R"({"steps": [{"use": "ping.json"}]})");
    EXPECT_TRUE(mentions(text(renderer.check("ping.json")), {"error", "ping.json", "pong.json"}));
}

TEST_F(Diagnosis, ArraysOfBlocksAndSamplersAreRefused) {
    addShader(renderer, "block.frag", "color = lights[1].tint;", "uniform Light { vec4 tint; } lights[2];");
    EXPECT_TRUE(mentions(text(renderer.check("block.frag")), {"block.frag", "error", "'Light'"}));
    addShader(renderer, "array.frag", "color = texture(many[1], uv);", "uniform sampler2D many[2];");
    EXPECT_TRUE(mentions(text(renderer.check("array.frag")), {"array.frag", "error", "many"}));
}

TEST_F(Diagnosis, Warnings) {
    EXPECT_WARNING(
        R"({"targets": {"t": {}}, "steps": [@{"name": "waste", "copy": "input", "target": "t"}@, {"shader": "uv.frag"}]})",
        "waste");
    EXPECT_WARNING(inParam(R"(@"spare": {"type": "float"}@)"), "spare");
    EXPECT_WARNING(R"({"steps": [@{"shader": "uv.frag", "repeat": 3}@]})", "repeat");
    for (const char* fine : {R"({"steps": [{"shader": "uv.frag", "repeat": 3, "blend": "add"}]})",
                             R"({"params": {"on": {"type": "bool"}}, "steps": [{"shader": "uv.frag", "if": "on"}]})",
                             R"({"targets": {"g": {"scope": "chain"}}, "steps": [{"copy": "input", "target": "g"}]})"})
        EXPECT_EQ(text(check(fine)), "") << fine;
}

TEST_F(Diagnosis, EveryBuiltInIsFreeOfWarnings) {
    ASSERT_GE(builtinNames().size(), 2U);
    for (const std::string& name : builtinNames()) EXPECT_EQ(text(renderer.check(name)), "") << name;
}

TEST_F(Diagnosis, InputPastALimitIsRefused) {
    EXPECT_TRUE(isRefused("{}" + std::string(limits::textFileBytes, ' '), {"limit"}));
    EXPECT_TRUE(isRefused(std::string(100'000, '['), {"64"}));
    EXPECT_TRUE(isRefused(R"({"steps": [)" + repeated("0,", limits::jsonValues) + "0]}", {"200"}));
    EXPECT_TRUE(isRefused(R"({"views": [)" + repeated("{},", limits::views) + "{}]}", {"1024"}));
    EXPECT_TRUE(isRefused(inStep(R"({"copy": "input", "blend": "add", "repeat": 1025})"), {"1024"}));
    EXPECT_TRUE(isRefused(inStep(R"({"copy": "input", "blend": "add", "repeat": "width * 1e9"})"), {"1024"}));
    const std::string loop = R"({"repeat": 1024, "steps": [)";
    for (const char* innermost : {R"({"copy": "input", "blend": "add"})", R"({"copy": "input", "if": "width < 0"})"})
        EXPECT_TRUE(isRefused(R"({"steps": [)" + repeated(loop, 5) + innermost + repeated("]}", 6), {"16384"}));
    const char* sampled =
        R"({"targets": {"t": {$1}}, "steps": [{"shader": "uv.frag", "target": "t"}, {"copy": "$2"}]})";
    EXPECT_TRUE(isRefused(with(sampled, {R"("size": [16385, 1])", "t"}), {"16384"}));
    EXPECT_TRUE(isRefused(with(sampled, {R"("scale": 1e300)", "t"}), {"16384"}));
    EXPECT_TRUE(isRefused(with(sampled, {R"("layers": 257)", "t[0]"}), {"256"}));
    EXPECT_TRUE(isRefused(with(sampled, {R"("levels": 17)", "t[0]"}), {"16"}));
    EXPECT_TRUE(isRefused(R"({"params": {"p": {"type": "mat4", "length": 2000000000}}, "steps": []})", {"length"}));
    EXPECT_TRUE(
        isRefused(with(R"({"steps": [{"copy": "input", "if": "$1"}]})", {std::string(1'000'000, '(')}), {"error"}));
}

TEST_F(Diagnosis, NestingPastALimitIsRefused) {
    for (int i = 0; i < 40; ++i) {
        const std::string name = std::to_string(i);
        const std::string next = std::to_string(i + 1);
        renderer.addFile("deep" + name + ".glsl", i < 39 ? with("#include \"deep$1.glsl\"\n", {next}) : "");
        renderer.addFile("wide" + name + ".glsl",
                         i < 30 ? repeated(with("#include \"wide$1.glsl\"\n", {next}), 2) : "");
        renderer.addFile("deep" + name + ".json",
                         with(R"({"steps": [$1]})", {i < 39 ? with(R"({"use": "deep$1.json"})", {next}) : ""}));
        renderer.addFile("wide" + name + ".json",
                         R"({"steps": [)" + repeated(with(R"({"use": "wide$1.json"},)", {next}), i < 12 ? 8 : 0) +
                             R"({"copy": "input", "blend": "add"}]})");
    }
    addShader(renderer, "deep.frag", "color = vec4(1);", "#include \"deep0.glsl\"");
    addShader(renderer, "wide.frag", "color = vec4(1);", "#include \"wide0.glsl\"");
    EXPECT_TRUE(isRefused(R"({"steps": [{"shader": "deep.frag"}]})", {"32"}));
    EXPECT_TRUE(isRefused(R"({"steps": [{"shader": "wide.frag"}]})", {"1024"}));
    EXPECT_TRUE(isRefused(R"({"steps": [{"use": "deep0.json"}]})", {"16"}));
    EXPECT_TRUE(isRefused(R"({"steps": [{"use": "wide0.json"}]})", {"16384"}));
}

TEST_F(Diagnosis, WithNoContextItPlansForPlainOpenGl33AndCannotDraw) {
    renderer.addFile("fill.comp", "#version 430\nlayout(local_size_x = 1) in;\n"
                                  "layout(binding = 0, rgba16f) uniform writeonly image2D to;\n"
                                  "void main() { imageStore(to, ivec2(gl_GlobalInvocationID.xy), vec4(1)); }");
    renderer.addFile("either.json", R"({"techniques": [{"steps": [{"compute": "fill.comp"}]},
        {"steps": [{"name": "fallback", "shader": "uv.frag"}]}]})");
    EXPECT_EQ(plan("either.json").views.at(0).passes.at(0).steps.at(0), "either.fallback");
    EXPECT_REFUSED(renderer.renderFrame({.size = {4, 4}}), "GL");
    EXPECT_REFUSED(Renderer([](const char*) -> void* { return nullptr; }), "GL");
}

} // namespace
} // namespace lacquer::testing
