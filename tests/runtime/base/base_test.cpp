#include "support/scratch.hpp"

#include <lacquer/diagnostic.hpp>
#include <lacquer/types.hpp>

#include <gtest/gtest.h>

namespace lacquer {
namespace {

TEST(Viewport, NeighboursMeetAtEverySize) {
    for (int side = 1; side < 200; ++side) {
        const Rect left = Viewport{0, 0, 0.33, 1}.pixels({side, 1});
        const Rect right = Viewport{0.33, 0, 0.67, 1}.pixels({side, 1});
        EXPECT_EQ(left.width, right.x);
        EXPECT_EQ(right.x + right.width, side);
    }
}

TEST(Suggestion, NamesOnlyANearMiss) {
    const std::vector<std::string> known{"glow", "target", "a"};
    EXPECT_EQ(suggestion("glwo", known), "; did you mean 'glow'?");
    EXPECT_EQ(suggestion("Taget", known), "; did you mean 'target'?");
    EXPECT_EQ(suggestion("zebra", known), "");
    EXPECT_EQ(suggestion("b", known), "");
}

TEST(Files, TextLosesItsMarkAndCarriageReturns) {
    EXPECT_EQ(normalizeText("\xEF\xBB\xBFx\r\ny\rz\r", "f"), "x\ny\nz\n");
    EXPECT_THROW((void)normalizeText(std::string("\xFF\xFEx\0", 4), "f"), Error);
}

TEST(Files, WritingReplacesTheFileAndLeavesNothingElse) {
    const testing::Scratch scratch;
    scratch.write("新 folder/a.txt", "old");
    const std::string path = scratch.write("新 folder/a.txt", "new");
    EXPECT_EQ(DiskFileSystem().read(path, 3), "new");
    EXPECT_THROW((void)DiskFileSystem().read(path, 2), Error);
    EXPECT_THROW(writeFile(path + "/below", "x"), Error);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(pathFromUtf8(scratch.path("新 folder"))), {}), 1);
}

} // namespace
} // namespace lacquer
