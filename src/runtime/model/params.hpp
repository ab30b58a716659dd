#pragma once

#include <lacquer/compositor.hpp>

namespace lacquer::model {

/// How many numbers hold the param. A colour always has four.
[[nodiscard]] std::size_t numberCount(const ParamDesc& param);

/// Reads `value` by the param's type into `numbers`. If it does not fit, nothing changes, and the result says why.
/// Numbers that fit allocate nothing.
[[nodiscard]] std::optional<std::string> assignParam(const ParamDesc& param, const Value& value,
                                                     std::span<double> numbers);

/// Checks the declaration, less its default. Gives the numbers that the param has if there is none.
[[nodiscard]] std::vector<double> checkParam(const ParamDesc& param, Diagnostics& diagnostics);

/// The numbers as a file would best give them: an enum by name.
[[nodiscard]] Value paramValue(const ParamDesc& param, std::span<const double> numbers);

} // namespace lacquer::model
