#pragma once

#include "plan/plan.hpp"
#include "plan/registers.hpp"

#include <lacquer/report.hpp>

namespace lacquer::plan {

/// The global targets that the views so far would have drawn in a frame.
using DrawnGlobals = std::set<std::string>;

/// Leaves out the passes that serve only `drawn`, and adds to that. `milliseconds` gives the time of a pass.
[[nodiscard]] ViewReport report(const Plan& plan, const Registers& registers, DrawnGlobals& drawn,
                                const std::function<double(std::size_t)>& milliseconds);

/// The textures that some views take. They run one after another, so they share slots; cells are their own.
class Memory {
public:
    /// These run together, so each needs slots of its own.
    void add(const std::vector<const Plan*>& plans);
    [[nodiscard]] std::size_t bytes() const;

private:
    std::map<decltype(TextureDesc{}.key()), std::size_t> slots_;
    std::map<CellKey, std::size_t> globalCells_;
    std::size_t cells_ = 0;
};

} // namespace lacquer::plan
