#pragma once

// The keys of an element in one table, from which the reader, the schema and the editor all work.

#include <lacquer/particle_desc.hpp>

#include <variant>

namespace lacquer::particles {

/// In the order of `Type`.
[[nodiscard]] const std::vector<std::string>& typeNames();
/// What an element has until its file says otherwise.
[[nodiscard]] ElementDesc defaultElement(Type type);

/// An enum, as an index in its key's `choices`.
struct Choice {
    std::uint8_t* index;
};

/// The member of an element that holds a key's value.
using Slot = std::variant<bool*, int*, double*, std::optional<double>*, Range*, glm::dvec3*, std::optional<glm::ivec2>*,
                          Track*, Choice, Text*, std::vector<Burst>*, std::vector<glm::dvec3>*>;

/// How three numbers are written.
enum class Triple : std::uint8_t {
    Vector,  ///< As a list.
    Factors, ///< As a list, or as one number for all three.
    Number,  ///< As one number.
    Color,   ///< As a list, or as "#rrggbb".
};

struct Key {
    std::string name{};
    std::string_view group{}; ///< The heading that it stands under.
    unsigned types = 0;       ///< A bit for each `Type` that has it.
    Slot (*slot)(ElementDesc&) = nullptr;
    std::string_view help{};
    double least = -1e6; ///< Of each of its numbers.
    double most = 1e6;
    Triple triple = Triple::Vector;
    std::vector<std::string> choices{};

    [[nodiscard]] bool fits(Type type) const { return ((types >> static_cast<unsigned>(type)) & 1U) != 0; }
    /// Whether it stands in the object `overLife`, and not in the element itself.
    [[nodiscard]] bool isOverLife() const { return group == overLifeGroup; }

    static constexpr std::string_view overLifeGroup = "Over its life";
};

/// All but `type` and `overLife`.
[[nodiscard]] const std::vector<Key>& elementKeys();
/// One of those that stand in the element itself.
[[nodiscard]] const Key& elementKey(std::string_view name);

/// The element's value for that key, as one line of JSON. Empty if the way to give that value is to leave the key out.
[[nodiscard]] std::string valueJson(const Key& key, ElementDesc element);

inline constexpr double shortestDuration = 0.001;
inline constexpr double longestDuration = 1e6;

} // namespace lacquer::particles
