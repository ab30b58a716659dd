#pragma once

#include "scene/world.hpp"

#include <gltf/document.hpp>

#include <tiny_gltf.h>

namespace lacquer::scene {

using gltf::entryName;

/// A glTF file, with its meshes, materials and cameras as tinygltf parses them. tinygltf checks few of the indices and
/// sizes in those, so they are read through this, which throws Error for what is out of range. In each call, `user`
/// says where in the file the number came from.
class GltfFile : public gltf::Document {
public:
    explicit GltfFile(const std::string& path);

    [[nodiscard]] const tinygltf::Model& model() const { return model_; }

    /// `index`, if the file's list of that name, which has `count` entries, holds it.
    std::size_t checked(int index, std::size_t count, const char* list, const std::string& user) const;
    template <class Item>
    const Item& at(const std::vector<Item>& items, int index, const char* list, const std::string& user) const {
        return items[checked(index, items.size(), list, user)];
    }

    /// An accessor's numbers, all finite. Each of its elements must have `width` of them.
    [[nodiscard]] std::vector<double> numbers(int accessor, std::size_t width, const std::string& user);
    /// The number, if a float can hold one so large.
    [[nodiscard]] double inRange(double number, const std::string& user) const;
    /// A list in the JSON. It must have `count` numbers, or none, which gives `otherwise`.
    [[nodiscard]] glm::dvec4 vector(const std::vector<double>& numbers, std::size_t count, const glm::dvec4& otherwise,
                                    const std::string& user) const;

private:
    tinygltf::Model model_;
};

/// Gives `world` the file's materials in order, then glTF's default one, and the pictures that they use.
void readMaterials(GltfFile& file, World& world);

[[nodiscard]] Mesh readMesh(GltfFile& file, const tinygltf::Primitive& primitive, const std::string& name);
struct Deformer;
[[nodiscard]] Deformer readDeformer(GltfFile& file, const tinygltf::Primitive& primitive, const Mesh& mesh,
                                    const gltf::Entry& entry);

} // namespace lacquer::scene
