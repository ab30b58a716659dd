// A filter may weigh each tap by a column's weight times a row's, and add them all up. If each row's taps are added
// first, those sums depend only on the column and the source's row, so a table can hold them:
//
//     a*c0*r0 + b*c1*r0 + c*c0*r1 + d*c1*r1   becomes   (a*c0 + b*c1)*r0 + (c*c0 + d*c1)*r1

#include "flat/builder.hpp"
#include "flat/passes.hpp"

namespace lacquer::flat {
namespace {

using Factors = std::vector<Ref>;

struct Term {
    Factors weights; // They read no texture.
    Factors taps;
    bool isNegative = false;
    auto operator<=>(const Term&) const = default;
};

// By the factors that depend on the row alone.
using Groups = std::map<Factors, std::vector<Term>>;

class Grouper {
public:
    explicit Grouper(const Code& code)
        : code_(code), depends_(dependencies(code)), uses_(code.nodes.size()), usesInSums_(code.nodes.size()),
          rewriter_(code), build_(rewriter_.build) {
        for (const Node& node : code.nodes)
            for (const Ref operand : node.operands()) {
                ++uses_[operand];
                usesInSums_[operand] += isSum(node) ? 1 : 0;
            }
        for (const Ref output : code.outputs) ++uses_[output];
    }

    Code run() {
        return rewriter_.run([&](Ref old, const Node&) {
            if (!isSum(code_[old]) || isPartOfSum(old) || (depends_[old] & onTextures) == 0) return Ref::None;
            const Groups groups = groupsOf(old);
            const auto gains = [](const auto& group) { return !group.first.empty() && group.second.size() > 1; };
            return std::ranges::any_of(groups, gains) ? sum(groups) : Ref::None;
        });
    }

private:
    static bool isSum(const Node& node) {
        return node.type == Scalar::Float && (node.op == Op::Add || node.op == Op::Subtract);
    }
    [[nodiscard]] bool isPartOfSum(Ref ref) const {
        return isSum(code_[ref]) && uses_[ref] == 1 && usesInSums_[ref] == 1;
    }

    // A weight of both the column and the row is taken apart even if other channels share it.
    [[nodiscard]] bool isProduct(Ref ref) const {
        const bool isMixedWeight = (depends_[ref] & ~onUniforms) == (onColumn | onRow);
        return code_[ref].op == Op::Multiply &&
               (isMixedWeight || (uses_[ref] == 1 && (depends_[ref] & onTextures) != 0));
    }

    void addTerm(Groups& groups, Ref product, bool isNegative) const {
        constexpr std::size_t mostFactors = 16;
        Factors ofRow;
        Term term{.isNegative = isNegative};
        std::size_t factors = 1;
        for (std::vector stack{product}; !stack.empty();) {
            const Ref ref = stack.back();
            stack.pop_back();
            if (isProduct(ref) && ++factors <= mostFactors)
                stack.insert(stack.end(), {code_[ref].in[0], code_[ref].in[1]});
            else if ((depends_[ref] & ~onUniforms) == onRow)
                ofRow.push_back(ref);
            else
                ((depends_[ref] & onTextures) != 0 ? term.taps : term.weights).push_back(ref);
        }
        std::ranges::sort(ofRow);
        std::ranges::sort(term.weights);
        groups[ofRow].push_back(std::move(term));
    }

    [[nodiscard]] Groups groupsOf(Ref root) const {
        Groups groups;
        for (std::vector stack{std::pair(root, false)}; !stack.empty();) {
            const auto [ref, isNegative] = stack.back();
            stack.pop_back();
            const Node& node = code_[ref];
            if (ref == root || isPartOfSum(ref))
                stack.insert(stack.end(),
                             {{node.in[0], isNegative}, {node.in[1], isNegative != (node.op == Op::Subtract)}});
            else
                addTerm(groups, ref, isNegative);
        }
        // Each row then adds its taps in the same order, so that all have one shape.
        for (auto& group : groups) std::ranges::sort(group.second);
        return groups;
    }

    Ref product(Ref result, const Factors& factors) {
        for (const Ref factor : factors) result = build_(Op::Multiply, result, rewriter_[factor]);
        return result;
    }

    Ref sum(const Groups& groups) {
        const Ref one = build_.constant(1);
        Ref total = build_.constant(0);
        for (const auto& [ofRow, terms] : groups) {
            Ref row = build_.constant(0);
            for (const Term& term : terms)
                row = build_(term.isNegative ? Op::Subtract : Op::Add, row,
                             product(product(one, term.weights), term.taps));
            total = build_(Op::Add, total, build_(Op::Multiply, row, product(one, ofRow)));
        }
        return total;
    }

    const Code& code_;
    Table<Ref, unsigned> depends_;
    Table<Ref, int> uses_;
    Table<Ref, int> usesInSums_;
    Rewriter rewriter_;
    Builder& build_;
};

} // namespace

Code groupByRows(const Code& code) { return Grouper(code).run(); }

} // namespace lacquer::flat
