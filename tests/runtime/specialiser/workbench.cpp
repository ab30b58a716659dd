#include "workbench.hpp"

#include <random>

namespace lacquer::testing {

Workbench::Workbench() {
    std::mt19937 random(1);
    Image noise = Image::blank(sourceSize, Format::Rgba8, Space::Linear);
    for (std::byte& byte : noise.bytes) byte = static_cast<std::byte>(random());
    noise_ = renderer.upload(noise);
    renderer.setTexture("noise", *noise_);
}

void Workbench::shader(const std::string& path, const std::string& body, const std::string& declarations) {
    renderer.addFile(path, R"(#version 330 core
        in vec2 uv;
        out vec4 color;
        uniform sampler2D source;
        #define size vec2(textureSize(source, 0))
        vec4 curve(vec4 c) {
            for (int i = 0; i < 4; ++i) c = pow(0.1 + 0.8 * abs(c), vec4(1.1));
            return c;
        }
        )" + declarations + "\nvoid main() { " +
                               body + " }\n");
}

Use& Workbench::use(const std::string& keys) {
    const std::string room =
        keys.find("\"targets\"") == std::string::npos ? R"("targets": {"room": {"size": [256, 256]}},)" : "";
    renderer.addFile("fx.json", R"({"images": {"noise": {}},)" + room + keys + "}");
    view.chain().assign({});
    return view.chain().add("fx.json");
}

Use& Workbench::filter(const std::string& body, const std::string& sampling, const std::string& declarations) {
    shader("step.frag", body, declarations);
    return use(R"("params": {"gain": {"type": "float", "default": 0.75}},
                  "targets": {"room": {"size": [256, 256]}, "output": {"format": "rgba32f"}},
                  "steps": [{"shader": "step.frag", "inputs": {"source": {"from": "noise", )" +
               sampling + "}}}]");
}

Image Workbench::frame(Specialize specialize) {
    renderer.settings().specialize = specialize;
    renderer.renderFrame({});
    return renderer.read(target.texture());
}

Image Workbench::plainFrame() {
    renderer.settings().optimize = false;
    Image plain = frame();
    renderer.settings().optimize = true;
    return plain;
}

::testing::AssertionResult Workbench::keepsThePicture(float tolerance, double share) {
    const Image want = plainFrame();
    const Image got = frame();
    int differing = 0;
    bool varies = false;
    std::ostringstream example;
    for (int y = 0; y < want.size.height; ++y)
        for (int x = 0; x < want.size.width; ++x) {
            varies |= want.at(x, y) != want.at(0, 0);
            for (int channel = 0; channel < 4; ++channel) {
                const float a = want.at(x, y)[channel];
                const float b = got.at(x, y)[channel];
                if (!(std::abs(a - b) <= tolerance * std::max(std::abs(a), 1.0F)) && differing++ == 0)
                    example << "at " << x << "," << y << ", channel " << channel << " is " << b << " and not " << a;
            }
        }
    if (!varies) return ::testing::AssertionFailure() << "the plain frame is one colour";
    if (differing <= share * 4 * want.size.width * want.size.height) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << differing << " values differ; " << example.str() << "\n" << passes();
}

std::string Workbench::passes() {
    renderer.settings().specialize = Specialize::Everything;
    const PlanReport plan = renderer.plan();
    std::string text;
    for (const PassReport& pass : plan.views.at(0).passes) {
        text += pass.kind;
        for (const std::string& step : pass.steps) text += " + " + step;
        for (const std::string& uniform : pass.folded) text += ", folded " + uniform;
        for (const std::string& why : pass.notSplit) text += "\n" + why;
        text += "\n";
    }
    return text;
}

::testing::AssertionResult Workbench::planHas(std::string_view text) {
    const std::string plan = passes();
    return ::testing::AssertionResult(plan.find(text) != std::string::npos) << "the plan is\n" << plan;
}

} // namespace lacquer::testing
