#pragma once

#include "particles/batch.hpp"

namespace lacquer::particles {

/// Puts a batch in order from back to front, in time that is linear in its size. Depths that agree to one part in
/// 8,000 keep the order that they had.
class Sorter {
public:
    /// The slots of the particles that are alive, or else the indices of the placements. Valid until the next call.
    [[nodiscard]] std::span<const std::uint32_t> sort(const Batch& batch, const glm::mat4& worldToView);
    /// So that sorting that batch never allocates.
    void makeRoom(const Batch& batch);

private:
    struct Item {
        std::uint32_t key;
        std::uint32_t index;
    };

    [[nodiscard]] std::span<const std::uint32_t> orderOfKeys();

    std::vector<std::uint32_t> keys_; ///< One for each slot; and at the end, the order.
    std::vector<Item> items_;
};

} // namespace lacquer::particles
