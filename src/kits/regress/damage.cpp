// Drivers disagree in two ways. They round differently, which moves many pixels a little; and they cover different
// pixels along a triangle's edge, which moves a few lone pixels by as much as the edge's contrast. A difference that
// neither explains is damage. Every rule treats the two frames alike, so a detail that is lost counts as much as one
// that is gained.

#include "regress/damage.hpp"

#include "regress/pixels.hpp"
#include "regress/simd.hpp"

#include <limits>
#include <span>
#include <utility>

namespace lacquer::regress {
namespace {

enum Grade : std::uint8_t {
    Noise, ///< Within the tolerance's levels.
    Faint, ///< Within twice that, and a little more on an edge.
    Wrong,
    Speck, ///< Wrong, and lighter or darker than all that both frames have around it, as a dim star is.
    Stray, ///< Wrong by more than any edge that both frames have there could make it.
};

constexpr std::size_t largestCluster = 5;
constexpr std::size_t mostSpecksInCluster = 2;
constexpr double faintShare = 0.03;
constexpr double lonePixelsPerSide = 0.25; // Edges grow with a frame's side, not with its area.
// A sliver of a triangle can cover a pixel on one driver alone, so a few specks are noise too.
constexpr double fewSpecks = 3;
constexpr double specksPerSide = 1. / 128;
constexpr int bandRows = 16;

/// Linear RGBA to levels: the sRGB curve up to 1, and then a logarithm of the same slope. Alpha has no curve.
LACQUER_VECTORIZED void encodeLevels(float* samples, int count) {
#pragma omp simd
    for (int i = 0; i < count; ++i) {
        const float size = smaller(larger(std::abs(samples[i]), 0), 1e37F);
        const float stops = quickLog2(size);
        const float curve = size <= 0.0031308F ? size * 12.92F : 1.055F * quickExp2(stops * (1 / 2.4F)) - 0.055F;
        const float level = size > 1 ? 1 + 0.3047F * stops : (i & 3) == 3 ? size : curve;
        samples[i] = samples[i] < 0 ? -255 * level : 255 * level;
    }
}

LACQUER_VECTORIZED void widenLevels(const std::byte* from, float* to, int count) {
#pragma omp simd
    for (int i = 0; i < count; ++i) to[i] = static_cast<std::uint8_t>(from[i]);
}

/// Lays RGBA pixels over black, so that a colour counts as much as it shows. `opaque` is the alpha of an opaque one.
LACQUER_VECTORIZED void weighByAlpha(float* samples, int count, float opaque) {
#pragma omp simd
    for (int i = 0; i < count; i += 4) {
        const float weight = opacity(samples[i + 3] / opaque);
        samples[i] *= weight;
        samples[i + 1] *= weight;
        samples[i + 2] *= weight;
    }
}

/// A row in levels, with its end pixels repeated once.
void readLevels(const Image& image, int y, std::vector<float>& row) {
    const int count = image.size.width * 4;
    row.resize(static_cast<std::size_t>(count) + 8);
    const std::span<float> levels(row.data() + 4, static_cast<std::size_t>(count));
    const std::byte* from = pixelAddress(image, 0, std::clamp(y, 0, image.size.height - 1));
    if (isHdr(image)) {
        std::memcpy(levels.data(), from, levels.size_bytes());
        weighByAlpha(levels.data(), count, 1);
        encodeLevels(levels.data(), count);
    } else if (image.format == Format::Rgba8) {
        widenLevels(from, levels.data(), count);
    } else {
        for (float& level : levels) {
            std::uint16_t sample = 0;
            std::memcpy(&sample, from, sizeof sample);
            level = static_cast<float>(sample) / 257;
            from += sizeof sample;
        }
    }
    if (!isHdr(image)) weighByAlpha(levels.data(), count, 255);
    std::copy_n(levels.begin(), 4, row.begin());
    std::copy_n(levels.end() - 4, 4, row.end() - 4);
}

/// The levels of a row and of the two around it. Each pointer has one more pixel before and after its row.
struct ThreeRows {
    const float* below;
    const float* middle;
    const float* above;

    /// The least and the most of what `read` gives for each sample of a 3×3 block, and the same one in `other`.
    template <class Read>
    [[nodiscard]] std::pair<float, float> range(int i, const ThreeRows& other, Read read) const {
        float least = read(middle[i], other.middle[i]);
        float most = least;
        const auto take = [&](float one, float another) {
            least = smaller(least, read(one, another));
            most = larger(most, read(one, another));
        };
        const auto across = [&](const float* one, const float* another) {
            take(one[i - 4], another[i - 4]);
            take(one[i], another[i]);
            take(one[i + 4], another[i + 4]);
        };
        across(below, other.below);
        across(middle, other.middle);
        across(above, other.above);
        return {least, most};
    }

    /// How far the eight neighbours of a sample are from it.
    [[nodiscard]] float contrast(int i) const {
        const auto [least, most] = range(i, *this, [](float own, float /*same*/) { return own; });
        return larger(most - middle[i], middle[i] - least);
    }
};

/// Goes up through a frame, and converts each row once.
class RowReader {
public:
    explicit RowReader(const Image& image) : image_(image) {}

    /// Valid until the next call.
    ThreeRows around(int y) {
        if (y != next_) {
            readLevels(image_, y - 1, middle_);
            readLevels(image_, y, above_);
        }
        below_.swap(middle_);
        middle_.swap(above_);
        readLevels(image_, y + 1, above_);
        next_ = y + 1;
        return {&below_[4], &middle_[4], &above_[4]};
    }

private:
    const Image& image_;
    std::vector<float> below_, middle_, above_;
    int next_ = -1;
};

struct RowSummary {
    float largest = 0;
    float squares = 0; ///< Of the colour channels' differences.
};

/// Grades each sample of the middle rows.
LACQUER_VECTORIZED RowSummary gradeRow(const ThreeRows one, const ThreeRows other, int count, float levels,
                                       std::uint8_t* grades) {
    float largest = 0;
    float squares = 0;
#pragma omp simd reduction(max : largest) reduction(+ : squares)
    for (int i = 0; i < count; ++i) {
        const float lighter = larger(one.middle[i], other.middle[i]);
        const float darker = smaller(one.middle[i], other.middle[i]);
        const float off = lighter - darker;
        // A star is an edge only in the frame that has it, and must not excuse its own absence.
        const float contrast = smaller(one.contrast(i), other.contrast(i));
        const float lightestInBoth = one.range(i, other, smaller).second;
        const float darkestInBoth = one.range(i, other, larger).first;
        const float standsOut = larger(lighter - lightestInBoth, darkestInBoth - darker);

        int grade = off > levels ? Faint : Noise;
        const bool wrong = off > levels * (2 + contrast * (1 / 32.F));
        grade = wrong ? Wrong : grade;
        grade = wrong && standsOut > levels * 2 + contrast / 2 ? Speck : grade;
        grade = wrong && off > levels * 8 + contrast ? Stray : grade;
        grades[i] = static_cast<std::uint8_t>(grade);
        largest = larger(largest, off);
        squares += (i & 3) == 3 ? 0 : off * off;
    }
    return {largest, squares};
}

struct Tally {
    std::size_t different = 0;
    double squares = 0;
    float largest = 0;
    glm::ivec2 worst{};
};

template <std::size_t Bytes>
std::size_t countDifferent(const std::byte* a, const std::byte* b, int width) {
    std::size_t count = 0;
    for (int x = 0; x < width; ++x, a += Bytes, b += Bytes) count += std::memcmp(a, b, Bytes) != 0 ? 1 : 0;
    return count;
}

Tally gradeBand(const FramePair& frames, int bottom, float levels, std::vector<std::uint8_t>& grades) {
    const Image& reference = frames.reference();
    const auto [width, height] = reference.size;
    const auto different = isHdr(reference)                    ? countDifferent<16>
                           : reference.format == Format::Rgba8 ? countDifferent<4>
                                                               : countDifferent<8>;
    Tally tally;
    RowReader referenceRows(reference);
    RowReader testRows(frames.test());
    std::vector<std::uint8_t> samples(static_cast<std::size_t>(width) * 4);
    for (int y = bottom; y < std::min(bottom + bandRows, height); ++y) {
        if (sameRun(reference, frames.test(), 0, y, width)) continue;
        const ThreeRows expected = referenceRows.around(y);
        const ThreeRows actual = testRows.around(y);
        const RowSummary summary = gradeRow(expected, actual, width * 4, levels, samples.data());
        std::uint8_t* grade = &grades[pixelIndex(reference.size, 0, y)];
        for (std::size_t i = 0; i < samples.size(); i += 4)
            *grade++ = std::max(std::max(samples[i], samples[i + 1]), std::max(samples[i + 2], samples[i + 3]));
        tally.different += different(pixelAddress(reference, 0, y), pixelAddress(frames.test(), 0, y), width);
        tally.squares += summary.squares;
        if (summary.largest > tally.largest) {
            int i = 0;
            while (std::abs(actual.middle[i] - expected.middle[i]) < summary.largest) ++i;
            tally.largest = summary.largest;
            tally.worst = {i / 4, y};
        }
    }
    return tally;
}

std::size_t countNanPixels(const FramePair& frames) {
    if (!isHdr(frames.test())) return 0;
    std::size_t count = 0;
    for (std::size_t at = 0; at < frames.test().bytes.size(); at += 4 * sizeof(float)) {
        float samples[8];
        std::memcpy(samples, &frames.reference().bytes[at], 4 * sizeof(float));
        std::memcpy(samples + 4, &frames.test().bytes[at], 4 * sizeof(float));
        count += std::ranges::any_of(samples, [](float sample) { return std::isnan(sample); }) ? 1 : 0;
    }
    return count;
}

std::string place(glm::ivec2 pixel) { return "(" + std::to_string(pixel.x) + ", " + std::to_string(pixel.y) + ")"; }

/// Wrong pixels that touch.
struct Cluster {
    std::size_t pixels = 0;
    std::size_t specks = 0; ///< Stray pixels count too.
    bool stray = false;
};

/// The cluster that holds this wrong pixel. Its grades become Noise.
Cluster takeCluster(std::vector<std::uint8_t>& grades, Extent size, glm::ivec2 start) {
    Cluster cluster;
    std::vector<glm::ivec2> waiting{start};
    while (!waiting.empty()) {
        const glm::ivec2 at = waiting.back();
        waiting.pop_back();
        if (at.x < 0 || at.y < 0 || at.x >= size.width || at.y >= size.height) continue;
        std::uint8_t& grade = grades[pixelIndex(size, at.x, at.y)];
        if (grade < Wrong) continue;
        ++cluster.pixels;
        cluster.specks += grade >= Speck ? 1 : 0;
        cluster.stray = cluster.stray || grade == Stray;
        grade = Noise;
        for (int around = 0; around < 9; ++around) waiting.emplace_back(at.x + around % 3 - 1, at.y + around / 3 - 1);
    }
    return cluster;
}

/// Describes what no edge explains, if that is more than `allowed` pixels. It uses up the grades.
std::string localDamage(std::vector<std::uint8_t>& grades, Extent size, std::size_t allowed) {
    const auto specksOfNoise =
        static_cast<std::size_t>(fewSpecks + specksPerSide * std::sqrt(static_cast<double>(grades.size())));
    std::size_t damaged = 0;
    std::size_t specks = 0;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            if (grades[pixelIndex(size, x, y)] < Wrong) continue;
            const Cluster cluster = takeCluster(grades, size, {x, y});
            const bool patch = cluster.pixels > largestCluster || cluster.specks > mostSpecksInCluster;
            if (patch || cluster.stray) {
                damaged += cluster.pixels;
                if (damaged > allowed && patch) return "with a patch at " + place({x, y});
                if (damaged > allowed) return "with one at " + place({x, y}) + " that no edge explains";
            } else {
                specks += cluster.specks;
            }
            if (damaged + specks > allowed + specksOfNoise)
                return "with specks that no edge explains, as at " + place({x, y});
        }
    return {};
}

std::string verdict(const Comparison& found, std::vector<std::uint8_t>& grades, Extent size,
                    const Tolerance& tolerance) {
    if (found.nanPixels > 0) return "NaN in " + counted(found.nanPixels, "pixel");
    if (found.differentPixels <= tolerance.pixels) return {};
    if (tolerance.levels == 0) return counted(found.differentPixels, "different pixel");

    const auto area = static_cast<double>(grades.size());
    const std::string extent = " by up to " + std::to_string(std::lround(found.maxLevels)) + " levels";
    const std::size_t beyondNoise = grades.size() - static_cast<std::size_t>(std::ranges::count(grades, Noise));
    if (found.wrongPixels > tolerance.pixels) {
        std::string wrong = counted(found.wrongPixels, "pixel") + " wrong" + extent;
        if (static_cast<double>(found.wrongPixels - tolerance.pixels) > lonePixelsPerSide * std::sqrt(area))
            return wrong;
        if (const std::string damage = localDamage(grades, size, tolerance.pixels); !damage.empty())
            return wrong + ", " + damage;
    }
    if (static_cast<double>(beyondNoise) > faintShare * area + static_cast<double>(tolerance.pixels))
        return counted(beyondNoise, "pixel") + " off" + extent;
    return {};
}

} // namespace

Comparison findDamage(const FramePair& frames, const Tolerance& tolerance) {
    const Extent size = frames.test().size;
    const int bands = (size.height + bandRows - 1) / bandRows;
    const auto levels = static_cast<float>(tolerance.levels * 1.0001); // Whole levels survive float arithmetic.
    std::vector<std::uint8_t> grades;
    std::vector<Tally> tallies;
    if (frames.reference().bytes != frames.test().bytes) {
        grades.resize(pixelCount(size));
        tallies.resize(static_cast<std::size_t>(bands));
#pragma omp parallel for schedule(dynamic) if (bands > 16)
        for (int band = 0; band < bands; ++band)
            tallies[static_cast<std::size_t>(band)] = gradeBand(frames, band * bandRows, levels, grades);
    }

    Comparison found{.measured = true, .nanPixels = countNanPixels(frames)};
    double squares = 0;
    for (const Tally& tally : tallies) {
        found.differentPixels += tally.different;
        squares += tally.squares;
        if (tally.largest <= found.maxLevels) continue;
        found.maxLevels = tally.largest;
        found.worst = tally.worst;
    }
    found.wrongPixels =
        static_cast<std::size_t>(std::ranges::count_if(grades, [](auto grade) { return grade >= Wrong; }));
    found.psnr = squares > 0 ? 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(pixelCount(size)) / squares)
                             : std::numeric_limits<double>::infinity();
    found.problem = verdict(found, grades, size, tolerance);
    return found;
}

} // namespace lacquer::regress
