#pragma once

#include "support/gl.hpp"

#include <lacquer/lacquer.hpp>

namespace lacquer::testing {

/// Draws a compositor over a small picture of noise, enlarged, and holds the specialised frame against the plain one.
class Workbench : public GlTest {
protected:
    static constexpr Extent sourceSize{12, 8};

    Workbench();

    /// Adds a fragment shader that has `uv`, `color`, `source`, `size` (the source's) and `curve`, a costly function.
    void shader(const std::string& path, const std::string& body, const std::string& declarations = {});
    /// Makes the compositor the whole chain. `keys` are all of it but its images, of which `noise` is the picture. It
    /// declares room for tables, unless it has `targets` of its own.
    Use& use(const std::string& keys);
    /// The same, for one step that reads the picture with these keys of an input.
    Use& filter(const std::string& body, const std::string& sampling = R"("filter": "nearest")",
                const std::string& declarations = {});

    Image frame(Specialize specialize = Specialize::Everything);
    Image plainFrame();
    /// All but `share` of the values are within the tolerance, and the plain frame is not all one colour.
    [[nodiscard]] ::testing::AssertionResult keepsThePicture(float tolerance = 1e-4F, double share = 0);

    /// The specialised plan, a line for each pass, and for each reason why a step was not split.
    [[nodiscard]] std::string passes();
    [[nodiscard]] ::testing::AssertionResult planHas(std::string_view text);

    Renderer renderer{loader(), {.settings = {.compute = ComputePolicy::Never, .verify = true}}};
    RenderTarget& target = renderer.addTarget({.size = {60, 40}, .format = Format::Rgba32F, .space = Space::Linear});
    RenderView& view = target.addView();

private:
    OwnedTexture noise_;
};

} // namespace lacquer::testing
