#include "references.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <span>

namespace lacquer::gltf {
namespace {

bool isIndex(const nlohmann::json& value) {
    return value.is_number() && value.get<double>() >= 0 && value.get<double>() < 0x1p53;
}

/// "*" in the path stands for every item or member.
void collect(nlohmann::json& value, std::span<const std::string> path, std::vector<nlohmann::json*>& found) {
    if (path.empty()) {
        if (isIndex(value)) found.push_back(&value);
    } else if (path.front() != "*") {
        if (value.contains(path.front())) collect(value[path.front()], path.subspan(1), found);
    } else if (value.is_structured()) {
        for (nlohmann::json& each : value) collect(each, path.subspan(1), found);
    }
}

void collectViews(nlohmann::json& value, std::vector<nlohmann::json*>& found) {
    if (!value.is_structured()) return;
    for (auto member = value.begin(); member != value.end(); ++member) {
        if (value.is_object() && member.key() == "extras") continue;
        if (value.is_object() && member.key() == "bufferView" && isIndex(*member)) found.push_back(&*member);
        collectViews(*member, found);
    }
}

} // namespace

std::vector<nlohmann::json*> accessorReferences(nlohmann::json& root) {
    const std::vector<std::vector<std::string>> paths{
        {"meshes", "*", "primitives", "*", "attributes", "*"},
        {"meshes", "*", "primitives", "*", "indices"},
        {"meshes", "*", "primitives", "*", "targets", "*", "*"},
        {"skins", "*", "inverseBindMatrices"},
        {"animations", "*", "samplers", "*", "input"},
        {"animations", "*", "samplers", "*", "output"},
        {"nodes", "*", "extensions", "EXT_mesh_gpu_instancing", "attributes", "*"},
    };
    std::vector<nlohmann::json*> found;
    for (const std::vector<std::string>& path : paths) collect(root, path, found);
    return found;
}

std::vector<nlohmann::json*> viewReferences(nlohmann::json& within) {
    std::vector<nlohmann::json*> found;
    collectViews(within, found);
    return found;
}

std::vector<bool> referredTo(const std::vector<nlohmann::json*>& references, std::size_t count) {
    std::vector<bool> used(count);
    for (const nlohmann::json* reference : references)
        if (const auto index = reference->get<std::size_t>(); index < count) used[index] = true;
    return used;
}

bool knowsAllReferences(const nlohmann::json& root) {
    const auto isKnown = [](const nlohmann::json& name) {
        constexpr std::array starts{"KHR_materials_",
                                    "KHR_texture_",
                                    "EXT_texture_",
                                    "KHR_lights_punctual",
                                    "KHR_mesh_quantization",
                                    "KHR_draco_mesh_compression",
                                    "KHR_animation_pointer",
                                    "KHR_xmp_json_ld",
                                    "EXT_mesh_gpu_instancing",
                                    "FB_ngon_encoding",
                                    "LACQUER_"};
        return name.is_string() && std::ranges::any_of(starts, [&](const char* start) {
                   return name.get<std::string>().starts_with(start);
               });
    };
    const auto used = root.find("extensionsUsed");
    return used == root.end() || std::all_of(used->begin(), used->end(), isKnown);
}

} // namespace lacquer::gltf
