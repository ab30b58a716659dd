#pragma once

#include <lacquer/compositor.hpp>

#include <map>
#include <memory>

namespace lacquer::format {

/// Where a compositor's variables lie in the numbers of one of its uses. Its params follow these.
enum Slot : std::uint8_t { WidthSlot, HeightSlot, TimeSlot, IndexSlot, FirstParamSlot };

/// The names that expressions may use.
struct Symbols {
    std::map<std::string, int> slots{
        {"width", WidthSlot}, {"height", HeightSlot}, {"time", TimeSlot}, {"index", IndexSlot}};
    std::map<std::string, double> constants{{"true", 1}, {"false", 0}};
};

/// A compiled expression. Copies share their state, so use them on one thread.
class Expression {
public:
    Expression(double constant = 1) : constant_(constant) {}
    /// One that has an error is reported, and gives 1.
    Expression(const Expr& source, const Symbols& symbols, Diagnostics& diagnostics);
    [[nodiscard]] static Expression variable(int slot);

    /// `index` stands in for `variables[IndexSlot]`. Allocates nothing.
    [[nodiscard]] double operator()(std::span<const double> variables, int index) const;
    [[nodiscard]] const std::vector<int>& slots() const { return slots_; }
    [[nodiscard]] bool uses(int slot) const;
    [[nodiscard]] const Expr& source() const { return source_; }

private:
    struct Parser;

    double constant_ = 1;
    std::vector<int> slots_;
    std::shared_ptr<Parser> parser_; // Null for a lone constant or variable.
    Expr source_;
};

} // namespace lacquer::format
