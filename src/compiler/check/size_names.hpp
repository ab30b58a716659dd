#pragma once

#include "model/definition.hpp"

namespace lacquer::check {

[[nodiscard]] bool hasOwnSize(const TargetDesc& desc);

/// The names, such as `glow.width`, by which expressions read sizes. Each gets its slots when it is first used.
class SizeNames {
public:
    explicit SizeNames(model::Definition& definition);

    /// From now on, the technique's targets can be named too.
    void enter(const TechniqueDesc& technique);
    /// Nothing if it is not the width or the height of an image or a target.
    [[nodiscard]] std::optional<int> slotOf(const std::string& name);
    /// Whatever reads the `let` depends on the sizes that this reads.
    void addLet(const model::Wire& let);
    /// A target that this one's size depends on, and that has none yet when this one is declared. Null if there is
    /// none.
    [[nodiscard]] const std::string* laterThan(const model::Target& target) const;
    /// It reads the size of `input` or of `output`.
    [[nodiscard]] bool readsOwnPicture(const model::Expression& expression) const;

private:
    model::Definition& definition_;
    /// The order in which they get their sizes. 0: before any target that is declared.
    std::map<std::string, int> positions_;
    std::map<std::string, int> slots_;
    std::map<int, std::set<std::string>> namesBehind_; // For the slots of sizes and lets.
};

} // namespace lacquer::check
