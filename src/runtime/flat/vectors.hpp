#pragma once

// GLSL's vectors and matrices, as operations on their scalars.

#include "flat/builder.hpp"

namespace lacquer::flat {

/// One for each scalar of a value, in the order of its members, elements, columns and rows.
using Scalars = std::vector<Ref>;

/// The operation on each component. An operand of one scalar serves every component.
[[nodiscard]] Scalars each(Builder& build, Op op, const Scalars& a, const Scalars& b = {}, const Scalars& c = {});
/// The operation on the first two, then on that and the third, and so on.
[[nodiscard]] Ref combined(Builder& build, Op op, const Scalars& values);
[[nodiscard]] Ref dot(Builder& build, const Scalars& a, const Scalars& b);
[[nodiscard]] Ref length(Builder& build, const Scalars& vector);
[[nodiscard]] Scalars normalized(Builder& build, const Scalars& vector);
[[nodiscard]] Scalars cross(Builder& build, const Scalars& a, const Scalars& b);
[[nodiscard]] Scalars reflected(Builder& build, const Scalars& incident, const Scalars& normal);

/// `inner` is the number of columns of `a`, and of rows of `b`. A vector is a row on the left, and a column on the
/// right.
[[nodiscard]] Scalars product(Builder& build, const Scalars& a, const Scalars& b, std::size_t inner);
[[nodiscard]] Scalars transposed(const Scalars& matrix, std::size_t columns);
[[nodiscard]] Ref determinant(Builder& build, const Scalars& matrix, std::size_t side);
[[nodiscard]] Scalars inverse(Builder& build, const Scalars& matrix, std::size_t side);

} // namespace lacquer::flat
