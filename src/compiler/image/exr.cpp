// OpenEXR. Its colour is premultiplied, and an Image's is straight.

#include "image/codecs.hpp"
#include "image/color.hpp"
#include "image/exr_layers.hpp"

#include <lacquer/diagnostic.hpp>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>
#include <glm/glm.hpp>

#include <algorithm>
#include <bit>

namespace lacquer {
namespace {

/// Every file that Lacquer writes says in this attribute whether its colour is "premultiplied" or "straight".
constexpr const char* alphaAttribute = "lacquerAlpha";

/// Premultiplying rounds, and drops the colour under zero alpha. These hold the straight values that dividing would not
/// give back, and 0 elsewhere. A file that needs none does not have them.
ExrChannels exactChannels() { return {"lacquerExact.R", "lacquerExact.G", "lacquerExact.B", ""}; }

ExrChannels rgbaChannels() { return {"R", "G", "B", "A"}; }

glm::bvec4 sameBits(const glm::vec4& a, const glm::vec4& b) {
    // glm's floatBitsToUint reads through a cast pointer, which optimisers may reorder.
    return glm::equal(std::bit_cast<glm::uvec4>(a), std::bit_cast<glm::uvec4>(b));
}

class MemoryStream final : public Imf::IStream {
public:
    MemoryStream(std::string_view bytes, const std::string& path) : IStream(path.c_str()), bytes_(bytes) {}

    bool read(char* into, int count) override {
        const auto wanted = static_cast<std::size_t>(count);
        if (at_ > bytes_.size() || wanted > bytes_.size() - at_) throw Iex::InputExc("It is cut short.");
        at_ += bytes_.copy(into, wanted, at_);
        return at_ < bytes_.size();
    }
    std::uint64_t tellg() override { return at_; }
    void seekg(std::uint64_t at) override { at_ = at; }

private:
    std::string_view bytes_;
    std::size_t at_ = 0;
};

glm::i64vec2 sizeOfWindow(const Imath::Box2i& box) {
    return {std::int64_t{box.max.x} - box.min.x + 1, std::int64_t{box.max.y} - box.min.y + 1};
}

Image allocateWindow(const Imath::Box2i& box, const std::string& path) {
    return allocatePicture(sizeOfWindow(box).x, sizeOfWindow(box).y, Format::Rgba32F, Space::Linear, path);
}

/// Reads the header of each part, and checks its size, since opening the file would already allocate by that.
std::vector<Imf::Header> readHeaders(MemoryStream& stream, const std::string& path) {
    constexpr std::size_t mostParts = 1024;
    int version = 0;
    stream.seekg(4);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    std::vector<Imf::Header> headers;
    do {
        Imf::Header header;
        header.readFrom(stream, version);
        if (header.readsNothing()) break;
        if (headers.size() == mostParts)
            refusePicture(path, "the EXR file has more than " + std::to_string(mostParts) + " parts");
        const glm::i64vec2 size = sizeOfWindow(header.dataWindow());
        checkPictureSize(size.x, size.y, path);
        headers.push_back(std::move(header));
    } while (Imf::isMultiPart(version));
    if (headers.empty()) throw Iex::InputExc("It has no header.");
    return headers;
}

/// Lacquer once wrote straight alpha, and no `alphaAttribute`. Those files have the barest header, and are compressed
/// at zlib's level 1, where OpenEXR's own choice is 4 or 6. `offsets` is where the file's table of blocks starts.
bool isEarlyLacquerFile(const Imf::Header& header, std::string_view bytes, std::size_t offsets) {
    const Imath::Box2i& box = header.dataWindow();
    if (box != header.displayWindow() || box.min != Imath::V2i(0, 0)) return false;
    Imf::Header bare(box.max.x + 1, box.max.y + 1);
    for (const std::string& name : rgbaChannels()) bare.channels().insert(name, Imf::Channel(Imf::FLOAT));
    for (auto attribute = header.begin(); attribute != header.end(); ++attribute)
        if (bare.find(attribute.name()) == bare.end()) return false;
    if (!(header.channels() == bare.channels()) || header.compression() != Imf::ZIP_COMPRESSION) return false;

    constexpr std::size_t blockRows = 16;
    const auto width = static_cast<std::size_t>(box.max.x) + 1;
    const auto height = static_cast<std::size_t>(box.max.y) + 1;
    for (std::size_t row = 0; row < height; row += blockRows) {
        // A block has its first row, its size, and its bytes, which are left raw if they did not shrink.
        const std::size_t block = unsignedAt(bytes, offsets + row / blockRows * 8, 8);
        if (unsignedAt(bytes, block + 4, 4) < std::min(blockRows, height - row) * width * sizeof(glm::vec4))
            return unsignedAt(bytes, block + 8, 2, std::endian::big) == 0x7801;
    }
    return false;
}

/// Lays the channels over RGBA floats, which start at the top left of `box`.
void layOver(Imf::FrameBuffer& frame, const Image& image, const Imath::Box2i& box, const ExrChannels& names) {
    for (std::size_t channel = 0; channel < names.size(); ++channel)
        if (!names[channel].empty())
            frame.insert(names[channel], Imf::Slice::Make(Imf::FLOAT, &image.bytes[channel * sizeof(float)], box,
                                                          sizeof(glm::vec4), 0, 1, 1, channel == 3 ? 1 : 0));
}

/// The pixels of the data window that lie in the display window. The rest is black, and transparent if the file has
/// the channel `alpha`.
Image inDisplayWindow(Image data, const Imf::Header& header, const std::string& alpha, const std::string& path) {
    const Imath::Box2i& stored = header.dataWindow();
    const Imath::Box2i& shown = header.displayWindow();
    if (stored == shown) return data;
    const glm::vec4 outside(0, 0, 0, header.channels().findChannel(alpha) != nullptr ? 0 : 1);
    Image image = allocateWindow(shown, path);
    for (int y = 0; y < image.size.height; ++y)
        for (int x = 0; x < image.size.width; ++x) {
            const Imath::V2i place(shown.min.x + x, shown.max.y - y);
            image.set(x, y,
                      stored.intersects(place) ? data.at(place.x - stored.min.x, stored.max.y - place.y) : outside);
        }
    return image;
}

/// The stored numbers.
Image readChannels(Imf::InputPart& part, const ExrChannels& names, const std::string& path) {
    const Imath::Box2i& box = part.header().dataWindow();
    Image image = allocateWindow(box, path);
    Imf::FrameBuffer frame;
    layOver(frame, image, box, names);
    part.setFrameBuffer(frame);
    part.readPixels(box.min.y, box.max.y);
    flipRows(image);
    if (names[1].empty())
        changePixels(image, [&](const glm::vec4& c) { return glm::vec4(c.r, c.r, c.r, names[3].empty() ? 1 : c.a); });
    return inDisplayWindow(std::move(image), part.header(), names[3], path);
}

/// The red, green and blue that OpenEXR makes of the first part's luminance and chroma.
Image readLuminanceAndChroma(const PictureFile& file) {
    MemoryStream stream(file.bytes, file.path);
    Imf::RgbaInputFile input(stream, 0);
    const Imath::Box2i& box = input.dataWindow();
    Image image = allocateWindow(box, file.path);
    std::vector<Imf::Rgba> row(static_cast<std::size_t>(image.size.width));
    input.setFrameBuffer(row.data() - box.min.x, 1, 0);
    for (int y = image.size.height - 1; y >= 0; --y) {
        input.readPixels(box.max.y - y);
        for (int x = 0; const Imf::Rgba& c : row) image.set(x++, y, glm::vec4(c.r, c.g, c.b, c.a));
    }
    return inDisplayWindow(std::move(image), input.header(), "A", file.path);
}

void unpremultiply(Image& image, Imf::InputPart& part, const std::string& path) {
    if (part.header().channels().findChannel(exactChannels()[0]) == nullptr)
        return changePixels(image, unpremultiplied);
    const Image exact = readChannels(part, exactChannels(), path);
    for (int y = 0; y < image.size.height; ++y)
        for (int x = 0; x < image.size.width; ++x) {
            const glm::vec4 stored = image.at(x, y);
            const glm::vec4 kept(glm::vec3(exact.at(x, y)), stored.a);
            // Another program may have changed the picture since, and left these channels alone.
            image.set(x, y, glm::mix(unpremultiplied(stored), kept, sameBits(premultiplied(kept), stored)));
        }
}

Primaries primariesOf(const Imf::Header& header) {
    if (!Imf::hasChromaticities(header)) return srgbPrimaries;
    const Imf::Chromaticities& given = Imf::chromaticities(header);
    const auto point = [](const Imath::V2f& xy) { return Chromaticity{xy.x, xy.y}; };
    return {point(given.red), point(given.green), point(given.blue), point(given.white)};
}

Image readExr(const PictureFile& file) {
    MemoryStream stream(file.bytes, file.path);
    const std::vector<Imf::Header> headers = readHeaders(stream, file.path);
    const std::size_t offsets = stream.tellg();
    stream.seekg(0);
    Imf::MultiPartInputFile parts(stream, 0);
    const ExrLayer layer = chooseExrLayer(headers, file.path);
    const Imf::Header& header = headers[layer.part];
    Imf::InputPart part(parts, static_cast<int>(layer.part));
    Image image = layer.channels == luminanceAndChroma() ? readLuminanceAndChroma(file)
                                                         : readChannels(part, layer.channels, file.path);

    const bool color = file.reading == ReadAs::Color || file.reading == ReadAs::Premultiplied;
    const bool early = file.reading == ReadAs::Color && isEarlyLacquerFile(header, file.bytes, offsets);
    const auto* const mark = header.findTypedAttribute<Imf::StringAttribute>(alphaAttribute);
    if (mark != nullptr ? mark->value() == "premultiplied" : color && !early) unpremultiply(image, part, file.path);
    if (color) applyEncoding(image, {.primaries = primariesOf(header)}, file.path);
    return image;
}

/// What `exactChannels` must hold for a pixel.
glm::vec4 lostByPremultiplying(const glm::vec4& straight) {
    return glm::mix(straight, glm::vec4(0), sameBits(unpremultiplied(premultiplied(straight)), straight));
}

bool losesByPremultiplying(const Image& image) {
    for (int y = 0; y < image.size.height; ++y)
        for (int x = 0; x < image.size.width; ++x)
            if (!glm::all(sameBits(lostByPremultiplying(image.at(x, y)), glm::vec4(0)))) return true;
    return false;
}

} // namespace

Image decodeExr(const PictureFile& file) {
    try {
        return readExr(file);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        refusePicture(file.path, std::string("the EXR file is damaged: ") + error.what());
    }
}

std::string encodeExr(const Image& image, const std::string& /*path*/) {
    const auto [width, height] = image.size;
    const bool color = image.space != Space::Data;
    const ExrChannels exactNames = color && losesByPremultiplying(image) ? exactChannels() : ExrChannels{};
    Imf::Header header(width, height);
    for (const ExrChannels& names : {rgbaChannels(), exactNames})
        for (const std::string& name : names)
            if (!name.empty()) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    header.insert(alphaAttribute, Imf::StringAttribute(color ? "premultiplied" : "straight"));
    header.zipCompressionLevel() = 1;

    Image row = Image::blank({width, 1}, Format::Rgba32F, image.space);
    Image exactRow = row;
    Imf::StdOSStream stream;
    { // The file is whole once it is closed.
        Imf::OutputFile file(stream, header, 0);
        for (int line = 0; line < height; ++line) {
            for (int x = 0; x < width; ++x) {
                const glm::vec4 pixel = image.at(x, height - 1 - line);
                row.set(x, 0, color ? premultiplied(pixel) : pixel);
                if (!exactNames[0].empty()) exactRow.set(x, 0, lostByPremultiplying(pixel));
            }
            const Imath::Box2i box({0, line}, {width - 1, line});
            Imf::FrameBuffer frame;
            layOver(frame, row, box, rgbaChannels());
            layOver(frame, exactRow, box, exactNames);
            file.setFrameBuffer(frame);
            file.writePixels(1);
        }
    }
    return stream.str();
}

} // namespace lacquer
