#include "image/codecs.hpp"
#include "image/color.hpp"

#include <algorithm>
#include <csetjmp>
#include <cstdio> // jpeglib.h needs it first.
#include <cstdlib>
#include <memory>

#include <jpeglib.h>

#include <jerror.h>

namespace lacquer {
namespace {

/// Owns libjpeg's state for one file.
class Jpeg {
public:
    explicit Jpeg(const std::string& path) : path_(path) {
        state.err = jpeg_std_error(&errors_);
        state.client_data = this;
        errors_.error_exit = fail;
        errors_.emit_message = warn;
    }
    Jpeg(const Jpeg&) = delete;
    Jpeg& operator=(const Jpeg&) = delete;
    ~Jpeg() { jpeg_destroy_decompress(&state); }

    /// Throws Error if libjpeg gives up. It leaves by longjmp, so `calls` must make nothing that has a destructor.
    template <class Calls>
    void run(const Calls& calls) {
        if (setjmp(escape_) == 0) return calls();
        char message[JMSG_LENGTH_MAX] = "it is cut short";
        if (errors_.msg_code != JWRN_JPEG_EOF) errors_.format_message(reinterpret_cast<j_common_ptr>(&state), message);
        refusePicture(path_, std::string("the JPEG file is damaged: ") + message);
    }

    jpeg_decompress_struct state{};

private:
    static void fail(j_common_ptr common) { std::longjmp(static_cast<Jpeg*>(common->client_data)->escape_, 1); }

    /// After most warnings libjpeg makes pixels up. These few are quirks of cameras, and lose nothing.
    static void warn(j_common_ptr common, int level) {
        constexpr int harmless[] = {JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL};
        if (level < 0 && std::ranges::count(harmless, common->err->msg_code) == 0) fail(common);
    }

    const std::string& path_;
    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
};

/// For a file with no profile. The inks are stored inverted, as Adobe's programs write them.
glm::vec4 colorOfInks(const glm::vec4& inks) { return {glm::vec3(inks) * inks.a, 1}; }

/// Empty if the file has none.
std::string profileOf(Jpeg& jpeg) {
    JOCTET* bytes = nullptr;
    unsigned count = 0;
    jpeg.run([&] { jpeg_read_icc_profile(&jpeg.state, &bytes, &count); });
    const std::unique_ptr<JOCTET, void (*)(void*)> owner(bytes, std::free);
    return {bytes, bytes + count};
}

std::string_view exifOf(const jpeg_decompress_struct& state) {
    constexpr std::string_view label("Exif\0\0", 6);
    for (jpeg_saved_marker_ptr marker = state.marker_list; marker != nullptr; marker = marker->next)
        if (const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            data.starts_with(label))
            return data.substr(label.size());
    return {};
}

} // namespace

Image decodeJpeg(const PictureFile& file) {
    Jpeg jpeg(file.path);
    jpeg_decompress_struct& state = jpeg.state;
    jpeg.run([&] {
        jpeg_CreateDecompress(&state, JPEG_LIB_VERSION, sizeof state);
        jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(file.bytes.data()),
                     static_cast<unsigned long>(file.bytes.size()));
        jpeg_save_markers(&state, JPEG_APP0 + 1, 0xFFFF); // EXIF
        jpeg_save_markers(&state, JPEG_APP0 + 2, 0xFFFF); // The colour profile
        jpeg_read_header(&state, TRUE);
    });
    Image image = allocatePicture(state.image_width, state.image_height, Format::Rgba8, Space::Srgb, file.path);
    const bool inks = state.out_color_space == JCS_CMYK;
    if (!inks) state.out_color_space = JCS_EXT_RGBA;
    jpeg.run([&] {
        jpeg_start_decompress(&state);
        for (std::size_t y = state.output_height; y-- > 0;) {
            auto* row = reinterpret_cast<JSAMPLE*>(&image.bytes[y * rowBytes(image)]);
            jpeg_read_scanlines(&state, &row, 1);
        }
    });
    const ColorModel model = inks ? ColorModel::Inks : state.num_components == 1 ? ColorModel::Grey : ColorModel::Rgb;
    const std::string_view exif = exifOf(state);
    const bool color = file.reading == ReadAs::Color;
    if (!color || !applyProfile(image, model, profileOf(jpeg), file.path)) {
        if (inks)
            changePixels(image, colorOfInks);
        else if (color && exifSaysAdobeRgb(exif))
            applyEncoding(image, {.primaries = adobeRgbPrimaries, .toLight = powerCurve(563.0 / 256)}, file.path);
    }
    return upright(std::move(image), file.reading == ReadAs::Stored ? "" : exif);
}

} // namespace lacquer
