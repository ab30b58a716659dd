// FLIP, from Andersson et al.: "FLIP: A Difference Evaluator for Alternating Images" (2020), and for HDR
// "Visualizing Errors in Rendered High Dynamic Range Images" (2021).
//
// The frame is cut into tiles whose planes fit in a core's cache. A tile that is equal in both frames is skipped.

#include "regress/flip_filters.hpp"
#include "regress/frame_pair.hpp"
#include "regress/pixels.hpp"
#include "regress/simd.hpp"

#include <lacquer/compare.hpp>
#include <lacquer/diagnostic.hpp>

#include <array>
#include <limits>
#include <numbers>

namespace lacquer::regress {
namespace {

constexpr int tileWidth = 64;
constexpr int tileHeight = 128;

struct Triple {
    float x, y, z;
};

/// CIE XYZ, divided by D65 white.
inline Triple toXyz(Triple rgb) {
    return {0.43389539F * rgb.x + 0.37624237F * rgb.y + 0.18986224F * rgb.z,
            0.21263682F * rgb.x + 0.71518298F * rgb.y + 0.07218020F * rgb.z,
            0.01775242F * rgb.x + 0.10946563F * rgb.y + 0.87278195F * rgb.z};
}

inline Triple toRgb(Triple xyz) {
    return {3.08034199F * xyz.x - 1.53739897F * xyz.y - 0.54294302F * xyz.z,
            -0.92117840F * xyz.x + 1.87592998F * xyz.y + 0.04524841F * xyz.z,
            0.05288129F * xyz.x - 0.20401121F * xyz.y + 1.15112991F * xyz.z};
}

inline float unit(float value) { return smaller(larger(value, 0), 1); }

inline float labCurve(float t) {
    constexpr float knee = 6.F / 29;
    const float root = quickPow(t, 1.F / 3);
    return t > knee * knee * knee ? root : t * (1 / (3 * knee * knee)) + 4.F / 29;
}

/// L*a*b*, with chroma scaled by lightness for the Hunt effect.
inline Triple toHuntLab(Triple rgb) {
    const Triple xyz = toXyz({unit(rgb.x), unit(rgb.y), unit(rgb.z)});
    const Triple f{labCurve(xyz.x), labCurve(xyz.y), labCurve(xyz.z)};
    const float lightness = 116 * f.y - 16;
    return {lightness, 5 * lightness * (f.x - f.y), 2 * lightness * (f.y - f.z)};
}

inline float length(float x, float y) { return std::sqrt(x * x + y * y); }

/// The HyAB distance, compressed.
inline float colourDistance(Triple a, Triple b) {
    return quickPow(std::abs(a.x - b.x) + length(a.y - b.y, a.z - b.z), 0.7F);
}

/// Narkowicz's fit of the ACES curve: (a x² + b x) / (c x² + d x + e).
constexpr struct {
    float a = 0.36F * 2.51F, b = 0.6F * 0.03F, c = 0.36F * 2.43F, d = 0.6F * 0.59F, e = 0.14F;
} aces;

inline float toneMapped(float value, float gain) {
    const float x = smaller(larger(value * gain, 0), 1e6F);
    return unit(x * (aces.a * x + aces.b) / (x * (aces.c * x + aces.d) + aces.e));
}

/// A row of a tile.
using Row = std::array<float, tileWidth>;

/// Filters `rows` rows, whose taps lie `step` floats apart: 1 across, and `stride` upwards.
LACQUER_VECTORIZED void filter(const float* from, std::ptrdiff_t stride, std::ptrdiff_t step, const Kernel& kernel,
                               Row* to, int rows) {
    const auto taps = static_cast<std::ptrdiff_t>(kernel.size());
    for (int y = 0; y < rows; ++y) {
        const float* tap = from + y * stride - taps / 2 * step;
        Row total{};
        for (const float weight : kernel) {
#pragma GCC unroll 64
            for (std::size_t x = 0; x < tileWidth; ++x) total[x] += weight * tap[x];
            tap += step;
        }
        to[y] = total;
    }
}

/// Linear RGBA to FLIP's opponent channels, less their scale and offset, which the filters leave alone anyway.
LACQUER_VECTORIZED void toOpponent(float* rgba, int count, std::optional<float> gain, float* luminance, float* redGreen,
                                   float* blueYellow) {
    if (gain) {
        const float factor = *gain;
#pragma omp simd
        for (int i = 0; i < count * 4; ++i) rgba[i] = toneMapped(rgba[i], factor);
    }
#pragma omp simd
    for (int x = 0; x < count; ++x) {
        const Triple xyz = toXyz({rgba[x * 4], rgba[x * 4 + 1], rgba[x * 4 + 2]});
        luminance[x] = xyz.y;
        redGreen[x] = xyz.x - xyz.y;
        blueYellow[x] = xyz.y - xyz.z;
    }
}

/// One frame's tile, as the eye is taken to see it.
struct Seen {
    std::array<Row, tileHeight> luminance, redGreen, blueYellowWide, blueYellowNarrow, edgeX, edgeY, pointX, pointY;

    [[nodiscard]] Triple colour(std::size_t x, std::size_t y) const {
        const float grey = luminance[y][x];
        return toHuntLab(toRgb({grey + redGreen[y][x], grey, grey - blueYellowWide[y][x] - blueYellowNarrow[y][x]}));
    }
    [[nodiscard]] float edge(std::size_t x, std::size_t y) const { return length(edgeX[y][x], edgeY[y][x]); }
    [[nodiscard]] float point(std::size_t x, std::size_t y) const { return length(pointX[y][x], pointY[y][x]); }
};

/// Raises each of a row's `errors` to the error between the two.
LACQUER_VECTORIZED void raiseErrors(const Seen& a, const Seen& b, std::size_t y, float* errors, std::size_t count) {
    const float farthest = colourDistance(toHuntLab({0, 1, 0}), toHuntLab({0, 0, 1}));
    const float knee = 0.4F * farthest;
    constexpr float atKnee = 0.95F;
#pragma omp simd
    for (std::size_t x = 0; x < count; ++x) {
        const float distance = colourDistance(a.colour(x, y), b.colour(x, y));
        const float colour =
            smaller(distance * (atKnee / knee), atKnee + (distance - knee) * ((1 - atKnee) / (farthest - knee)));
        const float features = larger(std::abs(a.edge(x, y) - b.edge(x, y)), std::abs(a.point(x, y) - b.point(x, y)));
        const float power = 1 - std::sqrt(features * (1 / std::numbers::sqrt2_v<float>));
        errors[x] = larger(errors[x], quickPow(colour, power));
    }
}

/// What all tiles share.
struct Job {
    const FramePair& frames;
    FlipFilters filters;
    std::vector<float> linearOfLevel{};
    std::vector<std::optional<float>> gains{}; ///< One for each exposure, or an empty one for LDR.
};

/// One thread's planes.
class TileWorker {
public:
    explicit TileWorker(const Job& job)
        : job_(job), radius_(job.filters.radius), stride_(tileWidth + 2 * radius_),
          rgba_(static_cast<std::size_t>(stride_) * 4), across_(static_cast<std::size_t>(tileHeight + 2 * radius_)) {
        for (std::vector<float>& plane : planes_) plane.resize(across_.size() * static_cast<std::size_t>(stride_));
    }

    void measure(Rect tile, std::vector<float>& errors) {
        if (isEqual(tile)) return;
        const Extent size = job_.frames.test().size;
        for (const std::optional<float> gain : job_.gains) {
            see(job_.frames.reference(), tile, gain, seen_[0]);
            see(job_.frames.test(), tile, gain, seen_[1]);
            for (int y = 0; y < tile.height; ++y)
                raiseErrors(seen_[0], seen_[1], static_cast<std::size_t>(y),
                            &errors[pixelIndex(size, tile.x, tile.y + y)], static_cast<std::size_t>(tile.width));
        }
    }

private:
    [[nodiscard]] bool isEqual(Rect tile) const {
        const Extent size = job_.frames.test().size;
        const int left = std::max(tile.x - radius_, 0);
        const int right = std::min(tile.x + tile.width + radius_, size.width);
        for (int y = std::max(tile.y - radius_, 0); y < std::min(tile.y + tile.height + radius_, size.height); ++y)
            if (!sameRun(job_.frames.reference(), job_.frames.test(), left, y, right - left)) return false;
        return true;
    }

    /// Fills `rgba_` from column `left` on, with the frame laid over black. Its border pixels go on outwards.
    template <class Sample>
    void readRow(const Image& image, int left, int y) {
        const std::byte* row = pixelAddress(image, 0, std::clamp(y, 0, image.size.height - 1));
        for (int x = 0; x < stride_; ++x) {
            Sample pixel[4];
            std::memcpy(pixel,
                        row + static_cast<std::size_t>(std::clamp(left + x, 0, image.size.width - 1)) * sizeof pixel,
                        sizeof pixel);
            float* linear = rgba_.data() + x * 4;
            for (int channel = 0; channel < 3; ++channel)
                if constexpr (std::is_integral_v<Sample>)
                    linear[channel] = job_.linearOfLevel[pixel[channel]] *
                                      (static_cast<float>(pixel[3]) * (1.F / std::numeric_limits<Sample>::max()));
                else
                    linear[channel] = pixel[channel] * opacity(pixel[3]);
        }
    }

    void see(const Image& image, Rect tile, std::optional<float> gain, Seen& seen) {
        auto& [luminance, redGreen, blueYellow] = planes_;
        const auto read = isHdr(image)                    ? &TileWorker::readRow<float>
                          : image.format == Format::Rgba8 ? &TileWorker::readRow<std::uint8_t>
                                                          : &TileWorker::readRow<std::uint16_t>;
        const int rows = tile.height + 2 * radius_;
        for (int y = 0; y < rows; ++y) {
            (this->*read)(image, tile.x - radius_, tile.y - radius_ + y);
            const int at = y * stride_;
            toOpponent(rgba_.data(), stride_, gain, luminance.data() + at, redGreen.data() + at,
                       blueYellow.data() + at);
        }
        const auto across = [&](const std::vector<float>& plane, const Kernel& kernel) {
            filter(plane.data() + radius_, stride_, 1, kernel, across_.data(), rows);
        };
        const auto upwards = [&](const Kernel& kernel, std::array<Row, tileHeight>& to) {
            filter(across_[static_cast<std::size_t>(radius_)].data(), tileWidth, tileWidth, kernel, to.data(),
                   tile.height);
        };
        const auto separable = [&](const std::vector<float>& plane, const Kernel& x, const Kernel& y, auto& to) {
            across(plane, x);
            upwards(y, to);
        };
        const FlipFilters& with = job_.filters;
        separable(luminance, with.luminance, with.luminance, seen.luminance);
        separable(redGreen, with.redGreen, with.redGreen, seen.redGreen);
        separable(blueYellow, with.blueYellowWide, with.blueYellowWide, seen.blueYellowWide);
        separable(blueYellow, with.blueYellowNarrow, with.blueYellowNarrow, seen.blueYellowNarrow);
        separable(luminance, with.edge, with.smooth, seen.edgeX);
        separable(luminance, with.point, with.smooth, seen.pointX);
        separable(luminance, with.smooth, with.edge, seen.edgeY);
        upwards(with.point, seen.pointY);
    }

    const Job& job_;
    int radius_;
    int stride_;
    std::vector<float> rgba_;
    std::vector<Row> across_;
    std::array<std::vector<float>, 3> planes_;
    std::vector<Seen> seen_{2};
};

/// From the exposure that shows the brightest pixel to the one that shows the median. Black pixels can never be
/// shown, so where most are black the median is that of the rest, in both frames.
Exposures exposuresFor(const FramePair& frames) {
    constexpr float black = 1e-9F;
    constexpr double widestRange = 32;
    std::vector<float> lit;
    const auto gather = [&](const Image& image) {
        for (int y = 0; y < image.size.height; ++y)
            for (int x = 0; x < image.size.width; ++x) {
                const glm::vec4 pixel = image.at(x, y);
                const float luminance = toXyz({pixel.r, pixel.g, pixel.b}).y * opacity(pixel.a);
                if (luminance > black && std::isfinite(luminance)) lit.push_back(luminance);
            }
    };
    gather(frames.reference());
    const std::size_t half = pixelCount(frames.test().size) / 2;
    const bool mostlyBlack = lit.size() <= half;
    if (mostlyBlack) gather(frames.test());
    if (lit.empty()) return {0, 0, 2};
    const auto median = lit.end() - 1 - static_cast<std::ptrdiff_t>(mostlyBlack ? lit.size() / 2 : half);
    std::ranges::nth_element(lit, median);

    constexpr double shown = 0.85; // What the tone curve makes of a pixel that an exposure shows.
    const double a = aces.a - shown * aces.c;
    const double b = aces.b - shown * aces.d;
    const double input = (std::sqrt(b * b + 4 * a * shown * aces.e) - b) / (2 * a);
    const double start = std::log2(input / *std::max_element(median, lit.end()));
    const double stop = std::log2(input / *median);
    return {start, stop, static_cast<int>(std::clamp(std::ceil(stop - start), 2.0, widestRange))};
}

void measureTiles(const Job& job, std::vector<float>& errors) {
    const Extent size = job.frames.test().size;
    const int columns = (size.width + tileWidth - 1) / tileWidth;
    const int tiles = columns * ((size.height + tileHeight - 1) / tileHeight);
#pragma omp parallel if (tiles > 8)
    {
        TileWorker worker(job);
#pragma omp for schedule(dynamic)
        for (int tile = 0; tile < tiles; ++tile) {
            const int x = tile % columns * tileWidth;
            const int y = tile / columns * tileHeight;
            worker.measure({x, y, std::min(tileWidth, size.width - x), std::min(tileHeight, size.height - y)}, errors);
        }
    }
}

} // namespace

Flip flip(const Image& reference, const Image& test, double pixelsPerDegree) {
    if (reference.size != test.size) throw Error(Error::Cause::BadRequest, "FLIP needs two frames of one size");
    if (!(pixelsPerDegree >= 1 && pixelsPerDegree <= 500))
        throw Error(Error::Cause::BadRequest, "pixels per degree must be from 1 to 500");
    const FramePair frames(reference, test);
    Flip result;
    if (frames.reference().bytes == frames.test().bytes) return result;

    Job job{frames, FlipFilters(pixelsPerDegree)};
    if (isHdr(frames.test())) {
        const auto [start, stop, count] = result.exposures.emplace(exposuresFor(frames));
        for (int i = 0; i < count; ++i)
            job.gains.emplace_back(static_cast<float>(std::exp2(start + (stop - start) * i / (count - 1))));
    } else {
        const int top = frames.test().format == Format::Rgba8 ? 0xFF : 0xFFFF;
        for (int level = 0; level <= top; ++level)
            job.linearOfLevel.push_back(static_cast<float>(srgbToLinear(static_cast<double>(level) / top)));
        job.gains.emplace_back();
    }
    result.errors.resize(pixelCount(test.size));
    measureTiles(job, result.errors);
    for (const float error : result.errors) {
        result.mean += error;
        result.max = std::max<double>(result.max, error);
    }
    result.mean /= static_cast<double>(result.errors.size());
    return result;
}

} // namespace lacquer::regress
