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
