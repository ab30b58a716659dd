#pragma once

#include "support/gl.hpp"

#include <glm/glm.hpp>

#include <functional>

namespace lacquer::testing {

/// A frame's pixels, bottom row first.
struct Picture {
    Extent size{};
    std::vector<glm::vec4> pixels{};

    [[nodiscard]] static Picture of(Extent size, const std::function<glm::vec4(int x, int y)>& pixel);
    [[nodiscard]] static Picture flat(Extent size, const glm::vec4& pixel);
    /// The edge pixels go on for ever.
    [[nodiscard]] const glm::vec4& at(int x, int y) const;
    /// The means of `factor` by `factor` blocks.
    [[nodiscard]] Picture shrunk(int factor) const;
    /// Clamped to what a display shows.
    [[nodiscard]] Picture displayed() const;
    [[nodiscard]] int brokenPixels() const;
};

struct Difference {
    double mean = 0;
    double max = 0;
};

/// Over all four channels. A NaN makes both infinite.
[[nodiscard]] Difference difference(const Picture& a, const Picture& b);

/// The mean FLIP error of two linear pictures, as an 8-bit sRGB display shows them.
[[nodiscard]] double flipError(const Picture& reference, const Picture& test);

[[nodiscard]] inline UseDesc use(const char* name, std::vector<NamedValue> params = {}) {
    return {.use = name, .params = std::move(params)};
}

/// What the ray-traced test scene holds: always a floor at y = 0 and a sky.
struct Set {
    bool ball = true;   ///< Of radius 1, resting on the origin at time 0.
    float lamp = 12;    ///< The brightness of a small light that hangs beside it.
    float speed = 0;    ///< Of the ball, along x.
    float alpha = 1;    ///< Of every pixel.
    bool plain = false; ///< Flat colours, with no pattern or shading.
    float lampRadius = 0.25F;
    float lampSpeed = 0; ///< Along x.
    float wires = 0;     ///< The thickness of a row of leaning white wires, in front of the ball.
    float glow = 0;      ///< Green light that the floor and the ball give off, as `scene.emission` tells.
    float mirror = 0;    ///< Above 0, the floor mirrors the ball and the lamp, by Schlick's formula from this share.
    float scale = 1;     ///< Of the whole set, but not of the camera.
};

/// Runs chains on pictures or on the test scene, in 32-bit floats.
class Studio : public GlTest {
protected:
    Studio();
    ~Studio() override;

    /// Starts afresh at time 0, with a chain on the test scene.
    RenderView& shoot(const std::vector<UseDesc>& chain, Extent size);
    /// The same on a picture, which with the result is taken to be in `space`.
    RenderView& filter(const std::vector<UseDesc>& chain, const Picture& picture, Space space = Space::Linear);
    /// Replaces the picture, and keeps the history.
    void show(const Picture& picture);
    void resize(Extent size) { target_->resize(size); }
    /// Makes this the number of the next frame.
    void skipTo(int frame) { frame_ = frame; }
    void drawFrame();
    Picture lastFrame();
    /// Draws frames a sixtieth of a second apart, and gives the last.
    Picture frames(int count = 1);

    Picture shot(const std::vector<UseDesc>& chain, Extent size, int count = 1);
    Picture filtered(const UseDesc& use, const Picture& picture, Space space = Space::Linear);

    Renderer renderer{loader()};
    Set set;
    Camera camera{.position = {0.3F, 2, 6}, .lookAt = {0, 1, 0}};

private:
    RenderView& start(const std::vector<UseDesc>& chain, Extent size, Space space,
                      const std::function<void(RenderView&)>& setUp);
    void draw(const DrawContext& at, int buffer);

    RenderTarget* target_ = nullptr;
    OwnedTexture picture_;
    Space space_ = Space::Linear;
    int frame_ = 0;
    GLuint program_ = 0;
    GLuint vertexArray_ = 0;
};

} // namespace lacquer::testing
