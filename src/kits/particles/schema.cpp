// The JSON Schema of an effect's file, made from the table of keys.

#include <lacquer/detail/particle_keys.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>
#include <lacquer/particles.hpp>

namespace lacquer::particles {
namespace {

constexpr std::string_view schemaOutline = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "A Lacquer particle effect",
  "type": "object", "required": ["elements"], "additionalProperties": false,
  "properties": {
    "$schema": { "type": "string", "description": "For editors" },
    "version": { "const": 1, "description": "The format's version" },
    "description": { "type": "string", "description": "For people" },
    "duration": { @duration, "description": "Seconds after which its elements end. Their particles live on" },
    "loop": { "type": "boolean", "description": "It starts again after its duration, with other random numbers" },
    "seed": { "type": "integer", "minimum": 0, "maximum": 2147483647, "description": "Chooses the random numbers" },
    "camera": {
      "description": "For showing the effect by itself", "type": "object", "additionalProperties": false,
      "properties": { "position": { @point }, "lookAt": { @point } }
    },
    "elements": {
      "description": "By name, in the order of drawing", "type": "object",
      "additionalProperties": {
        "type": "object", "required": ["type"],
        "properties": { "type": { "enum": [@types], "description": "What the element is" } },
        "allOf": [@forms]
      }
    }
  },
  "definitions": { @definitions }
})";

std::string quotedList(const std::vector<std::string>& names) { return '"' + join(names, "\", \"") + '"'; }

/// Gives the members of the schema for each kind of slot.
struct SlotSchema {
    const Key& key;

    static std::string between(double least, double most, const std::string& type = "number") {
        return R"("type": ")" + type + R"(", "minimum": )" + Value(least).toString() + R"(, "maximum": )" +
               Value(most).toString();
    }
    static std::string listOf(const std::string& item, int fewest, std::optional<int> most) {
        return R"("type": "array", "items": {)" + item + R"(}, "minItems": )" + std::to_string(fewest) +
               (most ? R"(, "maxItems": )" + std::to_string(*most) : "");
    }
    static std::string pairOf(const std::string& first, const std::string& second) {
        return R"("type": "array", "items": [{)" + first + "}, {" + second + R"(}], "minItems": 2, "maxItems": 2)";
    }
    static std::string either(const std::string& first, const std::string& second) {
        return R"("anyOf": [{)" + first + "}, {" + second + "}]";
    }

    [[nodiscard]] std::string number() const { return between(key.least, key.most); }
    [[nodiscard]] std::string whole() const { return between(key.least, key.most, "integer"); }
    [[nodiscard]] std::string triple() const {
        std::string three = listOf(number(), 3, 3);
        switch (key.triple) {
        case Triple::Vector: break;
        case Triple::Factors: return either(number(), three);
        case Triple::Number: return number();
        case Triple::Color: return either(R"("type": "string", "pattern": "^#[0-9a-fA-F]{6}$")", three);
        }
        return three;
    }

    std::string operator()(bool* /*slot*/) const { return R"("type": "boolean")"; }
    std::string operator()(int* /*slot*/) const { return whole(); }
    std::string operator()(double* /*slot*/) const { return number(); }
    std::string operator()(std::optional<double>* /*slot*/) const { return number(); }
    std::string operator()(Range* /*slot*/) const { return either(number(), listOf(number(), 2, 2)); }
    std::string operator()(glm::dvec3* /*slot*/) const { return triple(); }
    std::string operator()(std::optional<glm::ivec2>* /*slot*/) const { return listOf(whole(), 2, 2); }
    std::string operator()(Choice /*slot*/) const { return R"("enum": [)" + quotedList(key.choices) + "]"; }
    std::string operator()(Text* /*slot*/) const { return R"("type": "string")"; }
    std::string operator()(std::vector<glm::dvec3>* /*slot*/) const { return listOf(triple(), 1, limits::tints); }
    std::string operator()(std::vector<Burst>* /*slot*/) const {
        return listOf(pairOf(number(), between(1, limits::particles, "integer")), 0, {});
    }
    std::string operator()(Track* /*slot*/) const {
        const std::string keys = listOf(pairOf(between(0, key.isOverLife() ? 1 : longestDuration), triple()), 1, {});
        return either(triple(),
                      R"("type": "object", "required": ["keys"], "additionalProperties": false, "properties": {
            "keys": {)" + keys +
                          R"(}, "interpolation": { "enum": ["step", "linear", "smooth"] },
            "loop": { "type": "boolean" } })");
    }
};

std::string definitionName(const Key& key) { return (key.isOverLife() ? "overLife." : "") + key.name; }

/// The rule for the elements of one type.
std::string formOf(Type type) {
    const std::string closed = R"("type": "object", "additionalProperties": false, "properties": {)";
    std::vector<std::string> own{R"("type": {})"};
    std::vector<std::string> overLife;
    for (const Key& key : elementKeys()) {
        const std::string entry =
            jsonString(key.name) + R"(: { "$ref": "#/definitions/)" + definitionName(key) + "\" }";
        if (key.fits(type)) (key.isOverLife() ? overLife : own).push_back(entry);
    }
    if (!overLife.empty())
        own.push_back(R"("overLife": { "description": "Keys run from 0, at birth, to 1, at death", )" + closed +
                      join(overLife) + "}}");
    return R"({ "if": { "properties": { "type": { "const": )" + jsonString(typeNames()[static_cast<int>(type)]) +
           R"( } } }, "then": {)" + (elementKey("file").fits(type) ? R"("required": ["file"], )" : "") + closed +
           join(own) + "}}}";
}

} // namespace

std::string schema() {
    std::vector<std::string> forms;
    forms.reserve(typeNames().size());
    for (std::size_t type = 0; type < typeNames().size(); ++type) forms.push_back(formOf(static_cast<Type>(type)));
    std::vector<std::string> definitions;
    ElementDesc element;
    for (const Key& key : elementKeys())
        definitions.push_back(jsonString(definitionName(key)) + R"(: { "description": )" + jsonString(key.help) + ", " +
                              std::visit(SlotSchema{key}, key.slot(element)) + "}");

    std::string text = replaceAll(schemaOutline, "@duration", SlotSchema{elementKey("duration")}.number());
    text = replaceAll(text, "@point", SlotSchema{elementKey("position")}.triple());
    text = replaceAll(text, "@types", quotedList(typeNames()));
    text = replaceAll(text, "@forms", join(forms));
    text = replaceAll(text, "@definitions", join(definitions));
    Diagnostics none;
    return writeJson(parseJson(text, {}, none));
}

} // namespace lacquer::particles
