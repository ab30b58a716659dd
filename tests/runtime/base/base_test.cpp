#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>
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

} // namespace
} // namespace lacquer
