#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lacquer::reference {

/// Works out an expression of the file format. `valueOf` is asked for each name, such as "gain" or "glow.width".
[[nodiscard]] double evaluate(const std::string& expression, const std::function<double(const std::string&)>& valueOf);

/// The names in an expression, a subscripted target or GLSL. Of "glow.width", that is "glow" and "width".
[[nodiscard]] std::vector<std::string> wordsOf(const std::string& text);
[[nodiscard]] bool mentions(const std::string& text, const std::string& word);

} // namespace lacquer::reference
