#include "particles/gl.hpp"

namespace lacquer::particles {

Gl::Gl(const Loader& loader) {
    const auto find = [&](const char* name) {
        const Loader::Address address = loader.load ? loader.load(name) : nullptr;
        if (address == nullptr) throw Error(Error::Cause::System, std::string("the GL loader does not give ") + name);
        return address;
    };
#define LACQUER_LOAD(name) name = reinterpret_cast<decltype(name)>(find("gl" #name));
    LACQUER_PARTICLE_FUNCTIONS(LACQUER_LOAD)
#undef LACQUER_LOAD
    const auto* version = reinterpret_cast<const char*>(GetString(GL_VERSION));
    if (version == nullptr) throw Error(Error::Cause::System, "no GL context is current");
    isEs = std::string_view(version).starts_with("OpenGL ES");
}

GLint Gl::integer(GLenum parameter) const {
    GLint value = 0;
    GetIntegerv(parameter, &value);
    return value;
}

void Gl::bindTexture(int unit, GLuint texture) const {
    ActiveTexture(GL_TEXTURE0 + unit);
    BindTexture(GL_TEXTURE_2D, texture);
    BindSampler(unit, 0);
}

void Gl::setSampling(GLint shrinking, GLint enlarging, GLint wrap) const {
    TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, shrinking);
    TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, enlarging);
    TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
}

GlObject::GlObject(const Gl& gl, Kind kind) : gl_(gl), kind_(kind) {
    switch (kind_) {
    case Kind::Buffer: gl_.GenBuffers(1, &id_); break;
    case Kind::VertexArray: gl_.GenVertexArrays(1, &id_); break;
    case Kind::Texture: gl_.GenTextures(1, &id_); break;
    case Kind::Framebuffer: gl_.GenFramebuffers(1, &id_); break;
    case Kind::Program: id_ = gl_.CreateProgram(); break;
    }
}

GlObject::~GlObject() {
    if (id_ == 0 || gl_.abandoned) return;
    switch (kind_) {
    case Kind::Buffer: gl_.DeleteBuffers(1, &id_); break;
    case Kind::VertexArray: gl_.DeleteVertexArrays(1, &id_); break;
    case Kind::Texture: gl_.DeleteTextures(1, &id_); break;
    case Kind::Framebuffer: gl_.DeleteFramebuffers(1, &id_); break;
    case Kind::Program: gl_.DeleteProgram(id_); break;
    }
}

PlainUnpacking::PlainUnpacking(const Gl& gl) : gl_(gl), buffer_(gl.integer(GL_PIXEL_UNPACK_BUFFER_BINDING)) {
    if (buffer_ != 0) gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (std::size_t at = 0; at < settings.size(); ++at) {
        values_[at] = gl_.integer(settings[at]);
        if (values_[at] != 0) gl_.PixelStorei(settings[at], 0);
    }
}

PlainUnpacking::~PlainUnpacking() {
    if (buffer_ != 0) gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
    for (std::size_t at = 0; at < settings.size(); ++at)
        if (values_[at] != 0) gl_.PixelStorei(settings[at], values_[at]);
}

} // namespace lacquer::particles
