#pragma once

// What the two ends say. A message is one line: a tag, a space, and text in which "\n" and "\\" are escaped.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace lacquer::console {

namespace tag {
// Requests. Each is answered by any number of `item`s, then one `done`.
inline constexpr std::string_view run = "run";
inline constexpr std::string_view complete = "complete";
inline constexpr std::string_view history = "history";
inline constexpr std::string_view follow = "follow";
// From the program.
inline constexpr std::string_view item = "item";
inline constexpr std::string_view done = "done"; ///< A status digit, a space, and text.
inline constexpr std::string_view log = "log";
inline constexpr std::string_view dropped = "dropped";
} // namespace tag

struct Message {
    std::string tag;
    std::string text;
};

void putMessage(std::string& bytes, std::string_view tag, std::string_view text);
/// Removes the first message from `bytes`, if all of it has come.
[[nodiscard]] std::optional<Message> takeMessage(std::string& bytes);

/// The text, or as many whole characters as fit in `bytes` with "..." after them.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t bytes);

/// Where the console of this name listens. Throws std::runtime_error if the name is not a plain one.
[[nodiscard]] std::filesystem::path socketPath(const std::string& name);
inline constexpr std::string_view socketExtension = ".sock";

} // namespace lacquer::console
