#pragma once

#include "workload.hpp"

#include <cstdint>
#include <functional>

namespace lacquer::bench {

/// Milliseconds.
struct Times {
    double wall = 0;
    double process = 0; ///< CPU time of all threads, a software driver's included.
    double thread = 0;  ///< CPU time of the thread that calls GL.
};

[[nodiscard]] Times timeOf(const std::function<void()>& work);

/// RGBA, bottom row first.
using Pixels = std::vector<std::uint8_t>;

/// One workload, set up in one engine.
class Engine {
public:
    virtual ~Engine() = default;
    /// Draws frames `first` onwards, and waits for the GPU. Gives the time that all of them took.
    virtual Times run(int first, int count) = 0;
    /// The last frame.
    [[nodiscard]] virtual Pixels pixels() = 0;
};

/// An engine in this process. Every one is timed by the same loop.
class LocalEngine : public Engine {
public:
    Times run(int first, int count) final;

private:
    virtual void draw(float phase) = 0;
    virtual void finish() = 0;
};

/// What a worker process is asked, on the descriptor `workerChannel`. It begins by sending its device's name and a
/// newline. It answers with Times, or for a `count` of 0 with Pixels.
struct Request {
    int first = 0;
    int count = 0;
};
inline constexpr int workerChannel = 9;

} // namespace lacquer::bench
