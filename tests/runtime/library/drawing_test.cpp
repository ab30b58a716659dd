// How one step draws: sampling, blending, masks, depth, stencil, vertex shaders and copies.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Drawing = Rig;
RUN_IN_EVERY_MODE(Drawing);

constexpr vec4 s{0.5, 0.25, 0.75, 0.375};
constexpr vec4 d{0.125, 0.625, 0.5, 0.875};
/// Draws `s` onto `d`, with more keys.
std::string onto(const std::string& keys) {
    return with(R"({"steps": [{"clear": [0.125, 0.625, 0.5, 0.875]},
        {"shader": "fill.frag", "uniforms": {"value": [0.5, 0.25, 0.75, 0.375]}, $1}]})",
                {keys});
}

TEST_P(Drawing, BlendsByName) {
    EXPECT_PICTURE(run(onto(R"("blend": "replace")")), s);
    EXPECT_PICTURE(run(onto(R"("blend": "add")")), s + d);
    EXPECT_PICTURE(run(onto(R"("blend": "multiply")")), s * d);
    EXPECT_PICTURE(run(onto(R"("blend": "alpha")")), vec4(glm::vec3(s) * s.a, s.a) + d * (1 - s.a));
}

TEST_P(Drawing, BlendsByEveryFactor) {
    const std::pair<const char*, vec4> factors[] = {
        {"zero", vec4(0)},        {"one", vec4(1)},
        {"src_color", s},         {"one_minus_src_color", 1.0F - s},
        {"dst_color", d},         {"one_minus_dst_color", 1.0F - d},
        {"src_alpha", vec4(s.a)}, {"one_minus_src_alpha", vec4(1 - s.a)},
        {"dst_alpha", vec4(d.a)}, {"one_minus_dst_alpha", vec4(1 - d.a)},
    };
    for (const auto& [name, factor] : factors)
        EXPECT_PICTURE(run(onto(with(R"("blend": {"color": ["$1", "one"], "alpha": ["one", "$1"]})", {name}))),
                       vec4(glm::vec3(s * factor + d), s.a + d.a * factor.a))
            << name;
}

TEST_P(Drawing, BlendsByEveryOperation) {
    const std::pair<const char*, vec4> operations[] = {{"add", s + d},
                                                       {"subtract", s - d},
                                                       {"reverse_subtract", d - s},
                                                       {"min", glm::min(s, d)},
                                                       {"max", glm::max(s, d)}};
    for (const auto& [name, right] : operations)
        EXPECT_PICTURE(run(onto(with(R"("blend": {"color": ["one", "one", "$1"]})", {name}))), right) << name;
}

TEST_P(Drawing, WritesOnlyItsChannels) {
    EXPECT_PICTURE(run(onto(R"("channels": "rgb")")), {s.r, s.g, s.b, d.a});
    EXPECT_PICTURE(run(onto(R"("channels": "ga", "blend": "add")")), {d.r, s.g + d.g, d.b, s.a + d.a});
    EXPECT_PICTURE(run(onto(R"("channels": "none")")), d);
}

TEST_P(Drawing, ClearsOnceBeforeItsRepeats) {
    EXPECT_PICTURE(run(onto(R"("clear": [1, "1 + 1", 0, 0], "blend": "add", "repeat": 3)")),
                   vec4(1, 2, 0, 0) + s * 3.0F);
}

TEST_P(Drawing, StaysInsideItsRect) {
    const auto inside = [](Pixel p) { return p.x >= 2 && p.x < 6 && p.y >= 3; };
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "uv.frag", "rect": [0.25, 0.5, "1 / 2", 0.5]}]})"),
                   [&](Pixel p) { return inside(p) ? vec4(p.u * 2 - 0.5, p.v * 2 - 1, 0, 1) : ramp(p); });
    EXPECT_PICTURE(run(R"({"steps": [{"clear": [1, 0, 0, 1], "rect": [0.25, 0.5, 0.5, 0.5]}]})"),
                   [&](Pixel p) { return inside(p) ? red : ramp(p); });
    view->onDraw("green", painting({green}));
    EXPECT_PICTURE(run(R"({"steps": [{"callback": "green", "rect": [0.25, 0.5, 0.5, 0.5]}]})"),
                   [&](Pixel p) { return inside(p) ? green : ramp(p); });
}

TEST_P(Drawing, FiltersAsAsked) {
    const char* stretch = R"({"targets": {"t": {"size": [2, 1]}}, "steps": [{"shader": "uv.frag", "target": "t"},
        {"shader": "copy.frag", "inputs": {"source": $1}}]})";
    const auto smooth = [](Pixel p) { return vec4(std::clamp(p.u, 0.25F, 0.75F), 0.5, 0, 1); };
    EXPECT_PICTURE(run(with(stretch, {R"("t")"})), smooth);
    EXPECT_PICTURE(run(with(stretch, {R"({"from": "t", "filter": "linear"})"})), smooth);
    EXPECT_PICTURE(run(with(stretch, {R"({"from": "t", "filter": "nearest"})"})),
                   [](Pixel p) { return vec4(p.x < 4 ? 0.25 : 0.75, 0.5, 0, 1); });
}

TEST_P(Drawing, FiltersBetweenLevelsOnlyIfLinear) {
    // Two shaders, as llvmpipe 22.3 at times goes on with a shader's last mip filter.
    shader("linear.frag", "color = textureLod(source, uv, 0.5);");
    shader("bilinear.frag", "color = textureLod(source, uv, 0.375);");
    const char* levels = R"({"targets": {"t": {"levels": 2}}, "steps": [{"copy": "input", "target": "t[0]"},
        {"shader": "$1.frag", "inputs": {"source": {"from": "t", "filter": "$1"}}}]})";
    EXPECT_PICTURE(run(with(levels, {"linear"})), [](Pixel p) { return ramp(p) * 0.5F; }, 0.01F);
    EXPECT_PICTURE(run(with(levels, {"bilinear"})), ramp);
}

TEST_P(Drawing, WrapsAsAsked) {
    shader("beyond.frag", "color = texture(source, uv + 1.0);");
    const auto wrapped = [&](const char* wrap) {
        return run(with(
            R"({"steps": [{"shader": "beyond.frag", "inputs": {"source": {"from": "input", "wrap": $1}}}]})", {wrap}));
    };
    EXPECT_PICTURE(wrapped(R"("clamp")"), ramp(pixelAt(7, 5, size)));
    EXPECT_PICTURE(wrapped(R"("repeat")"), ramp);
    EXPECT_PICTURE(wrapped(R"("mirror")"), [](Pixel p) { return vec4(1 - p.u, 1 - p.v, 0.25, 1); });
    EXPECT_PICTURE(wrapped(R"("border")"), nothing);
    EXPECT_PICTURE(wrapped(R"(["repeat", "mirror"])"), [](Pixel p) { return vec4(p.u, 1 - p.v, 0.25, 1); });
}

TEST_P(Drawing, CopiesAndStretches) {
    EXPECT_PICTURE(run(R"({"targets": {"t": {"scale": 0.5, "format": "rg32f"}},
        "steps": [{"copy": "input", "target": "t"}, {"copy": {"from": "t", "filter": "nearest"}}]})"),
                   [](Pixel p) {
                       const Pixel coarse = pixelAt(p.x / 2, p.y / 2, {4, 3});
                       return vec4(coarse.u, coarse.v, 0, 1);
                   });
}

TEST_P(Drawing, CopiesDepthToDepth) {
    view->onDraw("scene", painting({.color = red, .area = leftHalf, .z = -0.5}));
    view->onDraw("behind", painting({green}));
    EXPECT_PICTURE(run(R"({"targets": {"z": {"format": "depth32f"}},
        "steps": [{"copy": "scene.depth", "target": "z"}, {"callback": "behind", "depth": "z"}]})"),
                   [](Pixel p) { return p.x < 4 ? red : green; });
}

TEST_P(Drawing, SharesDepthOnlyWhereStepsSaySo) {
    view->onDraw("near", painting({.color = red, .area = leftHalf, .z = -0.5}));
    view->onDraw("far", painting({green}));
    const auto both = [&](const char* first, const char* second) {
        return run(with(R"({"targets": {"z": {"format": "depth24"}},
            "steps": [{"callback": "near" $1}, {"callback": "far" $2}]})",
                        {first, second}));
    };
    const char* shared = R"(, "depth": "z")";
    EXPECT_PICTURE(both(shared, shared), [](Pixel p) { return p.x < 4 ? red : green; });
    EXPECT_PICTURE(both("", ""), green);
    EXPECT_PICTURE(both(R"(, "depth": {"target": "z", "write": false})", shared), green);
    EXPECT_PICTURE(both(shared, R"(, "depth": {"target": "z", "clear": 1})"), green);
}

TEST_P(Drawing, GivesACallbackNoDepthIfItSaysFalse) {
    view->onDraw("both", [&](const DrawContext&) {
        host.paint({.color = red, .z = -0.5});
        host.paint({green});
    });
    EXPECT_PICTURE(run(R"({"steps": [{"callback": "both"}]})"), red);
    EXPECT_PICTURE(run(R"({"steps": [{"callback": "both", "depth": false}]})"), green);
}

// Whether each test passes for a value below, at and above the stored one.
constexpr std::pair<const char*, std::array<bool, 3>> comparisons[] = {
    {"never", {false, false, false}},       {"less", {true, false, false}},    {"equal", {false, true, false}},
    {"less_equal", {true, true, false}},    {"greater", {false, false, true}}, {"not_equal", {true, false, true}},
    {"greater_equal", {false, true, true}}, {"always", {true, true, true}},
};

TEST_P(Drawing, TestsDepthInEveryWay) {
    resize({3, 1});
    shader("slope.frag", "color = vec4(1); gl_FragDepth = 0.25 + 0.25 * floor(gl_FragCoord.x);");
    for (const auto& comparison : comparisons) {
        only(with(R"({"targets": {"z": {"format": "depth32f"}}, "steps": [{"shader": "slope.frag",
            "clear": [0, 0, 0, 0], "depth": {"target": "z", "clear": 0.5, "test": "$1"}}]})",
                  {comparison.first}));
        EXPECT_PICTURE(frame(), [&](Pixel p) { return vec4(comparison.second.at(p.x)); }) << comparison.first;
    }
}

TEST_P(Drawing, WritesDepthFromAQuadOnlyIfItSetsIt) {
    shader("slope.frag", "color = vec4(1); gl_FragDepth = uv.x;");
    const char* depthAfter = R"({"targets": {"z": {"format": "depth32f"}}, "steps": [
        {"shader": "$1.frag", "depth": {"target": "z", "clear": 0.5}},
        {"shader": "copy.frag", "inputs": {"source": "z"}}]})";
    EXPECT_PICTURE(run(with(depthAfter, {"slope"})), [](Pixel p) { return vec4(p.u, 0, 0, 1); });
    EXPECT_PICTURE(run(with(depthAfter, {"uv"})), {0.5, 0, 0, 1});
}

TEST_P(Drawing, PutsAQuadOnTheFarPlane) {
    view->onDraw("scene", [&](const DrawContext&) { host.paint({.color = red, .area = leftHalf}); });
    add(R"({"steps": [{"shader": "fill.frag", "uniforms": {"value": [0, 0, 1, 1]},
        "depth": {"target": "scene.depth", "test": "less_equal"}}]})");
    for (const bool reversed : {false, true}) {
        view->camera().reversedDepth = reversed;
        EXPECT_PICTURE(frame(), [](Pixel p) { return p.x < 4 ? red : blue; }) << reversed;
    }
}

TEST_P(Drawing, SamplesTheDepthThatItWrites) {
    view->onDraw("wall", painting({.area = leftHalf}));
    shader("halve.frag", "color = vec4(1); gl_FragDepth = 0.5 * texture(source, vec2(1.0 - uv.x, uv.y)).r;");
    EXPECT_PICTURE(run(R"({"targets": {"z": {"format": "depth32f"}}, "steps": [
        {"callback": "wall", "target": [], "depth": "z"},
        {"shader": "halve.frag", "inputs": {"source": "z"}, "depth": "z"},
        {"shader": "copy.frag", "inputs": {"source": "z"}}]})"),
                   [](Pixel p) { return vec4(p.x < 4 ? 0.5 : 0.25, 0, 0, 1); });
}

TEST_P(Drawing, TestsStencilInEveryWay) {
    resize({3, 1});
    for (const auto& comparison : comparisons) {
        only(with(R"({"targets": {"z": {"format": "depth24_stencil8"}}, "steps": [
            {"shader": "uv.frag", "channels": "none", "depth": "z", "stencil": {"pass": "increment"},
             "repeat": 3, "rect": [0, 0, "(index + 1) / 3", 1]},
            {"shader": "fill.frag", "uniforms": {"value": [1, 1, 1, 1]}, "clear": [0, 0, 0, 0], "depth": "z",
             "stencil": {"test": "$1", "reference": 2}}]})",
                  {comparison.first}));
        EXPECT_PICTURE(frame(), [&](Pixel p) { return vec4(comparison.second.at(p.x)); }) << comparison.first;
    }
}

TEST_P(Drawing, ChangesStencilInEveryWay) {
    view->onDraw("front", painting({}));
    view->onDraw("back", painting({.area = {1, -1, -1, 1}}));
    const struct {
        const char* keys;
        const char* right;
        const char* callback = "front";
        const char* depthTest = "always";
    } cases[] = {
        {R"("clear": 5, "pass": "keep")", "5"},
        {R"("clear": 5, "pass": "zero")", "0"},
        {R"("clear": 5, "pass": "replace", "reference": 9)", "9"},
        {R"("clear": 255, "pass": "increment")", "255"},
        {R"("clear": 255, "pass": "increment_wrap")", "0"},
        {R"("clear": 5, "pass": "decrement")", "4"},
        {R"("clear": 0, "pass": "decrement")", "0"},
        {R"("clear": 0, "pass": "decrement_wrap")", "255"},
        {R"("clear": 5, "pass": "invert")", "250"},
        {R"("clear": 21, "pass": "invert", "writeMask": 15)", "26"},
        {R"("clear": 5, "test": "equal", "reference": 1, "fail": "zero", "pass": "increment")", "0"},
        {R"("clear": 5, "test": "equal", "reference": 1, "readMask": 3, "fail": "zero", "pass": "increment")", "6"},
        {R"("clear": 5, "depthFail": "decrement", "pass": "increment")", "4", "front", "never"},
        {R"("clear": 5, "pass": "increment")", "6", "back"},
        {R"("clear": 5, "pass": "increment", "back": {"pass": "decrement"})", "6"},
        {R"("clear": 5, "pass": "increment", "back": {"pass": "decrement"})", "4", "back"},
        {R"("clear": 5, "test": "never", "back": {"fail": "invert"})", "250", "back"},
        {R"("clear": 5, "back": {"depthFail": "zero"})", "0", "back", "never"},
    };
    for (const auto& [keys, right, callback, depthTest] : cases) {
        only(with(R"({"targets": {"z": {"format": "depth32f_stencil8"}}, "steps": [
            {"callback": "$3", "target": [], "depth": {"target": "z", "test": "$4"}, "stencil": {$1}},
            {"shader": "fill.frag", "uniforms": {"value": [0, 1, 0, 1]}, "depth": "z",
             "stencil": {"test": "equal", "reference": $2}}]})",
                  {keys, right, callback, depthTest}));
        EXPECT_PICTURE(frame(), green) << keys << " on the " << callback;
    }
}

TEST_P(Drawing, TakesVaryingsFromItsVertexShader) {
    renderer->addFile("ray.vert", R"(#version 330 core
        in vec4 position; in vec2 texcoord; out vec3 ray; uniform float reach;
        void main() { gl_Position = position; ray = vec3(position.x * reach, texcoord.y, position.w); })");
    shader("ray.frag", "color = vec4(ray, uv.x);", "in vec3 ray;");
    add(R"({"steps": [{"vertex": "ray.vert", "shader": "ray.frag", "uniforms": {"reach": 3}},
        {"shader": "gain.frag", "uniforms": {"gain": 0.5}}]})");
    EXPECT_PICTURE(frame(), [](Pixel p) { return vec4((p.u * 2 - 1) * 3, p.v, 1, p.u) * 0.5F; });
    if (optimised()) {
        EXPECT_EQ(passes().size(), 1U);
    }
}

TEST_P(Drawing, MovesTheQuadWithItsVertexShader) {
    renderer->addFile("small.vert", R"(#version 330 core
        in vec2 position; in vec2 texcoord; out vec2 uv;
        void main() { gl_Position = vec4(position.x * 0.5, position.y, 0, 1); uv = texcoord.yx; })");
    EXPECT_PICTURE(run(R"({"steps": [{"vertex": "small.vert", "shader": "uv.frag"}, {"shader": "copy.frag"}]})"),
                   [](Pixel p) { return p.x >= 2 && p.x < 6 ? vec4(p.v, p.u * 2 - 0.5, 0, 1) : ramp(p); });
}

TEST_P(Drawing, DispatchesComputeWithBarriersBetweenSteps) {
    resize({10, 7});
    renderer->addFile("mirror.comp", R"(#version 430
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(binding = 1, r32f) uniform writeonly image2D column;
        layout(binding = 0, rgba16f) uniform image2D total;
        uniform sampler2D source; uniform float gain;
        void main() {
            ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(total);
            if (any(greaterThanEqual(p, size))) return;
            imageStore(total, p, imageLoad(total, p) + gain * texelFetch(source, ivec2(size.x - 1 - p.x, p.y), 0));
            imageStore(column, p, vec4(p.x));
        })");
    const char* dispatch = R"({"targets": {"total": {}, "column": {"format": "r32f"}}, "steps": [
        {"shader": "fill.frag", "uniforms": {"value": [0, 0, 1, 0]}, "target": "total"},
        {"compute": "mirror.comp", "inputs": {"source": "input"}, "uniforms": {"gain": "index + 1"}, "repeat": 2,
         "target": ["total", "column"] $1},
        {"shader": "sum.frag", "inputs": {"a": "total", "b": "column"}}]})";
    if (!GLAD_GL_VERSION_4_3) {
        EXPECT_REFUSED(add(with(dispatch, {""})), "cannot run on this device", "mirror", "OpenGL 4.3");
        EXPECT_PICTURE(run(R"({"targets": {"total": {}, "column": {"format": "r32f"}}, "techniques": [
            {"steps": [{"compute": "mirror.comp", "uniforms": {"gain": 1}, "target": ["total", "column"]}, {"copy": "total"}]},
            {"steps": [{"clear": [0, 1, 0, 1]}]}]})"),
                       green);
        return;
    }
    const auto whole = [](Pixel p) { return vec4(3 * (1 - p.u) + p.x, 3 * p.v, 1.75, 4); };
    EXPECT_PICTURE(run(with(dispatch, {""})), whole);
    EXPECT_PICTURE(run(with(dispatch, {R"(, "groups": [1, "height", 1])"})),
                   [&](Pixel p) { return p.x < 4 ? whole(p) : blue; });
}

TEST_P(Drawing, RefusesTooManyWorkGroupsInTheFrameThatAsksForThem) {
    renderer->addFile("paint.comp", R"(#version 430
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 0, rgba16f) uniform writeonly image2D to;
        void main() { imageStore(to, ivec2(gl_GlobalInvocationID.xy), vec4(0, 0, 1, 1)); })");
    addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}}, {green});
    Use& use = add(R"({"params": {"across": {"type": "int", "default": 1}}, "techniques": [
        {"steps": [{"compute": "paint.comp", "groups": ["across", "1 + time", 1]}]},
        {"steps": [{"clear": [0, 0, 1, 1]}]}]})");
    const auto right = [](Pixel p) { return p.x < 4 ? blue : green; };
    for (const auto& [across, time] : {std::pair{65536, 0}, {1, 65535}, {5000, 5000}}) {
        use.set("across", 1);
        EXPECT_PICTURE(frame(), right);
        use.set("across", across);
        if (GLAD_GL_VERSION_4_3)
            EXPECT_REFUSED(frame(time), "paint", "the limit is");
        else
            EXPECT_PICTURE(frame(time), right);
        EXPECT_EQ(host.read().at(7, 0), green);
    }
    use.set("across", 1);
    EXPECT_PICTURE(frame(), right);
}

TEST_P(Drawing, DispatchesQuadsOnlyWhereThePolicyAllows) {
    add(R"({"steps": [{"shader": "shift.frag"}, {"shader": "shift.frag"}, {"shader": "shift.frag"}]})");
    EXPECT_PICTURE(frame(), [&](Pixel p) { return ramp(pixelAt(std::min(p.x + 3, 7), p.y, size)); });
    EXPECT_EQ(glCalls().dispatches > 0, GetParam() == Mode::Compute && GLAD_GL_VERSION_4_3);
}

} // namespace
} // namespace lacquer::testing
