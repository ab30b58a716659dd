#include "support/gl.hpp"

#include <lacquer/lacquer.hpp>

#include <glm/common.hpp>

namespace lacquer {
namespace {

using Agreement = testing::GlTest;

Image picture(Extent size, Format format) {
    Image image = Image::blank(size, format, Space::Linear);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            image.set(x, y, glm::vec4(x * 7 % 11, y * 5 % 11, (x + y) % 11, 5 + x % 6) / 12.0F + 0.1F);
    return image;
}

void paintStripes(const DrawContext& at) {
    glEnable(GL_SCISSOR_TEST);
    for (int stripe = 0; stripe < 12; ++stripe) {
        const auto level = static_cast<float>(stripe * 5 % 12 + 1) / 13;
        glScissor(at.viewport.x + stripe * 3, at.viewport.y + stripe, at.viewport.width, at.viewport.height);
        glClearColor(level, 1 - level, 0.4F, 0.3F + level / 2);
        glClear(GL_COLOR_BUFFER_BIT);
    }
}

float worstDifference(const Image& a, const Image& b) {
    float worst = 0;
    for (int y = 0; y < a.size.height; ++y)
        for (int x = 0; x < a.size.width; ++x)
            for (int channel = 0; channel < 4; ++channel) {
                const float gap =
                    std::abs(a.at(x, y)[channel] - b.at(x, y)[channel]) / std::max(1.0F, std::abs(a.at(x, y)[channel]));
                worst = std::isnan(gap) ? 1e9F : std::max(worst, gap);
            }
    return worst;
}

// The plain plan shares the front end, so here the driver compiles the author's own text.
TEST_F(Agreement, FusedShadersMatchTheDriversOwnCompilation) {
    const std::string body = R"(
        precision highp float;
        in vec2 uv;
        out vec4 color;
        uniform sampler2D source;
        struct Light { vec3 tint; float reach[2]; };
        const Light lights[2] = Light[](Light(vec3(1.0, 0.5, 0.2), float[](0.1, 0.3)), Light(vec3(0.1, 0.9, 0.4), float[](0.2, 0.4)));
        float total = 0.125;
        bool bright(sampler2D from, out vec4 pixel) { pixel = texture(from, uv); total *= 1.5; return pixel.g > 0.47; }
        float steps(inout int count) {
            for (int i = 0; i < 9; ++i) { if (i == 2) continue; if (float(i) > 7.3 * uv.x) return 0.1; count += i; }
            return 0.2;
        }
        void main() {
            vec4 pixel;
            int count = 0;
            float extra = steps(count);
            if (bright(source, pixel) && int(gl_FragCoord.y) == 3) { color = pixel.bgra * total; return; }
            mat2 turn = mat2(0.6, 0.8, -0.8, 0.6);
            switch (count % 3) { case 0: pixel.rg = abs(turn * pixel.rg); case 1: pixel.b *= 0.5; break; default: pixel.rgb *= lights[count & 1].tint; }
            uint bits = uint(gl_FragCoord.x) * 2654435761u >> 28u;
            color = vec4(0.5 * pixel.rgb + extra + lights[1].reach[bits & 1u] * total, float(bits) / 16.0);
        })";
    const std::string version = context::isEs() ? "#version 300 es\n" : "#version 330 core\n";
    constexpr Extent size{16, 8};
    Renderer renderer{loader()};
    renderer.addFile("step.frag", "#version 330 core\n" + body);
    renderer.addFile("twice.json", R"({"targets": {"input": {"format": "rgba8"}, "output": {"format": "rgba8"}},
                                       "steps": [{"shader": "step.frag"}, {"shader": "step.frag"}]})");
    std::array<OwnedTexture, 3> textures;
    for (OwnedTexture& texture : textures) texture = renderer.upload(picture(size, Format::Rgba8));
    RenderTarget& target = renderer.addTarget({.size = size, .format = Format::Rgba8});
    target.addView({.chain = {{"twice.json"}}}, [&](RenderView& view) { view.setScene({*textures[0]}); });
    renderer.renderFrame({});
    EXPECT_EQ(renderer.stats().passesRun, 1U);

    const GLuint program = glCreateProgram();
    const std::string corners = "out vec2 uv; void main() { uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1); "
                                "gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0); }";
    for (const auto& [stage, text] :
         {std::pair<GLenum, std::string>{GL_VERTEX_SHADER, version + corners}, {GL_FRAGMENT_SHADER, version + body}}) {
        const GLuint shader = glCreateShader(stage);
        const char* characters = text.c_str();
        glShaderSource(shader, 1, &characters, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    GLuint framebuffer = 0;
    GLuint vertices = 0;
    glGenFramebuffers(1, &framebuffer);
    glGenVertexArrays(1, &vertices);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindVertexArray(vertices);
    glViewport(0, 0, size.width, size.height);
    for (std::size_t pass = 0; pass < 2; ++pass) {
        glBindTexture(GL_TEXTURE_2D, textures[pass]->id);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[pass + 1]->id, 0);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    EXPECT_LT(worstDifference(renderer.read(*textures[2]), renderer.read(target.texture())), 1.5F / 255);
    EXPECT_GT(worstDifference(renderer.read(*textures[2]), picture(size, Format::Rgba8)), 0.2F);
}

TEST_F(Agreement, APassThatChangesNothingKeepsThePictureThatItDrawsOver) {
    Renderer renderer{loader()};
    renderer.addFile(
        "same.frag",
        "in vec2 uv; out vec4 c; uniform sampler2D source; void main() { c = 1.0 * texture(source, uv); }");
    renderer.addFile(
        "fx.json",
        R"({"targets": {"input": {"format": "rgba8"}, "output": {"format": "rgba8"}}, "steps": [{"shader": "same.frag"}]})");
    std::vector<Image> frames;
    for (const std::vector<UseDesc>& chain : {std::vector<UseDesc>{}, std::vector<UseDesc>{{"fx.json"}}}) {
        RenderTarget& target = renderer.addTarget({.size = {22, 19}, .format = Format::Rgba8});
        target.addView({.chain = chain}, [](RenderView& view) { view.onDraw("scene", paintStripes); });
        renderer.renderFrame({});
        frames.push_back(renderer.read(target.texture()));
    }
    EXPECT_EQ(worstDifference(frames[0], frames[1]), 0);
    EXPECT_NEAR(frames[1].at(0, 0).g, 12.0 / 13, 0.003);
}

TEST_F(Agreement, AStepWithAMipmappedImageFusesUnlessItsInputChoosesTheLevel) {
    constexpr Extent size{15, 9}; // Odd, so that the rasteriser's last groups have spare pixels.
    Renderer renderer{loader()};
    renderer.addFile("noise.png", encodeImage(picture({64, 64}, Format::Rgba8), "noise.png"));
    renderer.addFile("first.frag", "in vec2 uv; out vec4 c; void main() { c = fract(3.7 * uv.xyxy); }");
    renderer.addFile(
        "fx.json",
        R"({"images": {"noise": {"file": "noise.png", "mipmaps": true}}, "targets": {"t": {"format": "rgba32f"}},
        "steps": [{"shader": "first.frag", "target": "t"},
                  {"shader": "second.frag", "inputs": {"source": {"filter": "nearest"}, "noise": "noise"}}]})");
    const std::vector<std::pair<std::string, std::size_t>> cases{
        {"0.7 * uv + 0.1", 1}, {"own.xy", 2}, {"own.x < 0.5 ? uv : 0.5 * uv", 2}};
    for (const auto& [place, passes] : cases) {
        renderer.addFile("second.frag", "in vec2 uv; out vec4 c; uniform sampler2D source, noise;"
                                        "void main() { vec4 own = texture(source, uv); c = own * texture(noise, " +
                                            place + "); }");
        std::vector<Image> frames;
        for (const bool optimize : {false, true}) {
            renderer.settings().optimize = optimize;
            RenderTarget& target = renderer.addTarget({.size = size, .format = Format::Rgba32F});
            target.addView({.chain = {{"fx.json"}}});
            renderer.renderFrame({});
            frames.push_back(renderer.read(target.texture()));
            renderer.removeTarget(target);
        }
        EXPECT_EQ(renderer.stats().passesRun, passes) << place;
        EXPECT_LT(worstDifference(frames[0], frames[1]), 0.002F) << place;
    }
}

TEST_F(Agreement, ADerivativeAtAnOddEdgeFollowsTheInputsWrap) {
    Renderer renderer{loader()};
    renderer.addFile("ramp.frag", "out vec4 c; void main() { c = vec4(floor(gl_FragCoord.x)); }");
    renderer.addFile(
        "slope.frag",
        "in vec2 uv; out vec4 c; uniform sampler2D source; void main() { c = dFdx(texture(source, uv)); }");
    renderer.addFile(
        "fx.json",
        R"({"steps": [{"shader": "ramp.frag"}, {"shader": "slope.frag", "inputs": {"source": {"wrap": "repeat"}}}]})");
    RenderTarget& target = renderer.addTarget({.size = {5, 2}});
    target.addView({.chain = {{"fx.json"}}});
    renderer.renderFrame({});
    const Image slopes = renderer.read(target.texture());
    EXPECT_EQ(slopes.at(0, 0).r, 1);
    EXPECT_EQ(slopes.at(4, 0).r, -4);
}

TEST_F(Agreement, AOnceStepDoesNotWaitForItsFirstReader) {
    Renderer renderer{loader()};
    renderer.addFile("clock.frag", "out vec4 c; uniform float time; void main() { c = vec4(time); }");
    renderer.addFile("fx.json", R"({"params": {"show": {"type": "bool"}}, "targets": {"t": {}},
        "steps": [{"shader": "clock.frag", "target": "t", "once": true}, {"clear": [0, 0, 0, 0]}, {"copy": "t", "if": "show"}]})");
    RenderTarget& target = renderer.addTarget({.size = {2, 2}});
    Use& use = target.addView().chain().add("fx.json");
    renderer.renderFrame({.timeSeconds = 0.25});
    use.set("show", true);
    renderer.renderFrame({.timeSeconds = 0.75});
    EXPECT_EQ(renderer.read(target.texture()).at(0, 0).r, 0.25F);
}

TEST_F(Agreement, ARemovedNormalisedTargetTurnsNaNToZero) {
    Renderer renderer{loader()};
    renderer.addFile(
        "nan.frag",
        "out vec4 c; uniform float zero = 0.0; void main() { c = vec4(zero / zero, 1.0 / zero, -1.0 / zero, 0.3); }");
    renderer.addFile(
        "add.frag",
        "in vec2 uv; out vec4 c; uniform sampler2D source; void main() { c = texture(source, uv) + 0.25; }");
    renderer.addFile(
        "fx.json",
        R"({"targets": {"t": {"format": "rgba8"}}, "steps": [{"shader": "nan.frag", "target": "t"}, {"shader": "add.frag"}]})");
    RenderTarget& target = renderer.addTarget({.size = {2, 2}, .format = Format::Rgba32F});
    target.addView({.chain = {{"fx.json"}}});
    renderer.renderFrame({});
    EXPECT_EQ(renderer.stats().passesRun, 1U);
    EXPECT_EQ(glm::vec3(renderer.read(target.texture()).at(1, 1)), glm::vec3(0.25F, 1.25F, 0.25F));
}

} // namespace
} // namespace lacquer
