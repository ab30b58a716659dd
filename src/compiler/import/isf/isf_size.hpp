#pragma once

#include <lacquer/diagnostic.hpp>

#include <map>

namespace lacquer::importing {

/// The WIDTH or HEIGHT of an ISF pass as one of Lacquer's expressions. ISF's are in the language of DDMathParser, where
/// `log` has base 10 and `**` is a power. `variables` go from ISF's names, less the `$`, to Lacquer's. Throws Error at
/// `where`.
[[nodiscard]] std::string translateIsfSize(std::string_view text, const std::map<std::string, std::string>& variables,
                                           const Location& where);

} // namespace lacquer::importing
