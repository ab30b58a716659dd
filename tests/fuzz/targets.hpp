#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lacquer::fuzz {

struct Target {
    std::string_view name;
    /// Throws lacquer::Error if the parser refuses the bytes. Any other exception is a finding.
    void (*run)(const std::string& bytes);
    bool json = false;
    bool namesFiles = false; ///< The paths in its input are looked for on the disk.
};

[[nodiscard]] std::span<const Target> targets();

/// Runs the target in a scratch folder, which stays the current one. Gives the message if the input is refused.
std::optional<std::string> refusal(const Target& target, const std::string& bytes);

} // namespace lacquer::fuzz
