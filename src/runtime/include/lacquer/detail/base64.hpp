#pragma once

// Bytes as text (RFC 4648), for data URIs.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lacquer {

inline constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

[[nodiscard]] inline std::string dataUri(const std::string& mimeType, std::string_view bytes) {
    std::string uri = "data:" + mimeType + ";base64,";
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::uint32_t group = 0;
        for (std::size_t i = at; i < at + 3; ++i)
            group = group << 8 | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0);
        for (std::size_t i = 0; i < 4; ++i)
            uri += at + i <= bytes.size() ? base64Digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return uri;
}

/// Nothing if the text holds anything but digits, padding and white space.
[[nodiscard]] inline std::optional<std::string> fromBase64(std::string_view text) {
    std::array<int, 256> values{};
    values.fill(-1);
    for (int value = 0; const char digit : base64Digits) values[static_cast<unsigned char>(digit)] = value++;
    std::string bytes;
    std::uint32_t group = 0;
    int bits = 0;
    for (const char digit : text) {
        const int value = values[static_cast<unsigned char>(digit)];
        if (value < 0 && std::string_view("= \r\n").find(digit) == std::string_view::npos) return std::nullopt;
        if (value < 0) continue;
        group = group << 6 | static_cast<std::uint32_t>(value);
        bits += 6;
        if (bits < 8) continue;
        bits -= 8;
        bytes += static_cast<char>(group >> bits & 255);
    }
    return bytes;
}

} // namespace lacquer
