#include "import/ogre/ogre_textures.hpp"

#include <lacquer/types.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

const Table<> exactFormats = {{"BYTE_RGBA", "rgba8"},
                              {"BYTE_BGRA", "rgba8"},
                              {"A8R8G8B8", "rgba8"},
                              {"A8B8G8R8", "rgba8"},
                              {"B8G8R8A8", "rgba8"},
                              {"R8G8B8A8", "rgba8"},
                              {"BYTE_RGB", "rgb8"},
                              {"BYTE_BGR", "rgb8"},
                              {"R8G8B8", "rgb8"},
                              {"B8G8R8", "rgb8"},
                              {"X8R8G8B8", "rgb8"},
                              {"X8B8G8R8", "rgb8"},
                              {"R8", "r8"},
                              {"R8G8", "rg8"},
                              {"RG8", "rg8"},
                              {"SHORT_GR", "rg16"},
                              {"SHORT_RGBA", "rgba16"},
                              {"A2R10G10B10", "rgb10_a2"},
                              {"A2B10G10R10", "rgb10_a2"},
                              {"R11G11B10_FLOAT", "r11g11b10f"},
                              {"FLOAT16_R", "r16f"},
                              {"FLOAT16_GR", "rg16f"},
                              {"FLOAT16_RGB", "rgb16f"},
                              {"FLOAT16_RGBA", "rgba16f"},
                              {"R16F", "r16f"},
                              {"RG16F", "rg16f"},
                              {"RGBA16F", "rgba16f"},
                              {"FLOAT32_R", "r32f"},
                              {"FLOAT32_GR", "rg32f"},
                              {"FLOAT32_RGB", "rgb32f"},
                              {"FLOAT32_RGBA", "rgba32f"},
                              {"R32F", "r32f"},
                              {"RG32F", "rg32f"},
                              {"RGBA32F", "rgba32f"},
                              {"DEPTH", "depth16"},
                              {"DEPTH16", "depth16"},
                              {"DEPTH32", "depth32f"},
                              {"DEPTH32F", "depth32f"},
                              {"DEPTH24_STENCIL8", "depth24_stencil8"}};
const Table<> nearestFormats = {{"L8", "r8"},
                                {"BYTE_L", "r8"},
                                {"L16", "r16"},
                                {"SHORT_L", "r16"},
                                {"A8", "rgba8"},
                                {"BYTE_A", "rgba8"},
                                {"BYTE_LA", "rgba8"},
                                {"R5G6B5", "rgb8"},
                                {"B5G6R5", "rgb8"},
                                {"R3G3B2", "rgb8"},
                                {"A4R4G4B4", "rgba8"},
                                {"A1R5G5B5", "rgba8"},
                                {"SHORT_RGB", "rgba16"},
                                {"R9G9B9E5_SHAREDEXP", "rgb16f"}};

std::string formatOf(const std::string& word, const Location& where, Bundle& bundle) {
    const std::string name = word.substr(3);
    if (const auto exact = lookUp(name, exactFormats)) return std::string(*exact);
    std::optional<std::string> nearest(lookUp(name, nearestFormats));
    // R16G16_UINT and its like.
    const std::vector<std::string> parts = split(name, "_");
    const std::vector<std::string> bits = split(parts.empty() ? "" : parts[0], "RGBA");
    if (parts.size() == 2 && !bits.empty() && isOneOf(bits[0], {"8", "16", "32"})) {
        const std::string channels = bits.size() > 2 ? "rgba" : bits.size() == 2 ? "rg" : "r";
        if (const auto kind = lookUp<std::string>(parts[1], {{"UINT", "ui"}, {"SINT", "i"}}))
            nearest = channels + bits[0] + *kind;
        if (nearest && bits.size() != 3) return *nearest;
        if (parts[1] == "SNORM") nearest = channels + "16f";
    }
    if (!nearest) fail(where, quote(word) + " is no format that can be drawn into");
    bundle.warn(where, word + " becomes " + *nearest + ", the nearest format");
    return *nearest;
}

/// A side is a number of pixels, or a factor of the view's.
struct Side {
    double value = 0;
    bool relative = false;
};

JsonOut shapeOf(const std::vector<Side>& sides) {
    JsonOut shape;
    if (sides[0].relative && sides[1].relative) {
        if (sides[0].value != sides[1].value)
            shape["scale"] = std::vector{sides[0].value, sides[1].value};
        else if (sides[0].value != 1)
            shape["scale"] = sides[0].value;
        return shape;
    }
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const Side& side = sides[axis];
        shape["size"].push_back(side.relative ? JsonOut((axis == 0 ? "width * " : "height * ") + numberText(side.value))
                                              : JsonOut(side.value));
    }
    return shape;
}

} // namespace

JsonOut OgreTexture::describe(const Attachment& attachment) const {
    JsonOut target = shape;
    target["format"] = attachment.format;
    target["samples"] = samples;
    target["layers"] = layers;
    if (attachment.history && !foreign) target["history"] = true;
    if (!scope.empty()) target["scope"] = scope;
    return target;
}

OgreTextures::OgreTextures(std::string compositor, const ScriptNode& technique, const OgreImport& import)
    : compositor_(std::move(compositor)), import_(import) {
    for (const ScriptNode* line : technique.all("texture"))
        textures_[{compositor_, line->word()}] = read(compositor_, *line);
    for (const ScriptNode* line : technique.all("texture_ref")) references_[line->word()] = *line;
}

OgreTexture OgreTextures::read(const std::string& compositor, const ScriptNode& line) const {
    OgreTexture texture{.foreign = compositor != compositor_, .where = line.where};
    std::vector<Side> sides;
    bool gamma = false;
    for (std::size_t at = 1; at < line.values.size(); ++at) {
        const std::string& word = line.values[at];
        if (isOneOf(word, {"target_width", "target_height"}))
            sides.push_back({1, true});
        else if (isOneOf(word, {"target_width_scaled", "target_height_scaled"}))
            sides.push_back({line.number(++at), true});
        else if (toNumber(word))
            sides.push_back(line.count(at, limits::side) == 0 ? Side{1, true} : Side{line.number(at)});
        else if (word.starts_with("PF_"))
            texture.attachments.push_back({.format = formatOf(word, line.where, import_.bundle)});
        else if (isOneOf(word, {"chain_scope", "global_scope"}))
            texture.scope = word.substr(0, word.find('_'));
        else if (word == "depth_pool")
            texture.depthPool = line.count(++at, 65535);
        else if (word == "fsaa")
            texture.samples = std::max<std::size_t>(line.count(++at, 64), 1);
        else if (word == "2d_ms" && texture.samples.is_null())
            texture.samples = 4;
        else if (word == "cubic")
            texture.layers = "cube";
        else if (word == "gamma")
            gamma = true;
        else if (!isOneOf(word, {"local_scope", "pooled", "no_fsaa", "2d_array", "2d_ms"}))
            fail(line.where, "'texture' does not take " + quote(word));
    }
    if (sides.size() < 2 || texture.attachments.empty())
        fail(line.where, "a texture needs a width, a height and a format");
    texture.shape = shapeOf(sides);
    if (sides.size() > 2) texture.layers = sides[2].value;

    // Compositors share a target by its name, so that must say whose it is.
    const std::string name = texture.scope.empty() ? line.word() : compositor + "_" + line.word();
    for (std::size_t index = 0; OgreTexture::Attachment & attachment : texture.attachments) {
        attachment.name =
            import_.params.addTarget(texture.attachments.size() > 1 ? name + "_" + std::to_string(index++) : name);
        if (gamma && isOneOf(attachment.format, {"rgb8", "rgba8"})) attachment.format = "srgb8_alpha8";
    }
    return texture;
}

OgreTexture& OgreTextures::get(const std::string& name, const Location& from) {
    if (const auto own = textures_.find({compositor_, name}); own != textures_.end()) return own->second;
    if (const auto line = references_.find(name); line != references_.end() && line->second.word(1) != compositor_)
        return get(line->second.word(1), line->second.word(2), line->second.where);
    std::vector<std::string> known;
    known.reserve(textures_.size());
    for (const auto& [key, texture] : textures_) known.push_back(key.second);
    fail(from, "the technique has no texture " + quote(name) + suggestion(name, known));
}

OgreTexture& OgreTextures::get(const std::string& compositor, const std::string& name, const Location& from) {
    if (compositor == compositor_) return get(name, from);
    if (const auto known = textures_.find({compositor, name}); known != textures_.end()) return known->second;
    const ScriptNode owner = import_.resources.get("compositor", compositor, from);
    for (const ScriptNode* technique : owner.all("technique"))
        for (const ScriptNode* line : technique->all("texture")) {
            if (line->name() != name) continue;
            OgreTexture& texture = textures_[{compositor, name}] = read(compositor, *line);
            if (texture.scope.empty())
                fail(from, "the texture " + quote(name) + " of " + quote(compositor) +
                               " is local; it needs chain_scope or global_scope");
            import_.bundle.warn(from, "the texture " + quote(name) + " comes from " + quote(compositor) +
                                          "; import that too, and put it earlier in the chain");
            return texture;
        }
    fail(from, quote(compositor) + " has no texture " + quote(name));
}

OgreTexture& OgreTextures::standIn(const TextureUnit& unit) {
    const auto [entry, fresh] = textures_.try_emplace({"", unit.texture}, OgreTexture{.where = unit.where});
    if (fresh) {
        const std::string image = importUnitImage(unit, {.name = "image", .type = "sampler2D"}, import_);
        entry->second.shape["of"] = image;
        entry->second.attachments.push_back({.name = import_.params.addTarget(image + "_written"), .format = "rgba8"});
    }
    return entry->second;
}

std::string OgreTextures::depthFor(OgreTexture& texture) {
    const auto own = std::ranges::find_if(texture.attachments, &OgreTexture::Attachment::isDepth);
    if (own != texture.attachments.end()) {
        own->written = true;
        return own->name;
    }
    OgreTexture depth{.shape = texture.shape, .samples = texture.samples};
    const auto [entry, fresh] = depths_.emplace(std::to_string(texture.depthPool) + depth.describe({}).dump(), depth);
    if (fresh)
        entry->second.attachments.push_back({.name = import_.params.addTarget("depth"), .format = "depth24_stencil8"});
    return entry->second.attachments[0].name;
}

JsonOut OgreTextures::describe() const {
    JsonOut targets;
    for (const auto& [key, texture] : textures_)
        for (const OgreTexture::Attachment& attachment : texture.attachments) {
            if (attachment.name == "scene.depth") continue;
            const bool drawn = attachment.written || attachment.writtenOnce;
            if (drawn || attachment.read || !texture.scope.empty())
                targets[attachment.name] = texture.describe(attachment);
            if (drawn && !attachment.read && !attachment.isDepth() && texture.scope.empty())
                import_.bundle.warn(texture.where, "no pass reads " + quote(attachment.name) +
                                                       ", so it is drawn only if the host exposes it");
        }
    for (const auto& [key, depth] : depths_) targets[depth.attachments[0].name] = depth.describe(depth.attachments[0]);
    return targets;
}

} // namespace lacquer::importing
