#include "painter.hpp"

#include "context/context.hpp"
#include "context/program.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

constexpr const char* triangleShader = R"(
uniform float depth;
uniform bool backFacing;
void main() {
    vec2 corner = 4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    gl_Position = vec4(backFacing ? corner.yx : corner, 2.0 * depth - 1.0, 1.0);
})";

constexpr const char* readerShader = R"(
uniform highp SAMPLER from;
uniform int layer, level;
out vec4 color;
vec3 direction(vec2 p) {
    return vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),
                  vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1))[layer];
}
void main() { color = vec4(FETCH); })";

GLenum bindingOf(const Texture& texture) {
    if (texture.samples > 1) return GL_TEXTURE_2D_MULTISAMPLE;
    return texture.kind == TextureKind::Cube    ? GL_TEXTURE_CUBE_MAP
           : texture.kind == TextureKind::Array ? GL_TEXTURE_2D_ARRAY
                                                : GL_TEXTURE_2D;
}

// Undoes what the host's own callbacks left, and draws into these textures.
void drawInto(GLuint framebuffer, Rect area, GLuint color, GLuint depth) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    glViewport(0, 0, area.width, area.height);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_DITHER);
    const glm::vec4 black{0};
    glClearBufferfv(GL_COLOR, 0, &black.x);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
}

} // namespace

Painter::Painter() {
    context::linkProgram(program_, triangleShader, coatShader);
    glGenVertexArrays(1, &vertices_);
    glGenFramebuffers(1, &framebuffer_);
    glGenSamplers(1, &sampler_);
    glSamplerParameteri(sampler_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    allocate(scratch_);
}

void Painter::paint(const Call& call, Rect viewport, GLuint texture) const {
    const auto at = [&](const char* name) { return glGetUniformLocation(program_, name); };
    glUseProgram(program_);
    glBindVertexArray(vertices_);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(0, sampler_);
    glSamplerParameteri(sampler_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glUniform1i(at("textured"), texture != 0);
    glUniform2i(at("corner"), viewport.x, viewport.y);
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    if (samples > 1) glEnable(GL_SAMPLE_MASK);
    for (const Coat& coat : coatsOf(call)) {
        const glm::vec4 color = coat.color;
        glUniform4fv(at("color"), 1, &color.x);
        glUniform1f(at("depth"), static_cast<float>(coat.depth));
        glUniform1i(at("gaps"), coat.gaps);
        glUniform1i(at("backFacing"), coat.backFacing);
        if (samples > 1) glSampleMaski(0, coat.sampleMask);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

void Painter::allocate(Texture& texture) {
    if (texture.id == 0) glGenTextures(1, &texture.id);
    const auto storage = [&](GLint internal, GLenum layout, GLenum type) {
        glBindTexture(GL_TEXTURE_2D, texture.id);
        glTexImage2D(GL_TEXTURE_2D, 0, internal, texture.size.width, texture.size.height, 0, layout, type, nullptr);
    };
    switch (texture.format) {
    case Format::Rgba8: return storage(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
    case Format::Rgba16F: return storage(GL_RGBA16F, GL_RGBA, GL_FLOAT);
    case Format::Rgba32F: return storage(GL_RGBA32F, GL_RGBA, GL_FLOAT);
    case Format::Depth24Stencil8: return storage(GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
    default: throw std::invalid_argument("the host has no texture of this format");
    }
}

void Painter::paintInto(const Call& call, const Texture& color, const Texture& depth) const {
    const Rect area{0, 0, color.size.width, color.size.height};
    drawInto(framebuffer_, area, color.id, depth.id);
    paint(call, area);
}

GLuint Painter::readerFor(const Texture& texture) {
    const Encoding encoding = factsOf(texture.format).encoding;
    std::string sampler = encoding == Encoding::Unsigned ? "usampler"
                          : encoding == Encoding::Signed ? "isampler"
                                                         : "sampler";
    std::string fetch = "texelFetch(from, ivec2(gl_FragCoord.xy), level)";
    if (texture.kind == TextureKind::Cube) {
        sampler += "Cube";
        fetch = "textureLod(from, direction(2.0 * gl_FragCoord.xy / float(max(textureSize(from, 0).x >> level, 1)) - "
                "1.0), float(level))";
    } else if (texture.kind == TextureKind::Array) {
        sampler += "2DArray";
        fetch = "texelFetch(from, ivec3(gl_FragCoord.xy, layer), level)";
    } else {
        sampler += texture.samples > 1 ? "2DMS" : "2D";
    }
    GLuint& program = readers_[sampler];
    if (program != 0) return program;
    program = glCreateProgram();
    context::linkProgram(program, triangleShader,
                         replaceAll(replaceAll(readerShader, "SAMPLER", sampler), "FETCH", fetch));
    return program;
}

std::vector<glm::vec4> Painter::read(const Texture& texture, int layer, int level, int sample) {
    const Rect area{0, 0, std::max(texture.size.width >> level, 1), std::max(texture.size.height >> level, 1)};
    if (area.width > scratch_.size.width || area.height > scratch_.size.height) {
        scratch_.size = {std::max(area.width, scratch_.size.width), std::max(area.height, scratch_.size.height)};
        allocate(scratch_);
    }
    drawInto(framebuffer_, area, scratch_.id, 0);
    const GLuint program = readerFor(texture);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "layer"), layer);
    glUniform1i(glGetUniformLocation(program, "level"), texture.samples > 1 ? sample : level);
    glBindVertexArray(vertices_);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(bindingOf(texture), texture.id);
    glBindSampler(0, sampler_);
    glSamplerParameteri(sampler_, GL_TEXTURE_MIN_FILTER, texture.levels > 1 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindTexture(bindingOf(texture), 0);
    std::vector<glm::vec4> texels(static_cast<std::size_t>(area.width * area.height));
    glReadPixels(0, 0, area.width, area.height, GL_RGBA, GL_FLOAT, texels.data());
    return texels;
}

} // namespace lacquer::reference
