#pragma once

#include <cerrno>
#include <system_error>

namespace lacquer {

/// Why a file stream failed, which it does not say itself. Clear `errno` before using the stream.
[[nodiscard]] inline std::error_code lastError() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

} // namespace lacquer
