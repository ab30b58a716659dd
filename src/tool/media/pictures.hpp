#pragma once

// The picture files that the tool reads: the library's kinds, and two whose codecs a host should not have to link.

#include <lacquer/image.hpp>

namespace lacquer::media {

/// In lower case, with their dots.
[[nodiscard]] const std::vector<std::string>& pictureExtensions();
/// In lower case, with its dot. Empty if there is none.
[[nodiscard]] std::string extensionOf(const std::string& path);
[[nodiscard]] bool isPictureName(const std::string& path);

/// As `loadImageAs`, but it reads TIFF and WebP too. `reading` is Color or Data.
[[nodiscard]] Image loadPictureAs(const std::string& path, ReadAs reading);
[[nodiscard]] Image loadPicture(const std::string& path);

/// The file's first page.
[[nodiscard]] Image decodeTiff(std::string_view bytes, const std::string& path, ReadAs reading);
/// Of an animation, the first frame.
[[nodiscard]] Image decodeWebp(std::string_view bytes, const std::string& path, ReadAs reading);

} // namespace lacquer::media
