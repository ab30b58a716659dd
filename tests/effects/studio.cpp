#include "effects/studio.hpp"

#include "context/program.hpp"

#include <lacquer/compare.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lacquer::testing {
namespace {

constexpr const char* vertexShader = R"(
out vec2 ndc;
void main() {
    ndc = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(ndc, 0.0, 1.0);
})";

constexpr const char* fragmentShader = R"(
in vec2 ndc;
out vec4 color;
uniform mat4 view, projection, unjittered, previous;
uniform int shown; // Colour, normals, velocity or emission.
uniform bool hasBall, hasLamp, plain;
uniform float time, speed, lamp, lampRadius, lampSpeed, wires, glow, mirror, scale, alpha, farDepth;

float sphere(vec3 from, vec3 ray, vec3 center, float radius) {
    float along = dot(center - from, ray);
    vec3 miss = from + along * ray - center;
    float inside = radius * radius - dot(miss, miss);
    return inside > 0.0 && along > 0.0 ? along - sqrt(inside) : 1e9;
}

float wire(vec3 from, vec3 ray) {
    float way = (1.5 - from.z) / ray.z;
    vec3 point = from + way * ray;
    return way > 0.0 && mod(point.x + 0.13 * point.y, 0.6) < wires && abs(point.x) < 2.5 ? way : 1e9;
}

struct Hit {
    float way, speed;
    vec3 normal, light, emitted;
};

const float skyWay = 60.0;

Hit trace(vec3 from, vec3 ray) {
    vec3 center = vec3(speed * time, 1.0, 0.0);
    vec4 ways = vec4(ray.y < 0.0 ? -from.y / ray.y : 1e9, hasBall ? sphere(from, ray, center, 1.0) : 1e9,
                     hasLamp ? sphere(from, ray, vec3(lampSpeed * time - 1.4, 2.2, 0.0), lampRadius) : 1e9, wire(from, ray));
    float way = min(min(min(ways.x, ways.y), min(ways.z, ways.w)), skyWay);
    vec3 point = from + way * ray;
    vec3 normal = way == ways.y ? point - center : vec3(0.0, 1.0, 0.0);
    float pattern = plain ? 0.0 : sin(4.0 * point.x) * sin(4.0 * point.z) * exp(-0.1 * way);
    vec3 light = way == ways.x ? vec3(0.3, 0.35, 0.2) * max(1.0 + 1.5 * pattern, 0.0)
               : way == ways.y ? vec3(0.9, 0.2, 0.1) * (plain ? 1.0 : 0.6 + 0.4 * normal.y)
               : way == ways.z ? vec3(1.0, 0.8, 0.6) * lamp : way == ways.w ? vec3(1.0) : vec3(0.02, 0.04, 0.1);
    vec3 emitted = vec3(0.0, way == min(ways.x, ways.y) ? glow : 0.0, 0.0);
    return Hit(way, way == ways.y ? speed : way == ways.z ? lampSpeed : 0.0, normal, light + emitted, emitted);
}

void main() {
    bool flatLens = projection[3][3] > 0.5;
    vec2 lens = (ndc + projection[2].xy - projection[3].xy) / vec2(projection[0][0], projection[1][1]);
    mat4 toWorld = inverse(view);
    vec3 from = (toWorld * vec4(flatLens ? lens : vec2(0.0), 0.0, 1.0)).xyz / scale;
    vec3 ray = normalize(mat3(toWorld) * vec3(flatLens ? vec2(0.0) : lens, -1.0));
    Hit hit = trace(from, ray);
    vec3 point = from + hit.way * ray;
    if (mirror > 0.0 && abs(point.y) < 1e-4) {
        Hit mirrored = trace(point, reflect(ray, hit.normal));
        if (mirrored.way < skyWay) hit.light = mix(hit.light, mirrored.light, mix(mirror, 1.0, pow(1.0 + ray.y, 5.0)));
    }

    vec4 clip = projection * view * vec4(scale * point, 1.0);
    gl_FragDepth = hit.way == skyWay ? farDepth : 0.5 + 0.5 * clip.z / clip.w;
    vec4 now = unjittered * view * vec4(scale * point, 1.0);
    vec4 before = previous * vec4(scale * (point - vec3(hit.speed / 60.0, 0.0, 0.0)), 1.0);
    color = shown == 0 ? vec4(hit.light, alpha)
          : shown == 1 ? vec4(hit.way == skyWay ? vec3(0.0) : mat3(view) * hit.normal, 1.0)
          : shown == 2 ? vec4(0.5 * (now.xy / now.w - before.xy / before.w), 0.0, 1.0) : vec4(hit.emitted, 1.0);
})";

Image onDisplay(const Picture& picture) {
    Image image = Image::blank(picture.size, Format::Rgba32F, Space::Linear);
    const Picture shown = picture.displayed();
    for (int y = 0; y < picture.size.height; ++y)
        for (int x = 0; x < picture.size.width; ++x) image.set(x, y, {glm::vec3(shown.at(x, y)), 1});
    return image.converted(Format::Rgba8, Space::Srgb);
}

} // namespace

Picture Picture::of(Extent size, const std::function<glm::vec4(int, int)>& pixel) {
    Picture picture{size};
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) picture.pixels.push_back(pixel(x, y));
    return picture;
}

Picture Picture::flat(Extent size, const glm::vec4& pixel) {
    return {size, std::vector<glm::vec4>(static_cast<std::size_t>(size.width) * size.height, pixel)};
}

const glm::vec4& Picture::at(int x, int y) const {
    return pixels[std::clamp(y, 0, size.height - 1) * size.width + std::clamp(x, 0, size.width - 1)];
}

Picture Picture::shrunk(int factor) const {
    return of({size.width / factor, size.height / factor}, [&](int x, int y) {
        glm::vec4 sum{0};
        for (int i = 0; i < factor * factor; ++i) sum += at(x * factor + i % factor, y * factor + i / factor);
        return sum / static_cast<float>(factor * factor);
    });
}

Picture Picture::displayed() const {
    Picture result = *this;
    for (glm::vec4& pixel : result.pixels) pixel = glm::clamp(pixel, 0.0F, 1.0F);
    return result;
}

int Picture::brokenPixels() const {
    return static_cast<int>(
        std::ranges::count_if(pixels, [](const glm::vec4& p) { return !std::isfinite(p.r + p.g + p.b + p.a); }));
}

Difference difference(const Picture& a, const Picture& b) {
    if (a.size != b.size || a.brokenPixels() + b.brokenPixels() > 0) return {INFINITY, INFINITY};
    Difference result;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
        for (int channel = 0; channel < 4; ++channel) {
            const double apart = std::abs(a.pixels[i][channel] - b.pixels[i][channel]);
            result.mean += apart / (4.0 * static_cast<double>(a.pixels.size()));
            result.max = std::max(result.max, apart);
        }
    return result;
}

double flipError(const Picture& reference, const Picture& test) {
    return test.brokenPixels() > 0 ? 1 : regress::flip(onDisplay(reference), onDisplay(test)).mean;
}

Studio::Studio() : program_(glCreateProgram()) {
    context::linkProgram(program_, vertexShader, fragmentShader);
    glGenVertexArrays(1, &vertexArray_);
}

Studio::~Studio() {
    glDeleteProgram(program_);
    glDeleteVertexArrays(1, &vertexArray_);
}

RenderView& Studio::start(const std::vector<UseDesc>& chain, Extent size, Space space,
                          const std::function<void(RenderView&)>& setUp) {
    if (target_ != nullptr) renderer.removeTarget(*target_);
    target_ = &renderer.addTarget({.size = size, .format = Format::Rgba32F, .space = space});
    space_ = space;
    frame_ = 0;
    return target_->addView({.camera = camera, .sceneSpace = space, .chain = chain}, setUp);
}

RenderView& Studio::shoot(const std::vector<UseDesc>& chain, Extent size) {
    return start(chain, size, Space::Linear, [this](RenderView& view) {
        int buffer = 0;
        for (const char* name : {"scene", "scene.normals", "scene.velocity", "scene.emission"})
            view.onDraw(name, [this, which = buffer++](const DrawContext& at) { draw(at, which); });
    });
}

RenderView& Studio::filter(const std::vector<UseDesc>& chain, const Picture& picture, Space space) {
    RenderView& view = start({}, picture.size, space, {});
    show(picture);
    view.chain().assign(chain);
    return view;
}

void Studio::show(const Picture& picture) {
    Image image = Image::blank(picture.size, Format::Rgba32F, space_);
    std::memcpy(image.bytes.data(), picture.pixels.data(), image.bytes.size());
    picture_ = renderer.upload(image);
    target_->view(0).setScene({.color = *picture_});
}

void Studio::drawFrame() {
    renderer.renderFrame({.timeSeconds = frame_ / 60.0, .deltaSeconds = 1 / 60.0, .index = frame_});
    ++frame_;
}

Picture Studio::frames(int count) {
    for (int i = 0; i < count; ++i) drawFrame();
    return lastFrame();
}

Picture Studio::lastFrame() {
    if (target_->size().empty()) return {};
    const Image image = renderer.read(target_->texture());
    Picture picture = Picture::flat(image.size, {});
    std::memcpy(&picture.pixels[0].x, image.bytes.data(), image.bytes.size());
    return picture;
}

Picture Studio::shot(const std::vector<UseDesc>& chain, Extent size, int count) {
    shoot(chain, size);
    return frames(count);
}

Picture Studio::filtered(const UseDesc& use, const Picture& picture, Space space) {
    filter({use}, picture, space);
    return frames();
}

void Studio::draw(const DrawContext& at, int buffer) {
    glUseProgram(program_);
    const auto setMatrix = [&](const char* name, const glm::mat4& matrix) {
        glUniformMatrix4fv(glGetUniformLocation(program_, name), 1, GL_FALSE, glm::value_ptr(matrix));
    };
    setMatrix("view", at.camera.view);
    setMatrix("projection", at.camera.projection);
    setMatrix("unjittered", at.camera.unjitteredProjection);
    setMatrix("previous", at.camera.previousProjection * at.camera.previousView);
    const std::pair<const char*, int> integers[] = {
        {"shown", buffer}, {"hasBall", set.ball}, {"hasLamp", set.lamp != 0}, {"plain", set.plain}};
    const std::pair<const char*, float> floats[] = {{"time", static_cast<float>(at.timeSeconds)},
                                                    {"speed", set.speed},
                                                    {"lampRadius", set.lampRadius},
                                                    {"lampSpeed", set.lampSpeed},
                                                    {"wires", set.wires},
                                                    {"glow", set.glow},
                                                    {"mirror", set.mirror},
                                                    {"scale", set.scale},
                                                    {"lamp", set.lamp},
                                                    {"alpha", set.alpha},
                                                    {"farDepth", at.camera.reversedDepth ? 0.0F : 1.0F}};
    for (const auto& [name, value] : integers) glUniform1i(glGetUniformLocation(program_, name), value);
    for (const auto& [name, value] : floats) glUniform1f(glGetUniformLocation(program_, name), value);
    glDepthFunc(GL_ALWAYS);
    glBindVertexArray(vertexArray_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

} // namespace lacquer::testing
