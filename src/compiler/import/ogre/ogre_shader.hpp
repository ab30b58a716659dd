#pragma once

#include "import/ogre/ogre_material.hpp"
#include "import/ogre/ogre_prelude.hpp"

namespace lacquer::importing {

/// One stage's GLSL, on its way from OGRE's conventions to Lacquer's.
class OgreShader {
public:
    /// Reads the program's source and what that includes. Throws Error.
    OgreShader(Stage stage, const OgreProgram& program, const OgreResources& resources, Bundle& bundle);
    /// GLSL that stands in for a fixed-function stage.
    OgreShader(Stage stage, std::string name, std::string source);

    [[nodiscard]] Stage stage() const { return options_.stage; }
    /// The number on its `#version` line, or empty.
    [[nodiscard]] const std::string& version() const { return version_; }
    [[nodiscard]] const std::string& source() const { return source_; }
    /// Empty if the source does not compile.
    [[nodiscard]] const std::vector<Global>& globals() const { return globals_; }
    [[nodiscard]] const std::vector<ScriptNode>& params() const { return params_; }
    /// The last line that sets this uniform or an element of it, or null.
    [[nodiscard]] const ScriptNode* param(const Global& uniform) const;

    /// Turns a uniform or input into a variable with this value, which may use Lacquer's built-ins.
    void supply(const Global& global, const std::string& value);
    /// Adds a declaration after the source, and a statement after its `main`.
    void append(const std::string& declaration, const std::string& statement);
    void breakTies() { options_.breakTies = true; }

    /// All that goes before the source.
    [[nodiscard]] Prelude prelude(const Renames& renames = {}) const;
    /// Adds the finished shader to the bundle, and gives its path.
    std::string addTo(Bundle& bundle, const Renames& renames) const;

private:
    void reflect();

    OgrePreludeOptions options_;
    std::string name_;
    std::string version_;
    std::string defines_;
    std::string source_;
    std::vector<ScriptNode> params_;
    std::vector<Global> globals_;
    std::vector<std::pair<Global, std::string>> supplied_;
    std::string declarations_;
    std::string statements_;
};

/// The element of the uniform at which a `param_named` line starts: 2 for `weights[2]`, and 0 for the bare name.
[[nodiscard]] std::optional<std::size_t> firstElementSet(const ScriptNode& line, const Global& uniform);

/// A fragment shader that combines the pass's textures as OGRE does without a program.
[[nodiscard]] OgreShader fixedFunctionFragment(const MaterialPass& pass, Bundle& bundle);
/// A vertex shader that gives the quad's coordinates to each input of `fragment`.
[[nodiscard]] OgreShader fixedFunctionVertex(const OgreShader& fragment);

} // namespace lacquer::importing
