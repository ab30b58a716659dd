#pragma once

// A shader of Shadertoy as plain data: its tabs, and what their channels show.

#include "import/bundle.hpp"

#include <array>

namespace lacquer::importing::shadertoy {

struct Channel {
    enum class Kind : std::uint8_t {
        Nothing,
        Buffer,     ///< What a pass draws.
        CubeBuffer, ///< What the cube map's pass draws.
        Input,      ///< The chain's picture. It stands in for a video or a camera too.
        Texture,
        Cube,
        Volume,
        Sound,
        Keyboard,
    };
    enum class Filter : std::uint8_t { Nearest, Linear, Mipmap };

    Kind kind = Kind::Nothing;
    std::string id{};    ///< Of a buffer: the `output` of its pass.
    std::string media{}; ///< The site's path for a file, such as /media/a/1234.png.
    Filter filter = Filter::Linear;
    std::string wrap = "clamp"; ///< As the compositor says it.
    bool topDown = false;       ///< The site's "vflip" is off, so the file's top row is at 0.
    Location where{};
};

struct Pass {
    enum class Kind : std::uint8_t { Buffer, Cube, Image }; ///< In the order in which they run.

    Kind kind = Kind::Image;
    std::string name{};   ///< An identifier, such as buffer_a.
    std::string output{}; ///< What channels know it by.
    std::string code{};
    std::array<Channel, 4> channels{};
    Location where{};
};

struct Toy {
    std::string description{};
    std::string common{};       ///< Code that comes before that of each pass.
    std::vector<Pass> passes{}; ///< In the order in which they run. The image is the last.
};

[[nodiscard]] inline std::string channelName(std::size_t index) { return "iChannel" + std::to_string(index); }

/// The site's export. Throws Error.
[[nodiscard]] Toy readExport(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing::shadertoy
