#pragma once

#include "gl/pool.hpp"
#include "gl/programs.hpp"
#include "model/library.hpp"

namespace lacquer::render {

/// The GL objects of one context.
class Gpu {
public:
    Gpu(const Loader& loader, DiskCache cache, shader::Translator translator)
        : gl(loader), state(gl), pool(gl, state), programs(gl, state, std::move(cache), std::move(translator)) {}

    gl::Api gl;
    gl::State state;
    gl::Pool pool;
    gl::Programs programs;

    /// Of a picture that a plan reads; uploaded the first time, and freed with the picture.
    [[nodiscard]] Texture textureFor(const std::shared_ptr<const model::Picture>& picture, std::string_view label);
    /// Without `mipmaps`, the driver makes any further levels.
    [[nodiscard]] std::pair<gl::Object, Texture> upload(const Image& image, Format wanted, int levels,
                                                        std::string_view label, std::span<const Image> mipmaps = {});
    [[nodiscard]] Image read(const Texture& texture);

    /// Sets level 0 of every layer, as `clear` does. Each word of a buffer gets the first number.
    void fill(const Texture& texture, const std::array<double, 4>& value);
    /// The same with transparent black, or the far plane.
    void blank(const Texture& texture, bool reversedDepth = false);
    /// Clears attachment `index` of the bound framebuffer, within the scissor of `area`. For depth, `value` is the
    /// depth and the stencil, each below 0 to leave it.
    void clear(gl::DrawState area, int index, Format format, const std::array<double, 4>& value);
    /// Binds a framebuffer with that one attachment, for drawing.
    void drawInto(const Texture& texture);
    void write(const Texture& buffer, std::span<const std::uint32_t> words);
    /// Level 0 of the layers from `firstLayer` on, as many as `into` has. It needs OpenGL 4.3, as the compute steps do
    /// that write such textures.
    void copyLayers(const Texture& from, int firstLayer, const Texture& into);
    /// All of a texture or a buffer, with its samples, into one like it; or a 2D texture into a part of another.
    void blit(const Texture& from, gl::Owner owner, const Texture& into, std::optional<gl::Part> part = {});
    /// Has the driver fill every level from level 0.
    void makeMipmaps(const Texture& texture);
    /// Makes what dispatches wrote visible, if any have run since the last time.
    void finishDispatches();
    void endFrame(bool trimNow);

    bool dispatched = false;
    bool wroteBuffers = false; ///< One of those did. A host may then use the buffer in any way.

private:
    void uploadLevel(const Image& given, Format format, int level);

    struct Uploaded {
        std::weak_ptr<const model::Picture> picture;
        std::pair<gl::Object, Texture> texture;
    };
    std::map<const model::Picture*, Uploaded> pictures_;
};

} // namespace lacquer::render
