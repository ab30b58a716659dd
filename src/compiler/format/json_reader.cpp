#include "base/errors.hpp"

#include <lacquer/detail/file_kind.hpp>
#include <lacquer/detail/keys_text.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>

#include <cmath>

namespace lacquer {
namespace {

bool flatten(const Json& json, std::vector<double>& numbers) {
    if (json.type == Json::Type::List)
        return std::ranges::all_of(json.items, [&](const Json& item) { return flatten(item, numbers); });
    numbers.push_back(json.number);
    return json.type == Json::Type::Number || json.type == Json::Type::Bool;
}

std::string shown(const Json& json) {
    switch (json.type) {
    case Json::Type::Null: return "null";
    case Json::Type::Bool: return json.number != 0 ? "true" : "false";
    case Json::Type::Number: return Value(json.number).toString();
    case Json::Type::String: return "the text " + quote(json.string.substr(0, 60));
    case Json::Type::List: return "a list of " + std::to_string(json.items.size());
    default: return "an object";
    }
}

} // namespace

const Json* Json::find(std::string_view name) const {
    if (type != Type::Object) return nullptr;
    const auto found = std::ranges::find_if(items, [&](const Json& member) { return member.key.text == name; });
    return found == items.end() ? nullptr : &*found;
}

void JsonReader::error(const Location& where, std::string message) {
    addError(diagnostics_, {where, std::move(message)});
}

void JsonReader::mismatch(const Json& json, std::string_view expected) {
    const std::string subject = json.key.empty() ? "this" : quote(json.key.text);
    error(json.where, subject + " must be " + std::string(expected) + ", not " + shown(json));
}

void JsonReader::object(const Json& json, std::string_view what, const std::vector<Field>& fields) {
    if (json.type != Json::Type::Object)
        return error(json.where, std::string(what) + " must be an object, not " + shown(json));
    if (json.key.empty()) refuseOtherKind(json, what); // It is a whole file.
    std::vector<std::string> keys;
    std::vector<const Json*> found;
    for (const Field& field : fields) {
        keys.emplace_back(field.key);
        found.push_back(json.find(field.key));
    }
    for (const Json& member : json.items) {
        if (std::ranges::find(keys, member.key.text) != keys.end()) continue;
        const std::string hint = suggestion(member.key.text, keys);
        error(member.key.where, "unknown key " + quote(member.key.text) + " in " + std::string(what) +
                                    (hint.empty() ? "; its keys are " + join(keys) : hint));
        // Reading it as what was meant spares the errors that its absence would cause.
        if (const std::string* meant = nearestName(member.key.text, keys); meant && !found[meant - keys.data()])
            found[meant - keys.data()] = &member;
    }
    for (std::size_t field = 0; field < fields.size(); ++field)
        if (found[field]) fields[field].read(*found[field]);
}

void JsonReader::require(const Json& json, std::string_view what, const char* key) {
    const std::array<std::string, 1> keys{key};
    const auto meant = [&](const Json& member) { return member.key.text == key || nearestName(member.key.text, keys); };
    if (json.type == Json::Type::Object && std::ranges::none_of(json.items, meant))
        error(json.where, std::string(what) + " needs " + quote(key));
}

std::span<const Json> JsonReader::members(const Json& json) {
    if (json.type == Json::Type::Object) return json.items;
    mismatch(json, "an object");
    return {};
}

std::span<const Json> JsonReader::list(const Json& json, std::size_t fewest, std::size_t most) {
    if (json.type == Json::Type::List && json.items.size() >= fewest && json.items.size() <= most) return json.items;
    std::string expected = "a list";
    if (fewest == most)
        expected += " of " + std::to_string(most);
    else if (most != std::numeric_limits<std::size_t>::max())
        expected += " of " + std::to_string(fewest) + " to " + std::to_string(most);
    else if (fewest > 0)
        expected += " of at least " + std::to_string(fewest);
    mismatch(json, expected);
    return {};
}

bool JsonReader::boolean(const Json& json) {
    if (json.type != Json::Type::Bool) mismatch(json, "true or false");
    return json.number != 0;
}

double JsonReader::number(const Json& json, double least, double most) {
    if (json.type != Json::Type::Number)
        mismatch(json, "a number");
    else if (json.number < least)
        mismatch(json, "at least " + Value(least).toString());
    else if (json.number > most)
        mismatch(json, "at most " + Value(most).toString());
    return std::clamp(json.number, least, most);
}

int JsonReader::integer(const Json& json, int least, int most) {
    const double value = number(json, least, most);
    if (value != std::floor(value)) mismatch(json, "a whole number");
    return static_cast<int>(value);
}

Text JsonReader::text(const Json& json) {
    if (json.type != Json::Type::String) mismatch(json, "text");
    return {json.string, json.where};
}

Value JsonReader::value(const Json& json) {
    if (json.type == Json::Type::String) return json.string;
    std::vector<double> numbers;
    if (flatten(json, numbers) && !numbers.empty()) return numbers;
    mismatch(json, "a number, a bool, text or a list of numbers");
    return {};
}

Value JsonReader::paramValue(const Json& json) {
    if (std::ranges::count(json.items, Json::Type::String, &Json::type) > 0 && json.type == Json::Type::List) {
        std::vector<std::string> expressions;
        expressions.reserve(json.items.size());
        for (const Json& item : json.items) expressions.push_back(value(item).toString());
        return join(expressions);
    }
    if (json.type != Json::Type::Object) return value(json);

    KeysText keys;
    const auto readKeys = [&](const Json& given) {
        for (const Json& key : list(given, 1))
            if (const std::span<const Json> pair = list(key, 2, 2); !pair.empty())
                keys.keys.push_back({number(pair[0]), replaceAll(value(pair[1]).toString(), " ", "")});
    };
    const auto readInterpolation = [&](const Json& given) {
        keys.interpolation =
            static_cast<Interpolation>(choice(given, {interpolationNames.begin(), interpolationNames.end()}));
    };
    require(json, "an animated param", "keys");
    object(json, "an animated param",
           {{"keys", readKeys}, {"interpolation", readInterpolation}, {"loop", [&](const Json& given) {
                                                                           keys.loop = boolean(given);
                                                                       }}});
    return keys.text();
}

std::size_t JsonReader::choice(const Json& json, const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, json.string);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    const std::string hint = suggestion(json.string, names);
    if (hint.empty())
        mismatch(json, "one of " + join(names));
    else
        error(json.where, quote(json.key.text) + " cannot be " + quote(json.string) + hint);
    const std::string* meant = nearestName(json.string, names);
    return meant ? static_cast<std::size_t>(meant - names.data()) : 0;
}

void JsonReader::version(const Json& json, int newest) {
    const int given = integer(json, 1, std::numeric_limits<int>::max());
    if (given > newest)
        error(json.where, "the file has format version " + std::to_string(given) +
                              ", and this Lacquer reads up to version " + std::to_string(newest) + "; upgrade Lacquer");
}

} // namespace lacquer
