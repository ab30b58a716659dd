#pragma once

#include "model/expression.hpp"

#include <functional>
#include <map>

namespace lacquer::format {

/// The names that expressions may use.
struct Symbols {
    std::map<std::string, int> slots{{"width", model::WidthSlot},
                                     {"height", model::HeightSlot},
                                     {"time", model::TimeSlot},
                                     {"index", model::IndexSlot}};
    std::map<std::string, double> constants{{"true", 1}, {"false", 0}};
    /// Gives a slot to a name that is in neither list, if it can have one.
    std::function<std::optional<int>(const std::string&)> onDemand{};
};

/// An expression that has an error is reported, and gives 1.
[[nodiscard]] model::Expression parseExpression(const Expr& source, const Symbols& symbols, Diagnostics& diagnostics);

} // namespace lacquer::format
