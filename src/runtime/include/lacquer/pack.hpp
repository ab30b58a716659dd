#pragma once

#include <lacquer/renderer.hpp>

namespace lacquer {

/// The bytes of a pack, for `Renderer::addPack`. It holds these compositors, presets and layouts with all that they
/// name, checked, analysed, and translated for every version of OpenGL and OpenGL ES. A picture among them is held so
/// that any of their images can be set to it. Throws Error with every problem. Only `lacquer::lacquer` has this.
[[nodiscard]] std::string makePack(const std::vector<std::string>& namesOrPaths, const RendererDesc& desc = {});

} // namespace lacquer
