#pragma once

// Visits the fields of any aggregate, so that saving, loading and hashing need no list of them. A field that is added
// to a struct is covered from then on.

#include <cstddef>
#include <type_traits>

namespace lacquer {
namespace detail {

/// Stands for a value of whatever type is wanted. It is never called.
struct AnyField {
    template <class Type>
    operator Type&() const&&;
};

/// The most initialisers that the aggregate takes.
template <class Aggregate, class... Fields>
constexpr std::size_t fieldCount() {
    if constexpr (requires { Aggregate{Fields{}..., AnyField{}}; })
        return fieldCount<Aggregate, Fields..., AnyField>();
    else
        return sizeof...(Fields);
}

} // namespace detail

/// Calls `visit` once, with all the fields in order.
template <class Aggregate, class Visit>
void withFields(Aggregate& aggregate, const Visit& visit) {
    constexpr std::size_t count = detail::fieldCount<std::remove_const_t<Aggregate>>();
    static_assert(count <= 28, "add more lines below");
    static_assert((count == 0) == std::is_empty_v<Aggregate>, "every field needs a default constructor");
#define LACQUER_FIELDS(number, ...)                                                                                    \
    if constexpr (count == (number)) {                                                                                 \
        auto& [__VA_ARGS__] = aggregate;                                                                               \
        visit(__VA_ARGS__);                                                                                            \
    }
    LACQUER_FIELDS(1, a)
    LACQUER_FIELDS(2, a, b)
    LACQUER_FIELDS(3, a, b, c)
    LACQUER_FIELDS(4, a, b, c, d)
    LACQUER_FIELDS(5, a, b, c, d, e)
    LACQUER_FIELDS(6, a, b, c, d, e, f)
    LACQUER_FIELDS(7, a, b, c, d, e, f, g)
    LACQUER_FIELDS(8, a, b, c, d, e, f, g, h)
    LACQUER_FIELDS(9, a, b, c, d, e, f, g, h, i)
    LACQUER_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
    LACQUER_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
    LACQUER_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
    LACQUER_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    LACQUER_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    LACQUER_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    LACQUER_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    LACQUER_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    LACQUER_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    LACQUER_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    LACQUER_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    LACQUER_FIELDS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    LACQUER_FIELDS(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
    LACQUER_FIELDS(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
    LACQUER_FIELDS(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
    LACQUER_FIELDS(25, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y)
    LACQUER_FIELDS(26, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
    LACQUER_FIELDS(27, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A)
    LACQUER_FIELDS(28, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B)
#undef LACQUER_FIELDS
}

} // namespace lacquer
