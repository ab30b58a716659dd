#pragma once

#include "import/bundle.hpp"

#include <functional>

namespace lacquer::importing {

/// Gives the path of an included file, an empty one if it is to be left out, or nothing if it cannot be found.
using IncludeFinder = std::function<std::optional<std::string>(const std::string& name, const Location& from)>;

/// The source of the shader at `path`, without its `#version` and with its `#include`s written out.
/// Throws Error past the limits on includes.
[[nodiscard]] std::string withIncludes(const std::string& source, const std::string& path, const IncludeFinder& find,
                                       Bundle& bundle);

} // namespace lacquer::importing
