#include "format/reader.hpp"

namespace lacquer::format {

void Reader::read(const Json& json, Text& into) {
    into = text(json);
    if (json.type == Json::Type::String && into.empty()) error(json.where, quote(json.key.text) + " cannot be empty");
}

void Reader::read(const Json& json, Blend& into) {
    if (json.type != Json::Type::Object) {
        into = namedBlends[choice(json, namesOf(namedBlends))].blend;
        return;
    }
    const auto equation = [this](const Json& given) {
        BlendEquation result;
        const std::span<const Json> parts = list(given, 2, 3);
        if (parts.empty()) return result;
        read(parts[0], result.source);
        read(parts[1], result.destination);
        if (parts.size() == 3) read(parts[2], result.op);
        return result;
    };
    require(json, "a blend", "color");
    object(json, "a blend",
           {{"color", [&](const Json& given) { into.alpha = into.color = equation(given); }},
            {"alpha", [&](const Json& given) { into.alpha = equation(given); }}});
}

} // namespace lacquer::format
