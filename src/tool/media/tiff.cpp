#include "media/pictures.hpp"

#include <lacquer/detail/pictures.hpp>
#include <lacquer/diagnostic.hpp>

#ifdef LACQUER_TIFF
#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include <tiffio.h>
#endif

namespace lacquer::media {

#ifdef LACQUER_TIFF

namespace {

/// A file in memory, opened by libtiff.
class TiffFile {
public:
    TiffFile(std::string_view bytes, const std::string& path) : bytes_(bytes), path_(path) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t{1} << 30);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteError, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        tiff_.reset(TIFFClientOpenExt(
            "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
            [](thandle_t) { return 0; }, [](thandle_t self) { return toff_t{of(self).bytes_.size()}; }, nullptr,
            nullptr, options.get()));
        require(tiff_ != nullptr);
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }
    void require(bool fine) const {
        if (!fine) refusePicture(path_, "the TIFF file is damaged" + (error_.empty() ? "" : ": " + error_));
    }

    /// The tag's default, or 0, if the file lacks it.
    template <class Number>
    [[nodiscard]] Number tag(std::uint32_t id) const {
        Number value = 0;
        TIFFGetFieldDefaulted(get(), id, &value);
        return value;
    }
    /// What the first channel after the colour is for.
    [[nodiscard]] int extraSample() const {
        std::uint16_t count = 0;
        const std::uint16_t* kinds = nullptr;
        TIFFGetField(get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        return count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    }
    [[nodiscard]] std::string_view profile() const {
        std::uint32_t count = 0;
        const char* bytes = nullptr;
        TIFFGetField(get(), TIFFTAG_ICCPROFILE, &count, &bytes);
        return {bytes, count};
    }

private:
    static TiffFile& of(thandle_t self) { return *static_cast<TiffFile*>(self); }
    static tmsize_t read(thandle_t self, void* into, tmsize_t wanted) {
        TiffFile& file = of(self);
        if (file.position_ >= file.bytes_.size()) return 0;
        const std::size_t count = file.bytes_.copy(static_cast<char*>(into), wanted, file.position_);
        file.position_ += count;
        return static_cast<tmsize_t>(count);
    }
    static toff_t seek(thandle_t self, toff_t offset, int from) {
        TiffFile& file = of(self);
        return file.position_ = offset + (from == SEEK_CUR   ? file.position_
                                          : from == SEEK_END ? file.bytes_.size()
                                                             : 0);
    }
    static int noteError(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list arguments) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        of(self).error_ = text.data();
        return 1;
    }

    std::string_view bytes_;
    const std::string& path_;
    toff_t position_ = 0;
    std::string error_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

/// One way in which a file stores a channel's number.
struct TiffSample {
    int kind;
    int bits;
    Format format; ///< That holds it.
    float (*read)(const std::byte*);
};

template <class Stored>
Stored storedAt(const std::byte* at) {
    Stored value{};
    std::memcpy(&value, at, sizeof value);
    return value;
}

constexpr std::array tiffSamples{
    TiffSample{SAMPLEFORMAT_UINT, 8, Format::Rgba8,
               [](const std::byte* at) { return static_cast<float>(storedAt<std::uint8_t>(at)) / 255; }},
    TiffSample{SAMPLEFORMAT_UINT, 16, Format::Rgba16,
               [](const std::byte* at) { return static_cast<float>(storedAt<std::uint16_t>(at)) / 65535; }},
    TiffSample{SAMPLEFORMAT_IEEEFP, 16, Format::Rgba32F,
               [](const std::byte* at) { return glm::unpackHalf1x16(storedAt<std::uint16_t>(at)); }},
    TiffSample{SAMPLEFORMAT_IEEEFP, 32, Format::Rgba32F, storedAt<float>},
};

/// Reads the file's first `channels` into those of the image, top row first. A strip is a tile as wide as the picture.
void readTiffChannels(const TiffFile& file, const TiffSample& sample, int channels, Image& image) {
    const bool tiled = TIFFIsTiled(file.get()) != 0;
    const bool planar = file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const auto [width, height] = image.size;
    const std::int64_t across = tiled ? file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const std::int64_t down = tiled ? file.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                                    : std::min<std::int64_t>(file.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    const std::int64_t bytes = sample.bits / 8;
    const std::int64_t stride = bytes * (planar ? 1 : file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL));
    file.require(std::min(across, down) > 0 && std::max(across, down) <= limits::side &&
                 across * down * stride <= std::int64_t{1} << 30);
    std::vector<std::byte> tile(across * down * stride);

    const auto readTile = [&](int left, int top, std::uint16_t plane) {
        const tmsize_t count = tiled ? TIFFReadEncodedTile(file.get(), TIFFComputeTile(file.get(), left, top, 0, plane),
                                                           tile.data(), std::ssize(tile))
                                     : TIFFReadEncodedStrip(file.get(), TIFFComputeStrip(file.get(), top, plane),
                                                            tile.data(), std::ssize(tile));
        file.require(count > 0);
        for (int y = top; y < std::min<std::int64_t>(top + down, height); ++y)
            for (int x = left; x < std::min<std::int64_t>(left + across, width); ++x) {
                glm::vec4 pixel = planar ? image.at(x, y) : glm::vec4(0);
                for (int channel = 0; channel < (planar ? 1 : channels); ++channel)
                    pixel[plane + channel] =
                        sample.read(&tile[((y - top) * across + x - left) * stride + channel * bytes]);
                image.set(x, y, pixel);
            }
    };
    for (int plane = 0; plane < (planar ? channels : 1); ++plane)
        for (int top = 0; top < height; top += static_cast<int>(down))
            for (int left = 0; left < width; left += static_cast<int>(across))
                readTile(left, top, static_cast<std::uint16_t>(plane));
}

/// Palettes, single bits, YCbCr and the like, which libtiff makes into 8 premultiplied bits.
void readTiffAsRgba(const TiffFile& file, Image& image) {
    std::vector<std::uint32_t> pixels(image.bytes.size() / 4);
    // Asking for the file's own orientation leaves the rows as they are stored.
    file.require(TIFFReadRGBAImageOriented(file.get(), image.size.width, image.size.height, pixels.data(),
                                           file.tag<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
    for (std::size_t at = 0; at < image.bytes.size(); ++at)
        image.bytes[at] = static_cast<std::byte>(pixels[at / 4] >> (8 * (at % 4)));
    changePixels(image, unpremultiplied);
}

} // namespace

Image decodeTiff(std::string_view bytes, const std::string& path, ReadAs reading) {
    const TiffFile file(bytes, path);
    const auto photometric = file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    const int colours = photometric == PHOTOMETRIC_MINISBLACK  ? 1
                        : photometric == PHOTOMETRIC_RGB       ? 3
                        : photometric == PHOTOMETRIC_SEPARATED ? 4
                                                               : 0;
    const int stored = file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const auto sample = std::ranges::find_if(tiffSamples, [&](const TiffSample& each) {
        return each.kind == file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) &&
               each.bits == file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    });
    const bool plain = colours > 0 && stored >= colours && sample != tiffSamples.end();
    const Format format = plain ? sample->format : Format::Rgba8;
    Image image =
        allocatePicture(file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                        format, format == Format::Rgba32F ? Space::Linear : Space::Srgb, path);
    const ColorModel model = !plain || colours == 3 ? ColorModel::Rgb
                             : colours == 1         ? ColorModel::Grey
                                                    : ColorModel::Inks;
    if (plain) {
        const int extra = stored > colours && colours < 4 ? file.extraSample() : EXTRASAMPLE_UNSPECIFIED;
        const bool hasAlpha = extra != EXTRASAMPLE_UNSPECIFIED;
        readTiffChannels(file, *sample, colours + (hasAlpha ? 1 : 0), image);
        changePixels(image, [&](const glm::vec4& read) {
            if (model == ColorModel::Inks) return 1.0F - read;
            const glm::vec4 pixel(colours == 1 ? glm::vec3(read.r) : glm::vec3(read), hasAlpha ? read[colours] : 1);
            return extra == EXTRASAMPLE_ASSOCALPHA && reading == ReadAs::Color ? unpremultiplied(pixel) : pixel;
        });
    } else {
        readTiffAsRgba(file, image);
    }
    flipRows(image);

    const bool profiled =
        reading == ReadAs::Color && format != Format::Rgba32F && applyProfile(image, model, file.profile(), path);
    if (!profiled && model == ColorModel::Inks) changePixels(image, colorOfInks);
    return upright(std::move(image), TIFFIsBigTIFF(file.get()) != 0 ? "" : bytes); // An EXIF block is a TIFF file.
}

#else

Image decodeTiff(std::string_view /*bytes*/, const std::string& path, ReadAs /*reading*/) {
    refusePicture(path, "this is a TIFF picture, and Lacquer was built without libtiff");
}

#endif

} // namespace lacquer::media
