#include "image/exr_layers.hpp"

#include "image/codecs.hpp"

#include <lacquer/detail/text.hpp>

#include <ImfChannelList.h>

#include <algorithm>
#include <map>
#include <optional>

namespace lacquer {
namespace {

/// By name. The channel `ViewLayer.Combined.R` is the red of the layer `ViewLayer.Combined`.
using ExrLayers = std::map<std::string, ExrLayer>;

std::vector<std::string> channelNames(const Imf::Header& part) {
    std::vector<std::string> names;
    for (auto channel = part.channels().begin(); channel != part.channels().end(); ++channel)
        names.emplace_back(channel.name());
    return names;
}

std::string afterLastDot(const std::string& name) { return name.substr(name.rfind('.') + 1); }

std::string firstFew(std::vector<std::string> names) {
    constexpr std::size_t mostNamed = 8;
    if (names.size() > mostNamed) {
        names.resize(mostNamed);
        names.emplace_back("and more");
    }
    return join(names);
}

/// The picture whose channels are in no layer, from the first part that has one.
std::optional<ExrLayer> unlayeredPicture(std::span<const Imf::Header> parts) {
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const auto has = [&](const char* name) { return parts[part].channels().findChannel(name) != nullptr; };
        if (has("R") || has("G") || has("B")) return ExrLayer{part, {"R", "G", "B", "A"}};
        if (part != 0 || !has("Y")) continue;
        return ExrLayer{part, has("RY") ? luminanceAndChroma() : ExrChannels{"Y", "", "", "A"}};
    }
    return std::nullopt;
}

/// Those that have all of red, green and blue.
ExrLayers colorLayers(std::span<const Imf::Header> parts) {
    constexpr std::string_view words[] = {"red", "green", "blue", "alpha"};
    ExrLayers layers;
    for (std::size_t part = 0; part < parts.size(); ++part)
        for (const std::string& name : channelNames(parts[part])) {
            const std::string last = lowerCase(afterLastDot(name));
            const std::string layerName = name.size() > last.size() ? name.substr(0, name.rfind('.')) : "";
            for (std::size_t channel = 0; channel < std::size(words); ++channel) {
                if (last != words[channel] && last != words[channel].substr(0, 1)) continue;
                ExrLayer& layer = layers.try_emplace(layerName, ExrLayer{part, {"", "", "", "A"}}).first->second;
                if (layer.part == part) layer.channels[channel] = name;
            }
        }
    std::erase_if(layers, [](const auto& entry) { return std::ranges::count(entry.second.channels, "") > 0; });
    return layers;
}

/// How surely a layer's name marks the finished picture, and not one of its ingredients.
int likelihood(const std::string& name) {
    constexpr std::string_view finished[] = {"", "combined", "beauty", "rgba", "rgb", "color", "image", "finalimage"};
    if (name == "Composite.Combined") return 2; // Blender's, made from the Combined of each view layer.
    return std::ranges::count(finished, lowerCase(afterLastDot(name))) > 0 ? 1 : 0;
}

} // namespace

ExrLayer chooseExrLayer(std::span<const Imf::Header> parts, const std::string& path) {
    if (const std::optional<ExrLayer> plain = unlayeredPicture(parts)) return *plain;

    const ExrLayers layers = colorLayers(parts);
    std::map<int, std::vector<std::string>> byLikelihood;
    for (const auto& [name, layer] : layers) byLikelihood[likelihood(name)].push_back(name);
    if (!layers.empty()) {
        const std::vector<std::string>& best = byLikelihood.rbegin()->second;
        if (best.size() > 1)
            refusePicture(path,
                          "any of the EXR file's layers " + firstFew(best) + " could be the picture; save one alone");
        return layers.at(best.front());
    }

    const std::vector<std::string> names = channelNames(parts.front());
    if (names.size() != 1) refusePicture(path, "the EXR file has no channels R, G and B, but " + firstFew(names));
    return {0, {names.front(), "", "", ""}};
}

} // namespace lacquer
