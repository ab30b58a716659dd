#include "cli/tolerance_arguments.hpp"
#include "media/pictures.hpp"

#include <lacquer/detail/input_files.hpp>

#include <fmt/format.h>

#include <future>

namespace lacquer::cli {
namespace {

struct CompareArguments {
    std::string reference;
    std::string test;
    std::string heatMap;
    std::string mask;
    ToleranceArguments tolerance;
    double pixelsPerDegree = regress::defaultPixelsPerDegree;
    bool json = false;
};

std::string summary(const regress::Comparison& found) {
    std::string verdict = !found.passed()             ? "The frames differ: " + found.problem + ".\n"
                          : found.differentPixels > 0 ? "The frames match, within the tolerance.\n"
                                                      : "The frames are equal.\n";
    if (!found.measured || found.differentPixels == 0) return verdict;
    std::string text = verdict + fmt::format("FLIP     mean {:.6f}, max {:.6f}", found.flip.mean, found.flip.max);
    if (const auto& exposures = found.flip.exposures)
        text += fmt::format(", over {} exposures from {:.4f} to {:.4f}", exposures->count, exposures->start,
                            exposures->stop);
    return text + fmt::format("\nPSNR     {:.2f} dB\nPixels   {} different, {} by more than noise\n"
                              "Largest  {:.4g} levels, at ({}, {}) from the bottom left\n",
                              found.psnr, found.differentPixels, found.wrongPixels, found.maxLevels, found.worst.x,
                              found.worst.y);
}

bool coversAny(const regress::Mask& mask, Extent frame) {
    for (int y = 0; y < frame.height; ++y)
        for (int x = 0; x < frame.width; ++x)
            if (mask.covers(x, y, frame)) return true;
    return false;
}

int compare(const CompareArguments& arguments) {
    stage::requireFile(arguments.reference);
    stage::requireFile(arguments.test);
    if (!arguments.heatMap.empty()) {
        fileSpace(arguments.heatMap); // Refuses a wrong kind before the work.
        InputFiles({arguments.reference, arguments.test, arguments.mask}).requireSafeToWrite({arguments.heatMap});
    }
    regress::CompareOptions options{.pixelsPerDegree = arguments.pixelsPerDegree};
    arguments.tolerance.apply(options.tolerance);
    if (!arguments.mask.empty()) {
        stage::requireFile(arguments.mask);
        options.mask.picture = std::make_shared<Image>(media::loadPictureAs(arguments.mask, ReadAs::Data));
    }

    std::future<Image> loading = std::async(media::loadPicture, arguments.test);
    const Image reference = media::loadPicture(arguments.reference);
    const Image test = loading.get();
    const regress::Comparison found = regress::compare(reference, test, options);
    if (!arguments.mask.empty() && !coversAny(options.mask, test.size))
        printDiagnostics({{{arguments.mask}, "the mask leaves nothing out; only its white does", Severity::Warning}});
    print(arguments.json ? regress::toJson(found) : summary(found));
    if (!arguments.heatMap.empty() && found.measured)
        saveImage(regress::heatMap(reference, test, options, found), arguments.heatMap);
    else if (!arguments.heatMap.empty())
        printDiagnostics({{{arguments.heatMap}, "not written, since no pixels were compared", Severity::Warning}});
    return found.passed() ? exitFine : exitInvalid;
}

} // namespace

Command compareCommand() {
    const auto arguments = std::make_shared<CompareArguments>();
    Command command{
        .name = "compare",
        .summary = "Measure how two pictures differ, and fail on more than a driver's noise",
        .examples = {"lacquer compare approved.png frame.png --heatmap heat.png", "lacquer compare a.exr b.exr --json"},
        .options = {{.names = "REFERENCE",
                     .value = &arguments->reference,
                     .help = "The expected picture",
                     .completion = Completion::File,
                     .required = true},
                    {.names = "TEST",
                     .value = &arguments->test,
                     .help = "The picture to judge",
                     .completion = Completion::File,
                     .required = true},
                    {"--json", &arguments->json, "Print the measures as JSON"},
                    {"--heatmap", &arguments->heatMap, "Save a map of the errors", "FILE", Completion::File},
                    {"--mask", &arguments->mask, "Leave out what is white in this picture", "FILE", Completion::File},
                    {.names = "--ppd",
                     .value = &arguments->pixelsPerDegree,
                     .help = "FLIP's pixels per degree (default 67)",
                     .valueName = "N",
                     .min = 1,
                     .max = 500}},
        .run = [arguments] { return compare(*arguments); },
    };
    command.add(arguments->tolerance.options());
    return command;
}

} // namespace lacquer::cli
