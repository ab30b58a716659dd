// EXR files against OpenEXR's own reading and writing of their channels.

#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>
#include <lacquer/image.hpp>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <glm/glm.hpp>
#include <gtest/gtest.h>

#include <cmath>
#include <map>

namespace lacquer {
namespace {

using glm::vec4;
using Channels = std::map<std::string, float>;

/// Each channel has one value everywhere, to which `slope` times the pixel's place in the data window is added.
struct Part {
    Channels channels;
    Imf::Header header{16, 2};
    float slope = 0;
};

std::string exrOf(const std::vector<Part>& parts) {
    std::vector<Imf::Header> headers;
    for (const Part& part : parts) {
        Imf::Header& header = headers.emplace_back(part.header);
        for (const auto& [name, value] : part.channels) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        header.setName(std::to_string(headers.size()));
        header.setType(Imf::SCANLINEIMAGE);
    }
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        for (int index = 0; const Part& part : parts) {
            const Imath::Box2i box = part.header.dataWindow();
            std::map<std::string, std::vector<float>> planes;
            Imf::FrameBuffer frame;
            for (const auto& [name, value] : part.channels) {
                for (int at = 0; at < (box.size().x + 1) * (box.size().y + 1); ++at)
                    planes[name].push_back(value + part.slope * static_cast<float>(at));
                frame.insert(name, Imf::Slice::Make(Imf::FLOAT, planes[name].data(), box));
            }
            Imf::OutputPart output(file, index++);
            output.setFrameBuffer(frame);
            output.writePixels(box.size().y + 1);
        }
    }
    return stream.str();
}

vec4 firstPixel(const std::vector<Part>& parts, ReadAs reading = ReadAs::Color) {
    return decodeImage(exrOf(parts), "a.exr", reading).at(0, 0);
}

/// What the file that holds one pixel has in its channels.
Channels storedFor(const vec4& pixel, Space space = Space::Linear) {
    Image image = Image::blank({1, 1}, Format::Rgba32F, space);
    image.set(0, 0, pixel);
    Imf::StdISStream stream;
    stream.str(encodeImage(image, "a.exr"));
    Imf::InputFile file(stream);
    Channels stored;
    Imf::FrameBuffer frame;
    for (auto channel = file.header().channels().begin(); channel != file.header().channels().end(); ++channel)
        frame.insert(channel.name(), Imf::Slice::Make(Imf::FLOAT, &stored[channel.name()], file.header().dataWindow()));
    file.setFrameBuffer(frame);
    file.readPixels(0);
    return stored;
}

Channels layer(const std::string& prefix, float red, Channels others = {}) {
    others.insert({{prefix + "R", red}, {prefix + "G", 0.5F}, {prefix + "B", 0}});
    return others;
}

Part withPrimaries(const glm::vec3& color, const Imf::Chromaticities& primaries) {
    Part part{{{"R", color.r}, {"G", color.g}, {"B", color.b}}};
    Imf::addChromaticities(part.header, primaries);
    return part;
}

Imf::Chromaticities acesCg() { return {{0.713F, 0.293F}, {0.165F, 0.830F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}}; }

TEST(Exr, ColourIsDividedByAlphaWhenRead) {
    EXPECT_EQ(firstPixel({{layer("", INFINITY, {{"A", 0.25F}})}}), vec4(INFINITY, 2, 0, 0.25F));
    EXPECT_EQ(firstPixel({{{{"Y", 0.125F}, {"A", 0.5F}}}}), vec4(0.25F, 0.25F, 0.25F, 0.5F));
    EXPECT_EQ(firstPixel({{layer("", 3, {{"A", 0}})}}), vec4(3, 0.5F, 0, 0));
}

TEST(Exr, ColourIsMultipliedByAlphaWhenWritten) {
    EXPECT_EQ(storedFor({INFINITY, 2, 0, 0.25F}), layer("", INFINITY, {{"A", 0.25F}}));
    Channels hidden = storedFor({INFINITY, 2, 1, 0});
    EXPECT_EQ(vec4(hidden["R"], hidden["G"], hidden["B"], hidden["A"]), vec4(0));
}

TEST(Exr, DataKeepsItsNumbers) {
    EXPECT_EQ(storedFor({3, 0.5F, 0, 0.25F}, Space::Data), layer("", 3, {{"A", 0.25F}}));
    Part part = withPrimaries({3, 0.5F, 0}, acesCg());
    part.channels["A"] = 0.25F;
    EXPECT_EQ(firstPixel({part}, ReadAs::Data), vec4(3, 0.5F, 0, 0.25F));
}

TEST(Exr, WhatWasSavedComesBackAsColourOrAsData) {
    for (const Space space : {Space::Linear, Space::Data}) {
        Image image = Image::blank({256, 1}, Format::Rgba32F, space);
        for (int x = 0; x < 256; ++x) image.set(x, 0, {0.1F, 0.7F, INFINITY, x / 255.0});
        for (const ReadAs reading : {ReadAs::Color, ReadAs::Data})
            EXPECT_EQ(decodeImage(encodeImage(image, "a.exr"), "a.exr", reading).bytes, image.bytes);
    }
}

TEST(Exr, AnotherProgramsEditOutweighsTheExactChannels) {
    Part edited{storedFor({3, 2, 1, 0})};
    edited.channels["R"] = 7;
    EXPECT_EQ(firstPixel({edited}), vec4(7, 2, 1, 0));
}

TEST(Exr, EarlyLacquerFilesAreStraight) {
    // Lacquer wrote this from the sRGB colour (255, 188, 0, 51).
    const vec4 pixel = loadImage("tests/compiler/image/straight.exr").at(0, 0);
    EXPECT_LT(glm::distance(pixel, vec4(1, 0.502886F, 0, 0.2F)), 1e-3);

    // The same header, with the mark of zlib's usual level, is another program's.
    std::string other = DiskFileSystem().read("tests/compiler/image/straight.exr", 1000).value_or("");
    other.replace(other.find("\x78\x01"), 2, "\x78\x9C");
    EXPECT_NEAR(decodeImage(other, "a.exr").at(0, 0).r, 5, 1e-3);
}

TEST(Exr, TheFrameIsTheDisplayWindow) {
    // The data sticks out at the left and at the top, and stops short of the right and the bottom.
    const Imf::Header header(Imath::Box2i({10, -5}, {13, -3}), Imath::Box2i({9, -6}, {11, -4}));
    const Image image = decodeImage(exrOf({{{{"Y", 0}}, header, 1}}), "a.exr");
    ASSERT_EQ(image.size, (Extent{4, 3}));
    const float topFirst[3][4] = {{4, 5, 0, 0}, {7, 8, 0, 0}, {0, 0, 0, 0}};
    for (int y = 0; y < 3; ++y)
        for (int x = 0; x < 4; ++x) EXPECT_EQ(image.at(x, y), vec4(glm::vec3(topFirst[2 - y][x]), 1)) << x << ", " << y;
    EXPECT_EQ(firstPixel({{layer("", 1, {{"A", 1}}), header}}), vec4(0));
    const Imf::Header vast(Imath::Box2i({0, 0}, {99999, 99999}), Imath::Box2i({0, 0}, {1, 1}));
    EXPECT_THROW(firstPixel({{layer("", 1), vast}}), Error);
}

TEST(Exr, PrimariesBecomeThoseOfSrgb) {
    const auto expectBecomes = [](const Part& part, const glm::vec3& expected) {
        EXPECT_LT(glm::distance(glm::vec3(firstPixel({part})), expected), 3e-4) << expected.r;
    };
    // The matrices of ITU-R BT.2407, of ACES, and of IEC 61966-2-1.
    const Imf::Chromaticities rec2020({0.708F, 0.292F}, {0.170F, 0.797F}, {0.131F, 0.046F}, {0.3127F, 0.3290F});
    expectBecomes(withPrimaries({1, 0, 0}, rec2020), {1.6605F, -0.1246F, -0.0182F});
    expectBecomes(withPrimaries({0, 1, 0}, acesCg()), {-0.62179F, 1.14080F, -0.12897F});
    expectBecomes(withPrimaries({0.9505F, 1, 1.089F}, {{1, 0}, {0, 1}, {0, 0}, {1 / 3.0F, 1 / 3.0F}}), glm::vec3(1));
    EXPECT_EQ(firstPixel({withPrimaries({0.3F, 0, 7}, {})}), vec4(0.3F, 0, 7, 1));
    EXPECT_GT(firstPixel({withPrimaries(glm::vec3(INFINITY), acesCg())}).g, 1e30F);
    EXPECT_THROW(firstPixel({withPrimaries({1, 1, 1}, {{0, 0}, {0, 0}, {0, 0}, {0, 0}})}), Error);
}

TEST(Exr, LuminanceAndChromaBecomeRedGreenAndBlue) {
    // Orange above translucent blue, in the right half of the frame.
    const Imf::Header header(Imath::Box2i({0, 0}, {7, 63}), Imath::Box2i({4, 0}, {7, 63}));
    Imf::StdOSStream stream;
    {
        Imf::RgbaOutputFile file(stream, header, Imf::WRITE_YCA);
        for (int line = 0; line < 64; ++line) {
            const Imf::Rgba color = line < 32 ? Imf::Rgba(2, 1, 0.25F) : Imf::Rgba(0.125F, 0.25F, 0.5F, 0.5F);
            file.setFrameBuffer(&color, 0, 0);
            file.writePixels(1);
        }
    }
    const Image image = decodeImage(stream.str(), "a.exr");
    ASSERT_EQ(image.size, (Extent{8, 64}));
    EXPECT_LT(glm::distance(image.at(5, 60), vec4(2, 1, 0.25F, 1)), 0.03);
    EXPECT_LT(glm::distance(image.at(5, 3), vec4(0.25F, 0.5F, 1, 0.5F)), 0.03);
    EXPECT_EQ(image.at(3, 60), vec4(0));
}

TEST(Exr, TheFinishedLayerIsThePicture) {
    const Channels passes = layer("ViewLayer.Albedo.", 9, {{"ViewLayer.Depth.Z", 9}});
    const Channels blender =
        layer("ViewLayer.Combined.", 1, layer("ViewLayer.Albedo.", 9, {{"ViewLayer.Combined.A", 0.5F}}));
    EXPECT_EQ(firstPixel({{blender}}), vec4(2, 1, 0, 0.5F));
    EXPECT_EQ(firstPixel({{layer("Composite.Combined.", 3, blender)}}).r, 3);
    EXPECT_EQ(firstPixel({{layer("", 4, blender)}}).r, 4);
    EXPECT_EQ(firstPixel({{passes}}).r, 9);
    EXPECT_EQ(firstPixel({{{{"rgba.red", 5}, {"rgba.green", 6}, {"rgba.blue", 7}}}}), vec4(5, 6, 7, 1));
    EXPECT_EQ(firstPixel({{passes}, {layer("beauty.", 8)}}).r, 8);
    EXPECT_EQ(firstPixel({{{{"Z", 9}}}, {layer("", 2)}}).r, 2);
    EXPECT_THROW(firstPixel({{layer("diffuse.", 1, layer("specular.", 2))}}), Error);
}

} // namespace
} // namespace lacquer
