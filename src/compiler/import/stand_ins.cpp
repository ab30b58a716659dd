#include "import/stand_ins.hpp"

#include <lacquer/image.hpp>

namespace lacquer::importing {

std::string paintedPng(Extent size, const std::function<glm::vec4(int, int)>& pixel) {
    Image picture = Image::blank(size, Format::Rgba8, Space::Srgb);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) picture.set(x, y, pixel(x, y));
    return encodeImage(picture, "stand_in.png");
}

std::string testCard() {
    static constexpr Extent size{256, 144};
    return paintedPng(size, [](int x, int y) {
        constexpr int square = 16;
        const float across = static_cast<float>(x) / (size.width - 1);
        const float up = static_cast<float>(y) / (size.height - 1);
        const float shade = (x / square + y / square) % 2 == 0 ? 1.0F : 0.75F;
        return glm::vec4(shade * across, shade * up, shade * (1 - across), 1);
    });
}

} // namespace lacquer::importing
