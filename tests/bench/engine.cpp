#include "engine.hpp"

#include <ctime>

namespace lacquer::bench {
namespace {

double milliseconds(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) * 1e-6;
}

Times now() {
    return {milliseconds(CLOCK_MONOTONIC), milliseconds(CLOCK_PROCESS_CPUTIME_ID),
            milliseconds(CLOCK_THREAD_CPUTIME_ID)};
}

} // namespace

Times timeOf(const std::function<void()>& work) {
    const Times start = now();
    work();
    const Times end = now();
    return {end.wall - start.wall, end.process - start.process, end.thread - start.thread};
}

Times LocalEngine::run(int first, int count) {
    return timeOf([&] {
        for (int frame = first; frame < first + count; ++frame) {
            draw(0.0137F * static_cast<float>(frame % 1000 + 1));
        }
        finish();
    });
}

} // namespace lacquer::bench
