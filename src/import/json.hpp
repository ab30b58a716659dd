#pragma once

#include <lacquer/diagnostic.hpp>

#include <concepts>
#include <utility>

namespace lacquer::importing {

/// A JSON value whose objects keep their order. It spares the importers the JSON library's header.
struct Json {
    enum class Kind : std::uint8_t { Null, Bool, Number, String, Array, Object };

    Kind kind = Kind::Null;
    double number = 0; ///< Also of a bool.
    std::string text;
    std::vector<std::string> keys; ///< Of an object: one for each item.
    std::vector<Json> items;

    Json() = default;
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Json(Number value)
        : kind(std::same_as<Number, bool> ? Kind::Bool : Kind::Number), number(static_cast<double>(value)) {}
    Json(std::string value) : kind(Kind::String), text(std::move(value)) {}
    Json(const char* value) : Json(std::string(value)) {}
    template <class Item>
    Json(const std::vector<Item>& values) : kind(Kind::Array), items(values.begin(), values.end()) {}

    [[nodiscard]] bool isNull() const { return kind == Kind::Null; }
    /// The member, added if it is new. Null becomes an object. Null members are not written.
    Json& operator[](std::string_view key);
    /// The member whose key matches in either case, or null.
    [[nodiscard]] const Json& find(std::string_view key) const;
    /// Null becomes an array.
    void push(Json item);
    bool operator==(const Json& other) const;
};

/// Also takes comments, trailing commas, line breaks in strings and bytes that are not UTF-8.
/// `start` is where the text begins in its file. Throws Error.
[[nodiscard]] Json parseLenientJson(std::string text, const Location& start);

/// Laid out for people: what fits on a line stays on one.
[[nodiscard]] std::string prettyJson(const Json& value);
[[nodiscard]] std::string oneLineJson(const Json& value);

} // namespace lacquer::importing
