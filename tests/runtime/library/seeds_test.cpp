// Several `once` steps that draw into one target with history.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

using Seeds = Timeline;
RUN_IN_EVERY_MODE(Seeds);

TEST_P(Seeds, OneThatHasNeverRunDoesNotRestartAnEarlierOne) {
    Use& use =
        add(with(R"({"params": {"p": {"type": "float"}}, "targets": {"h": {"history": true}},
        "steps": [$1, $2, $3]})",
                 {draws("100", R"("target": "h", "once": true)"),
                  draws("p", R"("target": "h", "once": true, "blend": "add", "if": "time >= 2")"), countsIn("h")}));
    EXPECT_EQ(next(), 101);
    use.set("p", 10);
    EXPECT_EQ(next(3), (Reds{102, 113, 114}));
    use.set("p", 20); // Now it runs again, and so do both.
    EXPECT_EQ(next(2), (Reds{121, 122}));
}

TEST_P(Seeds, AClearInARectDrawsOverTheOneBefore) {
    Use& use = add(with(R"({"params": {"p": {"type": "float"}}, "targets": {"h": {"history": true}}, "steps": [$1,
        {"clear": [4, 0, 0, 1], "rect": ["p", 0, 0.5, 1], "target": "h", "once": true}, {"copy": "h"}]})",
                        {draws("1", R"("target": "h", "once": true)")}));
    EXPECT_EQ(nextCorners(), (Reds{4, 1}));
    use.set("p", 0.5);
    EXPECT_EQ(nextCorners(), (Reds{1, 4}));
}

TEST_P(Seeds, TheLayersOfATargetCountAsOne) {
    Use& use = add(with(R"({"params": {"p": {"type": "float"}}, "targets": {"h": {"history": true, "layers": 2}},
        "steps": [$1, $2, {"copy": "h[1]"}]})",
                        {draws("p", R"("target": "h[0]", "once": true)"),
                         draws("1", R"("target": "h[1]", "once": true, "blend": "add")")}));
    EXPECT_EQ(next(2), (Reds{1, 1}));
    use.set("p", 5);
    EXPECT_EQ(next(2), (Reds{2, 2}));
}

TEST_P(Seeds, ARepeatThatFollowsTimeDoesNotRestartThem) {
    add(with(R"({"targets": {"h": {"history": true}}, "steps": [$1, {"repeat": "1 + time % 2", "steps": [$2]}, $3]})",
             {draws("100", R"("target": "h", "once": true)"),
              draws("0", R"("target": "h", "once": true, "blend": "add")"), countsIn("h")}));
    EXPECT_EQ(next(4), (Reds{101, 102, 103, 104}));
}

TEST_P(Seeds, OneThatRunsAgainRestartsEverySeedBeneathIt) {
    const std::string first = draws("1", R"("target": "h[0]", "once": true)");
    const std::string last = draws("p", R"("target": "h[0]", "once": true, "blend": "add")");
    for (const char* between :
         {R"("target": "h[1]", "once": true)", R"("target": "h[0]", "once": true, "blend": "add", "if": "p > 5")",
          R"("target": "h[0]", "once": true, "if": "time > 5")"}) {
        Use& use = start(with(R"({"params": {"p": {"type": "float", "default": 1}},
            "targets": {"h": {"layers": 2, "history": true}}, "steps": [$1, $2, $3, {"copy": "h[0]"}]})",
                              {first, draws("9", between), last}));
        EXPECT_EQ(next(), 2) << between;
        use.set("p", 2);
        EXPECT_EQ(next(), 3) << between;
    }
}

TEST_P(Seeds, ClearingColourDoesNotHideThatOneDrawsOverADepth) {
    shader("deep.frag", "color = vec4(4.0 * p); gl_FragDepth = p;", "uniform float p;");
    Use& use = start(R"({"params": {"p": {"type": "float", "default": 0.25}},
        "targets": {"d": {"format": "depth24", "history": true}, "k": {}}, "steps": [
        {"depth": {"target": "d", "clear": 0.9}, "once": true},
        {"shader": "deep.frag", "target": "k", "clear": [0, 0, 0, 1], "depth": {"target": "d", "test": "less"}, "once": true},
        {"copy": "k"}]})");
    EXPECT_EQ(next(), 1);
    use.set("p", 0.5);
    EXPECT_EQ(next(), 2);
}

TEST_P(Seeds, AreThereForAHostThatExposesThemLater) {
    Use& use = add(with(R"({"targets": {"t": {"history": true}}, "steps": [$1]})",
                        {draws("10 + time", R"("target": "t", "once": true)")}));
    next(2);
    use.expose("t");
    next();
    EXPECT_EQ(renderer->read(use.texture("t")).at(0, 0).r, 10);
}

TEST_P(Seeds, LeaveAChainHistoryThatComesBackAsItWasKept) {
    const std::string targets = R"("targets": {"h": {"scope": "chain", "history": true}})";
    const std::string first = save(with(R"({$1, "steps": [{"copy": "h"}]})", {targets}));
    Use& owner = add(with(
        R"({"params": {"on": {"type": "bool", "default": true}}, "steps": [{"use": "$1", "if": "on"}]})", {first}));
    add(with(R"({$1, "steps": [$2, $3]})", {targets, draws("10", R"("target": "h", "once": true)"), countsIn("h")}));
    EXPECT_EQ(next(3), (Reds{11, 12, 13}));
    owner.set("on", false);
    EXPECT_EQ(next(), 11);
    owner.set("on", true);
    EXPECT_EQ(next(), 14);
}

} // namespace
} // namespace lacquer::testing
