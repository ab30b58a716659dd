// Random edits of JSON text, against the same edits of its tree.

#include "viewer/particles/json_edit.hpp"

#include <lacquer/json.hpp>

#include <gtest/gtest.h>

#include <random>

namespace lacquer::viewer {
namespace {

Json treeOf(const std::string& text) {
    Diagnostics problems;
    Json tree = parseJson(text, "test.json", problems);
    EXPECT_TRUE(problems.empty()) << text;
    return tree;
}

/// Writes objects with spaces and numbered comments in every gap that JSON has.
struct Author {
    std::mt19937 dice;
    int comments = 0;

    std::string gap() {
        switch (dice() % 7) {
        case 0: return " /* note" + std::to_string(comments++) + "; \"}, */";
        case 1: return "// note" + std::to_string(comments++) + "; {\r\n\t";
        case 2: return "\r\n  ";
        case 3: return " ";
        default: return "";
        }
    }

    std::string value() {
        const std::array<const char*, 4> plain{"-1.5e3", "true", R"("a \" } // \\")", "[]"};
        return dice() % 3 == 0 ? "[" + gap() + "1" + gap() + "," + gap() + "{}" + gap() + "]" : plain[dice() % 4];
    }

    std::string object(const std::function<std::string()>& member) {
        std::string text = "{" + gap();
        for (unsigned count = dice() % 4, key = 0; key < count; ++key) {
            text += (key > 0 ? "," : "") + gap() + R"("\u006b)" + std::to_string(key) + '"' + gap() + ":" + gap();
            text += member() + gap();
        }
        return text + "}";
    }
};

TEST(JsonEditing, ChangesOnlyWhatIsAskedAndKeepsEveryOtherComment) {
    for (unsigned seed = 0; seed < 600; ++seed) {
        Author author{std::mt19937(seed)};
        const std::string inner = author.object([&] { return author.value(); });
        const std::string before =
            "\xEF\xBB\xBF" + author.gap() + R"({"in":)" + author.gap() + inner + "}" + author.gap();
        Json tree = treeOf(before);
        std::vector<Json>& members = tree.items[0].items;
        const std::size_t index = author.dice() % 3;
        const KeyPath path{"in", "k" + std::to_string(index)};
        const bool exists = index < members.size();

        JsonEdit edit(before);
        std::string removed;
        if (seed % 4 == 0) {
            edit.set(path, "7");
            (exists ? members[index]
                    : members.emplace_back()) = {.type = Json::Type::Number, .number = 7, .key = path[1]};
        } else if (seed % 4 == 1) {
            removed = edit.get(path).value_or("");
            edit.remove(path);
            if (exists) members.erase(members.begin() + static_cast<std::ptrdiff_t>(index));
        } else if (seed % 4 == 2) {
            edit.rename(path, "新\"");
            if (exists) members[index].key = "新\"";
        } else {
            edit.exchange(path, {"in", "k0"});
            if (exists) std::swap(members[index], members[0]);
        }
        ASSERT_EQ(writeJson(treeOf(edit.text())), writeJson(tree)) << before << "\nbecame\n" << edit.text();
        for (int number = 0; number < author.comments; ++number) {
            const std::string note = "note" + std::to_string(number) + ";";
            const bool isInRemoved = removed.find(note) != std::string::npos;
            ASSERT_EQ(edit.text().find(note) == std::string::npos, isInRemoved) << before << "\nbecame\n"
                                                                                << edit.text();
        }
    }
}

} // namespace
} // namespace lacquer::viewer
