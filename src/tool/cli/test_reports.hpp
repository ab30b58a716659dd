#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lacquer::cli {

/// Every Nth case, from the Ith.
struct Shard {
    std::size_t index = 1;
    std::size_t count = 1;
};

/// Nothing unless the text is two numbers, such as "2/4" if `between` is "/", and the first is from 1 to the second.
[[nodiscard]] std::optional<Shard> parseShard(std::string_view text, std::string_view between);

/// The reports of one run of `lacquer test`.
struct TestReports {
    std::string folder;
    Shard shard;

    /// As "report", or "report-2-of-4".
    [[nodiscard]] std::string name() const;
    /// Removes this shard's earlier reports, and those of runs that were cut into another number of shards. The other
    /// shards of this run keep theirs. Throws Error.
    void discardEarlier() const;
    /// Leaves reports that say why the run stopped, if their folder exists and takes them.
    void replaceWithFailure(const std::string& title, const std::string& why) const;
};

} // namespace lacquer::cli
