#include "cli/command.hpp"
#include "viewer/viewer.hpp"

namespace lacquer::cli {

Command viewCommand() {
    struct ViewArguments {
        StageArguments stage;
        viewer::ViewerDesc desc;
    };
    const auto given = std::make_shared<ViewArguments>();
    Command command{
        .name = "view",
        .summary = "Open a window in which to write, tune and inspect effects",
        .examples = {"lacquer view my.json", "lacquer view simple_bloom --input photo.jpg", "lacquer view --console"},
        .options = given->stage.options("Draw this many frames, then exit"),
        .run = [given] {
            viewer::ViewerDesc& desc = given->desc;
            desc.stage = given->stage.stageOptions();
            desc.renderer = rendererDesc();
            desc.size = given->stage.size;
            desc.timeSeconds = given->stage.timeSeconds;
            desc.fps = given->stage.fps;
            desc.frames = given->stage.frames;
            desc.console = desc.console || !desc.consoleName.empty();
            viewer::run(desc);
            return exitFine;
        }};
    command.add({
        {"--paused", &given->desc.paused, "Start with time standing still"},
        {"--console", &given->desc.console, "Let 'lacquer console' attach"},
        {"--console-name", &given->desc.consoleName, "The same, under this name", "NAME"},
        {"-o,--output", &given->desc.output, "Save the last frame on exit", "FILE", Completion::File},
    });
    return command;
}

} // namespace lacquer::cli
