#pragma once

#include "engine.hpp"

#include <sys/types.h>

namespace lacquer::bench {

/// A child process, with a socket to it on its descriptor `workerChannel`. Failures throw Error.
class Worker {
public:
    explicit Worker(std::vector<std::string> command);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    /// Hangs up, and waits for it to end.
    ~Worker();

    void send(const void* bytes, std::size_t size);
    void receive(void* bytes, std::size_t size);
    [[nodiscard]] std::string receiveLine();

private:
    std::string name_;
    pid_t process_ = 0;
    int socket_ = -1;
};

/// OGRE, in the worker `program`. With no display it runs under xvfb-run.
class OgreWorker final : public Engine {
public:
    OgreWorker(const std::string& program, const std::string& folder, const Workload& workload);
    /// Its GL_RENDERER.
    [[nodiscard]] const std::string& device() const { return device_; }
    Times run(int first, int count) override;
    Pixels pixels() override;

private:
    Worker worker_;
    Extent size_;
    std::string device_;
};

} // namespace lacquer::bench
