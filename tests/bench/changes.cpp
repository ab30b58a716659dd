// What it costs to start, and to change a chain.

#include "lacquer_host.hpp"
#include "measures.hpp"
#include "worker.hpp"

#include "context/headless.hpp"
#include "support/scratch.hpp"

#include <unistd.h>

#include <algorithm>
#include <random>

namespace lacquer::bench {
namespace {

/// One view, whose chain has an effect of one step for each shader.
Workload stackOf(const Catalog& catalog, const std::vector<std::string>& shaders) {
    Workload workload{.size = {320, 180}, .shaders = catalog.workloads.at(0).shaders};
    for (const std::string& shader : shaders) {
        workload.chain.push_back({.name = shader,
                                  .targets = {{"in", {}}},
                                  .steps = {{.shader = shader, .inputs = {{"source", "in"}}, .target = "out"}}});
    }
    return workload;
}

/// One compositor, whose steps are a seeded choice among `shaders`.
Workload longEffect(const Catalog& catalog, const std::vector<std::string>& shaders, int steps) {
    Workload workload = stackOf(catalog, {shaders.at(0)});
    std::minstd_rand random(1);
    for (int i = 1; i < steps; ++i) {
        workload.chain[0].steps.push_back(
            {.shader = shaders[random() % shaders.size()], .inputs = {{"source", "out"}}, .target = "out"});
    }
    return workload;
}

/// From loaded compositors to a plan, with no GL. The best of three, each in a new renderer.
double planningMilliseconds(const Workload& workload) {
    std::vector<double> times;
    while (times.size() < 3) {
        Renderer renderer{Loader{}};
        const std::vector<UseDesc> chain = defineChain(renderer, workload);
        for (const UseDesc& use : chain) (void)renderer.loadCompositor(use.use);
        renderer.screen().resize(workload.size);
        times.push_back(timeOf([&] {
                            addViews(renderer.screen(), workload, chain, [](const DrawContext&) {});
                            (void)renderer.plan();
                        }).process);
    }
    return std::ranges::min(times);
}

Row scaling(const std::string& name, const Workload& tenth, const Workload& all) {
    Row row{name, {{"tenth", planningMilliseconds(tenth)}, {"all", planningMilliseconds(all)}}};
    row.addRatio("all", "tenth");
    return row;
}

Row adding(const std::string& compositor) {
    const testing::Scratch cache;
    Row row{compositor};
    for (const char* column : {"cold", "cached"}) {
        Renderer renderer{Loader{}, {.cacheFolder = cache.path("")}};
        Chain& chain = renderer.screen().addView().chain();
        row.add(column, timeOf([&] { chain.add(compositor); }).wall);
    }
    return row;
}

} // namespace

void measureCompiles(const Options& options, Report& report) {
    const Workload ten = stackOf(options.catalog, {"exposure", "tonemap", "blur_h", "gamma", "blur_v", "saturate",
                                                   "sharpen", "contrast", "vignette", "grain"});
    const Scene scene(ten.shaders);
    Renderer renderer(context::Headless::loader(), {.settings = options.settings});
    RenderTarget& target = renderer.addTarget({.size = ten.size, .format = Format::Rgba8});
    const std::vector<UseDesc> uses = defineChain(renderer, ten);
    addViews(target, ten, uses, [&](const DrawContext&) { scene.draw(0); });
    Chain& chain = target.view(0).chain();

    Table table{"compiles", "Programs compiled for a chain of ten effects; passes in the frame; ms until it is sent"};
    const auto after = [&](const std::string& name, const std::function<void()>& change) {
        const std::size_t before = renderer.stats().programsCompiled;
        const Times times = timeOf([&] {
            change();
            renderer.renderFrame({});
        });
        const Stats stats = renderer.stats();
        table.rows.push_back({name,
                              {{"compiled", static_cast<double>(stats.programsCompiled - before)},
                               {"passes", static_cast<double>(stats.passesRun)},
                               {"ms", times.wall}}});
    };
    after("first frame", [] {});
    after("another chain", [&] { chain.assign({uses.rbegin(), uses.rbegin() + 5}); });
    after("switching back", [&] { chain.assign(uses); });
    after("a new size", [&] { target.resize({333, 201}); });
    after("editing one shader", [&] {
        renderer.addFile("contrast.frag", ten.shaders.at("scanlines"));
        (void)renderer.reload();
    });
    report.tables.push_back(table);
}

void measurePlanning(const Options& options, Report& report) {
    const auto steps = [&](const std::string& name, const std::vector<std::string>& shaders) {
        return scaling(name, longEffect(options.catalog, shaders, 100), longEffect(options.catalog, shaders, 1000));
    };
    Workload hundred = options.catalog.workload("view_wall");
    hundred.grid = {10, 10};
    Workload ten = hundred;
    ten.grid = {10, 1};
    report.tables.push_back({"planning",
                             "CPU time to plan, in ms, against a tenth as many",
                             {steps("1000 mixed steps", {"sharpen", "saturate", "contrast", "blur_h", "vignette"}),
                              steps("1000 fusable steps", {"saturate", "contrast", "vignette", "gamma"}),
                              scaling("100 views", ten, hundred)}});
}

void measureFirstFrame(const Options& options, Report& report) {
    Table table{"first_frame", "From a new Renderer in a new process to its first finished frame, in ms. Cold: no "
                               "cache of Lacquer's or the driver's"};
    for (const std::string name : {"ldr_stack", "hdr_stack"}) {
        const Extent size = options.catalog.workload(name, options.size).size;
        const testing::Scratch scratch;
        const std::string caches = scratch.path("");
        Row row{name};
        for (const char* column : {"cold", "cached"}) {
            Worker worker({"env", "MESA_SHADER_CACHE_DIR=" + caches, "__GL_SHADER_DISK_CACHE_PATH=" + caches,
                           options.program, "--folder", options.catalog.folder, "--workloads", name, "--size",
                           std::to_string(size.width) + "x" + std::to_string(size.height), "--compute",
                           std::to_string(static_cast<int>(options.settings.compute)), "--serve-first-frame",
                           caches + "/lacquer"});
            Times times;
            worker.receive(&times, sizeof times);
            row.add(column, times.wall);
        }
        table.rows.push_back(row);
    }
    report.tables.push_back(table);
    report.tables.push_back({"adding", "A new Renderer's first Chain::add, in ms", {adding("cinematic")}});
}

void serveFirstFrame(const Options& options, const std::string& cacheFolder) {
    const Workload workload = options.catalog.workload(options.workloads.at(0), options.size);
    std::optional<LacquerHost> host;
    const Times times = timeOf([&] {
        host.emplace(workload, RendererDesc{.settings = options.settings, .cacheFolder = cacheFolder}).run(0, 1);
    });
    if (write(workerChannel, &times, sizeof times) < 0) throw Error(Error::Cause::System, "nobody is listening");
}

} // namespace lacquer::bench
