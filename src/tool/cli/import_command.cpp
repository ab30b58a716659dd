#include "cli/command.hpp"
#include "cli/import_record.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/import.hpp>

#include <algorithm>

namespace lacquer::cli {
namespace {

struct ImportArguments : ImportRequest {
    std::vector<std::string> originals;
    bool force = false;
};

std::string beside(const std::string& output, const std::string& relative) {
    return pathToUtf8(pathFromUtf8(output).parent_path() / pathFromUtf8(relative));
}

/// What writing an import's files would do to the disk.
struct Changes {
    FileContents files;                ///< Those that are new or differ, and the record of them.
    std::vector<std::string> handmade; ///< The paths among those that hold what no import wrote.
};

Changes changesFor(const Imported& imported, const std::string& output) {
    // No imported file's name has a hyphen.
    const std::string recordPath = beside(output, imported.folder + "/import-checksums.txt");
    ImportRecord record(recordPath);
    Changes changes;
    for (const auto& [name, bytes] : imported.files) {
        const std::string path = beside(output, name);
        const std::optional<std::string> old = DiskFileSystem().read(path, limits::pictureFileBytes);
        if (old == bytes) continue;
        if (isTaken(path) && !(old && record.wrote(name, *old))) changes.handmade.push_back(path);
        changes.files[path] = bytes;
        record.add(name, bytes);
    }
    if (changes.files.empty()) return changes;
    if (record.displaced()) changes.handmade.push_back(recordPath);
    changes.files[recordPath] = record.text();
    return changes;
}

int importFile(ImportArguments request) {
    for (const std::string& file : request.originals) stage::requireFile(file);
    request.file = request.originals.at(0);
    request.following.assign(request.originals.begin() + 1, request.originals.end());
    if (pathFromUtf8(request.output).extension() != ".json")
        throw Error(Error::Cause::BadRequest, "the output's name must end in .json", {request.output});
    std::vector<std::string> sources;
    const Imported imported = [&] {
        InputFiles read;
        Imported result = importEffect(request);
        sources = read.paths();
        return result;
    }();
    printDiagnostics(imported.diagnostics);
    if (hasErrors(imported.diagnostics)) return exitInvalid;

    const Changes changes = changesFor(imported, request.output);
    std::vector<std::string> outputs;
    for (const auto& file : changes.files) outputs.push_back(file.first);
    InputFiles(sources).requireSafeToWrite(outputs);
    Diagnostics refusals;
    for (const std::string& path : changes.handmade)
        refusals.push_back(
            {{path}, "this was written or edited by hand, so nothing was imported; --force replaces it"});
    if (!refusals.empty() && !request.force) throw Error(refusals, Error::Cause::BadRequest);
    writeFiles(changes.files);
    return exitFine;
}

} // namespace

Command importCommand() {
    const auto request = std::make_shared<ImportArguments>();
    return {
        .name = "import",
        .summary = "Turn another program's effect into a compositor file; needs no GL",
        .examples = {"lacquer import Ripples.fs -o effects/ripples.json",
                     "lacquer import Examples.compositor --name \"Old TV\" --search Media -o old_tv.json"},
        .options = {{.names = "FILE",
                     .value = &request->originals,
                     .help = "The effect: " + join(importableExtensions()) + "; or several mpv shaders",
                     .completion = Completion::File,
                     .required = true},
                    {.names = "--name",
                     .value = &request->name,
                     .help = "Which of the script's compositors",
                     .valueName = "COMPOSITOR"},
                    {.names = "--search",
                     .value = &request->search,
                     .help = "A folder with OGRE's materials, programs and pictures, at any depth",
                     .valueName = "DIR",
                     .completion = Completion::Folder},
                    {.names = "-o,--output",
                     .value = &request->output,
                     .help = "The compositor file; what it needs goes into OUT_files beside it",
                     .valueName = "OUT.json",
                     .completion = Completion::File,
                     .required = true},
                    {"--force", &request->force, "Also replace files that were written or edited by hand"}},
        .run = [request] { return importFile(*request); },
    };
}

} // namespace lacquer::cli
