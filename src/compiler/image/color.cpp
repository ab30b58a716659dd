#include "image/color.hpp"

#include "image/codecs.hpp"

#include <glm/glm.hpp>

#include <cmath>
#include <limits>
#include <utility>

namespace lacquer {
namespace {

bool nearlyEqual(Chromaticity a, Chromaticity b) { return std::abs(a.x - b.x) < 2e-4 && std::abs(a.y - b.y) < 2e-4; }

bool samePrimaries(const Primaries& a, const Primaries& b) {
    return nearlyEqual(a.red, b.red) && nearlyEqual(a.green, b.green) && nearlyEqual(a.blue, b.blue) &&
           nearlyEqual(a.white, b.white);
}

glm::dvec3 xyzDirection(Chromaticity point) { return {point.x, point.y, 1 - point.x - point.y}; }

glm::dvec3 xyzOfWhite(Chromaticity white) { return xyzDirection(white) / white.y; }

glm::dmat3 diagonalOf(const glm::dvec3& scale) { return {scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z}; }

glm::dmat3 rgbToXyz(const Primaries& primaries) {
    const glm::dmat3 axes(xyzDirection(primaries.red), xyzDirection(primaries.green), xyzDirection(primaries.blue));
    return axes * diagonalOf(glm::inverse(axes) * xyzOfWhite(primaries.white));
}

/// The Bradford adaptation, as ICC profiles use it.
glm::dmat3 adaptToD65(Chromaticity white) {
    const glm::dmat3 toCones(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
    const glm::dvec3 gain = (toCones * xyzOfWhite(d65White)) / (toCones * xyzOfWhite(white));
    return glm::inverse(toCones) * diagonalOf(gain) * toCones;
}

glm::dmat3 toSrgbPrimaries(const Primaries& from, const std::string& path) {
    // These say that the channels are X, Y and Z themselves, which have no white to adapt.
    constexpr Primaries xyz{{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}};
    const glm::dmat3 toXyz = samePrimaries(from, xyz) ? glm::dmat3(1) : adaptToD65(from.white) * rgbToXyz(from);
    if (!std::isnormal(static_cast<float>(glm::determinant(toXyz))))
        refusePicture(path, "the picture is damaged: its primaries span no colours");
    return glm::inverse(rgbToXyz(srgbPrimaries)) * toXyz;
}

} // namespace

glm::vec4 premultiplied(const glm::vec4& straight) {
    if (!std::isfinite(straight.a)) return straight;
    return {straight.a > 0 ? glm::vec3(straight) * straight.a : glm::vec3(0), straight.a};
}

glm::vec4 unpremultiplied(const glm::vec4& pixel) {
    return std::isfinite(pixel.a) && pixel.a > 0 ? glm::vec4(glm::vec3(pixel) / pixel.a, pixel.a) : pixel;
}

void flatten(Image& image) {
    for (std::size_t at = 0; at < image.bytes.size(); at += 4) {
        const auto alpha = std::to_integer<unsigned>(std::exchange(image.bytes[at + 3], std::byte{255}));
        for (std::size_t channel = at; channel < at + 3 && alpha < 255; ++channel)
            image.bytes[channel] =
                static_cast<std::byte>((std::to_integer<unsigned>(image.bytes[channel]) * alpha + 127) / 255);
    }
}

glm::vec4 colorOfInks(const glm::vec4& inks) { return {glm::vec3(inks) * inks.a, 1}; }

bool isSrgb(const Primaries& primaries) { return samePrimaries(primaries, srgbPrimaries); }

LightCurve channelCurve(std::function<double(double)> curve) {
    return [curve = std::move(curve)](const glm::dvec3& c) { return glm::dvec3(curve(c.r), curve(c.g), curve(c.b)); };
}

LightCurve powerCurve(double exponent) {
    return channelCurve([exponent](double value) { return std::pow(value, exponent); });
}

void applyEncoding(Image& image, const ColorEncoding& encoding, const std::string& path) {
    const bool mixes = !isSrgb(encoding.primaries);
    if (!mixes && !encoding.toLight && image.space == Space::Linear) return;
    const glm::dmat3 matrix = toSrgbPrimaries(encoding.primaries, path);
    const LightCurve toSrgb = channelCurve(linearToSrgb);
    // The matrix has negative entries, which would make NaN of infinity.
    constexpr double most = std::numeric_limits<float>::max();
    changePixels(image, [&](const glm::vec4& pixel) {
        glm::dvec3 light = encoding.toLight ? encoding.toLight(pixel) : glm::dvec3(pixel);
        if (mixes) light = glm::clamp(matrix * glm::clamp(light, -most, most), -most, most);
        return glm::vec4(image.space == Space::Srgb ? toSrgb(light) : light, pixel.a);
    });
}

} // namespace lacquer
