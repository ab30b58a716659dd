#pragma once

#include "host.hpp"
#include "spy.hpp"

#include <support/gl.hpp>

#include <glm/common.hpp>

namespace lacquer::testing {

using glm::vec4;
using ::testing::AssertionResult;
using Words = std::initializer_list<std::string_view>;

inline constexpr vec4 nothing{0, 0, 0, 0};
inline constexpr vec4 red{1, 0, 0, 1};
inline constexpr vec4 green{0, 1, 0, 1};
inline constexpr vec4 blue{0, 0, 1, 1};
inline constexpr vec4 white{1, 1, 1, 1};
inline constexpr vec4 leftHalf{-1, -1, 0, 1};

/// The scene of most tests, as a formula and as something to paint.
[[nodiscard]] vec4 ramp(Pixel at);
inline const Quad rampQuad{.color = {0.5, 0.5, 0.25, 1}, .alongX = {0.5, 0, 0, 0}, .alongY = {0, 0.5, 0, 0}};

[[nodiscard]] bool listsExtension(std::string_view name);
/// Whether `samples` has any effect. On OpenGL ES 3.0 it is lowered to 1.
[[nodiscard]] bool multisamples();
/// In a target 8 pixels wide, its right edge runs just left of the centres of column 3.
inline const Quad edgeQuad{.area = {-1, -1, -0.1375, 1}, .z = -0.5};
/// How much of a pixel that covers, in a target that asked for four samples.
[[nodiscard]] float edgeCoverage(Pixel at);

/// The sRGB curve on the first three channels, written out from IEC 61966-2-1.
[[nodiscard]] vec4 encoded(vec4 linear);
[[nodiscard]] vec4 decoded(vec4 srgb);

/// `pattern` with `$1`, `$2` and so on replaced.
[[nodiscard]] std::string with(std::string pattern, Words values);

/// The JSON of a step that fills with one colour; `more` holds its other keys.
[[nodiscard]] std::string fillStep(std::string_view color, std::string_view more);

/// A few roundings to half floats. Above 1, a tolerance is relative.
inline constexpr float halfFloats = 2e-3F;
[[nodiscard]] AssertionResult matches(const Image& picture, const Formula& expected, float tolerance = halfFloats);
[[nodiscard]] AssertionResult matches(const Image& picture, vec4 expected, float tolerance = halfFloats);
[[nodiscard]] AssertionResult mentions(std::string_view text, Words words);
/// The action throws an Error whose text has all the words.
[[nodiscard]] AssertionResult refuses(const std::function<void()>& action, Words words);

#define EXPECT_PICTURE(...) EXPECT_TRUE(matches(__VA_ARGS__))
#define EXPECT_REFUSED(statement, ...) EXPECT_TRUE(refuses([&] { (void)(statement); }, {__VA_ARGS__}))

/// Adds a fragment shader. It is given `uv`, `color` and `source`; `body` is that of main.
void addShader(Renderer& renderer, const std::string& path, std::string_view body, std::string_view declarations = {});
/// Adds these, each `.frag`:
///   copy     `source`                           fill   `vec4 value`
///   gain     `source` times `float gain`        plus   `source` plus `vec4 value`
///   sum      the samplers `a` and `b`, added    size   the size of `source`, in red and green
///   shift    `source`, one texel to the right   uv     `uv`, in red and green
void addCommonShaders(Renderer& renderer);

enum class Mode : std::uint8_t { Plain, Optimised, Compute };

/// A renderer with one view of the ramp, on a linear float framebuffer. Each test runs once for each Mode,
/// and fails if the renderer leaves a GL object behind.
class Rig : public GlTest, public ::testing::WithParamInterface<Mode> {
protected:
    Rig();
    ~Rig() override;

    /// Starts again with a new renderer and view. The mode decides `optimize` and `compute`.
    void restart(RendererDesc desc = {}, const Loader& driver = spyOn(loader()));
    [[nodiscard]] bool optimised() const { return GetParam() != Mode::Plain; }
    void resize(Extent to);

    void shader(const std::string& path, std::string_view body, std::string_view declarations = {});
    /// Saves a compositor as fx1.json, fx2.json and so on, and gives the path.
    std::string save(const std::string& json);
    /// Adds a compositor to the end of the view's chain.
    Use& add(const std::string& json);
    /// Makes a compositor the view's whole chain.
    Use& only(const std::string& json);
    /// Draws a frame, and reads the screen.
    Image frame(double timeSeconds = 0);
    Image run(const std::string& json);

    [[nodiscard]] DrawCallback painting(const Quad& quad);
    /// A view of the quad.
    RenderView& addView(RenderTarget& target, const ViewDesc& desc, const Quad& quad = rampQuad);
    /// The passes of the first view in the plan.
    [[nodiscard]] std::vector<PassReport> passes();

    Host host;
    Extent size;
    std::optional<Renderer> renderer;
    RenderView* view = nullptr;
    int sceneDraws = 0;

private:
    int saved_ = 0;
};

[[nodiscard]] std::string modeName(const ::testing::TestParamInfo<Mode>& info);

#define RUN_IN_EVERY_MODE(name)                                                                                        \
    INSTANTIATE_TEST_SUITE_P(, name, ::testing::Values(Mode::Plain, Mode::Optimised, Mode::Compute), modeName)

} // namespace lacquer::testing
