// The limit on how deeply `use` steps nest.

#include "rig.hpp"

#include <support/scratch.hpp>

namespace lacquer::testing {
namespace {

using UseDepth = Rig;
RUN_IN_EVERY_MODE(UseDepth);

TEST_P(UseDepth, IsLimitedAlsoWhereTheInnerFilesComeFromTheCache) {
    const Scratch folder;
    const auto nested = [](int depth) { return "nested" + std::to_string(depth) + ".json"; };
    folder.write(nested(0), R"({"steps": [{"clear": [1, 0, 0, 1]}]})");
    for (int depth = 1; depth <= 17; ++depth)
        folder.write(nested(depth), with(R"({"steps": [{"use": "$1"}]})", {nested(depth - 1)}));
    for (const int depth : {8, 16}) {
        restart({.cacheFolder = folder.path("cache")});
        view->chain().add(folder.path(nested(depth)));
        EXPECT_PICTURE(frame(), red) << depth;
        restart({.cacheFolder = folder.path("cache")});
        EXPECT_REFUSED(view->chain().add(folder.path(nested(17))), "nested deeper than 16") << depth;
    }
}

} // namespace
} // namespace lacquer::testing
