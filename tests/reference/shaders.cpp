#include "reference/shaders.hpp"

#include "reference/expression.hpp"
#include "reference/sampling.hpp"

#include <ranges>
#include <stdexcept>

namespace lacquer::reference {
namespace {

using glm::dvec2;
using In = const Invocation&;

// Twins of GLSL's own functions.

glm::dvec4 uniform(In in, const std::string& name) { return in.bindings.uniforms.at(name); }
double number(In in, const std::string& name) { return uniform(in, name).x; }
const Buffer& bufferOf(In in, const std::string& name) { return in.bindings.samplers.at(name).buffer; }
dvec2 textureSize(In in, const std::string& name) {
    return {bufferOf(in, name).shape.size.width, bufferOf(in, name).shape.size.height};
}

Color textureLod(In in, const std::string& name, dvec2 uv, double level, int layer = 0) {
    const auto& [buffer, sampling] = in.bindings.samplers.at(name);
    return tap(buffer.part(std::min(layer, buffer.shape.layers - 1),
                           std::clamp(static_cast<int>(level), 0, buffer.shape.textureLevels() - 1)),
               uv, sampling);
}

// Devices estimate the level of detail only roughly, so a shrunken texture gives anything between the nearest levels.
Color texture(In in, const std::string& name, dvec2 uv, double zoom = 1) {
    const dvec2 texels = in.uvPerPixel * textureSize(in, name) * zoom;
    const double level = std::log2(std::max(texels.x, texels.y));
    const Color finer = textureLod(in, name, uv, std::floor(level - 0.15));
    if (level < -0.15 || bufferOf(in, name).shape.levels == 1) return finer;
    const Color coarser = either(textureLod(in, name, uv, std::round(level)), textureLod(in, name, uv, level + 1.15));
    return withinSteps(either(finer, coarser), bufferOf(in, name).shape.format, 1);
}

// texelFetch at `min(pixel, textureSize - 1)`.
Color fetch(In in, const std::string& name, int layer = 0, int sample = 0) {
    const Surface& surface = bufferOf(in, name).part(layer);
    return surface.at(std::min(in.x, surface.size.width - 1), std::min(in.y, surface.size.height - 1), sample);
}

Color wholeParts(const Color& color) {
    return eachChannel([](Range x) { return Range(std::floor(x.low), std::floor(x.high)); }, color);
}

Color saturated(const Color& color) {
    return eachChannel([](Range x) { return clamped(x, 0, 1); }, color);
}

Color turned(const Color& c) { return {c[1], c[2], c[0], c[3]}; }

// What the shaders share. Each gets the lines whose names it uses, so that it declares only what it reads.
const std::vector<std::pair<std::string, std::string>> sharedLines{
    {"uv", "in vec2 uv;"},
    {"color", "layout(location = 0) out vec4 color;"},
    {"second", "layout(location = 1) out vec4 second;"},
    {"value", "uniform vec4 value;"},
    {"paint", "uniform vec4 paint;"},
    {"gain", "uniform float gain;"},
    {"level", "uniform float level;"},
    {"time", "uniform float time;"},
    {"deltaTime", "uniform float deltaTime;"},
    {"frame", "uniform int frame;"},
    {"layer", "uniform int layer;"},
    {"mode", "uniform int mode;"},
    {"historyValid", "uniform bool historyValid;"},
    {"resolution", "uniform vec2 resolution;"},
    {"texelSize", "uniform vec2 texelSize;"},
    {"source", "uniform sampler2D source;"},
    {"other", "uniform sampler2D other;"},
    {"pixel", "#define pixel ivec2(gl_FragCoord.xy)"},
    {"fetch", "#define fetch(from, last) texelFetch(from, min(pixel, last - 1), 0)"},
    {"tiles", "vec4 tiles(ivec2 p) { return vec4((p.xyxy * ivec4(3, 5, 1, 2) + p.yxyx) % 7) / 8.0 + 0.11; }"},
    {"finish", "vec4 finish(vec4 c) { return 0.75 * c + 0.25 * value; }"},
};

Color tiles(In in) {
    const glm::ivec4 cell = glm::ivec4(in.x * 3 + in.y, in.y * 5 + in.x, in.x + in.y, in.y * 2 + in.x) % 7;
    return glm::dvec4(cell) / 8.0 + 0.11;
}

Color finish(In in, const Color& c) { return computedInFloats(c * 0.75 + uniform(in, "value") * 0.25); }

std::string withSharedLines(std::string text, const std::string& version = "330 core") {
    for (const auto& [word, line] : std::views::reverse(sharedLines))
        if (mentions(text, word)) text = line + "\n" + text;
    return "#version " + version + "\n" + text + "\n";
}

Shader fragment(const std::string& name, const std::string& declarations, const std::string& body,
                std::function<void(In, Fragment&)> twin) {
    return {name + ".frag", withSharedLines(declarations + "\nvoid main() { " + body + " }"), std::move(twin)};
}

// A shader whose one output is `finish(formula)`.
Shader formula(const std::string& name, const std::string& declarations, const std::string& glsl, Color (*twin)(In)) {
    return fragment(name, declarations, "color = finish(" + glsl + ");",
                    [twin](In in, Fragment& out) { out.colors[0] = finish(in, twin(in)); });
}

// Its image is declared with one format, so there is one for each.
Shader compute(const std::string& format) {
    return {
        format + ".comp",
        withSharedLines("layout(local_size_x = 4, local_size_y = 4) in;\nlayout(binding = 0, " + format +
                            R"() uniform image2D image;
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(p, imageSize(image)))) return;
    imageStore(image, p, finish(0.5 * imageLoad(image, p) + 0.5 * texelFetch(source, min(p, textureSize(source, 0) - 1), 0)));
})",
                        "430"),
        [](In in, Fragment& out) { out.colors[0] = finish(in, fetch(in, "image") * 0.5 + fetch(in, "source") * 0.5); }};
}

// None of these amplifies what it reads, so that ranges stay narrow along a chain.
std::vector<Shader> allShaders() {
    return {
        // These read nothing.
        formula("tiles", "", "tiles(pixel) + 0.07 * float(layer)",
                [](In in) { return tiles(in) + 0.07 * number(in, "layer"); }),
        formula(
            "ramp", "", "vec4(uv, 1.4 * gain - 0.2, 1.0 - texelSize.x)",
            [](In in) { return Color(in.uv.x, in.uv.y, 1.4 * number(in, "gain") - 0.2, 1 - number(in, "texelSize")); }),
        formula("clock", "", "0.5 * tiles(pixel) + vec4(0.11 * time, 0.09 * float(frame), 0.2 * deltaTime, 0.3)",
                [](In in) {
                    return tiles(in) * 0.5 + Color(0.11 * number(in, "time"), 0.09 * number(in, "frame"),
                                                   0.2 * number(in, "deltaTime"), 0.3);
                }),
        // Dear enough for its result to be worth keeping.
        formula("costly",
                "vec4 stir(vec4 c) { return 0.4 * c.gbra * c.a + 0.2 * c * c + 0.3 * tiles(pixel); }\n"
                "vec4 stirOften(vec4 c) { for (int i = 0; i < 4; ++i) c = stir(stir(stir(c))); return c; }",
                "stirOften(vec4(gain))",
                [](In in) {
                    Color c = number(in, "gain");
                    for (int i = 0; i < 12; ++i) c = turned(c) * c[3] * 0.4 + c * c * 0.2 + tiles(in) * 0.3;
                    return c;
                }),

        // These read their own pixel, and so can fuse.
        formula("turn", "", "texture(source, uv).gbra", [](In in) { return turned(texture(in, "source", in.uv)); }),
        formula("stretch", "", "(0.7 + gain) * texture(source, uv) - 0.2",
                [](In in) { return texture(in, "source", in.uv) * (0.7 + number(in, "gain")) - 0.2; }),
        formula("tint", "", "texture(source, gl_FragCoord.xy / resolution) * paint + 0.1 * float(mode)",
                [](In in) {
                    const dvec2 place = (dvec2(in.x, in.y) + 0.5) / dvec2(uniform(in, "resolution"));
                    const double zoom = 1 / (number(in, "resolution") * in.uvPerPixel.x);
                    return texture(in, "source", place, zoom) * uniform(in, "paint") + 0.1 * number(in, "mode");
                }),
        formula("constant", "#if FLIP\n#define FLIPPED(c) (1.0 - c)\n#else\n#define FLIPPED(c) c\n#endif",
                "FLIPPED(fetch(source, textureSize(source, 0)))",
                [](In in) { return number(in, "FLIP") != 0 ? 1.0 - fetch(in, "source") : fetch(in, "source"); }),
        formula("mix", "", "0.5 * texture(source, uv) + 0.5 * texture(other, uv)",
                [](In in) { return texture(in, "source", in.uv) * 0.5 + texture(in, "other", in.uv) * 0.5; }),
        formula("trail", "", "historyValid ? texture(source, uv) : vec4(0.9, 0.1, 0.6, 1.0)",
                [](In in) {
                    return number(in, "historyValid") != 0 ? texture(in, "source", in.uv) : Color(0.9, 0.1, 0.6, 1);
                }),
        fragment("holes", "",
                 "vec4 c = texture(source, uv); if ((pixel.x + pixel.y / 2) % 3 == 0) discard; color = finish(c);",
                 [](In in, Fragment& out) {
                     out.discarded = (in.x + in.y / 2) % 3 == 0;
                     out.colors[0] = finish(in, texture(in, "source", in.uv));
                 }),
        fragment("split", "", "color = finish(texture(source, uv)); second = finish(1.0 - texture(source, uv).gbra);",
                 [](In in, Fragment& out) {
                     const Color c = texture(in, "source", in.uv);
                     out.colors = {finish(in, c), finish(in, 1.0 - turned(c))};
                 }),

        // These read elsewhere.
        formula("shift", "", "texture(source, uv + vec2(2.0, -1.0) / vec2(textureSize(source, 0)))",
                [](In in) { return texture(in, "source", in.uv + dvec2(2, -1) / textureSize(in, "source")); }),
        formula("blur", "", "0.5 * texture(source, uv - texelSize) + 0.5 * texture(source, uv + texelSize)",
                [](In in) {
                    const dvec2 step = uniform(in, "texelSize");
                    return texture(in, "source", in.uv - step) * 0.5 + texture(in, "source", in.uv + step) * 0.5;
                }),
        formula("warp", "", "texture(source, 1.3 * uv - 0.171)",
                [](In in) { return texture(in, "source", 1.3 * in.uv - 0.171, 1.3); }),
        // These do work that specialising moves into tables: for each texel, and for each column or row.
        formula(
            "soften",
            R"(vec4 curve(vec4 c) { c = clamp(c, 0.0, 1.0); for (int i = 0; i < 12; ++i) c = 0.25 * c * c + 0.5 * c + 0.01 * float(i); return c; }
vec4 around() {
    vec4 sum = vec4(0.0);
    for (int x = -1; x <= 1; ++x) for (int y = 0; y < 2; ++y) sum += curve(textureLod(source, uv + vec2(x, y) / vec2(textureSize(source, 0)), 0.0));
    return sum / 6.0;
})",
            "around()",
            [](In in) {
                Color sum;
                for (const dvec2 offset : {dvec2(-1, 0), {-1, 1}, {0, 0}, {0, 1}, {1, 0}, {1, 1}}) {
                    Color c = saturated(textureLod(in, "source", in.uv + offset / textureSize(in, "source"), 0));
                    for (int i = 0; i < 12; ++i) c = c * c * 0.25 + c * 0.5 + 0.01 * i;
                    sum = sum + c * (1 / 6.0);
                }
                return sum;
            }),
        formula("stripes",
                "float wave(float x) { for (int i = 0; i < 40; ++i) x = 0.99 * x + 0.002 * x * x; return x; }",
                "pixel.x % 3 == 1 ? vec4(wave(uv.y * gain)) : wave(uv.x) * textureLod(source, uv, 0.0)",
                [](In in) {
                    const auto wave = [](double x) {
                        for (int i = 0; i < 40; ++i) x = 0.99 * x + 0.002 * x * x;
                        return x;
                    };
                    return in.x % 3 == 1 ? Color(wave(in.uv.y * number(in, "gain")))
                                         : textureLod(in, "source", in.uv, 0) * wave(in.uv.x);
                }),

        // These read other kinds of texture.
        formula("level", "", "textureLod(source, uv, level)",
                [](In in) { return textureLod(in, "source", in.uv, number(in, "level")); }),
        formula("array", "uniform sampler2DArray slices;",
                "textureLod(slices, vec3(uv, (pixel.x + pixel.y) % 3), level)",
                [](In in) { return textureLod(in, "slices", in.uv, number(in, "level"), (in.x + in.y) % 3); }),
        // It aims at texels' centres, since a device may or may not filter across the faces' edges.
        formula("cube", R"(uniform samplerCube faces;
vec3 direction() {
    ivec2 side = textureSize(faces, 0);
    vec2 p = 2.0 * (vec2(min(pixel, side - 1)) + 0.5) / vec2(side) - 1.0;
    return vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),
                  vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1))[(pixel.x + pixel.y) % 6];
})",
                "textureLod(faces, direction(), 0.0)", [](In in) { return fetch(in, "faces", (in.x + in.y) % 6); }),
        formula("samples", "uniform sampler2DMS many;",
                "texelFetch(many, min(pixel, textureSize(many) - 1), pixel.x % 4)",
                [](In in) { return fetch(in, "many", 0, in.x % 4); }),
        formula("red", "", "vec4(vec3(texture(source, uv).r), 0.9)",
                [](In in) {
                    const Format format = bufferOf(in, "source").shape.format;
                    const Range red = withinSteps(texture(in, "source", in.uv), format, 1)[0];
                    return Color(red, red, red, 0.9);
                }),

        // Integers stay within 8 bits, because GL does not say what a narrower target makes of more.
        fragment("to_uint", "out uvec4 whole;", "whole = uvec4(250.0 * clamp(finish(texture(source, uv)), 0.0, 1.0));",
                 [](In in, Fragment& out) {
                     out.colors[0] = wholeParts(saturated(finish(in, texture(in, "source", in.uv))) * 250.0);
                 }),
        fragment("to_int", "out ivec4 whole;",
                 "whole = ivec4(250.0 * clamp(finish(texture(source, uv)), 0.0, 1.0)) - 125;",
                 [](In in, Fragment& out) {
                     out.colors[0] = wholeParts(saturated(finish(in, texture(in, "source", in.uv))) * 250.0) - 125.0;
                 }),
        formula("from_uint", "uniform usampler2D counts;", "vec4(fetch(counts, textureSize(counts, 0))) / 250.0",
                [](In in) { return fetch(in, "counts") * (1 / 250.0); }),
        formula("from_int", "uniform isampler2D counts;", "vec4(texture(counts, uv)) / 250.0 + 0.5",
                [](In in) { return texture(in, "counts", in.uv) * (1 / 250.0) + 0.5; }),

        // Its depths are odd multiples of 1/32, and so never close to one that is cleared to or painted.
        fragment("deep", "",
                 "color = finish(tiles(pixel)); gl_FragDepth = float((pixel.x * 5 + pixel.y * 3) % 16 * 2 + 1) / 32.0;",
                 [](In in, Fragment& out) {
                     out.colors[0] = finish(in, tiles(in));
                     out.depth = ((in.x * 5 + in.y * 3) % 16 * 2 + 1) / 32.0;
                 }),

        compute("rgba16f"),
        compute("rgba8"),
        compute("r32f"),
    };
}

VertexShader vertex(const std::string& name, const std::string& body, double depth, double zoom) {
    return {name + ".vert", "#version 330 core\nin vec4 position;\nin vec2 texcoord;\n" + body + "\n", depth, zoom};
}

template <class Kind>
const Kind& withText(const std::vector<Kind>& known, const std::string& glsl) {
    const auto found = std::ranges::find(known, glsl, &Kind::glsl);
    if (found == known.end()) throw std::invalid_argument("the reference has no twin of this shader:\n" + glsl);
    return *found;
}

} // namespace

const std::vector<Shader>& shaders() {
    static const std::vector<Shader> all = allShaders();
    return all;
}

const std::vector<VertexShader>& vertexShaders() {
    static const std::vector<VertexShader> all{
        vertex("plain", "void main() { gl_Position = position; }", 0.5, 1),
        vertex("zoom",
               "out vec2 uv;\nvoid main() { gl_Position = vec4(position.xy, -0.5, 1.0); uv = 0.83 * texcoord; }", 0.25,
               0.83),
    };
    return all;
}

const Shader& shaderWithText(const std::string& glsl) { return withText(shaders(), glsl); }
const VertexShader& vertexShaderWithText(const std::string& glsl) { return withText(vertexShaders(), glsl); }

void drawQuad(const Canvas& canvas, const Shader& shader, const Bindings& bindings, const VertexShader& vertex) {
    const dvec2 perPixel = vertex.zoom / dvec2(canvas.area.width, canvas.area.height);
    draw(canvas, [&](int x, int y) {
        Fragment out{.depth = vertex.depth};
        shader.twin({bindings, x, y, (dvec2(x - canvas.area.x, y - canvas.area.y) + 0.5) * perPixel, perPixel}, out);
        return out;
    });
}

} // namespace lacquer::reference
