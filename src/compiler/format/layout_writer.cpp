#include "format/names.hpp"
#include "format/writer.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/files.hpp>
#include <lacquer/json.hpp>
#include <lacquer/layout.hpp>

namespace lacquer {
namespace {

using format::json, format::list, format::nameOf, format::put;

Json json(const glm::vec3& point) { return list({json(point.x), json(point.y), json(point.z)}); }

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

class LayoutWriter : format::Writer {
public:
    using Writer::Writer;

    [[nodiscard]] Json views(const std::vector<ViewDesc>& descs) const {
        Json result = list({});
        for (const ViewDesc& desc : descs) result.items.push_back(view(desc));
        return result;
    }

private:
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
        if (desc.maxScale > 0) put(result, "maxScale", json(desc.maxScale));
        if (desc.blend != Blend{}) put(result, "blend", json(desc.blend));
        if (!desc.quality.empty()) put(result, "quality", json(desc.quality));
        if (!desc.inputs.empty()) put(result, "inputs", inputs);
        put(result, "chain", chain);
        return result;
    }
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
