#pragma once

#include "import/glsl_globals.hpp"
#include "import/shadertoy/toy.hpp"

namespace lacquer::importing::shadertoy {

/// Where `iFrame` comes from: the host's frame number, or the sampler `frameCounterSampler`.
enum class Counting : std::uint8_t { HostFrames, OwnFrames };
inline constexpr const char* frameCounterSampler = "toy_frameCounter";

/// A pass's code as a fragment shader. All that the site supplies comes before the code, `main` too, so that the
/// code's macros cannot touch it.
class PassShader {
public:
    /// The pass must outlive it. `common` is the code that comes before the pass's own.
    PassShader(const Pass& pass, const std::string& common, Counting counting);

    [[nodiscard]] bool mentions(std::string_view word) const { return words_.contains(word); }
    /// Whether the shader declares the channel's sampler.
    [[nodiscard]] bool samples(std::size_t channel) const { return sampled_[channel]; }
    /// From the uniforms that it declares to the built-in ones that feed them.
    [[nodiscard]] const std::map<std::string, std::string>& builtins() const { return builtins_; }
    /// The whole shader. `common` is the common code, or a line that includes it.
    [[nodiscard]] std::string text(const std::string& common) const;
    /// The uniforms that the code declares for itself and uses, which the site leaves at zero.
    [[nodiscard]] std::vector<Global> ownUniforms(const std::string& common) const;

private:
    void declareChannels();
    void declareValues(Counting counting);

    const Pass& pass_;
    Names words_;
    std::array<bool, 4> sampled_{};
    std::map<std::string, std::string> builtins_;
    std::string prelude_;
    std::string epilogue_;
};

/// The code less any declarations of the site's own uniforms, which come with code that was ported from the site.
[[nodiscard]] std::string withoutSiteUniforms(std::string_view code);

} // namespace lacquer::importing::shadertoy
