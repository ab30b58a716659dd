#include "import/isf_header.hpp"

#include "import/glsl_text.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::importing {
namespace {

std::optional<double> numberOf(const Json& value) {
    if (value.kind == Json::Kind::Number || value.kind == Json::Kind::Bool) return value.number;
    const std::vector<std::string> words = split(lowerCase(value.text));
    if (words.size() != 1) return std::nullopt;
    if (isOneOf(words[0], "true yes")) return 1;
    if (isOneOf(words[0], "false no")) return 0;
    return toNumber(words[0]);
}

/// Of a number, a list, or text with commas. Empty if anything is no number.
std::vector<double> numbersOf(const Json& value) {
    const Json list = value.kind == Json::Kind::String ? Json(split(value.text, "[(, )]")) : value;
    std::vector<double> numbers;
    for (const Json& item : list.kind == Json::Kind::Array ? list.items : std::vector{list}) {
        const std::optional<double> number = numberOf(item);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

bool isSet(const Json& value) { return numberOf(value).value_or(0) > 0; }

std::string textOf(const Json& value) {
    return value.kind == Json::Kind::Number ? numberText(value.number) : value.text;
}

Json oneOrList(const std::vector<double>& numbers) {
    if (numbers.empty()) return {};
    return numbers.size() == 1 ? Json(numbers[0]) : Json(numbers);
}

/// Lacquer refuses values outside a param's range, so the range is made to hold the default.
Json rangedParam(const std::string& type, std::size_t size, const Json& input) {
    const auto read = [&](std::string_view key) {
        std::vector<double> numbers = numbersOf(input.find(key));
        if (!numbers.empty()) numbers.resize(size, numbers.back());
        if (type == "int")
            for (double& number : numbers) number = std::trunc(number);
        return numbers;
    };
    std::vector<double> initial = read("DEFAULT");
    std::vector<double> low = read("MIN");
    std::vector<double> high = read("MAX");
    const bool given = !initial.empty();
    initial.resize(size);
    for (std::size_t index = 0; index < size; ++index) {
        double& value = initial[index];
        if (!low.empty() && !high.empty() && low[index] > high[index]) std::swap(low[index], high[index]);
        if (!given && type == "float") value = low.empty() || high.empty() ? 0.5 : (low[index] + high[index]) / 2;
        if (!low.empty()) (given ? low[index] = std::min(low[index], value) : value = std::max(value, low[index]));
        if (!high.empty()) (given ? high[index] = std::max(high[index], value) : value = std::min(value, high[index]));
    }
    Json param;
    param["type"] = type;
    param["default"] = oneOrList(initial);
    param["min"] = oneOrList(low);
    param["max"] = oneOrList(high);
    return param;
}

/// A menu is an enum if a label's index is its value. Otherwise it is an int, and the description has the labels.
Json menuParam(const Json& input, std::string& description) {
    const std::vector<double> values = numbersOf(input.find("VALUES"));
    if (values.empty()) return rangedParam("int", 1, input);
    const double initial = std::trunc(numberOf(input.find("DEFAULT")).value_or(values[0]));
    std::vector<std::string> labels;
    for (const Json& label : input.find("LABELS").items) labels.push_back(textOf(label));

    bool indexed = labels.size() == values.size() && initial >= 0 && initial < static_cast<double>(values.size()) &&
                   Names(labels.begin(), labels.end()).size() == labels.size();
    for (std::size_t index = 0; indexed && index < values.size(); ++index)
        indexed = values[index] == static_cast<double>(index) && !labels[index].empty() && !toNumber(labels[index]);
    Json param;
    if (indexed) {
        param["type"] = "enum";
        param["values"] = labels;
        param["default"] = labels[static_cast<std::size_t>(initial)];
        return param;
    }
    for (std::size_t index = 0; index < std::min(values.size(), labels.size()); ++index)
        description += (index > 0             ? ", "
                        : description.empty() ? ""
                                              : ": ") +
                       numberText(values[index]) + " is " + labels[index];
    param["DEFAULT"] = initial;
    param["MIN"] = std::ranges::min(values);
    param["MAX"] = std::ranges::max(values);
    return rangedParam("int", 1, param);
}

Json colorParam(const Json& input) {
    std::vector<double> color = numbersOf(input.find("DEFAULT"));
    color.resize(std::max<std::size_t>(color.size(), 3), color.empty() ? 0 : color.back());
    color.resize(4, 1);
    Json param;
    param["type"] = std::ranges::min(color) >= 0 && std::ranges::max(color) <= 1 ? "color" : "vec4";
    param["default"] = color;
    return param;
}

class HeaderReader {
public:
    HeaderReader(std::string_view text, std::size_t begin, Bundle& bundle)
        : text_(text), begin_(begin), bundle_(bundle) {}

    [[nodiscard]] Location locate(std::size_t offset) const {
        const std::string_view before = text_.substr(0, offset);
        return {bundle_.request().file, 1 + static_cast<int>(std::ranges::count(before, '\n')),
                static_cast<int>(offset - before.rfind('\n'))};
    }

    IsfFile read(const Json& header) && {
        file_.description = header.find("DESCRIPTION").text;
        if (const std::string& credit = header.find("CREDIT").text; !credit.empty())
            file_.description += file_.description.empty() ? "Credit: " + credit : " (credit: " + credit + ")";
        for (const auto& [name, input] : entries(header.find("INPUTS"))) readInput(name, input);
        for (const auto& [name, picture] : entries(header.find("IMPORTED"))) readImported(name, picture);
        for (const auto& [name, buffer] : entries(header.find("PERSISTENT_BUFFERS")))
            readBuffer(name, buffer).persistent = true;
        constexpr std::size_t mostPasses = 256;
        const std::vector<Json>& passes = header.find("PASSES").items;
        if (passes.size() > mostPasses)
            fail(whereIs("PASSES"), "there are over " + std::to_string(mostPasses) + " passes");
        for (const Json& pass : passes) {
            file_.passes.push_back(pass.find("TARGET").text);
            if (!file_.passes.back().empty()) readBuffer(file_.passes.back(), pass);
        }
        if (file_.passes.empty()) file_.passes.emplace_back();
        return std::move(file_);
    }

private:
    /// Of an object by name, a list of objects that have a NAME, or a list of names.
    static std::vector<std::pair<std::string, Json>> entries(const Json& table) {
        std::vector<std::pair<std::string, Json>> result;
        for (std::size_t index = 0; index < table.items.size(); ++index) {
            const Json& item = table.items[index];
            if (table.kind == Json::Kind::Object)
                result.emplace_back(table.keys[index], item);
            else if (!item.items.empty())
                result.emplace_back(item.find("NAME").text, item);
            else if (!item.text.empty())
                result.emplace_back(item.text, Json());
        }
        return result;
    }

    /// Where the header first has this string.
    [[nodiscard]] Location whereIs(const std::string& word) const {
        const std::size_t offset = text_.find('"' + word + '"', begin_);
        return locate(offset == std::string_view::npos ? begin_ : offset);
    }

    bool declare(const std::string& name) {
        if (!isIdentifier(name))
            fail(whereIs(name), name.empty() ? "an entry has no NAME" : inQuotes(name) + " is not a GLSL name");
        const bool fresh = names_.insert(name).second;
        if (!fresh) bundle_.warn(whereIs(name), inQuotes(name) + " is declared twice; the first one counts");
        return fresh;
    }

    void readInput(const std::string& name, const Json& input) {
        const std::string type = lowerCase(input.find("TYPE").text);
        if (!isOneOf(type, "float long int bool event point2d color image cube audio audiofft")) {
            bundle_.warn(whereIs(name), "the input " + inQuotes(name) + " has the unknown TYPE " +
                                            inQuotes(input.find("TYPE").text) + ", and is left out");
            return;
        }
        if (!declare(name)) return;
        std::string description = input.find("LABEL").text;
        if (isOneOf(type, "image cube audio audiofft")) {
            using enum IsfPicture::Kind;
            file_.pictures.push_back({name,
                                      type == "audio"      ? Audio
                                      : type == "audiofft" ? AudioFft
                                                           : Image,
                                      type == "cube",
                                      {},
                                      description,
                                      whereIs(name)});
            return;
        }
        if (const Json& initial = input.find("DEFAULT"); !initial.isNull() && numbersOf(initial).empty())
            bundle_.warn(whereIs(name), "the DEFAULT of " + inQuotes(name) + " is not a number, and is left out");
        IsfValue value{
            name, *lookUp(type, "float=float long=int int=int bool=bool event=bool point2d=vec2 color=vec4"), {}};
        if (value.glslType == "bool") {
            value.param["type"] = "bool";
            value.param["default"] = type == "bool" && isSet(input.find("DEFAULT"));
        } else if (value.glslType == "int") {
            value.param = menuParam(input, description);
        } else {
            value.param =
                type == "color" ? colorParam(input) : rangedParam(value.glslType, type == "float" ? 1 : 2, input);
        }
        if (!description.empty()) value.param["description"] = description;
        file_.values.push_back(std::move(value));
    }

    void readImported(const std::string& name, const Json& entry) {
        if (!declare(name)) return;
        IsfPicture picture{.name = name, .kind = IsfPicture::Kind::Imported, .where = whereIs(name)};
        const Json& path = entry.kind == Json::Kind::String ? entry : entry.find("PATH");
        for (const Json& item : path.items) picture.paths.push_back(item.text);
        if (!path.text.empty()) picture.paths.push_back(path.text);
        picture.cube = picture.paths.size() == 6;
        if (!picture.cube && picture.paths.size() != 1)
            fail(picture.where, "the imported picture " + inQuotes(name) + " needs a PATH, or six for a cube");
        file_.pictures.push_back(std::move(picture));
    }

    IsfBuffer& readBuffer(const std::string& name, const Json& entry) {
        auto buffer = std::ranges::find(file_.buffers, name, &IsfBuffer::name);
        if (buffer == file_.buffers.end()) {
            if (names_.contains(name)) fail(whereIs(name), inQuotes(name) + " names both an input and a buffer");
            buffer = file_.buffers.insert(buffer, {.name = name, .where = whereIs(name)});
        }
        if (std::string width = textOf(entry.find("WIDTH")); !width.empty()) buffer->width = std::move(width);
        if (std::string height = textOf(entry.find("HEIGHT")); !height.empty()) buffer->height = std::move(height);
        buffer->persistent |= isSet(entry.find("PERSISTENT"));
        buffer->floats |= isSet(entry.find("FLOAT"));
        return *buffer;
    }

    std::string_view text_;
    std::size_t begin_;
    Bundle& bundle_;
    IsfFile file_;
    Names names_;
};

/// Comments, directives and whole declarations are; a title is not.
bool isGlsl(std::string_view text) {
    std::vector<Token> tokens = tokenize(text);
    std::erase_if(tokens, [](const Token& token) { return token.inDirective; });
    const auto known = [](const Directive& each) {
        return isOneOf(each.name, "version extension define undef if ifdef ifndef elif else endif pragma");
    };
    return (tokens.empty() || isOneOf(tokens.back().text, "; }")) && std::ranges::all_of(directivesOf(text), known);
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
    HeaderReader reader(text, *begin, bundle);
    const std::size_t open = text.find('{', *begin);
    const std::size_t close = text.find("*/", open);
    if (close == std::string::npos) fail(reader.locate(*begin), "the header's comment is never closed");
    const std::size_t last = text.find_last_not_of("*, \t\n", close);
    const Json header = parseLenientJson(text.substr(open, last + 1 - open), reader.locate(open));

    IsfFile file = std::move(reader).read(header);
    const std::size_t kept = isGlsl(text.substr(0, *begin)) ? *begin : 0;
    const auto lines = static_cast<std::size_t>(std::ranges::count(text.substr(kept, close - kept), '\n'));
    file.code =
        text.substr(0, kept) + std::string(bundle.request().pointAtSource ? lines : 0, '\n') + text.substr(close + 2);
    return file;
}

} // namespace lacquer::importing
