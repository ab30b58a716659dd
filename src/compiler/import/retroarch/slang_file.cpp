#include "import/retroarch/slang_file.hpp"

#include "import/retroarch/preset.hpp"

namespace lacquer::importing::retroarch {
namespace {

std::string_view takeWord(std::string_view& text) {
    text = trim(text);
    const std::string_view word = text.substr(0, text.find_first_of(" \t\""));
    text.remove_prefix(word.size());
    return word;
}

/// `NAME "Label" default min max [step]`
SlangParam readParam(std::string_view text, const Location& where) {
    SlangParam param{.name = {std::string(takeWord(text)), where}};
    text = trim(text);
    const std::size_t close = text.starts_with('"') ? text.find('"', 1) : std::string_view::npos;
    bool valid = !param.name.empty() && close != std::string_view::npos;
    if (valid) {
        param.label = trim(text.substr(1, close - 1));
        text.remove_prefix(close + 1);
    }
    for (double* field : {&param.initial, &param.least, &param.most}) {
        const std::optional<double> number = takeNumber(text);
        valid &= number.has_value();
        *field = number.value_or(0);
    }
    if (!valid)
        fail(where, "#pragma parameter needs a name, a label in double quotes, a default, a minimum and a maximum");
    param.step = std::abs(takeNumber(text).value_or(0));
    return param;
}

/// From Vulkan's name, such as `R16G16_SFLOAT`.
std::string formatOf(std::string_view name, const Location& where) {
    if (const auto packed = lookUp(name, {{"R8G8B8A8_SRGB", "srgb8_alpha8"},
                                          {"A2B10G10R10_UNORM_PACK32", "rgb10_a2"},
                                          {"A2B10G10R10_UINT_PACK32", "rgba16ui"}}))
        return std::string(*packed);
    const Table<> kinds = {{"_UNORM", ""}, {"_SFLOAT", "f"}, {"_UINT", "ui"}, {"_SINT", "i"}};
    const Table<> layouts = {{"R#", "r"}, {"R#G#", "rg"}, {"R#G#B#A#", "rgba"}};
    for (const auto& [kind, ending] : kinds)
        for (const auto& [layout, channels] : layouts)
            for (const std::string_view bits : {"8", "16", "32"}) {
                const bool exists = kind == "_UNORM" ? bits != "32" : kind != "_SFLOAT" || bits != "8";
                if (exists && name == replaceAll(layout, "#", bits).append(kind))
                    return std::string(channels).append(bits).append(ending);
            }
    fail(where, quote(name) + " is no format, as R8G8B8A8_UNORM and R16G16_SFLOAT are");
}

void keepFirst(std::string& held, std::string_view given) {
    if (held.empty()) held = given;
}

} // namespace

const SlangFile& SlangFiles::shader(const Text& path) {
    const SlangFile* file = load(path);
    if (!file) fail(path.where, "cannot find the shader " + quote(path.text));
    if (file->version.empty()) fail({file->path, 1}, "a slang shader must start with #version");
    return *file;
}

const SlangFile* SlangFiles::load(const Text& path) {
    if (const auto known = files_.find(path.text); known != files_.end()) return &known->second;
    if (std::ranges::count(open_, path.text) > 0)
        fail(path.where, "the includes form a cycle: " + join(open_, " includes ") + " includes " + path.text);
    if (std::ssize(open_) >= limits::includeDepth)
        fail(path.where, "includes are nested deeper than " + std::to_string(limits::includeDepth));
    const std::optional<std::string> text = bundle_.readText(path.text);
    if (!text) return nullptr;

    open_.push_back(path.text);
    SlangFile file{.path = path.text, .pieces = {{}}, .bytes = text->size()};
    const std::string plain = withPlainSpaces(*text);
    for (int number = 0; const std::string_view line : linesOf(plain)) {
        ++number;
        if (trim(line).starts_with('#'))
            readDirective(line, {path.text, number}, file);
        else
            file.pieces.back().code.append(line) += '\n';
    }
    open_.pop_back();
    return &(files_[path.text] = std::move(file));
}

void SlangFiles::readDirective(std::string_view line, const Location& where, SlangFile& file) {
    std::string_view rest = trim(line).substr(1);
    const std::string_view directive = takeWord(rest);
    const std::string_view pragma = directive == "pragma" ? takeWord(rest) : "";
    SlangFile::Piece& piece = file.pieces.back();
    if (directive == "include" || pragma == "include_optional") return include(rest, where, !pragma.empty(), file);
    if (directive == "version")
        keepFirst(file.version, trim(line.substr(0, line.find('/'))));
    else if (pragma == "name")
        keepFirst(file.name, takeWord(rest));
    else if (pragma == "format")
        keepFirst(file.format, formatOf(takeWord(rest), where));
    else if (pragma == "parameter")
        piece.param = readParam(rest, where);
    else if (pragma == "stage")
        piece.stage = lookUp<Stage>(takeWord(rest), {{"vertex", Stage::Vertex}, {"fragment", Stage::Fragment}});
    else
        piece.code += line;
    if (pragma == "stage" && !piece.stage) fail(where, "#pragma stage takes 'vertex' or 'fragment'");
    piece.code += '\n';
    if (piece.param || piece.stage) file.pieces.emplace_back();
}

void SlangFiles::include(std::string_view argument, const Location& where, bool optional, SlangFile& file) {
    if (!trim(argument).starts_with('"')) fail(where, "#include needs a file's name in double quotes");
    const std::string name(unquoted(argument));
    const SlangFile* included = load({pathBeside(file.path, name), where});
    if (!included && !optional) fail(where, "cannot find the included file " + quote(name));
    if (!included) {
        file.pieces.back().code += '\n';
        return;
    }
    file.bytes += included->bytes;
    file.includes += included->includes + 1;
    if (file.bytes > limits::textFileBytes)
        fail(where, "with its includes, the shader is past the limit of " + megabytes(limits::textFileBytes));
    if (file.includes > limits::includes) fail(where, "there are more than " + counted(limits::includes, "include"));
    keepFirst(file.version, included->version);
    keepFirst(file.name, included->name);
    keepFirst(file.format, included->format);
    file.pieces.back().included = included;
    file.pieces.emplace_back();
}

} // namespace lacquer::importing::retroarch
