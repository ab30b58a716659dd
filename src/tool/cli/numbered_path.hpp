#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lacquer::cli {

/// A path that holds a frame's number: `%d`; or with four digits at least, `%04d`, `%4d` or `####`.
/// Other uses of those signs stand for themselves, as in "my%20dog.png", "take#2.png" and "C#.png".
class NumberedPath {
public:
    /// Nothing if the path has no number.
    [[nodiscard]] static std::optional<NumberedPath> parse(const std::string& path);
    /// Also nothing if a file has that very name.
    [[nodiscard]] static std::optional<NumberedPath> parseInput(const std::string& path);

    [[nodiscard]] std::string at(int number) const;
    /// The numbers of the files that exist, in order.
    [[nodiscard]] std::vector<int> existing() const;

private:
    /// The number takes the place of the characters from `start` up to `end`.
    NumberedPath(const std::string& path, std::size_t start, std::size_t end, int digits)
        : before_(path.substr(0, start)), digits_(digits), after_(path.substr(end)) {}

    [[nodiscard]] static std::optional<NumberedPath> parsePercent(const std::string& path);
    [[nodiscard]] static std::optional<NumberedPath> parseHashes(const std::string& path);

    std::string before_;
    int digits_;
    std::string after_;
};

} // namespace lacquer::cli
