#pragma once

// JSON that remembers where each value stood, for files that people write.

#include <lacquer/compositor.hpp>

#include <functional>
#include <limits>

namespace lacquer {

struct Json {
    enum class Type : std::uint8_t { Null, Bool, Number, String, List, Object };

    Type type = Type::Null;
    double number = 0; ///< Also a bool's 0 or 1.
    std::string string{};
    std::vector<Json> items{}; ///< Of a list, or an object's members in order.
    Text key{};                ///< Of a member; a list's items carry the list's.
    Location where{};

    /// An object's member, or null.
    [[nodiscard]] const Json* find(std::string_view name) const;
};

/// Takes comments and a byte-order mark. A repeated key goes to `diagnostics`; a syntax error throws Error.
[[nodiscard]] Json parseJson(std::string bytes, const std::string& path, Diagnostics& diagnostics);

/// Indented text, with short lists and objects on one line.
[[nodiscard]] std::string writeJson(const Json& json);
/// In quotes, with U+FFFD for bytes that are not UTF-8.
[[nodiscard]] std::string jsonString(std::string_view text);

/// Reads typed values. A wrong one is reported, and a harmless one returned, so that one run finds every error.
class JsonReader {
public:
    struct Field {
        const char* key;
        std::function<void(const Json&)> read;
    };

    explicit JsonReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    void error(const Location& where, std::string message);
    /// Reports "'key' must be `expected`".
    void mismatch(const Json& json, std::string_view expected);

    /// Hands each member to its field, in the order of `fields`. `what` is as in "a step".
    void object(const Json& json, std::string_view what, const std::vector<Field>& fields);
    /// Reports it if an object has no such member, nor a near miss.
    void require(const Json& json, std::string_view what, const char* key);
    std::span<const Json> members(const Json& json);
    std::span<const Json> list(const Json& json, std::size_t fewest = 0,
                               std::size_t most = std::numeric_limits<std::size_t>::max());

    bool boolean(const Json& json);
    double number(const Json& json, double least = -std::numeric_limits<double>::max(),
                  double most = std::numeric_limits<double>::max());
    int integer(const Json& json, int least, int most);
    Text text(const Json& json);
    /// Text, or a number, a bool or a list of those, nested lists flattened.
    Value value(const Json& json);
    /// The same for a param of a use, which may also be keys, or a list of expressions. Those become text.
    Value paramValue(const Json& json);
    /// The index of the string among `names`.
    std::size_t choice(const Json& json, const std::vector<std::string>& names);
    /// Reports a format version that is not from 1 to `newest`.
    void version(const Json& json, int newest);

private:
    Diagnostics& diagnostics_;
};

} // namespace lacquer
