#include <lacquer/detail/keys_text.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>

namespace lacquer {

std::optional<KeysText> KeysText::parse(std::string_view text) {
    KeysText result;
    for (const std::string& word : split(text, " \t\n")) {
        const auto name = std::ranges::find(interpolationNames, word);
        const std::size_t colon = word.find(':');
        const std::optional<double> seconds = colon == word.npos ? std::nullopt : parseNumber(word.substr(0, colon));
        if (name != interpolationNames.end())
            result.interpolation = static_cast<Interpolation>(name - interpolationNames.begin());
        else if (word == "loop")
            result.loop = true;
        else if (seconds)
            result.keys.push_back({*seconds, word.substr(colon + 1)});
        else
            return std::nullopt;
    }
    return result.keys.empty() ? std::nullopt : std::optional(std::move(result));
}

std::string KeysText::text() const {
    std::string text = std::string(interpolationNames[static_cast<std::size_t>(interpolation)]) + (loop ? " loop" : "");
    for (const auto& [seconds, value] : keys) text += " " + Value(seconds).toString() + ":" + value;
    return text;
}

Curve::operator Value() const {
    if (width() == 0 || values.size() != times.size() * width() || !slopes.empty())
        throw Error(Error::Cause::BadRequest, "a param's curve needs keys, as many values for each, and no slopes");
    KeysText keys{interpolation, loop};
    for (std::size_t index = 0; index < times.size(); ++index)
        keys.keys.push_back({times[index], Value(key(index)).toString()});
    return keys.text();
}

} // namespace lacquer
