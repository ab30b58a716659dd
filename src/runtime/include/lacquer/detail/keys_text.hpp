#pragma once

// A param's keys as the text that a Value holds: "smooth loop 0:0 0.5:1 2:0".

#include <lacquer/curve.hpp>

#include <array>
#include <optional>
#include <string>

namespace lacquer {

/// In the order of `Interpolation`.
inline constexpr std::array<std::string_view, 3> interpolationNames{"step", "linear", "smooth"};

struct KeysText {
    struct Key {
        double seconds = 0;
        std::string value{}; ///< As the param reads text, with no spaces.
    };

    Interpolation interpolation = Interpolation::Linear;
    bool loop = false;
    std::vector<Key> keys{};

    /// Nothing if the text is not of this form.
    [[nodiscard]] static std::optional<KeysText> parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

} // namespace lacquer
