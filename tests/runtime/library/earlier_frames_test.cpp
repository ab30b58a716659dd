// Reading what earlier frames left, above all with an `age`.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

using EarlierFrames = Timeline;
RUN_IN_EVERY_MODE(EarlierFrames);

std::string showsAge(int age, const std::string& step) {
    return with(R"({"params": {"on": {"type": "bool", "default": true}}, "targets": {"t": {"history": true}},
        "steps": [$1, {"copy": {"from": "t", "age": $2}}]})",
                {step, std::to_string(age)});
}

TEST_P(EarlierFrames, AreBlankUntilThereAreEnoughAndIgnoreThisFramesSteps) {
    start(showsAge(1, draws("10 + time", R"("target": "t")")));
    EXPECT_EQ(next(4), (Reds{0, 10, 11, 12}));
    start(showsAge(3, draws("10 + time", R"("target": "t")")));
    EXPECT_EQ(next(8), (Reds{0, 0, 0, 10, 11, 12, 13, 14}));
    view->resetHistory();
    EXPECT_EQ(next(4), (Reds{0, 0, 0, 18}));
}

TEST_P(EarlierFrames, GrowOlderWhileNoStepWritesThem) {
    Use& use = add(showsAge(2, draws("10 + time", R"("target": "t", "if": "on")")));
    EXPECT_EQ(next(2), (Reds{0, 0}));
    use.set("on", false);
    EXPECT_EQ(next(4), (Reds{10, 11, 11, 11}));
}

TEST_P(EarlierFrames, TakeOnePassAndNoCopies) {
    add(R"({"targets": {"input": {"history": true}}, "steps": [
        {"shader": "sum.frag", "inputs": {"a": {"from": "input", "age": 2}, "b": {"from": "input", "age": 5}}}]})");
    next(7);
    const std::size_t withFive = passes().size();
    only(R"({"targets": {"input": {"history": true}}, "steps": [
        {"shader": "sum.frag", "inputs": {"a": {"from": "input", "age": 2}, "b": {"from": "input", "age": 20}}}]})");
    next(22);
    EXPECT_EQ(passes().size(), withFive);
    EXPECT_PICTURE(frame(), [](Pixel at) { return ramp(at) * 2.0F; });
}

TEST_P(EarlierFrames, NeedALocalTargetWithHistory) {
    for (const char* target : {"{}", R"({"history": true, "scope": "chain"})"})
        EXPECT_REFUSED(add(with(R"({"targets": {"t": $1}, "steps": [{"copy": "input", "target": "t"},
            {"copy": {"from": "t", "age": 1}}]})",
                                {target})),
                       "'age'", "history");
    EXPECT_REFUSED(add(showsAge(65, draws("1", R"("target": "t")"))), "64");
}

TEST_P(EarlierFrames, AreKeptForACompositorThatReadsThemThroughAChainTarget) {
    const std::string shows = save(R"({"targets": {"c": {"scope": "chain"}}, "steps": [{"copy": "c"}]})");
    add(with(R"({"targets": {"h": {"history": true}, "c": {"scope": "chain"}}, "steps": [$1,
        {"copy": "h", "target": "c"}, {"use": "$2"}, {"target": "c", "clear": [0, 0, 0, 0]}]})",
             {draws("1", R"("target": "h", "blend": "add")"), shows}));
    EXPECT_EQ(next(3), (Reds{1, 2, 3}));
}

} // namespace
} // namespace lacquer::testing
