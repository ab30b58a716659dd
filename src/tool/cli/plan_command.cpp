#include "cli/command.hpp"
#include "cli/idle_options.hpp"
#include "cli/reports.hpp"
#include "context/headless.hpp"
#include "stage/stage.hpp"

namespace lacquer::cli {
namespace {

struct PlanArguments : StageArguments {
    bool json = false;
    bool dot = false;
    bool trace = false;
    bool glsl = false;
    bool device = false;
    std::string output;
};

/// The report, for this machine's GL if there is a `context`. What `warnings` held is replaced.
std::string planReport(const PlanArguments& arguments, const context::Headless* context, Diagnostics& warnings) {
    Renderer renderer(context ? context::Headless::loader() : Loader{}, rendererDesc());
    stage::Stage stage(renderer, arguments.stageOptions(), context ? stage::Device::Gl : stage::Device::None);
    warnings = stage.warnings();
    stage.fitOffscreen(arguments.size, arguments.output.empty() || media::isVideoName(arguments.output)
                                           ? Space::Srgb
                                           : fileSpace(arguments.output));

    const double seconds = arguments.frame(arguments.frames.value_or(1) - 1).timeSeconds;
    append(warnings, idleOptions(stage.options(), stage, seconds));
    if (arguments.inputFiles().size() > 1)
        warnings.push_back(warning("this is the plan for the first picture of --input"));
    if (arguments.trace) return renderer.tracePlans(seconds);
    if (arguments.glsl) return renderer.generatedGlsl(seconds);
    const PlanReport report = renderer.plan(seconds);
    const std::string device = context ? renderer.deviceName() : "plain OpenGL 3.3";
    return arguments.json ? planJson(report, device) : arguments.dot ? planDot(report) : planText(report, device);
}

/// Many of other programs' effects need more than OpenGL 3.3, so those are planned for this machine's, if it has one.
std::string planOnLeastDevice(const PlanArguments& arguments, Diagnostics& warnings) {
    std::optional<context::Headless> context;
    if (arguments.device) return planReport(arguments, &context.emplace(), warnings);
    try {
        return planReport(arguments, nullptr, warnings);
    } catch (const Error& refusal) {
        const Diagnostic& first = refusal.diagnostics().front();
        if (first.message.find("cannot run on this device") == std::string::npos) throw;
        try {
            context.emplace();
        } catch (const Error&) {
            throw Error(refusal);
        }
    }
    std::string report = planReport(arguments, &*context, warnings);
    warnings.push_back(warning("plain OpenGL 3.3 cannot run this, so the plan is for this machine's GL"));
    return report;
}

int plan(const PlanArguments& arguments) {
    if (std::ranges::count(std::array{arguments.json, arguments.dot, arguments.trace, arguments.glsl}, true) > 1)
        refuse("give only one of --json, --dot, --trace and --glsl");
    Diagnostics warnings;
    const std::string report = planOnLeastDevice(arguments, warnings);
    printDiagnostics(warnings);
    print(report);
    return exitFine;
}

} // namespace

Command planCommand() {
    const auto arguments = std::make_shared<PlanArguments>();
    Command command{
        .name = "plan",
        .summary = "Show which passes a chain runs, its memory, and why steps were not fused",
        .examples = {"lacquer plan bloom tonemap vignette", "lacquer plan glow.json --size 1920x1080 --device --json",
                     "lacquer plan four_views --dot | dot -Tsvg -o plan.svg"},
        .options = arguments->options("Plan the last of this many frames (default 1)"),
        .run = [arguments] { return plan(*arguments); },
    };
    command.add({{"-o,--output", &arguments->output, "Plan for rendering to this file; nothing is written", "FILE",
                  Completion::File},
                 {"--json", &arguments->json, "As JSON"},
                 {"--dot", &arguments->dot, "As a Graphviz graph"},
                 {"--trace", &arguments->trace, "Print the planner's graph after each stage that changes it"},
                 {"--glsl", &arguments->glsl, "Print the GLSL that the driver gets for each pass"},
                 {"--device", &arguments->device, "For this machine's GL, instead of plain OpenGL 3.3"}});
    return command;
}

} // namespace lacquer::cli
