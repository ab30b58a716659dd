#pragma once

// All that the reference keeps from one frame to the next.

#include "reference/buffer.hpp"

#include <map>
#include <set>
#include <string>

namespace lacquer::reference {

struct Target {
    Buffer buffer{};
    bool data = false;
    bool history = false;
    int clearedIn = -1;            ///< The frame in which its history began.
    std::vector<Buffer> earlier{}; ///< As the frames before this one left it, the last first.
};

/// The last run of a `once` step.
struct OnceRun {
    int frame = -1;
    std::string stamp{};                  ///< Changes whenever the step has to run again.
    std::map<std::string, Buffer> drew{}; ///< Its targets that have no history.
    int decidedIn = -1;                   ///< The last frame in which it could run.
};

/// That of one use in one view, or of one round of a `use` step.
struct UseMemory {
    std::map<std::string, Target> targets{};
    std::map<std::string, OnceRun> onceRuns{};
    std::map<std::string, int> clearingsSeen{}; ///< The `clearedIn` of each history target, when it last ran.
    /// By step and round: the last frame in which a `once` step that it is or holds ran.
    std::map<std::string, int> lastRuns{};
    int restarts = 0; ///< How often its view was resized or reset.
    int ranIn = -1;
};

struct ViewMemory {
    std::array<Extent, 2> sizes{};           ///< Of its viewport, and of that after `scale`.
    std::set<std::string> declared{};        ///< The names of its global targets.
    std::map<std::string, UseMemory> uses{}; ///< By path: "glow/" in the chain, and "glow/blur#0/" for a `use` step.
};

struct GlobalTarget {
    Target left{}; ///< What a view last left in it.
    Buffer atFrameStart{};
    int drawnIn = -1;
    std::map<std::string, OnceRun> onceRuns{}; ///< Of the steps whose targets are all global, and this the first.
};

struct Memory {
    int frame = 0;
    std::map<std::string, ViewMemory> views{};
    std::map<std::string, GlobalTarget> globals{};
    std::map<std::string, Surface> textureTargets{};
};

} // namespace lacquer::reference
