#include "c/convert.hpp"

#include "c/arguments.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::c {
namespace {

// In the order of `Format`.
const std::vector<std::string>& formatNames() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all;
        for (int format = 0; format <= static_cast<int>(Format::Depth32FStencil8); ++format)
            all.emplace_back(formatName(static_cast<Format>(format)));
        return all;
    }();
    return names;
}

lacquer_texture_kind kindOut(TextureKind kind) {
    switch (kind) {
    case TextureKind::Flat: break;
    case TextureKind::Buffer: return LACQUER_TEXTURE_BUFFER;
    case TextureKind::Cube: return LACQUER_TEXTURE_CUBE;
    case TextureKind::Array: return LACQUER_TEXTURE_ARRAY;
    case TextureKind::Volume: return LACQUER_TEXTURE_VOLUME;
    }
    return LACQUER_TEXTURE_2D;
}

} // namespace

Extent extentIn(int width, int height) { return {positiveOr(width, 0, "width"), positiveOr(height, 0, "height")}; }

Space spaceIn(lacquer_space space, Space byDefault) {
    return choice(space, {byDefault, Space::Linear, Space::Srgb, Space::Data}, "space");
}

Format formatIn(const char* name, Format byDefault) {
    if (name == nullptr) return byDefault;
    const std::vector<std::string>& names = formatNames();
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) refuse("format", "is " + quote(name) + ", which is unknown" + suggestion(name, names));
    return static_cast<Format>(found - names.begin());
}

Texture textureIn(const lacquer_texture* texture, std::string_view name) {
    using enum TextureKind;
    const lacquer_texture given = optionalStructIn(texture, name);
    return {.id = given.id,
            .size = extentIn(given.width, given.height),
            .format = formatIn(given.format, Format::Rgba8),
            .space = spaceIn(given.space, Space::Data),
            .kind = choice(given.kind, {Flat, Cube, Array, Volume}, "kind"),
            .layers = positiveOr(given.layers, 1, "layers"),
            .levels = positiveOr(given.levels, 1, "levels"),
            .samples = positiveOr(given.samples, 1, "samples")};
}

Frame frameIn(const lacquer_frame* frame) {
    const lacquer_frame given = structIn(frame, "frame");
    Frame result{.size = extentIn(given.width, given.height),
                 .timeSeconds = finite(given.time_seconds, "time_seconds")};
    if (given.delta_seconds) result.deltaSeconds = finite(*given.delta_seconds, "delta_seconds");
    if (given.index) result.index = *given.index;
    if (given.date) {
        requireFinite({given.date, 4}, "date");
        result.date = {given.date[0], given.date[1], given.date[2], given.date[3]};
    }
    if (given.pointer) {
        requireFinite({given.pointer, 2}, "pointer");
        result.pointer = glm::vec2(given.pointer[0], given.pointer[1]);
    }
    return result;
}

lacquer_space spaceOut(Space space) {
    switch (space) {
    case Space::Linear: return LACQUER_SPACE_LINEAR;
    case Space::Srgb: return LACQUER_SPACE_SRGB;
    case Space::Data: break;
    }
    return LACQUER_SPACE_DATA;
}

const char* formatOut(Format format) { return formatNames().at(static_cast<std::size_t>(format)).c_str(); }

lacquer_texture textureOut(const Texture& texture) {
    return {.format = formatOut(texture.format),
            .id = texture.id,
            .width = texture.size.width,
            .height = texture.size.height,
            .space = spaceOut(texture.space),
            .kind = kindOut(texture.kind),
            .layers = texture.layers,
            .levels = texture.levels,
            .samples = texture.samples};
}

lacquer_value valueOut(const Value& value) {
    const std::span<const double> numbers = value.numbers();
    return {.numbers = numbers.empty() ? nullptr : numbers.data(),
            .count = numbers.size(),
            .text = value.isText() ? value.text().c_str() : nullptr};
}

} // namespace lacquer::c
