#include "import/json.hpp"

#include "import/words.hpp"

#include <lacquer/types.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

using Parsed = nlohmann::ordered_json;

std::string jsonString(const std::string& text) {
    return Parsed(text).dump(-1, ' ', false, Parsed::error_handler_t::replace);
}

/// Blanks what strict JSON forbids and ISF hosts allow. Every other character keeps its place.
void blankSloppiness(std::string& text) {
    std::size_t comma = std::string::npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.compare(at, 2, "//") == 0) {
            at = std::min(text.find('\n', at), text.size());
            continue;
        }
        const char character = text[at];
        if (character == ' ' || character == '\t' || character == '\n') continue;
        if ((character == ']' || character == '}') && comma != std::string::npos) text[comma] = ' ';
        comma = character == ',' ? at : std::string::npos;
        if (character != '"') continue;
        for (++at; at < text.size() && text[at] != '"'; ++at) {
            if (text[at] == '\\')
                ++at;
            else if (text[at] == '\n' || text[at] == '\t')
                text[at] = ' ';
        }
    }
}

Json convert(const Parsed& parsed) {
    if (parsed.is_boolean()) return parsed.get<bool>();
    if (parsed.is_number()) return parsed.get<double>();
    if (parsed.is_string()) return parsed.get<std::string>();
    Json value;
    if (parsed.is_null()) return value;
    value.kind = parsed.is_array() ? Json::Kind::Array : Json::Kind::Object;
    for (auto item = parsed.begin(); item != parsed.end(); ++item) {
        if (parsed.is_object()) value.keys.push_back(item.key());
        value.items.push_back(convert(*item));
    }
    return value;
}

Location advance(Location where, std::string_view text) {
    for (const char character : text) {
        where.line += character == '\n' ? 1 : 0;
        where.column = character == '\n' ? 1 : where.column + 1;
    }
    return where;
}

/// An empty `margin` asks for one line.
std::string layOut(const Json& value, const std::string& margin) {
    if (value.isNull()) return "null";
    if (value.kind == Json::Kind::Bool) return value.number != 0 ? "true" : "false";
    if (value.kind == Json::Kind::Number) return numberText(value.number);
    if (value.kind == Json::Kind::String) return jsonString(value.text);

    constexpr std::size_t widest = 90;
    const bool object = value.kind == Json::Kind::Object;
    const bool plain = std::ranges::all_of(value.items, [](const Json& item) { return item.items.empty(); });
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

Json& Json::operator[](std::string_view key) {
    kind = Kind::Object;
    if (const auto found = std::ranges::find(keys, key); found != keys.end())
        return items[static_cast<std::size_t>(found - keys.begin())];
    keys.emplace_back(key);
    return items.emplace_back();
}

const Json& Json::find(std::string_view key) const {
    static const Json null;
    for (std::size_t index = 0; index < keys.size(); ++index)
        if (lowerCase(keys[index]) == lowerCase(std::string(key))) return items[index];
    return null;
}

void Json::push(Json item) {
    kind = Kind::Array;
    items.push_back(std::move(item));
}

bool Json::operator==(const Json& other) const = default;

Json parseLenientJson(std::string text, const Location& start) {
    const std::string original = Parsed::parse(jsonString(text)).get<std::string>();
    text = original;
    blankSloppiness(text);
    constexpr int mostValues = 20'000;
    int values = 0;
    const auto limit = [&](int depth, Parsed::parse_event_t, Parsed&) {
        if (depth <= limits::jsonDepth && ++values <= mostValues) return true;
        throw Error(Error::Cause::InvalidFile,
                    "the header is nested over " + std::to_string(limits::jsonDepth) + " deep, or has over " +
                        std::to_string(mostValues) + " keys and values",
                    start);
    };
    try {
        return convert(Parsed::parse(text, limit, true, true));
    } catch (const Parsed::parse_error& error) {
        const std::string_view message = error.what();
        throw Error(Error::Cause::InvalidFile,
                    "the header is not JSON: " + std::string(message.substr(message.find(" - ") + 3)),
                    advance(start, std::string_view(original).substr(0, error.byte - 1)));
    } catch (const Parsed::out_of_range&) {
        throw Error(Error::Cause::InvalidFile, "the header has a number that is too large", start);
    }
}

std::string prettyJson(const Json& value) { return layOut(value, "\n") + "\n"; }

std::string oneLineJson(const Json& value) { return layOut(value, ""); }

} // namespace lacquer::importing
