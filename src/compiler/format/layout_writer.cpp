#include "format/names.hpp"
#include "format/sources.hpp"

#include <lacquer/detail/keys_text.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/files.hpp>
#include <lacquer/json.hpp>
#include <lacquer/layout.hpp>

namespace lacquer {
namespace {

using format::nameOf;

Json json(double number) { return {.type = Json::Type::Number, .number = number}; }
Json json(bool flag) { return {.type = Json::Type::Bool, .number = flag ? 1.0 : 0.0}; }
Json json(std::string text) { return {.type = Json::Type::String, .string = std::move(text)}; }
Json list(std::vector<Json> items) { return {.type = Json::Type::List, .items = std::move(items)}; }

Json json(float number) { return json(shortestDecimal(number)); }
Json json(const glm::vec3& point) { return list({json(point.x), json(point.y), json(point.z)}); }

void put(Json& object, std::string key, Json value) {
    object.type = Json::Type::Object;
    value.key = std::move(key);
    object.items.push_back(std::move(value));
}

Json json(const Blend& blend) {
    for (const format::NamedBlend& named : format::namedBlends)
        if (named.blend == blend) return json(std::string(named.name));
    const auto equation = [](const BlendEquation& given) {
        return list({json(nameOf(given.source)), json(nameOf(given.destination)), json(nameOf(given.op))});
    };
    Json result;
    put(result, "color", equation(blend.color));
    put(result, "alpha", equation(blend.alpha));
    return result;
}

Json json(const Camera& camera) {
    Json result;
    put(result, "position", json(camera.position));
    put(result, "lookAt", json(camera.lookAt));
    if (camera.up != Camera{}.up) put(result, "up", json(camera.up));
    if (camera.orthoHeight > 0)
        put(result, "orthoHeight", json(camera.orthoHeight));
    else
        put(result, "fov", json(camera.fovDegrees));
    if (camera.aspect > 0) put(result, "aspect", json(camera.aspect));
    put(result, "near", json(camera.nearPlane));
    put(result, "far", json(camera.farPlane));
    if (camera.reversedDepth) put(result, "reversedDepth", json(true));
    return result;
}

Json json(const KeysText& given) {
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
    const std::filesystem::path file = pathFromUtf8(format::Sources::beside(name));
    const std::vector<std::string> usual = split(".png .jpg .jpeg .exr .hdr .dds .cube");
    std::error_code ignored;
    return std::ranges::count(usual, lowerCase(pathToUtf8(file.extension()))) > 0 ||
           std::filesystem::is_regular_file(file, ignored);
}

class LayoutWriter {
public:
    explicit LayoutWriter(const std::string& path)
        : folder_(std::filesystem::absolute(pathFromUtf8(path)).parent_path()) {}

    [[nodiscard]] Json views(const std::vector<ViewDesc>& descs) const {
        Json result = list({});
        for (const ViewDesc& desc : descs) result.items.push_back(view(desc));
        return result;
    }

private:
    // Text without an extension is a built-in, a scene, an enum's value or a texture target, and stays. So does a
    // path into the built-in library.
    [[nodiscard]] Json rebased(const Text& name) const {
        const std::filesystem::path file = pathFromUtf8(format::Sources::beside(name));
        std::error_code error;
        const bool builtin = !std::filesystem::exists(file, error) && format::Sources::builtin(name);
        if (!file.has_extension() || builtin) return json(name.text);
        return json(pathToUtf8(std::filesystem::proximate(std::filesystem::absolute(file, error), folder_, error)));
    }

    [[nodiscard]] Json value(const NamedValue& param) const {
        const Text text{param.value.text(), param.name.where};
        if (const std::optional<KeysText> keys = KeysText::parse(text.text); keys && !isPicture(text))
            return json(*keys);
        if (param.value.isText()) return isPicture(text) ? rebased(text) : json(text.text);
        std::vector<Json> numbers;
        for (const double number : param.value.numbers()) numbers.push_back(json(number));
        return numbers.size() == 1 ? numbers[0] : list(numbers);
    }

    [[nodiscard]] Json use(const UseDesc& desc) const {
        Json result;
        Json params;
        put(result, "use", rebased(desc.use));
        if (!desc.name.empty() && desc.name != pathToUtf8(pathFromUtf8(desc.use.text).stem()))
            put(result, "name", json(desc.name));
        if (!desc.enabled) put(result, "enabled", json(false));
        if (desc.startSeconds != 0) put(result, "start", json(desc.startSeconds));
        for (const NamedValue& param : desc.params) put(params, param.name.text, value(param));
        if (!desc.params.empty()) put(result, "params", params);
        return result.items.size() == 1 ? result.items[0] : result;
    }

    [[nodiscard]] Json view(const ViewDesc& desc) const {
        Json result;
        Json cameras;
        Json inputs = list({});
        Json chain = list({});
        for (const auto& [name, camera] : desc.cameras) put(cameras, name, json(camera));
        for (const Text& input : desc.inputs) inputs.items.push_back(json(input.text));
        for (const UseDesc& entry : desc.chain) chain.items.push_back(use(entry));
        const Viewport& at = desc.viewport;
        if (!desc.name.empty()) put(result, "name", json(desc.name));
        if (at != Viewport{})
            put(result, "viewport", list({json(at.left), json(at.bottom), json(at.width), json(at.height)}));
        if (!desc.active) put(result, "active", json(false));
        if (!desc.scene.empty()) put(result, "scene", rebased(desc.scene));
        if (desc.camera) put(result, "camera", json(*desc.camera));
        if (!desc.cameras.empty()) put(result, "cameras", cameras);
        if (desc.samples != 1) put(result, "samples", json(static_cast<double>(desc.samples)));
        if (desc.scale != 1) put(result, "scale", json(desc.scale));
        if (desc.blend != Blend{}) put(result, "blend", json(desc.blend));
        if (!desc.quality.empty()) put(result, "quality", json(desc.quality));
        if (!desc.inputs.empty()) put(result, "inputs", inputs);
        put(result, "chain", chain);
        return result;
    }

    std::filesystem::path folder_;
};

} // namespace

std::string layoutToJson(const LayoutDesc& layout, const std::string& path) {
    const LayoutWriter writer(path);
    Json targets;
    for (const TextureTargetDesc& desc : layout.targets) {
        Json target;
        put(target, "size",
            list({json(static_cast<double>(desc.size.width)), json(static_cast<double>(desc.size.height))}));
        put(target, "format", json(nameOf(desc.format)));
        put(target, "space", json(nameOf(desc.space == Space::Srgb ? Space::Srgb : Space::Linear)));
        put(target, "views", writer.views(desc.views));
        put(targets, desc.name.text, target);
    }
    Json result;
    put(result, "version", json(static_cast<double>(format::formatVersion)));
    if (!layout.description.empty()) put(result, "description", json(layout.description));
    if (!layout.targets.empty()) put(result, "targets", targets);
    put(result, "views", writer.views(layout.views));
    return writeJson(result);
}

} // namespace lacquer
