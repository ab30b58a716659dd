#include "import/json_out.hpp"

#include "import/words.hpp"

#include <lacquer/json.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

std::string jsonString(std::string text) {
    std::ranges::replace_if(text, [](unsigned char character) { return character < ' '; }, ' ');
    return lacquer::jsonString(text);
}

/// An empty `margin` asks for one line.
std::string layOut(const JsonOut& value, const std::string& margin) {
    if (value.isNull()) return "null";
    if (value.kind == JsonOut::Kind::Bool) return value.number != 0 ? "true" : "false";
    if (value.kind == JsonOut::Kind::Number) return numberText(value.number);
    if (value.kind == JsonOut::Kind::String) return jsonString(value.text);

    constexpr std::size_t widest = 90;
    const bool object = value.kind == JsonOut::Kind::Object;
    const bool plain = std::ranges::all_of(value.items, [](const JsonOut& item) { return item.items.empty(); });
    if (margin.size() > 1)
        if (std::string line = layOut(value, ""); line.size() + margin.size() <= widest || (plain && !object))
            return line;

    const std::string inner = margin.empty() ? "" : margin + "  ";
    const std::string gap = margin.empty() ? " " : inner;
    std::string body;
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        if (object && value.items[index].isNull()) continue;
        body += body.empty() ? inner : "," + gap;
        body += (object ? jsonString(value.keys[index]) + ": " : "") + layOut(value.items[index], inner);
    }
    return (object ? "{" : "[") + body + margin + (object ? "}" : "]");
}

} // namespace

JsonOut& JsonOut::operator[](std::string_view key) {
    kind = Kind::Object;
    if (const auto found = std::ranges::find(keys, key); found != keys.end())
        return items[static_cast<std::size_t>(found - keys.begin())];
    keys.emplace_back(key);
    return items.emplace_back();
}

const JsonOut& JsonOut::find(std::string_view key) const {
    static const JsonOut null;
    for (std::size_t index = 0; index < keys.size(); ++index)
        if (keys[index] == key) return items[index];
    return null;
}

void JsonOut::merge(const JsonOut& other) {
    for (std::size_t index = 0; index < other.keys.size(); ++index) (*this)[other.keys[index]] = other.items[index];
}

void JsonOut::push(JsonOut item) {
    kind = Kind::Array;
    items.push_back(std::move(item));
}

bool JsonOut::operator==(const JsonOut& other) const = default;

std::string prettyJson(const JsonOut& value) { return layOut(value, "\n") + "\n"; }

std::string oneLineJson(const JsonOut& value) { return layOut(value, ""); }

} // namespace lacquer::importing
