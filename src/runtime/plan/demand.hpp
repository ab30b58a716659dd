#pragma once

#include "plan/plan.hpp"

namespace lacquer::plan {

/// Which passes a frame needs, once it is known which regions run.
class Demand {
public:
    enum class Action : std::uint8_t {
        Skip,
        FallBack, ///< Its region does not run, but something needs a result of it that no cell holds.
        Run,
    };

    /// `written` tells which cells hold a value. Allocates nothing the second time.
    void find(const Plan& plan, const Table<RegionId, bool>& runs, const Table<CellId, bool>& written);

    [[nodiscard]] Action action(std::size_t pass) const { return actions_[pass]; }
    [[nodiscard]] bool needsFallback(const Attachment& attachment) const { return fallsBack_[attachment.value]; }

private:
    std::vector<Action> actions_;
    Table<ValueId, bool> needed_;
    Table<ValueId, bool> fallsBack_;
};

} // namespace lacquer::plan
