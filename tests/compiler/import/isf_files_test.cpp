// The file system on which ISF files read as compositors.

#include "support/scratch.hpp"

#include <lacquer/import.hpp>
#include <lacquer/types.hpp>

#include <gtest/gtest.h>

#include <utility>

namespace lacquer {
namespace {

TEST(IsfFiles, AStampChangesWithEachFileThatTheEffectNeedsAndNotOtherwise) {
    const testing::Scratch scratch;
    const std::string path =
        scratch.write("fx.fs", "/*{}*/\n#include \"ink.glsl\"\nvoid main() { gl_FragColor = ink; }");
    const std::shared_ptr<FileSystem> files = diskWithIsfFiles();
    const auto shader = [&] { return files->read(path + "_files/fx.frag", limits::textFileBytes).value(); };

    std::uint64_t stamp = files->stamp(path);
    const auto changed = [&] { return std::exchange(stamp, files->stamp(path)) != files->stamp(path); };
    EXPECT_NE(shader().find("cannot find ink.glsl"), std::string::npos);
    EXPECT_FALSE(changed());

    for (const std::string ink : {"vec4 ink = vec4(1);", "vec4 ink = vec4(0.25);"}) {
        scratch.write("ink.glsl", ink);
        EXPECT_TRUE(changed());
        EXPECT_NE(shader().find(ink), std::string::npos);
        EXPECT_FALSE(changed());
    }
    scratch.write("other.glsl", "");
    EXPECT_FALSE(changed());
    scratch.write("fx.vert", "void main() { isf_vertShaderInit(); }");
    EXPECT_TRUE(changed());
}

} // namespace
} // namespace lacquer
