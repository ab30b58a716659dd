#pragma once

// The GLSL that makes Lacquer look to a shader as OGRE does when it draws a quad into a texture: coordinates start
// at the top left, and the projection turns y over.

#include "import/glsl_globals.hpp"
#include "import/ogre/ogre_script.hpp"

namespace lacquer::importing {

struct OgrePreludeOptions {
    Stage stage = Stage::Fragment;
    bool unified = false;   ///< The shader includes OgreUnifiedShader.h.
    bool breakTies = false; ///< A lookup may land exactly between two rows of a texture that is not filtered.
};

/// A pass's `quad_normals`: a quad's normals face the viewer, or lead to the camera's far corners.
enum class QuadNormals : std::uint8_t { Facing, CornersInView, CornersInWorld };

inline constexpr std::size_t lastTextureUnit = 31;

/// Those that this source could use.
[[nodiscard]] std::vector<Snippet> ogreSnippets(const OgrePreludeOptions& options, std::string_view source);

/// `value` as the type of `global`: its first numbers, and zeros if it has too few.
[[nodiscard]] std::string fit(const Global& global, int components, const std::string& value);

/// The value of a vertex input, by its name or else its location.
[[nodiscard]] std::optional<std::string> attributeValue(const Global& input, QuadNormals normals);

/// The value of a uniform by its `param_named_auto` line, if that has one on a quad. The size of a texture unit's
/// texture is taken from a sampler `ogre_unitN`.
[[nodiscard]] std::optional<std::string> autoParamValue(const Global& uniform, const ScriptNode& line);
/// The `ogre_unitN` samplers that such a value uses, with their units.
[[nodiscard]] std::map<std::string, std::size_t> unitSamplersOf(std::string_view value);

} // namespace lacquer::importing
