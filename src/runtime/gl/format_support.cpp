#include "gl/format_support.hpp"

#include <algorithm>

namespace lacquer::gl {
namespace {

using SampleCounts = std::set<int>;

// OpenGL leaves it to each driver whether it draws into three channels. Before 4.3, only trying can tell.
bool drawsInto(const Api& gl, const FormatInfo& format) {
    if (!gl.VERSION_4_3 || format.channels != 3) return true;
    GLint support = GL_FULL_SUPPORT;
    gl.GetInternalformativ(GL_TEXTURE_2D, format.glInternal, GL_FRAMEBUFFER_RENDERABLE, 1, &support);
    return support != GL_NONE;
}

SampleCounts listedCounts(const Api& gl, const FormatInfo& format) {
    std::array<GLint, 16> counts{};
    gl.GetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE, format.glInternal, GL_SAMPLES, counts.size(), counts.data());
    return {counts.begin(), counts.end()};
}

// A texture may get more samples than it asks for, so each request is for one more than the last one got.
SampleCounts triedCounts(Api& gl, const FormatInfo& format, int most) {
    const GLint bound = gl.integer(GL_TEXTURE_BINDING_2D_MULTISAMPLE);
    const Object texture(gl, ObjectKind::Texture);
    gl.BindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture.id());
    SampleCounts counts;
    for (GLint asked = 2, got = 0; asked <= most; asked = std::max(asked, got) + 1) {
        gl.TexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, asked, format.glInternal, 1, 1, GL_TRUE);
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &got);
        counts.insert(got);
    }
    gl.BindTexture(GL_TEXTURE_2D_MULTISAMPLE, static_cast<GLuint>(bound));
    return counts;
}

SampleCounts sampleCountsOf(Api& gl, const FormatInfo& format) {
    // OpenGL ES 3.1 has such textures, but cannot copy them.
    if (!gl.device.has(format.format) || (gl.es && !gl.ES_VERSION_3_2)) return {};
    const int most = gl.integer(format.isInteger() ? GL_MAX_INTEGER_SAMPLES
                                : format.isDepth() ? GL_MAX_DEPTH_TEXTURE_SAMPLES
                                                   : GL_MAX_COLOR_TEXTURE_SAMPLES);
    const bool lists = gl.es || gl.VERSION_4_2 || gl.ARB_internalformat_query;
    SampleCounts counts = lists ? listedCounts(gl, format) : triedCounts(gl, format, most);
    std::erase_if(counts, [&](int count) { return count < 2 || (lists && count > most); });
    return counts;
}

} // namespace

void askAboutFormats(Api& gl) {
    for (const FormatInfo& format : allFormats()) {
        if (!drawsInto(gl, format)) gl.device.lackedFormats.insert(format.format);
        gl.device.sampleCounts[format.format] = sampleCountsOf(gl, format);
    }
}

} // namespace lacquer::gl
