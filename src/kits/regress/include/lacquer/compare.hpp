#pragma once

// How two frames differ, and whether it matters. Part of lacquer::regress; docs/regression.md gives the rules.

#include <lacquer/image.hpp>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <memory>
#include <optional>

namespace lacquer::regress {

/// A 0.7 m wide 4K screen, seen from 0.7 m.
inline constexpr double defaultPixelsPerDegree = 67.0206;

/// The default passes the noise between drivers, and fails local damage.
struct Tolerance {
    double levels = 2;            ///< Of 255: a channel may be this far off anywhere. 0 asks for equal frames.
    std::size_t pixels = 0;       ///< This many pixels may be off by any amount.
    std::optional<double> flip{}; ///< A higher mean FLIP error fails too.
};

/// The parts of a frame that are not compared.
struct Mask {
    std::vector<Rect> rects{};
    std::shared_ptr<const Image> picture{}; ///< Stretched to the frame. Its light, opaque pixels are left out.

    [[nodiscard]] bool empty() const { return rects.empty() && !picture; }
    [[nodiscard]] bool covers(int x, int y, Extent frame) const;
};

struct CompareOptions {
    Tolerance tolerance{};
    Mask mask{};
    double pixelsPerDegree = defaultPixelsPerDegree; ///< From 1 to 500.
};

/// The exposures that HDR FLIP looked at, in stops.
struct Exposures {
    double start = 0;
    double stop = 0;
    int count = 0;
};

/// NVIDIA's perceptual difference: 0 is none, and 1 the most.
struct Flip {
    double mean = 0;
    double max = 0;
    std::optional<Exposures> exposures{};
    std::vector<float> errors{}; ///< Of each pixel, bottom row first. Empty if the frames are equal.
};

/// HDR FLIP if either image is Rgba32F. They must have one size. Each is laid over black, and NaN counts as 0.
[[nodiscard]] Flip flip(const Image& reference, const Image& test, double pixelsPerDegree = defaultPixelsPerDegree);

struct Comparison {
    std::string problem{}; ///< Why the frames do not match. Empty if they do.
    bool measured = false; ///< False for frames of two sizes: all that follows is then unset.
    Flip flip{};
    std::size_t differentPixels = 0; ///< By any amount.
    std::size_t wrongPixels = 0;     ///< By more than noise.
    std::size_t nanPixels = 0;
    double maxLevels = 0; ///< The largest difference in a channel, of 255.
    glm::ivec2 worst{};   ///< Where that is, from the bottom left.
    double psnr = 0;      ///< Of the colour channels' levels, in decibels. Infinite if they are equal.

    [[nodiscard]] bool passed() const { return problem.empty(); }
};

/// The verdict is the same whichever frame comes first. A colour counts as much as its alpha shows it.
/// Throws Error for a volume, or for options out of range.
[[nodiscard]] Comparison compare(const Image& reference, const Image& test, const CompareOptions& options = {});

/// The sRGB colour that a heat map gives an error from 0 to 1.
[[nodiscard]] glm::vec3 heatColour(float error);

/// FLIP's errors from black to yellow, with what FLIP cannot see added: alpha and NaN. The frames have one size.
[[nodiscard]] Image heatMap(const Image& reference, const Image& test, const CompareOptions& options,
                            const Comparison& comparison);

/// As `lacquer compare --json` prints it.
[[nodiscard]] std::string toJson(const Comparison& comparison);

} // namespace lacquer::regress
