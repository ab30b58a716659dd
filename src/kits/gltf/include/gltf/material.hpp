#pragma once

// What both drawing and baking need to know of a material. Any call throws Error for what is wrong in the file.

#include <gltf/document.hpp>
#include <lacquer/compositor.hpp>
#include <lacquer/image.hpp>

#include <glm/mat3x3.hpp>

namespace lacquer::gltf {

enum class AlphaMode : std::uint8_t { Opaque, Mask, Blend };
[[nodiscard]] AlphaMode readAlphaMode(const Entry& material);

/// How a material lays a picture on a surface.
struct TextureUse {
    std::size_t image = 0;
    std::size_t uvSet = 0;
    glm::mat3 transform{1}; ///< From the mesh's uv to the picture's, whose origin is the bottom left, as an Image's is.
    Sampling sampling{Filter::Linear, Wrap::Repeat, Wrap::Repeat};
    bool mipmaps = true;
};
/// Of a member such as `material["normalTexture"]`. Nothing if that is absent, or its texture has no PNG or JPEG.
[[nodiscard]] std::optional<TextureUse> readTextureUse(const Entry& reference);
/// The member that gives a material its colour and alpha, in either of glTF's two models.
[[nodiscard]] Entry colorTexture(const Entry& material);
/// An item of `images`, with its numbers as they are stored.
[[nodiscard]] Image readPicture(const Document& document, std::size_t image);

/// A baked material has this key in the `extras` of its `occlusionTexture`. It gives the direction to the sun whose
/// shadow is in that texture's green channel.
inline constexpr const char* bakedSunKey = "lacquerSun";
/// Of unit length. Nothing if the material is not baked.
[[nodiscard]] std::optional<glm::vec3> bakedSun(const Entry& material);

} // namespace lacquer::gltf
