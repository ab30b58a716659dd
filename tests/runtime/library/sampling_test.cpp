// What the library itself decides about how a picture is sampled.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

class Sampled : public Rig {
protected:
    /// The picture's second level, as a shader reads it.
    Image secondLevel(const Image& picture, std::string_view space) {
        renderer->addFile("p.png", encodeImage(picture, "p.png"));
        shader("level.frag", "color = texelFetch(source, ivec2(0), 1);");
        return run(with(R"({"space": "srgb", "images": {"p": {"file": "p.png", "mipmaps": true$1}},
            "steps": [{"shader": "level.frag", "inputs": {"source": "p"}}]})",
                        {space}));
    }
};
RUN_IN_EVERY_MODE(Sampled);

TEST_P(Sampled, APicturesLevelsTakeEveryTexelWeightedByAlpha) {
    Image picture = Image::blank({3, 1}, Format::Rgba8, Space::Srgb);
    picture.set(0, 0, red);
    picture.set(1, 0, {0, 1, 0, 0});
    picture.set(2, 0, blue);
    EXPECT_PICTURE(secondLevel(picture, ""), decoded({0.5, 0, 0.5, 2 / 3.0}), 0.005F);
    EXPECT_PICTURE(secondLevel(picture, R"(, "space": "data")"), decoded(vec4(1, 1, 1, 2) / 3.0F), 0.005F);
}

TEST_P(Sampled, ATapOnATexelsCentreKeepsInfinityAndSparesItsNeighbours) {
    shader("sun.frag", "color = vec4(int(gl_FragCoord.x) == 3 ? 1.0 / zero : 0.25);", "uniform float zero = 0.0;");
    shader("clip.frag", "color = min(texture(source, uv), 2.0) + float(isnan(texture(source, uv).r));");
    const Image shown =
        run(R"({"steps": [{"shader": "sun.frag"}, {"shader": "shift.frag"}, {"shader": "clip.frag"}]})");
    EXPECT_PICTURE(shown, [](Pixel at) { return vec4(at.x == 2 ? 2 : 0.25); });
}

} // namespace
} // namespace lacquer::testing
