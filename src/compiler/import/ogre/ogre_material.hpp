#pragma once

// As much of an OGRE material as bears on a screen quad.

#include "import/ogre/ogre_resources.hpp"

#include <array>

namespace lacquer::importing {

inline const Table<> comparisons = {
    {"always_fail", "never"},           {"always_pass", "always"}, {"less", "less"},
    {"less_equal", "less_equal"},       {"equal", "equal"},        {"not_equal", "not_equal"},
    {"greater_equal", "greater_equal"}, {"greater", "greater"}};

struct OgreProgram {
    std::string path{}; ///< Of its GLSL.
    std::string defines{};
    std::vector<ScriptNode> params{}; ///< `param_named` and `param_named_auto` lines. A later one overrides.
};

struct TextureUnit {
    std::string name{};
    std::string texture{};
    std::optional<ScriptNode> compositorTexture{}; ///< Its `content_type compositor` line.
    std::string wrapX = "repeat";
    std::string wrapY = "repeat";
    std::optional<ScriptNode> border{}; ///< Its `tex_border_colour` line.
    bool nearest = false;
    bool mipmaps = true;
    bool blendsLevels = false;
    bool gamma = false;
    std::vector<ScriptNode> operations{}; ///< The lines that combine colours in a pass with no fragment program.
    Location where{};
};

/// A source factor, a destination factor and an operation, as a step's `blend` names them.
using BlendEquation = std::array<std::string_view, 3>;
inline constexpr BlendEquation noBlending{"one", "zero", "add"};

struct MaterialPass {
    std::optional<OgreProgram> vertex{};
    std::optional<OgreProgram> fragment{};
    std::optional<OgreProgram> compute{};
    std::vector<TextureUnit> units{};
    BlendEquation colorBlend = noBlending;
    BlendEquation alphaBlend = noBlending;
    std::string channels = "rgba"; ///< Those that it writes.
    std::optional<std::size_t> iterations{};
    std::string depthTest = "less_equal";
    bool depthWrite = true;
    bool lighting = true;
    std::optional<ScriptNode> alphaRejection{};
    Location where{};

    [[nodiscard]] bool blends() const { return colorBlend != noBlending || alphaBlend != noBlending; }
};

/// The passes of the first technique that has GLSL, or no programs. Throws Error, with why each was passed over.
[[nodiscard]] std::vector<MaterialPass> readMaterial(const std::string& name, const Location& from,
                                                     const OgreResources& resources, Bundle& bundle);

} // namespace lacquer::importing
