#pragma once

#include "media/system_fonts.hpp"

#include <lacquer/image.hpp>

#include <map>

namespace lacquer::media {

/// Writes text into pictures, in the system's fonts. With none installed, it has plain ASCII letters of its own.
class Lettering {
public:
    /// Writes one line of UTF-8 in white, centred in the box. It is made smaller if it would not fit.
    void write(Image& image, const Rect& box, const std::string& text);

private:
    std::map<std::string, std::string> fontBytes_; ///< By path.
};

} // namespace lacquer::media
