// How long a global target lasts, and what starts it.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

class GlobalLifetime : public Timeline {
protected:
    /// A compositor that counts frames in the global target `g`.
    static std::string counting() {
        return with(R"({"targets": {"g": {"scope": "global", "size": [1, 1], "history": true}}, "steps": [$1]})",
                    {countsIn("g")});
    }
};
RUN_IN_EVERY_MODE(GlobalLifetime);

TEST_P(GlobalLifetime, SpansAHandoverBetweenViewsInEitherDirection) {
    Use& left = add(counting());
    Use& right = splitAt(0.5).chain().add(save(counting())).setEnabled(false);
    EXPECT_EQ(next(2), (Reds{1, 2}));
    right.setEnabled(true);
    left.setEnabled(false);
    EXPECT_EQ(nextCorners().back(), 3);
    left.setEnabled(true);
    right.setEnabled(false);
    EXPECT_EQ(next(), 4);
}

TEST_P(GlobalLifetime, EndsWithItsLastViewThoughAnotherTakesItsPlace) {
    add(counting());
    EXPECT_EQ(next(2), (Reds{1, 2}));
    renderer->screen().removeView(*view);
    view = &addView(renderer->screen(), {});
    add(counting());
    EXPECT_EQ(next(), 1);
}

TEST_P(GlobalLifetime, IsNotExtendedByAViewThatWasNeverDrawn) {
    Use& left = add(counting());
    RenderView& right = splitAt(0.5);
    right.setActive(false);
    right.chain().add(save(counting()));
    EXPECT_EQ(next(), 1);
    left.setEnabled(false);
    next();
    right.setActive(true);
    EXPECT_EQ(nextCorners().back(), 1);
}

TEST_P(GlobalLifetime, IsExtendedByAnInactiveViewAsItWasLastDrawn) {
    Use& left = add(counting());
    RenderView& right = splitAt(0.5);
    right.chain().add(save(counting()));
    EXPECT_EQ(next(), 1);
    right.setActive(false);
    right.chain().assign({});
    left.setEnabled(false);
    next();
    left.setEnabled(true);
    EXPECT_EQ(next(), 2);
}

TEST_P(GlobalLifetime, MustBeAgreedOnByTheViewsThatWriteIt) {
    add(with(R"({"targets": {"g": {"scope": "global", "size": [1, 1]}}, "steps": [$1, {"copy": "g"}]})",
             {draws("9", R"("target": "g", "if": "time > 9")")}));
    splitAt(0.5).chain().add(save(counting()));
    EXPECT_REFUSED(next(), "'g'", "history");
}

TEST_P(GlobalLifetime, IsOneFrameForADepthThatOnlyAConstantMakesAStepWrite) {
    shader("deep.frag", "color = vec4(1);\n#if WRITES\ngl_FragDepth = 0.0;\n#endif\n");
    add(R"({"params": {"WRITES": {"type": "int", "constant": true}},
        "targets": {"g": {"scope": "global", "size": [8, 6], "format": "depth24"}}, "steps": [
        {"shader": "deep.frag", "depth": "g", "if": "time < 1"}, {"shader": "copy.frag", "inputs": {"source": "g"}}]})")
        .set("WRITES", 1);
    EXPECT_EQ(next(3), (Reds{0, 1, 1}));
}

TEST_P(GlobalLifetime, ItsSizeCannotFollowTheInput) {
    EXPECT_REFUSED(
        add(R"({"targets": {"g": {"scope": "global", "size": ["input.width", 1]}}, "steps": [{"copy": "g"}]})"),
        "no view decides");
}

TEST_P(GlobalLifetime, AnEditThatMakesOneDisagreeDoesNotHoldUpOtherFiles) {
    const std::string global =
        R"({"targets": {"g": {"scope": "global", "size": [$1, 2]}}, "steps": [{"copy": "input", "target": "g"}]})";
    const std::string second = save(with(global, {"2"}));
    const std::string last = save(R"({"steps": [{"clear": [1, 0, 0, 1]}]})");
    view->chain().assign({{save(with(global, {"2"}))}, {second}, {last}});
    EXPECT_EQ(next(), 1);
    renderer->addFile(second, with(global, {"3"}));
    renderer->addFile(last, R"({"steps": [{"clear": [2, 0, 0, 1]}]})");
    EXPECT_TRUE(hasErrors(renderer->reload().diagnostics));
    EXPECT_EQ(next(), 2);
}

} // namespace
} // namespace lacquer::testing
