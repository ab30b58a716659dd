#include "cli/command.hpp"

#include <lacquer/import.hpp>

#include <algorithm>

namespace lacquer::cli {
namespace {

std::string beside(const std::string& output, const std::string& relative) {
    return pathToUtf8(pathFromUtf8(output).parent_path() / pathFromUtf8(relative));
}

/// The errors that loading the result would give, with those in GLSL at their places in the original files.
Diagnostics errorsOfResult(ImportRequest request) {
    request.pointAtSource = true;
    Renderer renderer(Loader{});
    for (auto& [path, bytes] : importEffect(request).files)
        renderer.addFile(beside(request.output, path), std::move(bytes));
    Diagnostics errors = renderer.check(request.output);
    std::erase_if(errors, [](const Diagnostic& each) { return each.severity != Severity::Error; });
    for (Diagnostic& error : errors)
        if (pathFromUtf8(error.where.file).lexically_normal() == pathFromUtf8(request.output).lexically_normal())
            error.where = {request.file};
    return errors;
}

int importFile(const ImportRequest& request) {
    stage::requireFile(request.file);
    if (pathFromUtf8(request.output).extension() != ".json")
        throw Error(Error::Cause::BadRequest, "the output's name must end in .json", {request.output});
    const Imported imported = importEffect(request);
    printDiagnostics(imported.diagnostics);
    if (hasErrors(imported.diagnostics)) return exitInvalid;
    if (Diagnostics errors = errorsOfResult(request); !errors.empty()) throw Error(std::move(errors));

    // The JSON goes last, so that a failure leaves none that names a missing file.
    for (const auto& [path, bytes] : imported.files)
        if (path != imported.main) writeFile(beside(request.output, path), bytes);
    writeFile(request.output, imported.files.at(imported.main));
    return exitFine;
}

} // namespace

Command importCommand() {
    const auto request = std::make_shared<ImportRequest>();
    return {
        .name = "import",
        .summary = "Turn an ISF file or an OGRE compositor into a compositor file; needs no GL",
        .examples = {"lacquer import Ripples.fs -o effects/ripples.json",
                     "lacquer import Examples.compositor --name \"Old TV\" --search Media -o old_tv.json"},
        .options = {{.names = "FILE",
                     .value = &request->file,
                     .help = "An ISF .fs file, or an OGRE .compositor script",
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
                     .required = true}},
        .run = [request] { return importFile(*request); },
    };
}

} // namespace lacquer::cli
