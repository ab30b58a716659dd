#pragma once

#include "base/texture_desc.hpp"
#include "gl/state.hpp"

#include <algorithm>
#include <list>

namespace lacquer::gl {

struct PoolEntry;

/// Whose a texture is. A host may delete its own, and give the name to another.
enum class Owner : std::uint8_t { Pool, Host };

/// One 2D part of a texture.
struct Part {
    int level = 0;
    int layer = 0;
};

struct SamplerDesc {
    Sampling sampling{};
    bool mipmaps = false;
    std::optional<Compare> shadowTest{};

    [[nodiscard]] auto key() const {
        return std::tuple(sampling.filter, sampling.wrapX, sampling.wrapY, mipmaps, shadowTest);
    }
};

/// What a framebuffer has attached.
struct Attachments {
    std::array<GLuint, model::mostDrawBuffers> colors{};
    GLuint depth = 0;
    bool stencil = false;
    bool multisampled = false;
    auto operator<=>(const Attachments&) const = default;

    [[nodiscard]] bool has(GLuint texture) const { return depth == texture || std::ranges::count(colors, texture) > 0; }

    [[nodiscard]] static Attachments of(const Texture& texture);
    void add(const Texture& texture, std::size_t color = 0);
};

/// Textures and buffers by description, and the framebuffers and samplers that go with them. Once a frame has run, the
/// same frame again makes no GL object and allocates nothing.
class Pool {
public:
    /// A texture, until this is destroyed. Its contents are undefined at first.
    class Lease {
    public:
        Lease() = default;
        Lease(Lease&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
        Lease& operator=(Lease&& other) noexcept {
            std::swap(entry_, other.entry_);
            return *this;
        }
        ~Lease();

        explicit operator bool() const { return entry_ != nullptr; }
        [[nodiscard]] const Texture& texture() const;

    private:
        friend class Pool;
        PoolEntry* entry_ = nullptr;
    };

    Pool(Api& gl, State& state);
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool();

    /// Throws Error past the limit, or if the device has no room.
    [[nodiscard]] Lease acquire(const TextureDesc& desc, std::string_view label);
    /// A host's texture is attached anew each time.
    GLuint framebuffer(const Attachments& attachments, Owner owner = Owner::Pool);
    /// Drops the framebuffers that have a texture of this name.
    void forget(GLuint texture);
    /// Binds, for drawing and reading, one level and layer of a texture.
    void bindPart(const Texture& texture, Part part);
    [[nodiscard]] GLuint sampler(const SamplerDesc& desc);

    /// Frees what has long been idle or, if `now`, all that this frame did not use.
    void endFrame(bool now);
    void setLimit(std::size_t bytes) { limit_ = bytes; }
    void addTo(Stats& stats) const;

private:
    struct Framebuffer {
        Object object;
        std::uint64_t used = 0;
    };

    void trim(std::uint64_t usedBefore);
    void attach(const Attachments& attachments) const;

    Api& gl_;
    State& state_;
    std::map<decltype(TextureDesc{}.key()), std::list<PoolEntry>> textures_;
    std::map<Attachments, Framebuffer> framebuffers_;
    std::map<decltype(SamplerDesc{}.key()), Object> samplers_;
    Object partFramebuffer_;
    std::size_t bytes_ = 0;
    std::size_t limit_ = 0;
    std::uint64_t frame_ = 1;
};

/// A new texture, bound on unit 0, with linear filtering where its format allows. Throws Error if there is no room.
[[nodiscard]] Object createTexture(Api& gl, State& state, const TextureDesc& desc, std::string_view label);
[[nodiscard]] Texture textureOf(GLuint id, const TextureDesc& desc, Space space = Space::Data);

} // namespace lacquer::gl
