#pragma once

#include "model/device.hpp"

#include <lacquer/renderer.hpp>

#include <glad/gl.h>

#include <utility>

namespace lacquer::gl {

/// Every driver that has more than one viewport has this many.
inline constexpr int mostViewports = 16;

/// One context's functions, and what it can do.
struct Api : GladGLContext {
    /// Throws Error if the context is below the floor.
    explicit Api(const Loader& loader);
    Api(const Api&) = delete;
    Api& operator=(const Api&) = delete;

    model::Device device;
    std::string name;
    bool es = false;
    bool labels = false;
    bool invalidates = false;
    bool storage = false;
    bool clipControl = false;
    bool binaries = false;
    bool timestamps = false;       ///< macOS has none, and measures only elapsed time.
    bool masksEachBuffer = false;  ///< Each draw buffer has its own colour mask, and its own switch for blending.
    bool blendsEachBuffer = false; ///< Each draw buffer has its own blend function.
    int viewports = 1;
    int uniformAlignment = 1; ///< Of a block's offset in its buffer.
    int storageAlignment = 1;
    bool overtakes = false; ///< llvmpipe 22 copies, dispatches and writes buffers before earlier draws have ended.
    bool batches = false; ///< llvmpipe runs all the draws into one framebuffer together, so they cannot be timed apart.
    bool abandoned = false; ///< The context is gone, so objects are no longer deleted.
    std::size_t objectsCreated = 0;

    [[nodiscard]] GLint integer(GLenum parameter) const;
    void label(GLenum kind, GLuint id, std::string_view text) const;
};

enum class ObjectKind : std::uint8_t { Texture, Framebuffer, Sampler, VertexArray, Query, Buffer, Program };

/// The one owner of a GL object.
class Object {
public:
    Object() = default;
    Object(Api& gl, ObjectKind kind);
    Object(Object&& other) noexcept : gl_(other.gl_), kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(gl_, other.gl_);
        std::swap(kind_, other.kind_);
        std::swap(id_, other.id_);
        return *this;
    }
    ~Object();

    [[nodiscard]] GLuint id() const { return id_; }

private:
    Api* gl_ = nullptr;
    ObjectKind kind_ = ObjectKind::Texture;
    GLuint id_ = 0;
};

/// Names a stretch of calls for debuggers.
class DebugGroup {
public:
    DebugGroup(const Api& gl, std::string_view name);
    DebugGroup(const DebugGroup&) = delete;
    DebugGroup& operator=(const DebugGroup&) = delete;
    ~DebugGroup();

private:
    const Api& gl_;
};

} // namespace lacquer::gl
