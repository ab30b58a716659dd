#pragma once

#include "particles/gl.hpp"

#include <cstring>

namespace lacquer::particles {

/// The structs that vertex shaders read, one after another in a texture. OpenGL ES 3.0 has no buffer that is as large.
class Records {
public:
    explicit Records(const Gl& gl) : gl_(gl), texture_(gl, GlObject::Kind::Texture) {}

    /// Starts afresh, with room for so many bytes.
    void clear(std::size_t mostBytes) {
        texels_.clear();
        texels_.reserve(mostBytes / sizeof(Texel) + width);
    }

    /// Gives the number of the texel at which they start.
    template <class Items>
    int add(const Items& items) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
        const std::size_t first = texels_.size();
        texels_.resize(first + (bytes.size() + sizeof(Texel) - 1) / sizeof(Texel));
        if (!bytes.empty()) std::memcpy(&texels_[first], bytes.data(), bytes.size());
        return static_cast<int>(first);
    }

    /// Hands them to GL, and binds them to that unit.
    void upload(int unit) {
        const int rows = (static_cast<int>(texels_.size()) + width - 1) / width;
        const int columns = std::min(static_cast<int>(texels_.size()), width);
        texels_.resize(static_cast<std::size_t>(rows) * columns);
        gl_.bindTexture(unit, texture_.id());
        const PlainUnpacking unpacking(gl_);
        if (rows > height_) {
            const int highest = gl_.integer(GL_MAX_TEXTURE_SIZE);
            if (rows > highest)
                throw Error(Error::Cause::System, "the device's textures are too small for these effects");
            height_ = std::min(2 * rows, highest);
            gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, width, height_, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, nullptr);
            gl_.setSampling(GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE);
        }
        gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, columns, rows, GL_RGBA_INTEGER, GL_UNSIGNED_INT, texels_.data());
    }

private:
    using Texel = std::array<std::uint32_t, 4>;
    static constexpr int width = 2048; ///< As in vertex.glsl.

    const Gl& gl_;
    GlObject texture_;
    int height_ = 0;
    std::vector<Texel> texels_;
};

} // namespace lacquer::particles
