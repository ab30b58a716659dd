#include "cli/command.hpp"
#include "cli/progress.hpp"

#include <lacquer/bake.hpp>
#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

namespace lacquer::cli {
namespace {

struct BakeArguments {
    std::string file;
    std::string output;
    bake::Settings settings;
    int samples = bake::usualSamples;
    std::string sun;
};

int bakeFile(BakeArguments arguments) {
    if (!arguments.sun.empty()) arguments.settings.toSun = stage::parseDirection("--sun", arguments.sun);
    stage::requireFile(arguments.file);
    bake::Bake bake(arguments.file, arguments.settings);
    bake.requireSafeToWrite(arguments.output);
    printDiagnostics(bake.warnings());

    const bake::Settings& chosen = bake.settings();
    const std::size_t maps = std::ranges::max(bake.receivers(), {}, &bake::Receiver::map).map + 1;
    print(fmt::format("Baking {} with --size {} --samples {} --distance {:.4g} --sun {:.3g},{:.3g},{:.3g}\n",
                      counted(maps, "map"), *chosen.size, arguments.samples, *chosen.distance, chosen.toSun->x,
                      chosen.toSun->y, chosen.toSun->z));
    StatusLine status;
    bake.refine(arguments.samples, [&](double share) {
        if (share > 0 && status.due()) status.show(fmt::format("{:.0f}%, {}", 100 * share, status.timeLeft(share)));
        return true;
    });
    bake.save(arguments.output);
    return exitFine;
}

} // namespace

Command bakeCommand() {
    const auto arguments = std::make_shared<BakeArguments>();
    return {
        .name = "bake",
        .summary = "Bake ambient occlusion and the sun's shadow into a glTF model; needs no GL",
        .examples = {"lacquer bake garden.glb -o garden_baked.glb",
                     "lacquer bake garden.glb -o evening.glb --size 2048 --samples 512 --distance 2 --sun -3,1,0"},
        .options = {{.names = "FILE",
                     .value = &arguments->file,
                     .help = "A .glb or .gltf file; meshes with a second UV set receive, and all cast",
                     .completion = Completion::File,
                     .required = true},
                    {.names = "-o,--output",
                     .value = &arguments->output,
                     .help = "The model with its maps",
                     .valueName = "OUT.glb",
                     .completion = Completion::File,
                     .required = true},
                    {.names = "--size",
                     .value = &arguments->settings.size,
                     .help = "Each map's side (default: 1024, or less if there are many)",
                     .valueName = "N",
                     .min = bake::smallestSize,
                     .max = bake::largestSize},
                    {.names = "--samples",
                     .value = &arguments->samples,
                     .help = fmt::format("For each texel (default: {})", bake::usualSamples),
                     .valueName = "N",
                     .min = 1,
                     .max = bake::mostSamples},
                    {.names = "--distance",
                     .value = &arguments->settings.distance,
                     .help = "Nothing farther occludes (default: a quarter of the scene's diagonal)",
                     .valueName = "D"},
                    {.names = "--sun",
                     .value = &arguments->sun,
                     .help = "Towards the sun, with y up (default: the file's directional light, or the studio's)",
                     .valueName = "X,Y,Z"},
                    {.names = "--sun-width",
                     .value = &arguments->settings.sunDegrees,
                     .help = fmt::format("A wider sun casts softer shadows (default: {})", bake::Settings{}.sunDegrees),
                     .valueName = "DEGREES",
                     .min = 0,
                     .max = bake::widestSunDegrees}},
        .run = [arguments] { return bakeFile(*arguments); },
    };
}

} // namespace lacquer::cli
