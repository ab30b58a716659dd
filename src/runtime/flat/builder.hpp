#pragma once

#include "flat/code.hpp"

#include <optional>
#include <unordered_map>

namespace lacquer::flat {

/// Makes flat code. It folds constants, drops operations that change nothing, and gives equal nodes one Ref. It never
/// reorders arithmetic, so each number is rounded as the author wrote it.
class Builder {
public:
    /// The code starts with no nodes, and with the textures, size and quad of `like`.
    explicit Builder(const Code& like) : code_{.textures = like.textures, .size = like.size, .quad = like.quad} {}

    Ref add(Node node);
    Ref constant(double number, Scalar type = Scalar::Float);
    Ref pixel(int axis) { return add({.op = Op::Pixel, .which = axis}); }
    /// The type of the result follows from the operation and its operands.
    Ref operator()(Op op, Ref a, Ref b = Ref::None, Ref c = Ref::None);
    Ref convert(Ref from, Scalar type) { return add({Op::Convert, type, {from, Ref::None, Ref::None, Ref::None}}); }
    /// `from * scale + shift`.
    Ref scaled(Ref from, double scale, double shift = 0);
    Ref tap(Op op, const Texture& texture, Ref x, Ref y, Ref level = Ref::None);
    Ref texel(Texture texture, std::array<Ref, 2> at, glm::ivec2 offset);
    Ref channel(Ref tap, int channel);

    const Node& operator[](Ref ref) const { return code_[ref]; }
    [[nodiscard]] std::optional<double> value(Ref ref) const;
    [[nodiscard]] std::size_t size() const { return code_.nodes.size(); }

    /// The code of these results, without the nodes that they do not need.
    [[nodiscard]] Code finish(std::vector<Ref> outputs, Ref discards = Ref::None) const;

private:
    struct Hash {
        std::size_t operator()(const Node& node) const;
    };
    struct SameBits {
        bool operator()(Node a, Node b) const;
    };

    int positionOf(const Texture& texture);
    Ref folded(const Node& node);
    Ref simplified(const Node& node);
    Ref simplifiedChoice(const Node& node);

    Code code_;
    std::unordered_map<Node, Ref, Hash, SameBits> known_;
};

/// Makes new code from old, node by node.
class Rewriter {
public:
    explicit Rewriter(const Code& code) : build(code), old_(code) {}

    Builder build;

    /// What an earlier node of the old code has become.
    [[nodiscard]] Ref operator[](Ref old) const { return old == Ref::None ? old : became_[old]; }

    /// `replace(oldRef, node)` is given each node with its new operands. It gives what stands for it, or `Ref::None` to
    /// keep it.
    template <class Replace>
    [[nodiscard]] Code run(const Replace& replace) {
        for (const Ref ref : old_.nodes.ids()) {
            Node node = old_[ref];
            for (Ref& operand : node.in) operand = (*this)[operand];
            const Ref given = replace(ref, node);
            became_.add(given == Ref::None ? build.add(node) : given);
        }
        std::vector<Ref> outputs = old_.outputs;
        for (Ref& output : outputs) output = (*this)[output];
        return build.finish(std::move(outputs), (*this)[old_.discards]);
    }

private:
    const Code& old_;
    Table<Ref, Ref> became_;
};

/// A node as `base * scale + shift`, found by looking through sums and products with constants.
struct Affine {
    Ref base = Ref::None;
    double scale = 1;
    double shift = 0;
};
[[nodiscard]] Affine affineForm(const Code& code, Ref ref);

} // namespace lacquer::flat
