#include "flat/vectors.hpp"

namespace lacquer::flat {
namespace {

Ref cofactor(Builder& build, const Scalars& matrix, std::size_t side, std::size_t column, std::size_t row) {
    Scalars rest;
    for (std::size_t at = 0; at < matrix.size(); ++at)
        if (at / side != column && at % side != row) rest.push_back(matrix[at]);
    const Ref minor = determinant(build, rest, side - 1);
    return (column + row) % 2 == 0 ? minor : build(Op::Negate, minor);
}

} // namespace

Scalars each(Builder& build, Op op, const Scalars& a, const Scalars& b, const Scalars& c) {
    Scalars result(std::max({a.size(), b.size(), c.size()}));
    for (std::size_t at = 0; at < result.size(); ++at) {
        const auto part = [&](const Scalars& of) { return of.empty() ? Ref::None : of[of.size() == 1 ? 0 : at]; };
        result[at] = build(op, part(a), part(b), part(c));
    }
    return result;
}

Ref combined(Builder& build, Op op, const Scalars& values) {
    Ref result = values[0];
    for (const Ref next : std::span(values).subspan(1)) result = build(op, result, next);
    return result;
}

Ref dot(Builder& build, const Scalars& a, const Scalars& b) {
    return combined(build, Op::Add, each(build, Op::Multiply, a, b));
}

Ref length(Builder& build, const Scalars& vector) {
    return vector.size() == 1 ? build(Op::Abs, vector[0]) : build(Op::Sqrt, dot(build, vector, vector));
}

Scalars normalized(Builder& build, const Scalars& vector) {
    if (vector.size() == 1) return each(build, Op::Sign, vector);
    return each(build, Op::Multiply, vector, {build(Op::InverseSqrt, dot(build, vector, vector))});
}

Scalars cross(Builder& build, const Scalars& a, const Scalars& b) {
    const Scalars first = each(build, Op::Multiply, {a[1], a[2], a[0]}, {b[2], b[0], b[1]});
    return each(build, Op::Subtract, first, each(build, Op::Multiply, {a[2], a[0], a[1]}, {b[1], b[2], b[0]}));
}

Scalars reflected(Builder& build, const Scalars& incident, const Scalars& normal) {
    const Ref twice = build.scaled(dot(build, normal, incident), 2);
    return each(build, Op::Subtract, incident, each(build, Op::Multiply, {twice}, normal));
}

Scalars product(Builder& build, const Scalars& a, const Scalars& b, std::size_t inner) {
    const std::size_t rows = a.size() / inner;
    Scalars result;
    for (std::size_t column = 0; column < b.size() / inner; ++column)
        for (std::size_t row = 0; row < rows; ++row) {
            Scalars terms;
            for (std::size_t at = 0; at < inner; ++at)
                terms.push_back(build(Op::Multiply, a[at * rows + row], b[column * inner + at]));
            result.push_back(combined(build, Op::Add, terms));
        }
    return result;
}

Scalars transposed(const Scalars& matrix, std::size_t columns) {
    const std::size_t rows = matrix.size() / columns;
    Scalars result(matrix.size());
    for (std::size_t at = 0; at < matrix.size(); ++at) result[at % rows * columns + at / rows] = matrix[at];
    return result;
}

Ref determinant(Builder& build, const Scalars& matrix, std::size_t side) {
    if (side == 1) return matrix[0];
    Scalars terms;
    for (std::size_t row = 0; row < side; ++row)
        terms.push_back(build(Op::Multiply, matrix[row], cofactor(build, matrix, side, 0, row)));
    return combined(build, Op::Add, terms);
}

Scalars inverse(Builder& build, const Scalars& matrix, std::size_t side) {
    Scalars adjugate;
    for (std::size_t at = 0; at < matrix.size(); ++at)
        adjugate.push_back(cofactor(build, matrix, side, at % side, at / side));
    return each(build, Op::Divide, adjugate, {determinant(build, matrix, side)});
}

} // namespace lacquer::flat
