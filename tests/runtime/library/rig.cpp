#include "rig.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>

namespace lacquer::testing {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionSuccess;

} // namespace

vec4 ramp(Pixel at) { return {at.u, at.v, 0.25, 1}; }

bool listsExtension(std::string_view name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    while (count-- > 0)
        if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, static_cast<GLuint>(count)))) return true;
    return false;
}

bool multisamples() { return !context::isEs() || GLAD_GL_ES_VERSION_3_2; }

float edgeCoverage(Pixel at) { return at.x < 3 ? 1.0F : at.x == 3 && multisamples() ? 0.5F : 0.0F; }

vec4 encoded(vec4 linear) {
    const auto curve = [](float c) { return c <= 0.0031308F ? c * 12.92F : 1.055F * std::pow(c, 1 / 2.4F) - 0.055F; };
    return {curve(linear.r), curve(linear.g), curve(linear.b), linear.a};
}

vec4 decoded(vec4 srgb) {
    const auto curve = [](float c) { return c <= 0.04045F ? c / 12.92F : std::pow((c + 0.055F) / 1.055F, 2.4F); };
    return {curve(srgb.r), curve(srgb.g), curve(srgb.b), srgb.a};
}

std::string with(std::string pattern, Words values) {
    int number = 0;
    for (const std::string_view value : values) pattern = replaceAll(pattern, "$" + std::to_string(++number), value);
    return pattern;
}

AssertionResult matches(const Image& picture, const Formula& expected, float tolerance) {
    if (picture.size.empty()) return AssertionFailure() << "the picture is empty";
    for (int y = 0; y < picture.size.height; ++y)
        for (int x = 0; x < picture.size.width; ++x) {
            const vec4 got = picture.at(x, y);
            const vec4 right = expected(pixelAt(x, y, picture.size));
            for (int c = 0; c < 4; ++c)
                if (!(std::abs(got[c] - right[c]) <= tolerance * std::max(1.0F, std::abs(right[c]))))
                    return AssertionFailure() << "pixel " << x << "," << y << " is " << Value(got).toString()
                                              << " and should be " << Value(right).toString();
        }
    return AssertionSuccess();
}

AssertionResult matches(const Image& picture, vec4 expected, float tolerance) {
    return matches(picture, Formula([&](Pixel) { return expected; }), tolerance);
}

AssertionResult mentions(std::string_view text, Words words) {
    for (const std::string_view word : words)
        if (text.find(word) == std::string_view::npos) return AssertionFailure() << "no [" << word << "] in: " << text;
    return AssertionSuccess();
}

AssertionResult refuses(const std::function<void()>& action, Words words) {
    try {
        action();
    } catch (const Error& error) {
        return mentions(error.what(), words);
    }
    return AssertionFailure() << "nothing was thrown";
}

std::string fillStep(std::string_view color, std::string_view more) {
    return with(R"({"shader": "fill.frag", "uniforms": {"value": [$1]}, $2})", {color, more});
}

void addShader(Renderer& renderer, const std::string& path, std::string_view body, std::string_view declarations) {
    renderer.addFile(path, with("#version 330 core\nin vec2 uv;\nlayout(location = 0) out vec4 color;\n"
                                "uniform sampler2D source;\n$1\nvoid main() { $2 }\n",
                                {declarations, body}));
}

void addCommonShaders(Renderer& renderer) {
    addShader(renderer, "copy.frag", "color = texture(source, uv);");
    addShader(renderer, "fill.frag", "color = value;", "uniform vec4 value;");
    addShader(renderer, "gain.frag", "color = texture(source, uv) * gain;", "uniform float gain;");
    addShader(renderer, "plus.frag", "color = texture(source, uv) + value;", "uniform vec4 value;");
    addShader(renderer, "sum.frag", "color = texture(a, uv) + texture(b, uv);", "uniform sampler2D a, b;");
    addShader(renderer, "size.frag", "color = vec4(textureSize(source, 0), 0, 1);");
    addShader(renderer, "shift.frag", "color = texture(source, uv + vec2(1.0 / float(textureSize(source, 0).x), 0));");
    addShader(renderer, "uv.frag", "color = vec4(uv, 0, 1);");
}

std::string modeName(const ::testing::TestParamInfo<Mode>& info) {
    return std::array{"plain", "optimised", "compute"}[static_cast<std::size_t>(info.param)];
}

Rig::Rig() {
    glCalls() = {};
    resize({8, 6});
    restart();
}

Rig::~Rig() {
    renderer.reset();
    EXPECT_EQ(glCalls().liveObjects.size(), 0U) << "GL objects outlive their renderer";
}

void Rig::restart(RendererDesc desc, const Loader& driver) {
    desc.settings.optimize = optimised();
    desc.settings.verify = true;
    desc.settings.compute = GetParam() == Mode::Compute ? ComputePolicy::WherePossible : ComputePolicy::Never;
    renderer.emplace(driver, desc);
    renderer->setScreen({.framebuffer = host.framebuffer(), .space = Space::Linear});
    renderer->screen().resize(size);
    addCommonShaders(*renderer);
    view = &renderer->screen().addView();
    view->onDraw("scene", [this](const DrawContext&) {
        ++sceneDraws;
        host.paint(rampQuad);
    });
}

void Rig::resize(Extent to) {
    size = to;
    host.allocate(size);
    if (renderer) renderer->screen().resize(size);
}

void Rig::shader(const std::string& path, std::string_view body, std::string_view declarations) {
    addShader(*renderer, path, body, declarations);
}

std::string Rig::save(const std::string& json) {
    std::string path = "fx" + std::to_string(++saved_) + ".json";
    renderer->addFile(path, json);
    return path;
}

Use& Rig::add(const std::string& json) { return view->chain().add(save(json)); }

Use& Rig::only(const std::string& json) {
    view->chain().assign({});
    return add(json);
}

Image Rig::frame(double timeSeconds) {
    host.soil();
    renderer->renderFrame({.size = size, .timeSeconds = timeSeconds});
    return host.read();
}

Image Rig::run(const std::string& json) {
    only(json);
    return frame();
}

DrawCallback Rig::painting(const Quad& quad) {
    return [this, quad](const DrawContext&) { host.paint(quad); };
}

RenderView& Rig::addView(RenderTarget& target, const ViewDesc& desc, const Quad& quad) {
    return target.addView(desc, [&](RenderView& added) { added.onDraw("scene", painting(quad)); });
}

std::vector<PassReport> Rig::passes() { return renderer->plan().views.at(0).passes; }

} // namespace lacquer::testing
