#include "particles/mesh.hpp"

#include <gltf/material.hpp>
#include <gltf/rig.hpp>
#include <lacquer/particle_desc.hpp>

#include <algorithm>
#include <numeric>

namespace lacquer::particles {
namespace {

constexpr std::size_t trianglesMode = 4;

class MeshReader {
public:
    MeshReader(const std::string& path, std::string bytes) : file_(path, std::move(bytes)) {}

    Mesh read() && {
        for (const gltf::Entry& extension : file_["extensionsRequired"].items())
            if (const std::string name = extension.text(); !name.starts_with("KHR_materials_") &&
                                                           name != "KHR_mesh_quantization" &&
                                                           name != "KHR_texture_transform")
                file_.refuseExtension(name);
        const gltf::Tree tree = gltf::readTree(file_);
        for (const std::size_t index : gltf::shownNodes(file_, tree)) {
            const gltf::Entry node = file_["nodes"].item(index);
            if (!node["mesh"]) continue;
            // glTF has a skinned mesh ignore its node's transform.
            const glm::mat4 transform = node["skin"] ? glm::dmat4(1) : tree.nodes[index].world;
            for (const gltf::Entry& primitive : node["mesh"].follow("meshes")["primitives"].items())
                add(primitive, transform);
        }
        if (mesh_.indices.empty()) file_.refuse("the model has no triangles");
        return std::move(mesh_);
    }

private:
    void warn(const std::string& message) {
        const Diagnostic warning{{file_.path()}, message, Severity::Warning};
        if (std::ranges::count(mesh_.warnings, warning) == 0) mesh_.warnings.push_back(warning);
    }

    void add(const gltf::Entry& primitive, const glm::mat4& transform) {
        const gltf::Entry attributes = primitive["attributes"];
        if (primitive["mode"].whole(trianglesMode) != trianglesMode || !attributes["POSITION"])
            return warn("an effect draws only a model's lists of triangles, and this has other parts");
        const std::size_t count = attributes["POSITION"].follow("accessors")["count"].whole();
        requireRoom(count, mesh_.vertices.size());
        addIndices(primitive, count);

        const std::size_t first = mesh_.vertices.size();
        const gltf::Entry material =
            primitive["material"] ? primitive["material"].follow("materials") : gltf::Entry(file_, nullptr, "material");
        mesh_.vertices.resize(first + count, materialVertex(material));
        const auto each = [&](const std::string& name, std::size_t width, const auto& store) {
            if (!attributes[name]) return;
            const std::vector<double> numbers = gltf::readAttribute(file_, attributes[name], width, count);
            for (std::size_t at = 0; at < count; ++at) {
                glm::vec4 value(1);
                std::copy_n(&numbers[at * width], width, &value.x);
                store(mesh_.vertices[first + at], value);
            }
        };
        const glm::mat3 turn = glm::transpose(glm::inverse(glm::mat3(transform)));
        each("POSITION", 3, [&](Vertex& vertex, const glm::vec4& value) { vertex.position = transform * value; });
        each("NORMAL", 3, [&](Vertex& vertex, const glm::vec4& value) { vertex.normal = turn * glm::vec3(value); });
        const bool hasAlpha =
            attributes["COLOR_0"] && attributes["COLOR_0"].follow("accessors")["type"].text() == "VEC4";
        each("COLOR_0", hasAlpha ? 4 : 3, [](Vertex& vertex, const glm::vec4& value) { vertex.color *= value; });
        if (const std::optional<gltf::TextureUse> use = pictureOf(material))
            each("TEXCOORD_" + std::to_string(use->uvSet), 2,
                 [&](Vertex& vertex, const glm::vec4& value) { vertex.uv = use->transform * glm::vec3(value); });
    }

    void requireRoom(std::size_t corners, std::size_t taken) const {
        if (corners > std::size_t{3} * limits::modelTriangles - taken)
            file_.refuse("a model in an effect can have at most " + std::to_string(limits::modelTriangles) +
                         " triangles");
    }

    void addIndices(const gltf::Entry& primitive, std::size_t vertexCount) {
        std::vector<double> corners(vertexCount);
        std::iota(corners.begin(), corners.end(), 0.0);
        if (primitive["indices"]) corners = file_.numbersAt(primitive["indices"], 1);
        corners.resize(corners.size() - corners.size() % 3);
        requireRoom(corners.size(), mesh_.indices.size());
        for (const double corner : corners) {
            if (corner < 0 || corner >= static_cast<double>(vertexCount))
                primitive.refuse("has an index past its " + std::to_string(vertexCount) + " vertices");
            mesh_.indices.push_back(mesh_.vertices.size() + static_cast<std::size_t>(corner));
        }
    }

    static Vertex materialVertex(const gltf::Entry& material) {
        const std::vector<double> color = material["pbrMetallicRoughness"]["baseColorFactor"].numbers({1, 1, 1, 1});
        const std::vector<double> glow = material["emissiveFactor"].numbers({0, 0, 0});
        // The factor only scales an emissive picture, which is not drawn.
        const double strength =
            material["emissiveTexture"]
                ? 0
                : material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].number(1);
        return {.color = {color[0], color[1], color[2], color[3]},
                .emission = glm::dvec3(glow[0], glow[1], glow[2]) * strength};
    }

    /// The material's picture, if that is the one that the mesh has.
    std::optional<gltf::TextureUse> pictureOf(const gltf::Entry& material) {
        const std::optional<gltf::TextureUse> use = gltf::readTextureUse(gltf::colorTexture(material));
        if (use && !mesh_.picture) {
            mesh_.picture = std::make_shared<Sprite>(spriteOf(gltf::readPicture(file_, use->image), file_.path()));
            image_ = use->image;
        }
        if (!use || use->image == image_) return use;
        warn("an effect draws only the first of a model's colour pictures; put them all in one");
        return std::nullopt;
    }

    gltf::Document file_;
    Mesh mesh_;
    std::size_t image_ = 0; ///< The file's index of the mesh's picture.
};

} // namespace

Mesh readMesh(const std::string& path, std::string bytes) { return MeshReader(path, std::move(bytes)).read(); }

} // namespace lacquer::particles
