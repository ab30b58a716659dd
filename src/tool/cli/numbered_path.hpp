#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lacquer::cli {

/// A path that holds a frame's number, written as `%d` or `%04d`. Any other `%` stands for itself.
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
    std::string before_;
    int digits_ = 1;
    std::string after_;
};

} // namespace lacquer::cli
