#include "flat/builder.hpp"

#include "flat/operations.hpp"

#include <bit>
#include <utility>

namespace lacquer::flat {

std::size_t Builder::Hash::operator()(const Node& node) const {
    std::uint64_t hash = std::bit_cast<std::uint64_t>(node.number);
    const auto mix = [&](auto part) {
        hash = (std::rotl(hash, 23) + static_cast<std::uint64_t>(part)) * 0x9E3779B97F4A7C15;
    };
    for (const Ref operand : node.in) mix(operand);
    for (const int part : {static_cast<int>(node.op), node.which, node.offset.x, node.offset.y}) mix(part);
    return hash;
}

bool Builder::SameBits::operator()(Node a, Node b) const {
    const auto takeBits = [](Node& node) { return std::bit_cast<std::uint64_t>(std::exchange(node.number, 0)); };
    return takeBits(a) == takeBits(b) && a == b;
}

std::optional<double> Builder::value(Ref ref) const {
    return ref != Ref::None && code_[ref].op == Op::Constant ? std::optional(code_[ref].number) : std::nullopt;
}

Ref Builder::add(Node node) {
    // A constant comes second, and otherwise the earlier operand first.
    const auto rank = [&](Ref ref) { return std::pair(value(ref).has_value(), ref); };
    if (commutes(node.op) && rank(node.in[1]) < rank(node.in[0])) std::swap(node.in[0], node.in[1]);
    if (const Ref same = folded(node); same != Ref::None) return same;
    if (const Ref same = simplified(node); same != Ref::None) return same;
    const auto [entry, isNew] = known_.try_emplace(node);
    if (isNew) entry->second = code_.nodes.add(node);
    return entry->second;
}

Ref Builder::folded(const Node& node) {
    if (!isArithmetic(node.op) ||
        !std::ranges::all_of(node.operands(), [&](Ref ref) { return value(ref).has_value(); }))
        return Ref::None;
    const auto operand = [&](std::size_t at) { return value(node.in[at]).value_or(0); };
    return constant(isDerivative(node.op) ? 0 : apply(node, operand(0), operand(1), operand(2)), node.type);
}

// As drivers do, it takes a product with 0 for 0, though the other factor could be infinite.
Ref Builder::simplified(const Node& node) {
    const auto [a, b, c, d] = node.in;
    const auto when = [](bool holds, Ref result) { return holds ? result : Ref::None; };
    switch (node.op) {
    case Op::Varying: return when(a == b && a == c && a == d, a);
    case Op::Convert: return when(code_[a].type == node.type, a);
    case Op::Negate:
    case Op::Not: return when(code_[a].op == node.op, code_[a].in[0]);
    case Op::Abs:
    case Op::Floor: return when(code_[a].op == node.op, a);
    case Op::Add: return when(value(b) == 0.0, a);
    case Op::Subtract: return a == b ? constant(0, node.type) : when(value(b) == 0.0, a);
    case Op::Multiply: return value(b) == 0.0 ? b : when(value(b) == 1.0, a);
    case Op::Divide:
    case Op::Pow: return when(value(b) == 1.0, a);
    case Op::Min:
    case Op::Max: return when(a == b, a);
    case Op::Clamp: return when(b == c, b);
    case Op::Mix: return value(c) == 1.0 ? b : when(value(c) == 0.0 || a == b, a);
    case Op::And: return value(b) == 0.0 ? b : when(value(b) == 1.0 || a == b, a);
    case Op::Or: return value(b) == 1.0 ? b : when(value(b) == 0.0 || a == b, a);
    case Op::Select: return simplifiedChoice(node);
    default: return Ref::None;
    }
}

Ref Builder::simplifiedChoice(const Node& node) {
    Builder& build = *this;
    const auto [test, yes, no, unused] = node.in;
    if (const std::optional<double> known = value(test)) return *known != 0 ? yes : no;
    if (yes == no) return yes;
    if (code_[test].op == Op::Not) return build(Op::Select, code_[test].in[0], no, yes);
    const auto choosesAlike = [&, by = test](Ref ref) { return code_[ref].op == Op::Select && code_[ref].in[0] == by; };
    if (choosesAlike(yes)) return build(Op::Select, test, code_[yes].in[1], no);
    if (choosesAlike(no)) return build(Op::Select, test, yes, code_[no].in[2]);
    if (node.type != Scalar::Bool) return Ref::None;
    if (no == test || value(no) == 0.0) return build(Op::And, test, yes);
    if (yes == test || value(yes) == 1.0) return build(Op::Or, test, no);
    return Ref::None;
}

Ref Builder::constant(double number, Scalar type) { return add({.type = type, .number = heldAs(type, number)}); }

Ref Builder::operator()(Op op, Ref a, Ref b, Ref c) {
    const Scalar type = op >= Op::Less && op <= Op::Or ? Scalar::Bool : code_[op == Op::Select ? b : a].type;
    return add({op, type, {a, b, c, Ref::None}});
}

Ref Builder::scaled(Ref from, double scale, double shift) {
    const Ref product = (*this)(Op::Multiply, from, constant(scale));
    return (*this)(Op::Add, product, constant(shift));
}

int Builder::positionOf(const Texture& texture) {
    auto found = std::ranges::find(code_.textures, texture);
    if (found == code_.textures.end()) found = code_.textures.insert(found, texture);
    return static_cast<int>(found - code_.textures.begin());
}

Ref Builder::tap(Op op, const Texture& texture, Ref x, Ref y, Ref level) {
    const bool ignoresLevel = texture.levels == 1 && op != Op::Fetch;
    return add({.op = ignoresLevel ? Op::Sample : op,
                .type = texture.scalar(),
                .in = {x, y, ignoresLevel ? Ref::None : level, Ref::None},
                .which = positionOf(texture)});
}

Ref Builder::texel(Texture texture, std::array<Ref, 2> at, glm::ivec2 offset) {
    texture.sampling.filter = Filter::Nearest;
    return add(
        {.op = Op::Texel, .in = {at[0], at[1], Ref::None, Ref::None}, .which = positionOf(texture), .offset = offset});
}

Ref Builder::channel(Ref tap, int channel) {
    return add(
        {.op = Op::Channel, .type = code_[tap].type, .in = {tap, Ref::None, Ref::None, Ref::None}, .which = channel});
}

Code Builder::finish(std::vector<Ref> outputs, Ref discards) const {
    if (value(discards) == 0.0) discards = Ref::None;
    Table<Ref, bool> needed(size());
    for (const Ref output : outputs) needed[output] = true;
    if (discards != Ref::None) needed[discards] = true;
    for (const Ref ref : std::views::reverse(code_.nodes.ids()))
        if (needed[ref])
            for (const Ref operand : code_[ref].operands()) needed[operand] = true;

    Code result{.size = code_.size, .quad = code_.quad};
    Table<Ref, Ref> moved(size(), Ref::None);
    const auto move = [&](Ref& ref) { ref = ref == Ref::None ? ref : moved[ref]; };
    std::map<int, int> movedTextures;
    for (const Ref ref : code_.nodes.ids()) {
        if (!needed[ref]) continue;
        Node node = code_[ref];
        std::ranges::for_each(node.in, move);
        if (isTap(node.op)) {
            const auto [entry, isNew] = movedTextures.try_emplace(node.which, static_cast<int>(result.textures.size()));
            if (isNew) result.textures.push_back(code_.textures[node.which]);
            node.which = entry->second;
        }
        moved[ref] = result.nodes.add(node);
    }
    std::ranges::for_each(outputs, move);
    move(discards);
    result.outputs = std::move(outputs);
    result.discards = discards;
    return result;
}

Affine affineForm(const Code& code, Ref ref) {
    Affine form{ref};
    while (true) {
        const Node& node = code[form.base];
        const auto isConstant = [&](std::size_t at) {
            return node.in[at] != Ref::None && code[node.in[at]].op == Op::Constant;
        };
        const bool second = isConstant(1);
        const double number = second ? code[node.in[1]].number : 0;
        if (node.op == Op::Subtract && isConstant(0))
            form = {node.in[1], -form.scale, form.shift + form.scale * code[node.in[0]].number};
        else if (node.op == Op::Negate)
            form = {node.in[0], -form.scale, form.shift};
        else if (second && (node.op == Op::Add || node.op == Op::Subtract))
            form = {node.in[0], form.scale, form.shift + form.scale * (node.op == Op::Add ? number : -number)};
        else if (second && (node.op == Op::Multiply || node.op == Op::Divide))
            form = {node.in[0], node.op == Op::Multiply ? form.scale * number : form.scale / number, form.shift};
        else
            return form;
    }
}

} // namespace lacquer::flat
