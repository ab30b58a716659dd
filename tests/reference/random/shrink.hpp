#pragma once

#include <lacquer/json.hpp>

namespace lacquer::reference {

/// Takes files, steps, keys, frames and actions out of a case, one at a time, for as long as it `stillFails`.
[[nodiscard]] Json shrunk(Json script, const std::function<bool(const Json&)>& stillFails);

} // namespace lacquer::reference
