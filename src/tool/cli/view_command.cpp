#include "cli/command.hpp"
#include "cli/idle_options.hpp"
#include "cli/numbered_path.hpp"
#include "media/video.hpp"
#include "viewer/paths.hpp"
#include "viewer/viewer.hpp"

namespace lacquer::cli {
namespace {

struct ViewArguments : StageArguments {
    viewer::ViewerDesc desc;
};

int openViewer(const ViewArguments& arguments) {
    viewer::ViewerDesc desc = arguments.desc;
    desc.stage = arguments.stageOptions();
    desc.stage.standIns = false; // It would save them into layouts.
    if (!arguments.noSpecialize) desc.stage.specialize = Specialize::WhenSteady;
    desc.renderer = rendererDesc();
    desc.size = arguments.size;
    desc.timeSeconds = arguments.timeSeconds;
    desc.fps = arguments.framesASecond();
    if (!arguments.fps && media::isVideoName(desc.stage.input)) {
        stage::requireFile(desc.stage.input);
        desc.fps = media::probeVideo(desc.stage.input).fps;
    }
    desc.frames = arguments.frames;
    desc.console = desc.console || !desc.consoleName.empty();
    desc.otherInputs = arguments.inputFiles();
    desc.review = [options = desc.stage, seconds = desc.timeSeconds](const stage::Stage& stage) {
        return idleOptions(options, stage, seconds);
    };
    if (NumberedPath::parse(desc.output) || desc.output == "-")
        refuse("the viewer's -o names one file, for the last frame; 'lacquer render' writes every frame");
    if (!desc.output.empty()) desc.outputSpace = fileSpace(viewer::picturePath(desc.output));
    if (desc.otherInputs.size() > 1) printDiagnostics({warning("the viewer shows only the first picture of --input")});
    if (desc.paused && desc.frames) printDiagnostics({warning("--paused changes nothing, as --frames moves time on")});
    viewer::run(desc);
    return exitFine;
}

} // namespace

Command viewCommand() {
    const auto given = std::make_shared<ViewArguments>();
    Command command{
        .name = "view",
        .summary = "Open a window in which to write, tune and inspect effects",
        .examples = {"lacquer view my.json", "lacquer view simple_bloom --input photo.jpg", "lacquer view --console"},
        .options = given->options("Draw this many frames, then exit"),
        .run = [given] { return openViewer(*given); },
    };
    command.add({
        {"--paused", &given->desc.paused, "Start with time standing still"},
        {"--console", &given->desc.console, "Let 'lacquer console' attach"},
        {"--console-name", &given->desc.consoleName, "The same, under this name", "NAME"},
        {"-o,--output", &given->desc.output, "Save the last frame on exit, as PNG, JPEG or EXR", "FILE",
         Completion::File},
    });
    return command;
}

} // namespace lacquer::cli
