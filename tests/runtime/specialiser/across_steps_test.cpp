// What specialising learns from one step about another.

#include "workbench.hpp"

namespace lacquer::testing {
namespace {

using AcrossSteps = Workbench;

TEST_F(AcrossSteps, AConstantInAlphaSwitchesAWholeStepOff) {
    shader("first.frag", "color = vec4(texture(source, uv).rgb, uv.x < 0.5 ? gain : 1.0);", "uniform float gain;");
    shader("glow.frag", "color = curve(texture(source, uv));");
    shader("last.frag", "color = texture(source, uv) + texture(glow, uv.yx) * texture(source, vec2(0.25)).a;",
           "uniform sampler2D glow;");
    Use& effect = use(
        R"("params": {"gain": {"type": "float"}}, "targets": {"a": {"size": [12, 8]}, "glow": {"size": [6, 4]}}, "steps": [
        {"shader": "first.frag", "inputs": {"source": "noise"}, "target": "a"},
        {"shader": "glow.frag", "inputs": {"source": "a"}, "target": "glow"},
        {"shader": "last.frag", "inputs": {"source": "a", "glow": "glow"}}])");
    EXPECT_FALSE(planHas("fx.glow"));
    EXPECT_TRUE(keepsThePicture(0.01F));
    effect.set("gain", 0.5);
    EXPECT_TRUE(planHas("fx.glow"));
    EXPECT_TRUE(keepsThePicture(0.01F));
}

TEST_F(AcrossSteps, AParamStillPassesThroughAStepThatIsLeftAlone) {
    shader("first.frag", "color = vec4(vec3(fract(sin(dot(uv, vec2(12.9898, 78.233))) * 43758.5453)), gain);",
           "uniform float gain;");
    shader("last.frag", "color = uv.xyxy * texture(source, uv.yx).a;");
    Use& effect = use(R"("params": {"gain": {"type": "float", "default": 0.5}}, "targets": {"a": {}}, "steps": [
        {"shader": "first.frag", "target": "a"}, {"shader": "last.frag"}])");
    frame();
    effect.set("gain", 1);
    EXPECT_TRUE(keepsThePicture(2e-3F));
}

TEST_F(AcrossSteps, ABorderIsNotTakenForAConstant) {
    shader("first.frag", "color = vec4(texture(source, uv).rgb, 1.0);");
    shader("last.frag", "color = texture(source, uv * 1.2).aaaa;");
    use(R"("targets": {"a": {"size": [12, 8]}}, "steps": [{"shader": "first.frag", "inputs": {"source": "noise"}, "target": "a"},
        {"shader": "last.frag", "inputs": {"source": {"from": "a", "wrap": "border"}}}])");
    EXPECT_TRUE(keepsThePicture(0.01F));
}

TEST_F(AcrossSteps, AStepThatTurnsThePictureOverFusesWithTheOneBefore) {
    shader("first.frag", "color = texture(source, uv) * uv.y + 0.01 * gl_FragCoord.xyxy;");
    for (const std::string place : {"vec2(uv.x, 1.0 - uv.y)", "1.0 - uv"}) {
        shader("turn.frag", "color = texture(source, " + place + ");");
        use(R"("targets": {"a": {}}, "steps": [
            {"shader": "first.frag", "inputs": {"source": {"from": "noise", "filter": "nearest"}}, "target": "a"}, {"shader": "turn.frag"}])");
        EXPECT_TRUE(planHas("fx.first + fx.turn"));
        EXPECT_TRUE(keepsThePicture(2e-3F)) << place;
    }
}

TEST_F(AcrossSteps, AMipChainIsMadeOnlyIfATapLeavesItsFirstLevel) {
    shader("first.frag", "color = texture(source, uv);");
    shader("last.frag", "color = texture(source, uv * gain);", "uniform float gain;");
    const std::string keys = R"("params": {"gain": {"type": "float"}}, "targets": {"a": {"size": [64, 32]}}, "steps": [
        {"shader": "first.frag", "inputs": {"source": {"from": "noise", "filter": "nearest"}}, "target": "a"},
        {"shader": "last.frag", "inputs": {"source": {"from": "a", "mipmaps": true}}}])";
    for (const double gain : {0.9, 2.0}) {
        use(keys).set("gain", gain);
        EXPECT_EQ(static_cast<bool>(planHas("mipmaps")), gain > 1);
        EXPECT_TRUE(keepsThePicture(0.01F)) << gain;
    }
}

TEST_F(AcrossSteps, AStepThatReadsIntegersIsStillSplit) {
    renderer.addFile("count.frag", "out uvec4 count; void main() { count = uvec4(3u, 4000000000u, 0u, 0u); }");
    shader("last.frag",
           "uvec4 n = texelFetch(counts, ivec2(0), 0); color = curve(texture(source, uv)) * float(n.x + n.y % 7u);",
           "uniform usampler2D counts;");
    use(R"("targets": {"n": {"size": [1, 1], "format": "rgba32ui"}, "room": {"size": [64, 64]}}, "steps": [{"shader": "count.frag", "target": "n"},
        {"shader": "last.frag", "inputs": {"source": {"from": "noise", "filter": "nearest"}, "counts": "n"}}])");
    EXPECT_TRUE(planHas("for each source texel"));
    EXPECT_TRUE(keepsThePicture(2e-3F));
}

} // namespace
} // namespace lacquer::testing
