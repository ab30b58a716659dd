// Params that are structs, arrays of them and integer vectors, and the uniforms and blocks that they fill.

#include "timeline.hpp"

#include <limits>

namespace lacquer::testing {
namespace {

class StructParams : public Timeline {
protected:
    /// Its frame is the sum of each light's colour times its gain, and of their cells' y in alpha.
    Use& lights(int count, const std::string& declaration) {
        renderer->addFile("lights.frag",
                          with(R"(#version $1
            struct Light { float gain; vec3 color; ivec2 cell; };
            $2
            out vec4 color;
            void main() {
                color = vec4(0.0);
                for (int i = 0; i < lights.length(); ++i) color += vec4(lights[i].gain * lights[i].color, lights[i].cell.y);
            })",
                               {declaration.find("buffer") == std::string::npos ? "330" : "430", declaration}));
        return only(with(R"({"params": {"lights": {"type": "struct", "length": $1, "members": {
            "cell": {"type": "ivec2"}, "color": {"type": "color"}, "gain": {"type": "float", "default": 2, "max": 8}}}},
            "steps": [{"shader": "lights.frag"}]})",
                         {std::to_string(count)}));
    }
};
RUN_IN_EVERY_MODE(StructParams);

TEST_P(StructParams, FillUniformsAndBlocksByTheirMembersNames) {
    std::vector<std::pair<int, std::string>> ways{{4, "uniform Light lights[4];"},
                                                  {4, "uniform Lights { Light lights[4]; };"},
                                                  {256, "layout(std140) uniform Lights { Light lights[256]; };"}};
    if (GLAD_GL_VERSION_4_3) ways.emplace_back(1000, "layout(std430) readonly buffer Lights { Light lights[]; };");
    for (const auto& [count, declaration] : ways) {
        Use& use = lights(count, declaration);
        const std::string last = "lights[" + std::to_string(count - 1) + "]";
        use.set("lights[0]", {0, -3, 1, 0, 0, 1, 0.5}).set(last + ".color", "#0080ff").set(last + ".cell", {0, 7});
        EXPECT_PICTURE(frame(), vec4(0.5, 2 * decoded(vec4(128 / 255.0F)).g, 2, 4)) << declaration;
        use.set(last + ".gain", 0);
        EXPECT_PICTURE(frame(), vec4(0.5, 0, 0, 4)) << declaration;
        EXPECT_EQ(use.get(last + ".cell"), Value({0, 7}));
    }
}

TEST_P(StructParams, ABlockHasItsLayoutForMatricesArraysAndBools) {
    shader("layout.frag", "color = vec4(turn[2].x + rows[1].z, weights[299], on, time);",
           "layout(std140) uniform All { bool on; mat3 turn; layout(row_major) mat3 rows; float weights[300]; float "
           "time; };");
    Use& use = add(
        R"({"params": {"turn": {"type": "mat3", "default": [0, 0, 0, 0, 0, 0, 1, 0, 0]}, "weights": {"type": "float", "length": 300}},
        "steps": [{"shader": "layout.frag", "uniforms": {"on": true, "rows": [0, 0, 0, 0, 0, 4, 0, 0, 0]}}]})");
    use.set("weights[299]", 3);
    EXPECT_PICTURE(frame(2), vec4(5, 3, 1, 2));
}

TEST_P(StructParams, ALargeBlockGetsWhatASmallOneDoes) {
    view->settings().cameras["sun"] = {.position = {7, 0, 1}};
    for (const char* length : {"2", "200"}) {
        shader("block.frag", "color = vec4(resolution.x + w[1].x, cameraPosition.x, layer, k);",
               with("layout(std140) uniform All { vec2 resolution; vec3 cameraPosition; int layer; float k, padding; "
                    "vec4 w[$1]; };",
                    {length}));
        Use& use = only(with(R"({"params": {"w": {"type": "vec4", "length": $1}, "k": {"type": "float", "default": 1}},
            "targets": {"t": {"layers": 3, "size": [5, 2]}},
            "steps": [{"shader": "block.frag", "camera": "sun", "target": "t"}, {"copy": "t[2]"}]})",
                             {length}));
        EXPECT_PICTURE(frame(), vec4(5, 7, 2, 1)) << length;
        use.beforeStep("block", [](StepEvent& step) { step.set("k", 0.5); });
        EXPECT_PICTURE(frame(), vec4(5, 7, 2, 0.5)) << length;
        use.beforeStep("block", {});
        EXPECT_PICTURE(frame(), vec4(5, 7, 2, 1)) << length;
    }
}

TEST_P(StructParams, AStorageBlockIsAsLongAsItsParamAndEachRoundSeesItsOwn) {
    if (!GLAD_GL_VERSION_4_3) GTEST_SKIP() << "the device has no storage blocks";
    renderer->addFile("list.frag", R"(#version 430
        layout(std430) readonly buffer List { float k; float items[]; };
        out vec4 color;
        void main() { color = vec4(k, items.length(), 0, 0); })");
    add(R"json({"params": {"items": {"type": "float", "length": 5}}, "steps": [
        {"shader": "list.frag", "repeat": 3, "clear": [0, 0, 0, 0], "blend": "add", "uniforms": {"k": "pow(10, index)"}}]})json");
    EXPECT_PICTURE(frame(), vec4(111, 15, 0, 0));
}

TEST_P(StructParams, APartCanBeReset) {
    Use& use = lights(4, "uniform Light lights[4];").set("lights[1].gain", 5).set("lights[2].gain", 6);
    use.reset("lights[1].gain");
    EXPECT_EQ(use.get("lights[1].gain"), Value(2));
    EXPECT_EQ(use.get("lights[2].gain"), Value(6));
}

TEST_P(StructParams, ServeExpressionsUseStepsAndUniformsOfOtherNames) {
    constexpr const char* sun =
        R"({"type": "struct", "members": {"power": {"type": "float"}, "way": {"type": "ivec3"}}})";
    shader("sun.frag", "color = vec4(star.power, star.way.z, extra, 1);",
           "struct Star { ivec3 way; float power; }; uniform Star star; uniform float extra;");
    const std::string inner = save(with(R"({"params": {"sun": $1}, "steps": [
        {"shader": "sun.frag", "uniforms": {"star": "sun", "extra": "sun.power * sun.way.y"}}]})",
                                        {sun}));
    add(with(R"({"params": {"own": $1}, "steps": [{"use": "$2", "params": {"sun": "own"}}]})", {sun, inner}))
        .set("own", {2, 0, 3, -4});
    EXPECT_PICTURE(frame(), vec4(2, -4, 6, 1));
}

TEST_P(StructParams, AWrongNumberIsNamedAmongMany) {
    Use& use = lights(64, "layout(std140) uniform Lights { Light lights[64]; };");
    const Value before = use.get("lights");
    std::vector<double> numbers(std::size_t{64} * 7);
    numbers[17 * 7 + 3] = std::numeric_limits<double>::quiet_NaN();
    EXPECT_REFUSED(use.set("lights", numbers), "'lights[17].color' takes a finite number", "number 123 of 448");
    numbers[1] = 0.5;
    EXPECT_REFUSED(use.set("lights", numbers), "'lights[0].cell' takes a whole number");
    EXPECT_REFUSED(use.set("lights[3].gain", 9), "lights[3].gain", "at most 8");
    EXPECT_REFUSED(use.set("lights[64].gain", 1), "no param 'lights[64].gain'");
    EXPECT_EQ(use.get("lights"), before);
}

TEST_P(StructParams, AMemberThatNoParamHasIsReportedOnce) {
    shader("lamps.frag", "color = vec4(lamps[int(uv.x)].power);",
           "struct Lamp { float power; }; uniform Lamp lamps[8];");
    const Diagnostics found = renderer->check(
        save(R"({"params": {"lamps": {"type": "struct", "length": 8, "members": {"watts": {"type": "float"}}}},
        "steps": [{"shader": "lamps.frag"}]})"));
    ASSERT_EQ(found.size(), 1U);
    EXPECT_TRUE(mentions(found[0].message, {"'lamps[0].power', which has no value"}));
}

TEST_P(StructParams, AStepReadsANamedCameraBesideItsOwn) {
    shader("cameras.frag", "color = vec4(-sunView[3].z, -viewMatrix[3].z, sunFar, 1);",
           "uniform mat4 sunView, viewMatrix; uniform float sunFar;");
    const std::string json =
        R"({"steps": [{"shader": "cameras.frag", "uniforms": {"sunView": "sun.viewMatrix", "sunFar": "sun.cameraFar"}}]})";
    EXPECT_REFUSED(add(json), "needs the camera 'sun'");
    view->settings().cameras["sun"] = {.position = {0, 0, 9}, .farPlane = 30};
    EXPECT_PICTURE(run(json), vec4(9, 5, 30, 1));
}

} // namespace
} // namespace lacquer::testing
