#include "cli/test_reports.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/regress.hpp>

#include <set>

namespace lacquer::cli {
namespace {

/// The shard whose report this file is, by its name.
std::optional<Shard> shardOfReport(const std::filesystem::path& file) {
    constexpr std::string_view prefix = "report-";
    const std::string stem = pathToUtf8(file.stem());
    if (file.extension() != ".json") return std::nullopt;
    if (stem == "report") return Shard{};
    return stem.starts_with(prefix) ? parseShard(stem.substr(prefix.size()), "-of-") : std::nullopt;
}

} // namespace

std::optional<Shard> parseShard(std::string_view text, std::string_view between) {
    const std::size_t at = text.find(between);
    if (at == text.npos) return std::nullopt;
    const Shard shard{parseInteger<std::size_t>(text.substr(0, at)).value_or(0),
                      parseInteger<std::size_t>(text.substr(at + between.size())).value_or(0)};
    return shard.index >= 1 && shard.index <= shard.count ? std::optional(shard) : std::nullopt;
}

std::string TestReports::name() const {
    return shard.count == 1 ? "report" : "report-" + std::to_string(shard.index) + "-of-" + std::to_string(shard.count);
}

void TestReports::discardEarlier() const {
    std::set<std::string> outdated;
    std::error_code ignored;
    for (const auto& item : std::filesystem::directory_iterator(pathFromUtf8(folder), ignored))
        if (const std::optional<Shard> other = shardOfReport(item.path()); other && other->count != shard.count)
            outdated.insert(TestReports{folder, *other}.name());
    for (const std::string& other : outdated) {
        try {
            regress::discardReports(folder, other);
        } catch (const Error&) {
            continue; // Someone keeps it, and it is not in this run's way.
        }
    }
    regress::discardReports(folder, name());
}

void TestReports::replaceWithFailure(const std::string& title, const std::string& why) const {
    if (std::error_code ignored; !std::filesystem::is_directory(pathFromUtf8(folder), ignored)) return;
    try {
        discardEarlier();
        regress::Checker checker({.baselines = folder, .reports = folder, .name = name(), .title = title});
        checker.fail(why);
        checker.writeReports();
    } catch (const Error&) {
        return; // The first failure is the one to tell.
    }
}

} // namespace lacquer::cli
