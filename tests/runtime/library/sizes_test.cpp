// The manual's "Sizes": how a picture's size flows along a chain.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

class Sizes : public Rig {
protected:
    /// Adds a compositor that shows the size of its `input`, which it declares with these keys.
    void showInputSize(std::string_view keys) {
        add(with(R"({"targets": {"input": {$1}}, "steps": [{"shader": "size.frag"}]})", {keys}));
    }

    static constexpr std::string_view asItArrives = R"("size": "source")";
    static constexpr const char* shrinks =
        R"({"targets": {"output": {"size": [3, 2]}}, "steps": [{"shader": "uv.frag"}]})";
};
RUN_IN_EVERY_MODE(Sizes);

TEST_P(Sizes, InputHasTheViewsUnlessItAsksForTheSources) {
    add(shrinks);
    showInputSize("");
    EXPECT_PICTURE(frame(), vec4(8, 6, 0, 1));
    only(shrinks);
    showInputSize(asItArrives);
    EXPECT_PICTURE(frame(), vec4(3, 2, 0, 1));
    view->chain().at(0).setEnabled(false);
    EXPECT_PICTURE(frame(), vec4(8, 6, 0, 1));
}

TEST_P(Sizes, OutputHasTheViewsUnlessItHasOneOfItsOwn) {
    add(shrinks);
    showInputSize(asItArrives);
    showInputSize(asItArrives);
    EXPECT_PICTURE(frame(), vec4(8, 6, 0, 1));
}

TEST_P(Sizes, TheLastOutputIsScaledToTheView) {
    add(shrinks);
    EXPECT_PICTURE(
        frame(), [](Pixel p) { return vec4(std::clamp(p.u, 1 / 6.0F, 5 / 6.0F), std::clamp(p.v, 0.25F, 0.75F), 0, 1); },
        2 * halfFloats);
}

TEST_P(Sizes, AHostsSceneArrivesWithItsOwn) {
    const Formula pixels = [](Pixel p) { return vec4(p.x, p.y, 0, 1); };
    view->setScene({.color = host.texture({4, 3}, pixels)});
    add(R"({"targets": {"input": {"size": "source"}, "output": {"of": "input", "scale": 2}},
            "steps": [{"copy": {"from": "input", "filter": "nearest"}}]})");
    EXPECT_PICTURE(frame(), [&](Pixel p) { return pixels({p.x / 2, p.y / 2}); });
    view->setScene({.color = host.texture({5, 7}, pixels)});
    showInputSize(asItArrives);
    EXPECT_PICTURE(frame(), vec4(10, 14, 0, 1));
}

TEST_P(Sizes, AUseStepsSourceArrivesWithItsOwn) {
    const std::string inner = save(R"({"targets": {"input": {"size": "source"}}, "steps": [{"shader": "size.frag"}]})");
    add(with(R"({"targets": {"t": {"size": [5, 2]}}, "steps": [{"copy": "input", "target": "t"}, {"use": "$1"}]})",
             {inner}));
    EXPECT_PICTURE(frame(), vec4(5, 2, 0, 1));
}

TEST_P(Sizes, ExpressionsReadThoseOfImagesAndTargets) {
    renderer->setTexture("picture", host.texture({5, 3}, ramp));
    add(shrinks);
    add(with(R"({"images": {"picture": {}},
        "targets": {"input": {"size": "source"}, "t": {"size": ["picture.width * input.width", "picture.height + height"]}},
        "steps": [$1]})",
             {fillStep(R"("t.width", "t.height", "input.height", "width")", R"("target": "output")")}));
    EXPECT_PICTURE(frame(), vec4(15, 9, 2, 8));
    renderer->setTexture("picture", host.texture({2, 1}, ramp));
    EXPECT_PICTURE(frame(), vec4(6, 7, 2, 8));
}

TEST_P(Sizes, CannotDependOnALaterTarget) {
    EXPECT_REFUSED(
        add(R"({"targets": {"early": {"size": ["later.width", 1]}, "later": {}}, "steps": [{"copy": "input"}]})"),
        "later");
}

} // namespace
} // namespace lacquer::testing
