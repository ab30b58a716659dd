#include "base/errors.hpp"

#include <lacquer/diagnostic.hpp>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace lacquer {
namespace {

std::string lines(const Diagnostics& diagnostics) {
    std::string result;
    for (const Diagnostic& diagnostic : diagnostics) result += (result.empty() ? "" : "\n") + diagnostic.text();
    return result;
}

// Optimal string alignment: swapping two neighbours is one edit, and case is free.
std::size_t editDistance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
    };
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string Diagnostic::text() const {
    std::string place = where.file;
    if (where.line > 0) place += ":" + std::to_string(where.line);
    if (where.line > 0 && where.column > 0) place += ":" + std::to_string(where.column);
    return (place.empty() ? "" : place + ": ") + (severity == Severity::Error ? "error: " : "warning: ") + message;
}

bool hasErrors(const Diagnostics& diagnostics) {
    return std::ranges::any_of(diagnostics, [](const Diagnostic& each) { return each.severity == Severity::Error; });
}

Error::Error(Diagnostics diagnostics, Cause cause)
    : std::runtime_error(lines(diagnostics)), diagnostics_(std::move(diagnostics)), cause_(cause) {}

Error::Error(Cause cause, std::string message, Location where)
    : Error(Diagnostics{{std::move(where), std::move(message)}}, cause) {}

const std::string* nearestName(std::string_view name, std::span<const std::string> known) {
    constexpr std::size_t longestName = 64;
    constexpr std::size_t mostNames = 512;
    if (name.size() > longestName) return nullptr;
    const std::string* best = nullptr;
    std::size_t bestDistance = std::max<std::size_t>(1, (name.size() + 1) / 3) + 1;
    for (const std::string& candidate : known.first(std::min(known.size(), mostNames))) {
        if (candidate == name || candidate.size() > longestName) continue;
        const std::size_t distance = editDistance(name, candidate);
        if (distance >= bestDistance || distance >= std::max(name.size(), candidate.size())) continue;
        best = &candidate;
        bestDistance = distance;
    }
    return best;
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
    const std::string* best = nearestName(name, known);
    return best ? "; did you mean '" + *best + "'?" : "";
}

} // namespace lacquer
