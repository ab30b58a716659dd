#pragma once

#include "model/expression.hpp"

#include <functional>
#include <map>
#include <numbers>

namespace lacquer::model {

/// Numbers that a subscript chooses among.
struct Array {
    int firstSlot = 0;
    int length = 0;
    int width = 1; ///< Numbers in an element. If it has several, one must be named, as in `points[i].x`.
};

/// The names that expressions may use.
struct Symbols {
    std::map<std::string, int> slots{
        {"width", WidthSlot}, {"height", HeightSlot}, {"time", TimeSlot}, {"index", IndexSlot}};
    std::map<std::string, double> constants{{"true", 1}, {"false", 0}, {"pi", std::numbers::pi}};
    std::map<std::string, Array> arrays{};
    /// Gives a slot to a name that is in neither list, if it can have one.
    std::function<std::optional<int>(const std::string&)> onDemand{};

    void addEnumValues(const ParamDesc& param) {
        for (std::size_t at = 0; at < param.values.size(); ++at)
            constants[param.name.text + "." + param.values[at]] = static_cast<double>(at);
    }
};

/// An expression that has an error is reported, and gives 1.
[[nodiscard]] Expression parseExpression(const Expr& source, const Symbols& symbols, Diagnostics& diagnostics);

} // namespace lacquer::model
