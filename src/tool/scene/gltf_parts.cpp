// The materials and meshes of a glTF file.

#include "scene/gltf_file.hpp"
#include "scene/rig.hpp"

#include <algorithm>

namespace lacquer::scene {
namespace {

/// An extension's object, which tinygltf leaves as JSON. What is absent, or of the wrong type, takes its default.
class Extension {
public:
    Extension(const tinygltf::ExtensionMap& all, const char* name) {
        if (const auto found = all.find(name); found != all.end()) value_ = &found->second;
    }
    explicit operator bool() const { return value_ != nullptr; }

    [[nodiscard]] Extension operator[](const char* key) const {
        return Extension(value_ != nullptr && value_->Has(key) ? &value_->Get(key) : nullptr);
    }
    [[nodiscard]] float number(float otherwise) const {
        return value_ != nullptr && value_->IsNumber() ? static_cast<float>(value_->GetNumberAsDouble()) : otherwise;
    }
    [[nodiscard]] glm::vec4 vector(float otherwise) const {
        glm::vec4 result(otherwise);
        for (int i = 0; value_ != nullptr && i < 4 && static_cast<std::size_t>(i) < value_->ArrayLen(); ++i)
            result[i] = Extension(&value_->Get(i)).number(otherwise);
        return result;
    }

private:
    explicit Extension(const tinygltf::Value* value) : value_(value) {}
    const tinygltf::Value* value_ = nullptr;
};

class MaterialReader {
public:
    MaterialReader(GltfFile& file, World& world) : file_(file), world_(world) {}

    Material read(const tinygltf::Material& source, const gltf::Entry& entry) {
        const std::string& name = entry.name();
        const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
        const auto extension = [&](const char* key) { return Extension(source.extensions, key); };
        const auto fraction = [](double number) { return static_cast<float>(std::clamp(number, 0.0, 1.0)); };
        Material material{
            .color = file_.vector(pbr.baseColorFactor, 4, glm::vec4(1), name + ".baseColorFactor"),
            .metallic = fraction(pbr.metallicFactor),
            .roughness = fraction(pbr.roughnessFactor),
            .coat = fraction(extension("KHR_materials_clearcoat")["clearcoatFactor"].number(0)),
            .emissive = glm::vec3(file_.vector(source.emissiveFactor, 3, glm::vec4(0), name + ".emissiveFactor")) *
                        extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1),
            .alphaMode = gltf::readAlphaMode(entry),
            .alphaCutoff = static_cast<float>(source.alphaCutoff),
            .doubleSided = source.doubleSided,
            .normalScale = static_cast<float>(source.normalTexture.scale),
            .occlusionStrength = fraction(source.occlusionTexture.strength),
            .maps = {map(gltf::colorTexture(entry)), map(entry["emissiveTexture"]),
                     map(entry["pbrMetallicRoughness"]["metallicRoughnessTexture"]), map(entry["normalTexture"]),
                     map(entry["occlusionTexture"])},
            .bakedSun = gltf::bakedSun(entry)};
        if (const Extension older = extension("KHR_materials_pbrSpecularGlossiness")) {
            material.color = older["diffuseFactor"].vector(1);
            material.metallic = 0;
            material.roughness = fraction(1 - older["glossinessFactor"].number(1));
        }
        if (extension("KHR_materials_unlit")) {
            material.shading = Shading::Unlit;
            material.emissive = glm::vec3(0);
        }
        return material;
    }

private:
    Map map(const gltf::Entry& reference) {
        const std::optional<gltf::TextureUse> use = gltf::readTextureUse(reference);
        if (!use) return {};
        const auto [image, isNew] = images_.try_emplace(use->image, static_cast<int>(world_.images.size()));
        if (isNew) {
            const Image picture = gltf::readPicture(file_, use->image);
            world_.images.push_back(picture.converted(Format::Rgba8, picture.space));
        }
        return {image->second, use->uvSet > 0 ? 1 : 0, use->transform, use->sampling, use->mipmaps};
    }

    GltfFile& file_;
    World& world_;
    std::map<std::size_t, int> images_; ///< From the file's index to the world's.
};

/// The attributes of a primitive or a morph target, which all have one element a point.
struct Attributes {
    GltfFile& file;
    const std::map<std::string, int>& accessors;
    std::size_t count;
    const std::string& user;

    /// Calls `store(point, component, number)`. False if there is no such attribute.
    template <class Store>
    bool read(const std::string& key, int width, Store store) const {
        const auto found = accessors.find(key);
        if (found == accessors.end()) return false;
        const std::vector<double> numbers = file.numbers(found->second, width, user + "." + key);
        if (numbers.size() != count * width)
            file.refuse(user + "." + key + " does not have one element for each POSITION");
        for (std::size_t i = 0; i < numbers.size(); ++i)
            store(i / width, static_cast<int>(i % width), static_cast<float>(numbers[i]));
        return true;
    }

    [[nodiscard]] std::vector<Point> points() const {
        file.spend(count, sizeof(Point));
        std::vector<Point> all(count);
        read("POSITION", 3, [&](std::size_t point, int axis, float number) { all[point].position[axis] = number; });
        read("NORMAL", 3, [&](std::size_t point, int axis, float number) { all[point].normal[axis] = number; });
        return all;
    }
};

} // namespace

void readMaterials(GltfFile& file, World& world) {
    MaterialReader reader(file, world);
    for (const tinygltf::Material& material : file.model().materials)
        world.materials.push_back(reader.read(material, file["materials"].item(world.materials.size())));
    world.materials.push_back({.metallic = 1});
}

Mesh readMesh(GltfFile& file, const tinygltf::Primitive& primitive, const std::string& name) {
    const auto accessorOf = [&](const char* key) -> const tinygltf::Accessor& {
        return file.at(file.model().accessors, primitive.attributes.at(key), "accessors", name + "." + key);
    };
    if (primitive.mode < TINYGLTF_MODE_POINTS || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
        file.refuse(name + " has the unknown mode " + std::to_string(primitive.mode));
    const Attributes attributes{file, primitive.attributes, accessorOf("POSITION").count, name};
    file.spend(attributes.count, sizeof(Paint));
    Mesh mesh{.points = attributes.points(),
              .paints = std::vector<Paint>(attributes.count),
              .topology = static_cast<Topology>(primitive.mode),
              .hasNormals = primitive.attributes.contains("NORMAL")};
    for (const int set : {0, 1})
        attributes.read("TEXCOORD_" + std::to_string(set), 2, [&](std::size_t point, int axis, float number) {
            mesh.paints[point].uv[2 * set + axis] = number;
        });
    if (primitive.attributes.contains("COLOR_0"))
        attributes.read(
            "COLOR_0", accessorOf("COLOR_0").type == TINYGLTF_TYPE_VEC3 ? 3 : 4,
            [&](std::size_t point, int channel, float number) { mesh.paints[point].color[channel] = number; });

    if (primitive.indices == -1) {
        for (std::uint32_t point = 0; point < attributes.count; ++point) mesh.indices.push_back(point);
        return mesh;
    }
    for (const double point : file.numbers(primitive.indices, 1, name + ".indices")) {
        if (point < 0 || point >= static_cast<double>(attributes.count))
            file.refuse(name + " has an index past its " + std::to_string(attributes.count) + " vertices");
        mesh.indices.push_back(static_cast<std::uint32_t>(point));
    }
    return mesh;
}

Deformer readDeformer(GltfFile& file, const tinygltf::Primitive& primitive, const Mesh& mesh,
                      const gltf::Entry& entry) {
    Deformer deformer{.influences = gltf::readInfluences(file, entry, mesh.points.size())};
    for (const std::map<std::string, int>& target : primitive.targets) {
        const std::string user = entry.name() + entryName(".targets", deformer.morphs.size());
        deformer.morphs.push_back(Attributes{file, target, mesh.points.size(), user}.points());
    }
    if (!deformer.morphs.empty() || !deformer.influences.empty()) deformer.rest = mesh.points;
    return deformer;
}

} // namespace lacquer::scene
