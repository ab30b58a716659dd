#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lacquer {

/// A place in an author's file. Lines and columns count from 1; 0 means unknown.
struct Location {
    std::string file{};
    int line = 0;
    int column = 0;
    bool operator==(const Location&) const = default;
};

enum class Severity : std::uint8_t { Error, Warning };

struct Diagnostic {
    Location where{};
    std::string message{};
    Severity severity = Severity::Error;
    /// `file:line:column: error: message`, less what is unknown.
    [[nodiscard]] std::string text() const;
    bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] bool hasErrors(const Diagnostics& diagnostics);
inline void append(Diagnostics& to, const Diagnostics& more) { to.insert(to.end(), more.begin(), more.end()); }

/// What the library throws. `what()` holds every diagnostic, one a line.
class Error : public std::runtime_error {
public:
    enum class Cause : std::uint8_t {
        InvalidFile, ///< A compositor, layout, shader or picture is wrong.
        BadRequest,  ///< The caller named something that does not exist, or gave a wrong value.
        System,      ///< No GL, no memory, a failed read or write.
    };

    explicit Error(Diagnostics diagnostics, Cause cause = Cause::InvalidFile);
    Error(Cause cause, std::string message, Location where = {});

    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    [[nodiscard]] Cause cause() const { return cause_; }

private:
    Diagnostics diagnostics_;
    Cause cause_;
};

/// "; did you mean 'x'?" for the nearest of `known`, or nothing if none is near.
[[nodiscard]] std::string suggestion(std::string_view name, std::span<const std::string> known);

} // namespace lacquer
