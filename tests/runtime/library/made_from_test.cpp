// What a `once` step is made from, and so which changes make it run again.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

using MadeFrom = Timeline;
RUN_IN_EVERY_MODE(MadeFrom);

TEST_P(MadeFrom, TheSubscriptOfItsTarget) {
    Use& use = add(with(R"({"params": {"p": {"type": "int"}}, "targets": {"k": {"layers": 2}},
        "steps": [$1, {"copy": "k[p]"}]})",
                        {draws("10 + time", R"("target": "k[p]", "once": true)")}));
    EXPECT_EQ(next(), 10);
    use.set("p", 1);
    EXPECT_EQ(next(), 11);
    use.set("p", 0);
    EXPECT_EQ(next(2), (Reds{12, 12}));
}

TEST_P(MadeFrom, TheFormatOfTheInputThatOutputStartsWith) {
    view->onDraw("scene", painting({{3, 0, 0, 1}}));
    const auto keeping = [](std::string_view format) {
        return with(
            R"({"targets": {"input": {"format": "$1"}, "output": {"format": "rgba16f"}, "k": {"format": "rgba16f"}},
            "steps": [{"copy": "output", "target": "k", "once": true}, {"copy": "k"}]})",
            {format});
    };
    const std::string path = save(keeping("rgba16f"));
    view->chain().add(path);
    EXPECT_EQ(next(), 3);
    edit(path, keeping("rgba8"));
    EXPECT_EQ(next(), 1);
}

TEST_P(MadeFrom, TheEarlierRoundsOfItsGroup) {
    Use& use = add(with(R"({"params": {"p": {"type": "float"}}, "targets": {"t": {}, "k": {}}, "steps": [
        {"repeat": 2, "if": "index == 1 || p > 0", "steps": [$1, {"copy": "t", "target": "k", "once": true}]},
        {"copy": "k"}]})",
                        {draws("1", R"("target": "t", "blend": "add")")}));
    EXPECT_EQ(next(), 1);
    use.set("p", 1);
    EXPECT_EQ(next(), 2);
}

TEST_P(MadeFrom, AStencilThatADepthCopyLeaves) {
    Use& use = add(with(R"({"params": {"p": {"type": "float"}},
        "targets": {"k": {}, "d": {"format": "depth24_stencil8"}}, "steps": [
        {"depth": "d", "stencil": {"clear": 1}, "if": "p > 0"}, {"copy": "scene.depth", "target": "d"},
        $1, {"copy": "k"}]})",
                        {draws("1", R"("target": "k", "once": true, "depth": "d",
                            "stencil": {"test": "equal", "reference": 1})")}));
    EXPECT_EQ(next(), 0);
    use.set("p", 1);
    EXPECT_EQ(next(), 1);
}

TEST_P(MadeFrom, NotTheTimeThatSwitchesAnEarlierUseStep) {
    const std::string inner = save(with(R"({"targets": {"k": {}}, "steps": [$1, {"copy": "k"}]})",
                                        {draws("10", R"("target": "k", "once": true)")}));
    for (const char* key : {"if", "repeat"}) {
        start(with(R"({"targets": {"t": {}, "k": {}}, "steps": [{"use": "$1", "target": "t", "$2": "time != 2"},
            {"shader": "plus.frag", "uniforms": {"value": ["time", 0, 0, 0]}, "target": "k", "once": true},
            {"copy": "k"}]})",
                   {inner, key}));
        EXPECT_EQ(next(4), (Reds{10, 10, 10, 10})) << key;
    }
}

TEST_P(MadeFrom, NotAnUnrelatedStepThatAReloadPutsBeforeIt) {
    const std::string pattern = R"({"targets": {"k": {}}, "steps": [$1, {"copy": "k"}]})";
    const std::string kept = draws("10 + time", R"("target": "k", "once": true)");
    const std::string path = save(with(pattern, {kept}));
    view->chain().add(path);
    EXPECT_EQ(next(), 10);
    edit(path, with(pattern, {draws("0", R"("name": "other")") + "," + kept}));
    EXPECT_EQ(next(), 10);
}

TEST_P(MadeFrom, TakesInWhatAUsedCompositorGetsFromTheView) {
    const std::string techniques =
        save(with(R"({"techniques": [{"quality": "low", "steps": [$1]}, {"quality": "high", "steps": [$2]}]})",
                  {draws("1", R"("target": "output")"), draws("2", R"("target": "output")")}));
    const std::string middle = save(with(R"({"images": {"i": {"color": [0, 0, 0, 0]}},
        "steps": [{"use": "$1"}, {"copy": "i", "blend": "add"}]})",
                                         {techniques}));
    start(with(
        R"({"targets": {"k": {}}, "steps": [{"use": "$1"}, {"copy": "output", "target": "k", "once": true}, {"copy": "k"}]})",
        {middle}));
    EXPECT_EQ(next(), 1);
    view->settings().quality = "high";
    EXPECT_EQ(next(), 2);
    Image texel = Image::blank({1, 1}, Format::Rgba8, Space::Linear);
    texel.set(0, 0, red);
    const OwnedTexture texture = renderer->upload(texel);
    renderer->setTexture("i", *texture);
    EXPECT_EQ(next(), 3);
}

TEST_P(MadeFrom, TakesInTheEarlierRoundsOfItsUseStep) {
    const std::string inner =
        save(R"({"steps": [{"shader": "plus.frag", "uniforms": {"value": [1, 0, 0, 0]}, "once": true}]})");
    Use& use = start(with(
        R"({"params": {"p": {"type": "bool"}}, "steps": [$1, {"use": "$2", "repeat": 2, "if": "index == 1 || p"}]})",
        {draws("0", R"("target": "output")"), inner}));
    EXPECT_EQ(next(), 1);
    use.set("p", true);
    EXPECT_EQ(next(), 2);
}

} // namespace
} // namespace lacquer::testing
