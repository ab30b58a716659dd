// Drivers disagree in two ways. They round differently, which moves many pixels a little; and they cover different
// pixels along a triangle's edge, which moves a few lone pixels by as much as the edge's contrast. A difference that
// neither explains is damage.

#include "regress/damage.hpp"

#include "regress/simd.hpp"

#include <limits>
#include <span>

namespace lacquer::regress {
namespace {

enum Grade : std::uint8_t {
    Noise, ///< Within the tolerance's levels.
    Faint, ///< Within twice that, and a little more on an edge.
    Wrong,
    Stray, ///< Wrong by more than any edge at that pixel could make it.
};

constexpr std::size_t largestCluster = 5;
constexpr double faintShare = 0.03;
constexpr double lonePixelsPerSide = 0.25; // Edges grow with a frame's side, not with its area.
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

/// A row in levels, with its end pixels repeated once.
void readLevels(const Image& image, int y, std::vector<float>& row) {
    const int count = image.size.width * 4;
    row.resize(static_cast<std::size_t>(count) + 8);
    const std::span<float> levels(row.data() + 4, static_cast<std::size_t>(count));
    const std::byte* from = pixelAddress(image, 0, std::clamp(y, 0, image.size.height - 1));
    if (isHdr(image)) {
        std::memcpy(levels.data(), from, levels.size_bytes());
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
    std::copy_n(levels.begin(), 4, row.begin());
    std::copy_n(levels.end() - 4, 4, row.end() - 4);
}

struct RowSummary {
    float largest = 0;
    float squares = 0; ///< Of the colour channels' differences.
};

/// Grades each sample of a row against the reference's row and the two around it.
LACQUER_VECTORIZED RowSummary gradeRow(const float* below, const float* row, const float* above, const float* test,
                                       int count, float levels, std::uint8_t* grades) {
    float largest = 0;
    float squares = 0;
#pragma omp simd reduction(max : largest) reduction(+ : squares)
    for (int i = 0; i < count; ++i) {
        const auto across = [&](const float* line) {
            return larger(larger(std::abs(line[i - 4] - row[i]), std::abs(line[i] - row[i])),
                          std::abs(line[i + 4] - row[i]));
        };
        const float contrast = larger(larger(across(below), across(row)), across(above));
        const float off = std::abs(test[i] - row[i]);
        const int faint = off > levels ? 1 : 0;
        const int wrong = off > levels * (2 + contrast * (1 / 32.F)) ? 1 : 0;
        const int stray = off > levels * 8 + contrast ? 1 : 0;
        grades[i] = static_cast<std::uint8_t>(faint + wrong + (wrong & stray));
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
    std::vector<float> below, row, above, test;
    std::vector<std::uint8_t> samples(static_cast<std::size_t>(width) * 4);
    int loaded = -2; // The row that `row` holds.
    for (int y = bottom; y < std::min(bottom + bandRows, height); ++y) {
        if (sameRun(reference, frames.test(), 0, y, width)) continue;
        if (loaded != y - 1) {
            readLevels(reference, y - 1, row);
            readLevels(reference, y, above);
        }
        below.swap(row);
        row.swap(above);
        readLevels(reference, y + 1, above);
        readLevels(frames.test(), y, test);
        loaded = y;

        const RowSummary summary = gradeRow(&below[4], &row[4], &above[4], &test[4], width * 4, levels, samples.data());
        std::uint8_t* grade = &grades[pixelIndex(reference.size, 0, y)];
        for (std::size_t i = 0; i < samples.size(); i += 4)
            *grade++ = std::max(std::max(samples[i], samples[i + 1]), std::max(samples[i + 2], samples[i + 3]));
        tally.different += different(pixelAddress(reference, 0, y), pixelAddress(frames.test(), 0, y), width);
        tally.squares += summary.squares;
        if (summary.largest > tally.largest) {
            std::size_t i = 4;
            while (std::abs(test[i] - row[i]) < summary.largest) ++i;
            tally.largest = summary.largest;
            tally.worst = {static_cast<int>(i / 4) - 1, y};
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

/// Describes the first stray pixel or cluster of wrong ones. It uses up the grades.
std::string localDamage(std::vector<std::uint8_t>& grades, Extent size) {
    std::vector<glm::ivec2> cluster;
    bool stray = false;
    const auto take = [&](int x, int y) {
        if (x < 0 || y < 0 || x >= size.width || y >= size.height) return;
        std::uint8_t& grade = grades[pixelIndex(size, x, y)];
        if (grade < Wrong) return;
        stray = stray || grade == Stray;
        grade = Noise;
        cluster.emplace_back(x, y);
    };
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            cluster.clear();
            take(x, y);
            for (std::size_t next = 0; next < cluster.size() && cluster.size() <= largestCluster; ++next)
                for (int around = 0; around < 9; ++around)
                    take(cluster[next].x + around % 3 - 1, cluster[next].y + around / 3 - 1);
            if (cluster.size() > largestCluster) return "with a patch at " + place({x, y});
            if (stray) return "with one at " + place({x, y}) + " that no edge explains";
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
        if (const std::string damage = localDamage(grades, size); !damage.empty()) return wrong + ", " + damage;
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
