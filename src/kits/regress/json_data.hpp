#pragma once

#include <nlohmann/json.hpp>

namespace lacquer::regress {

/// JSON to be written. Members keep their order.
using Data = nlohmann::ordered_json;

/// With no `indent` it is one line. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] inline std::string dump(const Data& data, int indent = -1) {
    return data.dump(indent, ' ', false, Data::error_handler_t::replace);
}

} // namespace lacquer::regress
