// What a step's keys mean for the state that a callback, or a vertex shader that uses the camera, draws with.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using CallbackState = Rig;
RUN_IN_EVERY_MODE(CallbackState);

TEST_P(CallbackState, ItsOwnDepthBufferIsClearedAsTheStepSays) {
    view->onDraw("paint", painting({red}));
    EXPECT_PICTURE(run(R"({"steps": [{"callback": "paint", "depth": {"test": "greater", "clear": 0}}]})"), red);
    EXPECT_PICTURE(
        run(R"({"steps": [{"callback": "paint", "stencil": {"test": "equal", "reference": 1, "clear": 1}}]})"), red);
    EXPECT_PICTURE(run(R"({"steps": [{"callback": "paint", "depth": {"clear": 0}}]})"), ramp);
}

TEST_P(CallbackState, ItsInputsHaveTheirSamplingOnlyWhileItRuns) {
    std::vector<GLint> seen;
    view->onDraw("look", [&](const DrawContext& at) {
        glBindTexture(GL_TEXTURE_2D, at.input("t").id);
        for (const GLenum parameter : {GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S})
            glGetTexParameteriv(GL_TEXTURE_2D, parameter, &seen.emplace_back());
    });
    run(R"({"targets": {"t": {"size": [4, 1]}}, "steps": [{"copy": "input", "target": "t"},
        {"callback": "look", "inputs": {"t": {"from": "t", "filter": "nearest", "wrap": "repeat"}}},
        {"callback": "look", "inputs": {"t": "t"}}]})");
    EXPECT_EQ(seen, (std::vector<GLint>{GL_NEAREST, GL_REPEAT, GL_LINEAR, GL_CLAMP_TO_EDGE}));
}

TEST_P(CallbackState, AProjectedQuadMeetsTheSceneInEveryConventionOfDepth) {
    renderer->addFile("wall.vert", R"(in vec4 position; uniform mat4 viewMatrix, projectionMatrix;
        void main() { gl_Position = projectionMatrix * viewMatrix * vec4(position.xy * 9.0, 0, 1); })");
    renderer->addFile("wall.frag", "out vec4 color; void main() { color = vec4(1, 0, 0, 1); }");
    view->onDraw("scene", [&](const DrawContext& at) {
        const glm::mat4 matrix = at.camera.projection * at.camera.view;
        host.paint({.color = blue, .area = {-9, -9, 0, 9}, .z = -1, .matrix = matrix});
        host.paint({.color = blue, .area = {0, -9, 9, 9}, .z = 1, .matrix = matrix});
    });
    add(R"({"steps": [{"shader": "wall.frag", "vertex": "wall.vert", "depth": {"target": "scene.depth", "test": "less"}}]})");
    const bool hasClipControl = listsExtension("GL_ARB_clip_control") || listsExtension("GL_EXT_clip_control");
    for (const bool reversed : {false, true})
        for (const bool zeroToOne : {false, hasClipControl}) {
            view->camera() = {.position = {0, 0, 5},
                              .orthoHeight = 2,
                              .nearPlane = 1,
                              .farPlane = 11,
                              .reversedDepth = reversed,
                              .zeroToOneDepth = zeroToOne};
            EXPECT_PICTURE(frame(), [](Pixel p) { return p.u < 0.5 ? red : blue; }) << reversed << zeroToOne;
        }
}

TEST_P(CallbackState, ViewsThatShareGlobalDepthMustAgreeOnItsDirection) {
    const std::string path = save(R"({"targets": {"map": {"scope": "global", "size": [4, 4], "format": "depth32f"}},
        "steps": [{"callback": "scene", "target": [], "depth": "map"}]})");
    view->chain().add(path);
    RenderView& second = addView(renderer->screen(), {});
    second.chain().add(path);
    second.camera().reversedDepth = true;
    EXPECT_REFUSED(frame(), "'map'", "reversedDepth");
    view->camera().reversedDepth = true;
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(CallbackState, AVaryingWithoutPerspectiveIsLinearOnTheScreen) {
    renderer->addFile("tilt.vert", R"(in vec4 position; in vec2 texcoord; noperspective out vec2 place;
        void main() { gl_Position = position * (1.0 + 3.0 * texcoord.x); place = texcoord; })");
    renderer->addFile("tilt.frag",
                      "noperspective in vec2 place; out vec4 color; void main() { color = vec4(place, 0, 1); }");
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "tilt.frag", "vertex": "tilt.vert"}]})"),
                   [](Pixel p) { return vec4(p.u, p.v, 0, 1); });
}

} // namespace
} // namespace lacquer::testing
