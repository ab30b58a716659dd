// The mean that a `copy` takes when it shrinks a picture to one pixel.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using CopyMeans = Rig;
RUN_IN_EVERY_MODE(CopyMeans);

TEST_P(CopyMeans, CoverTheWholeSourceInATinyRectOfALargeTarget) {
    shader("corner.frag", "color = texelFetch(source, ivec2(0), 0);");
    add(R"({"targets": {"s": {"size": [512, 512]}, "t": {"size": [512, 512]}}, "steps": [
        {"shader": "uv.frag", "target": "s"}, {"copy": "s", "target": "t", "rect": [0, 0, "1 / 512", "1 / 512"]},
        {"shader": "corner.frag"}]})");
    // It may take as few as 128 evenly spaced texels along a side.
    EXPECT_PICTURE(frame(), {0.5, 0.5, 0, 1}, 0.5F / 128);
}

TEST_P(CopyMeans, AreWeightedInsideAUseWhateverTheFormatOfItsDataSource) {
    shader("halves.frag", "color = uv.x < 0.5 ? vec4(1, 0, 0, 0) : vec4(0, 1, 0, 1);");
    const std::string shrink = save(R"({"targets": {"s": {"size": [1, 1]}},
        "steps": [{"copy": "input", "target": "s"}, {"shader": "copy.frag"}]})");
    for (const char* format : {"rgba16f", "rgba32f"}) {
        only(with(R"({"targets": {"t": {"space": "data", "format": "$1"}},
            "steps": [{"shader": "halves.frag", "target": "t"}, {"use": "$2"}]})",
                  {format, shrink}));
        EXPECT_PICTURE(frame(), {0, 1, 0, 0.5}) << format; // The used compositor's `input` is not `data`.
    }
}

} // namespace
} // namespace lacquer::testing
