// The manual's "Scaling", against means that are worked out by hand.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Row = std::vector<vec4>;

class Scaling : public Rig {
protected:
    /// Makes the scene one row of pixels, and the screen one of `width`.
    void show(const Row& row, int width) {
        resize({width, 1});
        view->setScene({.color = host.texture({static_cast<int>(row.size()), 1}, [&](Pixel p) { return row[p.x]; })});
    }

    static Formula rowOf(const Row& row) {
        return [row](Pixel p) { return row.at(p.x); };
    }
    static vec4 grey(float level) { return {level, level, level, 1}; }

    /// Each of these takes the scene to the screen by one scaling. "$1" has more keys for the target that is scaled.
    static std::vector<std::string> ways() {
        return {
            R"({"targets": {"input": {"size": "source"}, "t": {"of": "input"$1}},
                    "steps": [{"copy": "input", "target": "t"}, {"copy": "t"}]})",
            R"({"targets": {"input": {"size": "source"}, "output": {"of": "input"$1}}, "steps": [{"copy": "input"}]})"};
    }
};
RUN_IN_EVERY_MODE(Scaling);

TEST_P(Scaling, ShrinkingTakesTheMeanUnderEachNewPixel) {
    show({grey(0), grey(1), grey(0.5), grey(0), grey(0.25)}, 2);
    const Formula means = rowOf({grey((0 + 1 + 0.25F) / 2.5F), grey((0.25F + 0 + 0.25F) / 2.5F)});
    EXPECT_PICTURE(frame(), means);
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "copy.frag"}]})"), means);
    for (const std::string& way : ways()) EXPECT_PICTURE(run(with(way, {""})), means) << way;
}

TEST_P(Scaling, ShrinkingFarDropsNothing) {
    Row row(64, grey(0));
    row[5] = grey(32);
    show(row, 1);
    EXPECT_PICTURE(frame(), grey(0.5));
}

TEST_P(Scaling, EnlargingIsBilinear) {
    show({grey(0), grey(1)}, 4);
    for (const std::string& way : ways())
        EXPECT_PICTURE(run(with(way, {""})), rowOf({grey(0), grey(0.25), grey(0.75), grey(1)})) << way;
}

TEST_P(Scaling, WeighsColourByClampedAlpha) {
    show({{1, 0, 0, 0.75}, {0, 1, 0, 0.25}, {1, 0, 0, 0}, {0, 0, 1, 0.5}, {1, 0, 0, 3}, {0, 1, 0, 1}}, 3);
    for (const std::string& way : ways())
        EXPECT_PICTURE(run(with(way, {""})), rowOf({{0.75, 0.25, 0, 0.5}, {0, 0, 1, 0.25}, {0.5, 0.5, 0, 2}})) << way;
}

TEST_P(Scaling, DoesNotWeighWhatIsAllTransparentOrData) {
    show({{1, 0, 0, 0}, {0, 1, 0, 0}}, 1);
    EXPECT_PICTURE(frame(), vec4(0.5, 0.5, 0, 0));
    show({{1, 0, 0, 0}, {0, 1, 0, 1}}, 1);
    EXPECT_PICTURE(run(with(ways()[0], {R"(, "space": "data")"})), vec4(0.5, 0.5, 0, 0.5));
}

TEST_P(Scaling, ComesBeforeTheConversionOfColour) {
    show({grey(0), grey(1)}, 1);
    view->settings().sceneSpace = Space::Srgb;
    EXPECT_PICTURE(frame(), decoded(grey(0.5)));
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "copy.frag"}]})"), decoded(grey(0.5)));
}

TEST_P(Scaling, FillsEachLevelFromTheOneBefore) {
    show({grey(1), {9, 9, 9, 0}, grey(0.25), grey(0), grey(0.5), grey(0.25)}, 1);
    // Level 1 has (1, at alpha 0.5), 0.125 and 0.375.
    EXPECT_PICTURE(run(R"({"targets": {"input": {"size": "source"}, "t": {"of": "input", "levels": "all"}},
                           "steps": [{"copy": "input", "target": "t"}, {"mipmaps": "t"}, {"copy": "t[2]"}]})"),
                   vec4(0.4, 0.4, 0.4, 2.5 / 3));
}

TEST_P(Scaling, AppliesToAViewWithAScale) {
    resize({2, 1});
    view->settings().scale = 3;
    shader("squares.frag", "color = vec4(floor(gl_FragCoord.xy) * floor(gl_FragCoord.xy), 0, 1);");
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "squares.frag"}]})"),
                   rowOf({{(0 + 1 + 4) / 3.0, 5 / 3.0, 0, 1}, {(9 + 16 + 25) / 3.0, 5 / 3.0, 0, 1}}));
}

TEST_P(Scaling, GivesWayToOneTapWhereAStepAsks) {
    const std::string inner = save(R"({"steps": [{"shader": "copy.frag"}]})");
    for (const std::string& step :
         {std::string(R"({"copy": {"from": "input", "filter": "$1"}})"),
          R"({"use": ")" + inner + R"(", "inputs": {"source": {"from": "input", "filter": "$1"}}})"}) {
        const std::string json = R"({"targets": {"input": {"size": "source"}}, "steps": [)" + step + "]}";
        show({grey(1), grey(0.25), grey(0)}, 1);
        EXPECT_PICTURE(run(with(json, {"nearest"})), grey(0.25)) << step;
        show({grey(1), {1, 0, 0, 0}, {0, 1, 0, 1}, grey(1)}, 1);
        EXPECT_PICTURE(run(with(json, {"bilinear"})), vec4(0.5, 0.5, 0, 0.5)) << step;
    }
}

TEST_P(Scaling, TakesTheNearestIntegerAndDepth) {
    resize({2, 1});
    renderer->addFile("whole.frag", "out uvec4 whole; void main() { whole = uvec4(gl_FragCoord.x * gl_FragCoord.x); }");
    shader("number.frag", "color = vec4(texture(whole, uv));", "uniform highp usampler2D whole;");
    EXPECT_PICTURE(
        run(R"({"targets": {"wide": {"format": "r32ui", "scale": [3, 1]}, "narrow": {"format": "r32ui"}}, "steps": [
        {"shader": "whole.frag", "target": "wide"}, {"copy": "wide", "target": "narrow"},
        {"shader": "number.frag", "inputs": {"whole": "narrow"}}]})"),
        rowOf({{2, 0, 0, 1}, {20, 0, 0, 1}}));
    shader("slope.frag", "color = vec4(0); gl_FragDepth = uv.x * uv.x;");
    shader("depth.frag", "color = vec4(texture(source, uv).r);");
    EXPECT_PICTURE(
        run(R"({"targets": {"wide": {"format": "depth24", "scale": [3, 1]}, "narrow": {"format": "depth24"}}, "steps": [
        {"shader": "slope.frag", "target": [], "depth": "wide"}, {"copy": "wide", "target": "narrow"}, {"shader": "depth.frag"}]})"),
        rowOf({vec4(0.0625), vec4(0.5625)}));
}

TEST_P(Scaling, BringsBackTheSceneDepthThatAStepOfAnotherSizeChanges) {
    view->onDraw("scene", painting({.z = 0.5}));
    shader("near.frag", "if (uv.x > 0.5) discard; color = vec4(0); gl_FragDepth = 0.25;");
    shader("depth.frag", "color = vec4(texture(source, uv).r);");
    Use& use = add(R"({"params": {"s": {"type": "float", "default": 1}}, "targets": {"t": {"scale": "s"}}, "steps": [
        {"shader": "near.frag", "target": "t", "depth": "scene.depth"}, {"shader": "depth.frag", "inputs": {"source": "scene.depth"}}]})");
    for (const double scale : {1.0, 0.75, 0.5, 2.0}) {
        use.set("s", scale);
        EXPECT_PICTURE(frame(), [](Pixel p) { return vec4(p.u < 0.5 ? 0.25 : 0.75); }) << scale;
    }
}

} // namespace
} // namespace lacquer::testing
