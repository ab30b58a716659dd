#pragma once

// Many inputs, each with an output of its own.

#include <functional>
#include <string>
#include <vector>

namespace lacquer::cli {

/// In an output's path, it stands for the input's name, less its folder and its extension.
inline constexpr std::string_view nameMark = "{name}";

struct Job {
    std::string input;
    std::string output;
};

[[nodiscard]] bool isFolder(const std::string& path);
/// The wanted files of a folder, sorted, less hidden ones and depth maps. Empty if the path is no folder.
[[nodiscard]] std::vector<std::string> filesIn(const std::string& folder, bool (*wanted)(const std::string& path));

/// A job for each input. A folder stands for its pictures, or for its videos if the output is one.
/// Throws Error if a folder has none, or two jobs would write one file.
[[nodiscard]] std::vector<Job> batchJobs(const std::vector<std::string>& inputs, const std::string& output);

/// Runs every job, and reports those that throw Error. It gives the worst exit status. Only a wrong command line, which
/// would fail them all, is thrown on.
int runBatch(const std::vector<Job>& jobs, const std::function<void(const Job&)>& run);

} // namespace lacquer::cli
