#pragma once

#include "cli/command.hpp"

namespace lacquer::cli {

/// One picture with a labelled frame for each value of a sweep. Of two sweeps, the first runs across and the second
/// down. Each is NAME.PARAM, with or without "=" and its values. The renderer must have no views. Throws Error.
[[nodiscard]] Image contactSheet(Renderer& renderer, const StageArguments& arguments,
                                 const std::vector<std::string>& sweeps, Space space);

} // namespace lacquer::cli
