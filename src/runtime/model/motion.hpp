#pragma once

#include "model/library.hpp"

#include <lacquer/chain.hpp>

namespace lacquer::model {

/// What makes a param change with its use's clock: keys, or else an expression for each of its numbers.
struct Motion : Animation {
    std::vector<Expression> expressions{};

    /// Gives the param's numbers at that time, brought within its type and range. One that is not finite takes its
    /// default. Allocates nothing.
    void evaluate(const ParamDesc& param, double seconds, std::span<const double> defaults,
                  std::span<double> numbers) const;
};

/// What came of giving a param a value.
struct Assigned {
    std::optional<std::string> problem{}; ///< Why it does not fit.
    std::shared_ptr<const Motion> motion{};
};

/// As `assignParam`, but text may also be keys or expressions. If they follow the time, `numbers` stay as they are.
[[nodiscard]] Assigned assignOrAnimate(const ParamDesc& param, const Value& value, std::span<double> numbers,
                                       const Library& library);

} // namespace lacquer::model
