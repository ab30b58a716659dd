// Groups and `use` steps that are off, by a param or by the time.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

using SwitchedOff = Timeline;
RUN_IN_EVERY_MODE(SwitchedOff);

TEST_P(SwitchedOff, AStepWithinAGroupFollowsBothConditions) {
    add(with(R"({"targets": {"t": {}}, "steps": [$1, {"if": "time >= 1", "steps": [$2, {"copy": "t"}]}]})",
             {draws("7", R"("target": "output")"), draws("1", R"("target": "t", "if": "time < 3")")}));
    EXPECT_EQ(next(4), (Reds{7, 1, 1, 0}));
}

TEST_P(SwitchedOff, AStepWithinAUseOfAnotherSpaceFollowsBothConditions) {
    const std::string inner = save(R"({"space": "srgb",
        "steps": [{"shader": "gain.frag", "uniforms": {"gain": 0.5}, "if": "time < 2"}]})");
    add(with(R"({"steps": [$1, {"use": "$2", "if": "time >= 1"}]})",
             {fillStep("1, 1, 1, 1", R"("target": "output")"), inner}));
    EXPECT_PICTURE(frame(0), white);
    EXPECT_PICTURE(frame(1), decoded(vec4(0.5)));
    EXPECT_PICTURE(frame(2), white);
}

TEST_P(SwitchedOff, AUseLeavesItsHistoryAloneWhenTheSceneIsDrawnForItsDepth) {
    const std::string inner = save(R"({"targets": {"c": {"scope": "chain", "history": true}},
        "steps": [{"copy": "input", "target": "c"}]})");
    add(with(R"({"steps": [{"use": "$1", "if": "time < 2"},
        {"shader": "copy.frag", "inputs": {"source": "scene.depth"}}]})",
             {inner}));
    EXPECT_EQ(next(4), Reds(4, 0.5F));
}

TEST_P(SwitchedOff, AUseDoesNotDeclareItsGlobal) {
    const auto ofSide = [&](std::string_view side) {
        return save(with(R"({"targets": {"g": {"scope": "global", "size": [$1, $1]}}, "steps": [$2, {"copy": "g"}]})",
                         {side, draws(side, R"("target": "g")")}));
    };
    Use& use = add(with(R"({"params": {"high": {"type": "bool"}},
        "steps": [{"use": "$1", "if": "!high"}, {"use": "$2", "if": "high"}]})",
                        {ofSide("1"), ofSide("2")}));
    EXPECT_EQ(next(), 1);
    use.set("high", true);
    EXPECT_EQ(next(), 2);
}

TEST_P(SwitchedOff, AUseDoesNotTakeAGlobalsHistoryAway) {
    const std::string without = save(with(R"({"targets": {"g": {"scope": "global", "size": [1, 1]}}, "steps": [$1]})",
                                          {draws("9", R"("target": "g")")}));
    const std::string counting = save(with(
        R"({"targets": {"g": {"scope": "global", "size": [1, 1], "history": true}}, "steps": [$1]})", {countsIn("g")}));
    for (const char* off : {R"("if": "p > 0")", R"("repeat": "time > 9")", R"("if": "time > 9")"}) {
        start(with(R"({"params": {"p": {"type": "float"}}, "steps": [{"use": "$1", $2}, {"use": "$3"}]})",
                   {without, off, counting}));
        EXPECT_EQ(next(3), (Reds{1, 2, 3})) << off;
    }
}

TEST_P(SwitchedOff, AUseDoesNotStartAGlobal) {
    const std::string writer = save(with(R"({"targets": {"g": {"scope": "global", "size": [1, 1]}}, "steps": [$1]})",
                                         {draws("10 + time", R"("target": "g")")}));
    for (const char* key : {"if", "repeat"}) {
        start(with(R"({"targets": {"g": {"scope": "global", "size": [1, 1]}},
            "steps": [{"use": "$1", "$2": "time < 2"}, {"copy": "g"}]})",
                   {writer, key}));
        EXPECT_EQ(next(4), (Reds{10, 11, 11, 11})) << key;
    }
}

TEST_P(SwitchedOff, AConditionOnTimeSparesTheStepABadCount) {
    start(with(R"({"steps": [$1, $2]})", {draws("0", R"("target": "output")"),
                                          draws("1", R"("blend": "add", "if": "time > 0", "repeat": "2 / time")")}));
    EXPECT_EQ(next(3), (Reds{0, 2, 1}));
}

TEST_P(SwitchedOff, AConditionOnTimeSparesARoundABadSubscript) {
    start(with(R"({"targets": {"t": {"layers": 2}}, "steps": [$1, {"copy": "t[1]"}]})",
               {draws("1", R"("target": "t[1 / time]", "repeat": 1, "if": "time > 0 && index == 0")")}));
    EXPECT_EQ(next(2), (Reds{0, 1}));
}

TEST_P(SwitchedOff, ByTheTimeACompositorDescribesNothing) {
    const std::string sized = save(R"({"params": {"n": {"type": "int"}},
        "targets": {"g": {"scope": "global", "size": ["n", 1]}, "own": {"layers": "n"}},
        "steps": [{"copy": "input", "target": "g"}, {"shader": "size.frag", "inputs": {"source": "g"}}]})");
    add(with(R"({"steps": [{"use": "$1", "if": "time < 1", "params": {"n": 2}},
        {"use": "$1", "if": "time >= 1", "params": {"n": "time > 0 ? 3 : 999"}}]})",
             {sized}));
    EXPECT_EQ(next(3), (Reds{2, 3, 3}));
}

TEST_P(SwitchedOff, AUseChangesNoLaterRecipeThroughAChainTarget) {
    const char* chain = R"("x": {"scope": "chain"})";
    const std::string first =
        save(with(R"({"targets": {$1}, "steps": [$2]})", {chain, draws("1", R"("target": "x")")}));
    const std::string second = save(
        with(R"({"targets": {$1, "k": {}}, "steps": [$2, {"copy": "x", "target": "k", "once": true}, {"copy": "k"}]})",
             {chain, draws("10 + time", R"("target": "x", "blend": "add")")}));
    add(with(R"({"steps": [{"use": "$1", "repeat": "time != 2"}, {"use": "$2"}]})", {first, second}));
    EXPECT_EQ(next(4), (Reds{11, 11, 11, 11}));
}

TEST_P(SwitchedOff, ItsRoundsStillNameTheNextSource) {
    for (const char* condition : {"width < 0", "time < 0"}) {
        start(with(R"({"targets": {"t": {"layers": 3}}, "steps": [$1, $2, {"shader": "copy.frag"}]})",
                   {draws("1 + index", R"("target": "t[index]", "repeat": 3)"),
                    draws("9", with(R"("target": "t[index]", "repeat": 2, "if": "$1")", {condition}))}));
        EXPECT_EQ(next(), 2) << condition;
    }
}

TEST_P(SwitchedOff, ItTakesNoMemory) {
    renderer->settings().memoryLimit = 1 << 20;
    const std::string large = save(R"({"targets": {"t": {"size": [1024, 1024], "history": true}},
        "steps": [{"copy": "t"}, {"copy": "input", "target": "t"}]})");
    add(with(R"({"steps": [$1, {"use": "$2", "if": "time > 9"}]})", {draws("7", R"("target": "output")"), large}));
    EXPECT_EQ(next(), 7);
}

TEST_P(SwitchedOff, ACallbackStillGivesItsCameraTheAspect) {
    view->settings().cameras["sun"] = {};
    shader("aspect.frag", "color = vec4(projectionMatrix[1][1] / projectionMatrix[0][0]);",
           "uniform mat4 projectionMatrix;");
    for (const char* condition : {"1", "width < 0", "time < 0"}) {
        start(with(R"({"targets": {"t": {"size": [4, 1]}}, "steps": [
            {"callback": "scene", "camera": "sun", "target": "t", "if": "$1"}, {"shader": "aspect.frag", "camera": "sun"}]})",
                   {condition}));
        EXPECT_EQ(next(), 4) << condition;
    }
}

} // namespace
} // namespace lacquer::testing
