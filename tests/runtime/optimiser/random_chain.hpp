#pragma once

#include <lacquer/lacquer.hpp>

#include <algorithm>
#include <random>

namespace lacquer::testing {

/// Makes random compositors, as files in a renderer. Their shaders are continuous in what they read and never
/// amplify it, so that a difference in a last bit stays small.
class RandomChain {
public:
    RandomChain(Renderer& renderer, unsigned seed)
        : renderer_(renderer), random_(seed), prefix_("s" + std::to_string(seed) + "_") {}

    /// Gives its file's name.
    std::string compositor(bool nested = false) {
        std::vector<std::string> names{"input", "output"};
        std::string targets = R"("input": {"format": ")" + format() + R"("}, "output": {"format": ")" + format() +
                              "\"" + (chance(10) ? R"(, "history": true})" : "}");
        std::vector<std::string> readable = names;
        std::vector<std::string> fullSize = names;
        std::vector<std::string> mipmapped;
        for (int count = below(4); count-- > 0;) {
            const std::string name = "t" + std::to_string(count);
            const std::string shape =
                pick({"", "", "", "", R"("scale": 0.5, )", R"("scale": [1, 0.5], )", R"("size": [7, 5], )",
                      R"("levels": 2, )", R"("samples": 4, )", R"("scale": "gain", )"});
            const bool history = chance(20);
            targets += ", \"" + name + "\": {" + shape + R"("format": ")" + format() +
                       (history ? R"(", "history": true})" : "\"}");
            names.push_back(name);
            if (history) readable.push_back(name);
            if (shape.empty()) fullSize.push_back(name);
            if (shape.find("levels") != std::string::npos) mipmapped.push_back(name);
        }
        std::string steps;
        if (chance(20)) {
            targets += R"(, "table": {"format": ")" + format() + "\"}";
            steps = R"({"target": "table", "once": true, "shader": ")" + shader(false, false) + "\"}";
            readable.emplace_back("table");
        }
        for (int count = 1 + below(5); count-- > 0;) {
            const std::string target = count == 0 ? "output" : pick(names);
            steps += (steps.empty() ? "{" : ",\n{") + step(target, readable, fullSize, nested) + "}";
            readable.push_back(target);
            if (std::ranges::count(mipmapped, target) > 0 && chance(60)) steps += R"(, {"mipmaps": ")" + target + "\"}";
        }
        return file(".json", R"({"space": ")" + pick({"linear", "linear", "srgb"}) +
                                 R"(", "params": {"gain": {"type": "float", "default": 0.)" +
                                 std::to_string(5 + below(5)) + "}},\n\"targets\": {" + targets + "},\n\"steps\": [\n" +
                                 steps + "]}");
    }

    int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
    bool chance(int percent) { return below(100) < percent; }

    /// Every file so far, for a failure's message.
    std::string listing;

private:
    std::string pick(const std::vector<std::string>& choices) {
        return choices[below(static_cast<int>(choices.size()))];
    }

    std::string format() {
        return pick(
            {"rgba16f", "rgba16f", "rgba16f", "rgba8", "rgba8", "rgb8", "rg8", "r8", "r16f", "rg16f", "srgb8_alpha8"});
    }

    std::string file(const char* extension, const std::string& text) {
        std::string name = prefix_ + std::to_string(files_++) + extension;
        renderer_.addFile(name, text);
        listing += "--- " + name + "\n" + text + "\n";
        return name;
    }

    std::string tap(const std::string& sampler) {
        const std::string size = "vec2(textureSize(" + sampler + ", 0))";
        const std::string own = "texture(" + sampler + ", uv)";
        return pick({own, own, own, "read(" + sampler + ", uv)",
                     "texture(" + sampler + ", gl_FragCoord.xy / resolution)",
                     "texture(" + sampler + ", vec2(uv.x, 1.0 - (1.0 - uv.y)))",
                     "texelFetch(" + sampler + ", min(ivec2(gl_FragCoord.xy), textureSize(" + sampler + ", 0) - 1), 0)",
                     "texture(" + sampler + ", uv + vec2(2.0, -1.0) / " + size + ")",
                     "textureOffset(" + sampler + ", uv, ivec2(-1, 1))",
                     "texture(" + sampler + ", uv + vec2(0.37, 0.21) * texelSize)", "around(" + sampler + ")",
                     "texture(" + sampler + ", 1.0 - uv)"});
    }

    // Every shader has the same names, with other meanings.
    std::string shader(bool second, bool twoOutputs) {
        std::string text = "#version 330 core\nin vec2 uv;\nlayout(location = 0) out vec4 color;\n";
        if (twoOutputs) text += "layout(location = 1) out vec4 other;\n";
        text += "uniform sampler2D source, second;\nuniform vec2 resolution, texelSize;\nuniform float gain, time, "
                "amount = 0.0" +
                std::to_string(below(9)) + ";\n";
        text += "float total = 0.0;\nconst float weights[3] = float[](0.25, 0.5, 0.25);\n"
                "vec4 read(sampler2D from, vec2 at) { vec2 copy = at; total += 0.01; return texture(from, copy); }\n"
                "vec4 around(sampler2D from) { vec4 sum = vec4(0.0);\n"
                "  for (int i = -1; i < 2; ++i) sum += weights[i + 1] * texture(from, uv + vec2(i, 0) / resolution);\n "
                " return sum; }\n";
        text += "vec4 shade(vec4 c) { return " +
                pick({"c", "c.gbra", "vec4(0.9 * c.rgb, c.a)", "1.0 - 0.8 * c", "gain * c + amount",
                      "0.5 * c + 0.3 * uv.xyyx", "0.9 * c + 0.4", "0.9 * c - 0.1", "0.5 + 0.4 * sin(c + time)"}) +
                "; }\nvoid main() {\n";
        const bool discards = chance(15);
        if (discards) text += "  if ((int(gl_FragCoord.x) + int(gl_FragCoord.y) / 2) % 3 == 0) discard;\n";
        text += "  vec4 c = " + (chance(8) ? "vec4(uv, 0.3, 0.8)" : tap("source")) + ";\n";
        if (second) text += "  c = mix(c, " + tap("second") + ", 0.4);\n";
        if (twoOutputs) text += "  other = 0.7 * c.bgra;\n";
        if (!discards && chance(15)) text += "  c.r += 0.2 * " + pick({"dFdx(uv.x)", "dFdx(c.g)", "dFdy(c.b)"}) + ";\n";
        if (chance(15)) text += "  if (gl_FragCoord.y < 4.0) { color = 0.5 * c; return; }\n";
        return file(".frag", text + (chance(50) ? "  color = shade(c) + total;\n}\n" : "  color = shade(c);\n}\n"));
    }

    // A nearest tap that is not on a texel's centre could fall either way, so other sizes are always filtered.
    std::string input(const std::string& from) {
        return R"({"from": ")" + from + R"(", "wrap": ")" + pick({"clamp", "repeat", "mirror"}) + "\"}";
    }

    std::string step(const std::string& target, const std::vector<std::string>& readable,
                     const std::vector<std::string>& fullSize, bool nested) {
        std::string text = R"("target": ")" + target + "\"";
        const std::string control = pick({"", "", "", "", "", "", R"(, "repeat": 2)", R"(, "if": "gain > 0.65")",
                                          R"(, "if": "time > 0.5")", R"(, "repeat": "time")"});
        if (!nested && chance(8))
            return text + R"(, "use": ")" + compositor(true) + R"(", "inputs": {"source": ")" + pick(readable) + "\"}" +
                   control;
        if (chance(5)) return text + R"(, "clear": [0.2, 0.4, 0.6, 0.8])" + control;
        if (chance(10))
            text += R"(, "copy": )" + input(pick(readable));
        else {
            const std::string partner = pick(fullSize);
            const bool two =
                chance(25) && partner != target && std::count(fullSize.begin(), fullSize.end(), target) > 0;
            const bool second = chance(40);
            if (two) text = R"("target": [")" + target + R"(", ")" + partner + "\"]";
            const bool nearest = chance(20) && std::count(fullSize.begin(), fullSize.end(), target) > 0;
            text += R"(, "shader": ")" + shader(second, two) + R"(", "inputs": {"source": )" +
                    (nearest ? R"({"from": "input", "filter": "nearest"})"
                             : input(chance(60) ? readable.back() : pick(readable))) +
                    R"(, "second": )" + input(pick(readable)) + "}";
            if (!nearest && chance(10))
                text +=
                    R"(, "vertex": ")" +
                    file(".vert",
                         "#version 330 core\nin vec4 position;\nin vec2 texcoord;\nout vec2 uv;\nvoid main() { "
                         "gl_Position = position; uv = " +
                             pick({"texcoord", "position.xy * 0.5 + 0.5", "texcoord * 0.9", "texcoord * texcoord"}) +
                             "; }\n") +
                    "\"";
        }
        text += pick({"", "", "", "", "", R"(, "blend": "alpha")", R"(, "blend": "multiply")",
                      R"(, "blend": {"color": ["one", "one", "max"]})",
                      R"(, "blend": {"color": ["one_minus_dst_alpha", "src_color"], "alpha": ["zero", "one"]})",
                      R"(, "channels": "rb")", R"(, "blend": "add", "clear": [0.1, 0, 0.05, 0])"});
        if (chance(5) && text.find("nearest") == std::string::npos) text += R"(, "rect": [0.25, 0.1, 0.5, 0.7])";
        return text + control;
    }

    Renderer& renderer_;
    std::mt19937 random_;
    std::string prefix_;
    int files_ = 0;
};

} // namespace lacquer::testing
