#pragma once

// The URIs by which a glTF file names its buffers and pictures.

#include <optional>
#include <string>
#include <string_view>

namespace lacquer::gltf {

inline constexpr std::size_t fileLimit = std::size_t{1} << 30;

[[nodiscard]] inline bool isDataUri(std::string_view uri) { return uri.starts_with("data:"); }

/// The file that a URI in the model at `modelPath` names. There may be none there.
[[nodiscard]] std::string fileOfUri(std::string_view uri, const std::string& modelPath);
/// The reverse.
[[nodiscard]] std::string uriOfFile(const std::string& file, const std::string& modelPath);
/// Nothing if the file is missing, or the data is not base64.
[[nodiscard]] std::optional<std::string> readUri(std::string_view uri, const std::string& modelPath);

/// "image/png" and so on, by a picture file's first bytes. Empty for a kind that glTF does not know.
[[nodiscard]] std::string mimeType(std::string_view picture);

} // namespace lacquer::gltf
