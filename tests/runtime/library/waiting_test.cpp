// `once` steps that cannot run yet, or cannot run again yet.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

using Waiting = Timeline;
RUN_IN_EVERY_MODE(Waiting);

TEST_P(Waiting, LastsUntilTheRepeatHasARound) {
    add(with(R"({"targets": {"k": {}}, "steps": [$1, {"copy": "k"}]})",
             {draws("time", R"("target": "k", "once": true, "repeat": "time >= 1")")}));
    EXPECT_EQ(next(4), (Reds{0, 1, 1, 1}));
}

TEST_P(Waiting, LastsUntilAnIfOnIndexLetsARoundDraw) {
    add(with(R"({"targets": {"k": {"layers": 2}}, "steps": [$1, {"copy": "k[1]"}]})",
             {draws("time", R"("target": "k[index]", "once": true, "repeat": 2, "if": "time >= 1 && index == 1")")}));
    EXPECT_EQ(next(4), (Reds{0, 1, 1, 1}));
}

TEST_P(Waiting, LastsUntilTheRepeatReachesARoundThatItsIfAllows) {
    add(with(R"({"targets": {"k": {}}, "steps": [$1, {"copy": "k"}]})",
             {draws("time", R"("target": "k", "once": true, "repeat": "time", "if": "index > 0")")}));
    EXPECT_EQ(next(4), (Reds{0, 0, 2, 2}));
}

TEST_P(Waiting, HoldsTheLastResultThroughAResizeOrAReset) {
    add(with(R"({"targets": {"k": {"size": [1, 1]}}, "steps": [$1, {"copy": "k"}]})",
             {draws("10 + time", R"("target": "k", "once": true, "if": "time % 3 == 0")")}));
    EXPECT_EQ(next(), 10);
    resize({5, 5});
    EXPECT_EQ(next(3), (Reds{10, 10, 13}));
    view->resetHistory();
    EXPECT_EQ(next(3), (Reds{13, 13, 16}));
}

TEST_P(Waiting, HoldsTheLastResultWhileItsGroupHasNoRounds) {
    add(with(R"({"targets": {"k": {}}, "steps": [{"repeat": "time != 1", "steps": [$1]}, {"copy": "k"}]})",
             {draws("10 + time", R"("target": "k", "once": true)")}));
    EXPECT_EQ(next(4), (Reds{10, 10, 10, 10}));
}

TEST_P(Waiting, LeavesTheStepsOtherKeysUnevaluated) {
    Use& use =
        add(with(R"({"params": {"p": {"type": "float"}}, "targets": {"k": {}}, "steps": [$1, {"copy": "k"}]})",
                 {draws("1", R"("target": "k", "once": true, "blend": "add", "if": "p > 0", "repeat": "4 / p")")}));
    EXPECT_EQ(next(), 0);
    use.set("p", 2);
    EXPECT_EQ(next(), 2);
    use.set("p", 0);
    EXPECT_EQ(next(), 2);
}

TEST_P(Waiting, DoesNotRunLaterStepsAgainWhileItsRoundsComeAndGo) {
    add(with(R"({"targets": {"k": {}, "t": {}, "j": {}}, "steps": [{"repeat": "1 + time % 2", "steps": [$1]},
        {"copy": "k", "target": "t"}, $2, {"copy": "t", "target": "j", "once": true}, {"copy": "j"}]})",
             {draws("1", R"("target": "k", "once": true, "if": "time > 99")"),
              draws("10 + time", R"("target": "t", "blend": "add")")}));
    EXPECT_EQ(next(4), (Reds{10, 10, 10, 10}));
}

TEST_P(Waiting, RunsLaterStepsAgainThoughItsUseHadNoRounds) {
    const std::string late = save(with(R"({"steps": [$1]})", {draws("time", R"("once": true)")}));
    add(with(R"({"targets": {"t": {}, "j": {}}, "steps": [{"use": "$1", "target": "t", "repeat": "time == 2"},
        {"copy": "t", "target": "j", "once": true}, {"copy": "j"}]})",
             {late}));
    EXPECT_EQ(next(5), (Reds{0, 0, 2, 2, 2}));
}

TEST_P(Waiting, RunsTheNextRoundOfItsUseAgain) {
    const std::string adds = save(R"({"params": {"from": {"type": "float"}}, "targets": {"k": {}}, "steps": [
        {"shader": "plus.frag", "uniforms": {"value": [1, 0, 0, 0]}, "target": "k", "once": true, "if": "time >= from"},
        {"copy": "k"}]})");
    add(with(R"({"targets": {"t": {}}, "steps": [$1,
        {"use": "$2", "target": "t", "repeat": 2, "params": {"from": "index == 0 ? 2 : 0"}}, {"copy": "t"}]})",
             {draws("0", R"("target": "t")"), adds}));
    EXPECT_EQ(next(4), (Reds{1, 1, 2, 2}));
}

TEST_P(Waiting, HoldsTheLastResultIfAFrameFailsBeforeItRuns) {
    view->onDraw("fail", [](const DrawContext& at) {
        if (at.timeSeconds == 1) throw std::runtime_error("the host failed");
    });
    Use& use = add(with(R"({"params": {"p": {"type": "float", "default": 5}}, "targets": {"k": {}}, "steps": [
        {"callback": "fail", "clear": [0, 0, 0, 0]}, $1, {"copy": "k", "blend": "add"}]})",
                        {draws("p", R"("target": "k", "once": true, "if": "time < 2")")}));
    EXPECT_EQ(next(), 5);
    use.set("p", 6);
    EXPECT_THROW(next(), std::runtime_error);
    EXPECT_EQ(next(), 5);
}

TEST_P(Waiting, EndsWhenAReloadTakesTheStepAway) {
    const auto file = [](const char* once) {
        return with(R"({"targets": {"k": {}}, "steps": [$1, {"copy": "k"}]})",
                    {draws("10 + time", with(R"("target": "k", "once": $1)", {once}))});
    };
    const std::string path = save(file("true"));
    view->chain().add(path);
    EXPECT_EQ(next(2), (Reds{10, 10}));
    edit(path, file("false"));
    EXPECT_EQ(next(), 12);
    edit(path, file("true"));
    EXPECT_EQ(next(2), (Reds{13, 13}));
}

} // namespace
} // namespace lacquer::testing
