#include "worker.hpp"

#include <lacquer/diagnostic.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

extern char** environ;

namespace lacquer::bench {
namespace {

std::vector<std::string> ogreCommand(const std::string& program, const std::string& folder, const Workload& workload) {
    std::vector<std::string> command{program, folder, workload.name, std::to_string(workload.size.width),
                                     std::to_string(workload.size.height)};
    if (std::getenv("DISPLAY") == nullptr) {
        command.insert(command.begin(), {"xvfb-run", "--auto-servernum"});
    }
    return command;
}

} // namespace

Worker::Worker(std::vector<std::string> command) : name_(command.at(0)) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        throw Error(Error::Cause::System, std::strerror(errno));
    }
    socket_ = ends[0];
    fcntl(socket_, F_SETFD, FD_CLOEXEC);

    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) {
        arguments[i] = command[i].data();
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], workerChannel);
    const int failure = posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) {
        close(socket_);
        throw Error(Error::Cause::System, "cannot start " + name_ + ": " + std::strerror(failure));
    }
}

Worker::~Worker() {
    close(socket_);
    waitpid(process_, nullptr, 0);
}

void Worker::send(const void* bytes, std::size_t size) {
    if (::send(socket_, bytes, size, MSG_NOSIGNAL) != static_cast<ssize_t>(size)) {
        throw Error(Error::Cause::System, name_ + " ended early");
    }
}

void Worker::receive(void* bytes, std::size_t size) {
    if (recv(socket_, bytes, size, MSG_WAITALL) != static_cast<ssize_t>(size)) {
        throw Error(Error::Cause::System, name_ + " ended early");
    }
}

std::string Worker::receiveLine() {
    std::string line;
    char next = 0;
    for (receive(&next, 1); next != '\n'; receive(&next, 1)) {
        line += next;
    }
    return line;
}

OgreWorker::OgreWorker(const std::string& program, const std::string& folder, const Workload& workload)
    : worker_(ogreCommand(program, folder, workload)), size_(workload.size), device_(worker_.receiveLine()) {}

Times OgreWorker::run(int first, int count) {
    const Request request{first, count};
    worker_.send(&request, sizeof request);
    Times times;
    worker_.receive(&times, sizeof times);
    return times;
}

Pixels OgreWorker::pixels() {
    const Request request{};
    worker_.send(&request, sizeof request);
    Pixels result(std::size_t{4} * size_.width * size_.height);
    worker_.receive(result.data(), result.size());
    return result;
}

} // namespace lacquer::bench
