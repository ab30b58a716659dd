#include "image/codecs.hpp"
#include "image/color.hpp"

#include <lacquer/diagnostic.hpp>

#include <algorithm>
#include <csetjmp>
#include <cstdio> // jpeglib.h needs it first.
#include <cstdlib>
#include <memory>

#include <jpeglib.h>

#include <jerror.h>

namespace lacquer {
namespace {

/// Owns libjpeg's state for reading or writing one file.
template <class State>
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
    ~Jpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

    /// Throws Error if libjpeg gives up. It leaves by longjmp, so `calls` must make nothing that has a destructor.
    template <class Calls>
    void run(const Calls& calls) {
        if (setjmp(escape_) == 0) return calls();
        char message[JMSG_LENGTH_MAX] = "it is cut short";
        if (errors_.msg_code != JWRN_JPEG_EOF) errors_.format_message(reinterpret_cast<j_common_ptr>(&state), message);
        if (!state.is_decompressor) throw Error(Error::Cause::System, std::string("cannot write: ") + message, {path_});
        refusePicture(path_, std::string("the JPEG file is damaged: ") + message);
    }

    State state{};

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

/// Gathers what libjpeg writes.
struct JpegBytes : jpeg_destination_mgr {
    std::string bytes = std::string(std::size_t{1} << 16, '\0');

    JpegBytes() : jpeg_destination_mgr{} {
        init_destination = term_destination = [](j_compress_ptr) {};
        empty_output_buffer = [](j_compress_ptr state) -> boolean {
            auto& self = *static_cast<JpegBytes*>(state->dest);
            self.bytes.resize(2 * self.bytes.size());
            self.offerFrom(self.bytes.size() / 2);
            return TRUE;
        };
        offerFrom(0);
    }
    void offerFrom(std::size_t used) {
        next_output_byte = reinterpret_cast<JOCTET*>(&bytes[used]);
        free_in_buffer = bytes.size() - used;
    }
};

/// Empty if the file has none.
std::string profileOf(Jpeg<jpeg_decompress_struct>& jpeg) {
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
    Jpeg<jpeg_decompress_struct> jpeg(file.path);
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

std::string encodeJpeg(const Image& image, const std::string& path) {
    constexpr int quality = 92;
    Image flat = image;
    flatten(flat);
    JpegBytes written;
    Jpeg<jpeg_compress_struct> jpeg(path);
    jpeg_compress_struct& state = jpeg.state;
    jpeg.run([&] {
        jpeg_CreateCompress(&state, JPEG_LIB_VERSION, sizeof state);
        state.dest = &written;
        state.image_width = static_cast<JDIMENSION>(image.size.width);
        state.image_height = static_cast<JDIMENSION>(image.size.height);
        state.input_components = 4;
        state.in_color_space = JCS_EXT_RGBA;
        jpeg_set_defaults(&state);
        jpeg_set_quality(&state, quality, TRUE);
        // Colour keeps its full resolution, or fringes and halftones would smear.
        state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&state, TRUE);
        for (std::size_t y = state.image_height; y-- > 0;) {
            auto* row = reinterpret_cast<JSAMPLE*>(&flat.bytes[y * rowBytes(flat)]);
            jpeg_write_scanlines(&state, &row, 1);
        }
        jpeg_finish_compress(&state);
    });
    written.bytes.resize(written.bytes.size() - written.free_in_buffer);
    return std::move(written.bytes);
}

} // namespace lacquer
