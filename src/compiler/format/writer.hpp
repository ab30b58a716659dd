#pragma once

// What writing a layout and writing a compositor have in common.

#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>

#include <filesystem>

namespace lacquer::format {

inline Json json(double number) { return {.type = Json::Type::Number, .number = number}; }
inline Json json(bool flag) { return {.type = Json::Type::Bool, .number = flag ? 1.0 : 0.0}; }
inline Json json(std::string text) { return {.type = Json::Type::String, .string = std::move(text)}; }
inline Json list(std::vector<Json> items) { return {.type = Json::Type::List, .items = std::move(items)}; }

inline Json json(float number) { return json(shortestDecimal(number)); }

inline void put(Json& object, std::string key, Json value) {
    object.type = Json::Type::Object;
    value.key = std::move(key);
    object.items.push_back(std::move(value));
}

/// For a file that will be saved at `path`: the files that it names become relative to that.
class Writer {
public:
    explicit Writer(const std::string& path);

    /// Text without an extension is a built-in, a scene, an enum's value or a texture target, and stays. So does a
    /// path into the built-in library.
    [[nodiscard]] Json rebased(const Text& name) const;
    /// Numbers, a name, keys, an expression or a picture's path.
    [[nodiscard]] Json value(const NamedValue& param) const;

private:
    std::filesystem::path folder_;
};

} // namespace lacquer::format
