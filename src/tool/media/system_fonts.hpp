#pragma once

#include <string>
#include <vector>

namespace lacquer::media {

inline constexpr std::size_t fontFileBytes = std::size_t{256} << 20;

enum class Typeface : unsigned char { Text, Code };

struct FontFile {
    std::string path{};
    int index = 0; ///< In a collection.
    bool operator==(const FontFile&) const = default;
};

/// The installed fonts to try for this character, best first. Some may be missing.
[[nodiscard]] std::vector<FontFile> systemFonts(Typeface typeface, char32_t letter);

} // namespace lacquer::media
