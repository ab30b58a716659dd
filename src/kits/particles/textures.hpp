#pragma once

#include <lacquer/image.hpp>

#include <glm/vec2.hpp>

#include <optional>

namespace lacquer::particles {

/// The `texture` of an element that draws nothing itself.
inline constexpr std::string_view noTexture = "none";

struct Sprite {
    Image image;         ///< Rgba32F, linear, and with its colour multiplied by its alpha.
    glm::ivec2 sheet{1}; ///< For an element that gives no `sheet` of its own.
};

/// Throws Error, naming `path`, for a picture that is too large or is a volume.
[[nodiscard]] Sprite spriteOf(const Image& picture, const std::string& path);

/// Paints the built-in texture of that name, if there is one.
[[nodiscard]] std::optional<Sprite> paintTexture(std::string_view name);

} // namespace lacquer::particles
