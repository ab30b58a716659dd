#pragma once

#include "dice.hpp"

#include "reference/formats.hpp"

namespace lacquer::reference {

/// What the device can run. The generator asks for no more.
struct Device {
    std::vector<Format> formats{};
    bool compute = false;
    bool multisamples = false;
};

enum class Holds : std::uint8_t { Color, Unsigned, Signed, Depth };

/// Two targets with the same layout can be drawn together.
struct TargetLayout {
    std::string size{}; ///< As members of its JSON; so are the next two.
    std::string levels{};
    std::string layers{};
    bool multisampled = false;
    bool operator==(const TargetLayout&) const = default;
};

/// A target or an image, and what the steps so far have done with it.
struct Slot {
    std::string name{};
    Holds holds = Holds::Color;
    std::string format{};
    TargetLayout layout{};
    std::string scope{};
    bool history = false;
    bool data = false;

    bool readable = false;
    bool writable = true;
    bool written = false;
    bool unseen = false;      ///< No step has read what was last written.
    bool formatFixed = false; ///< A step relies on its format, so no edit may change that.

    [[nodiscard]] bool hasParts() const { return !layout.levels.empty() || !layout.layers.empty(); }
    [[nodiscard]] std::string json() const;
};

[[nodiscard]] std::string randomFormat(Dice& dice, const Device& device, Holds holds);
/// `relatives` are the names that its size may depend on.
[[nodiscard]] std::string randomSize(Dice& dice, const std::vector<std::string>& relatives);
/// With a `scope` of "global", its size depends on nothing.
[[nodiscard]] Slot randomTarget(Dice& dice, const Device& device, Holds holds,
                                const std::vector<std::string>& relatives, const std::string& scope = {});
[[nodiscard]] Holds randomHolds(Dice& dice);

} // namespace lacquer::reference
