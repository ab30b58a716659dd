// Files that other programs wrote are read in tests/kits/regress/pictures_test.py.

#include "support/scratch.hpp"

#include <lacquer/diagnostic.hpp>
#include <lacquer/image.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace lacquer {
namespace {

Image noise(Format format, Space space) {
    Image image = Image::blank({13, 7}, format, space);
    std::mt19937 random(1);
    std::uniform_real_distribution<float> number(-0.5F, 2);
    for (int y = 0; y < 7; ++y)
        for (int x = 0; x < 13; ++x) image.set(x, y, {number(random), number(random), number(random), number(random)});
    return image;
}

TEST(Image, WholeNumbersRoundAndClampAndLoseNan) {
    Image image = Image::blank({2, 2}, Format::Rgba8, Space::Srgb);
    image.set(1, 0, {0.5F, -1, 7, NAN});
    EXPECT_EQ(image.bytes[4], std::byte{128});
    EXPECT_EQ(image.at(1, 0), glm::vec4(128 / 255.F, 0, 1, 0));
    EXPECT_EQ(image.at(0, 1), glm::vec4(0));
}

TEST(Image, ConversionCurvesColourAlone) {
    Image image = Image::blank({1, 1}, Format::Rgba8, Space::Srgb);
    image.set(0, 0, glm::vec4(0.6F));
    const glm::vec4 linear = image.converted(Format::Rgba32F, Space::Linear).at(0, 0);
    EXPECT_NEAR(linear.r, 0.318547, 1e-6);
    EXPECT_FLOAT_EQ(linear.a, 0.6F);
    image.space = Space::Data;
    EXPECT_FLOAT_EQ(image.converted(Format::Rgba32F, Space::Linear).at(0, 0).r, 0.6F);
}

TEST(Image, SixteenBitsSurviveLinearFloats) {
    const Image image = noise(Format::Rgba16, Space::Srgb);
    EXPECT_TRUE(image.converted(Format::Rgba32F, Space::Linear).converted(Format::Rgba16, Space::Srgb) == image);
}

TEST(Image, FilesGiveBackWhatWasSaved) {
    const testing::Scratch folder;
    Image hdr = noise(Format::Rgba32F, Space::Linear);
    hdr.set(3, 2, {NAN, INFINITY, 1e30F, 1e-30F});
    for (const auto& [name, image] : {std::pair{"八.png", noise(Format::Rgba8, Space::Srgb)},
                                      {"deep.PNG", noise(Format::Rgba16, Space::Srgb)},
                                      {"new folder/light.exr", hdr}}) {
        saveImage(image, folder.path(name));
        EXPECT_TRUE(loadImage(folder.path(name)) == image) << name;
    }
}

TEST(Image, SavingConvertsToTheFilesSpace) {
    Image image = Image::blank({1, 1}, Format::Rgba32F, Space::Linear);
    image.set(0, 0, {0.5F, 0, 4, 0.2F});
    EXPECT_EQ(decodeImage(encodeImage(image, "a.png"), "a.png").at(0, 0), glm::vec4(188, 0, 255, 51) / 255.F);
}

TEST(Image, WhatCannotBeSavedLeavesTheOldFile) {
    const testing::Scratch folder;
    const std::string path = folder.write("old.png", "old");
    EXPECT_THROW(saveImage({}, path), Error);
    EXPECT_THROW(saveImage(noise(Format::Rgba8, Space::Srgb), folder.path("a.gif")), Error);
    EXPECT_EQ(DiskFileSystem().read(path, 9), "old");
}

} // namespace
} // namespace lacquer
