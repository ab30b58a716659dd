#include "workload.hpp"

#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lacquer::bench {
namespace {

using Json = nlohmann::ordered_json;

/// File stem to text.
std::map<std::string, std::string> readAll(const std::string& folder, std::string_view extension) {
    std::map<std::string, std::string> texts;
    for (const auto& entry : std::filesystem::directory_iterator(pathFromUtf8(folder))) {
        if (entry.path().extension() == extension) {
            const std::string path = pathToUtf8(entry.path());
            texts[pathToUtf8(entry.path().stem())] =
                normalizeText(DiskFileSystem().read(path, limits::textFileBytes).value(), path);
        }
    }
    return texts;
}

Effect readEffect(const std::string& name, const Json& json) {
    Effect effect{.name = name};
    for (const auto& [targetName, target] : json.at("targets").items()) {
        const std::string format = target.at("format");
        if (format != "rgba8" && format != "rgba16f") {
            throw Error(Error::Cause::InvalidFile, "effect '" + name + "': a format is rgba8 or rgba16f");
        }
        effect.targets[targetName] = {.scale = target.at("scale"), .half = format == "rgba16f"};
    }
    for (const Json& step : json.at("steps")) {
        effect.steps.push_back({.shader = step.at("shader"), .inputs = step.at("inputs"), .target = step.at("target")});
    }
    return effect;
}

} // namespace

Extent Target::size(Extent view) const {
    const auto side = [&](int pixels) { return std::max(1, static_cast<int>(pixels * scale + 1e-6)); };
    return {side(view.width), side(view.height)};
}

std::vector<Viewport> Workload::viewports() const {
    const double width = 1.0 / grid.width;
    const double height = 1.0 / grid.height;
    std::vector<Viewport> result;
    for (int row = 0; row < grid.height; ++row) {
        for (int column = 0; column < grid.width; ++column) {
            result.push_back({column * width, row * height, width, height});
        }
    }
    return result;
}

std::size_t Workload::declaredBytes() const {
    std::size_t bytes = 0;
    for (const Viewport& viewport : viewports()) {
        for (const Effect& effect : chain) {
            for (const auto& [targetName, target] : effect.targets) {
                const Extent pixels = target.size(viewport.pixels(size).size());
                bytes += std::size_t{target.half ? 8U : 4U} * pixels.width * pixels.height;
            }
        }
    }
    return bytes;
}

Workload Workload::floor() const {
    Workload result = *this;
    result.chain = {{.name = "copy",
                     .targets = {{"in", chain.at(0).targets.at("in")}},
                     .steps = {{.shader = "copy", .inputs = {{"source", "in"}}, .target = "out"}}}};
    return result;
}

Catalog Catalog::load(const std::string& folder) {
    Catalog catalog{.folder = folder};
    Json all = Json::object();
    for (const auto& [stem, text] : readAll(folder, ".json")) {
        all.update(Json::parse(text), true);
    }
    for (const auto& [name, effect] : all.at("effects").items()) {
        catalog.effects[name] = readEffect(name, effect);
    }
    const Shaders shaders = readAll(folder + "/shaders", ".frag");
    for (const auto& [name, json] : all.at("workloads").items()) {
        Workload workload{.name = name,
                          .grid = {json.at("grid"), json.at("grid")},
                          .standard = !json.contains("size"),
                          .shaders = shaders};
        if (!workload.standard) {
            workload.size = {json["size"].at(0), json["size"].at(1)};
        }
        for (const std::string effect : json.at("chain")) {
            workload.chain.push_back(catalog.effects.at(effect));
        }
        catalog.workloads.push_back(workload);
    }
    std::ranges::stable_partition(catalog.workloads, &Workload::standard);
    return catalog;
}

Workload Catalog::workload(const std::string& name, std::optional<Extent> size) const {
    std::vector<std::string> names;
    for (Workload workload : workloads) {
        if (workload.name == name) {
            workload.size = size.value_or(workload.size);
            return workload;
        }
        names.push_back(workload.name);
    }
    throw Error(Error::Cause::BadRequest, "there is no workload '" + name + "'" + suggestion(name, names));
}

} // namespace lacquer::bench
