#include "cli/command.hpp"

#include <lacquer/pack.hpp>

namespace lacquer::cli {
namespace {

struct PackArguments {
    std::vector<std::string> files;
    std::string output;
};

int pack(const PackArguments& arguments) {
    if (pathFromUtf8(arguments.output).extension() != ".pack")
        throw Error(Error::Cause::BadRequest, "the name of a pack ends in .pack, so that it replaces no other file");
    writeFile(arguments.output, makePack(arguments.files, rendererDesc()));
    return exitFine;
}

} // namespace

Command packCommand() {
    const auto arguments = std::make_shared<PackArguments>();
    return {
        .name = "pack",
        .summary = "Save compositors and layouts, ready to run, for the small runtime; needs no GL",
        .examples = {"lacquer pack cinematic taa hud.json -o game.pack"},
        .options = {{.names = "FILE",
                     .value = &arguments->files,
                     .help = "Compositors, presets, layouts, and pictures that their images may be set to",
                     .completion = Completion::Compositor,
                     .required = true},
                    {.names = "-o,--output",
                     .value = &arguments->output,
                     .help = "The pack to write",
                     .valueName = "OUT.pack",
                     .required = true}},
        .run = [arguments] { return pack(*arguments); },
    };
}

} // namespace lacquer::cli
