#pragma once

#include <imgui.h>

#include <map>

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
    void uploadFonts(ImFontAtlas& atlas);
    /// Fills framebuffer 0. It expects tests, masks and the active texture at their defaults, as the renderer leaves
    /// them.
    void draw(const ImDrawData& frame, ImU32 background);

private:
    ImTextureID uploadFontTexture(int key, int width, int height, const unsigned char* pixels);
    void drawCommand(const ImDrawCmd& command, ImVec2 density, int height) const;

    unsigned program_;
    unsigned layout_ = 0;
    unsigned vertices_ = 0;
    unsigned indices_ = 0;
    std::map<int, unsigned> fonts_; // The atlas's textures, by Dear ImGui's number for each.
    unsigned pictureSampler_ = 0;
};

} // namespace lacquer::viewer
