#pragma once

// What a frame is made from. It is recorded beside the baseline, so that a failure can name what was edited.

#include <lacquer/regress.hpp>

#include <map>

namespace lacquer::regress {

/// The steps that something can affect. By default, all of them.
struct Reach {
    std::string use{}; ///< If set, only the steps of this use.
    Location step{};   ///< If set, only the step that is written here.

    [[nodiscard]] bool holds(const StepOutcome& outcome) const;
};

struct Ingredient {
    Change::Kind kind{};
    std::string name{};  ///< A file's path as it was opened, or the name of a param or a setting.
    std::string value{}; ///< For a file its hash, or nothing if it could not be read.
    std::vector<Reach> reaches{};

    [[nodiscard]] bool isFile() const { return Change{kind}.isFile(); }
    [[nodiscard]] bool affects(const StepOutcome& step) const;
};

/// Ingredients as a baseline keeps them, such as "shader blur.frag" to its hash. Files go by their last name, since
/// their paths differ from one checkout to the next.
using Recipe = std::map<std::string, std::string>;

[[nodiscard]] Recipe recipeOf(const std::vector<Ingredient>& ingredients);

/// The ingredients that differ from the recipe, in their own order. Those that can affect `step` are its suspects; if
/// it is null, all are.
[[nodiscard]] std::vector<Change> changesSince(const Recipe& recipe, const std::vector<Ingredient>& ingredients,
                                               const StepOutcome* step);

/// As "shader".
[[nodiscard]] const char* kindName(Change::Kind kind);

} // namespace lacquer::regress
