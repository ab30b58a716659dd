#include "regress/records.hpp"

#include "regress/pixels.hpp"

#include <glm/common.hpp>
#include <glm/gtc/packing.hpp>

#include <cmath>

namespace lacquer::regress {
namespace {

/// One very bright pixel must not decide a mean. NaN becomes 0.
glm::vec4 compressed(glm::vec4 pixel) {
    for (int channel = 0; channel < 4; ++channel) {
        float& value = pixel[channel];
        if (std::isnan(value)) value = 0;
        if (std::abs(value) > 1) value = std::copysign(1 + std::log(std::min(std::abs(value), 1e37F)), value);
    }
    return pixel;
}

std::array<std::uint16_t, 4> pack(const glm::vec4& value) {
    return {glm::packHalf1x16(value.r), glm::packHalf1x16(value.g), glm::packHalf1x16(value.b),
            glm::packHalf1x16(value.a)};
}

float distance(const glm::vec4& a, const glm::vec4& b) {
    const glm::vec4 apart = glm::abs(a - b);
    return apart.r + apart.g + apart.b + apart.a;
}

/// Even cells look for an edge across, and odd ones upwards, so that a shift along either axis is seen.
Cell summarizeCell(const std::vector<glm::vec4>& pixels, Extent size, std::size_t index, const Cell* like) {
    const auto at = [&](int x, int y) -> const glm::vec4& {
        return pixels[pixelIndex(size, std::clamp(x, 0, size.width - 1), std::clamp(y, 0, size.height - 1))];
    };
    const Rect rect = cellRect(index, size);
    const int dy = static_cast<int>(index + index / gridSide) % 2;
    const int dx = 1 - dy;
    Cell cell;
    glm::dvec4 total{};
    float sharpest = -1;
    for (int y = rect.y; y < rect.y + rect.height; ++y)
        for (int x = rect.x; x < rect.x + rect.width; ++x) {
            total += at(x, y);
            if (like != nullptr) continue;
            const float before = distance(at(x, y), at(x - dx, y - dy));
            const float after = distance(at(x, y), at(x + dx, y + dy));
            const float sharpness = 4 * std::min(before, after) + std::max(before, after);
            if (sharpness <= sharpest) continue;
            sharpest = sharpness;
            cell.place = {static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y)};
        }
    if (like != nullptr) cell.place = like->place;
    cell.mean = pack(total / static_cast<double>(pixelCount(rect.size())));
    cell.sample = pack(at(cell.place[0], cell.place[1]));
    return cell;
}

} // namespace

Rect cellRect(std::size_t cell, Extent size) {
    const int column = static_cast<int>(cell) % gridSide;
    const int row = static_cast<int>(cell) / gridSide;
    const int x = column * size.width / gridSide;
    const int y = row * size.height / gridSide;
    return {x, y, std::max((column + 1) * size.width / gridSide - x, 1),
            std::max((row + 1) * size.height / gridSide - y, 1)};
}

glm::vec4 unpack(const std::array<std::uint16_t, 4>& halves) {
    return {glm::unpackHalf1x16(halves[0]), glm::unpackHalf1x16(halves[1]), glm::unpackHalf1x16(halves[2]),
            glm::unpackHalf1x16(halves[3])};
}

void summarize(const Image& image, const StepRecord* like, StepRecord& record) {
    std::vector<glm::vec4> pixels;
    pixels.reserve(pixelCount(image.size));
    for (int y = 0; y < image.size.height; ++y)
        for (int x = 0; x < image.size.width; ++x) {
            const glm::vec4 pixel = image.at(x, y);
            record.about.nanPixels += hasNan(pixel) ? 1 : 0;
            pixels.push_back(compressed(pixel));
        }
    record.size = image.size;
    record.hash = hashBytes(image.bytes.data(), image.bytes.size());
    const bool follow = like != nullptr && like->size == image.size;
    for (std::size_t cell = 0; cell < record.cells.size(); ++cell)
        record.cells[cell] = summarizeCell(pixels, image.size, cell, follow ? &like->cells[cell] : nullptr);
}

} // namespace lacquer::regress
