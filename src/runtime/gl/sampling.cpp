#include "gl/sampling.hpp"

#include "gl/pool.hpp"

namespace lacquer::gl {
namespace {

GLint minFilter(Filter filter, bool mipmaps) {
    if (filter == Filter::Nearest) return mipmaps ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST;
    return !mipmaps ? GL_LINEAR : filter == Filter::Bilinear ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
}

GLint wrapMode(Wrap wrap) {
    return std::array{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT,
                      GL_CLAMP_TO_BORDER}[static_cast<std::size_t>(wrap)];
}

} // namespace

SamplingParameters samplingParameters(const Sampling& sampling, bool mipmaps) {
    return {{{GL_TEXTURE_MIN_FILTER, minFilter(sampling.filter, mipmaps)},
             {GL_TEXTURE_MAG_FILTER, minFilter(sampling.filter, false)},
             {GL_TEXTURE_WRAP_S, wrapMode(sampling.wrapX)},
             {GL_TEXTURE_WRAP_T, wrapMode(sampling.wrapY)},
             {GL_TEXTURE_WRAP_R, wrapMode(sampling.wrapY)}}};
}

SamplingParameters samplingParameters(Sampling sampling, const Texture& texture) {
    if (info(texture.format).isInteger() || info(texture.format).isDepth()) sampling.filter = Filter::Nearest;
    return samplingParameters(sampling, texture.levels > 1);
}

void OwnSampling::set(const Texture& texture, const Sampling& sampling) {
    if (texture.samples > 1 || count_ == changed_.size()) return;
    Changed& changed =
        changed_[count_++] = {bindingOf(texture.kind, 1), texture.id, samplingParameters(sampling, texture)};
    state_.bindTexture(0, changed.binding, texture.id, 0);
    for (auto& [parameter, value] : changed.before) {
        const GLint wanted = value;
        gl_.GetTexParameteriv(changed.binding, parameter, &value);
        gl_.TexParameteri(changed.binding, parameter, wanted);
    }
}

OwnSampling::~OwnSampling() {
    while (count_-- > 0) {
        const auto& [binding, texture, before] = changed_[count_];
        state_.forget();
        state_.bindTexture(0, binding, texture, 0);
        for (const auto& [parameter, value] : before) gl_.TexParameteri(binding, parameter, value);
    }
}

} // namespace lacquer::gl
