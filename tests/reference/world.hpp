#pragma once

#include "reference/buffer.hpp"
#include "reference/files.hpp"

#include <lacquer/layout.hpp>

#include <set>
#include <utility>

namespace lacquer::reference {

/// All that a host has set up, as plain data. No two views, uses or steps have the same name.
struct World {
    Files files;
    LayoutDesc layout{};
    TextureTargetDesc screen{};                                ///< Its size, format and space.
    std::map<std::string, std::set<std::string>> exposed{};    ///< Targets, by use.
    std::map<std::string, std::set<std::string>> listenedTo{}; ///< Steps, by use. A use stays listed once it has been.
};

/// The host paints these anew for each frame: its scene with "scene", and the texture "video" with "props".
inline constexpr Texture hostScene{.size = {7, 5}, .format = Format::Rgba16F};
inline constexpr Texture hostVideo{.size = {5, 3}, .format = Format::Rgba8, .space = Space::Srgb};

/// Whether the host hands a view `hostScene`, instead of being called back for it.
inline bool handsOverScene(const ViewDesc& view) { return view.scene.text.ends_with("textures"); }

/// What a listener sets its step's uniform `value` to.
inline glm::dvec4 listenerValue(int index, double time) { return {0.9 - 0.2 * index, 0.2 * time, 0.7, 0.8}; }

/// Each view shows a scene of its own.
inline double sceneVariant(const ViewDesc& view) { return view.name.back() % 8; }

} // namespace lacquer::reference
