#include "image/codecs.hpp"
#include "image/png_color.hpp"

#include <lacquer/diagnostic.hpp>

#include <png.h>
#include <zlib.h>

#include <bit>
#include <csetjmp>
#include <cstring>
#include <span>

namespace lacquer {
namespace {

/// Owns libpng's state for one file.
class Png {
public:
    enum class Mode : std::uint8_t { Read, Write };

    explicit Png(Mode mode)
        : png((mode == Mode::Read ? png_create_read_struct : png_create_write_struct)(
              PNG_LIBPNG_VER_STRING, &message, fail, [](png_structp, png_const_charp) {})),
          info(png_create_info_struct(png)), mode_(mode) {
        if (info == nullptr) throw std::bad_alloc();
    }
    Png(const Png&) = delete;
    Png& operator=(const Png&) = delete;
    ~Png() {
        if (mode_ == Mode::Read)
            png_destroy_read_struct(&png, &info, nullptr);
        else
            png_destroy_write_struct(&png, &info);
    }

    /// False if libpng gave up. It leaves by longjmp, so `calls` must make nothing that has a destructor.
    template <class Calls>
    [[nodiscard]] bool attempt(const Calls& calls) {
        if (setjmp(png_jmpbuf(png)) != 0) return false;
        calls();
        return true;
    }

    std::string message;
    png_structp png;
    png_infop info;

private:
    static void fail(png_structp state, png_const_charp text) {
        *static_cast<std::string*>(png_get_error_ptr(state)) = text;
        png_longjmp(state, 1);
    }

    Mode mode_;
};

void takeBytes(png_structp png, png_bytep into, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size()) png_error(png, "it is cut short");
    std::memcpy(into, rest.data(), count);
    rest.remove_prefix(count);
}

void appendBytes(png_structp png, png_bytep from, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(from), count);
}

/// Top first. libpng wants writable rows even to encode.
std::vector<png_bytep> rowsOf(const Image& image) {
    auto* const first = reinterpret_cast<png_bytep>(const_cast<std::byte*>(image.bytes.data()));
    std::vector<png_bytep> rows;
    for (auto y = static_cast<std::size_t>(image.size.height); y-- > 0;) rows.push_back(first + y * rowBytes(image));
    return rows;
}

void useNativeOrder(png_structp png) {
    if (std::endian::native == std::endian::little) png_set_swap(png);
}

/// Has libpng hand over the chunks about colour as they are. Which of them it knows or drops differs by its version.
void keepColorChunks(png_structp png) {
    constexpr png_byte names[] = "cICP\0iCCP\0sRGB\0gAMA\0cHRM";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, names, sizeof names / 5);
}

PngChunks keptChunks(const Png& reader) {
    png_unknown_chunkp first = nullptr;
    const auto count = static_cast<std::size_t>(png_get_unknown_chunks(reader.png, reader.info, &first));
    PngChunks chunks;
    for (const png_unknown_chunk& chunk : std::span(first, count))
        chunks.emplace(reinterpret_cast<const char*>(chunk.name),
                       std::string_view(reinterpret_cast<const char*>(chunk.data), chunk.size));
    return chunks;
}

} // namespace

Image decodePng(const PictureFile& file) {
    std::string_view bytes = file.bytes;
    const std::string& path = file.path;
    Png reader(Png::Mode::Read);
    const auto read = [&](const auto& calls) {
        if (!reader.attempt(calls)) refusePicture(path, "the PNG file is damaged: " + reader.message);
    };
    read([&] {
        png_set_read_fn(reader.png, &bytes, takeBytes);
        png_set_user_limits(reader.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Ours are lower, and give a better message.
        keepColorChunks(reader.png);
        png_read_info(reader.png, reader.info);
    });
    Image image = allocatePicture(
        png_get_image_width(reader.png, reader.info), png_get_image_height(reader.png, reader.info),
        png_get_bit_depth(reader.png, reader.info) == 16 ? Format::Rgba16 : Format::Rgba8, Space::Srgb, path);
    const bool grey = (png_get_color_type(reader.png, reader.info) & PNG_COLOR_MASK_COLOR) == 0;
    std::vector<png_bytep> rows = rowsOf(image);
    read([&] {
        png_set_expand(reader.png);
        png_set_gray_to_rgb(reader.png);
        png_set_add_alpha(reader.png, 0xFFFF, PNG_FILLER_AFTER);
        useNativeOrder(reader.png);
        png_read_image(reader.png, rows.data());
    });
    if (file.reading == ReadAs::Color)
        applyPngColor(image, grey ? ColorModel::Grey : ColorModel::Rgb, keptChunks(reader), path);
    if (file.reading == ReadAs::Stored) return image;
    png_bytep exif = nullptr;
    png_uint_32 exifBytes = 0;
    png_get_eXIf_1(reader.png, reader.info, &exifBytes, &exif);
    return upright(std::move(image), {reinterpret_cast<const char*>(exif), exifBytes});
}

std::string encodePng(const Image& image, const std::string& path) {
    Png file(Png::Mode::Write);
    std::string bytes;
    std::vector<png_bytep> rows = rowsOf(image);
    const bool written = file.attempt([&] {
        png_set_write_fn(file.png, &bytes, appendBytes, [](png_structp) {});
        png_set_IHDR(file.png, file.info, static_cast<png_uint_32>(image.size.width),
                     static_cast<png_uint_32>(image.size.height), image.format == Format::Rgba16 ? 16 : 8,
                     PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        // One cheap filter and no search for matches: frame sequences are written at this speed.
        png_set_filter(file.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
        png_set_compression_strategy(file.png, Z_RLE);
        png_set_compression_level(file.png, 1);
        png_write_info(file.png, file.info);
        useNativeOrder(file.png);
        png_write_image(file.png, rows.data());
        png_write_end(file.png, nullptr);
    });
    if (!written) throw Error(Error::Cause::System, "cannot encode: " + file.message, {path});
    return bytes;
}

} // namespace lacquer
