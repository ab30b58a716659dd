#pragma once

// What the JSON comment of an ISF file says, in versions 1 and 2 of the format.

#include "import/bundle.hpp"

#include <nlohmann/json.hpp>

namespace lacquer::importing {

struct IsfValue {
    std::string name;
    std::string glslType;
    JsonOut param; ///< Its entry in `params`.
};

struct IsfPicture {
    enum class Kind : std::uint8_t { Image, Audio, AudioFft, Imported };
    std::string name{};
    Kind kind = Kind::Image;
    bool cube = false;
    std::vector<std::string> paths{}; ///< Of an imported one: one, or a cube's six.
    std::string description{};
    Location where{};
};

struct IsfBuffer {
    std::string name{};
    std::string width{}; ///< ISF expressions. Empty: the output's.
    std::string height{};
    bool persistent = false;
    bool floats = false;
    Location where{};
};

struct IsfFile {
    std::string description;
    std::vector<IsfValue> values;
    std::vector<IsfPicture> pictures;
    std::vector<IsfBuffer> buffers;
    std::vector<std::string> passes; ///< Each one's buffer; empty for the output.
    std::string code; ///< The file without its header, or with blank lines for it if errors point at the source.
};

/// Throws Error.
[[nodiscard]] IsfFile readIsfFile(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing
