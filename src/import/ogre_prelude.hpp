#pragma once

// The GLSL that makes Lacquer look to a shader as OGRE does when it draws a quad into a texture: coordinates start
// at the top left, and the projection turns y over.

#include "import/glsl_globals.hpp"
#include "import/ogre_script.hpp"

namespace lacquer::importing {

struct OgrePreludeOptions {
    Stage stage = Stage::Fragment;
    bool unified = false;   ///< The shader includes OgreUnifiedShader.h.
    bool breakTies = false; ///< A lookup may land exactly between two rows of a texture that is not filtered.
};

/// For a source with these words.
[[nodiscard]] std::vector<Snippet> ogreSnippets(const OgrePreludeOptions& options, std::string_view source);

/// `value` as the type of `global`: its first numbers, and zeros if it has too few.
[[nodiscard]] std::string fit(const Global& global, int components, const std::string& value);

/// The value of a vertex input, by its name or else its location. `normals` is a pass's `quad_normals`, or empty.
[[nodiscard]] std::optional<std::string> attributeValue(const Global& input, const std::string& normals);

/// The value of a uniform by its `param_named_auto` line, if that has one on a quad. The size of a texture unit's
/// texture is taken from a sampler `ogre_unitN`.
[[nodiscard]] std::optional<std::string> autoParamValue(const Global& uniform, const ScriptNode& line);

} // namespace lacquer::importing
