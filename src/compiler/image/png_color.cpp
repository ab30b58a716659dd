// The chunks in which a PNG file says what its colours are (PNG, third edition). cICP's codes are ITU-T H.273's.

#include "image/png_color.hpp"

#include "image/codecs.hpp"

#include <glm/glm.hpp>
#include <zlib.h>

#include <cmath>
#include <optional>

namespace lacquer {
namespace {

enum class Transfer : std::uint8_t {
    Bt709 = 1,
    Gamma22 = 4,
    Gamma28 = 5,
    Bt601 = 6,
    Linear = 8,
    Srgb = 13,
    Bt2020TenBits = 14,
    Bt2020TwelveBits = 15,
    Pq = 16,
    Hlg = 18,
};

/// How bright paper is in HDR video, in cd/m² (ITU-R BT.2408).
constexpr double referenceWhite = 203;

double bt709ToLight(double signal) {
    return signal < 0.081 ? signal / 4.5 : std::pow((signal + 0.099) / 1.099, 1 / 0.45);
}

/// ITU-R BT.2100, table 4.
double pqToLight(double signal) {
    const double root = std::pow(signal, 1 / 78.84375);
    const double ratio = std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root);
    return 10000 / referenceWhite * std::pow(ratio, 1 / 0.1593017578125);
}

/// ITU-R BT.2100, table 5, on a display of 1000 cd/m².
glm::dvec3 hlgToLight(const glm::dvec3& signal) {
    const glm::dvec3 bright = (glm::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12.0;
    const glm::dvec3 scene = glm::mix(signal * signal / 3.0, bright, glm::greaterThan(signal, glm::dvec3(0.5)));
    return 1000 / referenceWhite * std::pow(glm::dot(scene, {0.2627, 0.6780, 0.0593}), 0.2) * scene;
}

/// Empty for a code that is not known here.
LightCurve curveOf(Transfer transfer) {
    switch (transfer) {
    case Transfer::Bt709:
    case Transfer::Bt601:
    case Transfer::Bt2020TenBits:
    case Transfer::Bt2020TwelveBits: return channelCurve(bt709ToLight);
    case Transfer::Gamma22: return powerCurve(2.2);
    case Transfer::Gamma28: return powerCurve(2.8);
    case Transfer::Linear: return powerCurve(1);
    case Transfer::Srgb: return channelCurve(srgbToLinear);
    case Transfer::Pq: return channelCurve(pqToLight);
    case Transfer::Hlg: return hlgToLight;
    }
    return {};
}

std::optional<Primaries> primariesOfCode(std::uint64_t code) {
    switch (code) {
    case 1: return srgbPrimaries;
    case 5: return Primaries{{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}}; // PAL
    case 6:
    case 7: return Primaries{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}};                  // NTSC
    case 9: return Primaries{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}};                  // BT.2020
    case 11: return Primaries{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.314, 0.351}}; // DCI-P3
    case 12: return Primaries{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}};                 // Display P3
    default: return std::nullopt;
    }
}

/// False if there is no such chunk, or its codes are not known here.
bool applyCicp(Image& image, std::string_view chunk, const std::string& path) {
    const std::optional<Primaries> primaries = primariesOfCode(unsignedAt(chunk, 0, 1));
    const auto transfer = static_cast<Transfer>(unsignedAt(chunk, 1, 1));
    const LightCurve curve = curveOf(transfer);
    if (chunk.size() != 4 || !primaries || !curve) return false;
    const bool fullRange = chunk[3] != 0;
    if (fullRange && transfer == Transfer::Srgb && isSrgb(*primaries)) return true;

    const double eightBitLevels = image.format == Format::Rgba16 ? 65535.0 / 256 : 255;
    const auto fromVideoRange = [&](const glm::dvec3& c) {
        return curve(glm::clamp((c * eightBitLevels - 16.0) / 219.0, 0.0, 1.0));
    };
    if (transfer == Transfer::Pq || transfer == Transfer::Hlg) {
        image = image.converted(Format::Rgba32F, Space::Data);
        image.space = Space::Linear;
    }
    applyEncoding(image, {*primaries, fullRange ? curve : fromVideoRange}, path);
    return true;
}

/// The chunk holds a name, a zero, the method of compression, and the profile.
std::string inflateProfile(std::string_view chunk, const std::string& path) {
    if (chunk.empty()) return {};
    chunk.remove_prefix(std::min(std::min(chunk.find('\0'), chunk.size()) + 2, chunk.size()));
    for (uLongf room = 1U << 16U; room <= 1U << 24U; room *= 16) {
        std::string profile(room, '\0');
        uLongf size = room;
        if (uncompress(reinterpret_cast<Bytef*>(profile.data()), &size, reinterpret_cast<const Bytef*>(chunk.data()),
                       static_cast<uLong>(chunk.size())) == Z_OK)
            return profile.substr(0, size);
    }
    refuseProfile(path);
}

void applyGamma(Image& image, std::string_view gama, std::string_view chrm, const std::string& path) {
    const auto number = [](std::string_view chunk, std::size_t index) {
        return static_cast<double>(unsignedAt(chunk, 4 * index, 4, std::endian::big)) / 100000;
    };
    const auto point = [&](std::size_t index) {
        return Chromaticity{number(chrm, 2 * index), number(chrm, 2 * index + 1)};
    };
    // Some programs write zeros for what they do not know.
    const Primaries primaries = point(0).y > 0 ? Primaries{point(1), point(2), point(3), point(0)} : srgbPrimaries;
    const double gamma = number(gama, 0);
    // A gamma of 1 / 2.2 is how these chunks say sRGB.
    if (isSrgb(primaries) && (gamma == 0 || std::abs(gamma - 1 / 2.2) < 0.005)) return;
    applyEncoding(image, {primaries, gamma == 0 ? curveOf(Transfer::Srgb) : powerCurve(1 / gamma)}, path);
}

} // namespace

void applyPngColor(Image& image, ColorModel model, const PngChunks& chunks, const std::string& path) {
    const auto chunk = [&](std::string_view name) { return chunks.contains(name) ? chunks.at(name) : ""; };
    if (applyCicp(image, chunk("cICP"), path)) return;
    if (applyProfile(image, model, inflateProfile(chunk("iCCP"), path), path)) return;
    if (!chunks.contains("sRGB")) applyGamma(image, chunk("gAMA"), chunk("cHRM"), path);
}

} // namespace lacquer
