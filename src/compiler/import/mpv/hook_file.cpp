#include "import/mpv/hook_file.hpp"

#include "import/mpv/mpv.hpp"

namespace lacquer::importing::mpv {
namespace {

constexpr std::string_view headerMark = "//!";
constexpr std::size_t mostBlocks = 1024;
constexpr std::size_t mostHeaders = 64; // In one block.

struct Header {
    std::string keyword;
    Text argument;
};

/// Some lines that start with `//!`, and the text up to the next such line.
struct Block {
    std::vector<Header> headers{};
    Text body{};

    [[nodiscard]] const Location& where() const { return headers.front().argument.where; }
};

std::vector<Block> splitBlocks(std::string_view text, const std::string& path) {
    std::vector<Block> blocks;
    for (int number = 0; const std::string_view line : linesOf(text)) {
        const Location where{path, ++number, 1};
        if (!trim(line).starts_with(headerMark)) {
            if (!blocks.empty()) blocks.back().body.text.append(line).append("\n");
            continue;
        }
        if (blocks.empty() || !blocks.back().body.empty()) blocks.emplace_back();
        if (blocks.size() > mostBlocks) fail(where, "a file can have at most " + counted(mostBlocks, "block"));
        Block& block = blocks.back();
        const std::string header = withPlainSpaces(trim(line).substr(headerMark.size()));
        const std::size_t gap = std::min(header.find_first_of(" \t"), header.size());
        block.headers.push_back({header.substr(0, gap), {std::string(trim(header.substr(gap))), where}});
        block.body.where = {path, number + 1, 1};
        if (block.headers.size() > mostHeaders)
            fail(where, "a block can have at most " + counted(mostHeaders, "header"));
    }
    return blocks;
}

using Readers = std::initializer_list<Entry<std::function<void(const Text&)>>>;

void readHeaders(const Block& block, const std::string& kind, Readers readers) {
    for (const auto& [keyword, argument] : block.headers) {
        if (const auto read = lookUp(keyword, readers)) {
            (*read)(argument);
            continue;
        }
        std::vector<std::string> known;
        for (const auto& reader : readers) known.emplace_back(reader.word);
        fail(argument.where, quote("//!" + keyword) + " is no header of " + kind + suggestion(keyword, known));
    }
}

Text identifierIn(const Text& argument) {
    if (!isIdentifier(argument.text)) fail(argument.where, quote(argument.text) + " cannot be a name in GLSL");
    return {usualName(argument.text), argument.where};
}

/// `counts` are how many there may be. `expected` is for the message.
std::vector<double> numbersIn(const Text& argument, std::initializer_list<std::size_t> counts,
                              const std::string& expected) {
    const std::vector<std::string> words = split(argument.text, " \t\n");
    std::vector<double> numbers;
    for (const std::string& word : words)
        if (const std::optional<double> number = toNumber(word)) numbers.push_back(*number);
    if (numbers.size() != words.size() || std::ranges::count(counts, numbers.size()) == 0)
        fail(argument.where, "expected " + expected);
    return numbers;
}

std::vector<int> countsIn(const Text& argument, std::initializer_list<std::size_t> counts, const std::string& what,
                          int most) {
    const std::string expected = what + ", from 1 to " + std::to_string(most);
    std::vector<int> whole;
    for (const double number : numbersIn(argument, counts, expected)) {
        if (number < 1 || number > most || number != static_cast<int>(number))
            fail(argument.where, "expected " + expected);
        whole.push_back(static_cast<int>(number));
    }
    return whole;
}

std::string choiceIn(const Text& argument, const std::vector<std::string>& choices) {
    if (std::ranges::count(choices, argument.text) == 0)
        fail(argument.where, quote(argument.text) + " is none of " + join(choices));
    return lowerCase(argument.text);
}

Pass readPass(const Block& block) {
    Pass pass{.where = block.where(), .body = block.body};
    const auto offset = [&](const Text& given) {
        if (given.text == "ALIGN")
            pass.aligns = true;
        else
            std::ranges::copy(numbersIn(given, {2}, "two numbers, or ALIGN"), pass.offset.begin());
    };
    const auto compute = [&](const Text& given) {
        const std::vector<int> sides = countsIn(given, {2, 4}, "two or four whole numbers", limits::side);
        pass.compute = {{sides[0], sides[1]}, {sides[sides.size() - 2], sides.back()}};
    };
    readHeaders(block, "a pass",
                {{"DESC", [&](const Text& given) { pass.description = given.text; }},
                 {"HOOK", [&](const Text& given) { pass.stages.insert(usualName(given.text)); }},
                 {"BIND", [&](const Text& given) { pass.binds.push_back(identifierIn(given)); }},
                 {"SAVE", [&](const Text& given) { pass.save = identifierIn(given).text; }},
                 {"WHEN", [&](const Text& given) { pass.when = parseRpn(given); }},
                 {"WIDTH", [&](const Text& given) { pass.size[0] = parseRpn(given); }},
                 {"HEIGHT", [&](const Text& given) { pass.size[1] = parseRpn(given); }},
                 {"OFFSET", offset},
                 {"COMPUTE", compute},
                 // libplacebo keeps four channels whatever this says, and shaders have come to count on that.
                 {"COMPONENTS", [](const Text& given) { countsIn(given, {1}, "a whole number", 4); }}});
    return pass;
}

Lut readLut(const Block& block) {
    Lut lut{.hex = block.body};
    const auto storage = [](const Text& given) {
        fail(given.where, "storage textures, which shaders write to, are not supported");
    };
    readHeaders(block, "a texture",
                {{"TEXTURE", [&](const Text& given) { lut.name = identifierIn(given); }},
                 {"SIZE",
                  [&](const Text& given) {
                      lut.sides = countsIn(given, {1, 2, 3}, "one to three whole numbers", limits::side);
                  }},
                 {"FORMAT", [&](const Text& given) { lut.format = given; }},
                 {"FILTER", [&](const Text& given) { lut.filter = choiceIn(given, {"LINEAR", "NEAREST"}); }},
                 {"BORDER", [&](const Text& given) { lut.wrap = choiceIn(given, {"CLAMP", "REPEAT", "MIRROR"}); }},
                 {"STORAGE", storage}});
    if (lut.format.empty()) fail(block.where(), "the texture " + quote(lut.name.text) + " needs a '//!FORMAT'");
    return lut;
}

/// Reads what follows `TYPE` and `ENUM`.
void readParamType(std::vector<std::string> words, const Location& where, Param& param) {
    if (words == std::vector<std::string>{"DEFINE"}) {
        param.form = Param::Form::Macro;
        words = {"int"};
    } else if (!words.empty() && isOneOf(words[0], {"CONSTANT", "DYNAMIC"})) {
        if (words[0] == "CONSTANT") param.form = Param::Form::Constant;
        words.erase(words.begin());
    }
    param.glslType = choiceIn({join(words, " "), where}, {"float", "int", "uint"});
}

std::vector<std::string> enumValuesIn(const Text& body) {
    std::vector<std::string> values = split(body.text, " \t\n");
    if (values.empty()) fail(body.where, "expected the names of the enum's values, one a line");
    for (const std::string& value : values) identifierIn({value, body.where});
    return values;
}

Param readParam(const Block& block) {
    Param param;
    bool isEnum = false;
    const auto number = [](const Text& given) { return numbersIn(given, {1}, "one number")[0]; };
    const auto type = [&](const Text& given) {
        std::vector<std::string> words = split(given.text, " \t");
        isEnum = std::erase(words, "ENUM") > 0;
        readParamType(std::move(words), given.where, param);
        if (isEnum && param.glslType != "int") fail(given.where, "an ENUM must be an int or a DEFINE");
    };
    readHeaders(block, "a param",
                {{"PARAM", [&](const Text& given) { param.name = identifierIn(given); }},
                 {"DESC", [&](const Text& given) { param.description = given.text; }},
                 {"TYPE", type},
                 {"MINIMUM", [&](const Text& given) { param.min = number(given); }},
                 {"MAXIMUM", [&](const Text& given) { param.max = number(given); }}});
    if (param.glslType.empty()) fail(block.where(), "the param " + quote(param.name.text) + " needs a '//!TYPE'");

    // People put the comments about the next block here.
    Text body{{}, block.body.where};
    for (const std::string& line : split(block.body.text, "\n")) body.text += line.substr(0, line.find("//")) + "\n";
    if (isEnum)
        param.values = enumValuesIn(body);
    else
        param.initial = numbersIn(body, {1}, "one number here, the default of " + quote(param.name.text))[0];
    return param;
}

template <class Item>
void addNamed(std::vector<Item>& items, Item item) {
    if (indexOf(items, item.name.text) >= 0) fail(item.name.where, quote(item.name.text) + " is declared twice");
    items.push_back(std::move(item));
}

} // namespace

HookFile parseHookFile(std::string_view text, const std::string& path) {
    HookFile file;
    for (const Block& block : splitBlocks(text, path)) {
        const std::string& first = block.headers.front().keyword;
        if (first == "BUFFER") fail(block.where(), "'//!BUFFER' blocks are not supported");
        if (first == "TEXTURE")
            addNamed(file.luts, readLut(block));
        else if (first == "PARAM")
            addNamed(file.params, readParam(block));
        else
            file.passes.push_back(readPass(block));
    }
    if (file.passes.empty() && file.luts.empty()) fail({path}, "this is no mpv shader: it has no '//!HOOK' line");
    return file;
}

} // namespace lacquer::importing::mpv

namespace lacquer::importing {

bool hasHookHeader(std::string_view bytes) {
    for (const std::string_view header : {"//!HOOK", "//!TEXTURE"})
        for (std::size_t at = bytes.find(header); at != std::string_view::npos; at = bytes.find(header, at + 1)) {
            const std::string_view before = bytes.substr(0, at);
            const std::size_t last = before.find_last_not_of(" \t\xEF\xBB\xBF"); // With a byte-order mark.
            if (last == std::string_view::npos || before[last] == '\n' || before[last] == '\r') return true;
        }
    return false;
}

} // namespace lacquer::importing
