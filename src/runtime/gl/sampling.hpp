#pragma once

#include "gl/state.hpp"

namespace lacquer::gl {

using SamplingParameters = std::array<std::pair<GLenum, GLint>, 5>;
/// The filters and wrap modes, as a sampler object or a texture takes them.
[[nodiscard]] SamplingParameters samplingParameters(const Sampling& sampling, bool mipmaps);
/// Integers and depth are never filtered.
[[nodiscard]] SamplingParameters samplingParameters(Sampling sampling, const Texture& texture);

/// A host's callback samples with no sampler object of ours. So for as long as this lives, the textures themselves have
/// the sampling that their inputs ask for.
class OwnSampling {
public:
    OwnSampling(const Api& gl, State& state) : gl_(gl), state_(state) {}
    OwnSampling(const OwnSampling&) = delete;
    OwnSampling& operator=(const OwnSampling&) = delete;
    ~OwnSampling();

    void set(const Texture& texture, const Sampling& sampling);

private:
    struct Changed {
        GLenum binding;
        GLuint texture;
        SamplingParameters before;
    };

    const Api& gl_;
    State& state_;
    std::array<Changed, model::mostSamplers> changed_; // Only the first `count_` are set.
    std::size_t count_ = 0;
};

} // namespace lacquer::gl
