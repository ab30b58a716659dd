#include "import/retroarch/preset.hpp"

#include <cmath>

namespace lacquer::importing::retroarch {
namespace {

constexpr int mostPasses = 256;
constexpr int deepestReference = 16;
constexpr int mostPresetFiles = 256;

/// One file's `key = value` lines.
struct Config {
    std::map<std::string, Text, std::less<>> values;
    std::vector<Text> references;

    Config(std::string_view text, const std::string& path) {
        for (int number = 0; const std::string_view written : linesOf(text)) {
            const std::string_view line = trim(written);
            const Location where{path, ++number};
            constexpr std::string_view reference = "#reference";
            if (line.starts_with(reference) && !unquoted(line.substr(reference.size())).empty())
                references.emplace_back(std::string(unquoted(line.substr(reference.size()))), where);
            const std::size_t equals = line.find_first_of("=#");
            if (equals == std::string_view::npos || line[equals] == '#') continue;
            // Of two lines with one key, the first counts.
            values.try_emplace(std::string(trim(line.substr(0, equals))), valueOf(line.substr(equals + 1)), where);
        }
    }

    [[nodiscard]] const Text* find(const std::string& key) const {
        const auto found = values.find(key);
        return found == values.end() || found->second.empty() ? nullptr : &found->second;
    }

private:
    static std::string valueOf(std::string_view text) {
        text = trim(text);
        return std::string(text.starts_with('"') ? unquoted(text) : text.substr(0, text.find_first_of(" \t#")));
    }
};

class PresetReader {
public:
    explicit PresetReader(Bundle& bundle) : bundle_(bundle) {}

    Preset read(const std::string& text) && {
        gather(Config(text, bundle_.request().file), 0);
        const Config& root = configs_.front();
        const Text* count = root.find("shaders");
        if (!count)
            fail({bundle_.request().file}, "this is no preset: it has no 'shaders', nor a #reference to one that has");
        const double passes = checkedNumber(root, "shaders").value_or(0);
        if (passes < 1 || passes > mostPasses)
            fail(count->where, "'shaders' must be from 1 to " + std::to_string(mostPasses));
        for (int index = 0; index < static_cast<int>(passes); ++index)
            preset_.passes.push_back(pass(root, std::to_string(index), count->where));
        if (const Text* names = root.find("textures"))
            for (const std::string& name : split(names->text, "; \t")) preset_.textures.push_back(texture(root, name));
        for (const Config& config : configs_)
            for (const auto& [key, value] : config.values) preset_.values[key].push_back(value);
        return std::move(preset_);
    }

private:
    /// Each file comes after those that it references, and overrides their params and pictures. So the first is the
    /// one with the passes.
    void gather(Config config, int depth) {
        for (const Text& reference : config.references) {
            if (depth == deepestReference)
                fail(reference.where,
                     "references are nested deeper than " + std::to_string(deepestReference) + ", or form a cycle");
            if (++references_ > mostPresetFiles)
                fail(reference.where, "there are more than " + counted(mostPresetFiles, "reference"));
            const std::string path = resolve(reference).text;
            const std::optional<std::string> text = bundle_.readText(path);
            if (!text) fail(reference.where, "cannot find the preset " + quote(reference.text));
            gather(Config(*text, path), depth + 1);
        }
        configs_.push_back(std::move(config));
    }

    /// RetroArch saves a path in its own folder as `:/shaders/…`. That folder is taken to be one above the preset.
    Text resolve(const Text& name) {
        if (name.text.starts_with(":/") || name.text.starts_with(":\\"))
            for (std::string up; up.size() < std::string_view("../").size() * deepestReference; up += "../") {
                const std::string path = pathBeside(name.where.file, up + name.text.substr(2));
                if (bundle_.readBytes(path, limits::pictureFileBytes)) return {path, name.where};
            }
        return {pathBeside(name.where.file, name.text), name.where};
    }

    // RetroArch ignores a value that it cannot read, so these three only warn.

    bool flag(const Config& config, const std::string& key, bool otherwise) {
        const Text* given = config.find(key);
        if (!given) return otherwise;
        const auto value = lookUp<bool>(given->text, {{"true", true}, {"1", true}, {"false", false}, {"0", false}});
        if (!value) bundle_.warn(given->where, quote(given->text) + " is neither 'true' nor 'false', so it is ignored");
        return value.value_or(otherwise);
    }

    std::optional<double> checkedNumber(const Config& config, const std::string& key) {
        const Text* given = config.find(key);
        return given ? numberIn(*given, bundle_) : std::nullopt;
    }

    std::string_view wrap(const Config& config, const std::string& key) {
        const Text* given = config.find(key);
        if (!given) return SamplerState{}.wrap;
        const std::optional<std::string_view> mode = lookUp(given->text, {{"clamp_to_border", "border"},
                                                                          {"clamp_to_edge", "clamp"},
                                                                          {"repeat", "repeat"},
                                                                          {"mirrored_repeat", "mirror"}});
        if (!mode)
            bundle_.warn(given->where, quote(given->text) + " is no wrap mode, so it counts as 'clamp_to_border'");
        return mode.value_or(SamplerState{}.wrap);
    }

    /// `axis` is "_x" or "_y". A key for both axes wins over one for this axis.
    std::optional<Side> side(const Config& config, const std::string& axis, const std::string& index) {
        const Text* type = config.find("scale_type" + index);
        if (!type) type = config.find("scale_type" + axis + index);
        if (!type) return std::nullopt;
        const std::optional<Side::Base> base = lookUp<Side::Base>(
            type->text,
            {{"source", Side::Base::Source}, {"viewport", Side::Base::Viewport}, {"absolute", Side::Base::Absolute}});
        if (!base) fail(type->where, quote(type->text) + " is no scale type; those are source, viewport and absolute");
        const Side result{*base, scale(config, axis, index)};
        return base == Side::Base::Absolute ? Side{*base, std::max(std::floor(result.scale), 1.0)} : result;
    }

    double scale(const Config& config, const std::string& axis, const std::string& index) {
        for (const std::string& key : {"scale" + index, "scale" + axis + index})
            if (const std::optional<double> number = checkedNumber(config, key)) {
                if (*number <= 0) fail(config.find(key)->where, quote(key) + " must be above 0");
                return *number;
            }
        return 1;
    }

    PresetPass pass(const Config& config, const std::string& index, const Location& countedAt) {
        const Text* shader = config.find("shader" + index);
        if (!shader)
            fail(countedAt, "'shaders' counts a pass " + index + ", but there is no " + quote("shader" + index));
        PresetPass result{.shader = resolve(*shader),
                          .source = {flag(config, "filter_linear" + index, false), wrap(config, "wrap_mode" + index),
                                     flag(config, "mipmap_input" + index, false)}};
        if (const Text* alias = config.find("alias" + index)) result.alias = trim(alias->text);
        result.frameCountMod = static_cast<int>(
            std::clamp(checkedNumber(config, "frame_count_mod" + index).value_or(0), 0.0, 2147483647.0));
        const std::optional<Side> x = side(config, "_x", index);
        const std::optional<Side> y = side(config, "_y", index);
        if (!x && !y) return result; // RetroArch then ignores the keys for its format too.
        result.size = {x ? *x : Side{.scale = scale(config, "_x", index)},
                       y ? *y : Side{.scale = scale(config, "_y", index)}};
        if (flag(config, "float_framebuffer" + index, false)) result.format = "rgba16f";
        if (flag(config, "srgb_framebuffer" + index, false)) result.format = "srgb8_alpha8";
        return result;
    }

    PresetTexture texture(const Config& root, const std::string& name) {
        PresetTexture result{
            name,
            {"", root.find("textures")->where},
            {flag(root, name + "_linear", true), wrap(root, name + "_wrap_mode"), flag(root, name + "_mipmap", false)}};
        for (const Config& config : configs_)
            if (const Text* file = config.find(name)) result.file = resolve(*file);
        return result;
    }

    Bundle& bundle_;
    std::vector<Config> configs_;
    int references_ = 0;
    Preset preset_;
};

} // namespace

Preset readPreset(const std::string& text, Bundle& bundle) { return PresetReader(bundle).read(text); }

std::optional<double> numberIn(const Text& value, Bundle& bundle) {
    std::string_view rest = value.text;
    const std::optional<double> number = takeNumber(rest);
    if (!number)
        bundle.warn(value.where, quote(value.text) + " is no number, so it is ignored");
    else if (!isOneOf(rest, {"", "f", ";", "\""}) && !rest.starts_with("//"))
        bundle.warn(value.where, quote(value.text) + " is read as " + numberText(*number) +
                                     (rest.starts_with(',') ? "; write decimals with a point" : ""));
    return number;
}

std::optional<double> takeNumber(std::string_view& text) {
    constexpr std::size_t longestNumber = 64;
    std::string_view rest = trim(text);
    if (rest.starts_with('+')) rest.remove_prefix(1);
    for (std::size_t length = std::min({rest.find_first_not_of("0123456789.eE+-"), rest.size(), longestNumber});
         length > 0; --length)
        if (const std::optional<double> number = parseNumber(rest.substr(0, length))) {
            text = rest.substr(length);
            return number;
        }
    return std::nullopt;
}

std::string_view unquoted(std::string_view text) {
    text = trim(text);
    if (!text.starts_with('"')) return text.substr(0, text.find_first_of(" \t"));
    return text.substr(1, text.find('"', 1) - 1);
}

} // namespace lacquer::importing::retroarch
