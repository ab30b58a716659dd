#include "support/scratch.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/diagnostic.hpp>

#include <gtest/gtest.h>

namespace lacquer {
namespace {

class Writing : public ::testing::Test {
protected:
    /// Every file with its bytes, and every folder with none.
    [[nodiscard]] FileContents everything() const {
        FileContents found;
        const std::filesystem::path top = pathFromUtf8(scratch.path(""));
        for (const auto& entry : std::filesystem::recursive_directory_iterator(top))
            found[pathToUtf8(entry.path().lexically_relative(top))] =
                entry.is_directory() ? "" : DiskFileSystem().read(pathToUtf8(entry.path()), 100).value_or("");
        return found;
    }

    testing::Scratch scratch;
};

TEST_F(Writing, AFileIsReplacedAndNothingElseIsLeft) {
    scratch.write("新 folder/a.txt", "old");
    const std::string path = scratch.write("新 folder/a.txt", "new");
    EXPECT_THROW((void)DiskFileSystem().read(path, 2), Error);
    EXPECT_THROW(writeFile(path + "/below", "x"), Error);
    EXPECT_EQ(everything(), (FileContents{{"新 folder", ""}, {"新 folder/a.txt", "new"}}));
}

TEST_F(Writing, AWriteProtectedFileStays) {
    const std::string path = scratch.write("a.txt", "old");
    std::filesystem::permissions(pathFromUtf8(path), std::filesystem::perms::owner_read);
    EXPECT_THROW(writeFile(path, "new"), Error);
    EXPECT_THROW(writeFile(scratch.path("absent/../a.txt"), "new"), Error);
    EXPECT_EQ(everything(), (FileContents{{"a.txt", "old"}}));
    std::filesystem::permissions(pathFromUtf8(path), std::filesystem::perms::owner_all);
}

TEST_F(Writing, SeveralFilesAreAllWrittenOrNone) {
    const std::string old = scratch.write("a.txt", "old");
    const FileContents before = everything();
    EXPECT_THROW(writeFiles({{old, "new"}, {scratch.path("0/1/b.txt"), "b"}, {old + "/below", "x"}}), Error);
    EXPECT_EQ(everything(), before);
    writeFiles({{old, "new"}, {scratch.path("b/c.txt"), "c"}});
    EXPECT_EQ(everything(), (FileContents{{"a.txt", "new"}, {"b", ""}, {"b/c.txt", "c"}}));
}

TEST_F(Writing, AFailureAfterSomeFilesAreInPlacePutsTheOldOnesBack) {
    const std::string old = scratch.write("a.txt", "old");
    // No file system takes so long a name, but that shows only when the file is to get it.
    const std::string tooLong = scratch.path(std::string(300, 'z'));
    EXPECT_THROW(writeFiles({{old, "new"}, {scratch.path("b/c.txt"), "c"}, {tooLong, "z"}}), Error);
    EXPECT_EQ(everything(), (FileContents{{"a.txt", "old"}}));
}

TEST_F(Writing, InputsAreThoseReadWhileTheListLives) {
    const std::string early = scratch.write("early.txt", "1");
    const std::string late = scratch.write("late.txt", "2");
    (void)DiskFileSystem().read(early, 1);
    const InputFiles outer;
    {
        const InputFiles inner({early});
        (void)DiskFileSystem().read(late, 1);
        EXPECT_THROW(inner.requireSafeToWrite({early}), Error);
        EXPECT_THROW(inner.requireSafeToWrite({late}), Error);
    }
    EXPECT_NO_THROW(outer.requireSafeToWrite({early, scratch.path("new.txt")}));
    EXPECT_THROW(outer.requireSafeToWrite({early, scratch.path("./late.txt")}), Error);
}

} // namespace
} // namespace lacquer
