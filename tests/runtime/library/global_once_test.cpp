// `once` steps that draw global targets, and so run once for all views.

#include "timeline.hpp"

#include <stdexcept>

namespace lacquer::testing {
namespace {

using GlobalOnce = Timeline;
RUN_IN_EVERY_MODE(GlobalOnce);

TEST_P(GlobalOnce, IsDecidedByTheFirstViewWhateverTheOthersParams) {
    const std::string path = save(with(R"({"params": {"p": {"type": "float"}},
        "targets": {"g": {"scope": "global", "size": [1, 1], "history": true}}, "steps": [$1, {"copy": "g"}]})",
                                       {draws("p + time", R"("target": "g", "once": true)")}));
    view->chain().add(path).set("p", 10);
    splitAt(0.5).chain().add(path).set("p", 20);
    for (int i = 0; i < 4; ++i) EXPECT_EQ(nextCorners(), (Reds{10, 10})) << i;
}

TEST_P(GlobalOnce, IsDecidedByTheFirstViewWhateverTheOthersSize) {
    const std::string path =
        save(with(R"({"targets": {"g": {"scope": "global", "size": [1, 1], "history": true}, "t": {}},
        "steps": [$1, {"copy": "t", "target": "g", "once": true, "blend": "add"}, {"copy": "g"}]})",
                  {draws("1", R"("target": "t")")}));
    resize({6, 4});
    view->chain().add(path);
    splitAt(1.0 / 3).chain().add(path);
    for (int i = 0; i < 4; ++i) EXPECT_EQ(nextCorners(), (Reds{1, 1})) << i;
}

TEST_P(GlobalOnce, DrawsItsSecondTargetIfAnotherViewDrewOnlyTheFirst) {
    shader("two.frag", "color = vec4(2); second = vec4(3);", "layout(location = 1) out vec4 second;");
    add(with(R"({"targets": {"g": {"scope": "global", "size": [1, 1]}}, "steps": [$1, {"copy": "g"}]})",
             {draws("1", R"("target": "g")")}));
    splitAt(0.5).chain().add(save(R"({
        "targets": {"g": {"scope": "global", "size": [1, 1]}, "f": {"scope": "global", "size": [1, 1]}},
        "steps": [{"shader": "two.frag", "target": ["g", "f"], "once": true}, {"copy": "f"}]})"));
    for (int i = 0; i < 2; ++i) EXPECT_EQ(nextCorners(), (Reds{1, 3})) << i;
}

TEST_P(GlobalOnce, DoesNotDrawOverItselfAfterALaterCallbackThrows) {
    view->onDraw("fail", [](const DrawContext& at) {
        if (at.timeSeconds < 2) throw std::runtime_error("the host failed");
    });
    add(with(R"({"targets": {"g": {"scope": "global", "size": [1, 1], "history": true}},
        "steps": [$1, {"copy": "g"}, {"callback": "fail"}]})",
             {draws("1", R"("target": "g", "once": true, "blend": "add")")}));
    EXPECT_THROW(next(), std::runtime_error);
    EXPECT_THROW(next(), std::runtime_error);
    EXPECT_EQ(next(2), (Reds{1, 1}));
}

TEST_P(GlobalOnce, KeepsItsPictureThroughAResetWhileItsSourceWaits) {
    add(with(R"({"targets": {"g": {"scope": "global", "size": [1, 1], "history": true}, "t": {"size": [1, 1]}},
        "steps": [$1, {"copy": "t", "target": "g", "once": true}, {"copy": "g"}]})",
             {draws("1", R"("target": "t", "once": true, "if": "time == 0")")}));
    EXPECT_EQ(next(2), (Reds{1, 1}));
    view->resetHistory();
    EXPECT_EQ(next(2), (Reds{1, 1}));
}

constexpr const char* tally = R"("targets": {"g": {"scope": "global", "size": [1, 1], "history": true}})";
constexpr const char* addsOnce = R"("target": "g", "once": true, "blend": "add")";

TEST_P(GlobalOnce, StaysItselfWhileEarlierOnesComeAndGo) {
    add(with(R"({$1, "steps": [{"repeat": "2 - time % 2", "steps": [$2]}, $3, {"copy": "g"}]})",
             {tally, draws("0", addsOnce), draws("1", addsOnce)}));
    EXPECT_EQ(next(4), (Reds{1, 1, 1, 1}));
}

TEST_P(GlobalOnce, IsMatchedAcrossViewsByItsFile) {
    const std::string both = save(with(R"({$1, "steps": [$2, {"copy": "g"}]})", {tally, draws("1", addsOnce)}));
    const std::string own = save(with(R"({$1, "steps": [$2]})", {tally, draws("10", addsOnce)}));
    view->chain().add(both);
    Chain& second = splitAt(0.5).chain();
    second.add(own);
    second.add(save(with(R"({"steps": [{"use": "$1"}]})", {both})));
    EXPECT_EQ(next(2), (Reds{1, 1}));
    view->setActive(false);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(nextCorners().back(), 11) << i;
}

TEST_P(GlobalOnce, ShowsInALaterViewsOwnCopyFromTheFirstFrame) {
    const std::string path = save(with(R"({$1, "steps": [$2, {"copy": "g"}, $3]})",
                                       {tally, draws("10", addsOnce), draws("1", R"("target": "g", "blend": "add")")}));
    view->chain().add(path);
    splitAt(0.5).chain().add(path);
    EXPECT_EQ(nextCorners(), (Reds{10, 10}));
    EXPECT_EQ(nextCorners(), (Reds{11, 11}));
}

TEST_P(GlobalOnce, CompositorsThatTheHostDefinedAreToldApart) {
    renderer->define("other", {.steps = {{.shader = "copy.frag"}}});
    CompositorDesc counter;
    counter.targets = {{.name = "g", .size = {2, 2}, .history = true, .scope = Scope::Global}};
    counter.steps = {{.shader = "fill.frag", .targets = {"g"}},
                     {.shader = "plus.frag", .targets = {"g"}},
                     {.copy = InputDesc{.from = "g"}}};
    counter.steps[0].once = true;
    counter.steps[0].uniforms = {{"value", {0, 0, 0, 0}}};
    counter.steps[1].uniforms = {{"value", {1, 0, 0, 0}}};
    renderer->define("counter", counter);
    Use& other = view->chain().add("other");
    view->chain().add("counter");
    EXPECT_EQ(next(2), (Reds{1, 2}));
    other.setEnabled(false);
    EXPECT_EQ(next(2), (Reds{3, 4}));
}

} // namespace
} // namespace lacquer::testing
