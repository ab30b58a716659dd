#pragma once

#include "plan/device.hpp"
#include "plan/graph.hpp"

#include <lacquer/view.hpp>

namespace lacquer::plan {

/// What a host has set an image to.
struct ImageSource {
    Text name{};            ///< Empty if it has not.
    bool isTexture = false; ///< Or was one when it was set. Otherwise it is a file.
};

struct UseInput {
    std::shared_ptr<const Definition> definition;
    std::string name{};
    std::string key{};               ///< Its stores' keys begin with this.
    std::span<const double> slots{}; ///< With its params.
    std::vector<ImageSource> images{};
    std::vector<std::string> exposed{};
    std::set<std::string> listened{};
};

struct Destination {
    Format format = Format::Rgba16F; ///< Only a texture's is known.
    Space space = Space::Srgb;
    bool isTexture = false;
    bool storable = false; ///< A compute shader can write it.
    bool whole = false;    ///< The view covers it exactly.
    bool operator==(const Destination&) const = default;
};

/// When quads become compute shaders, where they can.
enum class Dispatch : std::uint8_t { Never, InLongPlans, Always };

/// What can change between two frames with no call that says so. A view plans anew when it does.
struct ViewShape {
    Extent size{};
    Destination destination{};
    Space sceneSpace = Space::Linear;
    int samples = 1;
    double scale = 1;
    Blend blend{};
    bool reversedDepth = false;
    bool optimize = true;
    Dispatch dispatch = Dispatch::Never;
    bool inspect = false;
    std::array<std::optional<TextureDesc>, 4> scene{}; ///< The host's textures, in the order of External::Kind.
    bool operator==(const ViewShape&) const = default;
};

struct ViewInput {
    ViewShape shape{};
    std::vector<UseInput> uses{};
    std::string quality{};
    double time = 0;
    std::map<std::string, CallbackTraits> callbacks{};
    std::set<std::string> cameras{};
    std::vector<Text> inputs{};
    /// A texture target's or a host's texture, by name.
    std::function<std::optional<Texture>(const std::string&)> texture = [](const std::string&) { return std::nullopt; };
};

/// The chain as its params now stand, ending in a write to the destination. Throws Error.
[[nodiscard]] Graph flatten(const ViewInput& view, const Device& device, Library& library);

/// Throws Error if any step of the view's uses, even one that is off, needs what the host or the device lacks.
void checkHost(const ViewInput& view, const Device& device, Library& library);

/// Reports what only flattening shows, in every step of every technique, whatever the host and the device.
void checkFlattening(const std::shared_ptr<const Definition>& definition, Library& library, Diagnostics& diagnostics);

/// The key of the store that holds an exposed target.
[[nodiscard]] inline std::string exposedKey(const std::string& use, std::string_view target) {
    return use + "/exposed/" + std::string(target);
}

} // namespace lacquer::plan
