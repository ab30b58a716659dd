#include "flat/branches.hpp"

namespace lacquer::flat {
namespace {

constexpr std::size_t deepest = 6;

// For each node: the conditions that all its uses have in common.
Table<Ref, Conditions> neededWhen(const Code& code) {
    Table<Ref, std::optional<Conditions>> found(code.nodes.size());
    const auto use = [&](Ref ref, const Conditions& when) {
        std::optional<Conditions>& known = found[ref];
        if (!known) known = when;
        known->erase(std::ranges::mismatch(*known, when).in1, known->end());
    };
    for (const Ref output : code.outputs) use(output, {});
    if (code.discards != Ref::None) use(code.discards, {});

    Table<Ref, Conditions> result(code.nodes.size());
    for (const Ref ref : std::views::reverse(code.nodes.ids())) {
        const Node& node = code[ref];
        Conditions& when = result[ref];
        // Neighbouring pixels must all get as far as a derivative.
        if (!code.seesNeighbours(node)) when = std::move(*found[ref]);
        when.erase(std::ranges::find_if(when, [&](const auto& condition) { return condition.first >= ref; }),
                   when.end());
        for (std::size_t at = 0; at < node.operands().size(); ++at) {
            Conditions inner = when;
            const std::pair condition(node.in[0], at == 1);
            if (node.op == Op::Select && at > 0 && when.size() < deepest && std::ranges::count(when, condition) == 0)
                inner.push_back(condition);
            use(node.in[at], inner);
        }
    }
    return result;
}

} // namespace

Table<Ref, Conditions> findBranches(const Code& code, const Costs& costs) {
    Table<Ref, Conditions> result = neededWhen(code);
    std::map<Conditions, double> work; // With all that is nested in it.
    for (const Ref ref : code.nodes.ids())
        for (Conditions when = result[ref]; !when.empty(); when.pop_back()) work[when] += costs.of(code, code[ref]);
    for (Conditions& when : result)
        while (!when.empty() && work[when] < costs.branch) when.pop_back();
    return result;
}

} // namespace lacquer::flat
