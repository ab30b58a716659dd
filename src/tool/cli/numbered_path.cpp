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
    const std::optional<NumberedPath> percent = parsePercent(path);
    return percent ? percent : parseHashes(path);
}

std::optional<NumberedPath> NumberedPath::parsePercent(const std::string& path) {
    std::optional<NumberedPath> last;
    for (std::size_t at = path.find('%'); at != std::string::npos; at = path.find('%', at + 1)) {
        const std::size_t end = path.find_first_not_of(decimalDigits, at + 1);
        if (end == std::string::npos || path[end] != 'd') continue;
        // Two digits with no zero before them are more likely a letter from a URL.
        const std::string width = path.substr(at + 1, end - at - 1);
        if (width.size() > (width.starts_with('0') ? 3 : 1)) continue;
        last = NumberedPath(path, at, end + 1, std::max(1, parseInteger(width).value_or(1)));
    }
    return last;
}

std::optional<NumberedPath> NumberedPath::parseHashes(const std::string& path) {
    const std::size_t name = path.find_last_of("/\\") + 1;
    std::optional<NumberedPath> last;
    for (std::size_t at = path.find('#', name); at != std::string::npos;) {
        const std::size_t end = std::min(path.find_first_not_of('#', at), path.size());
        // One sign is a number only if it stands apart, just before the extension: "shot_#.png".
        const bool apart = (at == name || path.find_last_of("._- ", at) == at - 1) && path.rfind('.') == end;
        if (end - at > 1 || apart) last = NumberedPath(path, at, end, static_cast<int>(end - at));
        at = path.find('#', end);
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
    const std::size_t digitsAfter = std::min(after_.find_first_not_of(decimalDigits), after_.size());
    std::set<int> numbers;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(start.has_parent_path() ? start.parent_path() : ".", ignored)) {
        const std::string name = pathToUtf8(entry.path().filename());
        if (!name.starts_with(prefix)) continue;
        const std::string rest = name.substr(prefix.size());
        const std::size_t digits = std::min(rest.find_first_not_of(decimalDigits), rest.size());
        const std::optional<int> number = parseInteger(rest.substr(0, digits - std::min(digits, digitsAfter)));
        if (number && fs::is_regular_file(pathFromUtf8(at(*number)), ignored)) numbers.insert(*number);
    }
    return {numbers.begin(), numbers.end()};
}

} // namespace lacquer::cli
