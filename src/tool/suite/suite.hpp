#pragma once

// Suite files as plain data. docs/regression.md gives the meanings.

#include "stage/options.hpp"

#include <lacquer/regress.hpp>

namespace lacquer::regress {

inline constexpr std::size_t mostCases = 10'000;
inline constexpr int mostFrames = 100'000;

/// One frame to check, with its defaults and matrix values filled in, and its paths resolved.
struct Case {
    std::string name{};
    Location where{};
    std::string file{}; ///< A frame that another renderer made, instead of all that `stage` would draw.
    stage::Options stage{};
    Extent size{}; ///< Empty: the picture's, else 1280 by 720.
    double time = 0;
    int frames = 1;
    double fps = 60;
    bool hdr = false;
    CompareOptions compare{};
    std::string maskFile{};   ///< Where `compare` has its mask's picture from.
    bool namesSource = false; ///< Its `input` or `scene` is its own, and not the defaults'.
};

/// Those beside the suite.
struct SuiteFolders {
    std::string baselines{};
    std::string reports{};
};

struct Suite {
    std::vector<Case> cases{};
    Diagnostics warnings{};
};

/// For a suite file or a folder of frames. It need not exist.
[[nodiscard]] SuiteFolders foldersOf(const std::string& path);

/// Throws Error with every fault in the file.
[[nodiscard]] Suite parseSuite(std::string bytes, const std::string& path);
/// A suite file, or a folder in which every picture is a case. Throws Error.
[[nodiscard]] Suite loadSuite(const std::string& path);

/// Every file that the suite reads, but for its baselines, however deep the reader. It needs no GL.
[[nodiscard]] std::vector<std::string> inputsOf(const Suite& suite);

/// A suite's own folder may have come with it, as a link to anywhere. Throws Error if so, ending with `hint`.
void refuseLink(const std::string& folder, const std::string& hint = {});

/// Draws the case on a renderer of its own, in the current context, and checks it.
Result checkCase(Checker& checker, const Case& test, const Loader& loader, const RendererDesc& renderer);

/// A layout's frame, to be guarded from now on. Paths are as the program would open them.
struct NewCase {
    std::string name{};
    std::string layout{};
    std::string scene{};
    std::string input{}; ///< Instead of `scene`.
    Extent size{};
    double time = 0;
    int frames = 1;
};

/// Draws the case in the current context, approves it, and puts it first in the suite, which is made if need be. The
/// rest of the file stays as it was written. Throws Error, also for a name that is taken, and leaves the suite alone.
void addToSuite(const std::string& suitePath, const NewCase& added, const Loader& loader);

} // namespace lacquer::regress
