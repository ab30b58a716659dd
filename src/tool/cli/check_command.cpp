#include "cli/command.hpp"

#include <set>

namespace lacquer::cli {
namespace {

struct CheckArguments {
    std::vector<std::string> files;
    bool strict = false;
};

int check(const CheckArguments& arguments) {
    Renderer renderer(Loader{}, rendererDesc());
    particles::Library effects;
    std::set<std::string> printed; // Files may share a shader, and so its faults.
    int status = exitFine;
    for (const std::string& file : arguments.files) {
        Diagnostics found;
        try {
            if (scene::isParticleEffect(file)) {
                found = effects.load(file)->warnings;
            } else {
                stage::requireCompositor(file);
                found = renderer.check(file);
            }
        } catch (const Error& error) {
            found = error.diagnostics();
            status = std::max(status, exitStatus(error));
        }
        if (hasErrors(found) || (arguments.strict && !found.empty())) status = std::max(status, exitInvalid);
        for (const Diagnostic& each : found)
            if (printed.insert(each.text()).second) printDiagnostics({each});
    }
    return status;
}

} // namespace

Command checkCommand() {
    const auto arguments = std::make_shared<CheckArguments>();
    return {
        .name = "check",
        .summary = "Report every error in compositors, layouts, shaders and particle effects; needs no GL",
        .examples = {"lacquer check glow.json", "lacquer check --strict effects/*.json"},
        .options = {{.names = "FILE",
                     .value = &arguments->files,
                     .help = "Compositors, layouts, shaders or particle effects",
                     .completion = Completion::Compositor,
                     .required = true},
                    {"--strict", &arguments->strict, "Fail on warnings too"}},
        .run = [arguments] { return check(*arguments); },
    };
}

} // namespace lacquer::cli
