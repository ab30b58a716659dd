// Callbacks, cameras and the scene's buffers.

#include "rig.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace lacquer::testing {
namespace {

using Scenes = Rig;
RUN_IN_EVERY_MODE(Scenes);

using glm::mat4;
using glm::vec3;

TEST_P(Scenes, ACallbackIsHandedItsStep) {
    int calls = 0;
    view->onDraw("props", [&](const DrawContext& at) {
        EXPECT_EQ(&at.view, view);
        EXPECT_TRUE(mentions(at.step, {"glass"}));
        EXPECT_EQ(at.index, calls++);
        EXPECT_EQ(at.viewport, (Rect{0, 0, 4, 3}));
        GLint bound = 0;
        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
        EXPECT_EQ(at.framebuffer, static_cast<unsigned>(bound));
        EXPECT_EQ(at.timeSeconds, 2);
        EXPECT_EQ(at.deltaSeconds, 0.25);
        EXPECT_EQ(at.frame, 7);
        EXPECT_EQ(at.args.mask, 0x80000006);
        EXPECT_EQ(std::pair(at.args.firstQueue, at.args.lastQueue), std::pair(10, 20));
        EXPECT_EQ(at.args.scheme, "glow");
        EXPECT_EQ(at.value("lodBias"), Value(0.5));
        EXPECT_EQ(at.value("fog"), Value({1, 2, 3}));
        EXPECT_EQ(at.value("team"), Value("red"));
        EXPECT_EQ(at.value("shadows").number(1), 0);
        EXPECT_EQ(at.value("strength"), Value(2 + at.index));
        EXPECT_TRUE(at.value("absent").empty());
        EXPECT_EQ(at.input("absent").id, 0U);
        EXPECT_EQ(at.input("behind").size, size);
        host.paint({{0, 0, 1, 0}}, at.input("behind"));
    });
    add(R"({"targets": {"flat": {}, "t": {"scale": 0.5}}, "steps": [{"clear": [1, 0, 0, 1], "target": "flat"},
        {"name": "glass", "callback": "props", "target": "t", "repeat": 2, "blend": "add",
         "inputs": {"behind": "flat"}, "uniforms": {"strength": "time + index"},
         "args": {"mask": 2147483654, "queues": [10, 20], "scheme": "glow",
                  "lodBias": 0.5, "fog": [1, 2, 3], "team": "red", "shadows": false}},
        {"copy": "t"}]})");
    renderer->renderFrame({.size = size, .timeSeconds = 2, .deltaSeconds = 0.25, .index = 7});
    EXPECT_PICTURE(host.read(), {2, 0, 2, 2});
    EXPECT_EQ(calls, 2);
}

TEST_P(Scenes, TheSceneIsDrawnWithDepthOntoTransparentBlack) {
    view->onDraw("scene", [&](const DrawContext&) {
        host.paint({.color = red, .area = {-1, -1, -0.5, 1}, .z = -0.5});
        host.paint({.color = green, .area = leftHalf});
    });
    const auto right = [](Pixel p) { return p.x < 2 ? red : p.x < 4 ? green : nothing; };
    for (int i = 0; i < 2; ++i) EXPECT_PICTURE(frame(), right);
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "copy.frag"}]})"), right);
}

TEST_P(Scenes, ACallbackThatCoversNeedsNothingBeneath) {
    view->onDraw("sky", painting({blue}), {.covers = true, .depth = false});
    EXPECT_PICTURE(run(R"({"steps": [{"callback": "sky"}]})"), blue);
    EXPECT_EQ(sceneDraws, 0);
}

TEST_P(Scenes, ACallbackCanSampleTheTargetThatItDraws) {
    view->onDraw("flip", [&](const DrawContext& at) {
        host.paint({.color = nothing, .area = {1, -1, -1, 1}}, at.input("behind"));
    });
    EXPECT_PICTURE(run(R"({"steps": [{"callback": "flip", "inputs": {"behind": "output"}}]})"),
                   [](Pixel p) { return vec4(1 - p.u, p.v, 0.25, 1); });
}

TEST_P(Scenes, WhatTheHostLacksIsAnErrorAtLoad) {
    EXPECT_REFUSED(add(R"({"steps": [{"callback": "scnee"}]})"), "fx1.json:1:", "scnee", "did you mean 'scene'");
    EXPECT_REFUSED(add(R"({"steps": [{"callback": "scene", "camera": "sun"}]})"), "sun");
    EXPECT_REFUSED(add(R"({"steps": [{"copy": "scene.normals"}]})"), "scene.normals");
    EXPECT_REFUSED(add(R"({"params": {"on": {"type": "bool"}}, "steps": [{"copy": "scene.velocity", "if": "on"}]})"),
                   "scene.velocity");
    view->setScene({.color = host.texture(size, ramp)});
    EXPECT_REFUSED(add(R"({"steps": [{"shader": "copy.frag", "inputs": {"source": "scene.depth"}}]})"), "scene.depth");
    EXPECT_EQ(view->chain().size(), 0U);
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(Scenes, ACallbackThatGoesAwayIsAnErrorAndNoCrash) {
    view->onDraw("sky", painting({blue}));
    EXPECT_PICTURE(run(R"({"steps": [{"callback": "sky"}]})"), blue);
    view->onDraw("sky", {});
    EXPECT_REFUSED(frame(), "sky");
    view->onDraw("sky", painting({red}));
    EXPECT_PICTURE(frame(), red);
}

TEST_P(Scenes, BuffersAreDrawnOnlyWhenRead) {
    int normals = 0;
    int velocities = 0;
    view->onDraw("scene.normals", [&](const DrawContext&) {
        ++normals;
        host.paint({{-0.6, 0, 0.8, 1}});
    });
    view->onDraw("scene.velocity", [&](const DrawContext&) {
        ++velocities;
        host.paint({{0.01, -0.25, 0, 1}});
    });
    shader("buffers.frag", "color = vec4(texture(n, uv).xz, texture(v, uv).xy);", "uniform sampler2D n, v;");
    add(R"({"space": "srgb", "steps": [{"shader": "shift.frag"}]})");
    const char* reader =
        R"({"steps": [{"shader": "buffers.frag", "inputs": {"n": "scene.normals", "v": "scene.velocity"},
        "blend": "$1"}]})";
    Use& first = add(with(reader, {"multiply"})).setEnabled(false);
    frame();
    EXPECT_EQ(normals + velocities, 0);
    first.setEnabled(true);
    add(R"({"steps": [{"shader": "gain.frag", "uniforms": {"gain": 0}}]})");
    add(with(reader, {"add"}));
    EXPECT_PICTURE(frame(), {-0.6, 0.8, 0.01, -0.25});
    EXPECT_EQ(std::pair(normals, velocities), std::pair(1, 1));
}

TEST_P(Scenes, EmissionIsBlackAndBoundsAreZeroUntilTheHostGivesThem) {
    shader("glow.frag", "color = vec4(texture(glow, uv).rg, sceneBounds.yw);",
           "uniform sampler2D glow; uniform vec4 sceneBounds;");
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "glow.frag", "inputs": {"glow": "scene.emission"}}]})"), vec4(0));
    view->onDraw("scene.emission", painting({red}));
    view->setSceneBounds({0, 0.5, 0}, 0.25F);
    EXPECT_PICTURE(frame(), {1, 0, 0.5, 0.25});
    view->setScene({.color = host.texture(size, ramp), .emission = host.texture(size, ramp)});
    EXPECT_PICTURE(frame(), [](Pixel p) { return vec4(p.u, p.v, 0.5, 0.25); });
    EXPECT_REFUSED(add(R"({"steps": [{"target": "scene.emission", "clear": [0, 0, 0, 0]}]})"), "can only be read");
}

TEST_P(Scenes, DepthReachesTheEndOfAChainFromOneDraw) {
    view->onDraw("scene", [&](const DrawContext&) {
        ++sceneDraws;
        host.paint({.color = green, .area = leftHalf, .z = 0.5});
    });
    add(R"({"steps": [{"shader": "gain.frag", "uniforms": {"gain": 2}}]})");
    add(R"({"steps": [{"shader": "sum.frag", "inputs": {"a": "input", "b": "scene.depth"}}]})");
    EXPECT_PICTURE(frame(), [](Pixel p) { return p.x < 4 ? vec4(0.75, 2, 0, 3) : red; });
    EXPECT_EQ(sceneDraws, 1);
}

TEST_P(Scenes, IdsAreNeverRoundedOrMixed) {
    const char* reader = R"({"steps": [{"shader": "ids.frag", "inputs": {"ids": "scene.ids"}}]})";
    shader("ids.frag", "color = vec4(texelFetch(ids, ivec2(gl_FragCoord.xy), 0).r - 100000.0);",
           "uniform sampler2D ids;");
    view->onDraw("scene.ids", [&](const DrawContext&) { host.paint({{100003, 0, 0, 1}}); });
    add(reader);
    EXPECT_PICTURE(frame(), vec4(3));

    const auto halves = [](Pixel p) { return vec4(100001 + 4 * p.x); };
    const Texture ids = host.texture({2, 1}, halves, Space::Data, Format::R32F);
    view->setScene({.color = ids, .ids = ids});
    EXPECT_PICTURE(frame(), [](Pixel p) { return vec4(p.x < 4 ? 1 : 5); });
}

TEST_P(Scenes, AHostWithItsOwnLoopAppliesAChainInOneCall) {
    const SceneTextures scene{
        .color = host.texture(
            {1, 1}, [](Pixel) { return vec4(0, 0.5, 0, 0); }, Space::Srgb),
        .depth = host.texture(size, ramp, Space::Data, Format::Depth32F),
        .normals = host.texture(
            size, [](Pixel) { return vec4(0, 0, -1, 0); }, Space::Data),
        .velocity = host.texture(
            size, [](Pixel) { return vec4(0, 0, 0, 2); }, Space::Data),
    };
    view->settings().sceneSpace = Space::Srgb;
    view->setScene(scene);
    add(R"({"steps": [{"shader": "sum.frag", "inputs": {"a": "input", "b": "scene.depth"}},
        {"copy": "scene.normals", "blend": "add"}, {"copy": "scene.velocity", "blend": "add"}]})");
    view->apply(scene, {.size = size});
    EXPECT_PICTURE(host.read(), [](Pixel p) { return vec4(p.u, 0.214, -1, 3); });
    EXPECT_EQ(sceneDraws, 0);

    view->chain().assign({});
    view->settings().sceneSpace = Space::Linear;
    view->setScene({});
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(Scenes, AHostsOwnTexturesAreNeverWritten) {
    const SceneTextures scene{.color = host.texture(size, ramp),
                              .depth = host.texture(size, ramp, Space::Data, Format::Depth32F)};
    view->setScene(scene);
    view->onDraw("glass", painting({.color = {0, 0, 1, 0}}));
    add(R"({"steps": [{"callback": "glass", "blend": "add", "depth": "scene.depth", "target": "input"},
        {"copy": "input"}]})");
    for (int i = 0; i < 2; ++i) EXPECT_PICTURE(frame(), [](Pixel p) { return ramp(p) + vec4(0, 0, p.x >= 4, 0); });
    EXPECT_PICTURE(renderer->read(scene.color), ramp, 0);
    EXPECT_EQ(renderer->read(scene.depth).at(7, 0).r, 7.5F / 8);
}

TEST_P(Scenes, CameraUniformsAreGlmsMatrices) {
    resize({4, 8});
    shader("camera.frag", R"(ivec2 p = ivec2(gl_FragCoord.xy);
        mat4 rest = mat4(vec4(cameraPosition, cameraNear), vec4(cameraFar, farDepth, depthToClip),
                         vec4(cameraJitter, 0, 0), vec4(0));
        color = mat4[](viewMatrix, projectionMatrix, inverseViewMatrix, inverseProjectionMatrix,
                       previousViewMatrix, previousProjectionMatrix, rest, rest)[p.y][p.x];)",
           R"(uniform mat4 viewMatrix, projectionMatrix, inverseViewMatrix, inverseProjectionMatrix;
        uniform mat4 previousViewMatrix, previousProjectionMatrix; uniform vec3 cameraPosition;
        uniform float cameraNear, cameraFar, farDepth; uniform vec2 depthToClip, cameraJitter;)");
    const mat4 viewed = glm::lookAt(vec3(1, 2, 3), vec3(0, 1, 0), vec3(1, 1, 0));
    const mat4 projected = glm::perspective(glm::radians(60.0F), 0.5F, 0.5F, 50.0F);
    const auto given = [&](const mat4& previousView, const mat4& previousProjection) -> Formula {
        const mat4 rest{vec4(1, 2, 3, 0.5), vec4(50, 1, 2, -1), nothing, nothing};
        const std::array rows{
            viewed, projected, glm::inverse(viewed), glm::inverse(projected), previousView, previousProjection,
            rest,   rest};
        return [rows](Pixel p) { return rows.at(p.y)[p.x]; };
    };
    const Camera camera{.position = {1, 2, 3},
                        .lookAt = {0, 1, 0},
                        .up = {1, 1, 0},
                        .fovDegrees = 60,
                        .nearPlane = 0.5,
                        .farPlane = 50};
    add(R"({"steps": [{"shader": "camera.frag"}]})");
    view->camera().orthoHeight = 4;
    frame();
    view->camera() = camera;
    EXPECT_PICTURE(frame(), given(glm::lookAt(vec3(0, 0, 5), vec3(0), vec3(0, 1, 0)),
                                  glm::ortho(-1.0F, 1.0F, -2.0F, 2.0F, 0.1F, 100.0F)));
    view->camera() = {.nearPlane = 0.5, .farPlane = 50, .view = viewed, .projection = projected};
    EXPECT_PICTURE(frame(), given(viewed, projected)) << "the host's own matrices";

    view->camera() = {};
    frame();
    view->camera() = camera;
    view->resetHistory();
    EXPECT_PICTURE(frame(), given(viewed, projected)) << "after a cut";

    view->camera() = {};
    view->settings().cameras["sun"] = camera;
    only(R"({"steps": [{"shader": "camera.frag", "camera": "sun"}]})");
    EXPECT_PICTURE(frame(), given(viewed, projected)) << "a named camera";
}

TEST_P(Scenes, DistanceComesBackFromDepthUnderEveryConvention) {
    view->onDraw("scene", [&](const DrawContext& at) {
        const mat4 matrix = at.camera.projection * at.camera.view;
        host.paint({.color = red, .area = {-50, -50, 0, 50}, .z = 2, .matrix = matrix});
        host.paint({.color = green, .area = {-50, -50, 50, 0}, .z = -2, .matrix = matrix});
    });
    shader(
        "distance.frag", R"(float depth = texture(z, uv).r;
        vec4 p = inverseProjectionMatrix * vec4(uv * 2.0 - 1.0, depth * depthToClip.x + depthToClip.y, 1);
        color = vec4(texture(source, uv).rg, depth == farDepth ? 0.0 : -p.z / p.w, farDepth);)",
        "uniform sampler2D z; uniform mat4 inverseProjectionMatrix; uniform vec2 depthToClip; uniform float farDepth;");
    add(R"({"steps": [{"shader": "distance.frag", "inputs": {"z": "scene.depth"}}]})");
    std::vector<Camera> cameras{{}, {.orthoHeight = 4}, {.reversedDepth = true}};
    if (GLAD_GL_ARB_clip_control || listsExtension("GL_EXT_clip_control")) {
        cameras.push_back({.zeroToOneDepth = true});
        cameras.push_back({.projection = glm::perspectiveRH_ZO(1.0F, 8 / 6.0F, 100.0F, 0.1F),
                           .reversedDepth = true,
                           .zeroToOneDepth = true});
    } else {
        view->camera() = {.zeroToOneDepth = true};
        EXPECT_REFUSED(frame(), "zeroToOneDepth", "glClipControl");
    }
    for (const Camera& camera : cameras) {
        view->camera() = camera;
        const float farDepth = camera.reversedDepth ? 0 : 1;
        EXPECT_PICTURE(
            frame(),
            [&](Pixel p) {
                return p.x < 4 ? vec4(1, 0, 3, farDepth) : p.y < 3 ? vec4(0, 1, 7, farDepth) : vec4(0, 0, 0, farDepth);
            })
            << "camera " << &camera - cameras.data();
    }
}

TEST_P(Scenes, JitterShiftsThePictureByPartOfAPixel) {
    CameraState seen;
    view->onDraw("scene", [&](const DrawContext& at) { seen = at.camera; });
    shader("jitter.frag", "color = texture(source, uv) + vec4(cameraJitter, 0, 0);", "uniform vec2 cameraJitter;");
    Use& use = add(R"({"jitter": true, "steps": [{"shader": "jitter.frag"}]})");
    std::set<std::pair<float, float>> offsets;
    for (int i = 0; i < 8; ++i) {
        const Image picture = frame();
        EXPECT_PICTURE(picture, {seen.jitter, 0, 0}, 1e-4F);
        const auto uvBy = [](const mat4& projection) {
            const vec4 clip = projection * vec4(0.3, -0.2, -4, 1);
            return glm::vec2(clip) / clip.w * 0.5F;
        };
        EXPECT_LT(glm::distance(uvBy(seen.projection) - uvBy(seen.unjitteredProjection), seen.jitter), 1e-6);
        EXPECT_EQ(seen.previousProjection, seen.unjitteredProjection);
        EXPECT_LE(std::max(std::abs(seen.jitter.x) * 8, std::abs(seen.jitter.y) * 6), 0.5);
        offsets.insert({seen.jitter.x, seen.jitter.y});
    }
    EXPECT_EQ(offsets.size(), 8U);
    use.setEnabled(false);
    frame();
    EXPECT_EQ(seen.jitter, glm::vec2(0));
}

TEST_P(Scenes, ANamedCameraTakesTheShapeOfItsTarget) {
    view->settings().cameras["sun"] = {.position = {0, 9, 1}, .orthoHeight = 2};
    view->onDraw("camera",
                 [&](const DrawContext& at) { host.paint({{at.camera.position, at.camera.projection[0].x}}); });
    EXPECT_PICTURE(run(R"({"targets": {"t": {"size": [8, 2]}},
        "steps": [{"callback": "camera", "camera": "sun", "target": "t"}, {"copy": "t"}]})"),
                   {0, 9, 1, 0.25});
}

TEST_P(Scenes, EachFaceOfACubeGetsItsOwnCamera) {
    view->settings().cameras["probe"] = {.position = {1, 2, 3}};
    std::vector<int> faces;
    view->onDraw("directions", [&](const DrawContext& at) {
        faces.push_back(at.layer);
        const mat4 world = glm::inverse(at.camera.view);
        EXPECT_LT(glm::distance(vec3(world[3]), vec3(1, 2, 3)), 1e-5);
        host.paint({-world[2], world[0] / at.camera.projection[0].x, world[1] / at.camera.projection[1].y});
    });
    resize({6, 1});
    shader("look.frag", R"(int face = int(gl_FragCoord.x); vec3 to = vec3(0.25, -0.5, 0.375);
        to[face / 2] = face % 2 == 0 ? 1.0 : -1.0; color = texture(sky, to);)",
           "uniform samplerCube sky;");
    add(R"({"targets": {"sky": {"size": [16, 16], "layers": "cube"}}, "steps": [
        {"callback": "directions", "camera": "probe", "target": "sky"},
        {"shader": "look.frag", "inputs": {"sky": "sky"}}]})");
    EXPECT_PICTURE(frame(), [](Pixel p) {
        vec4 direction{0.25, -0.5, 0.375, 0};
        direction[p.x / 2] = p.x % 2 == 0 ? 1 : -1;
        return direction;
    });
    EXPECT_EQ(faces, (std::vector{0, 1, 2, 3, 4, 5}));
}

} // namespace
} // namespace lacquer::testing
