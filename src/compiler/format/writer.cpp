#include "format/writer.hpp"

#include "format/sources.hpp"

#include <lacquer/detail/keys_text.hpp>
#include <lacquer/files.hpp>

namespace lacquer::format {
namespace {

Json keysJson(const KeysText& given) {
    Json keys = list({});
    for (const auto& [seconds, text] : given.keys) {
        const std::vector<std::string> parts = split(text, ",");
        std::vector<Json> numbers;
        for (const std::string& part : parts)
            if (const std::optional<double> number = parseNumber(part)) numbers.push_back(json(*number));
        const Json value = numbers.size() != parts.size() ? json(text)
                           : numbers.size() == 1          ? numbers[0]
                                                          : list(numbers);
        keys.items.push_back(list({json(seconds), value}));
    }
    Json result;
    put(result, "keys", keys);
    if (given.interpolation != Interpolation::Linear)
        put(result, "interpolation",
            json(std::string(interpolationNames[static_cast<std::size_t>(given.interpolation)])));
    if (given.loop) put(result, "loop", json(true));
    return result;
}

// An enum's value or a texture's name may have a dot too.
bool isPicture(const Text& name) {
    const std::filesystem::path file = pathFromUtf8(pathBeside(name));
    const std::vector<std::string> usual = split(".png .jpg .jpeg .exr .hdr .dds .cube");
    std::error_code ignored;
    return std::ranges::count(usual, lowerCase(pathToUtf8(file.extension()))) > 0 ||
           std::filesystem::is_regular_file(file, ignored);
}

} // namespace

Writer::Writer(const std::string& path) : folder_(std::filesystem::absolute(pathFromUtf8(path)).parent_path()) {}

Json Writer::rebased(const Text& name) const {
    const std::filesystem::path file = pathFromUtf8(pathBeside(name));
    std::error_code error;
    const bool builtin = !std::filesystem::exists(file, error) && Sources::builtin(name);
    if (!file.has_extension() || builtin) return json(name.text);
    return json(pathToUtf8(std::filesystem::proximate(std::filesystem::absolute(file, error), folder_, error)));
}

Json Writer::value(const NamedValue& param) const {
    const Text text{param.value.text(), param.name.where};
    if (const std::optional<KeysText> keys = KeysText::parse(text.text); keys && !isPicture(text))
        return keysJson(*keys);
    if (param.value.isText()) return isPicture(text) ? rebased(text) : json(text.text);
    std::vector<Json> numbers;
    for (const double number : param.value.numbers()) numbers.push_back(json(number));
    return numbers.size() == 1 ? numbers[0] : list(numbers);
}

} // namespace lacquer::format
