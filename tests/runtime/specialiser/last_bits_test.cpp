// Shaders whose picture depends on the last bits of their arithmetic.

#include "workbench.hpp"

namespace lacquer::testing {
namespace {

using LastBits = Workbench;

TEST_F(LastBits, AHashIsLeftAlone) {
    filter("color = curve(texture(source, uv)) * fract(sin(dot(uv * gain, vec2(12.9898, 78.233))) * 43758.5453);",
           R"("filter": "nearest")", "uniform float gain;");
    EXPECT_TRUE(planHas("it makes noise out of rounding"));
    EXPECT_FALSE(planHas("folded"));
    EXPECT_TRUE(keepsThePicture(0));
}

constexpr const char* hash = "float hash(vec2 p) { return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453); }";

TEST_F(LastBits, AHashIsLeftAloneThoughItShowsOnlyAtTimes) {
    for (const std::string when : {"time > 5.0", "time < 0.5", "dot(c.rgb, vec3(1)) < 0.15", "c.r + c.g > 1.9"}) {
        filter("vec4 c = texture(source, uv); color = " + when + " ? vec4(hash(uv)) : curve(c);",
               R"("filter": "nearest")", std::string("uniform float time;") + hash);
        EXPECT_TRUE(planHas("noise out of rounding")) << when;
    }
}

TEST_F(LastBits, AHashOfAParamIsLeftToTheDevice) {
    filter("color = texture(source, uv) * hash(vec2(gain, 7.0));", R"("filter": "nearest")",
           std::string("uniform float gain;") + hash);
    EXPECT_FALSE(planHas("folded"));
    EXPECT_TRUE(keepsThePicture(0));
}

TEST_F(LastBits, EdgesThatRunAslantOrScrollKeepTheirSide) {
    target.resize({60, 60});
    for (const std::string phase : {"(uv.x - uv.y) * 5.0", "uv.y * 30.0 + 0.25 + time"}) {
        filter("color = vec4(step(0.5, fract(" + phase + ")));", R"("filter": "nearest")", "uniform float time;");
        EXPECT_TRUE(keepsThePicture(0)) << phase;
    }
}

TEST_F(LastBits, ASharpenerKeepsItsBilinearTaps) {
    target.resize({60, 8});
    filter(R"(vec2 side = vec2(1.0 / size.x, 0.0);
        color = 21.0 * texture(source, uv) - 10.0 * (texture(source, uv + side) + texture(source, uv - side));)",
           R"("filter": "linear")");
    EXPECT_TRUE(keepsThePicture(2e-3F));
}

TEST_F(LastBits, ASmoothstepWhoseEdgesMeetStaysTheSameStep) {
    for (const std::string edges : {"0.4, 0.4 + gain", "0.4 + gain, 0.4"}) {
        filter("color = texture(source, uv) * smoothstep(" + edges + ", length(uv - 0.5));", R"("filter": "nearest")",
               "uniform float gain;")
            .set("gain", 0);
        EXPECT_TRUE(keepsThePicture()) << edges;
    }
}

TEST_F(LastBits, ColumnsOnTheEdgeOfATexelTakeTheSameSide) {
    target.resize({18, 12}); // Every third column and row is on an edge.
    filter("color = curve(texture(source, uv));");
    EXPECT_TRUE(planHas("the rounding of its coordinates"));
    EXPECT_TRUE(keepsThePicture());
}

// Whichever texel such a column takes, its fraction must go with it, and then the picture has no seam.
TEST_F(LastBits, AnIndexAndItsFractionComeFromOneComputation) {
    renderer.addFile(
        "step.vert",
        "in vec4 position; in vec2 texcoord; out vec2 uv; void main() { uv = texcoord; gl_Position = position; }");
    shader("step.frag", R"(vec2 at = uv * size - 0.5, first = (floor(at) + 0.5) / size;
        color = mix(curve(texture(source, first)), curve(texture(source, first + vec2(1.0 / size.x, 0.0))), fract(at.x));)");
    target.resize({60, 32});
    use(R"("steps": [{"shader": "step.frag", "vertex": "step.vert", "clear": [0, 0, 0, 0],
                      "inputs": {"source": {"from": "noise", "filter": "nearest"}}}])");
    EXPECT_TRUE(planHas("for each"));
    EXPECT_TRUE(keepsThePicture(2e-3F));
}

TEST_F(LastBits, WhatABranchAvoidsStaysOutOfThePicture) {
    filter("vec4 c = texture(source, uv); color = c.r > 0.5 ? sqrt(c.rrrr - 0.5) / (c.r - 0.4) : curve(c);");
    EXPECT_TRUE(keepsThePicture());
}

TEST_F(LastBits, AVertexShadersFloorAppliesOnlyAtTheCorners) {
    renderer.addFile("step.vert", R"(in vec4 position; in vec2 texcoord; out vec2 uv;
        void main() { uv = clamp(floor(texcoord * 2.5) * 0.7, 0.1, 1.2) + 0.2 * texcoord.x * texcoord.y; gl_Position = position; })");
    shader("step.frag", "color = curve(uv.xyxy);");
    use(R"("steps": [{"shader": "step.frag", "vertex": "step.vert", "clear": [0, 0, 0, 0]}])");
    EXPECT_TRUE(planHas("fx.step + "));
    EXPECT_TRUE(keepsThePicture(2e-3F));
}

} // namespace
} // namespace lacquer::testing
