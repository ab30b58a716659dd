#pragma once

// Views and chains as plain data: what a layout file says. docs/format.md gives the meanings.

#include <lacquer/camera.hpp>
#include <lacquer/compositor.hpp>

#include <map>

namespace lacquer {

/// One entry of a chain.
struct UseDesc {
    Text use{};         ///< A built-in's name, a defined name, a JSON file or a `.frag` file.
    std::string name{}; ///< By default the file's stem.
    bool enabled = true;
    std::vector<NamedValue> params{}; ///< Params and images.
    double startSeconds = 0;          ///< The time at which its own clock reads 0.
};

struct ViewDesc {
    std::string name{};
    Viewport viewport{};
    bool active = true;
    std::optional<Camera> camera{};
    std::map<std::string, Camera> cameras{}; ///< Those that steps ask for by name.
    Text scene{};                            ///< The host's name for what the view shows.
    Space sceneSpace = Space::Linear;
    int samples = 1;  ///< Multisampling of the scene.
    double scale = 1; ///< The chain runs at this multiple of the viewport's size, until a compositor `upscales`.
    Blend blend{};    ///< Over the views beneath.
    std::string quality{};
    std::vector<Text> inputs{}; ///< Texture targets and host textures that its callbacks sample.
    std::vector<UseDesc> chain{};
    /// Above 0, `scale` is dynamic: it can be anything up to this in each frame, at no cost.
    double maxScale = 0;
};

struct TextureTargetDesc {
    Text name{};
    Extent size{};
    Format format = Format::Rgba16F;
    Space space = Space::Linear;
    unsigned texture = 0; ///< A host's 2D texture of that size and format to draw into, instead of a new one.
    std::vector<ViewDesc> views{};
};

struct LayoutDesc {
    std::string description{};
    std::vector<TextureTargetDesc> targets{};
    std::vector<ViewDesc> views{};
};

/// The layout as the text of a file to be saved at `path`: the files that it names become relative to that.
[[nodiscard]] std::string layoutToJson(const LayoutDesc& layout, const std::string& path);

} // namespace lacquer
