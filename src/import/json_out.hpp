#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lacquer::importing {

/// A JSON value that is being put together. Objects keep their order, and their null members are not written.
struct JsonOut {
    enum class Kind : std::uint8_t { Null, Bool, Number, String, Array, Object };

    Kind kind = Kind::Null;
    double number = 0; ///< Also of a bool.
    std::string text;
    std::vector<std::string> keys; ///< Of an object: one for each item.
    std::vector<JsonOut> items;

    JsonOut() = default;
    template <class Number>
        requires std::is_arithmetic_v<Number>
    JsonOut(Number value)
        : kind(std::same_as<Number, bool> ? Kind::Bool : Kind::Number), number(static_cast<double>(value)) {}
    JsonOut(std::string value) : kind(Kind::String), text(std::move(value)) {}
    JsonOut(const char* value) : JsonOut(std::string(value)) {}
    template <class Item>
    JsonOut(const std::vector<Item>& values) : kind(Kind::Array), items(values.begin(), values.end()) {}

    [[nodiscard]] bool isNull() const { return kind == Kind::Null; }
    /// The member, added if it is new. Null becomes an object.
    JsonOut& operator[](std::string_view key);
    /// The member, or null.
    [[nodiscard]] const JsonOut& find(std::string_view key) const;
    /// Sets each member of another object.
    void merge(const JsonOut& other);
    /// Null becomes an array.
    void push(JsonOut item);
    bool operator==(const JsonOut& other) const;
};

/// Laid out for people: what fits on a line stays on one.
[[nodiscard]] std::string prettyJson(const JsonOut& value);
[[nodiscard]] std::string oneLineJson(const JsonOut& value);

} // namespace lacquer::importing
