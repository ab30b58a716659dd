#include "regress/folder.hpp"
#include "regress/reports.hpp"
#include "regress/trial.hpp"

#include <lacquer/detail/writing.hpp>

#include <chrono>
#include <cstdlib>

namespace lacquer::regress {

bool updateRequested() {
    const char* value = std::getenv("LACQUER_UPDATE");
    return value != nullptr && std::string_view(value) == "1";
}

class Checker::Impl {
public:
    CheckerDesc desc;
    Report report;
    std::optional<Baselines> baselines; ///< Opened at the first frame, so that a test may still fill the folder.

    Baselines& openBaselines() { return baselines ? *baselines : baselines.emplace(desc.baselines, desc.inputs); }
};

Checker::Checker(CheckerDesc desc) : impl_(std::make_unique<Impl>()) {
    if (!desc.reports.empty()) discardReports(desc.reports, desc.name);
    if (desc.baselines.empty()) throw Error(Error::Cause::BadRequest, "a checker needs a folder of baselines");
    if (!desc.files) desc.files = std::make_shared<DiskFileSystem>();
    impl_->report = {.name = desc.title, .device = desc.device};
    impl_->desc = std::move(desc);
}

Checker::Checker(Checker&&) noexcept = default;
Checker& Checker::operator=(Checker&&) noexcept = default;
Checker::~Checker() = default;

Result Checker::check(const std::string& name, const Image& frame, const CompareOptions& options) {
    return check(name, [&](Probe&) { return frame; }, options);
}

Result Checker::check(const std::string& name, const Draw& draw, const CompareOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    const CheckerDesc& desc = impl_->desc;
    Report& report = impl_->report;
    Result result{.name = name};
    Trial trial(desc, impl_->openBaselines(), draw, options, result);
    Pictures pictures;
    try {
        pictures = trial.run();
    } catch (...) {
        // A test framework catches this, and may go on to write the reports.
        report.add({.name = name, .status = Status::Broken, .problem = "the check ended with an exception"}, {});
        throw;
    }
    if (result.status == Status::Missing || result.status == Status::Differs)
        result.approveCommand =
            desc.approveCommand ? desc.approveCommand(name) : "run the test again with LACQUER_UPDATE=1";
    result.comparison.flip.errors = std::vector<float>();
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    if (report.device.empty()) report.device = trial.device();
    report.add(result, std::move(pictures));
    return result;
}

const std::vector<Result>& Checker::results() const { return impl_->report.results; }

void Checker::fail(const std::string& problem) {
    std::string& problems = impl_->report.problem;
    problems += (problems.empty() ? "" : "\n") + (problem.empty() ? "the run failed" : problem);
}

const std::vector<std::string>& Checker::findUnused(const std::vector<std::string>& names) {
    std::vector<std::string> matched;
    for (const Result& result : results())
        if (result.passed()) matched.push_back(result.baseline);
    return impl_->report.unused = impl_->openBaselines().unused(names, matched);
}

void Checker::removeUnused() {
    for (const std::string& path : impl_->report.unused) requireWritable(path);
    for (const std::string& path : impl_->report.unused) removeFile(path);
    impl_->report.unused.clear();
}

std::string Checker::writeReports() const {
    const CheckerDesc& desc = impl_->desc;
    if (desc.reports.empty()) throw Error(Error::Cause::BadRequest, "the checker has no folder for reports");
    return writeReportFiles(impl_->report, desc.reports, desc.name);
}

} // namespace lacquer::regress
