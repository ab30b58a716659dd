#include "flat/rates.hpp"

#include "flat/min_cut.hpp"

#include <unordered_map>

namespace lacquer::flat {
namespace {

using Changes = Rate::Along::Changes;

class FootprintFinder {
public:
    FootprintFinder(const Code& code, const Rate& rate) : code_(code), rate_(rate), depends_(dependencies(code)) {}

    Footprints run() {
        for (const Ref ref : code_.nodes.ids()) found_.add(footprintOf(ref));
        return std::move(found_);
    }

private:
    // The operand is a base: it names a texel of a source whose rate this is.
    [[nodiscard]] bool isBase(const Node& node, int axis) const {
        return node.op == Op::Texel && rate_.byTexel(axis) && code_[node.in[axis]].op != Op::Constant &&
               sideOf(code_.textures[node.which].size, axis) == rate_.along[axis].side;
    }

    [[nodiscard]] bool fitsAlone(Ref ref) const {
        const Node& node = code_[ref];
        if (node.op == Op::Input || node.op == Op::Pinned || code_.seesNeighbours(node)) return false;
        for (int axis = 0; axis < 2 && (node.op == Op::Pixel || node.op == Op::Varying); ++axis)
            if ((depends_[ref] & onAxis(axis)) != 0 && rate_.along[axis].changes != Changes::EachPixel) return false;
        return true;
    }

    static bool widen(Footprint::Span& span, const Footprint::Span& by) {
        if (by.base == Ref::None) return true;
        if (span.base == Ref::None) span = by;
        span = {span.base, std::min(span.low, by.low), std::max(span.high, by.high), span.repeats || by.repeats};
        return span.base == by.base;
    }

    std::optional<Footprint> footprintOf(Ref ref) {
        const Node& node = code_[ref];
        if (!fitsAlone(ref)) return std::nullopt;
        std::vector<Footprint> parts;
        for (int at = 0; at < std::ssize(node.operands()); ++at) {
            if (at < 2 && isBase(node, at)) {
                const Wrap wrap = code_.textures[node.which].wrap(at);
                const bool repeats = wrap != Wrap::Clamp && wrap != Wrap::Border;
                // Then the table must span all that is read, so that has to be known.
                if (repeats && depends_[node.in[at]] != onColumn && depends_[node.in[at]] != onRow) return std::nullopt;
                parts.push_back({.shape = -1});
                parts.back().spans[at] = {node.in[at], node.offset[at], node.offset[at], repeats};
            } else if (found_[node.in[at]]) {
                parts.push_back(*found_[node.in[at]]);
            } else {
                return std::nullopt;
            }
        }
        const auto order = [](const Footprint& part) {
            return std::tuple(part.shape, part.spans[0].low, part.spans[1].low);
        };
        if (commutes(node.op)) std::ranges::sort(parts, {}, order);
        Footprint whole;
        for (const Footprint& part : parts)
            if (!widen(whole.spans[0], part.spans[0]) || !widen(whole.spans[1], part.spans[1])) return std::nullopt;
        whole.shape = shapes_.try_emplace(shapeKey(node, parts, whole), static_cast<int>(shapes_.size())).first->second;
        return whole;
    }

    // All of the node but its bases, with its parts' texels counted from its own first.
    [[nodiscard]] std::string shapeKey(const Node& node, std::span<const Footprint> parts,
                                       const Footprint& whole) const {
        std::string key;
        const auto add = [&](auto value) { key.append(reinterpret_cast<const char*>(&value), sizeof value); };
        add(node.op);
        add(node.type);
        add(node.number);
        add(node.which);
        for (int axis = 0; axis < 2; ++axis) {
            add(isBase(node, axis) ? 0 : node.offset[axis]);
            for (const Footprint& part : parts)
                add(part.spans[axis].base == Ref::None ? 0 : part.spans[axis].low - whole.spans[axis].low);
        }
        for (const Footprint& part : parts) add(part.shape);
        return key;
    }

    const Code& code_;
    const Rate& rate_;
    Table<Ref, unsigned> depends_;
    Footprints found_;
    std::unordered_map<std::string, int> shapes_;
};

} // namespace

std::string Rate::name() const {
    if (byTexel(0) && byTexel(1)) return "source texel";
    if (byTexel(0)) return "source column and row";
    if (byTexel(1)) return "column and source row";
    return along[0].changes == Changes::Never ? "row" : "column";
}

std::set<Rate> ratesOf(const Code& code) {
    const Rate::Along columns{Changes::EachPixel, code.size.width};
    const Rate::Along rows{Changes::EachPixel, code.size.height};
    std::set<Rate> rates{{{columns, {}}}, {{Rate::Along{}, rows}}};
    for (const Node& node : code.nodes) {
        if (node.op != Op::Texel) continue;
        const Extent size = code.textures[node.which].size;
        if (size.width == 1 || size.height == 1) continue;
        const Rate::Along x{Changes::EachTexel, size.width};
        const Rate::Along y{Changes::EachTexel, size.height};
        rates.insert({{{x, y}}, {{columns, y}}, {{x, rows}}});
    }
    return rates;
}

Footprints footprintsAt(const Code& code, const Rate& rate) { return FootprintFinder(code, rate).run(); }

// Each node has two vertices. With its first on the sink's side, the pixel computes it. With only its second there, the
// pixel reads it from the table. With neither, the pixel does not need it.
std::vector<Ref> chooseCut(const Code& code, const Rate& rate, const Footprints& footprints, const Costs& costs,
                           double rent) {
    const auto computed = [](Ref ref) { return 2 + 2 * static_cast<int>(ref); };
    const auto needed = [](Ref ref) { return 3 + 2 * static_cast<int>(ref); };
    std::vector<int> copies(code.nodes.size());
    for (const std::optional<Footprint>& footprint : footprints)
        if (footprint) ++copies[footprint->shape];
    const double texelsPerPixel = 1.0 * rate.along[0].side * rate.along[1].side / code.pixels();

    MinCut cut(2 + 2 * static_cast<int>(code.nodes.size()));
    const auto require = [&](Ref ref, int by) {
        if (ref != Ref::None && footprints[ref]) cut.addEdge(needed(ref), by, MinCut::uncuttable);
    };
    for (const Ref ref : code.nodes.ids()) {
        const Node& node = code[ref];
        for (const Ref operand : node.operands()) require(operand, footprints[ref] ? computed(ref) : MinCut::sink);
        if (!footprints[ref]) continue;
        const double share = texelsPerPixel / copies[footprints[ref]->shape];
        const auto hasBase = [&](int axis) {
            return !rate.byTexel(axis) || footprints[ref]->spans[axis].base != Ref::None;
        };
        const bool canBeRead =
            hasBase(0) && hasBase(1) && !isTap(node.op) && (node.type == Scalar::Float || node.type == Scalar::Bool);
        // A tap gives four floats, of which three are used as a rule. Many booleans fit into one float.
        const double ownRent = rent / copies[footprints[ref]->shape];
        const double reading = node.type == Scalar::Bool ? 3 + (costs.tap + ownRent) / 16
                                                         : costs.wideTap / 3 + share * costs.write / 3 + ownRent;
        cut.addEdge(MinCut::source, computed(ref), costs.of(code, node) * std::max(1 - share, 0.0));
        cut.addEdge(computed(ref), needed(ref), canBeRead ? reading : MinCut::uncuttable);
    }
    for (const Ref output : code.outputs) require(output, MinCut::sink);
    require(code.discards, MinCut::sink);

    const std::vector<bool> sinkSide = cut.sinkSide();
    std::vector<bool> isUsed(code.nodes.size());
    std::vector<Ref> read;
    const auto use = [&](Ref ref) {
        if (ref != Ref::None) isUsed[static_cast<std::size_t>(ref)] = true;
    };
    std::ranges::for_each(code.outputs, use);
    use(code.discards);
    for (const Ref ref : std::views::reverse(code.nodes.ids())) {
        if (!isUsed[static_cast<std::size_t>(ref)]) continue;
        if (footprints[ref] && !sinkSide[computed(ref)])
            read.push_back(ref);
        else
            std::ranges::for_each(code[ref].operands(), use);
    }
    std::ranges::reverse(read);
    return read;
}

} // namespace lacquer::flat
