#pragma once

// GLSL's preprocessor. glslang has one, but it cannot be stopped once macros start to multiply, and nothing can be
// checked or mended between it and the parser.

#include "format/sources.hpp"
#include "glsl/tokens.hpp"

#include <functional>

namespace lacquer::shader {

/// Followed by the name of a uniform block, it says that the step binds a buffer to that.
inline constexpr std::string_view boundBlockPragma = "lacquer_bound_block";

/// What `#version` says.
struct GlslVersion {
    int number = 330;
    bool es = false;
};

/// A shader with its includes read, its conditions decided and its macros expanded.
struct Preprocessed {
    GlslVersion version{};
    Tokens tokens{};
    std::set<std::string_view> extensions{}; ///< Those that it switches on.
    std::set<std::string> boundBlocks{};
    std::unique_ptr<TextStore> store = std::make_unique<TextStore>();
};

/// Whether the compiler defines a macro that starts with `GL_`. It is the usual `PreprocessorSetup::compilerDefines`.
[[nodiscard]] bool glslangDefines(std::string_view name, GlslVersion version);

struct PreprocessorSetup {
    format::Sources& sources;
    std::string defines; ///< Lines that are read before the file.
    GlslVersion version; ///< If the file states none.
    /// Whether the compiler defines a macro that starts with `GL_`, such as an extension's.
    std::function<bool(std::string_view name, GlslVersion version)> compilerDefines;
    // These two are filled in even if there is an error.
    std::set<std::string>& pathsLookedAt;
    std::string& textRead;
};

/// Throws Error at the first mistake, or past a limit.
[[nodiscard]] Preprocessed preprocess(const format::SourceFile& file, const PreprocessorSetup& setup);

} // namespace lacquer::shader
