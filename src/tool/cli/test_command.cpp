#include "cli/platform.hpp"
#include "cli/test_reports.hpp"
#include "cli/tolerance_arguments.hpp"
#include "context/headless.hpp"
#include "suite/suite.hpp"

#include <lacquer/detail/escape.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace lacquer::cli {
namespace {

namespace fs = std::filesystem;
using regress::Case;
using regress::shellWord;
using regress::Status;

struct TestArguments {
    std::string suite;
    std::vector<std::string> filters;
    std::vector<std::string> names;
    std::string shard;
    std::string baselines;
    std::string report;
    std::string driver;
    ToleranceArguments tolerance;
    bool update = false;
    bool prune = false;
    bool list = false;
};

/// One that is not valid counts as the whole suite, so that the run's failure still has a report to replace.
Shard shardOf(const TestArguments& arguments) { return parseShard(arguments.shard, "/").value_or(Shard{}); }

/// Refuses options that cannot be obeyed, and warns of those that change nothing.
void checkOptions(const TestArguments& arguments) {
    if (!arguments.shard.empty() && !parseShard(arguments.shard, "/"))
        refuse("--shard takes I/N with I from 1 to N, such as 2/4, not '" + arguments.shard + "'");
    if (!arguments.driver.empty() && !arguments.update) refuse("--driver needs --update");
    if (!arguments.list) return;
    if (arguments.update || arguments.prune)
        refuse(std::string(arguments.update ? "--update" : "--prune") + " cannot go with --list, which checks nothing");
    const auto& [levels, pixels, flip] = arguments.tolerance;
    for (const auto& [option, given] : {std::pair{"--baselines", !arguments.baselines.empty()},
                                        {"--report", !arguments.report.empty()},
                                        {"--levels", levels.has_value()},
                                        {"--pixels", pixels.has_value()},
                                        {"--flip", flip.has_value()}})
        if (given) printDiagnostics({warning(std::string(option) + " does nothing with --list")});
}

/// Whether the name holds the filter, in which `*` stands for any text.
bool matches(std::string_view name, std::string_view filter) {
    for (std::size_t at = 0;;) {
        const std::size_t star = filter.find('*');
        const std::string_view piece = filter.substr(0, star);
        at = name.find(piece, at);
        if (at == std::string_view::npos || star == std::string_view::npos) return at != std::string_view::npos;
        at += piece.size();
        filter.remove_prefix(star + 1);
    }
}

std::vector<Case> select(const std::vector<Case>& cases, const std::vector<std::string>& names,
                         const TestArguments& arguments) {
    const auto fail = [&](const std::string& why) { return Error(Error::Cause::InvalidFile, why, {arguments.suite}); };
    if (cases.empty()) throw fail("there is no case to check");
    const std::set<std::string> known(names.begin(), names.end());
    const std::set<std::string> named(arguments.names.begin(), arguments.names.end());
    for (const std::string& name : arguments.names)
        if (!known.contains(name)) throw fail("no case is named '" + name + "'" + suggestion(name, names));
    for (const std::string& filter : arguments.filters)
        if (std::ranges::none_of(names, [&](const std::string& name) { return matches(name, filter); }))
            throw fail("the filter '" + filter + "' matches no case" + suggestion(filter, names));

    const Shard shard = shardOf(arguments);
    std::vector<Case> chosen;
    std::size_t wanted = 0;
    for (const Case& test : cases) {
        const bool asked = (arguments.names.empty() && arguments.filters.empty()) || named.contains(test.name) ||
                           std::ranges::any_of(arguments.filters,
                                               [&](const std::string& filter) { return matches(test.name, filter); });
        if (!asked || wanted++ % shard.count != shard.index - 1) continue;
        arguments.tolerance.apply(chosen.emplace_back(test).compare.tolerance);
    }
    return chosen;
}

/// The folder that was given with `option`, or else the suite's own.
std::string folderFor(const std::string& given, const std::string& own, const std::string& option) {
    if (!given.empty()) return given;
    regress::refuseLink(own, "; to use the folder behind it, name it with " + option);
    return own;
}

bool isInside(const std::string& path, const std::string& folder) {
    const auto full = [](const std::string& each) { return fs::weakly_canonical(fs::absolute(pathFromUtf8(each))); };
    const fs::path relative = full(path).lexically_relative(full(folder));
    return !relative.empty() && *relative.begin() != "..";
}

TestReports reportsOf(const TestArguments& arguments) {
    return {folderFor(arguments.report, regress::foldersOf(arguments.suite).reports, "--report"), shardOf(arguments)};
}

/// For a run that ends before it can write its reports.
void reportFailure(const TestArguments& arguments, const std::string& why) {
    if (arguments.list || (arguments.suite.empty() && arguments.report.empty())) return;
    try {
        reportsOf(arguments).replaceWithFailure(arguments.suite, why);
    } catch (const Error&) {
        return; // The folder is a link, and is left alone.
    }
}

/// The suite must outlive it.
regress::CheckerDesc checkerFor(const regress::Suite& suite, const TestArguments& arguments) {
    const TestReports reports = reportsOf(arguments);
    regress::CheckerDesc desc{
        .baselines = folderFor(arguments.baselines, regress::foldersOf(arguments.suite).baselines, "--baselines"),
        .reports = reports.folder,
        .name = reports.name(),
        .title = arguments.suite,
        .update = arguments.update,
        .driver = arguments.driver,
        .inputs = [&suite] { return regress::inputsOf(suite); }};
    if (isInside(desc.baselines, arguments.suite) || (arguments.prune && isInside(arguments.suite, desc.baselines)))
        throw Error(Error::Cause::BadRequest, "the baselines need a folder of their own", {desc.baselines});

    std::string command = "lacquer test " + shellWord(arguments.suite);
    if (!arguments.baselines.empty()) command += " --baselines " + shellWord(arguments.baselines);
    if (!arguments.report.empty()) command += " --report " + shellWord(arguments.report);
    if (const auto levels = arguments.tolerance.levels) command += fmt::format(" --levels {}", *levels);
    if (const auto pixels = arguments.tolerance.pixels) command += fmt::format(" --pixels {}", *pixels);
    if (const auto flip = arguments.tolerance.flip) command += fmt::format(" --flip {}", *flip);
    desc.approveCommand = [command](const std::string& name) {
        return command + " --update --case " + shellWord(name);
    };
    return desc;
}

bool isDrawn(const Case& test) { return test.file.empty(); }

/// A terminal gets one line that is rewritten; a log gets a line for each case.
void checkAll(regress::Checker& checker, const std::vector<Case>& cases) {
    std::optional<context::Headless> gl;
    if (std::ranges::any_of(cases, isDrawn)) gl.emplace();
    const bool terminal = isTerminal(stdout);
    const RendererDesc renderer = rendererDesc();
    std::size_t started = 0;
    for (const Case& test : cases) {
        if (terminal) print(fmt::format("[{}/{}] {:.60}", ++started, cases.size(), printable(test.name)));
        const regress::Result result = checkCase(checker, test, context::Headless::loader(), renderer);
        if (terminal) print("\r\x1B[K");
        if (!result.passed())
            std::fputs(printable("FAILED " + result.message() + "\n").c_str(), stderr);
        else if (!terminal || result.status == Status::Approved || !result.notes.empty())
            print(printable(result.message()) + "\n");
    }
}

int test(const TestArguments& arguments) {
    // First of all, so that even a crash leaves no report of an earlier success.
    if (!arguments.list) reportsOf(arguments).discardEarlier();
    checkOptions(arguments);
    const regress::Suite suite = regress::loadSuite(arguments.suite);
    printDiagnostics(suite.warnings);
    std::vector<std::string> names(suite.cases.size());
    std::ranges::transform(suite.cases, names.begin(), &Case::name);
    const std::vector<Case> cases = select(suite.cases, names, arguments);
    if (arguments.list) {
        for (const Case& each : cases) print(printable(each.name) + "\n");
        return exitFine;
    }

    if (!arguments.driver.empty() && std::ranges::none_of(suite.cases, isDrawn))
        refuse("--driver needs cases that are drawn here, and these frames are all files");
    regress::Checker checker(checkerFor(suite, arguments));
    checkAll(checker, cases);

    const std::vector<std::string> unused = checker.findUnused(names);
    if (arguments.prune) checker.removeUnused();
    for (const std::string& path : unused)
        print(printable(path) + (arguments.prune ? ": removed\n" : ": no case uses it; --prune removes it\n"));
    // In a folder of frames, a baseline without its frame means that the renderer made none.
    const bool framesLacking = !arguments.prune && !unused.empty() && fs::is_directory(pathFromUtf8(arguments.suite));
    if (framesLacking) {
        const Diagnostic lacking{{arguments.suite}, "the folder has no frame for some of the baselines"};
        printDiagnostics({lacking});
        checker.fail(lacking.text());
    }

    const auto count = [&](Status status) {
        return std::ranges::count(checker.results(), status, &regress::Result::status);
    };
    const auto failed = std::ssize(cases) - count(Status::Passed) - count(Status::Approved);
    const std::string approved = arguments.update ? fmt::format(", {} approved", count(Status::Approved)) : "";
    print(fmt::format("{} passed{}, {} failed. Report: {}\n", count(Status::Passed), approved, failed,
                      checker.writeReports()));
    return failed > 0 || framesLacking ? exitInvalid : exitFine;
}

} // namespace

Command testCommand() {
    const auto arguments = std::make_shared<TestArguments>();
    Command command{
        .name = "test",
        .summary = "Check a suite's frames against approved ones, and name the step that broke",
        .examples = {"lacquer test frames.json", "lacquer test frames.json --update --filter bloom",
                     "lacquer test rendered/ --baselines approved/"},
        .options = {{.names = "SUITE",
                     .value = &arguments->suite,
                     .help = "A suite file, or a folder of frames from any renderer",
                     .completion = Completion::File,
                     .required = true},
                    {"--update", &arguments->update, "Approve the new and changed frames"},
                    {"--filter", &arguments->filters, "Only the cases whose names hold this; * stands for any text",
                     "TEXT"},
                    {"--case", &arguments->names, "Only the case of this name", "NAME"},
                    {"--shard", &arguments->shard, "Only the Ith of N parts, from 1", "I/N"},
                    {"--list", &arguments->list, "Print the cases' names, and check nothing"},
                    {"--prune", &arguments->prune, "Remove the baselines that no case uses"},
                    {"--driver", &arguments->driver, "Approve only for devices with this word in their name", "WORD"},
                    {"--baselines", &arguments->baselines, "Instead of SUITE.baselines", "FOLDER", Completion::Folder},
                    {"--report", &arguments->report, "Instead of SUITE.report", "FOLDER", Completion::Folder}},
        .run = [arguments] { return test(*arguments); },
        .failed = [arguments](const std::string& why) { reportFailure(*arguments, why); },
    };
    command.add(arguments->tolerance.options());
    return command;
}

} // namespace lacquer::cli
