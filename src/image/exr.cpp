#include "image/codecs.hpp"

#include <lacquer/diagnostic.hpp>

#include <tinyexr.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace lacquer {
namespace {

template <class T>
using Malloced = std::unique_ptr<T, decltype([](T* memory) { std::free(memory); })>;

/// Frees one of tinyexr's messages, and gives its first line.
std::string takeMessage(const char* message) {
    const std::string text = message != nullptr ? message : "its header is wrong";
    FreeEXRErrorMessage(message);
    return text.substr(0, text.find('\n'));
}

[[noreturn]] void refuseExr(const std::string& path, const char* message) {
    refusePicture(path, "cannot read the EXR file: " + takeMessage(message));
}

/// Checks the header, and gives the number of channels.
int checkHeader(const unsigned char* data, std::size_t size, const std::string& path) {
    EXRVersion version{};
    if (ParseEXRVersionFromMemory(&version, data, size) != TINYEXR_SUCCESS) refuseExr(path, nullptr);
    if (version.multipart != 0 || version.non_image != 0)
        refusePicture(path, "the EXR file is deep or has several parts; save it as one flat picture");
    EXRHeader header{};
    const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> owner(&header, FreeEXRHeader);
    const char* message = nullptr;
    if (ParseEXRHeaderFromMemory(&header, &version, data, size, &message) != TINYEXR_SUCCESS) refuseExr(path, message);
    const EXRBox2i& box = header.data_window;
    checkPictureSize(std::int64_t{box.max_x} - box.min_x + 1, std::int64_t{box.max_y} - box.min_y + 1, path);
    return header.num_channels;
}

} // namespace

Image decodeExr(std::string_view bytes, const std::string& path) {
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    const int channels = checkHeader(data, bytes.size(), path);
    float* pixels = nullptr;
    Extent size;
    const char* message = nullptr;
    if (LoadEXRFromMemory(&pixels, &size.width, &size.height, data, bytes.size(), &message) != TINYEXR_SUCCESS)
        refuseExr(path, message);
    const Malloced<float> owner(pixels);
    Image image = allocatePicture(size.width, size.height, Format::Rgba32F, Space::Linear, path);
    if (channels == 1) // tinyexr copies a lone channel into alpha too.
        for (int pixel = 0; pixel < size.width * size.height; ++pixel) pixels[pixel * 4 + 3] = 1;
    fillFromTop(image, pixels);
    return image;
}

std::string encodeExr(const Image& image, const std::string& path) {
    // The format wants its channels in alphabetical order.
    std::array<EXRChannelInfo, 4> channels{{{.name = "A"}, {.name = "B"}, {.name = "G"}, {.name = "R"}}};
    std::array<std::vector<float>, 4> planes;
    for (int y = image.size.height - 1; y >= 0; --y)
        for (int x = 0; x < image.size.width; ++x) {
            const glm::vec4 pixel = image.at(x, y);
            for (int channel = 0; channel < 4; ++channel) planes[3 - channel].push_back(pixel[channel]);
        }
    std::array<unsigned char*, 4> starts{};
    for (std::size_t plane = 0; plane < 4; ++plane)
        starts[plane] = reinterpret_cast<unsigned char*>(planes[plane].data());
    std::array<int, 4> types{};
    types.fill(TINYEXR_PIXELTYPE_FLOAT);

    const EXRImage picture{
        .images = starts.data(), .width = image.size.width, .height = image.size.height, .num_channels = 4};
    const EXRHeader header{.channels = channels.data(),
                           .pixel_types = types.data(),
                           .num_channels = 4,
                           .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP,
                           .requested_pixel_types = types.data()};
    unsigned char* memory = nullptr;
    const char* message = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&picture, &header, &memory, &message);
    const Malloced<unsigned char> owner(memory);
    if (size == 0) throw Error(Error::Cause::System, "cannot encode: " + takeMessage(message), {path});
    return {reinterpret_cast<const char*>(memory), size};
}

} // namespace lacquer
