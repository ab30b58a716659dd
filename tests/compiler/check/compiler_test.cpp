// Expressions, the front end, and the proofs about GLSL. None needs a GL context.

#include "glsl/front_end.hpp"
#include "model/expression_parser.hpp"
#include "shader/analysis.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>
#include <lacquer/lacquer.hpp>

#include <gtest/gtest.h>

namespace lacquer {
namespace {

using shader::Access;

double evaluate(const char* text, Diagnostics& diagnostics) {
    const std::array<double, 4> variables{640, 360, 0.5, 0};
    return model::parseExpression(text, {}, diagnostics)(variables, 3);
}

TEST(Expression, HasTheDocumentedOperatorsAndFunctions) {
    const std::vector<std::pair<const char*, double>> cases{{"width / height * 9", 16},
                                                            {"7 % 4 + index", 6},
                                                            {"2 * 7 % 4", 2},
                                                            {"-7 % 4", -3},
                                                            {"!0 + !time", 1},
                                                            {"time && 0.25", 1},
                                                            {"0.5 || false", 1},
                                                            {"!(index != 3)", 1},
                                                            {"!index == 0", 1},
                                                            {"index >= 3 ? 10 : 20", 10},
                                                            {"min(4, 2, 3) - -1", 3},
                                                            {"floor(-time)", -1},
                                                            {"round(2.5)", 3},
                                                            {"ceil(time)", 1},
                                                            {"pow(2, log2(8))", 8},
                                                            {"sqrt(abs(-16))", 4},
                                                            {"sin(0) + cos(0)", 1},
                                                            {"1e2 + .5", 100.5},
                                                            {"true + true", 2},
                                                            {"1 < 2 == 1", 1},
                                                            {"!!index", 1},
                                                            {"2 * -!0", -2},
                                                            {" 1\t+ 1 ", 2}};
    for (const auto& [text, expected] : cases) {
        Diagnostics diagnostics;
        EXPECT_DOUBLE_EQ(evaluate(text, diagnostics), expected) << text;
        EXPECT_TRUE(diagnostics.empty()) << text << ": " << diagnostics[0].message;
    }
}

TEST(Expression, SaysWhatIsWrong) {
    const std::vector<std::pair<const char*, const char*>> cases{{"time = 1", "cannot assign"},
                                                                 {"widht", "did you mean 'width'"},
                                                                 {"flor(1)", "did you mean 'floor'"},
                                                                 {"2 ^ 3", "pow"},
                                                                 {"0,5", "decimal point"},
                                                                 {"1 +", "end of expression"},
                                                                 {"(1", "parenthesis"}};
    for (const auto& [text, expected] : cases) {
        Diagnostics diagnostics;
        evaluate(text, diagnostics);
        ASSERT_EQ(diagnostics.size(), 1U) << text;
        EXPECT_NE(diagnostics[0].message.find(expected), std::string::npos) << diagnostics[0].message;
    }
}

TEST(Json, KnowsTheLineAndColumnOfEachValueInCharacters) {
    Diagnostics diagnostics;
    const Json json = parseJson("\xEF\xBB\xBF// 注\r\n{\"名\": [1,22/* , */, true],\r\n \"b\": 3}", "f", diagnostics);
    EXPECT_EQ(json.items[0].items[1].where, (Location{"f", 2, 10}));
    EXPECT_EQ(json.items[0].items[2].where, (Location{"f", 2, 21}));
    EXPECT_EQ(json.items[1].key.where, (Location{"f", 3, 2}));
}

std::shared_ptr<const shader::Module> compile(const std::string& text, shader::Stage stage) {
    format::Sources sources(nullptr);
    const shader::Compiled compiled = shader::compile({"test", text}, stage, "", sources);
    if (!compiled.module) throw Error(compiled.diagnostics);
    return compiled.module;
}

shader::Analysis analyse(const std::string& main, const std::string& vertex = {}) {
    const auto module = compile(
        "in vec2 uv; out vec4 c; uniform sampler2D s; uniform vec2 resolution; uniform int n; uniform float f;\n"
        "vec4 at(sampler2D t, vec2 p) { if (f > 1.0) return vec4(0); return texture(t, p); }\n"
        "void main() { vec2 size = vec2(textureSize(s, 0)); c = vec4(0); " +
            main + " }",
        shader::Stage::Fragment);
    const auto vertices =
        vertex.empty() ? nullptr
                       : compile("in vec4 position; in vec2 texcoord; out vec2 uv; void main() { " + vertex + " }",
                                 shader::Stage::Vertex);
    shader::Assumptions assumptions{{true}};
    for (const shader::Uniform& uniform : module->uniforms)
        assumptions.uniforms.push_back(uniform.name == "resolution" ? shader::Meaning::Resolution
                                                                    : shader::Meaning::Unknown);
    return shader::analyse(*module, vertices.get(), assumptions);
}

TEST(FrontEnd, TakesAMacroOfSeveralLinesAndAnUpperCaseExtension) {
    Renderer renderer{Loader{}};
    renderer.addFile("FX.FRAG",
                     "#version 330 core\n#define RED \\\r\n vec4(1, 0, 0, 1)\nout vec4 c; void main() { c = RED; }");
    EXPECT_EQ(renderer.check("FX.FRAG"), Diagnostics{});
}

TEST(FrontEnd, NamesWhatItRefuses) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"out vec4 c; vec4 missing(); void main() { c = missing(); }", "missing"},
        {"layout(origin_upper_left) in vec4 gl_FragCoord; out vec4 c; void main() { c = gl_FragCoord; }",
         "bottom left"},
        {"layout(pixel_center_integer) in vec4 gl_FragCoord; out vec4 c; void main() { c = gl_FragCoord; }",
         "bottom left"}};
    for (const auto& [text, expected] : cases) {
        Renderer renderer{Loader{}};
        renderer.addFile("a.frag", text);
        EXPECT_NE(std::string(Error(renderer.check("a.frag")).what()).find(expected), std::string::npos) << text;
    }
}

TEST(FrontEnd, OrdersOutputsByLocationAndThenByDeclaration) {
    const auto module = compile("#define OUT(name) out vec4 name;\n#if 0\nout vec4 c;\n#endif\n"
                                "float f(float b) { float c = b; return c; } // c b\n"
                                "OUT(a) out vec4 b, c; void main() { c = b = a = vec4(f(1.0)); }",
                                shader::Stage::Fragment);
    EXPECT_EQ(namesOf(module->ports), (std::vector<std::string>{"a", "b", "c"}));
    const auto located =
        compile("layout(location = 1) out vec4 a; layout(location = 0) out vec4 b; void main() { b = a = vec4(1); }",
                shader::Stage::Fragment);
    EXPECT_EQ(namesOf(located->ports), (std::vector<std::string>{"b", "a"}));
}

std::string repeated(std::string_view text, int count) {
    std::string result;
    while (count-- > 0) result += text;
    return result;
}

std::string errorsIn(const std::string& declarations, const std::string& value) {
    Renderer renderer{Loader{}};
    renderer.addFile("a.frag",
                     "in vec2 uv; out vec4 c;\n" + declarations + "\nvoid main() { c = vec4(" + value + "); }");
    return Error(renderer.check("a.frag")).what();
}

TEST(FrontEnd, RefusesAnExpressionThatWouldOverflowTheStack) {
    constexpr int many = 100'000;
    const std::string refusal = "error: an expression has more than 1024 operators";
    for (const std::string& value : {repeated("uv.x + ", many) + "1.0", "(" + repeated("1.0, ", many) + "1.0)",
                                     "uv" + repeated(".yx", many) + ", uv",
                                     repeated("(", 100) + "uv.x" + repeated(repeated(" * c[0]", 400) + ")", 100)})
        EXPECT_TRUE(errorsIn("", value).starts_with("a.frag:3: " + refusal)) << value.substr(0, 40);
    EXPECT_TRUE(errorsIn("#if " + repeated("(", many) + "1" + repeated(")", many) + "\n#endif", "0")
                    .starts_with("a.frag:2: " + refusal));
}

TEST(FrontEnd, TakesLongTablesCommentsAndSums) {
    EXPECT_EQ(errorsIn("const float table[] = float[](" + repeated("-1.e-3, ", 5000) + "0.0);", "table[int(uv.x)]"),
              "");
    EXPECT_EQ(errorsIn("/*" + repeated("*", 5000) + "*/ //" + repeated("-", 5000),
                       repeated("sin(uv.x * 2.0) + ", 500) + "1.0"),
              "");
}

TEST(Proofs, FindReadsOfTheOwnPixel) {
    for (const char* main :
         {"c = texture(s, uv);", "vec2 p = uv; vec2 q = p.yx; c = at(s, q.yx);",
          "c = texelFetch(s, ivec2(gl_FragCoord.xy), 0);", "c = texture(s, gl_FragCoord.xy / resolution);",
          "c = texelFetch(s, ivec2(uv * size), 0);", "c = textureLod(s, 1.0 - (1.0 - uv), 0.0);",
          "for (int i = 0; i < n; ++i) c += texture(s, uv);", "c = texture(s, clamp(fract(uv), 0.0, 1.0));",
          "c = texture(s, (floor(uv * size) + 0.5) / size);", "c = texture(s, mat2(1.0) * uv);",
          "c = texture(s, mod(uv, 1.0));",
          "c = texelFetch(s, clamp(ivec2(gl_FragCoord.xy), ivec2(0), textureSize(s, 0) - 1), 0);"})
        EXPECT_EQ(analyse(main).access[0], Access::OwnPixel) << main;
}

TEST(Proofs, FindTapsOnTexelCentres) {
    for (const char* main : {"c = texture(s, uv + vec2(1, -2) / size);",
                             "for (int i = -n; i <= n; ++i) c += texture(s, uv + float(i) / resolution);",
                             "for (float x = -2.0; x <= 2.0; x += 1.0) c += texture(s, uv + x / size);",
                             "c = textureOffset(s, uv, ivec2(1, 0));",
                             "vec2 p = uv; for (int i = 0; i < n; ++i) { p.x += 1.0 / size.x; c += at(s, p); }",
                             "c = texture(s, vec2(uv.x, 1.0 - uv.y));",
                             "const vec2 k[2] = vec2[](vec2(1, 0), vec2(-3, 2)); c = texture(s, uv + k[n] / size);",
                             "c = texture(s, uv + floor(f) / size);", "c = texelFetch(s, ivec2(gl_FragCoord.yx), 0);",
                             "c = texelFetch(s, ivec2(gl_FragCoord.xy) / 2, 0);", "c = texture(s, uv + 1.0);"})
        EXPECT_EQ(analyse(main).access[0], Access::TexelCentres) << main;
}

TEST(Proofs, ClaimNothingElse) {
    for (const char* main :
         {"c = texture(s, uv.yx);", "c = texture(s, uv + 0.5 / size);", "c = texture(s, uv + f / size);",
          "c = texture(s, uv * 1.001);", "c = texture(s, uv + 0.00001);", "c = texture(s, uv + 1.0 / size.yx);",
          "c = texture(s, vec2(0.5));", "c = texture(s, clamp(uv, 0.01, 1.0));",
          "for (float x = 0.0; x < 2.0; x += 0.5) c += texture(s, uv + x / size);",
          "c = texture(s, f > 0.0 ? uv : uv * 0.5);",
          "vec2 p = uv; for (int i = 0; i < n; ++i) { c += texture(s, p); p *= 0.5; }",
          "c = texture(s, floor(uv * size) / size);",
          "const vec2 k[2] = vec2[](vec2(1, 0), vec2(1.5, 2)); c = texture(s, uv + k[n] / size);",
          "c = textureProj(s, vec3(uv, 2));", "vec2 p = uv; modf(size * 0.3, p); c = texture(s, p);",
          "c = texture(s, uv + vec2(n) * 1e-8);"})
        EXPECT_EQ(analyse(main).access[0], Access::Anywhere) << main;
}

TEST(Proofs, GoThroughVertexShadersThatLeaveTheQuadAlone) {
    const std::string read = "c = texture(s, uv);";
    EXPECT_EQ(analyse(read, "gl_Position = mat4(1.0) * position; uv = position.xy * 0.5 + 0.5;").access[0],
              Access::OwnPixel);
    EXPECT_EQ(
        analyse("c = texture(s, vec2(uv.x, 1.0 - uv.y));", "gl_Position = position; uv = texcoord; uv.y = 1.0 - uv.y;")
            .access[0],
        Access::OwnPixel);
    EXPECT_TRUE(analyse(read, "gl_Position = position; uv = texcoord * 0.3;").plainQuad);
    EXPECT_FALSE(analyse(read, "gl_Position = position; uv = texcoord * texcoord;").plainQuad);
    EXPECT_FALSE(analyse(read, "gl_Position = position; uv = clamp(texcoord, 0.0, 1.0) * sign(position.x);").plainQuad);
    EXPECT_FALSE(analyse(read, "gl_Position = vec4(0.5 * position.xy, 0, 1); uv = texcoord;").plainQuad);
}

} // namespace
} // namespace lacquer
