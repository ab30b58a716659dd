// The manual's "Global targets": which view draws one, and what the others see.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using GlobalTargets = Rig;
RUN_IN_EVERY_MODE(GlobalTargets);

constexpr Viewport rightHalf{0.5, 0, 0.5, 1};

TEST_P(GlobalTargets, AreDrawnByTheFirstViewAlsoFromWithinAGroup) {
    shader("two.frag", "color = vec4(v); second = color;", "layout(location = 1) out vec4 second; uniform float v;");
    const std::string path = save(R"({"params": {"v": {"type": "float"}},
        "targets": {"g": {"scope": "global", "size": [4, 4]}, "own": {"size": [4, 4]}},
        "steps": [{"steps": [{"shader": "two.frag", "target": ["g", "own"]}, {"copy": "g"}]}]})");
    view->chain().add(path).set("v", 0.2);
    addView(renderer->screen(), {.viewport = rightHalf}).chain().add(path).set("v", 0.8);
    for (const double time : {0, 1}) EXPECT_PICTURE(frame(time), vec4(0.2));
}

TEST_P(GlobalTargets, HoldTheLastFrameUntilALaterCompositorWritesThem) {
    const std::string targets = R"("g": {"scope": "global", "size": [4, 4]}, "t": {"scope": "chain", "size": [4, 4]})";
    const std::string inner =
        save(with(R"({"steps": [$1]})", {fillStep("0.02, 0.02, 0.02, 0.02", R"("blend": "add")")}));
    add(with(R"({"targets": {$1}, "steps": [{"use": "$2", "inputs": {"source": "g"}, "target": "t"}]})",
             {targets, inner}));
    add(with(R"({"targets": {$1, "u": {"size": [4, 4]}}, "steps": [$2,
        {"shader": "plus.frag", "uniforms": {"value": [0.1, 0.1, 0.1, 0.1]}, "inputs": {"source": "t"}, "target": "u"},
        {"copy": "u"}]})",
             {targets, fillStep(R"("0.1 + 0.2 * time", 0, 0, 0)", R"("target": "g")")}));
    EXPECT_PICTURE(frame(0), vec4(0.12));
    for (const double time : {1, 2, 3})
        EXPECT_PICTURE(frame(time), vec4(0.12) + vec4(0.1 + 0.2 * (time - 1), 0, 0, 0)) << time;
}

TEST_P(GlobalTargets, TakeASecondCompositorsWriteInTheSameView) {
    const std::string json = R"({"targets": {"g": {"size": [1, 1], "scope": "global"}}, "steps": [$1]})";
    add(with(json, {R"({"target": "g", "clear": [1, 0, 0, 1]})"}));
    add(with(json, {R"({"target": "g", "clear": [0, 1, 0, 1]}, {"copy": "g"})"}));
    for (const double time : {0, 1}) EXPECT_PICTURE(frame(time), green);
}

constexpr const char* withGlobal = R"({"targets": {"g": {"size": [1, 1], "scope": "global"}}, "steps": [$1]})";

TEST_P(GlobalTargets, StayWhileTheTimeSwitchesOffEveryUseThatWritesThem) {
    const std::string writer = save(with(withGlobal, {fillStep("0.25, 0, 0, 0", R"("target": "g", "blend": "add")")}));
    add(with(withGlobal, {with(R"({"use": "$1", "if": "time < 1"}, {"use": "$1", "if": "time == 2"},
        {"use": "$1", "if": "time < 1"}, {"copy": "g"})",
                               {writer})}));
    for (const double time : {0, 1}) EXPECT_PICTURE(frame(time), vec4(0.5, 0, 0, 0)) << time;
    for (const double time : {2, 3}) EXPECT_PICTURE(frame(time), vec4(0.25, 0, 0, 0)) << time;
}

TEST_P(GlobalTargets, HoldTheLastFrameBetweenAUseThatIsOffAndOneThatWrites) {
    const std::string writer = save(with(withGlobal, {fillStep("1, 0, 0, 1", R"("target": "g")")}));
    add(with(R"({"targets": {"g": {"size": [1, 1], "scope": "global"}, "seen": {}}, "steps": [
        {"use": "$1", "if": "time > 9"}, {"copy": "g", "target": "seen"}, {"use": "$1"}, {"copy": "seen"}]})",
             {writer}));
    EXPECT_PICTURE(frame(0), nothing);
    for (const double time : {1, 2}) EXPECT_PICTURE(frame(time), red) << time;
}

TEST_P(GlobalTargets, MustHaveOneSizeInAllViews) {
    const std::string path = save(with(R"({"params": {"n": {"type": "int", "default": 4}},
        "targets": {"g": {"scope": "global", "size": ["n", "n"]}}, "steps": [$1, {"copy": "g"}]})",
                                       {fillStep("0, 0, 1, 1", R"("target": "g")")}));
    view->chain().add(path);
    Use& second = addView(renderer->screen(), {.viewport = rightHalf}).chain().add(path);
    EXPECT_PICTURE(frame(), blue);
    EXPECT_REFUSED((second.set("n", 8), frame()), "'g'");
    second.set("n", 4);
    EXPECT_PICTURE(frame(), blue);
}

} // namespace
} // namespace lacquer::testing
