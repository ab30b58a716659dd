#pragma once

#include "model/definition.hpp"

#include <lacquer/chain.hpp>

namespace lacquer::model {

/// What makes a param change with its use's clock: keys, or else an expression for each of its numbers.
struct Motion : Animation {
    std::vector<Expression> expressions{};

    /// Gives the param's numbers at that time, brought within its type and range. One that is not finite takes its
    /// default. Allocates nothing.
    void evaluate(const ParamDesc& param, double seconds, std::span<const double> defaults,
                  std::span<double> numbers) const;
    /// One of those numbers as an expression of the time, for a compositor that a step uses.
    [[nodiscard]] Expression expressionFor(const ParamDesc& param, std::size_t position) const;
};

/// What came of giving a param a value.
struct Assigned {
    std::optional<std::string> problem{}; ///< Why it does not fit.
    std::shared_ptr<const Motion> motion{};
};

/// As `assignParam`, but text may also be keys or expressions. If they follow the time, `numbers` stay as they are.
[[nodiscard]] Assigned assignOrAnimate(const ParamDesc& param, const Value& value, std::span<double> numbers);

/// What the param follows by default. Null if its default stands still.
[[nodiscard]] std::shared_ptr<const Motion> defaultMotion(const ParamDesc& param);

} // namespace lacquer::model
