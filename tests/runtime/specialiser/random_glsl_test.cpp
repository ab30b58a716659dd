// Random GLSL with branches, loops, calls and arrays: flat code must give what the driver makes of the general program.

#include "reference/random/dice.hpp"
#include "workbench.hpp"

#include <cstdlib>

namespace lacquer::testing {
namespace {

/// Writes statements over `vec4 a, b, list[3]` and `int n`. Values stay small, and conditions stay clear of rounding.
class GlslWriter {
public:
    explicit GlslWriter(unsigned seed) : dice_(seed) {}

    std::string functions() {
        std::string text = "uniform float gain;\n";
        for (; functions_ < 2; ++functions_) {
            text += "vec4 f" + std::to_string(functions_) + "(vec4 a, inout vec4 b, sampler2D source) {\n" + locals;
            text += block(2, "return a;", false) + "return a + list[n % 3];\n}\n";
        }
        return text;
    }

    std::string body() {
        return std::string("vec4 a = uv.xyxy, b = texture(source, uv);\n") + locals +
               block(3, "color = a + b; return;", false) + "color = a + b + list[n % 3] + uv.x;";
    }

private:
    static constexpr const char* locals = "vec4 list[3] = vec4[](a, b, vec4(0.5)); int n = int(gl_FragCoord.x);\n";

    // Each `$` becomes a value, each `?` a condition, and each `#` a small whole number.
    std::string filled(std::string_view pattern, int depth) {
        std::string text;
        for (const char letter : pattern) {
            if (letter == '$')
                text += value(depth - 1);
            else if (letter == '?')
                text += condition();
            else if (letter == '#')
                text += std::to_string(dice_.below(3));
            else
                text += letter;
        }
        return text;
    }

    std::string value(int depth) {
        if (depth <= 0)
            return filled(
                dice_.pick({"a", "b", "list[#]", "list[n % 3]", "uv.xxxx", "uv.yyyy", "vec4(gain)", "vec4(0.#5)",
                            "texture(source, uv + vec2(#, -#) / size)", "textureOffset(source, uv, ivec2(-#, #))",
                            "texelFetch(source, ivec2(uv * 4.0) + ivec2(#, #), 0)"}),
                0);
        return filled(
            dice_.pick({"($ + $) * 0.5", "($ - $) * 0.5", "$ * $", "min($, $)", "max($, $)", "mix($, $, 0.3)",
                        "($).wzxy", "sin($)", "curve(clamp($, -1.0, 1.0))", "smoothstep(-1.0, 1.0, $)",
                        "vec4(dot($, $) * 0.25)", "vec4(mat2($) * ($).xy * 0.5, ($).zw)", "normalize(abs($) + 0.1)",
                        "vec4(cross(($).xyz, ($).xyz) * 0.5, 1.0)", "mix($, $, bvec4(?, ?, true, false))"}),
            depth);
    }

    std::string condition() {
        return filled(dice_.pick({"n % 3 == #", "(n >> # & 1) != 0", "int(gl_FragCoord.y) % 4 < #", "gain > 0.5",
                                  "gain < 0.5", "texture(source, uv + vec2(#) / size).g > 0.5", "uv.x > 0.4#1"}),
                      0);
    }

    std::string nested(int depth, const std::string& leave, bool inLoop) {
        const int kind = dice_.below(4);
        const bool loops = kind == 2;
        const std::string first = block(depth - 1, leave, inLoop || loops);
        if (loops) return "for (float i = 0.0; i < 1.2; i += 0.5) { a.x += 0.1 * i;\n" + first + "}\n";
        const std::string second = block(depth - 1, leave, inLoop);
        if (kind == 3)
            return "switch (n % 4) { case 0: a = b; case 2:\n" + first + "break; default:\n" + second + "}\n";
        return "if (" + condition() + ") {\n" + first + "} else {\n" + second + "}\n";
    }

    std::string statement(int depth, const std::string& leave, bool inLoop) {
        if (depth > 0 && dice_.chance(35)) return nested(depth, leave, inLoop);
        if (dice_.chance(12)) return "if (" + condition() + ") { " + (inLoop ? "continue;" : leave) + " }\n";
        if (functions_ > 0 && depth > 1 && dice_.chance(30))
            return "a = 0.5 * f" + std::to_string(dice_.below(functions_)) + "(a, b, source);\n";
        return filled(dice_.pick({"a = $;\n", "b = $;\n", "b.zx = ($).xy;\n", "list[n % 3] = $;\n",
                                  "a[n % 4] = ($).y;\n", "n += #;\n"}),
                      3);
    }

    std::string block(int depth, const std::string& leave, bool inLoop) {
        std::string text;
        for (int count = depth + 1; count > 0; --count) text += statement(depth, leave, inLoop);
        return text;
    }

    reference::Dice dice_;
    int functions_ = 0;
};

using RandomGlsl = Workbench;

TEST_F(RandomGlsl, FlatCodeGivesWhatTheDriverDoes) {
    const char* const given = std::getenv("LACQUER_SEEDS"); // NOLINT(concurrency-mt-unsafe)
    const int seeds = given ? std::stoi(given) : 4;
    int split = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
        GlslWriter writer(seed);
        const std::string functions = writer.functions();
        const std::string body = writer.body();
        const std::array<std::string, 4> wraps{"clamp", "repeat", "mirror", "border"};
        filter(body, R"("filter": "nearest", "wrap": ")" + wraps[seed % 4] + "\"", functions);
        ASSERT_TRUE(keepsThePicture(1e-3F)) << "seed " << seed << "\n" << functions << body;
        split += planHas("for each") ? 1 : 0;
    }
    EXPECT_GE(split, seeds / 2);
}

} // namespace
} // namespace lacquer::testing
