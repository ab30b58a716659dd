// Times particle effects at 1920x1080, beside a plain simulation that steps each particle on the processor.
//
//     lacquer_bench_particles [MOST_PARTICLES]

#include "context/headless.hpp"
#include "timing.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/particles.hpp>

#include <glad/gl.h>
#include <glm/ext/matrix_transform.hpp>

#include <cstdio>
#include <random>

namespace {

using namespace lacquer;
using bench::median, bench::millisecondsOf;

constexpr double lifeSeconds = 2;
constexpr double frameSeconds = 1.0 / 60;
constexpr int framesTimed = 9;

// A software renderer runs the vertex shader inside the draw call, so that call is timed apart.
double drawCallMs = 0;
void GLAD_API_PTR timedDraw(GLenum mode, GLsizei count, GLenum type, const void* indices, GLsizei instances) {
    drawCallMs += millisecondsOf([&] { glDrawElementsInstanced(mode, count, type, indices, instances); });
}

Loader::Address loadTimed(const char* name) {
    if (std::string_view(name) == "glDrawElementsInstanced") return reinterpret_cast<Loader::Address>(timedDraw);
    return context::Headless::loader().load(name);
}

struct Case {
    int particles = 0;
    bool sorted = false;
    int instances = 1; ///< More than one all move.
    double seconds = 3;
};

std::string effectText(const Case& given) {
    return R"({"elements": {"fountain": {"type": "emitter", "shape": "disc", "extent": 2, "spread": 40, "speed": [3, 6],
        "size": 0.02, "gravity": [0, -3, 0], "drag": 0.5, "turbulence": 0.2, "soft": 0, "opacity": 0.2,
        "overLife": {"opacity": {"keys": [[0.5, 1], [1, 0]]}}, "life": )" +
           std::to_string(lifeSeconds) + R"(, "rate": )" +
           std::to_string(given.particles / lifeSeconds / given.instances) + R"(, "blend": ")" +
           (given.sorted ? "alpha" : "add") + "\"}}}";
}

/// What most engines do: each frame moves every particle a step, sorts them if need be, and fills a buffer for the GPU.
/// It has no turbulence, and draws nothing.
double steppedMs(const Case& given) {
    struct Particle {
        glm::vec3 position{0};
        glm::vec3 velocity{0};
        float age = 0;
    };
    std::minstd_rand random(1);
    const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    const auto born = [&](float age) {
        return Particle{{between(-2, 2), 0, between(-2, 2)}, {between(-2, 2), between(3, 6), between(-2, 2)}, age};
    };
    std::vector<Particle> particles(given.particles);
    for (Particle& each : particles) each = born(between(0, lifeSeconds));
    std::vector<glm::vec4> buffer(particles.size());
    const auto step = [&] {
        constexpr auto delta = static_cast<float>(frameSeconds);
        for (std::size_t at = 0; at < particles.size(); ++at) {
            Particle& each = particles[at];
            each.age += delta;
            if (each.age >= lifeSeconds) each = born(0);
            each.velocity += (glm::vec3(0, -3, 0) - 0.5F * each.velocity) * delta;
            each.position += each.velocity * delta;
            buffer[at] = glm::vec4(each.position, each.age);
        }
        if (given.sorted) std::ranges::sort(buffer, [](const glm::vec4& a, const glm::vec4& b) { return a.z < b.z; });
    };
    std::vector<double> times(framesTimed);
    for (double& time : times) time = millisecondsOf(step);
    const volatile float used = buffer.front().x;
    static_cast<void>(used);
    return median(times);
}

void run(Renderer& renderer, const Case& given) {
    particles::System system{loadTimed};
    const auto effect = particles::Library().read(effectText(given), "fountain.json");
    for (int number = 0; number < given.instances; ++number) {
        particles::InstanceDesc desc{.seed = static_cast<std::uint32_t>(number)};
        if (given.instances > 1) desc.path = [](double now) { return glm::translate(glm::mat4(1), {0, 0, 0.1 * now}); };
        system.start(effect, desc);
    }

    std::vector<double> own, calls, frames;
    particles::DrawStats stats;
    RenderTarget& target = renderer.addTarget({.size = {1920, 1080}});
    target.addView({.camera = {{.position = {0, 1.5, 9}, .lookAt = {0, 1.5, 0}}}})
        .onDraw("scene", [&](const DrawContext& at) {
            drawCallMs = 0;
            const double whole = millisecondsOf([&] { stats = system.draw(at); });
            own.push_back(whole - drawCallMs);
            calls.push_back(drawCallMs);
        });
    // The first frame also compiles, and the median passes over it.
    frames.resize(framesTimed);
    for (int frame = 0; frame < framesTimed; ++frame)
        frames[frame] = millisecondsOf([&] {
            renderer.renderFrame({.timeSeconds = given.seconds + frame * frameSeconds});
            glFinish();
        });
    renderer.removeTarget(target);
    std::printf("| %zu | %s | %d | %.0f | %d | %.3f | %.3f | %.2f | %.2f |\n", stats.particles,
                given.sorted ? "alpha" : "add", given.instances, given.seconds, stats.draws, median(own), median(calls),
                median(frames), steppedMs(given));
    std::fflush(stdout);
}

} // namespace

int main(int count, char** arguments) try {
    const std::optional<int> most = count > 1 ? parseInteger(arguments[1]) : particles::limits::particles;
    if (!most || count > 2) throw Error(Error::Cause::BadRequest, "usage: lacquer_bench_particles [MOST_PARTICLES]");
    const context::Headless context;
    Renderer renderer(context::Headless::loader(), {.settings = {.specialize = Specialize::Never}});
    std::printf("%s. Medians of %d frames, in ms.\n\n", renderer.deviceName().c_str(), framesTimed);
    std::puts(
        "| Particles | Blend | Instances | At second | Draws | Processor | In the draw call | Whole frame | Stepped |\n"
        "|---|---|---|---|---|---|---|---|---|");
    for (const Case& given : {Case{10'000}, Case{100'000}, Case{.particles = 100'000, .seconds = 3600}, Case{1'000'000},
                              Case{4'000'000}, Case{10'000, true}, Case{100'000, true}, Case{1'000'000, true},
                              Case{.particles = 100'000, .instances = 1000}})
        if (given.particles <= *most) run(renderer, given);
    return 0;
} catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
