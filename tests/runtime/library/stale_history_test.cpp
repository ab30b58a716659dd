// History that must be dropped, and what `historyValid` says of it.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

using StaleHistory = Timeline;
RUN_IN_EVERY_MODE(StaleHistory);

/// `valid.frag` draws 2 where `historyValid` is true, and 1 where it is false.
void addValidShader(Renderer& renderer) {
    addShader(renderer, "valid.frag", "color = vec4(historyValid ? 2 : 1);", "uniform bool historyValid;");
}

TEST_P(StaleHistory, DoesNotComeBackWithALayerOrALevel) {
    for (const char* parts : {"layers", "levels"}) {
        start(with(R"({"targets": {"h": {"history": true, "size": [2, 2], "$1": "time == 2 ? 1 : 2"}}, "steps": [$2]})",
                   {parts, countsIn("h[1]")}));
        EXPECT_EQ(next(5), (Reds{1, 2, 1, 1, 2})) << parts;
    }
}

TEST_P(StaleHistory, DoesNotComeBackWithATechnique) {
    add(with(R"({"techniques": [{"quality": "high", "targets": {"h": {"history": true}}, "steps": [$1]},
        {"quality": "low", "targets": {"h": {}}, "steps": [$2, {"copy": "h"}]}]})",
             {countsIn("h"), draws("9", R"("target": "h")")}));
    EXPECT_EQ(next(2), (Reds{1, 2}));
    view->settings().quality = "low";
    EXPECT_EQ(next(), 9);
    view->settings().quality = "high";
    EXPECT_EQ(next(2), (Reds{1, 2}));
}

TEST_P(StaleHistory, IsDroppedByATechniqueOnlyIfItsUseStepRuns) {
    const std::string inner =
        save(with(R"({"techniques": [{"quality": "high", "targets": {"h": {"history": true}}, "steps": [$1]},
        {"quality": "low", "steps": [$2]}]})",
                  {countsIn("h"), draws("9", R"("name": "low")")}));
    for (const auto& [offAt, expected] : {std::pair{"2", 3.0F}, {"7", 1.0F}}) {
        start(with(R"({"steps": [{"use": "$1", "if": "time != $2"}]})", {inner, offAt}));
        EXPECT_EQ(next(2), (Reds{1, 2}));
        view->settings().quality = "low";
        next();
        view->settings().quality = "high";
        EXPECT_EQ(next(), expected) << offAt;
    }
}

TEST_P(StaleHistory, OfAnotherTargetLeavesTheRestValid) {
    addValidShader(*renderer);
    const auto declaring = [](std::string_view targets) {
        return with(R"({"targets": {$1}, "steps": [{"shader": "valid.frag"}]})", {targets});
    };
    const std::string path = save(declaring(R"("a": {"history": true})"));
    view->chain().add(path);
    EXPECT_EQ(next(2), (Reds{1, 2}));
    edit(path, declaring(R"("a": {"history": true}, "b": {"history": true})"));
    EXPECT_EQ(next(2), (Reds{1, 2}));
    edit(path, declaring(R"("b": {"history": true}, "a": {"history": true})"));
    EXPECT_EQ(next(), 2);
    edit(path, declaring(R"("a": {"history": true})"));
    EXPECT_EQ(next(), 2);
}

TEST_P(StaleHistory, OfAChainTargetDoesNotComeBackWithItsFirstUse) {
    const std::string counting =
        with(R"({"targets": {"c": {"scope": "chain", "history": true}}, "steps": [$1]})", {countsIn("c")});
    const Use& first = add(counting);
    EXPECT_EQ(next(2), (Reds{1, 2}));
    const Use& second = add(counting);
    EXPECT_EQ(next(), 4);
    view->chain().move(second, 0);
    EXPECT_EQ(next(2), (Reds{2, 4}));
    view->chain().move(first, 0);
    EXPECT_EQ(next(2), (Reds{2, 4}));
}

TEST_P(StaleHistory, IsNotValidWhenAUseOfASharedTargetStartsLate) {
    addValidShader(*renderer);
    for (const char* scope : {R"("scope": "global", "size": [1, 1])", R"("scope": "chain")"}) {
        const std::string inner =
            save(with(R"({"targets": {"h": {"history": true, $1}}, "steps": [$2, {"shader": "valid.frag"}]})",
                      {scope, countsIn("h")}));
        start(with(R"({"steps": [{"clear": [0, 0, 0, 0]}, {"use": "$1", "if": "time >= 2"}]})", {inner}));
        add(with(R"({"targets": {"h": {$1}}, "steps": [{"copy": "h", "channels": "g"}]})", {scope}));
        EXPECT_EQ(next(4), (Reds{0, 0, 1, 2})) << scope;
    }
}

TEST_P(StaleHistory, IsNotCausedByExposingATarget) {
    addValidShader(*renderer);
    Use& use = add(with(R"({"targets": {"h": {"history": true}}, "steps": [$1, {"shader": "valid.frag"}]})",
                        {draws("1", R"("target": "h")")}));
    EXPECT_EQ(next(2), (Reds{1, 2}));
    use.expose("h");
    EXPECT_EQ(next(2), (Reds{2, 2}));
}

} // namespace
} // namespace lacquer::testing
