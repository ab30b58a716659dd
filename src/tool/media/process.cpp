#include "media/process.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <array>
#include <atomic>
#include <utility>

#include <fcntl.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ; // NOLINT(readability-redundant-declaration): not every unistd.h has it.
#endif

namespace lacquer::media {

Process::Process(const std::vector<std::string>& arguments, Pipe pipe) {
    if (!messages_) throw Error(Error::Cause::System, "cannot make a temporary file");
    if (const int error = start(arguments, pipe))
        throw Error(Error::Cause::System, "cannot run " + quote(arguments[0]) + ": " +
                                              std::system_category().message(error) + "; is it installed?");
}

Process::~Process() {
    if (handle_ != 0) {
        kill();
        wait();
    }
    forgetSignals();
}

Process::Ending Process::finish() {
    pipe_.reset();
    Ending ending{wait(), std::string(1000, '\0')};
    const bool atStart = std::fseek(messages_.get(), 0, SEEK_SET) == 0;
    ending.messages.resize(atStart ? std::fread(ending.messages.data(), 1, ending.messages.size(), messages_.get())
                                   : 0);
    return ending;
}

#ifdef _WIN32

namespace {

/// Windows hands a program one line, which this makes split back into the same arguments.
std::wstring commandLine(const std::vector<std::string>& arguments) {
    std::string line;
    for (const std::string& argument : arguments) {
        line += line.empty() ? "\"" : " \"";
        std::size_t backslashes = 0; // They count double only before a quotation mark.
        for (const char letter : argument) {
            if (letter == '"') line.append(backslashes + 1, '\\');
            backslashes = letter == '\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, '\\') += '"';
    }
    return pathFromUtf8(line).native();
}

HANDLE inheritable(int descriptor) {
    const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

} // namespace

int Process::start(const std::vector<std::string>& arguments, Pipe pipe) {
    std::array<int, 2> ends{};
    if (_pipe(ends.data(), 1 << 20, _O_BINARY | _O_NOINHERIT) != 0) return ERROR_TOO_MANY_OPEN_FILES;
    const bool reads = pipe == Pipe::FromOutput;
    const int theirs = ends[reads ? 1 : 0];
    pipe_.reset(_fdopen(ends[reads ? 0 : 1], reads ? "rb" : "wb"));
    STARTUPINFOW streams{.cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES};
    streams.hStdOutput = streams.hStdError = inheritable(_fileno(messages_.get()));
    (reads ? streams.hStdOutput : streams.hStdInput) = inheritable(theirs);
    PROCESS_INFORMATION started{};
    const bool runs = CreateProcessW(nullptr, commandLine(arguments).data(), nullptr, nullptr, TRUE, 0, nullptr,
                                     nullptr, &streams, &started);
    const int error = runs ? 0 : static_cast<int>(GetLastError());
    _close(theirs);
    if (runs) CloseHandle(started.hThread);
    handle_ = reinterpret_cast<std::intptr_t>(started.hProcess);
    return error;
}

void Process::kill() const { TerminateProcess(reinterpret_cast<HANDLE>(handle_), 1); }

bool Process::wait() {
    const auto process = reinterpret_cast<HANDLE>(std::exchange(handle_, 0));
    DWORD status = 1;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    return status == 0;
}

void Process::removeOnSignal(const std::filesystem::path& /*file*/) {}
void Process::forgetSignals() const {}

#else

namespace {

// A signal handler can reach nothing but globals.
std::atomic<pid_t> unfinishedWriter = 0;
std::atomic<const char*> unfinishedFile = nullptr;

void removeUnfinishedAndEnd(int caught) {
    // The program goes first, since it may not have made the file yet.
    if (const pid_t child = unfinishedWriter; child != 0 && ::kill(child, SIGKILL) == 0) waitpid(child, nullptr, 0);
    if (const char* file = unfinishedFile) unlink(file);
    std::signal(caught, SIG_DFL);
    std::raise(caught);
}

} // namespace

void Process::removeOnSignal(const std::filesystem::path& file) {
    unfinished_ = file;
    unfinishedFile = unfinished_.c_str();
    unfinishedWriter = static_cast<pid_t>(handle_);
    for (const int ending : {SIGINT, SIGTERM, SIGHUP}) {
        // One that is ignored, as under nohup, or that someone else handles, stays so.
        struct sigaction old{};
        if (sigaction(ending, nullptr, &old) == 0 && old.sa_handler == SIG_DFL)
            std::signal(ending, removeUnfinishedAndEnd);
    }
}

void Process::forgetSignals() const {
    if (!unfinished_.empty()) unfinishedFile = nullptr;
}

int Process::start(const std::vector<std::string>& arguments, Pipe pipe) {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) return errno;
    // A later program that inherited an end would keep this pipe open.
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    const bool reads = pipe == Pipe::FromOutput;
    const int theirs = ends[reads ? 1 : 0];
    pipe_.reset(fdopen(ends[reads ? 0 : 1], reads ? "r" : "w"));

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, theirs, reads ? STDOUT_FILENO : STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(messages_.get()), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&streams, reads ? STDIN_FILENO : STDOUT_FILENO, "/dev/null", O_RDWR, 0);
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0], &streams, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    close(theirs);
    if (error == 0) handle_ = child;
    return error;
}

void Process::kill() const { ::kill(static_cast<pid_t>(handle_), SIGKILL); }

bool Process::wait() {
    const auto child = static_cast<pid_t>(std::exchange(handle_, 0));
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(child, &status, 0)) < 0 && errno == EINTR) {
    }
    if (unfinishedWriter == child) unfinishedWriter = 0; // Its number may now be given to another process.
    return ended == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

#endif

} // namespace lacquer::media
