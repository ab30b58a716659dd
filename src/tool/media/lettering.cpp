#include "media/lettering.hpp"

#include <lacquer/files.hpp>

#include <glm/glm.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_easy_font.h>
#include <stb_truetype.h>

namespace lacquer::media {
namespace {

struct Letter {
    stbtt_fontinfo font;
    int code;

    /// In the heights of a line.
    [[nodiscard]] float advance() const {
        int units = 0;
        stbtt_GetCodepointHMetrics(&font, code, &units, nullptr);
        return static_cast<float>(units) * stbtt_ScaleForPixelHeight(&font, 1);
    }
};

std::u32string codePoints(const std::string& text) try {
    return pathFromUtf8(text).u32string();
} catch (const std::system_error&) {
    return U"?"; // It is not UTF-8.
}

/// `x` and `y` count from the box's top left.
void ink(Image& image, const Rect& box, int x, int y, float coverage) {
    if (x < 0 || y < 0 || x >= box.width || y >= box.height) return;
    const int row = box.y + box.height - 1 - y;
    image.set(box.x + x, row, glm::mix(image.at(box.x + x, row), glm::vec4(1), coverage));
}

void writeOutlines(Image& image, const Rect& box, const std::vector<Letter>& letters) {
    float length = 0;
    for (const Letter& letter : letters) length += letter.advance();
    const glm::vec2 room(box.width, box.height);
    const float pixels = std::min(0.7F * room.y, 0.96F * room.x / length);
    const auto baseline = static_cast<int>(std::lround(room.y / 2 + 0.3F * pixels));
    float pen = (room.x - length * pixels) / 2;
    for (const Letter& letter : letters) {
        const float scale = stbtt_ScaleForPixelHeight(&letter.font, pixels);
        Rect glyph;
        unsigned char* coverage =
            stbtt_GetCodepointBitmapSubpixel(&letter.font, scale, scale, pen - std::floor(pen), 0, letter.code,
                                             &glyph.width, &glyph.height, &glyph.x, &glyph.y);
        for (int at = 0; coverage != nullptr && at < glyph.width * glyph.height; ++at)
            ink(image, box, static_cast<int>(pen) + glyph.x + at % glyph.width, baseline + glyph.y + at / glyph.width,
                static_cast<float>(coverage[at]) / 255);
        stbtt_FreeBitmap(coverage, nullptr);
        pen += letter.advance() * pixels;
    }
}

void writeStrokes(Image& image, const Rect& box, std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    using Quad = std::array<glm::vec4, 4>;
    std::vector<Quad> strokes(16 * text.size());
    strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                       static_cast<int>(strokes.size() * sizeof(Quad))));
    const glm::ivec2 corner(std::max(box.width - stb_easy_font_width(text.data()), 0) / 2, box.height / 2 - 4);
    for (const Quad& stroke : strokes) {
        const glm::ivec2 from = corner + glm::ivec2(stroke[0]);
        const glm::ivec2 to = corner + glm::ivec2(stroke[2]);
        for (int y = from.y; y < to.y; ++y)
            for (int x = from.x; x < to.x; ++x) ink(image, box, x, y, 1);
    }
}

} // namespace

void Lettering::write(Image& image, const Rect& box, const std::string& text) {
    std::vector<Letter> letters;
    for (const char32_t code : codePoints(text))
        for (const FontFile& file : systemFonts(Typeface::Text, code)) {
            const auto [entry, isNew] = fontBytes_.try_emplace(file.path);
            if (isNew) entry->second = DiskFileSystem().read(file.path, fontFileBytes).value_or("");
            const auto* bytes = reinterpret_cast<const unsigned char*>(entry->second.data());
            const int offset = entry->second.size() > 16 ? stbtt_GetFontOffsetForIndex(bytes, file.index) : -1;
            Letter letter{{}, static_cast<int>(code)};
            if (offset < 0 || stbtt_InitFont(&letter.font, bytes, offset) == 0) continue;
            letters.push_back(letter);
            break;
        }
    letters.empty() ? writeStrokes(image, box, text) : writeOutlines(image, box, letters);
}

} // namespace lacquer::media
