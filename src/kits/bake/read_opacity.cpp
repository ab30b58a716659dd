#include "bake/read_opacity.hpp"

#include <gltf/rig.hpp>

namespace lacquer::bake {
namespace {

using gltf::Entry;

float alphaFactor(const Entry& material) {
    const Entry older = material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    const Entry color = older ? older["diffuseFactor"] : material["pbrMetallicRoughness"]["baseColorFactor"];
    return static_cast<float>(color.numbers({1, 1, 1, 1})[3]);
}

std::vector<float> readVertexAlphas(const gltf::Document& document, const Entry& colors, std::size_t count) {
    if (!colors || colors.follow("accessors")["type"].text() == "VEC3") return {};
    const std::vector<double> numbers = gltf::readAttribute(document, colors, 4, count);
    std::vector<float> alphas(count);
    for (std::size_t vertex = 0; vertex < count; ++vertex) alphas[vertex] = static_cast<float>(numbers[4 * vertex + 3]);
    return alphas;
}

/// A set that is missing reads as zero, as it does in a renderer.
std::vector<glm::vec2> readPictureUvs(const gltf::Document& document, const Entry& attributes,
                                      const gltf::TextureUse& use, std::size_t count) {
    const Entry set = attributes["TEXCOORD_" + std::to_string(use.uvSet)];
    const std::vector<double> numbers =
        set ? gltf::readAttribute(document, set, 2, count) : std::vector<double>(2 * count);
    std::vector<glm::vec2> uvs(count);
    for (std::size_t vertex = 0; vertex < count; ++vertex)
        uvs[vertex] = use.transform * glm::vec3(numbers[2 * vertex], numbers[2 * vertex + 1], 1);
    return uvs;
}

template <class Value>
Corners<Value> atCorners(const std::vector<Value>& values, std::span<const glm::uvec3> triangles) {
    if (values.empty()) return {};
    Corners<Value> corners;
    for (const glm::uvec3& each : triangles) corners.push_back({values[each.x], values[each.y], values[each.z]});
    return corners;
}

} // namespace

Opacity OpacityReader::read(const Entry& primitive, std::size_t vertexCount, std::span<const glm::uvec3> triangles) {
    if (!primitive["material"]) return {};
    const Entry material = primitive["material"].follow("materials");
    if (gltf::readAlphaMode(material) == gltf::AlphaMode::Opaque) return {};

    Opacity opacity{.mode = gltf::readAlphaMode(material),
                    .factor = alphaFactor(material),
                    .cutoff = static_cast<float>(material["alphaCutoff"].number(0.5)),
                    .vertexAlphas = atCorners(
                        readVertexAlphas(document_, primitive["attributes"]["COLOR_0"], vertexCount), triangles)};
    const Entry reference = gltf::colorTexture(material);
    if (const std::optional<gltf::TextureUse> use = gltf::readTextureUse(reference)) {
        opacity.picture = picture(use->image);
        opacity.sampling = use->sampling;
        opacity.uvs = atCorners(readPictureUvs(document_, primitive["attributes"], *use, vertexCount), triangles);
    } else if (reference["index"] && reference["index"].follow("textures")["extensions"]) {
        reference.refuse("shapes a shadow with its alpha, so it needs a PNG or JPEG picture");
    }
    return opacity;
}

std::shared_ptr<const AlphaPicture> OpacityReader::picture(std::size_t image) {
    std::shared_ptr<const AlphaPicture>& known = pictures_[image];
    if (known) return known;
    const Image whole = gltf::readPicture(document_, image);
    AlphaPicture alpha{whole.size};
    alpha.texels.reserve(static_cast<std::size_t>(whole.size.width) * whole.size.height);
    for (int y = 0; y < whole.size.height; ++y)
        for (int x = 0; x < whole.size.width; ++x)
            alpha.texels.push_back(static_cast<std::uint16_t>(std::lround(whole.at(x, y).a * AlphaPicture::opaque)));
    return known = std::make_shared<const AlphaPicture>(std::move(alpha));
}

} // namespace lacquer::bake
