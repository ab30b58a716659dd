#pragma once

#include "scene/world.hpp"

#include <tiny_gltf.h>

namespace lacquer::scene {

/// A parsed glTF file. tinygltf checks few of the indices and sizes in one, so everything is read through this, which
/// throws Error for what is out of range. In each call, `user` says where in the file the number came from.
class GltfFile {
public:
    explicit GltfFile(const std::string& path);

    [[nodiscard]] const tinygltf::Model& model() const { return model_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[noreturn]] void refuse(const std::string& message) const;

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
    [[nodiscard]] Image image(int index, const std::string& user);

    /// Counts memory that the scene is about to take. A small file can ask for any amount.
    void spend(std::size_t count, std::size_t bytesEach);

private:
    struct Run {
        int view;
        std::size_t offset;
        std::size_t count;
        std::size_t width;
        int componentType;
        bool normalized;
    };

    void parse(std::string bytes);
    [[nodiscard]] std::string_view viewBytes(int view, const std::string& user) const;
    [[nodiscard]] std::vector<double> read(const Run& run, const std::string& user);

    std::string path_;
    tinygltf::Model model_;
    std::size_t spent_ = 0;
};

/// "nodes[3]", as messages name a part of the file.
[[nodiscard]] std::string entryName(const char* list, std::size_t index);

/// Gives `world` the file's materials in order, then glTF's default one, and the pictures that they use.
void readMaterials(GltfFile& file, World& world);

struct Deformer;
[[nodiscard]] Mesh readMesh(GltfFile& file, const tinygltf::Primitive& primitive, const std::string& name);
[[nodiscard]] Deformer readDeformer(GltfFile& file, const tinygltf::Primitive& primitive, const Mesh& mesh,
                                    const std::string& name);

struct Track;
/// The animation of that index; or else each that moves nothing that an earlier one does.
[[nodiscard]] std::vector<Track> readTracks(GltfFile& file, std::optional<std::size_t> animation,
                                            const std::vector<std::size_t>& morphCounts);

} // namespace lacquer::scene
