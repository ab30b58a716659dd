// Radiance HDR, BMP and TGA. stb_image is static here, so that a host can have its own.

#include "image/codecs.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_HDR
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

namespace lacquer {
namespace {

/// Feeds stb_image, which makes up black pixels for a file that is cut short, and notices when it does.
struct Source {
    std::string_view rest;
    const char* buffer = nullptr; ///< Where stb_image reads ahead into, asking for more than it needs.
    bool cutShort = false;

    static int read(void* user, char* into, int wanted) {
        auto& source = *static_cast<Source*>(user);
        if (source.buffer == nullptr) source.buffer = into;
        const auto got = static_cast<int>(source.rest.copy(into, static_cast<std::size_t>(wanted)));
        source.rest.remove_prefix(static_cast<std::size_t>(got));
        if (got < (into == source.buffer ? 1 : wanted)) source.cutShort = true;
        if (got > 0 || wanted == 0) return got;
        *into = 1; // Given zeros, the HDR reader of stb_image 2.27 never ends.
        return 1;
    }
    static void skip(void* user, int count) {
        std::string_view& rest = static_cast<Source*>(user)->rest;
        rest.remove_prefix(std::min(rest.size(), static_cast<std::size_t>(count)));
    }
    static int atEnd(void* user) { return static_cast<Source*>(user)->rest.empty() ? 1 : 0; }
};

template <class Load>
Image decodeWith(Load load, Format format, Space space, std::string_view bytes, const std::string& path) {
    const auto damaged = [] {
        const char* reason = stbi_failure_reason();
        return std::string("the picture is damaged: ") + (reason != nullptr ? reason : "its header is wrong");
    };
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()), &width,
                              &height, nullptr) == 0)
        refusePicture(path, damaged());
    checkPictureSize(width, std::abs(std::int64_t{height}), path); // A BMP's height is negative if its top comes first.

    Source source{bytes};
    const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::atEnd};
    const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        load(&callbacks, &source, &width, &height, nullptr, STBI_rgb_alpha), stbi_image_free);
    if (source.cutShort) refusePicture(path, "the picture is damaged: it is cut short");
    if (!pixels) refusePicture(path, damaged());
    Image image = allocatePicture(width, height, format, space, path);
    std::memcpy(image.bytes.data(), pixels.get(), image.bytes.size());
    flipRows(image);
    return image;
}

} // namespace

Image decodeBitmap(const PictureFile& file) {
    return decodeWith(stbi_load_from_callbacks, Format::Rgba8, Space::Srgb, file.bytes, file.path);
}

Image decodeRadiance(const PictureFile& file) {
    return decodeWith(stbi_loadf_from_callbacks, Format::Rgba32F, Space::Linear, file.bytes, file.path);
}

} // namespace lacquer
