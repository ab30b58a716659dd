#pragma once

#include <imgui.h>

namespace lacquer::viewer {

/// A GL texture as Dear ImGui names it. It is shown smooth when it shrinks, and as square pixels when it grows.
[[nodiscard]] ImTextureID textureId(unsigned texture);

/// Draws Dear ImGui's triangles with calls that OpenGL 3.3 and OpenGL ES 3.0 share. ImGui's own backend is compiled
/// for one or the other, while the viewer chooses when it starts.
class Backend {
public:
    /// With the GL context and ImGui's current. Throws Error.
    Backend();
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    /// Call whenever the atlas has been built.
    void uploadFonts(ImFontAtlas& atlas) const;
    /// Fills framebuffer 0. It expects tests, masks and the active texture at their defaults, as the renderer leaves
    /// them.
    void draw(const ImDrawData& frame, ImU32 background) const;

private:
    void drawCommand(const ImDrawCmd& command, ImVec2 density, int height) const;

    unsigned program_;
    unsigned layout_ = 0;
    unsigned vertices_ = 0;
    unsigned indices_ = 0;
    unsigned fonts_ = 0;
    unsigned pictureSampler_ = 0;
};

} // namespace lacquer::viewer
