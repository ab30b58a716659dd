// History that must be kept, though it is read in a roundabout way or its file has changed.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

using KeptHistory = Timeline;
RUN_IN_EVERY_MODE(KeptHistory);

TEST_P(KeptHistory, OfAStencilThatADepthCopyLeaves) {
    add(with(R"({"targets": {"d": {"history": true, "format": "depth24_stencil8"}},
        "steps": [{"copy": "scene.depth", "target": "d"}, $1, $2]})",
             {draws("0", R"("depth": "d", "stencil": {"pass": "increment"})"),
              draws("1", R"("depth": "d", "stencil": {"test": "equal", "reference": 2})")}));
    EXPECT_EQ(next(4), (Reds{0, 1, 0, 0}));
}

TEST_P(KeptHistory, ThatOnlyAnExposedTargetShows) {
    Use& use = add(R"({"targets": {"h": {"history": true}, "t": {}}, "steps": [
        {"shader": "plus.frag", "inputs": {"source": "h"}, "uniforms": {"value": [1, 0, 0, 0]}, "target": "h"},
        {"copy": "h", "target": "t"}]})");
    use.expose("t");
    for (const float frames : {1.0F, 2.0F, 3.0F}) {
        next();
        EXPECT_PICTURE(renderer->read(use.texture("t")), {frames, 0, 0, 0});
    }
}

TEST_P(KeptHistory, WhenAReloadGivesItsUseStepARepeat) {
    const std::string counting = save(with(R"({"targets": {"h": {"history": true}}, "steps": [$1]})", {countsIn("h")}));
    const std::string path = save(with(R"({"steps": [{"use": "$1"}]})", {counting}));
    view->chain().add(path);
    EXPECT_EQ(next(2), (Reds{1, 2}));
    edit(path, with(R"({"steps": [{"use": "$1", "repeat": 1}]})", {counting}));
    EXPECT_EQ(next(), 3);
}

TEST_P(KeptHistory, FollowsItsUseStepThroughAReloadByNameThenByOrder) {
    const std::string counting = save(with(R"({"targets": {"h": {"history": true}}, "steps": [$1]})", {countsIn("h")}));
    const auto named = [&](std::string_view name) { return with(R"({"use": "$1", "name": "$2"})", {counting, name}); };
    const std::string path = save(with(R"({"steps": [$1]})", {named("old")}));
    view->chain().add(path);
    EXPECT_EQ(next(2), (Reds{1, 2}));
    edit(path, with(R"({"steps": [$1, $2]})", {named("new"), named("old")}));
    EXPECT_EQ(next(), 3);
    edit(path, with(R"({"steps": [$1, $1]})", {named("old")})); // The one that shows is now the second of its name.
    EXPECT_EQ(next(), 1);
}

TEST_P(KeptHistory, AStaticArrayCanBeExposedWhileAStepSamplesItWhole) {
    shader("layer.frag", "color = texture(layers, vec3(uv, 1)) + time;",
           "uniform sampler2DArray layers; uniform float time;");
    Use& use = start(
        with(R"({"targets": {"t": {"layers": 2}}, "steps": [$1, {"shader": "layer.frag", "inputs": {"layers": "t"}}]})",
             {draws("1", R"("target": "t")")}));
    use.expose("t");
    EXPECT_EQ(next(2), (Reds{1, 2}));
    EXPECT_EQ(use.texture("t").layers, 2);
}

} // namespace
} // namespace lacquer::testing
