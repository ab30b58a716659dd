#include "cli/command.hpp"

#include <lacquer/animation.hpp>

namespace lacquer::cli {
namespace {

struct ReduceArguments : animation::ReduceRequest {
    double millimetres = 1;
};

int reduceModel(ReduceArguments request) {
    request.toleranceMetres = request.millimetres / 1000;
    const std::vector<animation::ClipReport> clips = animation::reduce(request);
    if (clips.empty())
        printDiagnostics({{{request.input}, "it has no animation, so the output is a copy", Severity::Warning}});
    for (const animation::ClipReport& clip : clips) print(printable(clip.text()) + "\n");
    return exitFine;
}

} // namespace

Command reduceCommand() {
    const auto request = std::make_shared<ReduceArguments>();
    return {
        .name = "reduce",
        .summary = "Write a glTF model with fewer keyframes, within a tolerance; needs no GL",
        .examples = {"lacquer reduce walk.glb -o small.glb", "lacquer reduce crowd.gltf -o crowd.glb --tolerance 10"},
        .options = {{.names = "MODEL",
                     .value = &request->input,
                     .help = "A .glb or .gltf file",
                     .completion = Completion::File,
                     .required = true},
                    {.names = "-o,--output",
                     .value = &request->output,
                     .help = "The new .glb or .gltf file",
                     .valueName = "OUT.glb",
                     .completion = Completion::File,
                     .required = true},
                    {.names = "--tolerance",
                     .value = &request->millimetres,
                     .help = "How far any joint or vertex may move, in millimetres (default 1); 0 drops only what "
                             "interpolation gives back",
                     .valueName = "MM",
                     .min = 0}},
        .run = [request] { return reduceModel(*request); },
    };
}

} // namespace lacquer::cli
