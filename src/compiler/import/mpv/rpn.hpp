#pragma once

// The expressions of `//!WHEN`, `//!WIDTH` and `//!HEIGHT`, which are in reverse Polish notation.

#include <lacquer/compositor.hpp>

#include <functional>

namespace lacquer::importing::mpv {

struct RpnWord {
    enum class Kind : std::uint8_t { Number, Width, Height, Variable, Operator };
    Kind kind = Kind::Number;
    std::string text{}; ///< For a width or a height, the texture's name.

    [[nodiscard]] bool isSide() const { return kind == Kind::Width || kind == Kind::Height; }
};

/// It leaves exactly one value, unless it has no words.
struct Rpn {
    std::vector<RpnWord> words{};
    Location where{};
};

/// MAIN has a second name, MAINPRESUB.
[[nodiscard]] std::string usualName(std::string_view texture);

/// Throws Error.
[[nodiscard]] Rpn parseRpn(const Text& line);

/// As one of Lacquer's expressions. `operand` gives what stands for a width, a height or a variable. Throws Error.
[[nodiscard]] std::string toExpression(const Rpn& rpn, const std::function<std::string(const RpnWord&)>& operand);

} // namespace lacquer::importing::mpv
