#pragma once

#include "format/sources.hpp"
#include "shader/module.hpp"

namespace lacquer::library {

/// The params of a `.frag` file that stands for a compositor: one for each uniform that Lacquer does not supply. The
/// comment after a uniform describes its param, and may start with a range:
///
///     uniform float amount = 0.5; // 0..2 How far the picture bends
[[nodiscard]] std::vector<ParamDesc> paramsOfShader(const shader::Module& module, const format::SourceFile& file,
                                                    Diagnostics& warnings);

} // namespace lacquer::library
