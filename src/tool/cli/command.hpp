#pragma once

// A command as plain data, from which come its parsing, its help and its shell completion.

#include "stage/options.hpp"

#include <limits>
#include <variant>

namespace lacquer::cli {

inline constexpr int exitFine = 0;
inline constexpr int exitInvalid = 1;   ///< The files are invalid, or the frames differ.
inline constexpr int exitCannotRun = 2; ///< Usage, a missing file, no GL, a failed write.

[[nodiscard]] inline int exitStatus(const Error& error) {
    return error.cause() == Error::Cause::InvalidFile ? exitInvalid : exitCannotRun;
}

/// Throws a BadRequest Error.
[[noreturn]] inline void refuse(const std::string& message) { throw Error(Error::Cause::BadRequest, message); }

/// About the command line, and so in no file.
[[nodiscard]] inline Diagnostic warning(std::string message) { return {{}, std::move(message), Severity::Warning}; }
[[nodiscard]] inline Diagnostic repeatWarning(const std::string& option) {
    return warning(option + " is given more than once, and only the last counts");
}

/// What the shell offers for an option's text, if it has no `choices`.
enum class Completion : std::uint8_t { Nothing, File, Folder, Builtin, Compositor, Scene };

struct Option {
    /// "-o,--output"; or with no dash, such as "FILE", an argument by position.
    std::string names;
    /// Keeps its value unless the option is given. A bool is a flag, a vector repeats, and an Extent reads WxH.
    std::variant<bool*, int*, double*, std::string*, std::vector<std::string>*, std::optional<int>*,
                 std::optional<double>*, Extent*>
        value;
    std::string help;
    std::string valueName{}; ///< In the help, such as "FILE".
    Completion completion = Completion::Nothing;
    bool required = false;
    std::vector<std::string> choices{};
    double min = std::numeric_limits<double>::lowest(); ///< Of a number.
    double max = std::numeric_limits<double>::max();
};

/// The variables that `options` point at live in a shared_ptr that `run` captures. See check_command.cpp.
struct Command {
    std::string name;
    std::string summary;                 ///< One line.
    std::vector<std::string> examples{}; ///< Whole command lines.
    std::vector<Option> options{};
    /// Gives the exit status. An Error that it throws is printed, and gives its `exitStatus`.
    std::function<int()> run;
    /// Told why, if `run` throws or the command line is refused. The options that could be read have their values.
    std::function<void(const std::string& why)> failed{};

    void add(const std::vector<Option>& more) { options.insert(options.end(), more.begin(), more.end()); }
};

/// To standard output, flushed. Throws Error if it cannot be written.
void print(std::string_view bytes);
/// With `?` for control characters: names come from files, and must not steer the terminal.
[[nodiscard]] std::string printable(std::string text);
/// To standard error, one a line.
void printDiagnostics(const Diagnostics& diagnostics);

/// The colour space of the picture file that would be written there. Throws Error if no such kind can be written.
Space fileSpace(const std::string& path);

/// With the user's cache: LACQUER_CACHE (empty for none), else the system's folder for caches.
[[nodiscard]] RendererDesc rendererDesc();

/// What `render`, `plan`, `bench` and `view` all take.
struct StageArguments {
    stage::Options given{}; ///< All but the input.
    std::vector<std::string> inputs{};
    Extent size{}; ///< Empty unless given.
    double timeSeconds = 0;
    std::optional<int> frames{};
    std::optional<double> fps{};
    std::string pointer{}; ///< X,Y.
    bool noOptimize = false;
    bool noSpecialize = false;
    std::string compute = "auto";

    /// COMPOSITOR…, --input, --depth, --scene, --size, --time, --frames, --fps, --pointer, --set, --quality,
    /// --no-optimize and --compute.
    [[nodiscard]] std::vector<Option> options(const std::string& framesHelp);
    [[nodiscard]] stage::Options stageOptions() const;
    /// Each `--input`, and the pictures that follow one, as when a shell has expanded `--input *.jpg`.
    [[nodiscard]] std::vector<std::string> namedInputs() const;
    /// The same, with the files of each folder and of each numbered name in its place.
    [[nodiscard]] std::vector<std::string> inputFiles() const;
    [[nodiscard]] double framesASecond() const { return fps.value_or(60); }
    /// The time, step and number of a frame. Its size is empty.
    [[nodiscard]] Frame frame(int index) const;
};

Command bakeCommand();
Command benchCommand();
Command checkCommand();
Command packCommand();
Command compareCommand();
Command completionCommand();
Command consoleCommand();
Command importCommand();
Command listCommand();
Command newCommand();
Command planCommand();
Command reduceCommand();
Command renderCommand();
Command testCommand();
Command viewCommand();

/// In the order of the help.
[[nodiscard]] std::vector<Command> allCommands();

} // namespace lacquer::cli
