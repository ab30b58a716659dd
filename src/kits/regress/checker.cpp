#include "regress/baselines.hpp"
#include "regress/pixels.hpp"
#include "regress/recorder.hpp"
#include "regress/reports.hpp"

#include <lacquer/detail/escape.hpp>

#include <algorithm>
#include <chrono>
#include <cstdlib>

namespace lacquer::regress {
namespace {

/// A frame as its baseline's file would give it back.
Image asStored(const Image& frame) { return frame.converted(frame.format, isHdr(frame) ? Space::Linear : Space::Srgb); }

std::optional<std::size_t> firstNan(const std::vector<StepOutcome>& steps) {
    const auto found = std::ranges::find_if(
        steps, [](const StepOutcome& step) { return step.nanPixels > 0 && step.state != StepOutcome::State::Dropped; });
    return found == steps.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - steps.begin()));
}

/// Whether a view's last step leaves NaN, which a frame of whole numbers would hide.
bool endsInNan(const Records& records) {
    for (auto step = records.steps.begin(); step != records.steps.end(); ++step) {
        const auto next = step + 1;
        const bool last = next == records.steps.end() || next->about.view != step->about.view;
        if (last && step->about.nanPixels > 0) return true;
    }
    return false;
}

/// The check of one frame.
class Trial {
public:
    Trial(const CheckerDesc& desc, const Draw& draw, const CompareOptions& options, Result& result, Pictures& pictures)
        : desc_(desc), baselines_(desc.baselines), draw_(draw), options_(options), result_(result),
          pictures_(pictures) {}

    /// Throws Error if the frame cannot be drawn, or its baseline cannot be read.
    void examine() {
        Recorder probe(Recorder::Mode::AsIs);
        actual_ = asStored(draw_(probe));
        hasSteps_ = !probe.records().device.empty();
        device_ = desc_.device.empty() ? probe.records().device : desc_.device;
        entry_ = baselines_.find(result_.name, isHdr(actual_), device_);
        result_.baseline = baselines_.path(entry_.picture());
        expected_ =
            desc_.update ? noting([&] { return baselines_.loadPicture(entry_); }) : baselines_.loadPicture(entry_);
        if (expected_) {
            result_.comparison = compare(*expected_, actual_, options_);
            if (!result_.comparison.passed()) fail(Status::Differs, result_.comparison.problem);
        } else {
            fail(Status::Missing, "no baseline at " + result_.baseline);
        }
        if (hasSteps_ && (desc_.update || !result_.passed())) explain();
    }

    /// Throws Error if a file cannot be written.
    void approve() {
        if (result_.passed()) {
            if (hasSteps_ && (!baselineRecords_ || result_.firstChange)) refreshRecords();
            return;
        }
        if (const Comparison self = compare(actual_, actual_, options_); !self.passed() || endsInNan(records_))
            return fail(Status::Broken, "cannot approve a frame with " + (self.passed() ? "NaN" : self.problem));
        if (!desc_.driver.empty()) {
            if (!fitsDevice(desc_.driver, device_) || safePath(desc_.driver) != desc_.driver ||
                desc_.driver.find('/') != std::string::npos)
                return fail(Status::Broken, "the driver '" + desc_.driver +
                                                "' must be a word from the device's name, '" + device_ + "'");
            entry_ = Baselines::overrideFor(result_.name, isHdr(actual_), desc_.driver);
        }
        baselines_.save(entry_, actual_, freshRecords());
        result_.baseline = baselines_.path(entry_.picture());
        result_.status = Status::Approved;
        result_.problem.clear();
        if (result_.cause == Cause::Optimizer || result_.cause == Cause::Both)
            result_.notes.emplace_back("the approved frame differs from the unoptimised one");
    }

    void illustrate() {
        pictures_.actual = encodeImage(actual_, ".png");
        if (expected_) pictures_.expected = encodeImage(*expected_, ".png");
        if (result_.comparison.measured)
            pictures_.heat = encodeImage(heatMap(*expected_, actual_, options_, result_.comparison), ".png");
    }

    void fail(Status status, std::string problem) {
        result_.status = status;
        result_.problem = std::move(problem);
    }

    [[nodiscard]] const std::string& device() const { return device_; }

private:
    /// For what the check can do without: an Error becomes a note.
    template <class Load>
    auto noting(Load load) -> decltype(load()) {
        try {
            return load();
        } catch (const Error& error) {
            result_.notes.emplace_back(error.what());
            return std::nullopt;
        }
    }

    /// Draws again, unoptimised, and follows the steps.
    void explain() {
        if (expected_) baselineRecords_ = noting([&] { return baselines_.loadRecords(entry_, *expected_); });
        Recorder probe(desc_.update ? Recorder::Mode::Records : Recorder::Mode::RecordsAndThumbnails,
                       baselineRecords_ ? &*baselineRecords_ : nullptr);
        const std::optional<Image> plain = noting([&] { return std::optional(asStored(draw_(probe))); });
        if (!plain) return;
        records_ = std::move(probe.records());

        if (baselineRecords_) {
            Blame found = blame(*baselineRecords_, records_, options_.mask, actual_.size);
            result_.steps = std::move(found.steps);
            result_.firstChange = found.firstChange;
        } else {
            for (const StepRecord& step : records_.steps) result_.steps.push_back(step.about);
        }
        result_.firstNan = firstNan(result_.steps);
        if (result_.passed()) return;

        const Comparison between = compare(*plain, actual_, options_);
        const bool agree =
            between.passed() || plain->bytes == actual_.bytes || (result_.firstNan && between.nanPixels > 0);
        if (expected_ && compare(*expected_, *plain, options_).passed())
            result_.cause = agree ? Cause::Unknown : Cause::Optimizer;
        else if (agree)
            result_.cause = expected_ ? Cause::Effect : Cause::Unknown;
        else
            result_.cause = Cause::Both;
        if (result_.cause == Cause::Optimizer)
            result_.firstChange.reset();
        else if (expected_ && !result_.firstChange && !desc_.update)
            result_.notes.emplace_back(whyNoStep());
    }

    [[nodiscard]] const char* whyNoStep() const {
        if (!baselineRecords_) return "the baseline has no records of its steps";
        if (baselineRecords_->device != records_.device)
            return "the baseline is from another device, and no step is further from its record than a driver's noise";
        return "no step left its record: look at the views' places, and at what is drawn outside the chains";
    }

    /// Records whose samples follow today's edges, not the old baseline's.
    Records freshRecords() {
        if (!baselineRecords_) return records_;
        Recorder probe(Recorder::Mode::Records);
        draw_(probe);
        return std::move(probe.records());
    }

    void refreshRecords() {
        if (records_.steps.empty() || !desc_.driver.empty()) return;
        baselines_.saveRecords(entry_, *expected_, freshRecords());
        result_.notes.emplace_back("the frame is the same, and its steps were recorded again");
    }

    const CheckerDesc& desc_;
    Baselines baselines_;
    const Draw& draw_;
    const CompareOptions& options_;
    Result& result_;
    Pictures& pictures_;

    std::string device_;
    bool hasSteps_ = false;
    Baselines::Entry entry_;
    Image actual_;
    std::optional<Image> expected_;
    Records records_;
    std::optional<Records> baselineRecords_;
};

} // namespace

bool updateRequested() {
    const char* value = std::getenv("LACQUER_UPDATE");
    return value != nullptr && std::string_view(value) == "1";
}

class Checker::Impl {
public:
    CheckerDesc desc;
    Report report;
};

Checker::Checker(CheckerDesc desc) : impl_(std::make_unique<Impl>()) {
    if (desc.baselines.empty()) throw Error(Error::Cause::BadRequest, "a checker needs a folder of baselines");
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
    auto& [desc, report] = *impl_;
    Result result{.name = name};
    Pictures pictures;
    Trial trial(desc, draw, options, result, pictures);
    try {
        trial.examine();
    } catch (const Error& error) {
        trial.fail(Status::Broken, error.what());
    }
    if (result.status != Status::Broken) {
        if (desc.update) trial.approve();
        if (!result.passed()) trial.illustrate();
    }
    if (result.status == Status::Missing || result.status == Status::Differs)
        result.approveCommand =
            desc.approveCommand ? desc.approveCommand(name) : "run the test again with LACQUER_UPDATE=1";
    if (result.passed()) {
        result.steps.clear();
        result.firstChange = result.firstNan = std::nullopt;
    }
    result.comparison.flip.errors = std::vector<float>();
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    if (report.device.empty()) report.device = trial.device();
    report.add(result, std::move(pictures));
    return result;
}

const std::vector<Result>& Checker::results() const { return impl_->report.results; }

const std::vector<std::string>& Checker::findUnused(const std::vector<std::string>& names) {
    std::vector<std::string> matched;
    for (const Result& result : results())
        if (result.passed()) matched.push_back(result.baseline);
    return impl_->report.unused = Baselines(impl_->desc.baselines).unused(names, matched);
}

void Checker::removeUnused() {
    for (const std::string& path : impl_->report.unused) {
        std::error_code error;
        std::filesystem::remove(pathFromUtf8(path), error);
        if (error) throw Error(Error::Cause::System, "cannot remove: " + error.message(), {path});
    }
    impl_->report.unused.clear();
}

std::string Checker::writeReports() const {
    const auto& [desc, report] = *impl_;
    if (desc.reports.empty()) throw Error(Error::Cause::BadRequest, "the checker has no folder for reports");
    const std::string stem = safePath(desc.name);
    writeInside(desc.reports, stem + ".json", reportToJson(report));
    writeInside(desc.reports, stem + ".xml", reportToJunit(report));
    writeInside(desc.reports, stem + ".html", reportToHtml(report));
    return desc.reports + "/" + stem + ".html";
}

} // namespace lacquer::regress
