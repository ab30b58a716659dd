#include "image/codecs.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfXdr.h>

#include <array>

namespace lacquer {
namespace {

using ChannelNames = std::array<std::string, 4>;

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

/// Alone, since opening the file would already allocate by its sizes.
Imf::Header readHeader(MemoryStream& stream) {
    int version = 0;
    stream.seekg(4);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    Imf::Header header;
    header.readFrom(stream, version);
    stream.seekg(0);
    return header;
}

/// Red, green, blue and alpha; or grey, two empty names and alpha.
ChannelNames chooseChannels(const Imf::ChannelList& channels, const std::string& path) {
    const auto has = [&](const char* name) { return channels.findChannel(name) != nullptr; };
    if (has("R") || has("G") || has("B")) return {"R", "G", "B", "A"};
    if (has("Y") && !has("RY")) return {"Y", "", "", "A"};
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string> names;
    for (auto channel = channels.begin(); channel != channels.end() && names.size() <= mostNamed; ++channel)
        names.emplace_back(names.size() < mostNamed ? channel.name() : "and more");
    if (names.size() != 1) refusePicture(path, "the EXR file has no channels R, G and B, but " + join(names));
    return {names.front(), "", "", ""};
}

/// Lays the channels over RGBA floats, which start at the top left of `box`.
Imf::FrameBuffer frameOver(const std::byte* pixels, const Imath::Box2i& box, const ChannelNames& names) {
    Imf::FrameBuffer frame;
    for (std::size_t channel = 0; channel < names.size(); ++channel)
        if (!names[channel].empty())
            frame.insert(names[channel], Imf::Slice::Make(Imf::FLOAT, pixels + channel * sizeof(float), box,
                                                          sizeof(glm::vec4), 0, 1, 1, channel == 3 ? 1 : 0));
    return frame;
}

Image decode(MemoryStream& stream, const std::string& path) {
    const Imath::Box2i box = readHeader(stream).dataWindow();
    Image image = allocatePicture(std::int64_t{box.max.x} - box.min.x + 1, std::int64_t{box.max.y} - box.min.y + 1,
                                  Format::Rgba32F, Space::Linear, path);
    Imf::InputFile file(stream, 0);
    const ChannelNames names = chooseChannels(file.header().channels(), path);
    file.setFrameBuffer(frameOver(image.bytes.data(), box, names));
    file.readPixels(box.min.y, box.max.y);
    flipRows(image);
    if (!names[1].empty()) return image;
    for (int y = 0; y < image.size.height; ++y)
        for (int x = 0; x < image.size.width; ++x) {
            const glm::vec4 grey = image.at(x, y);
            image.set(x, y, {grey.r, grey.r, grey.r, names[3].empty() ? 1 : grey.a});
        }
    return image;
}

} // namespace

Image decodeExr(std::string_view bytes, const std::string& path) {
    try {
        MemoryStream stream(bytes, path);
        return decode(stream, path);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        refusePicture(path, std::string("the EXR file is damaged: ") + error.what());
    }
}

std::string encodeExr(const Image& image, const std::string& /*path*/) {
    const ChannelNames names{"R", "G", "B", "A"};
    Imf::Header header(image.size.width, image.size.height);
    for (const std::string& name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    header.zipCompressionLevel() = 1;
    Imf::StdOSStream stream;
    { // The file is whole once it is closed.
        Imf::OutputFile file(stream, header, 0);
        for (int line = 0; line < image.size.height; ++line) {
            const std::byte* row = &image.bytes[image.bytes.size() - (line + 1) * rowBytes(image)];
            file.setFrameBuffer(frameOver(row, {{0, line}, {image.size.width - 1, line}}, names));
            file.writePixels(1);
        }
    }
    return stream.str();
}

} // namespace lacquer
