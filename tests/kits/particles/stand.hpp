#pragma once

#include "context/program.hpp"
#include "runtime/library/spy.hpp"
#include "support/gl.hpp"

#include <lacquer/particles.hpp>

#include <glm/ext/matrix_transform.hpp>

namespace lacquer::particles {

/// A host that draws grey quads on black, and then its effects. By default its camera looks down -z with no
/// perspective, and sees from -4 to 4 on x and y.
class Stand : public testing::GlTest {
protected:
    static constexpr int side = 128;
    static constexpr double pixel = 8.0 / side;
    static constexpr float grey = 0.25F;

    Stand() {
        view.onDraw("scene", [this](const DrawContext& at) {
            drawQuads(at);
            stats = system.draw(at);
        });
        view.onDraw("scene.velocity", [this](const DrawContext& at) { system.draw(at, Output::Velocity); });
        view.onDraw("particles", [this](const DrawContext& at) { system.draw(at); });
    }
    ~Stand() override {
        glDeleteProgram(program_);
        glDeleteVertexArrays(1, &noVertices_);
    }

    std::shared_ptr<const Effect> effectOf(const std::string& elements, const std::string& ownKeys = "") {
        return library.read("{" + ownKeys + R"("elements": {)" + elements + "}}", "test.json");
    }

    /// Plays these elements alone.
    InstanceId play(const std::string& elements, const InstanceDesc& desc = {}, const std::string& ownKeys = "") {
        system.remove(playing_);
        return playing_ = system.start(effectOf(elements, ownKeys), desc);
    }

    Image render(double seconds, double deltaSeconds = 1.0 / 60) {
        renderer.renderFrame({.timeSeconds = seconds, .deltaSeconds = deltaSeconds});
        return renderer.read(target.texture());
    }

    void useSteps(const std::string& json) {
        renderer.addFile("steps.json", json);
        view.chain().add("steps.json");
    }

    /// With the default camera.
    static glm::dvec2 pointOf(int x, int y) { return (glm::dvec2(x, y) + 0.5) * pixel - 4.0; }
    static glm::vec4 at(const Image& image, double x, double y) {
        return image.at(static_cast<int>((x + 4) / pixel), static_cast<int>((y + 4) / pixel));
    }

    /// The light in one channel, taken as a mass.
    struct Moments {
        double sum = 0; ///< Times the area that it covers.
        glm::dvec2 mean{0};
        glm::dvec2 variance{0};
    };
    static Moments momentsOf(const Image& image, int channel = 0) {
        const auto* values = reinterpret_cast<const float*>(image.bytes.data());
        double sum = 0, x = 0, y = 0, xx = 0, yy = 0;
        for (int index = 0; index < side * side; ++index) {
            const double light = values[4 * index + channel];
            if (light == 0) continue;
            const glm::dvec2 point = pointOf(index % side, index / side);
            sum += light;
            x += light * point.x;
            y += light * point.y;
            xx += light * point.x * point.x;
            yy += light * point.y * point.y;
        }
        const glm::dvec2 mean(x / sum, y / sum);
        return {sum * pixel * pixel, mean, glm::dvec2(xx, yy) / sum - mean * mean};
    }

    static ::testing::AssertionResult isAt(const glm::dvec2& got, const glm::dvec2& wanted, double tolerance = 0.01) {
        if (glm::distance(got, wanted) <= tolerance) return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure() << got.x << ", " << got.y << " is not " << wanted.x << ", " << wanted.y;
    }

    static glm::mat4 movedTo(float x, float y, float z = 0) { return glm::translate(glm::mat4(1), {x, y, z}); }

    Renderer renderer{loader(), {.settings = {.specialize = Specialize::Never}}};
    RenderTarget& target = renderer.addTarget({.size = {side, side}, .format = Format::Rgba32F});
    RenderView& view = target.addView({.camera = Camera{.position = {0, 0, 10}, .orthoHeight = 8}});
    Library library;
    System system{testing::spyOn(loader())};
    DrawStats stats;
    std::vector<glm::mat4> quads; ///< Each places the square from -1 to 1 on x and y.

private:
    void drawQuads(const DrawContext& at) {
        if (quads.empty()) return;
        if (program_ == 0) {
            program_ = glCreateProgram();
            context::linkProgram(program_,
                                 "uniform mat4 toClip; void main() { gl_Position = toClip * "
                                 "vec4(2 * (gl_VertexID & 1) - 1, (gl_VertexID & 2) - 1, 0, 1); }",
                                 "out vec4 color; void main() { color = vec4(0.25, 0.25, 0.25, 1); }");
            glGenVertexArrays(1, &noVertices_);
        }
        glUseProgram(program_);
        glBindVertexArray(noVertices_);
        for (const glm::mat4& quad : quads) {
            const glm::mat4 toClip = at.camera.projection * at.camera.view * quad;
            glUniformMatrix4fv(glGetUniformLocation(program_, "toClip"), 1, GL_FALSE, &toClip[0].x);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
    }

    InstanceId playing_{};
    GLuint program_ = 0;
    GLuint noVertices_ = 0;
};

} // namespace lacquer::particles
