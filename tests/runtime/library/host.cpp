#include "host.hpp"

#include "context/context.hpp"
#include "context/program.hpp"

#include <algorithm>

namespace lacquer::testing {
namespace {

constexpr const char* vertexShader = R"(
uniform vec4 area;
uniform float z;
uniform mat4 matrix;
out vec2 place;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    place = corner * 2.0 - 1.0;
    gl_Position = matrix * vec4(mix(area.xy, area.zw, corner), z, 1.0);
})";

constexpr const char* fragmentShader = R"(
uniform vec4 color, alongX, alongY;
uniform sampler2D added;
uniform float weight;
in vec2 place;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
void main() {
    first = color + place.x * alongX + place.y * alongY;
    if (weight > 0.0) first += textureLod(added, place * 0.5 + 0.5, 0.0);
    second = first.bgra;
})";

} // namespace

Pixel pixelAt(int x, int y, Extent size) {
    return {x, y, (static_cast<float>(x) + 0.5F) / static_cast<float>(size.width),
            (static_cast<float>(y) + 0.5F) / static_cast<float>(size.height)};
}

Image pictureOf(Extent size, const Formula& formula) {
    Image picture = Image::blank(size, Format::Rgba32F, Space::Linear);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) picture.set(x, y, formula(pixelAt(x, y, size)));
    return picture;
}

Host::Host() : program_(glCreateProgram()) {
    context::linkProgram(program_, vertexShader, fragmentShader);
    glGenVertexArrays(1, &vertices_);
    glGenFramebuffers(2, framebuffers_.data());
    glGenRenderbuffers(2, renderbuffers_.data());
    glGenSamplers(1, &sampler_);
    glSamplerParameteri(sampler_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

Host::~Host() {
    glUseProgram(0);
    glDeleteProgram(program_);
    glDeleteVertexArrays(1, &vertices_);
    glDeleteFramebuffers(2, framebuffers_.data());
    glDeleteRenderbuffers(2, renderbuffers_.data());
    glDeleteSamplers(1, &sampler_);
    glDeleteTextures(static_cast<GLsizei>(textures_.size()), textures_.data());
}

void Host::allocate(Extent size, GLenum format, int samples) {
    format_ = format;
    size_ = {std::max(size.width, 1), std::max(size.height, 1)};
    for (const std::size_t which : {0U, 1U}) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers_[which]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, which == 0 ? samples : 0, format, size_.width, size_.height);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[which]);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffers_[which]);
    }
}

void Host::soil() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
    glClearBufferfv(GL_COLOR, 0, &stale.x);
}

Image Host::read() const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers_[0]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers_[1]);
    glBlitFramebuffer(0, 0, size_.width, size_.height, 0, 0, size_.width, size_.height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[1]);
    // OpenGL ES reads floats only from a float buffer, and bytes from any other.
    const bool bytes = context::isEs() && format_ != GL_RGBA32F && format_ != GL_RGBA16F;
    Image picture = Image::blank(size_, bytes ? Format::Rgba8 : Format::Rgba32F, Space::Linear);
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, picture.bytes.data());
    return picture;
}

void Host::paint(const Quad& quad) const { paint(quad, {}); }

void Host::paint(const Quad& quad, const Texture& added) const {
    const auto at = [&](const char* name) { return glGetUniformLocation(program_, name); };
    glUseProgram(program_);
    glUniform4fv(at("color"), 1, &quad.color.x);
    glUniform4fv(at("alongX"), 1, &quad.alongX.x);
    glUniform4fv(at("alongY"), 1, &quad.alongY.x);
    glUniform4fv(at("area"), 1, &quad.area.x);
    glUniform1f(at("z"), quad.z);
    glUniformMatrix4fv(at("matrix"), 1, GL_FALSE, &quad.matrix[0].x);
    glUniform1f(at("weight"), added.id != 0 ? 1 : 0);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, added.id);
    glBindSampler(0, sampler_);
    glBindVertexArray(vertices_);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

Texture Host::texture(Extent size, const Formula& formula, Space space, Format format) {
    const bool depth = format == Format::Depth32F;
    std::vector<float> numbers;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const glm::vec4 texel = formula(pixelAt(x, y, size));
            for (int channel = 0; channel < (depth ? 1 : 4); ++channel) numbers.push_back(texel[channel]);
        }
    GLuint id = 0;
    glGenTextures(1, &id);
    glBindTexture(GL_TEXTURE_2D, id);
    glTexImage2D(GL_TEXTURE_2D, 0, depth ? GL_DEPTH_COMPONENT32F : GL_RGBA32F, size.width, size.height, 0,
                 depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, numbers.data());
    textures_.push_back(id);
    return {.id = id, .size = size, .format = format, .space = space};
}

} // namespace lacquer::testing
