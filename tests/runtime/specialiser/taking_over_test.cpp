// When specialised programs take over from the general ones, and when they give way.

#include "workbench.hpp"

#include <thread>

namespace lacquer::testing {
namespace {

class TakingOver : public Workbench {
protected:
    // It is costly enough to be worth specialising after a second or so, and its picture is `gain`.
    Use& costlyGain() {
        target.resize({400, 300});
        return filter(R"(color = vec4(gain);
            if (gain > 5.0) for (int i = 0; i < 9; ++i) color += curve(curve(curve(curve(texture(source, uv + float(i))))));)",
                      R"("filter": "nearest")", "uniform float gain;");
    }

    bool hasFoldedGain() {
        const PlanReport plan = renderer.plan();
        return !plan.views[0].passes.back().folded.empty();
    }

    // Draws frames for as long as the background thread could need.
    bool takesOver(const std::function<bool()>& isDone) {
        for (int count = 0; count < 3000 && !isDone(); ++count) {
            renderer.renderFrame({});
            std::this_thread::sleep_for(std::chrono::milliseconds(count / 100));
        }
        return isDone();
    }
};

TEST_F(TakingOver, ByDefaultNoChangeOfAParamOrOfTheSizeCompiles) {
    Use& effect = costlyGain();
    EXPECT_EQ(frame(Specialize::WhenSteady).at(0, 0).r, 0.75F);
    EXPECT_FALSE(hasFoldedGain());
    ASSERT_TRUE(takesOver([&] { return hasFoldedGain(); }));
    EXPECT_EQ(frame(Specialize::WhenSteady).at(0, 0).r, 0.75F);

    const std::size_t compiled = renderer.stats().programsCompiled;
    effect.set("gain", 0.5);
    EXPECT_EQ(frame(Specialize::WhenSteady).at(0, 0).r, 0.5F);
    EXPECT_FALSE(hasFoldedGain());
    target.resize({200, 100});
    EXPECT_EQ(frame(Specialize::WhenSteady).at(199, 99).r, 0.5F);
    EXPECT_EQ(renderer.stats().programsCompiled, compiled);
}

TEST_F(TakingOver, AtOnceAParamThatKeepsChangingBecomesAUniform) {
    Use& effect = filter("color = vec4(gain);", R"("filter": "nearest")", "uniform float gain;");
    frame(Specialize::AtOnce);
    EXPECT_TRUE(hasFoldedGain());
    effect.set("gain", 1);
    frame(Specialize::AtOnce);
    const std::size_t compiled = renderer.stats().programsCompiled;
    for (const float gain : {2.0F, 3.0F, 4.0F}) {
        effect.set("gain", gain);
        EXPECT_EQ(frame(Specialize::AtOnce).at(0, 0).r, gain);
    }
    EXPECT_EQ(renderer.stats().programsCompiled, compiled);
}

TEST_F(TakingOver, NeverLeavesTheUniforms) {
    filter("color = vec4(gain);", R"("filter": "nearest")", "uniform float gain;");
    frame(Specialize::Never);
    EXPECT_FALSE(hasFoldedGain());
}

TEST_F(TakingOver, HistoryGoesOnAcrossTheChange) {
    shader("step.frag", "color = texture(source, uv) + gain;", "uniform float gain;");
    use(R"("params": {"gain": {"type": "float", "default": 1}}, "targets": {"sum": {"history": true}},
           "steps": [{"shader": "step.frag", "inputs": {"source": "sum"}, "target": "sum"}, {"copy": "sum"}])");
    float sum = 0;
    for (const Specialize when : {Specialize::Never, Specialize::AtOnce, Specialize::AtOnce, Specialize::Never})
        EXPECT_EQ(frame(when).at(5, 5).r, ++sum);
}

} // namespace
} // namespace lacquer::testing
