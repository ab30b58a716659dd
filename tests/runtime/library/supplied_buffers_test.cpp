// Targets that stand for the scene's buffers, so that a deferred renderer draws its world once.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

class SuppliedBuffers : public Timeline {
protected:
    SuppliedBuffers() {
        view->onDraw("world", [this](const DrawContext&) {
            ++worldDraws;
            host.paint({.color = {0.25, 0.5, 0.75, 1}, .z = -0.5});
        });
        shader("buffers.frag", "color = vec4(texture(a, uv).r, texture(b, uv).r, texture(c, uv).r, 1);",
               "uniform sampler2D a, b, c;");
    }

    static constexpr const char* gBuffer = R"({"params": {"on": {"type": "bool", "default": true}}, "targets": {
        "n": {"supplies": "scene.normals", "scale": $1}, "v": {"supplies": "scene.velocity", "scale": $1},
        "z": {"supplies": "scene.depth", "format": "depth24", "scale": $1}},
        "steps": [{"callback": "world", "target": ["n", "v"], "depth": "z", "if": "$2"}]})";
    static constexpr const char* reader =
        R"({"steps": [{"shader": "buffers.frag", "inputs": {"a": "scene.normals", "b": "scene.velocity", "c": "scene.depth"}}]})";
    static constexpr vec4 ofWorld{0.25, 0.75, 0.25, 1};

    int worldDraws = 0;
};
RUN_IN_EVERY_MODE(SuppliedBuffers);

TEST_P(SuppliedBuffers, ReachLaterCompositorsAtAnySizeFromOneDraw) {
    for (const char* scale : {"1", "0.5"}) {
        start(with(gBuffer, {scale, "on"}));
        add(reader);
        worldDraws = sceneDraws = 0;
        EXPECT_PICTURE(frame(), ofWorld) << scale;
        EXPECT_EQ(worldDraws, 1);
        EXPECT_EQ(sceneDraws, 0);
    }
}

TEST_P(SuppliedBuffers, PassIntoAndOutOfUseSteps) {
    view->onDraw("scene", {});
    add(with(R"({"steps": [{"use": "$1"}, {"use": "$2"}]})", {save(with(gBuffer, {"1", "on"})), save(reader)}));
    EXPECT_PICTURE(frame(), ofWorld);
}

TEST_P(SuppliedBuffers, AreTheHostsAgainWhileTheirStepIsOff) {
    for (const char* name : {"scene.normals", "scene.velocity"}) view->onDraw(name, painting({{2, 0, 0, 1}}));
    Use& use = add(with(gBuffer, {"1", "on && time != 1"}));
    add(reader);
    EXPECT_EQ(next(3), (Reds{0.25, 2, 0.25}));
    use.set("on", false);
    EXPECT_EQ(next(), 2);
}

TEST_P(SuppliedBuffers, KeepTheirHistoryForLaterCompositors) {
    add(with(R"({"targets": {"h": {"history": true, "supplies": "scene.normals"}}, "steps": [$1]})",
             {draws("1", R"("target": "h", "blend": "add")")}));
    add(R"({"steps": [{"copy": "scene.normals"}]})");
    EXPECT_EQ(next(3), (Reds{1, 2, 3}));
}

TEST_P(SuppliedBuffers, AreNotSuppliedAgainByAStepThatOnlyTests) {
    shader("deep.frag", "color = vec4(0); gl_FragDepth = 0.75;");
    shader("flat.frag", "color = vec4(0);");
    add(R"({"targets": {"z": {"supplies": "scene.depth", "format": "depth24"}}, "steps": [
        {"callback": "world", "depth": "z"}, {"shader": "deep.frag", "depth": "scene.depth"},
        {"shader": "flat.frag", "depth": {"target": "z", "test": "less"}}]})");
    add(R"({"steps": [{"shader": "buffers.frag", "inputs": {"a": "scene.depth", "b": "scene.depth", "c": "scene.depth"}}]})");
    EXPECT_EQ(next(), 0.75);
}

TEST_P(SuppliedBuffers, DoNotComeFromAChainThatIsBeingReplaced) {
    add(with(gBuffer, {"1", "on"}));
    EXPECT_REFUSED(view->chain().assign({{save(reader)}}), "scene.normals");
}

TEST_P(SuppliedBuffers, ComeFromEachRoundThatRuns) {
    view->onDraw("scene.normals", painting({{2, 0, 0, 1}}));
    for (const char* keys : {R"("repeat": "time")", R"("repeat": 2, "if": "index < time")"}) {
        start(with(R"({"targets": {"n": {"supplies": "scene.normals"}}, "steps": [
            {"shader": "plus.frag", "inputs": {"source": "scene.normals"}, "uniforms": {"value": [1, 0, 0, 0]}, "target": "n", $1},
            {"copy": "scene.normals"}]})",
                   {keys}));
        EXPECT_EQ(next(3), (Reds{2, 3, 4})) << keys;
    }
}

TEST_P(SuppliedBuffers, CountAsWhatAOnceStepIsMadeFrom) {
    Use& use = add(with(R"({"params": {"p": {"type": "float", "default": 1}},
        "targets": {"n": {"supplies": "scene.normals"}, "kept": {}},
        "steps": [$1, {"copy": "scene.normals", "target": "kept", "once": true}, {"copy": "kept"}]})",
                        {draws("p", R"("target": "n")")}));
    EXPECT_EQ(next(), 1);
    use.set("p", 5);
    EXPECT_EQ(next(), 5);
}

TEST_P(SuppliedBuffers, MustBeOfTheirKind) {
    EXPECT_REFUSED(add(R"({"targets": {"t": {"supplies": "scene.depth"}}, "steps": []})"), "'t'", "depth format");
    EXPECT_REFUSED(add(R"({"targets": {"t": {"supplies": "normals"}}, "steps": []})"), "scene.normals",
                   "not 'normals'");
}

TEST_P(SuppliedBuffers, AnEffectThatFindsNoneIsNamedAsItIsAdded) {
    view->onDraw("scene", {});
    EXPECT_REFUSED(view->chain().add("ssao"), "'ssao' needs 'scene.depth'");
    view->chain().add("bloom");
    EXPECT_REFUSED(frame(), "'bloom' needs the callback 'scene'");
}

TEST_P(SuppliedBuffers, AHostsMultisampledIdsAreNeverMixed) {
    if (!multisamples()) GTEST_SKIP() << "the device has no multisampled textures";
    view->onDraw("world", [this](const DrawContext&) {
        host.paint({{2, 0, 0, 1}});
        host.paint({.color = {7, 0, 0, 1}, .area = edgeQuad.area, .z = -0.5});
    });
    add(R"({"targets": {"ids": {"supplies": "scene.ids", "samples": 4}}, "steps": [{"callback": "world", "target": "ids"}, {"copy": "scene.ids"}]})");
    const float id = frame().at(3, 0).r;
    EXPECT_TRUE(id == 2 || id == 7) << id;
}

} // namespace
} // namespace lacquer::testing
