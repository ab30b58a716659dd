#include "import/isf/isf_header.hpp"

#include "import/glsl_text.hpp"
#include "import/isf/isf.hpp"

#include <lacquer/json.hpp>

#include <algorithm>
#include <cmath>

namespace lacquer::importing {
namespace {

/// Blanks what JSON forbids and ISF hosts allow: commas before a closing bracket, and line breaks and tabs in strings.
std::string withoutSloppiness(std::string text) {
    std::size_t comma = std::string::npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        at = std::min(endOfComment(text, at), text.size() - 1);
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
    return text;
}

/// Of the JSON from `begin` to `end`, with places in the whole file.
Json parseHeader(const std::string& file, std::size_t begin, std::size_t end, Bundle& bundle) {
    std::string text = file.substr(0, begin);
    std::ranges::replace_if(text, [](char character) { return character != '\n'; }, ' ');
    text += withoutSloppiness(withPlainSpaces(file.substr(begin, end - begin)));
    // Bytes that are not UTF-8 become U+FFFD. Only labels and credits can have them, and the picture needs neither.
    text = JsonOut::parse(jsonString(text)).get<std::string>();
    Diagnostics repeats;
    Json header = parseJson(std::move(text), bundle.request().file, repeats);
    for (const Diagnostic& each : repeats) bundle.warn(each.where, each.message + "; the first one counts");
    return header;
}

/// In either case. Null if there is none.
const Json& member(const Json& object, const std::string& key) {
    static const Json null;
    const auto found =
        std::ranges::find(object.items, lowerCase(key), [](const Json& each) { return lowerCase(each.key.text); });
    return object.type == Json::Type::Object && found != object.items.end() ? *found : null;
}

std::optional<double> numberOf(const Json& value) {
    if (value.type == Json::Type::Number || value.type == Json::Type::Bool) return value.number;
    const std::vector<std::string> words = split(lowerCase(value.string));
    if (words.size() != 1) return std::nullopt;
    if (isOneOf(words[0], {"true", "yes"})) return 1;
    if (isOneOf(words[0], {"false", "no"})) return 0;
    return toNumber(words[0]);
}

/// Of a number, a list, or text with commas. Empty if anything is no number.
std::vector<double> numbersOf(const Json& value) {
    std::vector<Json> items =
        value.type == Json::Type::Number || value.type == Json::Type::Bool ? std::vector{value} : value.items;
    for (std::string& word : split(value.string, "[(, )]"))
        items.push_back({.type = Json::Type::String, .string = std::move(word)});
    std::vector<double> numbers;
    for (const Json& item : items) {
        const std::optional<double> number = numberOf(item);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

bool isSet(const Json& value) { return numberOf(value).value_or(0) > 0; }

std::string textOf(const Json& value) {
    return value.type == Json::Type::Number ? numberText(value.number) : value.string;
}

JsonOut oneOrList(const std::vector<double>& numbers) {
    if (numbers.empty()) return {};
    return numbers.size() == 1 ? JsonOut(numbers[0]) : JsonOut(numbers);
}

/// Lacquer refuses values outside a param's range, so the range is made to hold the default.
JsonOut rangedParam(const std::string& type, std::vector<double> initial, std::vector<double> low,
                    std::vector<double> high) {
    const std::size_t size = type == "vec2" ? 2 : 1;
    for (std::vector<double>* numbers : {&initial, &low, &high}) {
        if (!numbers->empty()) numbers->resize(size, numbers->back());
        if (type == "int")
            for (double& number : *numbers) number = std::trunc(number);
    }
    const bool given = !initial.empty();
    initial.resize(size);
    for (std::size_t index = 0; index < size; ++index) {
        double& value = initial[index];
        if (!low.empty() && !high.empty() && low[index] > high[index]) std::swap(low[index], high[index]);
        if (!given && type == "float") value = low.empty() || high.empty() ? 0.5 : (low[index] + high[index]) / 2;
        if (!given && !low.empty()) value = std::max(value, low[index]);
        if (!given && !high.empty()) value = std::min(value, high[index]);
        if (!low.empty()) low[index] = std::min(low[index], value);
        if (!high.empty()) high[index] = std::max(high[index], value);
    }
    JsonOut param;
    param["type"] = type;
    param["default"] = oneOrList(initial);
    param["min"] = oneOrList(low);
    param["max"] = oneOrList(high);
    return param;
}

JsonOut rangedParam(const std::string& type, const Json& input) {
    return rangedParam(type, numbersOf(member(input, "DEFAULT")), numbersOf(member(input, "MIN")),
                       numbersOf(member(input, "MAX")));
}

/// A menu is an enum if a label's index is its value. Otherwise it is an int, and the description has the labels.
JsonOut menuParam(const Json& input, std::string& description) {
    const std::vector<double> values = numbersOf(member(input, "VALUES"));
    if (values.empty()) return rangedParam("int", input);
    const double initial = std::trunc(numberOf(member(input, "DEFAULT")).value_or(values[0]));
    std::vector<std::string> labels;
    for (const Json& label : member(input, "LABELS").items) labels.push_back(textOf(label));

    bool indexed = labels.size() == values.size() && initial >= 0 && initial < static_cast<double>(values.size()) &&
                   Names(labels.begin(), labels.end()).size() == labels.size();
    for (std::size_t index = 0; indexed && index < values.size(); ++index)
        indexed = values[index] == static_cast<double>(index) && !labels[index].empty() && !toNumber(labels[index]);
    JsonOut param;
    if (indexed) {
        param["type"] = "enum";
        param["values"] = labels;
        param["default"] = labels[static_cast<std::size_t>(initial)];
        return param;
    }
    std::vector<std::string> legend(std::min(values.size(), labels.size()));
    for (std::size_t index = 0; index < legend.size(); ++index)
        legend[index] = numberText(values[index]) + " is " + labels[index];
    description += (description.empty() || legend.empty() ? "" : ": ") + join(legend);
    return rangedParam("int", {initial}, {std::ranges::min(values)}, {std::ranges::max(values)});
}

JsonOut colorParam(const Json& input) {
    std::vector<double> color = numbersOf(member(input, "DEFAULT"));
    if (color.empty()) color.resize(4);
    color.resize(std::max<std::size_t>(color.size(), 3), color.back());
    color.resize(4, 1);
    JsonOut param;
    param["type"] = std::ranges::min(color) >= 0 && std::ranges::max(color) <= 1 ? "color" : "vec4";
    param["default"] = color;
    return param;
}

const Table<> glslTypes = {{"float", "float"}, {"long", "int"},     {"int", "int"},   {"bool", "bool"},
                           {"event", "bool"},  {"point2d", "vec2"}, {"color", "vec4"}};
const Table<IsfPicture::Kind> pictureKinds = {{"image", IsfPicture::Kind::Image},
                                              {"cube", IsfPicture::Kind::Image},
                                              {"audio", IsfPicture::Kind::Audio},
                                              {"audiofft", IsfPicture::Kind::AudioFft}};

class HeaderReader {
public:
    explicit HeaderReader(Bundle& bundle) : bundle_(bundle) {}

    IsfFile read(const Json& header) && {
        file_.description = member(header, "DESCRIPTION").string;
        if (const std::string& credit = member(header, "CREDIT").string; !credit.empty())
            file_.description += file_.description.empty() ? "Credit: " + credit : " (credit: " + credit + ")";
        for (const auto& [name, input] : entries(member(header, "INPUTS"))) readInput(name, input);
        for (const auto& [name, picture] : entries(member(header, "IMPORTED"))) readImported(name, picture);
        for (const auto& [name, buffer] : entries(member(header, "PERSISTENT_BUFFERS")))
            readBuffer(name, buffer).persistent = true;
        constexpr std::size_t mostPasses = 256;
        const std::vector<Json>& passes = member(header, "PASSES").items;
        if (passes.size() > mostPasses)
            fail(member(header, "PASSES").where, "there are over " + std::to_string(mostPasses) + " passes");
        for (const Json& pass : passes) {
            file_.passes.push_back(member(pass, "TARGET").string);
            if (!file_.passes.back().empty()) readBuffer(file_.passes.back(), pass);
        }
        if (file_.passes.empty()) file_.passes.emplace_back();
        return std::move(file_);
    }

private:
    /// Of an object by name, a list of objects that have a NAME, or a list of names.
    static std::vector<std::pair<std::string, Json>> entries(const Json& table) {
        std::vector<std::pair<std::string, Json>> result;
        for (const Json& item : table.items) {
            if (table.type == Json::Type::Object)
                result.emplace_back(item.key.text, item);
            else if (!item.items.empty())
                result.emplace_back(member(item, "NAME").string, item);
            else if (!item.string.empty())
                result.emplace_back(item.string, item);
        }
        return result;
    }

    bool declare(const std::string& name, const Json& entry) {
        if (!isIdentifier(name))
            fail(entry.where, name.empty() ? "an entry has no NAME" : quote(name) + " is not a GLSL name");
        const bool fresh = names_.insert(name).second;
        if (!fresh) bundle_.warn(entry.where, quote(name) + " is declared twice; the first one counts");
        return fresh;
    }

    void readInput(const std::string& name, const Json& entry) {
        const std::string type = lowerCase(member(entry, "TYPE").string);
        const std::optional<std::string_view> glslType = lookUp(type, glslTypes);
        const std::optional<IsfPicture::Kind> picture = lookUp(type, pictureKinds);
        if (!glslType && !picture) {
            bundle_.warn(entry.where, "the input " + quote(name) + " has the unknown TYPE " +
                                          quote(member(entry, "TYPE").string) + ", and is left out");
            return;
        }
        if (!declare(name, entry)) return;
        std::string description = member(entry, "LABEL").string;
        if (picture) {
            file_.pictures.push_back({.name = name,
                                      .kind = *picture,
                                      .cube = type == "cube",
                                      .description = description,
                                      .where = entry.where});
            return;
        }
        if (const Json& initial = member(entry, "DEFAULT");
            initial.type != Json::Type::Null && numbersOf(initial).empty())
            bundle_.warn(entry.where, "the DEFAULT of " + quote(name) + " is not a number, and is left out");
        IsfValue value{name, std::string(*glslType), {}};
        if (value.glslType == "bool") {
            value.param["type"] = "bool";
            value.param["default"] = type == "bool" && isSet(member(entry, "DEFAULT"));
        } else if (value.glslType == "int") {
            value.param = menuParam(entry, description);
        } else {
            value.param = type == "color" ? colorParam(entry) : rangedParam(value.glslType, entry);
        }
        if (!description.empty()) value.param["description"] = description;
        file_.values.push_back(std::move(value));
    }

    void readImported(const std::string& name, const Json& entry) {
        if (!declare(name, entry)) return;
        IsfPicture picture{.name = name, .kind = IsfPicture::Kind::Imported, .where = entry.where};
        const Json& path = entry.type == Json::Type::String ? entry : member(entry, "PATH");
        for (const Json& item : path.items) picture.paths.push_back(item.string);
        if (!path.string.empty()) picture.paths.push_back(path.string);
        picture.cube = picture.paths.size() == 6;
        if (!picture.cube && picture.paths.size() != 1)
            fail(picture.where, "the imported picture " + quote(name) + " needs a PATH, or six for a cube");
        file_.pictures.push_back(std::move(picture));
    }

    IsfBuffer& readBuffer(const std::string& name, const Json& entry) {
        auto buffer = std::ranges::find(file_.buffers, name, &IsfBuffer::name);
        if (buffer == file_.buffers.end()) {
            if (names_.contains(name)) fail(entry.where, quote(name) + " names both an input and a buffer");
            buffer = file_.buffers.insert(buffer, {.name = name, .where = entry.where});
        }
        if (std::string width = textOf(member(entry, "WIDTH")); !width.empty()) buffer->width = std::move(width);
        if (std::string height = textOf(member(entry, "HEIGHT")); !height.empty()) buffer->height = std::move(height);
        buffer->persistent |= isSet(member(entry, "PERSISTENT"));
        buffer->floats |= isSet(member(entry, "FLOAT"));
        return *buffer;
    }

    Bundle& bundle_;
    IsfFile file_;
    Names names_;
};

/// Comments, directives and whole declarations are; a title is not.
bool isGlsl(std::string_view text) {
    std::vector<Token> tokens = tokenize(text);
    std::erase_if(tokens, [](const Token& token) { return token.inDirective; });
    const auto known = [](const Directive& each) {
        return isOneOf(each.name, {"version", "extension", "define", "undef", "if", "ifdef", "ifndef", "elif", "else",
                                   "endif", "pragma"});
    };
    return (tokens.empty() || isOneOf(tokens.back().text, {";", "}"})) &&
           std::ranges::all_of(directivesOf(text), known);
}

} // namespace

std::optional<std::size_t> findIsfHeader(std::string_view text) {
    for (std::size_t at = text.find("/*"); at != std::string_view::npos; at = text.find("/*", at + 2)) {
        const std::size_t first = text.find_first_not_of("* \t\r\n", at + 2);
        if (first == std::string_view::npos || text[first] != '{') continue;
        // A block of code in a comment is no header.
        const std::size_t second = text.find_first_not_of(" \t\r\n", first + 1);
        if (second != std::string_view::npos &&
            (!isWordCharacter(text[second]) || text.find_first_not_of(" \t\r\n") == at))
            return at;
    }
    return std::nullopt;
}

IsfFile readIsfFile(const std::string& text, Bundle& bundle) {
    const std::optional<std::size_t> begin = findIsfHeader(text);
    if (!begin)
        fail({bundle.request().file, 1, 1},
             "there is no ISF header, a comment of the form /*{ ... }*/; name a plain fragment shader .frag");
    const std::size_t open = text.find('{', *begin);
    const std::size_t close = text.find("*/", open);
    if (close == std::string::npos) fail({bundle.request().file}, "the header's comment is never closed");
    IsfFile file =
        HeaderReader(bundle).read(parseHeader(text, open, text.find_last_not_of("*, \t\n", close) + 1, bundle));
    const std::size_t kept = isGlsl(text.substr(0, *begin)) ? *begin : 0;
    const auto lines = static_cast<std::size_t>(std::ranges::count(text.substr(kept, close - kept), '\n'));
    file.code = text.substr(0, kept) + std::string(bundle.runsInPlace() ? lines : 0, '\n') + text.substr(close + 2);
    return file;
}

} // namespace lacquer::importing
