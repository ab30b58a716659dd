// Fusion merges passes. This is its opposite: where a small picture is shown large, a shader redoes each texel's work
// in every pixel of that texel. In each round the rate that saves most gets a table, and then the same is done for the
// tables.

#include "base/formats.hpp"
#include "flat/rates.hpp"

namespace lacquer::flat {
namespace {

constexpr int mostRounds = 5;
constexpr int mostNested = 2;
constexpr double leastSaving = 0.04; // Of the cost before. The model is no better than that.
constexpr double rentGrowth = 1.3;
constexpr std::size_t largeTable = std::size_t{8} << 20; // Bytes.

std::size_t bytesOf(const TableCode& table) {
    std::size_t bytes = 0;
    for (const auto& entry : table.images)
        bytes += static_cast<std::size_t>(table.code.pixels()) * info(entry.second.format).bytes;
    return bytes;
}

class Hoister {
public:
    Hoister(const Chain& chain, std::size_t spareBytes, ImageId firstImage)
        : chain_(chain), costs_(chain.costs), spareBytes_(spareBytes), nextImage_(firstImage) {}

    Hoisted run(Code code) {
        result_.code = withTables(std::move(code), mostNested);
        result_.cost = frameCost(result_.code);
        for (const TableCode& table : result_.tables) result_.cost += frameCost(table);
        return std::move(result_);
    }

private:
    [[nodiscard]] double frameCost(const Code& code) const {
        return std::ssize(code.textures) > chain_.samplers ? INFINITY : code.pixels() * costs_.of(code);
    }

    // The plan keeps a table that nothing can change.
    static bool isKept(const Code& code) { return code.textures.empty() && !code.has(Op::Uniform); }

    [[nodiscard]] double frameCost(const TableCode& table) const {
        const Code& code = table.code;
        if (std::ssize(table.images) > chain_.drawBuffers || std::max(code.size.width, code.size.height) > chain_.side)
            return INFINITY;
        const double write = bytesOf(table) / table.images.size() > largeTable ? costs_.largeWrite : costs_.write;
        return isKept(code) ? 0 : frameCost(code) + code.pixels() * write * table.images.size() + costs_.pass;
    }

    [[nodiscard]] double savingAtBest(const Code& code, const Footprints& footprints) const {
        double saving = 0;
        for (const Ref ref : code.nodes.ids()) saving += footprints[ref] ? costs_.of(code, code[ref]) : 0;
        return (saving - costs_.tap) * code.pixels();
    }

    struct Best {
        double cost;
        std::optional<Split> split{};
    };

    // Gives true if memory alone kept the cut from being the best.
    bool tryCut(const Code& code, const Rate& rate, const Footprints& footprints, double rent, Best& best) const {
        const std::vector<Ref> cut = chooseCut(code, rate, footprints, costs_, rent);
        bool lacksMemory = false;
        for (const Sharing sharing : {Sharing::ByShape, Sharing::None}) {
            if (cut.empty() || (sharing == Sharing::None && !rate.byTexel(0) && !rate.byTexel(1))) break;
            Split tried = split(code, rate, footprints, cut, sharing, nextImage_);
            const double cost = frameCost(tried.rest) + frameCost(tried.table);
            if (cost >= best.cost) continue;
            lacksMemory = bytesOf(tried.table) > spareBytes_;
            if (!lacksMemory) best = {cost, std::move(tried)};
        }
        return lacksMemory;
    }

    [[nodiscard]] std::optional<Split> bestSplit(const Code& code) const {
        const double before = frameCost(code);
        Best best{before * (1 - leastSaving)};
        for (const Rate& rate : ratesOf(code)) {
            if (sizeof(float) * rate.along[0].side * rate.along[1].side > spareBytes_) continue;
            const Footprints footprints = footprintsAt(code, rate);
            if (before - savingAtBest(code, footprints) >= best.cost) continue;
            // As the rent rises, the channels that save least leave the table.
            double rent = 0;
            while (tryCut(code, rate, footprints, rent, best)) rent = rent * rentGrowth + costs_.tap;
        }
        return std::move(best.split);
    }

    Code withTables(Code code, int depth) {
        std::vector<TableCode> tables;
        for (int round = 0; round < mostRounds && depth > 0; ++round) {
            std::optional<Split> best = bestSplit(code);
            if (!best) break;
            spareBytes_ -= bytesOf(best->table);
            nextImage_ = static_cast<ImageId>(static_cast<int>(best->table.images.back().first) + 1);
            code = std::move(best->rest);
            tables.push_back(std::move(best->table));
        }
        for (TableCode& table : tables) {
            if (!isKept(table.code)) table.code = withTables(std::move(table.code), depth - 1);
            result_.tables.push_back(std::move(table));
        }
        return code;
    }

    const Chain& chain_;
    const Costs& costs_;
    std::size_t spareBytes_;
    ImageId nextImage_;
    Hoisted result_;
};

} // namespace

std::size_t Hoisted::bytes() const {
    std::size_t total = 0;
    for (const TableCode& table : tables) total += bytesOf(table);
    return total;
}

Hoisted hoist(const Code& code, const Chain& chain, std::size_t spareBytes, ImageId firstImage) {
    return Hoister(chain, spareBytes, firstImage).run(code);
}

} // namespace lacquer::flat
