#include "gl/pool.hpp"

#include "gl/sampling.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::gl {

struct PoolEntry {
    Object object;
    Texture texture;
    const std::uint64_t* frame; // The pool's.
    std::uint64_t used = 0;
    bool leased = false;
};

namespace {

constexpr std::uint64_t idleFrames = 120;

GLenum depthPoint(bool stencil) { return stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT; }

void allocate(const Api& gl, GLenum binding, const TextureDesc& desc) {
    const FormatInfo& format = info(desc.format);
    const auto [width, height] = desc.size;
    const bool deep = desc.kind == TextureKind::Array || desc.kind == TextureKind::Volume;
    if (desc.samples > 1)
        return (gl.es ? gl.TexStorage2DMultisample : gl.TexImage2DMultisample)(binding, desc.samples, format.glInternal,
                                                                               width, height, GL_TRUE);
    if (gl.storage && deep) return gl.TexStorage3D(binding, desc.levels, format.glInternal, width, height, desc.layers);
    if (gl.storage) return gl.TexStorage2D(binding, desc.levels, format.glInternal, width, height);
    const auto internal = static_cast<GLint>(format.glInternal);
    for (int level = 0; level < desc.levels; ++level) {
        const Extent size = levelSize(desc.size, level);
        const int depth = desc.kind == TextureKind::Volume ? std::max(desc.layers >> level, 1) : desc.layers;
        if (deep)
            gl.TexImage3D(binding, level, internal, size.width, size.height, depth, 0, format.glLayout, format.glType,
                          nullptr);
        for (int face = 0; face < desc.layers && !deep; ++face)
            gl.TexImage2D(desc.kind == TextureKind::Cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : binding, level,
                          internal, size.width, size.height, 0, format.glLayout, format.glType, nullptr);
    }
}

// Of the bound texture. Asking glGetError instead would take away an error that the host has yet to read.
bool isAllocated(const Api& gl, GLenum binding) {
    GLint found = 0;
    if (gl.es && !gl.ES_VERSION_3_1)
        gl.GetTexParameteriv(binding, GL_TEXTURE_IMMUTABLE_FORMAT, &found);
    else
        gl.GetTexLevelParameteriv(binding == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_NEGATIVE_Z : binding, 0,
                                  GL_TEXTURE_WIDTH, &found);
    return found != 0;
}

Object createBuffer(Api& gl, State& state, std::size_t bytes, std::string_view label) {
    Object buffer(gl, ObjectKind::Buffer);
    state.bindBuffer(GL_COPY_WRITE_BUFFER, buffer.id());
    gl.BufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_DRAW);
    gl.label(GL_BUFFER, buffer.id(), label);
    return buffer;
}

// Of the framebuffer that is bound for drawing. Before OpenGL 4.1, it is incomplete even for drawing if its read
// buffer names an attachment that it lacks.
void chooseBuffers(const Api& gl, GLuint framebuffer, std::span<const GLenum> buffers) {
    gl.DrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    gl.ReadBuffer(buffers[0]);
}

} // namespace

Texture textureOf(GLuint id, const TextureDesc& desc, Space space) {
    return {id, desc.size, desc.format, space, desc.kind, desc.layers, desc.levels, desc.samples};
}

Object createTexture(Api& gl, State& state, const TextureDesc& desc, std::string_view label) {
    const FormatInfo& format = info(desc.format);
    const GLenum binding = bindingOf(desc.kind, desc.samples);
    Object texture(gl, ObjectKind::Texture);
    state.plainPixelStore();
    state.bindTexture(0, binding, texture.id(), 0);
    allocate(gl, binding, desc);
    if (!isAllocated(gl, binding))
        throw Error(Error::Cause::System, "the device has no memory for " + quote(label) + ", " + sizeText(desc.size) +
                                              " in " + std::string(format.name));
    gl.label(GL_TEXTURE, texture.id(), label);
    if (desc.samples > 1) return texture;
    gl.TexParameteri(binding, GL_TEXTURE_MAX_LEVEL, desc.levels - 1);
    for (const auto& [parameter, value] : samplingParameters({}, textureOf(texture.id(), desc)))
        gl.TexParameteri(binding, parameter, value);
    return texture;
}

Attachments Attachments::of(const Texture& texture) {
    Attachments attachments;
    attachments.add(texture);
    return attachments;
}

void Attachments::add(const Texture& texture, std::size_t color) {
    const FormatInfo& format = info(texture.format);
    (format.isDepth() ? depth : colors[color]) = texture.id;
    stencil |= format.hasStencil();
    multisampled = texture.samples > 1;
}

Pool::Lease::~Lease() {
    if (!entry_) return;
    entry_->leased = false;
    entry_->used = *entry_->frame;
}

const Texture& Pool::Lease::texture() const { return entry_->texture; }

Pool::Pool(Api& gl, State& state) : gl_(gl), state_(state) {}

Pool::~Pool() = default;

// Always the first that is free, so that each frame pairs the same textures, and finds their framebuffers.
Pool::Lease Pool::acquire(const TextureDesc& desc, std::string_view label) {
    Lease lease;
    if (const auto same = textures_.find(desc.key()); same != textures_.end())
        if (const auto entry = std::ranges::find(same->second, false, &PoolEntry::leased); entry != same->second.end())
            lease.entry_ = &*entry;
    if (!lease) {
        if (bytes_ + desc.bytes() > limit_) trim(frame_ + 1);
        if (bytes_ + desc.bytes() > limit_)
            throw Error(Error::Cause::InvalidFile, "with " + quote(label) + ", textures would take " +
                                                       megabytes(bytes_ + desc.bytes()) + "; the limit is " +
                                                       megabytes(limit_));
        const bool isBuffer = desc.kind == TextureKind::Buffer;
        Object object =
            isBuffer ? createBuffer(gl_, state_, desc.bytes(), label) : createTexture(gl_, state_, desc, label);
        const Texture texture = textureOf(object.id(), desc);
        if (!isBuffer) forget(texture.id); // A host may have had the name, and been read through a framebuffer.
        lease.entry_ = &textures_[desc.key()].emplace_back(PoolEntry{std::move(object), texture, &frame_});
        bytes_ += desc.bytes();
    }
    lease.entry_->leased = true;
    return lease;
}

void Pool::attach(const Attachments& attachments) const {
    const GLenum binding = attachments.multisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    for (GLenum color = 0; color < attachments.colors.size() && attachments.colors[color] != 0; ++color)
        gl_.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + color, binding, attachments.colors[color],
                                 0);
    if (attachments.depth != 0)
        gl_.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, depthPoint(attachments.stencil), binding, attachments.depth, 0);
}

GLuint Pool::framebuffer(const Attachments& attachments, Owner owner) {
    const auto [entry, fresh] = framebuffers_.try_emplace(attachments);
    Framebuffer& held = entry->second;
    if (fresh) held.object = Object(gl_, ObjectKind::Framebuffer);
    if (fresh || owner == Owner::Host) {
        state_.bindFramebuffer(held.object.id());
        attach(attachments);
    }
    held.used = frame_;
    if (!fresh) return held.object.id();

    std::array<GLenum, model::mostDrawBuffers> buffers{GL_NONE};
    GLsizei count = 0;
    for (; count < model::mostDrawBuffers && attachments.colors[count] != 0; ++count)
        buffers[count] = GL_COLOR_ATTACHMENT0 + count;
    chooseBuffers(gl_, held.object.id(), std::span(buffers).first(std::max(count, 1)));
    gl_.label(GL_FRAMEBUFFER, held.object.id(), "lacquer pool");
    if (gl_.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return held.object.id();
    framebuffers_.erase(entry);
    state_.forget();
    throw Error(Error::Cause::System, "the device cannot draw into this combination of textures");
}

void Pool::forget(GLuint texture) {
    if (std::erase_if(framebuffers_, [&](const auto& entry) { return entry.first.has(texture); }) > 0) state_.forget();
}

void Pool::bindPart(const Texture& texture, Part part) {
    const auto [level, layer] = part;
    const FormatInfo& format = info(texture.format);
    const GLenum point = format.isDepth() ? depthPoint(format.hasStencil()) : GL_COLOR_ATTACHMENT0;
    const GLenum buffer = format.isDepth() ? GL_NONE : GL_COLOR_ATTACHMENT0;
    const bool fresh = partFramebuffer_.id() == 0;
    if (fresh) partFramebuffer_ = Object(gl_, ObjectKind::Framebuffer);
    state_.bindFramebuffer(partFramebuffer_.id());
    if (fresh) gl_.label(GL_FRAMEBUFFER, partFramebuffer_.id(), "lacquer levels and layers");
    for (const GLenum other : {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT})
        gl_.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, other, GL_TEXTURE_2D, 0, 0);
    if (texture.kind == TextureKind::Array || texture.kind == TextureKind::Volume)
        gl_.FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, texture.id, level, layer);
    else
        gl_.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point,
                                 texture.kind == TextureKind::Cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer
                                                                   : GL_TEXTURE_2D,
                                 texture.id, level);
    chooseBuffers(gl_, partFramebuffer_.id(), std::array{buffer});
}

GLuint Pool::sampler(const SamplerDesc& desc) {
    const auto& [sampling, mipmaps, shadowTest] = desc;
    const auto [entry, fresh] = samplers_.try_emplace(desc.key());
    if (!fresh) return entry->second.id();
    const GLuint id = (entry->second = Object(gl_, ObjectKind::Sampler)).id();
    for (const auto& [parameter, value] : samplingParameters(sampling, mipmaps))
        gl_.SamplerParameteri(id, parameter, value);
    if (shadowTest) {
        gl_.SamplerParameteri(id, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        gl_.SamplerParameteri(id, GL_TEXTURE_COMPARE_FUNC, static_cast<GLint>(glEnum(*shadowTest)));
    }
    return id;
}

void Pool::trim(std::uint64_t usedBefore) {
    std::vector<GLuint> freed;
    for (auto& [key, same] : textures_)
        same.remove_if([&](const PoolEntry& entry) {
            if (entry.leased || entry.used >= usedBefore) return false;
            bytes_ -= TextureDesc::of(entry.texture).bytes();
            if (entry.texture.kind != TextureKind::Buffer) freed.push_back(entry.texture.id);
            return true;
        });
    std::erase_if(textures_, [](const auto& same) { return same.second.empty(); });
    const std::size_t count = std::erase_if(framebuffers_, [&](const auto& entry) {
        return entry.second.used + idleFrames < frame_ ||
               std::ranges::any_of(freed, [&](GLuint texture) { return entry.first.has(texture); });
    });
    if (freed.empty() && count == 0) return;
    if (!freed.empty()) partFramebuffer_ = {}; // What it had attached would stay alive.
    state_.forget();
}

void Pool::endFrame(bool now) {
    trim(now ? frame_ : frame_ - std::min(frame_, idleFrames));
    ++frame_;
}

void Pool::addTo(Stats& stats) const {
    stats.textureBytes += bytes_;
    stats.framebuffers += framebuffers_.size();
    for (const auto& [key, same] : textures_) stats.textures += same.size();
}

} // namespace lacquer::gl
