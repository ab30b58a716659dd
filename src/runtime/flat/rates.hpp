#pragma once

// A **rate** says how often a value changes across the picture, along each axis: never, with each texel of a source, or
// with each pixel. A table of that shape can hold the value, and is smaller than the picture.

#include "flat/costs.hpp"
#include "flat/passes.hpp"

namespace lacquer::flat {

struct Rate {
    struct Along {
        enum class Changes : std::uint8_t { Never, EachTexel, EachPixel };
        Changes changes = Changes::Never;
        int side = 1; ///< Of the source, or of the picture.
        auto operator<=>(const Along&) const = default;
    };
    std::array<Along, 2> along{};

    [[nodiscard]] bool byTexel(int axis) const { return along[axis].changes == Along::Changes::EachTexel; }
    [[nodiscard]] std::string name() const;
    auto operator<=>(const Rate&) const = default;
};

/// Columns, rows, and for each size of source that the code reads: its texels, and the two separable rates.
[[nodiscard]] std::set<Rate> ratesOf(const Code& code);

/// Of a node that can be computed at some rate: which texels it is a function of.
struct Footprint {
    /// Along one axis, they run from `base + low` to `base + high`. With no base, it reads none that way.
    struct Span {
        Ref base = Ref::None;
        int low = 0;
        int high = 0;
        bool repeats = false; ///< Outside their texture, they do not settle on one value.
    };
    std::array<Span, 2> spans{};
    /// Nodes of one shape are the same function of their texels, wherever those lie. Shapes count from 0.
    int shape = 0;
};

/// Nothing for the nodes that change more often.
using Footprints = Table<Ref, std::optional<Footprint>>;
[[nodiscard]] Footprints footprintsAt(const Code& code, const Rate& rate);

/// The nodes that the code had best read from a table of that rate, by a minimum cut through its costs. `rent` is
/// one more cost for each channel of the table, which keeps that small.
[[nodiscard]] std::vector<Ref> chooseCut(const Code& code, const Rate& rate, const Footprints& footprints,
                                         const Costs& costs, double rent);

/// Whether nodes of one shape have one channel of the table, and read it in different places.
enum class Sharing : std::uint8_t { ByShape, None };

struct Split {
    TableCode table;
    Code rest;
};
/// Moves the cut's nodes into a table.
[[nodiscard]] Split split(const Code& code, const Rate& rate, const Footprints& footprints, std::span<const Ref> cut,
                          Sharing sharing, ImageId firstImage);

} // namespace lacquer::flat
