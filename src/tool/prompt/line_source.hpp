#pragma once

#include <lacquer/console.hpp>

#include <mutex>
#include <optional>

namespace lacquer::console {

/// Where commands are typed. Every call is made with the terminal's mutex held.
class LineSource {
public:
    virtual ~LineSource() = default;
    /// Lets go of the mutex while it waits. Nothing at the end of the input.
    [[nodiscard]] virtual std::optional<std::string> read() = 0;
    /// Take a half-typed line off the screen and put it back, so that other text can be printed above it.
    virtual void hide() {}
    virtual void restore() {}
    /// Gives the terminal its own settings back, for a process that is about to end in the middle of `read`.
    virtual void release() {}
};

/// With the program's history and completion. Null if the input or the output is not a terminal.
[[nodiscard]] std::unique_ptr<LineSource> makeLineEditor(Client& client, std::mutex& terminal);

/// With control characters, which a terminal would obey, as '?'.
[[nodiscard]] std::string printable(std::string text);

} // namespace lacquer::console
