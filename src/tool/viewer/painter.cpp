#include "viewer/painter.hpp"

#include "context/program.hpp"

#include <glad/gl.h>

#include <cmath>

namespace lacquer::viewer {
namespace {

constexpr const char* vertexShader = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }
)";

constexpr const char* copyShader = R"(
uniform highp SAMPLER source;
uniform ivec2 size;
out vec4 color;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), texels = textureSize(source, 0);
    ivec2 first = pixel * texels / size, end = max((pixel + 1) * texels / size, first + 1);
    float weight = 1.0 / float((end.x - first.x) * (end.y - first.y));
    color = vec4(0.0);
    for (int y = first.y; y < end.y; ++y)
        for (int x = first.x; x < end.x; ++x) color += weight * vec4(texelFetch(source, ivec2(x, y), 0));
}
)";

// NaN is found by its bits, since drivers may fold isnan away.
constexpr const char* showShader = R"(
uniform highp sampler2D source;
uniform int channels; // As the enum Channels.
uniform int space;    // As the enum Space.
uniform float gain;
uniform vec2 range;
out vec4 color;
vec3 encode(vec3 c) { return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))); }
vec3 decode(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 value = texelFetch(source, pixel, 0);
    uvec4 bits = floatBitsToUint(value) & 0x7fffffffu;
    vec3 shown = channels >= 1 && channels <= 4 ? vec3(value[channels - 1]) : value.rgb;
    shown = max((shown - range.x) / (range.y - range.x), 0.0);
    if (space == 1) shown = decode(shown);
    shown = min(shown * gain, 1.0);
    if (space != 2) shown = encode(shown);
    if (channels == 5) shown = mix(vec3(((pixel.x ^ pixel.y) & 8) == 0 ? 0.4 : 0.6), shown, clamp(value.a, 0.0, 1.0));
    if (any(equal(bits, uvec4(0x7f800000u)))) shown = vec3(0.0, 1.0, 1.0);
    if (any(greaterThan(bits, uvec4(0x7f800000u)))) shown = vec3(1.0, 0.0, 1.0);
    color = vec4(shown, 1.0);
}
)";

GLuint link(const std::string& fragmentShader) {
    const GLuint program = glCreateProgram();
    context::linkProgram(program, vertexShader, fragmentShader);
    return program;
}

GLenum numberType(Format format) { return format == Format::Rgba8 ? GL_UNSIGNED_BYTE : GL_FLOAT; }

} // namespace

bool isDepth(Format format) { return formatName(format).starts_with("depth"); }

bool hasOneChannel(Format format) { return formatName(format).find('g') == std::string_view::npos; }

Surface::~Surface() {
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteTextures(1, &texture_);
}

void Surface::bind(Extent size) {
    if (texture_ == 0) {
        glGenTextures(1, &texture_);
        glGenFramebuffers(1, &framebuffer_);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    if (size == size_) return;
    size_ = size;
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, format_ == Format::Rgba8 ? GL_RGBA8 : GL_RGBA32F, size.width, size.height, 0,
                 GL_RGBA, numberType(format_), nullptr);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
}

Image Surface::read(Rect area) const {
    Image image = Image::blank(area.size(), format_, Space::Data);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, numberType(format_), image.bytes.data());
    return image;
}

Painter::Painter() : show_(link(showShader)) {
    const std::array samplers{"sampler2D", "usampler2D", "isampler2D"};
    for (std::size_t kind = 0; kind < copies_.size(); ++kind)
        copies_[kind] = link(std::string("#define SAMPLER ") + samplers[kind] + copyShader);
    glGenVertexArrays(1, &vertices_);
    glGenSamplers(1, &sampler_);
    glSamplerParameteri(sampler_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

Painter::~Painter() {
    for (const GLuint program : copies_) glDeleteProgram(program);
    glDeleteProgram(show_);
    glDeleteVertexArrays(1, &vertices_);
    glDeleteSamplers(1, &sampler_);
}

void Painter::copy(const Texture& source, Surface& into, Extent size) {
    const std::string_view format = formatName(source.format);
    const GLuint program = copies_[format.ends_with("ui") ? 1 : format.ends_with('i') ? 2 : 0];
    glUseProgram(program);
    glUniform2i(glGetUniformLocation(program, "size"), size.width, size.height);
    draw(source, into, size);
}

void Painter::show(const Texture& floats, const Texture& original, const Look& look, Range range, Surface& into) {
    const bool depth = isDepth(original.format);
    const bool stretched = (look.stretch || depth) && range.high > range.low;
    const Space space = depth || look.channels == Channels::Alpha ? Space::Data : original.space;
    const bool grey = depth || (look.channels == Channels::Rgb && hasOneChannel(original.format));
    glUseProgram(show_);
    glUniform1i(glGetUniformLocation(show_, "channels"), static_cast<int>(grey ? Channels::Red : look.channels));
    glUniform1i(glGetUniformLocation(show_, "space"), static_cast<int>(space));
    glUniform1f(glGetUniformLocation(show_, "gain"), static_cast<float>(std::exp2(look.exposureStops)));
    glUniform2f(glGetUniformLocation(show_, "range"), stretched ? range.low : 0, stretched ? range.high : 1);
    draw(floats, into, floats.size);
}

void Painter::draw(const Texture& source, Surface& into, Extent size) const {
    glActiveTexture(GL_TEXTURE0);
    into.bind(size);
    glViewport(0, 0, size.width, size.height);
    for (const GLenum test : {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_SCISSOR_TEST, GL_STENCIL_TEST}) glDisable(test);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBindTexture(GL_TEXTURE_2D, source.id);
    glBindSampler(0, sampler_);
    glBindVertexArray(vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindSampler(0, 0);
}

} // namespace lacquer::viewer
