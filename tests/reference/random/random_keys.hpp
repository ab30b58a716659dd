#pragma once

// Random values for the keys that do not depend on a compositor's targets.

#include "dice.hpp"

namespace lacquer::reference {

/// The `params` and `let` of every random compositor, as members of its JSON.
extern const char* const commonParams;

// These give text that still needs its quotes.
[[nodiscard]] std::string randomCondition(Dice& dice, bool hasIndex);
[[nodiscard]] std::string randomTest(Dice& dice);
/// One of the shaders that read only a plain `source`, and write one colour.
[[nodiscard]] std::string randomFilter(Dice& dice);

// These give JSON.
/// For the uniform `value`, which every shader has.
[[nodiscard]] std::string randomValue(Dice& dice, bool hasIndex);
[[nodiscard]] std::string randomInput(Dice& dice, const std::string& from, Keys keys = {});
[[nodiscard]] std::string randomBlend(Dice& dice);
[[nodiscard]] std::string randomStencil(Dice& dice, bool writes);
/// The name of a param, and a value for it.
[[nodiscard]] std::pair<std::string, std::string> randomParam(Dice& dice);

} // namespace lacquer::reference
