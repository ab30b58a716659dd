#pragma once

#include "import/glsl_globals.hpp"
#include "import/isf/isf_header.hpp"

namespace lacquer::importing {

/// The sampler from which the shaders read FRAMEINDEX: one texel of `r32i`.
inline constexpr const char* frameCounter = "isf_frameCounter";

/// An ISF file's GLSL, and that of the vertex shader beside it, as Lacquer's shaders.
class IsfShaders {
public:
    IsfShaders(const IsfFile& file, Bundle& bundle);

    /// Whether either source has this word.
    [[nodiscard]] bool mentions(std::string_view word) const { return words_.contains(word); }
    /// Whether the shaders declare a sampler for this picture or buffer.
    [[nodiscard]] bool samples(const std::string& name) const { return samplers_.contains(name); }
    /// Whether they read `frameCounter`.
    [[nodiscard]] bool countsFrames() const { return countsFrames_; }
    /// Whether they divide this by RENDERSIZE, and so take it to be in pixels.
    [[nodiscard]] bool dividesBySize(const std::string& name) const;
    /// What the shaders call a name of the header.
    [[nodiscard]] std::string glslName(const std::string& name) const { return renames_(name); }
    /// The built-in uniforms that they declare.
    [[nodiscard]] const Names& builtins() const { return builtins_; }
    /// The uniforms that the sources declare for themselves and use, and which ISF gives no value.
    [[nodiscard]] std::vector<Global> ownUniforms() const;

    /// Adds the files for a pass, and sets the step's `shader` and `vertex`.
    void addTo(JsonOut& step, std::size_t pass) const;

private:
    struct Unit {
        Stage stage;
        std::string source;
        std::string text{}; ///< All but the version and PASSINDEX.
    };

    [[nodiscard]] std::string declareInputs(const Unit& unit, const IsfFile& file);

    Bundle& bundle_;
    std::size_t passes_;
    std::vector<Unit> units_;
    Names words_;
    Names declared_;
    Names samplers_;
    Names builtins_;
    Renames renames_;
    bool countsFrames_ = false;
};

} // namespace lacquer::importing
