#include "viewer/ui/backend.hpp"

#include "context/program.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace lacquer::viewer {
namespace {

constexpr const char* widgetVertexShader = R"(
layout(location = 0) in vec2 corner;
layout(location = 1) in vec2 cornerUv;
layout(location = 2) in vec4 cornerTint;
uniform vec2 window;
out vec2 uv;
out vec4 tint;
void main() {
    uv = cornerUv;
    tint = cornerTint;
    gl_Position = vec4((corner / window * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
)";

constexpr const char* widgetFragmentShader = R"(
uniform sampler2D picture;
in vec2 uv;
in vec4 tint;
out vec4 color;
void main() { color = tint * texture(picture, uv); }
)";

const void* bufferOffset(std::size_t bytes) { return reinterpret_cast<const void*>(bytes); }

/// OpenGL ES 3.0 has no base vertex, so the attributes themselves start at `first`.
void pointAtVertices(std::size_t first) {
    constexpr GLsizei stride = sizeof(ImDrawVert);
    const std::size_t start = first * stride;
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, stride, bufferOffset(start + offsetof(ImDrawVert, pos)));
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride, bufferOffset(start + offsetof(ImDrawVert, uv)));
    glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride, bufferOffset(start + offsetof(ImDrawVert, col)));
}

} // namespace

// ImTextureID is a pointer or a 64-bit number, by ImGui's version.
ImTextureID textureId(unsigned texture) { return std::bit_cast<ImTextureID>(std::uintptr_t{texture}); }

Backend::Backend() : program_(glCreateProgram()) {
    context::linkProgram(program_, widgetVertexShader, widgetFragmentShader);
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
#ifdef IMGUI_HAS_TEXTURES
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
    glGenVertexArrays(1, &layout_);
    glGenBuffers(1, &vertices_);
    glGenBuffers(1, &indices_);
    glBindVertexArray(layout_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
    for (const GLuint attribute : {0U, 1U, 2U}) glEnableVertexAttribArray(attribute);
    glGenSamplers(1, &pictureSampler_);
    glSamplerParameteri(pictureSampler_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(pictureSampler_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glSamplerParameteri(pictureSampler_, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(pictureSampler_, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Backend::~Backend() {
    glDeleteSamplers(1, &pictureSampler_);
    for (const auto& [key, texture] : fonts_) glDeleteTextures(1, &texture);
    glDeleteBuffers(1, &indices_);
    glDeleteBuffers(1, &vertices_);
    glDeleteVertexArrays(1, &layout_);
    glDeleteProgram(program_);
}

#ifdef IMGUI_HAS_TEXTURES

// From 1.92 the atlas changes during a frame, and may then have both an old texture and a new one.
void Backend::uploadFonts(ImFontAtlas& atlas) {
    for (ImTextureData* texture : atlas.TexList) {
        if (texture->Status == ImTextureStatus_WantCreate || texture->Status == ImTextureStatus_WantUpdates) {
            texture->SetTexID(uploadFontTexture(texture->UniqueID, texture->Width, texture->Height, texture->Pixels));
            texture->SetStatus(ImTextureStatus_OK);
        } else if (texture->Status == ImTextureStatus_WantDestroy && texture->UnusedFrames > 0) {
            if (auto held = fonts_.extract(texture->UniqueID)) glDeleteTextures(1, &held.mapped());
            texture->SetTexID(ImTextureID_Invalid);
            texture->SetStatus(ImTextureStatus_Destroyed);
        }
    }
}

#else

void Backend::uploadFonts(ImFontAtlas& atlas) {
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
    atlas.SetTexID(uploadFontTexture(0, width, height, pixels));
}

#endif

ImTextureID Backend::uploadFontTexture(int key, int width, int height, const unsigned char* pixels) {
    unsigned& texture = fonts_[key];
    if (texture == 0) glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return textureId(texture);
}

void Backend::draw(const ImDrawData& frame, ImU32 background) {
#ifdef IMGUI_HAS_TEXTURES
    uploadFonts(*ImGui::GetIO().Fonts);
#endif
    const ImVec2 density = frame.FramebufferScale;
    const int height = static_cast<int>(frame.DisplaySize.y * density.y);
    const ImVec4 clear = ImGui::ColorConvertU32ToFloat4(background);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, static_cast<int>(frame.DisplaySize.x * density.x), height);
    glClearColor(clear.x, clear.y, clear.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);

    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glUseProgram(program_);
    glUniform2f(glGetUniformLocation(program_, "window"), frame.DisplaySize.x, frame.DisplaySize.y);
    glBindVertexArray(layout_);
    glBindBuffer(GL_ARRAY_BUFFER, vertices_);
    for (int at = 0; at < frame.CmdListsCount; ++at) {
        const ImDrawList& list = *frame.CmdLists[at];
        glBufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data, GL_STREAM_DRAW);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data, GL_STREAM_DRAW);
        for (const ImDrawCmd& command : list.CmdBuffer) drawCommand(command, density, height);
    }
    glBindSampler(0, 0);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
}

void Backend::drawCommand(const ImDrawCmd& command, ImVec2 density, int height) const {
    const auto left = static_cast<int>(command.ClipRect.x * density.x);
    const auto top = static_cast<int>(command.ClipRect.y * density.y);
    const auto right = static_cast<int>(command.ClipRect.z * density.x);
    const auto bottom = static_cast<int>(command.ClipRect.w * density.y);
    if (right <= left || bottom <= top) return;
    glScissor(left, height - bottom, right - left, bottom - top);
    const auto texture = static_cast<GLuint>(std::bit_cast<std::uintptr_t>(command.GetTexID()));
    glBindTexture(GL_TEXTURE_2D, texture);
    const bool isFont = std::ranges::any_of(fonts_, [&](const auto& font) { return font.second == texture; });
    glBindSampler(0, isFont ? 0 : pictureSampler_);
    pointAtVertices(command.VtxOffset);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                   sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   bufferOffset(command.IdxOffset * sizeof(ImDrawIdx)));
}

} // namespace lacquer::viewer
