// The manual's "Steps that run once": what makes such a step run again, and what its target holds meanwhile.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Once = Rig;
RUN_IN_EVERY_MODE(Once);

TEST_P(Once, DoesNotRunAgainWhenItsRepeatFollowsTime) {
    add(R"({"space": "srgb", "images": {"tenth": {"color": [0.1, 0, 0, 1]}}, "targets": {"kept": {}}, "steps": [
        {"copy": "tenth", "target": "kept", "blend": "add", "repeat": "1 + time", "once": true}, {"copy": "kept"}]})");
    for (const double time : {0, 1, 2, 3}) EXPECT_PICTURE(frame(time), decoded({0.1, 0, 0, 1})) << time;
}

TEST_P(Once, HasItsLevelsFilledByALaterStep) {
    shader("last.frag", "color = textureLod(source, uv, 2.0);");
    add(with(R"({"targets": {"t": {"levels": 3}}, "steps": [$1, {"mipmaps": "t"}, {"shader": "last.frag"}]})",
             {fillStep(R"("time", 1, 0, 1)", R"("target": "t", "once": true)")}));
    for (const double time : {0.25, 1.0, 2.0}) EXPECT_PICTURE(frame(time), vec4(0.25, 1, 0, 1)) << time;
}

TEST_P(Once, FollowsAnEditToWhichOutputOfAStepItReads) {
    shader("two.frag", "color = vec4(1, 0, 0, 1); second = vec4(0, 1, 0, 1);", "layout(location = 1) out vec4 second;");
    const std::string json = R"({"targets": {"red": {}, "green": {}, "kept": {}}, "steps": [
        {"shader": "two.frag", "target": ["red", "green"]}, {"copy": "$1", "target": "kept", "once": true}, {"copy": "kept"}]})";
    const std::string path = save(with(json, {"red"}));
    view->chain().add(path);
    EXPECT_PICTURE(frame(), red);
    renderer->addFile(path, with(json, {"green"}));
    renderer->reload();
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Once, FollowsAnEditToItsImageItsSpaceOrItsChannels) {
    const vec4 stored{0.2, 0.4, 0.6, 1};
    Image picture = Image::blank({1, 1}, Format::Rgba8, Space::Srgb);
    picture.set(0, 0, stored);
    renderer->addFile("in.png", encodeImage(picture, "in.png"));
    const std::string json = R"({"space": "$1", "images": {"picture": {"file": "in.png"$2}}, "targets": {"kept": {}},
        "steps": [{"copy": "picture", "target": "kept", "once": true$3}, {"copy": "kept"}]})";
    const std::vector<std::pair<std::string, vec4>> edits{
        {with(json, {"linear", R"(, "space": "data")", ""}), stored},
        // Left as it was drawn, the picture would now be decoded twice.
        {with(json, {"srgb", "", ""}), decoded(stored)},
        {with(json, {"linear", "", R"(, "channels": "ra")"}), decoded(stored) * vec4(1, 0, 0, 1)},
    };
    for (const auto& [edited, expected] : edits) {
        const std::string path = save(with(json, {"linear", "", ""}));
        view->chain().assign({{path}});
        EXPECT_PICTURE(frame(), decoded(stored));
        renderer->addFile(path, edited);
        renderer->reload();
        EXPECT_PICTURE(frame(), expected) << edited;
    }
}

TEST_P(Once, MayWriteSceneDepthBesideAnotherStep) {
    const std::string depth = R"("depth": {"target": "scene.depth", "test": "always", "write": true})";
    EXPECT_NO_THROW(add(
        with(R"({"targets": {"t": {}}, "steps": [$1, $2]})", {fillStep("1, 0, 0, 1", R"("target": "t", )" + depth),
                                                              fillStep("0, 1, 0, 1", R"("once": true, )" + depth)})));
}

TEST_P(Once, HoldsWhatItDrewWhileItsGroupIsOff) {
    add(with(R"({"targets": {"t": {}}, "steps": [{"if": "time % 2 >= 1", "steps": [$1]}, {"copy": "t"}]})",
             {fillStep(R"("time", 0, 0, 1)", R"("target": "t", "once": true)")}));
    EXPECT_PICTURE(frame(0), nothing);
    for (const double time : {1, 2, 3}) EXPECT_PICTURE(frame(time), red) << time;
}

} // namespace
} // namespace lacquer::testing
