#include <gltf/material.hpp>

#include "uri.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>

#include <glm/gtc/type_ptr.hpp>

namespace lacquer::gltf {
namespace {

/// `placement` is a KHR_texture_transform.
glm::mat3 uvTransform(const Entry& placement) {
    const glm::dvec2 offset = glm::make_vec2(placement["offset"].numbers({0, 0}).data());
    const glm::dvec2 scale = glm::make_vec2(placement["scale"].numbers({1, 1}).data());
    const double cos = std::cos(placement["rotation"].number(0));
    const double sin = std::sin(placement["rotation"].number(0));
    const glm::dmat3 fromTop(1, 0, 0, 0, -1, 0, 0, 1, 1);
    return fromTop *
           glm::dmat3(scale.x * glm::dvec3(cos, -sin, 0), scale.y * glm::dvec3(sin, cos, 0), glm::dvec3(offset, 1));
}

void readSampler(const Entry& sampler, TextureUse& use) {
    constexpr std::size_t nearest = 9728;
    constexpr std::size_t linear = 9729;
    constexpr std::size_t clampToEdge = 33071;
    constexpr std::size_t mirroredRepeat = 33648;
    const auto code = [&](const char* key) { return sampler[key].number(0); };
    const auto wrap = [&](const char* key) {
        return code(key) == clampToEdge ? Wrap::Clamp : code(key) == mirroredRepeat ? Wrap::Mirror : Wrap::Repeat;
    };
    use.sampling = {code("magFilter") == nearest ? Filter::Nearest : Filter::Linear, wrap("wrapS"), wrap("wrapT")};
    use.mipmaps = code("minFilter") != nearest && code("minFilter") != linear;
}

} // namespace

AlphaMode readAlphaMode(const Entry& material) {
    const std::string mode = material["alphaMode"].text("OPAQUE");
    if (mode == "MASK") return AlphaMode::Mask;
    if (mode == "BLEND") return AlphaMode::Blend;
    if (mode != "OPAQUE") material.refuse("has the unknown alphaMode " + quote(mode));
    return AlphaMode::Opaque;
}

std::optional<TextureUse> readTextureUse(const Entry& reference) {
    // Some exporters write -1 for what is not there.
    const auto names = [](const Entry& index) { return index.number(-1) != -1; };
    if (!names(reference["index"])) return std::nullopt;
    const Entry texture = reference["index"].follow("textures");
    if (!names(texture["source"])) return std::nullopt;
    const Entry placement = reference["extensions"]["KHR_texture_transform"];
    TextureUse use{texture["source"].index("images"), placement["texCoord"].whole(reference["texCoord"].whole(0)),
                   uvTransform(placement)};
    if (names(texture["sampler"])) readSampler(texture["sampler"].follow("samplers"), use);
    return use;
}

Entry colorTexture(const Entry& material) {
    const Entry older = material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    return older ? older["diffuseTexture"] : material["pbrMetallicRoughness"]["baseColorTexture"];
}

Image readPicture(const Document& document, std::size_t image) {
    const Entry source = document["images"].item(image);
    const std::string bytes = document.imageBytes(source);
    const std::string uri = isDataUri(source["uri"].text()) ? "" : source["uri"].text();
    Image picture;
    try {
        picture = decodeImage(bytes, uri, ReadAs::Stored);
    } catch (const Error& error) {
        document.refuse(source.name() + (uri.empty() ? "" : " (" + quote(uri) + ")") + ": " +
                        error.diagnostics().front().message);
    }
    document.spend(picture.bytes.size(), 1);
    return picture;
}

std::optional<glm::vec3> bakedSun(const Entry& material) {
    const Entry extras = material["occlusionTexture"]["extras"];
    if (!extras.isObject() || !extras[bakedSunKey]) return std::nullopt;
    const glm::dvec3 toSun = glm::make_vec3(extras[bakedSunKey].numbers({0, 0, 0}).data());
    if (!std::isnormal(glm::length(toSun))) extras[bakedSunKey].refuse("must be a direction");
    return glm::normalize(toSun);
}

} // namespace lacquer::gltf
