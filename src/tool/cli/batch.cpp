#include "cli/batch.hpp"

#include "cli/command.hpp"
#include "cli/numbered_path.hpp"
#include "cli/progress.hpp"
#include "media/pictures.hpp"
#include "media/video.hpp"
#include "stage/depth_map.hpp"

#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

#include <set>

namespace lacquer::cli {
namespace {

/// So that a folder's HEIC or raw photos are not passed over in silence.
void warnOfOtherKinds(const std::string& folder, bool (*wanted)(const std::string& path)) {
    std::set<std::string> kinds;
    for (const std::string& path : filesIn(folder, [](const std::string&) { return true; }))
        if (!wanted(path) && !media::extensionOf(path).empty()) kinds.insert(media::extensionOf(path));
    if (!kinds.empty())
        printDiagnostics({{{folder},
                           "files of these kinds are left out: " + join({kinds.begin(), kinds.end()}),
                           Severity::Warning}});
}

} // namespace

bool isFolder(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(pathFromUtf8(path), ignored);
}

std::vector<std::string> filesIn(const std::string& folder, bool (*wanted)(const std::string& path)) {
    if (!isFolder(folder)) return {};
    std::set<std::string> files;
    for (const std::string& path : DiskFileSystem().list(folder, FolderDepth::TopOnly))
        if (wanted(path) && !pathToUtf8(pathFromUtf8(path).filename()).starts_with('.')) files.insert(path);
    for (const std::string& path : std::set(files)) files.erase(stage::depthMapBeside(path));
    return {files.begin(), files.end()};
}

std::vector<Job> batchJobs(const std::vector<std::string>& inputs, const std::string& output) {
    if (inputs.empty()) refuse("-o has " + std::string(nameMark) + ", which needs --input");
    const bool videos = media::isVideoName(output);
    const auto wanted = videos ? media::isVideoName : media::isPictureName;
    std::vector<Job> jobs;
    std::map<std::string, std::string> inputsByOutput; // In lower case, as some disks do not tell the two apart.
    for (const std::string& input : inputs) {
        if (input == "-" || NumberedPath::parseInput(input))
            refuse(fmt::format("{} stands for the name of a file, which {} is not", nameMark, quote(input)));
        const std::vector<std::string> files = isFolder(input) ? filesIn(input, wanted) : std::vector{input};
        warnOfOtherKinds(input, wanted);
        if (files.empty())
            throw Error(Error::Cause::BadRequest, videos ? "the folder has no videos" : "the folder has no pictures",
                        {input});
        for (const std::string& file : files) {
            const Job job{file, replaceAll(output, nameMark, pathToUtf8(pathFromUtf8(file).stem()))};
            if (const auto [other, isNew] = inputsByOutput.emplace(lowerCase(job.output), file); !isNew)
                refuse(fmt::format("both {} and {} would be written to {}", quote(other->second), quote(file),
                                   quote(job.output)));
            jobs.push_back(job);
        }
    }
    return jobs;
}

int runBatch(const std::vector<Job>& jobs, const std::function<void(const Job&)>& run) {
    int status = exitFine;
    std::size_t failures = 0;
    std::optional<StatusLine> line;
    for (const Job& job : jobs) {
        if (!line) line.emplace();
        if (line->due()) line->show(fmt::format("{} of {}", &job - jobs.data() + 1, counted(jobs.size(), "file")));
        try {
            run(job);
        } catch (const Error& error) {
            const std::string& file = error.diagnostics().front().where.file;
            const bool isOwn = file == job.input || file == job.output;
            if (error.cause() == Error::Cause::BadRequest && !isOwn) throw;
            line.reset();
            printDiagnostics(error.diagnostics());
            if (!isOwn) printDiagnostics({{{job.input}, "it was not rendered"}});
            status = std::max(status, exitStatus(error));
            ++failures;
        }
    }
    line.reset();
    if (failures > 0)
        printDiagnostics({{.message = fmt::format("{} of {} failed", failures, counted(jobs.size(), "file"))}});
    return status;
}

} // namespace lacquer::cli
