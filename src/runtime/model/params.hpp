#pragma once

#include <lacquer/compositor.hpp>

namespace lacquer::model {

/// A param, or an element or a member of one.
struct ParamPart {
    int param = 0;
    const ParamDesc* desc = nullptr; ///< Of the innermost member. For an element, that of its array.
    std::size_t first = 0;           ///< Among the param's numbers.
    std::size_t count = 0;
};

/// By a path such as "lights[3].color". Allocates nothing.
[[nodiscard]] std::optional<ParamPart> findParam(std::span<const ParamDesc> params, std::string_view path);

/// The param itself or, if it is a struct, the member that holds the number at that position.
[[nodiscard]] const ParamDesc& leafAt(const ParamDesc& param, std::size_t position);
/// It holds whole numbers, and no bool.
[[nodiscard]] bool isWhole(ParamType type);
[[nodiscard]] bool isIdentifier(std::string_view name);

/// Reads `value` by the param's type into `numbers`, which are those of the param or of one of its
/// elements. If it does not fit, nothing changes, and the result says why.
/// Numbers that fit allocate nothing.
[[nodiscard]] std::optional<std::string> assignParam(const ParamDesc& param, const Value& value,
                                                     std::span<double> numbers);

/// Checks the declaration, less its default. Gives the numbers that the param has if there is none.
[[nodiscard]] std::vector<double> checkParam(const ParamDesc& param, Diagnostics& diagnostics);

/// The numbers as a file would best give them: an enum by name.
[[nodiscard]] Value paramValue(const ParamDesc& param, std::span<const double> numbers);

} // namespace lacquer::model
