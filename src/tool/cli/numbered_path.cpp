#include "cli/numbered_path.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/files.hpp>

#include <fmt/format.h>

#include <set>

namespace lacquer::cli {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

} // namespace

std::optional<NumberedPath> NumberedPath::parse(const std::string& path) {
    std::optional<NumberedPath> last;
    for (std::size_t at = path.find('%'); at != std::string::npos; at = path.find('%', at + 1)) {
        const std::size_t end = path.find_first_not_of(decimalDigits, at + 1);
        if (end == std::string::npos || path[end] != 'd') continue;
        // Without its zero, a width is more likely a space from a URL: "my%20dog.png".
        const std::string width = path.substr(at + 1, end - at - 1);
        if (!width.empty() && (width[0] != '0' || width.size() > 3)) continue;
        last.emplace();
        last->before_ = path.substr(0, at);
        last->digits_ = std::max(1, parseInteger(width).value_or(1));
        last->after_ = path.substr(end + 1);
    }
    return last;
}

std::optional<NumberedPath> NumberedPath::parseInput(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(pathFromUtf8(path), ignored) ? std::nullopt : parse(path);
}

std::string NumberedPath::at(int number) const { return fmt::format("{}{:0{}}{}", before_, number, digits_, after_); }

std::vector<int> NumberedPath::existing() const {
    namespace fs = std::filesystem;
    const fs::path start = pathFromUtf8(before_);
    const std::string prefix = pathToUtf8(start.filename());
    std::set<int> numbers;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(start.has_parent_path() ? start.parent_path() : ".", ignored)) {
        const std::string name = pathToUtf8(entry.path().filename());
        if (!name.starts_with(prefix)) continue;
        const std::string rest = name.substr(prefix.size());
        const std::optional<int> number = parseInteger(rest.substr(0, rest.find_first_not_of(decimalDigits)));
        if (number && fs::is_regular_file(pathFromUtf8(at(*number)), ignored)) numbers.insert(*number);
    }
    return {numbers.begin(), numbers.end()};
}

} // namespace lacquer::cli
