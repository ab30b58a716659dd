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
    [[nodiscard]] int brokenPixels() const;
};

struct Difference {
    double mean = 0;
    double max = 0;
};

/// Over all four channels. A NaN makes both infinite.
[[nodiscard]] Difference difference(const Picture& a, const Picture& b);

/// What the ray-traced test scene holds: always a floor at y = 0 and a sky.
struct Set {
    bool ball = true;   ///< Of radius 1, resting on the origin at time 0.
    float lamp = 12;    ///< The brightness of a small light that hangs beside it.
    float speed = 0;    ///< Of the ball, along x.
    float alpha = 1;    ///< Of every pixel.
    bool plain = false; ///< Flat colours, with no pattern or shading.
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
