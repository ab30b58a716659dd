#include "bake/write_model.hpp"

#include <gltf/material.hpp>

#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace lacquer::bake {
namespace {

using gltf::Entry;

/// Nothing stands for glTF's default material.
using MaterialIndex = std::optional<std::size_t>;

/// The primitive itself and each of its variants: whatever names a material for it.
std::vector<Entry> materialChoices(const Entry& primitive) {
    std::vector<Entry> choices = primitive["extensions"]["KHR_materials_variants"]["mappings"].items();
    choices.insert(choices.begin(), primitive);
    return choices;
}

MaterialIndex materialOf(const Entry& choice) {
    return choice["material"] ? MaterialIndex(choice["material"].index("materials")) : std::nullopt;
}

class MapWriter {
public:
    MapWriter(const gltf::Document& source, gltf::Document& result, const glm::vec3& toSun)
        : source_(source), result_(result), toSun_(toSun) {}

    void write(std::span<const Receiver> receivers, std::span<const Image> maps) {
        for (const Receiver& receiver : receivers) mapsOfNodes_[receiver.node][receiver.primitive] = receiver.map;
        findTaken();
        addTextures(maps);
        for (const auto& [node, mapsOfPrimitives] : mapsOfNodes_) {
            const std::size_t original = source_["nodes"].item(node)["mesh"].index("meshes");
            const std::size_t mesh = takenMeshes_.insert(original).second
                                         ? original
                                         : result_.append("meshes", source_.json()["meshes"][original]);
            result_.json()["nodes"][node]["mesh"] = mesh;
            for (const auto& [primitive, map] : mapsOfPrimitives)
                giveMap(source_["meshes"].item(original)["primitives"].item(primitive), map,
                        result_.json()["meshes"][mesh]["primitives"][primitive]);
        }
    }

private:
    /// Finds the meshes and materials that something which does not receive still needs as they are.
    void findTaken() {
        std::set<std::pair<std::size_t, std::size_t>> receiving; // Meshes and their primitives.
        for (std::size_t index = 0; index < source_["nodes"].count(); ++index) {
            const Entry mesh = source_["nodes"].item(index)["mesh"];
            if (mesh && !mapsOfNodes_.contains(index)) takenMeshes_.insert(mesh.index("meshes"));
            if (!mapsOfNodes_.contains(index)) continue;
            for (const auto& each : mapsOfNodes_[index]) receiving.emplace(mesh.index("meshes"), each.first);
        }
        for (std::size_t mesh = 0; mesh < source_["meshes"].count(); ++mesh)
            for (std::size_t index = 0; const Entry& primitive : source_["meshes"].item(mesh)["primitives"].items())
                if (!receiving.contains({mesh, index++}) || takenMeshes_.contains(mesh))
                    for (const Entry& choice : materialChoices(primitive)) takenMaterials_.insert(materialOf(choice));
    }

    /// The textures of an earlier bake that only receivers use.
    [[nodiscard]] std::set<std::size_t> spareTextures() const {
        std::set<std::size_t> spare;
        std::set<std::size_t> kept;
        for (std::size_t index = 0; const Entry& material : source_["materials"].items()) {
            std::set<std::size_t>& list = takenMaterials_.contains(index++) ? kept : spare;
            if (gltf::bakedSun(material)) list.insert(material["occlusionTexture"]["index"].index("textures"));
        }
        for (const std::size_t texture : kept) spare.erase(texture);
        return spare;
    }

    void addTextures(std::span<const Image> maps) {
        constexpr unsigned linear = 9729;
        constexpr unsigned linearMipmaps = 9987;
        constexpr unsigned clampToEdge = 33071;
        std::set<std::size_t> spare = spareTextures();
        std::optional<std::size_t> sampler;
        for (const Image& map : maps) {
            const std::string png = encodeImage(map.converted(Format::Rgba8, map.space), "map.png");
            if (!spare.empty()) {
                textures_.push_back(spare.extract(spare.begin()).value());
                result_.replaceImage(source_["textures"].item(textures_.back())["source"].index("images"), png);
                continue;
            }
            if (!sampler)
                sampler = result_.append("samplers", {{"magFilter", linear},
                                                      {"minFilter", linearMipmaps},
                                                      {"wrapS", clampToEdge},
                                                      {"wrapT", clampToEdge}});
            textures_.push_back(
                result_.addTexture(result_.addImage(png, "bake_" + std::to_string(textures_.size())), sampler));
        }
    }

    void giveMap(const Entry& primitive, std::size_t map, nlohmann::json& edited) {
        const std::vector<Entry> choices = materialChoices(primitive);
        edited["material"] = materialWith(materialOf(choices.front()), map);
        for (std::size_t variant = 1; variant < choices.size(); ++variant)
            edited["extensions"]["KHR_materials_variants"]["mappings"][variant - 1]["material"] =
                materialWith(materialOf(choices[variant]), map);
    }

    std::size_t materialWith(MaterialIndex original, std::size_t map) {
        const auto [made, isNew] = materials_.try_emplace({original, map});
        if (!isNew) return made->second;
        made->second = takenMaterials_.insert(original).second ? *original : result_.copyMaterial(original);

        nlohmann::json& texture = result_.json()["materials"][made->second]["occlusionTexture"];
        if (!texture.is_object()) texture = nlohmann::json::object();
        if (texture.contains("extensions") && texture["extensions"].contains("KHR_texture_transform"))
            texture["extensions"].erase("KHR_texture_transform");
        if (!texture["extras"].is_object()) texture["extras"] = nlohmann::json::object();
        texture["extras"][gltf::bakedSunKey] = {toSun_.x, toSun_.y, toSun_.z};
        texture.update({{"index", textures_[map]}, {"texCoord", 1U}});
        return made->second;
    }

    const gltf::Document& source_;
    gltf::Document& result_;
    glm::vec3 toSun_;
    std::map<std::size_t, std::map<std::size_t, std::size_t>> mapsOfNodes_; ///< By node, then by primitive.
    std::set<std::size_t> takenMeshes_;                                     ///< These must be copied to be changed.
    std::set<MaterialIndex> takenMaterials_{std::nullopt};
    std::vector<std::size_t> textures_;                                      ///< Of each map.
    std::map<std::pair<MaterialIndex, std::size_t>, std::size_t> materials_; ///< By the original and the map.
};

} // namespace

gltf::Document withMaps(const gltf::Document& source, std::span<const Receiver> receivers, std::span<const Image> maps,
                        const glm::vec3& toSun) {
    gltf::Document result(source);
    MapWriter(source, result, toSun).write(receivers, maps);
    return result;
}

Diagnostics replacementWarnings(const gltf::Document& source, std::span<const Receiver> receivers) {
    std::set<MaterialIndex> seen{std::nullopt};
    Diagnostics warnings;
    for (const Receiver& receiver : receivers) {
        const Entry mesh = source["nodes"].item(receiver.node)["mesh"].follow("meshes");
        const Entry primitive = mesh["primitives"].item(receiver.primitive);
        if (!seen.insert(materialOf(primitive)).second) continue;
        const Entry material = primitive["material"].follow("materials");
        if (material["occlusionTexture"] && !gltf::bakedSun(material))
            warnings.push_back({{source.path()},
                                "the bake takes the place of the occlusion texture of " + material.title(),
                                Severity::Warning});
    }
    return warnings;
}

} // namespace lacquer::bake
