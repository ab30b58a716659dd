#include "render/gpu.hpp"

#include "plan/lower/builder.hpp"
#include "shader/numbers.hpp"

#include <lacquer/detail/text.hpp>

#include <glm/common.hpp>

#include <cstring>

namespace lacquer::render {
namespace {

GLbitfield aspects(Format format) {
    if (!info(format).isDepth()) return GL_COLOR_BUFFER_BIT;
    return GL_DEPTH_BUFFER_BIT | (info(format).hasStencil() ? GL_STENCIL_BUFFER_BIT : 0);
}

// Copies a texture to one that every device can read back: ES cannot read depth, and none can read samples.
Texture readable(Gpu& gpu, const Texture& texture, gl::Pool::Lease& lease) {
    const FormatInfo& format = info(texture.format);
    if (!format.isDepth() && texture.samples == 1) return texture;
    using shader::Source;
    const Format into = format.isInteger() ? texture.format : Format::Rgba32F;
    const shader::ProgramSpec spec{
        .textures = {{plan::samplerFor(TextureDesc::of(texture)),
                      format.isDepth() || format.isInteger() ? 1 : texture.samples}},
        .units = {{.op = shader::UnitSpec::Op::Copy, .sources = {{Source::Kind::Fetched}}, .results = {{into}}}},
        .outputs = {{Source::Kind::Result}}};
    const std::shared_ptr<gl::Program> program = gpu.programs.get(spec, "read back", {});
    lease = gpu.pool.acquire({texture.size, into}, "read back");
    gpu.drawInto(lease.texture());
    gpu.state.apply({.viewport = {0, 0, texture.size.width, texture.size.height}});
    gpu.state.useProgram(program->id());
    program->set(shader::PassUniform::Origin, {});
    program->set(shader::PassUniform::Quad, std::array{0.0, 0.0, 1.0 * texture.size.width, 1.0 * texture.size.height});
    gpu.state.bindTexture(0, gl::bindingOf(texture.kind, texture.samples), texture.id,
                          gpu.pool.sampler({.sampling = {Filter::Nearest}}));
    gpu.gl.DrawArrays(GL_TRIANGLES, 0, 3);
    return lease.texture();
}

template <class Whole>
void toFloats(std::vector<std::byte>& bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(float)) {
        Whole whole = 0;
        std::memcpy(&whole, &bytes[at], sizeof whole);
        const auto number = static_cast<float>(whole);
        std::memcpy(&bytes[at], &number, sizeof number);
    }
}

} // namespace

// Into the texture that is bound.
void Gpu::uploadLevel(const Image& given, Format format, int level) {
    const bool widens = given.format != Format::Rgba32F && info(format).kind == FormatKind::Float;
    const Image widened = widens ? given.converted(Format::Rgba32F, given.space) : Image{};
    const Image& image = widens ? widened : given;
    const auto [width, height] = image.size;
    const FormatInfo& layout = info(image.format);
    if (image.kind == TextureKind::Volume)
        gl.TexSubImage3D(GL_TEXTURE_3D, level, 0, 0, 0, width, height, image.depth, layout.glLayout, layout.glType,
                         image.bytes.data());
    else
        gl.TexSubImage2D(GL_TEXTURE_2D, level, 0, 0, width, height, layout.glLayout, layout.glType, image.bytes.data());
}

std::pair<gl::Object, Texture> Gpu::upload(const Image& image, Format wanted, int levels, std::string_view label,
                                           std::span<const Image> mipmaps) {
    if (image.size.empty() ||
        image.bytes.size() != TextureDesc{image.size, image.format, 1, image.kind, image.depth}.bytes())
        throw Error(Error::Cause::BadRequest, "the image's bytes do not match its size of " + sizeText(image.size));
    const TextureDesc desc{image.size, gl.device.filterable(wanted), 1, image.kind, image.depth, levels};
    gl::Object object = gl::createTexture(gl, state, desc, label);
    uploadLevel(image, desc.format, 0);
    for (int level = 1; level <= std::ssize(mipmaps); ++level) uploadLevel(mipmaps[level - 1], desc.format, level);
    if (desc.levels > 1 && mipmaps.empty()) gl.GenerateMipmap(gl::bindingOf(image.kind, 1));
    const Texture texture = gl::textureOf(object.id(), desc, image.space);
    return {std::move(object), texture};
}

Texture Gpu::textureFor(const std::shared_ptr<const model::Picture>& picture, std::string_view label) {
    Uploaded& entry = pictures_[picture.get()];
    if (entry.picture.expired())
        entry = {picture, upload(picture->image, picture->format, picture->levels, label, picture->mipmaps)};
    return entry.texture.second;
}

Image Gpu::read(const Texture& texture) {
    if (texture.id == 0 || texture.kind != TextureKind::Flat || texture.size.empty())
        throw Error(Error::Cause::BadRequest, "only a 2D texture that has been drawn can be read");
    finishDispatches();
    gl::Pool::Lease lease;
    const Texture source = readable(*this, texture, lease);
    const FormatInfo& format = info(source.format);
    Format as = Format::Rgba32F;
    if (format.isNormalized()) as = format.bits == 8 ? Format::Rgba8 : Format::Rgba16;
    Image image = Image::blank(source.size, as, format.kind == FormatKind::Srgb ? Space::Srgb : texture.space);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, pool.framebuffer(gl::Attachments::of(source), gl::Owner::Host));
    state.apply({.srgb = false});
    state.plainPixelStore();
    const GLenum type = format.kind == FormatKind::Uint  ? GL_UNSIGNED_INT
                        : format.kind == FormatKind::Int ? GL_INT
                                                         : info(as).glType;
    const bool packed = gl.es && source.format == Format::Rgb10A2;
    gl.ReadPixels(0, 0, source.size.width, source.size.height, format.isInteger() ? GL_RGBA_INTEGER : GL_RGBA,
                  packed ? format.glType : type, image.bytes.data());
    if (format.kind == FormatKind::Uint) toFloats<std::uint32_t>(image.bytes);
    if (format.kind == FormatKind::Int) toFloats<std::int32_t>(image.bytes);
    // Backward, as each pixel grows in place.
    for (int at = packed ? source.size.width * source.size.height : 0; at-- > 0;) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &image.bytes[sizeof bits * at], sizeof bits);
        image.set(at % source.size.width, at / source.size.width,
                  glm::vec4(bits & 1023U, bits >> 10 & 1023U, bits >> 20 & 1023U, (bits >> 30) * 341) / 1023.0F);
    }
    return image;
}

void Gpu::clear(gl::DrawState area, int index, Format format, const std::array<double, 4>& value) {
    const FormatInfo& row = info(format);
    area.depthWrite = true;
    state.useProgram(0); // NVIDIA checks the samplers of the program in use even for a clear.
    state.apply(area);
    const glm::dvec4 given(value[0], value[1], value[2], value[3]);
    if (row.isDepth()) {
        const auto depth = static_cast<float>(value[0]);
        const auto stencil = static_cast<GLint>(value[1]);
        if (depth >= 0 && stencil >= 0 && row.hasStencil())
            gl.ClearBufferfi(GL_DEPTH_STENCIL, 0, depth, stencil);
        else if (depth >= 0)
            gl.ClearBufferfv(GL_DEPTH, 0, &depth);
        else if (stencil >= 0 && row.hasStencil())
            gl.ClearBufferiv(GL_STENCIL, 0, &stencil);
    } else if (row.kind == FormatKind::Uint) {
        const glm::uvec4 color(glm::clamp(given, 0.0, 4294967295.0));
        gl.ClearBufferuiv(GL_COLOR, index, &color.x);
    } else if (row.kind == FormatKind::Int) {
        const glm::ivec4 color(glm::clamp(given, -2147483648.0, 2147483647.0));
        gl.ClearBufferiv(GL_COLOR, index, &color.x);
    } else {
        const glm::vec4 color(given);
        gl.ClearBufferfv(GL_COLOR, index, &color.x);
    }
}

void Gpu::fill(const Texture& texture, const std::array<double, 4>& value) {
    finishDispatches();
    if (texture.kind == TextureKind::Buffer) {
        if (gl.overtakes) gl.Finish();
        const std::uint32_t word = shader::bitsOf(value[0], shader::Scalar::Uint);
        state.bindBuffer(GL_COPY_WRITE_BUFFER, texture.id);
        return gl.ClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
    }
    for (int layer = 0; layer < texture.layers; ++layer) {
        if (texture.kind == TextureKind::Flat)
            drawInto(texture);
        else
            pool.bindPart(texture, {.layer = layer});
        clear({}, 0, texture.format, value);
    }
}

void Gpu::blank(const Texture& texture, bool reversedDepth) {
    fill(texture, {info(texture.format).isDepth() && !reversedDepth ? 1.0 : 0.0});
}

void Gpu::write(const Texture& buffer, std::span<const std::uint32_t> words) {
    if (gl.overtakes) gl.Finish();
    state.bindBuffer(GL_COPY_WRITE_BUFFER, buffer.id);
    gl.BufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(words.size_bytes()), words.data());
}

void Gpu::copyLayers(const Texture& from, int firstLayer, const Texture& into) {
    if (gl.overtakes) gl.Finish();
    gl.CopyImageSubData(from.id, gl::bindingOf(from.kind, 1), 0, 0, 0, firstLayer, into.id, gl::bindingOf(into.kind, 1),
                        0, 0, 0, 0, from.size.width, from.size.height, into.layers);
}

void Gpu::drawInto(const Texture& texture) { state.bindFramebuffer(pool.framebuffer(gl::Attachments::of(texture))); }

void Gpu::blit(const Texture& from, gl::Owner owner, const Texture& into, std::optional<gl::Part> part) {
    finishDispatches();
    const auto [width, height] = from.size;
    if (from.kind == TextureKind::Buffer) {
        state.bindBuffer(GL_COPY_READ_BUFFER, from.id);
        state.bindBuffer(GL_COPY_WRITE_BUFFER, into.id);
        return gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                                    static_cast<GLsizeiptr>(TextureDesc::of(from).bytes()));
    }
    if (from.kind != TextureKind::Flat) return copyLayers(from, 0, into);
    if (gl.overtakes) gl.Finish();
    // ES cannot blit into samples.
    if (gl.es && into.samples > 1)
        return gl.CopyImageSubData(from.id, GL_TEXTURE_2D_MULTISAMPLE, 0, 0, 0, 0, into.id, GL_TEXTURE_2D_MULTISAMPLE,
                                   0, 0, 0, 0, width, height, 1);
    const GLuint source = pool.framebuffer(gl::Attachments::of(from), owner);
    if (part)
        pool.bindPart(into, *part);
    else
        drawInto(into);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, source);
    state.apply({.depthWrite = true});
    gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, aspects(from.format), GL_NEAREST);
}

void Gpu::makeMipmaps(const Texture& texture) {
    finishDispatches();
    if (gl.overtakes) gl.Finish();
    const GLenum binding = gl::bindingOf(texture.kind, 1);
    state.apply({}); // sRGB encoding is on, whatever the last pass left.
    state.bindTexture(0, binding, texture.id, 0);
    gl.GenerateMipmap(binding);
}

void Gpu::finishDispatches() {
    if (std::exchange(dispatched, false))
        gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                         GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                         (std::exchange(wroteBuffers, false) ? GL_ALL_BARRIER_BITS : 0));
}

void Gpu::endFrame(bool trimNow) {
    pool.endFrame(trimNow);
    std::erase_if(pictures_, [](const auto& entry) { return entry.second.picture.expired(); });
}

} // namespace lacquer::render
