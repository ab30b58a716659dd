#pragma once

// GLSL text in, modules out.

#include "format/sources.hpp"
#include "shader/module.hpp"

#include <functional>

namespace lacquer::shader {

struct Compiled {
    std::shared_ptr<const Module> module; ///< Null after an error.
    Diagnostics diagnostics;
    std::set<std::string> paths; ///< Every path that was looked at.
    std::string text;            ///< All that was read.
};

/// Parses the file with `defines` before it, follows its includes, and normalises it. Errors name the author's own
/// file and line.
[[nodiscard]] Compiled compile(const format::SourceFile& file, Stage stage, const std::string& defines,
                               format::Sources& sources);

/// As `compile`, but it only reads the files. It gives the rest of the work, which may run on any thread, once.
[[nodiscard]] std::function<Compiled()> startCompiling(const format::SourceFile& file, Stage stage,
                                                       const std::string& defines, format::Sources& sources);

/// A shader as glslang gives it, whether or not a step could use it.
struct Parsed {
    Spirv spirv;
    std::vector<std::string> outerNames; ///< Among them are its globals, in the order of their declarations.
};

/// For the importers. Nothing after any error. It includes no file but built-in ones.
[[nodiscard]] std::optional<Parsed> parse(const std::string& glsl, Stage stage);

/// The first error in generated GLSL, at the version that it declares. Empty if there is none.
[[nodiscard]] std::string firstError(const std::string& glsl, Stage stage);

/// Fills in the module from its SPIR-V as glslang gave it, and normalises that. `declared` names its variables in
/// the order of their declarations, and is called only if that matters.
void describe(Module& module, const std::function<std::vector<std::string>()>& declared, Diagnostics& diagnostics);

/// For `Module::alphaFrom`.
[[nodiscard]] int findAlphaSource(const Module& module);

/// Which limit the shader is past. Empty if none.
[[nodiscard]] std::string whyTooLarge(const Spirv& spirv);

/// One function in SSA form, or nothing if inlining would make it too long.
[[nodiscard]] std::optional<Spirv> normalise(const Spirv& spirv);

} // namespace lacquer::shader
