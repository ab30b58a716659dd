#include "measures.hpp"

#include "context/headless.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <glad/gl.h>

namespace lacquer::bench {
namespace {

using Measure = void (*)(const Options&, Report&);

int run(int argc, char** argv) {
    const std::map<std::string, Measure> known{{"frames", measureFrames},
                                               {"overhead", measureOverhead},
                                               {"compiles", measureCompiles},
                                               {"planning", measurePlanning},
                                               {"first_frame", measureFirstFrame}};
    const std::map<std::string, ComputePolicy> policies{
        {"auto", ComputePolicy::ByDevice}, {"never", ComputePolicy::Never}, {"always", ComputePolicy::WherePossible}};

    Options options{.program = argv[0], .ogreProgram = std::string(argv[0]) + "_ogre"};
    std::vector<std::string> measures{"frames", "overhead", "compiles", "planning", "first_frame"};
    std::string folder = LACQUER_WORKLOADS;
    std::string jsonFile;
    std::string firstFrameCache;
    std::vector<int> size;

    CLI::App app{"Runs workloads through Lacquer, OGRE and a bare GL loop, and compares their times and frames."};
    app.option_defaults()->always_capture_default();
    app.add_option("-m,--measures", measures, "What to measure")->delimiter(',')->check(CLI::IsMember(known));
    app.add_option("-w,--workloads", options.workloads, "Those that `frames` runs; by default all")->delimiter(',');
    app.add_option("-e,--engines", options.engines, "`floor` is the scene and one copy; `plain` is Lacquer unoptimised")
        ->delimiter(',')
        ->check(CLI::IsMember(std::vector(options.engines)));
    app.add_option("-s,--size", size, "WxH, in place of each workload's")
        ->delimiter('x')
        ->expected(2)
        ->check(CLI::Range(6, limits::side));
    app.add_option("-b,--batches", options.batches, "0 times no frames")->check(CLI::Range(0, 1000));
    app.add_option("--batch-ms", options.batchMilliseconds, "About how long each lasts")->check(CLI::Range(1.0, 6e4));
    app.add_option("--compute", options.settings.compute, "Whether Lacquer dispatches quad passes as compute shaders")
        ->transform(CLI::CheckedTransformer(policies));
    app.add_option("--folder", folder, "Where the workloads are")->check(CLI::ExistingDirectory);
    app.add_option("--json", jsonFile, "Also write the figures to this file; - prints them instead of the tables");
    app.add_option("--serve-first-frame", firstFrameCache)->group("");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    options.catalog = Catalog::load(folder);
    if (!size.empty()) options.size = {size[0], size[1]};
    for (const std::string& name : options.workloads) (void)options.catalog.workload(name);

    const context::Headless context;
    if (!firstFrameCache.empty()) {
        serveFirstFrame(options, firstFrameCache);
        return 0;
    }

    Report report{.device = reinterpret_cast<const char*>(glGetString(GL_RENDERER))};
    report.notes.push_back(fmt::format("OpenGL {}", reinterpret_cast<const char*>(glGetString(GL_VERSION))));
    for (const std::string& measure : measures) known.at(measure)(options, report);

    fmt::print("{}", jsonFile == "-" ? report.json() : report.text());
    if (!jsonFile.empty() && jsonFile != "-") writeFile(jsonFile, report.json());
    return report.failures.empty() ? 0 : 1;
}

} // namespace
} // namespace lacquer::bench

int main(int argc, char** argv) try { return lacquer::bench::run(argc, argv); } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
