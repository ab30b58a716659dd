#pragma once

#include "import/glsl_text.hpp"

namespace lacquer::importing {

struct CompiledGlsl {
    std::vector<std::uint32_t> spirv{}; ///< Without the functions that are never called.
    std::string preprocessed{};
};

/// Nothing if the shader does not compile. It opens no file, so includes must have been written out.
[[nodiscard]] std::optional<CompiledGlsl> compileGlsl(const std::string& shader, Stage stage);

} // namespace lacquer::importing
