#include "base/errors.hpp"
#include "format/reader.hpp"

#include <glm/geometric.hpp>

namespace lacquer::format {
namespace {

class LayoutReader : Reader {
public:
    using Reader::Reader;

    LayoutDesc layout(const Json& json) {
        LayoutDesc desc;
        const auto targets = [&](const Json& given) {
            for (const Json& member : members(given)) desc.targets.push_back(target(member));
        };
        object(json, "a layout",
               {remark("$schema"),
                versionField(),
                field("description", desc.description),
                {"targets", targets},
                views(desc.views)});
        return desc;
    }

private:
    Field point(const char* key, glm::vec3& into) {
        return {key, [this, &into](const Json& json) {
                    int axis = 0;
                    for (const Json& item : list(json, 3, 3)) read(item, into[axis++]);
                }};
    }

    Camera camera(const Json& json) {
        Camera result;
        object(json, "a camera",
               {point("position", result.position),
                point("lookAt", result.lookAt),
                point("up", result.up),
                {"fov", [&](const Json& given) { result.fovDegrees = static_cast<float>(number(given, 0.01, 179)); }},
                {"orthoHeight",
                 [&](const Json& given) { result.orthoHeight = static_cast<float>(number(given, 0, 1e30)); }},
                {"aspect", [&](const Json& given) { result.aspect = static_cast<float>(number(given, 0, 1e6)); }},
                field("near", result.nearPlane),
                field("far", result.farPlane),
                field("reversedDepth", result.reversedDepth)});
        if (result.farPlane <= result.nearPlane || (result.nearPlane <= 0 && result.orthoHeight == 0))
            error(json.where, "a camera needs 0 < 'near' < 'far'");
        if (result.position == result.lookAt) error(json.where, "a camera's 'position' and 'lookAt' must differ");
        return result;
    }

    UseDesc use(const Json& json) {
        UseDesc desc;
        if (json.type == Json::Type::String) {
            read(json, desc.use);
            return desc;
        }
        const auto params = [&](const Json& given) {
            for (const Json& member : members(given)) desc.params.push_back({member.key, paramValue(member)});
        };
        require(json, "a chain entry", "use");
        object(json, "a chain entry",
               {field("use", desc.use),
                field("name", desc.name),
                field("enabled", desc.enabled),
                {"params", params},
                {"start", [&](const Json& given) { desc.startSeconds = number(given); }}});
        return desc;
    }

    ViewDesc view(const Json& json) {
        ViewDesc desc;
        const auto viewport = [&](const Json& given) {
            if (const std::span<const Json> sides = list(given, 4, 4); !sides.empty())
                desc.viewport = {number(sides[0]), number(sides[1]), number(sides[2], 0), number(sides[3], 0)};
        };
        const auto cameras = [&](const Json& given) {
            for (const Json& member : members(given)) desc.cameras[member.key.text] = camera(member);
        };
        const auto chain = [&](const Json& given) {
            for (const Json& item : list(given)) desc.chain.push_back(use(item));
        };
        object(json, "a view",
               {field("name", desc.name),
                remark("description"),
                {"viewport", viewport},
                field("active", desc.active),
                {"chain", chain},
                {"camera", [&](const Json& given) { desc.camera = camera(given); }},
                {"cameras", cameras},
                field("scene", desc.scene),
                field("samples", desc.samples, 1, 64),
                {"scale", [&](const Json& given) { desc.scale = number(given, 0.001, 16); }},
                {"maxScale", [&](const Json& given) { desc.maxScale = number(given, 0.001, 16); }},
                field("blend", desc.blend),
                field("quality", desc.quality),
                field("inputs", desc.inputs)});
        return desc;
    }

    Field views(std::vector<ViewDesc>& into) {
        return {"views", [this, &into](const Json& json) {
                    for (const Json& item : list(json, 0, limits::views)) into.push_back(view(item));
                }};
    }

    TextureTargetDesc target(const Json& json) {
        TextureTargetDesc desc{.name = json.key, .size = {1, 1}};
        const auto size = [&](const Json& given) {
            if (const std::span<const Json> sides = list(given, 2, 2); !sides.empty())
                desc.size = {integer(sides[0], 1, limits::side), integer(sides[1], 1, limits::side)};
        };
        const std::string what = "texture target " + quote(desc.name.text);
        require(json, what, "size");
        object(json, what,
               {{"size", size}, field("format", desc.format), field("space", desc.space), views(desc.views)});
        if (info(desc.format).isDepth() || info(desc.format).isInteger())
            error(json.where, what + " needs a normalised or float format, not " + quote(formatName(desc.format)));
        return desc;
    }
};

} // namespace

bool isLayout(const Json& json) {
    const std::array<std::string, 1> views{"views"};
    return json.type == Json::Type::Object && !json.find("steps") &&
           std::ranges::any_of(json.items, [&](const Json& member) {
               return member.key.text == views[0] || nearestName(member.key.text, views);
           });
}

LayoutDesc readLayout(const Json& json, Diagnostics& diagnostics) { return LayoutReader(diagnostics).layout(json); }

} // namespace lacquer::format
