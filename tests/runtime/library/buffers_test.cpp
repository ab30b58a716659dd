// The host's buffers and a compositor's own, and the other things that compute steps write: targets of several sizes,
// arrays and volumes.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

class HostBuffers : public Timeline {
protected:
    HostBuffers() {
        glGenBuffers(1, &id);
        glGetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
        std::vector<float> numbers(alignment);
        numbers[1] = 2;
        numbers[alignment / 4 + 1] = 3;
        glBindBuffer(GL_UNIFORM_BUFFER, id);
        glBufferData(GL_UNIFORM_BUFFER, 4 * std::ssize(numbers), numbers.data(), GL_STATIC_DRAW);
        shader("block.frag", "color = texture(source, uv) * 0.0 + look.tint.y;",
               "layout(std140) uniform Look { vec4 tint; } look;");
    }
    ~HostBuffers() override { glDeleteBuffers(1, &id); }

    static constexpr const char* reads =
        R"({"buffers": {"looks": {}}, "steps": [{"shader": "block.frag", "inputs": {"Look": "looks"}}]})";
    GLuint id = 0;
    GLint alignment = 0;
};
RUN_IN_EVERY_MODE(HostBuffers);

TEST_P(HostBuffers, FeedAUniformBlockFromAnyOffsetWithOnePlan) {
    add(reads);
    add(reads);
    renderer->setBuffer("looks", {id, 16});
    EXPECT_EQ(next(), 2);
    const std::size_t plans = renderer->stats().plansCompiled;
    const std::size_t allocated = allocations();
    renderer->setBuffer("looks", {id, 32, static_cast<std::size_t>(alignment)});
    renderer->renderFrame({.size = size});
    EXPECT_EQ(allocations(), allocated);
    EXPECT_EQ(next(), 3);
    EXPECT_EQ(renderer->stats().plansCompiled, plans);
}

TEST_P(HostBuffers, CanMoveWhereAStepReads) {
    shader("ramp.frag", "color = vec4(floor(gl_FragCoord.x));");
    shader("moved.frag", "color = texelFetch(source, ivec2(gl_FragCoord.xy) + ivec2(look.tint.yx), 0);",
           "layout(std140) uniform Look { vec4 tint; } look;");
    add(R"({"buffers": {"looks": {}}, "steps": [
        {"shader": "ramp.frag"}, {"shader": "moved.frag", "inputs": {"Look": "looks"}}]})");
    resize({8, 2});
    renderer->setBuffer("looks", {id, 16});
    EXPECT_EQ(frame().at(1, 0).r, 3);
}

TEST_P(HostBuffers, LeaveTheHostsBindingsAsTheyWere) {
    add(reads);
    renderer->setBuffer("looks", {id, 16});
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, id, alignment, 32);
    glBindBuffer(GL_UNIFORM_BUFFER, 0);
    next();
    std::array<GLint, 3> found{};
    glGetIntegeri_v(GL_UNIFORM_BUFFER_START, 0, &found[0]);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_SIZE, 0, &found[1]);
    glGetIntegerv(GL_UNIFORM_BUFFER_BINDING, &found[2]);
    EXPECT_EQ(found, (std::array{alignment, 32, 0}));
}

TEST_P(HostBuffers, ThatWillNotDoAreRefusedByName) {
    add(reads);
    EXPECT_REFUSED(frame(), "'looks'", "setBuffer");
    renderer->setBuffer("looks", {id, 8});
    EXPECT_REFUSED(frame(), "8 bytes", "needs 16");
    renderer->setBuffer("looks", {id, 16, 1});
    EXPECT_REFUSED(frame(), "no multiple of");
    EXPECT_REFUSED(add(R"({"buffers": {"b": {}}, "steps": [{"clear": [0, 0, 0, 0], "target": "b"}]})"),
                   "can only be read");
    EXPECT_REFUSED(add(R"({"steps": [{"shader": "block.frag", "inputs": {"Look": "input"}}]})"), "'Look'");
}

class ComputeTargets : public Timeline {
protected:
    void SetUp() override {
        if (!GLAD_GL_VERSION_4_3) GTEST_SKIP() << "the device has no compute shaders";
        compute("count.comp", "layout(std430) buffer Tally { uint count; };", "atomicAdd(count, 1u);");
        renderer->addFile("tally.frag", R"(#version 430
            layout(std430) buffer Tally { uint count; };
            out vec4 color;
            void main() { color = vec4(count); })");
    }

    /// Its body is given `id`, an ivec3.
    void compute(const std::string& path, std::string_view declarations, std::string_view body) {
        renderer->addFile(path, with("#version 430\nlayout(local_size_x = 1) in;\n$1\nvoid main() { ivec3 id = "
                                     "ivec3(gl_GlobalInvocationID); $2 }",
                                     {declarations, body}));
    }

    static std::string counts(std::string_view more = {}) {
        return with(R"({"compute": "count.comp", "target": "b", "groups": 3$1})", {more});
    }
    static std::string withBuffer(std::string_view keys, std::string_view steps) {
        return with(
            R"({"buffers": {"b": {"bytes": 4$1}}, "steps": [$2 {"shader": "tally.frag", "inputs": {"Tally": "b"}}]})",
            {keys, steps.empty() ? "" : std::string(steps) + ","});
    }
};
RUN_IN_EVERY_MODE(ComputeTargets);

TEST_P(ComputeTargets, ABufferStartsAtZeroOrGoesOnFromItsHistory) {
    start(withBuffer("", counts(R"(, "repeat": 2)")));
    EXPECT_EQ(next(2), (Reds{6, 6}));
    start(withBuffer("", counts(R"(, "clear": [10, 0, 0, 0])")));
    EXPECT_EQ(next(2), (Reds{13, 13}));
    start(withBuffer(R"(, "history": true)", counts(R"(, "if": "time != 2")")));
    EXPECT_EQ(next(4), (Reds{3, 6, 6, 9}));
    view->resetHistory();
    EXPECT_EQ(next(), 3);
    start(withBuffer(R"(, "history": true)", R"({"clear": [10, 0, 0, 0], "target": "b", "once": true}, )" + counts()));
    EXPECT_EQ(next(2), (Reds{13, 16}));
}

TEST_P(ComputeTargets, ABufferIsSharedByItsScope) {
    start(withBuffer(R"(, "scope": "chain")", counts()));
    add(withBuffer(R"(, "scope": "chain")", counts()));
    EXPECT_EQ(next(2), (Reds{6, 6}));
    constexpr const char* global = R"(, "scope": "global", "history": true)";
    start(withBuffer(global, counts()));
    splitAt(0.5).chain().add(save(withBuffer(global, counts())));
    EXPECT_EQ(nextCorners(), (Reds{3, 3}));
    EXPECT_EQ(nextCorners(), (Reds{6, 6}));
}

TEST_P(ComputeTargets, ADrawSeesABufferAsItWasBeforeItsNextUse) {
    add(R"({"buffers": {"b": {"bytes": 4}}, "steps": [{"clear": [0, 0, 0, 0]}, {"repeat": 3, "steps": [
        {"clear": ["index * index + 1", 0, 0, 0], "target": "b"},
        {"shader": "tally.frag", "inputs": {"Tally": "b"}, "blend": "add"}]}]})");
    EXPECT_EQ(next(), 1 + 2 + 5);
}

TEST_P(ComputeTargets, BuffersArePooledAndReachTheHost) {
    const auto firstWord = [](const Texture& buffer) {
        GLuint word = 0;
        glBindBuffer(GL_COPY_READ_BUFFER, buffer.id);
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof word, &word);
        return word;
    };
    GLuint seen = 0;
    view->onDraw("draw", [&](const DrawContext& at) { seen = firstWord(at.input("tally")); });
    const Use& use =
        add(with(
                R"({"buffers": {"b": {"bytes": 64}}, "steps": [$1, {"callback": "draw", "inputs": {"tally": "b"}}, $1]})",
                {counts()}))
            .expose("b");
    next(3);
    EXPECT_EQ(seen, 3U);
    EXPECT_EQ(firstWord(use.texture("b")), 6U);
    const std::pair before(renderer->stats().objectsCreated, allocations());
    renderer->renderFrame({.size = size});
    EXPECT_EQ(std::pair(renderer->stats().objectsCreated, allocations()), before);
}

TEST_P(ComputeTargets, CountersHandOutPlacesInAList) {
    compute("append.comp",
            R"(layout(binding = 3) uniform atomic_uint length; layout(binding = 3) uniform atomic_uint odd;
        layout(std430) buffer List { int items[]; };)",
            "items[atomicCounterIncrement(length)] = id.x; if (id.x % 2 == 1) atomicCounterIncrement(odd);");
    renderer->addFile("total.frag", R"(#version 430
        layout(std430) readonly buffer List { int items[]; };
        layout(std140) uniform Counts { uint used, odd; };
        out vec4 color;
        void main() {
            color = vec4(0, used, odd, items.length());
            for (uint i = 0u; i < used; ++i) color.r += float(items[i]);
        })");
    add(R"({"buffers": {"list": {"bytes": "8 * 4"}, "counts": {"counters": 2}}, "steps": [
        {"compute": "append.comp", "target": ["list", "counts"], "groups": 5},
        {"shader": "total.frag", "inputs": {"List": "list", "Counts": "counts"}}]})");
    for (int frames = 0; frames < 2; ++frames) EXPECT_PICTURE(frame(), vec4(0 + 1 + 2 + 3 + 4, 5, 2, 8));
}

TEST_P(ComputeTargets, OneStepWritesTwoLevelsAndABuffer) {
    compute("levels.comp",
            R"(layout(rgba16f, binding = 0) uniform image2D fine; layout(rgba16f, binding = 1) uniform image2D coarse;
        layout(std430) buffer Tally { uint count; };)",
            "imageStore(fine, id.xy, vec4(imageSize(coarse).x)); imageStore(coarse, id.xy / 2, vec4(10)); "
            "atomicAdd(count, 1u);");
    add(R"({"targets": {"p": {"size": [4, 2], "levels": 2}}, "buffers": {"b": {"bytes": 4}}, "steps": [
        {"compute": "levels.comp", "target": ["b", "p[0]", "p[1]"]}, {"shader": "tally.frag", "inputs": {"Tally": "b"}},
        {"copy": "p[0]", "blend": "add"}, {"copy": "p[1]", "blend": "add"}]})");
    EXPECT_EQ(next(), 8 + 2 + 10);
}

TEST_P(ComputeTargets, ArraysCubesAndVolumesAreWrittenWholeAndHaveHistory) {
    struct Kind {
        const char *keys, *image, *sampler, *place;
    };
    for (const Kind kind : {Kind{R"("layers": 3)", "image2DArray", "sampler2DArray", "vec3(uv, 2)"},
                            Kind{R"("layers": "cube")", "imageCube", "samplerCube", "vec3(0, 1, 0)"},
                            Kind{R"("slices": 3)", "image3D", "sampler3D", "vec3(uv, 1)"}}) {
        compute("deep.comp", with("layout(rgba16f) uniform $1 deep;", {kind.image}),
                "imageStore(deep, id, imageLoad(deep, id) + float(id.z));");
        shader("deep.frag", with("color = texture(deep, $1);", {kind.place}), with("uniform $1 deep;", {kind.sampler}));
        const auto redsWith = [&](std::string_view targetKeys, std::string_view stepKeys) {
            start(with(R"({"targets": {"t": {"size": [4, 4], $1$2}}, "steps": [
                {"compute": "deep.comp", "target": "t"$3}, {"shader": "deep.frag", "inputs": {"deep": "t"}}]})",
                       {kind.keys, targetKeys, stepKeys}));
            return next(3);
        };
        EXPECT_EQ(redsWith("", R"(, "repeat": 2)"), (Reds{4, 4, 4})) << kind.image;
        EXPECT_EQ(redsWith("", R"(, "clear": [5, 0, 0, 0], "once": true, "if": "time > 0")"), (Reds{0, 7, 7}))
            << kind.image;
        EXPECT_EQ(redsWith(R"(, "history": true)", R"(, "if": "time != 1")"), (Reds{2, 2, 4})) << kind.image;
    }
}

TEST_P(ComputeTargets, QuadsAndAComputeStepShareTheLayersOfAnArray) {
    compute("double.comp", "layout(rgba16f) uniform image2DArray layers;",
            "imageStore(layers, id, 2.0 * imageLoad(layers, id));");
    add(with(
        R"({"targets": {"t": {"layers": 2}}, "steps": [$1, {"compute": "double.comp", "target": "t"}, {"copy": "t[1]"}]})",
        {draws("3", R"("target": "t[1]")")}));
    EXPECT_EQ(next(), 6);
}

TEST_P(ComputeTargets, WhatDoesNotGoTogetherIsRefused) {
    EXPECT_REFUSED(add(withBuffer("", R"({"compute": "count.comp", "target": "b"})")), "needs 'groups'");
    EXPECT_REFUSED(add(withBuffer("", R"({"shader": "uv.frag", "target": "b"})")), "only a compute step");
    EXPECT_REFUSED(add(withBuffer("", "")), "no earlier step writes");
    EXPECT_REFUSED(add(R"({"steps": [{"compute": "count.comp"}]})"), "'Tally' is a storage block", "no buffer");
    EXPECT_REFUSED(add(R"({"buffers": {"b": {"bytes": 1e9}}, "steps": []})"), "the limit is 134217728");
    compute("wide.comp", "layout(std430) buffer Tally { uint count[9]; };", "count[8] = 1u;");
    EXPECT_REFUSED(add(withBuffer("", R"({"compute": "wide.comp", "target": "b", "groups": 1})")), "needs 36 bytes",
                   "has 4");
    compute("loose.comp", "buffer Tally { uint count; };", "count = 1u;");
    EXPECT_REFUSED(add(withBuffer("", R"({"compute": "loose.comp", "target": "b", "groups": 1})")),
                   "needs layout(std430)");
}

} // namespace
} // namespace lacquer::testing
