#pragma once

#include <string>

namespace lacquer::regress {

/// The path of `relative` under `folder`, to be written. Throws Error if a link would lead it elsewhere.
[[nodiscard]] std::string pathInside(const std::string& folder, const std::string& relative);

/// Throws Error if it cannot be removed, or is write-protected. It need not exist.
void removeFile(const std::string& path);

} // namespace lacquer::regress
