#pragma once

// A debug console for any program: commands, typed variables and a log, which another process can attach to.
// It needs nothing of the renderer. docs/console.md is the manual.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lacquer::console {

namespace limits {
inline constexpr std::size_t requestBytes = std::size_t{16} << 10; ///< A longer command is refused.
inline constexpr std::size_t replyBytes = std::size_t{1} << 20;    ///< A longer reply is cut.
inline constexpr std::size_t logLineBytes = std::size_t{2} << 10;  ///< A longer line of the log is cut.
inline constexpr std::size_t logLines = 2000;
inline constexpr std::size_t historyLines = 200;
inline constexpr std::size_t clients = 32;
} // namespace limits

using Words = std::vector<std::string>;
using Arguments = std::span<const std::string>;

/// Also the exit status of `lacquer console -c`.
enum class Status : std::uint8_t { Done = 0, Failed = 1, Misused = 2 };

struct Reply {
    Status status = Status::Done;
    std::string text{};
    bool operator==(const Reply&) const = default;
};

/// Gives the status `Misused`. Any other std::exception from a command or variable gives `Failed`.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Command {
    std::string name{};
    /// Such as "NAME [COUNT]". It sets how many arguments are accepted: a word in brackets may be left out, and
    /// one with "..." may be repeated.
    std::string arguments{};
    std::string help{};
    /// Returns the text of the reply.
    std::function<std::string(Arguments)> run{};
    /// What may follow the given arguments.
    std::function<Words(Arguments)> complete{};
};

/// Read with `NAME` or `get NAME`, and written with `NAME VALUE` or `set NAME VALUE`.
struct Variable {
    std::string name{};
    std::string help{};
    std::function<std::string()> get{};
    std::function<void(const std::string&)> set{}; ///< Throws to refuse the value. Empty: it is read-only.
    Words choices{};                               ///< For completion.
};

template <class Type>
concept Scalar = std::is_same_v<Type, bool> || std::is_same_v<Type, int> || std::is_same_v<Type, float> ||
                 std::is_same_v<Type, double> || std::is_same_v<Type, std::string>;

/// Throws UsageError. A bool is on, off, true, false, 1 or 0; a number is finite.
template <Scalar Type>
[[nodiscard]] Type parse(const std::string& text);
template <Scalar Type>
[[nodiscard]] std::string print(const Type& value);

/// A typed variable behind two functions.
template <Scalar Type>
[[nodiscard]] Variable variable(std::string name, std::string help, const std::function<Type()>& get,
                                const std::function<void(Type)>& set) {
    return {std::move(name), std::move(help), [get] { return print<Type>(get()); },
            [set](const std::string& text) { set(parse<Type>(text)); },
            std::is_same_v<Type, bool> ? Words{"on", "off", "true", "false"} : Words{}};
}

/// A variable that is the program's own `value`, which must outlive the console.
template <Scalar Type>
[[nodiscard]] Variable variable(std::string name, std::string help, Type& value) {
    return variable<Type>(
        std::move(name), std::move(help), [&value] { return value; }, [&value](Type next) { value = std::move(next); });
}

/// Words are parted by spaces. Either kind of quote keeps spaces; a backslash is an ordinary character.
/// Throws UsageError if a quote is left open.
[[nodiscard]] Words split(std::string_view line);
/// Text that `split` reads back as this one word.
[[nodiscard]] std::string quote(std::string_view word);

struct Completion {
    std::size_t start = 0; ///< The byte of the line at which the word begins.
    Words words{};         ///< What could stand there, sorted and unquoted.
    bool operator==(const Completion&) const = default;
};

/// The line with its last word completed as far as all of the completion's words agree.
[[nodiscard]] std::string extend(std::string_view line, const Completion& completion);

enum class IfTaken : std::uint8_t { Fail, Number };

/// The program's end. It starts no thread: commands run inside `poll` and `execute`. `log` and `recentLog` may be
/// called from any thread, and everything else from one. It comes with `help`, `set` and `get`.
class Console {
public:
    Console();
    Console(Console&&) noexcept;
    Console& operator=(Console&&) noexcept;
    ~Console();

    /// Replaces any command of that name.
    void add(Command command);
    void add(Variable variable);
    /// Variables that come and go: `list` is asked whenever one is looked for.
    void addVariables(std::function<std::vector<Variable>()> list);

    /// Adds one line to the log for each line of `text`. It never waits for a client.
    void log(std::string_view text);
    [[nodiscard]] Words recentLog() const;

    Reply execute(std::string_view line);
    /// For the last word of the line.
    [[nodiscard]] Completion complete(std::string_view line) const;
    /// The lines given to `execute`, by the program and by every client, oldest first.
    [[nodiscard]] const Words& history() const;

    /// Opens a local socket that only this user can reach. Returns its name, which `IfTaken::Number` may have
    /// changed to "name-2" and so on. Throws std::runtime_error.
    std::string listen(const std::string& name, IfTaken ifTaken = IfTaken::Fail);
    /// Call between frames. Runs the commands that have come, and sends what clients have room for. Never waits.
    /// Returns how many commands ran. From inside one of them, it does nothing.
    std::size_t poll();
    [[nodiscard]] std::size_t clientCount() const;
    /// Lines that left the log before a client that follows it had room for them, over all clients.
    [[nodiscard]] std::uint64_t droppedLines() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

/// The names of this user's consoles that are listening now, sorted.
[[nodiscard]] Words listening();

/// The other end. Calls wait for the program's next `poll`, and throw std::runtime_error if it has gone.
class Client {
public:
    /// With no name, the only console that is listening.
    explicit Client(const std::string& name = {});
    Client(Client&&) noexcept;
    Client& operator=(Client&&) noexcept;
    ~Client();

    [[nodiscard]] const std::string& name() const;
    Reply execute(std::string_view line);
    [[nodiscard]] Completion complete(std::string_view line);
    [[nodiscard]] Words history();

    /// Hands `onLine` the log so far, and then, during any later call, each new line. A gap arrives as the line
    /// "(N lines dropped)".
    void follow(std::function<void(const std::string&)> onLine);
    /// Waits up to this long for more of the log. False once the program has gone.
    bool wait(double seconds);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace lacquer::console
