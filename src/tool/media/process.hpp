#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace lacquer::media {

/// Another program, with a pipe from its output or to its input. No shell sees the arguments. If the program is still
/// running when this goes, it is killed.
class Process {
public:
    enum class Pipe : std::uint8_t { FromOutput, ToInput };
    struct Ending {
        bool succeeded = false;
        std::string messages{}; ///< The start of what it wrote to standard error.
    };

    /// The first argument is the program's name, which is looked for on the PATH. Throws Error if it cannot be started.
    Process(const std::vector<std::string>& arguments, Pipe pipe);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Null after `finish`.
    [[nodiscard]] std::FILE* pipe() const { return pipe_.get(); }
    /// Closes the pipe, and waits for the program to end. Call it once.
    Ending finish();
    /// While this object lives, a signal that ends our process, such as Ctrl+C, first kills the program and removes
    /// that file. Only one Process at a time may ask for this. On Windows it does nothing.
    void removeOnSignal(const std::filesystem::path& file);

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    /// Gives the system's error, or 0.
    int start(const std::vector<std::string>& arguments, Pipe pipe);
    void kill() const;
    bool wait();
    void forgetSignals() const;

    File pipe_{nullptr, std::fclose};
    File messages_{std::tmpfile(), std::fclose}; // A second pipe could fill up, and stall the program.
    std::intptr_t handle_ = 0;
    std::filesystem::path unfinished_;
};

} // namespace lacquer::media
