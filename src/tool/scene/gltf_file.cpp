#include "scene/gltf_file.hpp"

#include <lacquer/detail/text.hpp>

#include <nlohmann/json.hpp>

#include <cmath>

namespace lacquer::scene {
namespace {

/// Those that a file may require. Materials of other kinds are drawn by their core properties.
bool isSupported(const std::string& extension) {
    return extension.starts_with("KHR_materials_") || extension == "KHR_texture_transform" ||
           extension == "KHR_mesh_quantization" || extension == "KHR_lights_punctual";
}

/// The parts that tinygltf reads for us. It checks meshes against the accessors and bufferViews.
std::string partsForTinygltf(const nlohmann::json& whole) {
    nlohmann::json parts = nlohmann::json::object();
    for (const char* key : {"asset", "accessors", "bufferViews", "cameras", "materials", "meshes", "nodes"})
        if (whole.contains(key)) parts[key] = whole[key];
    return parts.dump();
}

} // namespace

GltfFile::GltfFile(const std::string& path) : Document(path) {
    for (const gltf::Entry& extension : (*this)["extensionsRequired"].items())
        if (!isSupported(extension.text())) refuseExtension(extension.text());

    const std::string text = partsForTinygltf(json());
    std::string errors;
    std::string warnings;
    bool parsed = false;
    try {
        parsed = tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &errors, &warnings, text.data(),
                                                          static_cast<unsigned>(text.size()), "");
    } catch (const std::exception& problem) {
        errors += problem.what();
    }
    constexpr std::size_t longest = 200;
    if (const std::string problems = join(split(parsed ? errors : errors + warnings, "\n"), " ");
        !parsed || !problems.empty())
        refuse("not valid glTF: " +
               (problems.empty() ? "a required property is missing" : problems.substr(0, longest)));
}

std::size_t GltfFile::checked(int index, std::size_t count, const char* list, const std::string& user) const {
    if (index < 0 || static_cast<std::size_t>(index) >= count)
        refuse(user + " refers to " + list + "[" + std::to_string(index) + "], but the file has " +
               std::to_string(count));
    return static_cast<std::size_t>(index);
}

std::vector<double> GltfFile::numbers(int accessor, std::size_t width, const std::string& user) {
    const gltf::Entry accessors = (*this)["accessors"];
    return Document::numbers(accessors.item(checked(accessor, accessors.count(), "accessors", user)), width, user);
}

double GltfFile::inRange(double number, const std::string& user) const {
    if (std::abs(number) > std::numeric_limits<float>::max()) refuse(user + " holds a number that is too large");
    return number;
}

glm::dvec4 GltfFile::vector(const std::vector<double>& numbers, std::size_t count, const glm::dvec4& otherwise,
                            const std::string& user) const {
    if (!numbers.empty() && numbers.size() != count) refuse(user + " needs " + std::to_string(count) + " numbers");
    glm::dvec4 result = otherwise;
    for (int i = 0; const double number : numbers) result[i++] = inRange(number, user);
    return result;
}

} // namespace lacquer::scene
