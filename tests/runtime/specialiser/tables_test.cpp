// Each rate at which a table can hold a shader's work.

#include "workbench.hpp"

namespace lacquer::testing {
namespace {

using Tables = Workbench;

constexpr const char* crossOfCurves = R"(color = vec4(0.0);
    for (int x = -2; x <= 2; ++x) for (int y = -1; y <= 1; ++y)
        color += curve(texture(source, uv + vec2(x, y) / size)) * (uv.x * uv.y + 0.1 * float(x * y));)";

TEST_F(Tables, AFunctionOfOneTexelIsComputedOnceForEachWithEveryWrapMode) {
    for (const std::string wrap : {"clamp", "repeat", "mirror", "border"}) {
        filter(crossOfCurves, R"("filter": "nearest", "wrap": ")" + wrap + "\"");
        EXPECT_TRUE(planHas("for each source texel")) << wrap;
        EXPECT_TRUE(keepsThePicture()) << wrap;
    }
}

TEST_F(Tables, OfBooleansGiveWayWhenTheyDoNotFit) {
    shader("step.frag", R"(vec2 f = fract(uv * size); bool odd = false;
        for (int x = -2; x <= 2; ++x) {
            vec2 at = uv + vec2(x, 0) / size;
            bool rises = curve(texture(source, at)).r < curve(texture(source, at + 1.0 / size)).r;
            odd = odd != (rises && f.x + f.y > 0.31 * float(x + 3));
        }
        color = vec4(odd);)");
    for (const std::string room : {"[12, 8]", "[13, 8]", "[32, 32]"}) {
        use(R"("targets": {"room": {"format": "rgba8", "size": )" + room + R"(}},
            "steps": [{"shader": "step.frag", "inputs": {"source": {"from": "noise", "filter": "nearest"}}}])");
        EXPECT_TRUE(keepsThePicture()) << room;
    }
    EXPECT_TRUE(planHas("for each source texel"));
}

TEST_F(Tables, BothFiltersThatMixTexelsStillDo) {
    for (const std::string filter : {"linear", "bilinear"}) {
        this->filter("color = texture(source, uv);", R"("filter": ")" + filter + "\"");
        EXPECT_TRUE(keepsThePicture(2.0F / 255)) << filter;
    }
}

TEST_F(Tables, AWarpedTapFindsTheBorderFarOutside) {
    filter("color = curve(curve(texture(source, (uv - 0.5) * (1.0 + 3.0 * dot(uv, uv)) + 0.503)));",
           R"("filter": "nearest", "wrap": "border")");
    EXPECT_TRUE(planHas("for each source texel"));
    EXPECT_TRUE(keepsThePicture(1e-4F, 0.002));
}

TEST_F(Tables, ColumnsAndRowsAreKeptUntilAParamChanges) {
    Use& effect = filter(
        "color = curve(curve(uv.xxxx * gain + vec4(0, 0.1, 0.2, 0.3))) * curve(curve(uv.yyyy)) * texture(source, uv);",
        R"("filter": "nearest")", "uniform float gain;");
    EXPECT_TRUE(planHas("for each column"));
    EXPECT_TRUE(planHas("for each row"));
    for (const double gain : {0.75, 0.25, 0.5}) {
        effect.set("gain", gain);
        EXPECT_TRUE(keepsThePicture()) << gain;
    }
    frame();
    EXPECT_EQ(renderer.stats().passesRun, 1U);
}

TEST_F(Tables, ASumOfTapsWithAWeightForEachAxisIsSeparated) {
    filter(R"(vec2 at = uv * size - 0.4999, f = fract(at);
              color = vec4(0.0);
              for (int x = -1; x <= 2; ++x) for (int y = -1; y <= 2; ++y) {
                  vec2 weight = exp(-(f - vec2(x, y)) * (f - vec2(x, y)));
                  color += texture(source, (floor(at) + vec2(x, y) + 0.5) / size) * (weight.x * weight.y);
              })");
    EXPECT_TRUE(planHas("for each column and source row"));
    EXPECT_TRUE(keepsThePicture());
}

TEST_F(Tables, ManyChoicesAboutOneCellShareAChannel) {
    filter(R"(color = vec4(0.0);
              for (int i = 0; i < 30; ++i)
                  if (texture(source, uv + vec2(i % 5, i / 5) / size).r > texture(source, uv).g + 0.001)
                      color += uv.xyxy * uv.yyxx * float(i);)");
    EXPECT_TRUE(planHas("for each source texel"));
    EXPECT_TRUE(keepsThePicture());
    EXPECT_EQ(renderer.plan().views[0].passes.front().outputs.size(), 1U) << passes();
}

TEST_F(Tables, FetchesAreTapsToo) {
    filter("ivec2 at = ivec2(uv * (size - 1.0)); color = curve(texelFetch(source, at, 0)) * uv.x * uv.y + "
           "curve(texelFetch(source, at + 1, 0));");
    EXPECT_TRUE(planHas("for each source texel"));
    EXPECT_TRUE(keepsThePicture());
}

TEST_F(Tables, BilinearTapsKeepTheirPicture) {
    filter(crossOfCurves, R"("filter": "linear")");
    EXPECT_TRUE(keepsThePicture(0.03F)); // The device filters with eight bits.
}

TEST_F(Tables, AChainPoolsNoMoreThanItDeclares) {
    shader("step.frag", crossOfCurves);
    for (const std::string side : {"1", "12", "64"}) {
        use(R"("targets": {"room": {"size": [)" + side + ", " + side + R"(]}},
               "steps": [{"shader": "step.frag", "inputs": {"source": {"from": "noise", "filter": "nearest"}}}])");
        EXPECT_TRUE(keepsThePicture(2e-3F));
        const PlanReport plan = renderer.plan();
        EXPECT_LE(plan.bytes, plan.declaredBytes) << side;
    }
    EXPECT_TRUE(planHas("for each"));
}

} // namespace
} // namespace lacquer::testing
