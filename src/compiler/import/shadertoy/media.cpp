#include "import/shadertoy/media.hpp"

#include "import/dds_file.hpp"
#include "import/stand_ins.hpp"

#include <lacquer/image.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <random>

namespace lacquer::importing::shadertoy {
namespace {

/// The site's textures of noise, by how their files' names start. Code takes its random numbers from them.
struct NoiseTexture {
    std::string_view name;
    int side;
    bool grey;
};

constexpr auto noiseTextures = std::to_array<NoiseTexture>({{"f735bee5", 256, false},
                                                            {"0c7bf5fe", 256, true},
                                                            {"3083c722", 64, false},
                                                            {"0a405623", 64, true},
                                                            {"cb49c003", 256, false},
                                                            {"85a6d686", 8, true}});

std::string fileNameOf(const std::string& media) { return media.substr(media.find_last_of("/\\") + 1); }

/// From 0 to 1, in the steps of a byte. They are the same on every platform, as the standard fixes this generator's.
std::vector<float> randomLevels(std::size_t count) {
    std::mt19937 generator; // NOLINT(cert-msc32-c, cert-msc51-cpp): stand-ins must be the same in every run.
    std::vector<float> levels(count);
    for (float& level : levels) level = static_cast<float>(generator() >> 24) / 255;
    return levels;
}

/// Green and alpha repeat red and blue 37 columns to the right and 17 rows down. Code counts on that to get two slices
/// of 3D noise from one tap.
std::string noisePng(const NoiseTexture& noise) {
    const int side = noise.side;
    const std::vector<float> levels = randomLevels(std::size_t{2} * side * side);
    const auto random = [&](int x, int y, int plane) {
        return levels[(plane * side + (y & (side - 1))) * side + (x & (side - 1))];
    };
    return paintedPng({side, side}, [&](int x, int y) {
        if (noise.grey) return glm::vec4(glm::vec3(random(x, y, 0)), 1);
        return glm::vec4(random(x, y, 0), random(x - 37, y + 17, 0), random(x, y, 1), random(x - 37, y + 17, 1));
    });
}

/// It has 32 texels along each side, as the site's volumes have.
std::string noiseVolume() {
    constexpr int side = 32;
    const std::vector<float> levels = randomLevels(std::size_t{4} * side * side * side);
    std::vector<glm::vec4> texels;
    for (std::size_t at = 0; at < levels.size(); at += 4)
        texels.emplace_back(levels[at], levels[at + 1], levels[at + 2], levels[at + 3]);
    return ddsFile({side, side}, side, texels);
}

/// A face of a sky over brown ground.
std::string skyFace(int face) {
    static constexpr int side = 32;
    return paintedPng({side, side}, [face](int x, int y) {
        const glm::vec2 across = (glm::vec2(x, y) + 0.5F) * (2.0F / side) - 1.0F;
        const float up = (face == 2 ? 1 : face == 3 ? -1 : across.y) / glm::length(glm::vec3(across, 1));
        const glm::vec3 far = up > 0 ? glm::vec3(0.2, 0.4, 0.8) : glm::vec3(0.25, 0.18, 0.1);
        return glm::vec4(glm::mix(glm::vec3(0.9, 0.88, 0.8), far, std::sqrt(std::abs(up))), 1);
    });
}

std::string standInFor(const Channel& channel, Bundle& bundle) {
    const auto silence = [](int, int y) { return glm::vec4(y == 1 ? 0.5 : 0, 0, 0, 1); }; // A spectrum, then a wave.
    if (channel.kind == Channel::Kind::Sound) return bundle.addFile("silence", "png", paintedPng({512, 2}, silence));
    if (channel.kind == Channel::Kind::Keyboard)
        return bundle.addFile("no_keys", "png", paintedPng({256, 3}, [](int, int) { return glm::vec4(0, 0, 0, 1); }));
    if (channel.kind == Channel::Kind::Volume) return bundle.addFile("noise", "dds", noiseVolume());
    for (const NoiseTexture& noise : noiseTextures)
        if (fileNameOf(channel.media).starts_with(noise.name)) return bundle.addFile("noise", "png", noisePng(noise));
    return bundle.addFile("test_card", "png", testCard());
}

JsonOut imageOf(const Channel& channel, const std::string& file) {
    JsonOut image{{"file", file}, {"space", "data"}};
    if (!channel.media.empty()) image["description"] = "Shadertoy's " + channel.media;
    setOrigin(image, channel.where);
    return image;
}

} // namespace

std::string Media::sourceOf(const Channel& channel, const std::string& wanted) {
    if (channel.kind == Channel::Kind::Nothing)
        return params_.addImage(wanted, flatImage({0, 0, 0, 1}, "A channel that the shader leaves empty"));
    const bool mipmaps = channel.filter == Channel::Filter::Mipmap;
    std::string& name =
        known_[{channel.kind, channel.media.empty() ? wanted : channel.media, channel.topDown, mipmaps}];
    if (name.empty()) name = channel.kind == Channel::Kind::Cube ? addCube(channel, wanted) : addImage(channel, wanted);
    return name;
}

std::string Media::addImage(const Channel& channel, const std::string& wanted) {
    const bool isTexture = channel.kind == Channel::Kind::Texture;
    const std::optional<std::string> saved = isTexture ? savedCopy(channel.media, channel.where) : std::nullopt;
    JsonOut image = imageOf(channel, saved ? *saved : standInFor(channel, bundle_));
    if (channel.filter == Channel::Filter::Mipmap) image["mipmaps"] = true;
    if (isTexture && channel.topDown) image["origin"] = "top_left";
    std::string name = params_.addImage(wanted, std::move(image));
    if (!saved) warnMissing(channel, "the image " + quote(name));
    return name;
}

// The site's cube "a.png" goes on in "a_1.png" to "a_5.png". Flipped, it also has its top and bottom swapped.
std::string Media::addCube(const Channel& channel, const std::string& wanted) {
    const bool mipmaps = channel.filter == Channel::Filter::Mipmap;
    std::string cube = params_.addTarget(wanted);
    std::vector<std::string> missing;
    for (int file = 0; file < 6; ++file) {
        std::string media = channel.media;
        if (file > 0) media.insert(std::min(media.rfind('.'), media.size()), "_" + std::to_string(file));
        const std::optional<std::string> saved = savedCopy(media, channel.where);
        JsonOut image = imageOf(channel, saved ? *saved : bundle_.addFile("sky", "png", skyFace(file)));
        if (channel.topDown) image["origin"] = "top_left";
        const std::string name = params_.addImage(cube + "_face" + std::to_string(file), std::move(image));
        if (!saved) missing.push_back(quote(name));
        if (file == 0) targets_[cube] = {{"of", name}, {"layers", "cube"}, {"format", "rgba8"}, {"space", "data"}};
        const int face = !channel.topDown && (file == 2 || file == 3) ? 5 - file : file;
        steps_.push_back(copyStep(name, cube + "[" + std::to_string(face) + (mipmaps ? "][0]" : "]")));
    }
    if (mipmaps) {
        targets_[cube]["levels"] = "all";
        steps_.push_back({{"mipmaps", cube}});
    }
    if (!missing.empty()) warnMissing(channel, "the images " + join(missing));
    return cube;
}

// Only the last part of the path counts, so that a stranger's export cannot name a file elsewhere.
std::optional<std::string> Media::savedCopy(const std::string& media, const Location& where) {
    const std::string name = fileNameOf(media);
    if (!isOneOf(extensionOf(name), {".png", ".jpg", ".jpeg"}) || name.find(':') != std::string::npos)
        return std::nullopt;
    for (const char* folder : {"", "media/a/"})
        if (const std::string path = pathBeside(bundle_.request().file, folder + name);
            bundle_.readBytes(path, limits::pictureFileBytes))
            return bundle_.addPicture(path, where);
    return std::nullopt;
}

void Media::warnMissing(const Channel& channel, const std::string& images) {
    const std::string problem = channel.kind == Channel::Kind::Sound      ? "there is no sound"
                                : channel.kind == Channel::Kind::Keyboard ? "there is no keyboard"
                                : channel.media.empty()                   ? "this channel has no picture"
                                                                          : quote(channel.media) + " is missing";
    bundle_.warn(channel.where, problem + "; a stand-in is used until you set " + images);
}

} // namespace lacquer::importing::shadertoy
