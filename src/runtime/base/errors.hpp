#pragma once

#include <lacquer/diagnostic.hpp>

#include <algorithm>

namespace lacquer {

/// The name that `suggestion` would offer, or null.
[[nodiscard]] const std::string* nearestName(std::string_view name, std::span<const std::string> known);

/// A mistake that stands in no file came from the host or the command line.
[[nodiscard]] inline Error::Cause causeAt(const Location& where) {
    return where.file.empty() ? Error::Cause::BadRequest : Error::Cause::InvalidFile;
}

inline constexpr std::ptrdiff_t mostFileErrors = 200;

/// Adds an error, unless it is there already. Past `mostFileErrors` it throws them all: a suggestion is dear, and a
/// file that is wrong throughout must still be refused at once.
inline void addError(Diagnostics& diagnostics, Diagnostic error) {
    if (std::ranges::find(diagnostics, error) != diagnostics.end()) return;
    if (std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) < mostFileErrors)
        return diagnostics.push_back(std::move(error));
    Diagnostics all = diagnostics;
    all.push_back({error.where, "there are too many errors to go on"});
    throw Error(std::move(all));
}

/// Puts them in the order of their files, and drops repeats.
void tidy(Diagnostics& diagnostics);
/// Throws Error with the errors among them, if there are any.
void throwErrors(Diagnostics diagnostics, Error::Cause cause = Error::Cause::InvalidFile);

} // namespace lacquer
