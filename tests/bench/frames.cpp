#include "bare_loop.hpp"
#include "lacquer_host.hpp"
#include "measures.hpp"
#include "worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace lacquer::bench {
namespace {

struct Entrant {
    std::string name{};
    std::unique_ptr<Engine> engine{};
    std::vector<Times> frames{}; ///< One frame's, in each batch.
};

/// Null, with a note, if OGRE cannot be compared here.
std::unique_ptr<Engine> startOgre(const Options& options, const Workload& workload, Report& report) {
    std::string why = "its worker, " + options.ogreProgram + ", is not built";
    try {
        if (std::filesystem::exists(pathFromUtf8(options.ogreProgram))) {
            auto ogre = std::make_unique<OgreWorker>(options.ogreProgram, options.catalog.folder, workload);
            if (ogre->device() == report.device) return ogre;
            why = "its display has another device, " + ogre->device();
        }
    } catch (const Error& error) {
        why = error.diagnostics().at(0).message;
    }
    const std::string note = "OGRE did not run (" + why + "): the bare loop stands in for it.";
    if (std::ranges::find(report.notes, note) == report.notes.end()) report.notes.push_back(note);
    return nullptr;
}

/// Each has drawn its first frames, so that nothing is left to compile or allocate.
std::vector<Entrant> enter(const Options& options, const Workload& workload, Report& report) {
    std::vector<Entrant> entrants;
    for (const std::string& name : options.engines) {
        std::unique_ptr<Engine> engine;
        if (name == "ogre") {
            engine = startOgre(options, workload, report);
        } else if (name == "bare" || name == "floor") {
            engine = std::make_unique<BareLoop>(name == "bare" ? workload : workload.floor());
        } else {
            RendererDesc desc{.settings = options.settings};
            desc.settings.optimize = name == "lacquer";
            desc.settings.specialize = Specialize::AtOnce; // As a chain is once it has run for a while.
            engine = std::make_unique<LacquerHost>(workload, desc);
        }
        if (!engine) continue;
        engine->run(0, 2);
        entrants.push_back({name, std::move(engine)});
    }
    return entrants;
}

/// The engines take turns, a batch each, and a different one starts each round.
void race(std::vector<Entrant>& entrants, const Options& options) {
    if (options.batches == 0) return;
    std::vector<int> counts;
    for (const Entrant& entrant : entrants) {
        const double frame = entrant.engine->run(0, 2).wall / 2;
        counts.push_back(static_cast<int>(std::clamp(options.batchMilliseconds / frame, 2.0, 5000.0)));
    }
    for (int batch = 0; batch < options.batches; ++batch) {
        for (std::size_t turn = 0; turn < entrants.size(); ++turn) {
            const std::size_t i = (turn + batch) % entrants.size();
            const Times times = entrants[i].engine->run(batch * counts[i], counts[i]);
            entrants[i].frames.push_back({times.wall / counts[i], times.process / counts[i], times.thread / counts[i]});
        }
    }
}

Row medians(const std::string& name, const std::vector<Entrant>& entrants, double Times::* clock) {
    Row row{name};
    for (const Entrant& entrant : entrants) {
        std::vector<Times> frames = entrant.frames;
        std::ranges::sort(frames, {}, clock);
        row.add(entrant.name, (frames.at(frames.size() / 2).*clock + frames.at((frames.size() - 1) / 2).*clock) / 2);
    }
    row.addRatio("ogre", "lacquer");
    row.addRatio("bare", "lacquer");
    return row;
}

void addGeometricMean(Table& table, const Catalog& catalog) {
    std::vector<Row> rows = table.rows;
    std::erase_if(rows, [&](const Row& row) { return !catalog.workload(row.name).standard; });
    if (rows.size() < 2) return;
    Row mean{"geometric mean"};
    for (const auto& [column, first] : rows[0].cells) {
        double logs = 0;
        for (const Row& row : rows) logs += std::log(row.find(column).value_or(NAN));
        mean.add(column, std::exp(logs / static_cast<double>(rows.size())));
    }
    table.rows.push_back(mean);
}

Pixels framePixels(Engine& engine) {
    // A frame of its own, so that an engine that repeats an old one fails.
    engine.run(977, 1);
    return engine.pixels();
}

/// Under 2% of the values may be off by more than 1 of 255, and none by more than 6.
Row agreement(const Workload& workload, const std::vector<Entrant>& entrants, Report& report) {
    BareLoop bare(workload);
    const Pixels reference = framePixels(bare);
    if (std::ranges::count(reference, reference.at(0)) == std::ssize(reference)) {
        report.failures.push_back(workload.name + ": the bare loop's frame is blank");
    }
    Row row{workload.name};
    for (const Entrant& entrant : entrants) {
        if (entrant.name == "bare" || entrant.name == "floor") continue;
        const Pixels pixels = framePixels(*entrant.engine);
        double off = 0;
        int worst = 0;
        for (std::size_t i = 0; i < reference.size(); ++i) {
            const int difference = std::abs(pixels[i] - reference[i]);
            off += difference > 1 ? 1 : 0;
            worst = std::max(worst, difference);
        }
        const double percent = 100 * off / static_cast<double>(reference.size());
        row.add(entrant.name + " %", percent);
        row.add(entrant.name + " worst", worst);
        if (percent >= 2 || worst > 6) {
            report.failures.push_back(fmt::format("{}: {} differs from the bare loop", workload.name, entrant.name));
        }
    }
    return row;
}

Row memory(const Workload& workload, const std::vector<Entrant>& entrants) {
    constexpr double mebibyte = 1 << 20;
    Row row{workload.name};
    row.add("declared", static_cast<double>(workload.declaredBytes()) / mebibyte);
    for (const Entrant& entrant : entrants) {
        if (auto* host = dynamic_cast<LacquerHost*>(entrant.engine.get())) {
            const Stats stats = host->renderer().stats();
            row.add(entrant.name, static_cast<double>(stats.textureBytes) / mebibyte);
            row.add(entrant.name + " passes", static_cast<double>(stats.passesRun));
        }
    }
    row.addRatio("lacquer", "declared");
    return row;
}

} // namespace

void measureFrames(const Options& options, Report& report) {
    const std::string method = fmt::format(" a frame, in ms: the median of {} batches", options.batches);
    Table wall{"time", "Time" + method};
    Table cpu{"cpu", "CPU time of all threads" + method};
    Table pictures{"agreement", "Against the bare loop: the share of values off by more than 1 of 255, and the worst"};
    Table bytes{"memory", "Texture memory in MiB, without the destination; passes a frame"};

    std::vector<std::string> names = options.workloads;
    if (names.empty()) {
        for (const Workload& workload : options.catalog.workloads) names.push_back(workload.name);
    }
    for (const std::string& name : names) {
        const Workload workload = options.catalog.workload(name, options.size);
        fmt::print(stderr, "{} at {}x{}\n", name, workload.size.width, workload.size.height);
        std::vector<Entrant> entrants = enter(options, workload, report);
        race(entrants, options);
        if (options.batches > 0) {
            wall.rows.push_back(medians(name, entrants, &Times::wall));
            cpu.rows.push_back(medians(name, entrants, &Times::process));
        }
        pictures.rows.push_back(agreement(workload, entrants, report));
        bytes.rows.push_back(memory(workload, entrants));
    }
    addGeometricMean(wall, options.catalog);
    addGeometricMean(cpu, options.catalog);
    if (options.batches > 0) report.tables.insert(report.tables.end(), {wall, cpu});
    report.tables.insert(report.tables.end(), {pictures, bytes});
}

void measureOverhead(const Options& options, Report& report) {
    if (options.batches == 0) return;
    std::vector<Entrant> entrants = enter(options, options.catalog.workload("view_wall", {{24, 24}}), report);
    race(entrants, options);
    report.tables.push_back(
        {"overhead",
         "view_wall at 24x24, in ms a frame",
         {medians("CPU, all threads", entrants, &Times::process),
          medians("CPU, calling thread", entrants, &Times::thread), medians("time", entrants, &Times::wall)}});
}

} // namespace lacquer::bench
