#include "regress/trial.hpp"

#include "regress/pixels.hpp"
#include "regress/recorder.hpp"

#include <lacquer/detail/escape.hpp>

#include <algorithm>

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

bool showsNothing(const Image& frame) {
    for (int y = 0; y < frame.size.height; ++y)
        for (int x = 0; x < frame.size.width; ++x)
            if (frame.at(x, y).a != 0) return false;
    return true;
}

bool isDriverOf(const std::string& driver, const std::string& device) {
    return fitsDevice(driver, device) && safePath(driver) == driver && driver.find('/') == std::string::npos;
}

} // namespace

template <class Load>
auto Trial::noting(Load load) -> decltype(load()) {
    try {
        return load();
    } catch (const Error& error) {
        result_.notes.emplace_back(error.what());
        return std::nullopt;
    }
}

void Trial::fail(Status status, std::string problem) {
    result_.status = status;
    result_.problem = std::move(problem);
}

Pictures Trial::run() {
    try {
        examine();
    } catch (const Error& error) {
        fail(Status::Broken, error.what());
        return {};
    }
    if (desc_.update) approve();
    if (!result_.passed()) return picturesOf(expected_ ? &*expected_ : nullptr, actual_, options_, result_.comparison);
    result_.steps.clear();
    result_.changes.clear();
    result_.firstChange = result_.firstNan = std::nullopt;
    return {};
}

void Trial::examine() {
    Recorder probe(Recorder::Mode::AsIs, *desc_.files);
    actual_ = asStored(draw_(probe));
    hasSteps_ = !probe.records().device.empty();
    device_ = desc_.device.empty() ? probe.records().device : desc_.device;
    entry_ = baselines_.find(result_.name, isHdr(actual_), device_);
    result_.baseline = baselines_.path(entry_.picture());
    expected_ = desc_.update ? noting([&] { return baselines_.loadPicture(entry_); }) : baselines_.loadPicture(entry_);
    if (expected_)
        compareWithBaseline();
    else
        fail(Status::Missing, "no baseline at " + result_.baseline);
    if (showsNothing(actual_)) result_.notes.emplace_back("the frame's alpha is 0 everywhere, so no colour is checked");
    if (hasSteps_ && (desc_.update || !result_.passed())) explain();
}

void Trial::compareWithBaseline() {
    result_.comparison = compare(*expected_, actual_, options_);
    if (result_.comparison.passed()) return;
    if (std::optional<Image> other = baselines_.loadAsPremultiplied(entry_); other && other != expected_) {
        Comparison second = compare(*other, actual_, options_);
        if (second.passed() || second.wrongPixels < result_.comparison.wrongPixels) {
            expected_ = std::move(other);
            result_.comparison = std::move(second);
        }
    }
    if (!result_.comparison.passed()) fail(Status::Differs, result_.comparison.problem);
}

void Trial::explain() {
    if (expected_) baselineRecords_ = noting([&] { return baselines_.loadRecords(entry_, *expected_); });
    Recorder probe(desc_.update ? Recorder::Mode::Records : Recorder::Mode::RecordsAndThumbnails, *desc_.files,
                   baselineRecords_ ? &*baselineRecords_ : nullptr);
    const std::optional<Image> plain = noting([&] { return std::optional(asStored(draw_(probe))); });
    if (!plain) return;
    records_ = probe.records();

    if (baselineRecords_) {
        Blame found = blame(*baselineRecords_, records_, options_.mask, actual_.size);
        result_.steps = std::move(found.steps);
        result_.firstChange = found.firstChange;
    } else {
        for (const StepRecord& step : records_.steps) result_.steps.push_back(step.about);
    }
    result_.firstNan = firstNan(result_.steps);
    if (result_.passed()) return;

    findCause(*plain);
    if (result_.cause == Cause::Optimizer) result_.firstChange.reset();
    if (desc_.update || !expected_) return;
    if (!result_.firstChange && result_.cause != Cause::Optimizer) result_.notes.emplace_back(whyNoStep());
    if (baselineRecords_) findChanges(probe.ingredients());
}

void Trial::findCause(const Image& plain) {
    const Comparison between = compare(plain, actual_, options_);
    const bool agree = between.passed() || plain.bytes == actual_.bytes || (result_.firstNan && between.nanPixels > 0);
    if (expected_ && compare(*expected_, plain, options_).passed())
        result_.cause = agree ? Cause::Unknown : Cause::Optimizer;
    else if (agree)
        result_.cause = expected_ ? Cause::Effect : Cause::Unknown;
    else
        result_.cause = Cause::Both;
}

void Trial::findChanges(const std::vector<Ingredient>& ingredients) {
    const StepOutcome* step = result_.firstChange ? &result_.steps[*result_.firstChange] : nullptr;
    const Recipe& recipe = baselineRecords_->recipe;
    if (!recipe.empty()) result_.changes = changesSince(recipe, ingredients, step);
    if (step == nullptr || std::ranges::any_of(result_.changes, &Change::suspect)) return;

    std::vector<std::string> unrecorded;
    for (const Ingredient& each : ingredients)
        if (each.isFile() && each.affects(*step) && (recipe.empty() || each.value.empty()))
            unrecorded.push_back(each.name);
    result_.notes.push_back(
        unrecorded.empty() ? "that step's files and params are as approved: look at the driver, and at the program"
                           : "the baseline has no record of these files, which that step uses: " + join(unrecorded));
}

const char* Trial::whyNoStep() const {
    if (!baselineRecords_) return "the baseline has no records of its steps";
    if (baselineRecords_->device != records_.device)
        return "the baseline is from another device, and no step is further from its record than a driver's noise";
    return "no step left its record: look at the views' places, and at what is drawn outside the chains";
}

void Trial::approve() {
    // A frame that was not drawn here has no device, and so needs none while it passes.
    if (!desc_.driver.empty() && !isDriverOf(desc_.driver, device_) && !(device_.empty() && result_.passed()))
        return fail(Status::Broken,
                    "the driver '" + desc_.driver + "' must be a word from the device's name, '" + device_ + "'");
    if (result_.passed()) return refreshRecords();
    if (const Comparison self = compare(actual_, actual_, options_); !self.passed() || endsInNan(records_))
        return fail(Status::Broken, "cannot approve a frame with " + (self.passed() ? "NaN" : self.problem));
    if (!desc_.driver.empty()) entry_ = Baselines::overrideFor(result_.name, isHdr(actual_), desc_.driver);
    if (const std::optional<std::string> why = whyKeep()) return fail(Status::Broken, "cannot approve: " + *why);

    baselines_.save(entry_, actual_, freshRecords());
    result_.baseline = baselines_.path(entry_.picture());
    result_.status = Status::Approved;
    result_.problem.clear();
    if (result_.cause == Cause::Optimizer || result_.cause == Cause::Both)
        result_.notes.emplace_back("the approved frame differs from the unoptimised one");
}

std::optional<std::string> Trial::whyKeep() {
    try {
        baselines_.requireReplaceable(entry_);
        return std::nullopt;
    } catch (const Error& error) {
        return error.what();
    }
}

Records Trial::freshRecords() const {
    if (!baselineRecords_) return records_;
    Recorder probe(Recorder::Mode::Records, *desc_.files);
    draw_(probe);
    return probe.records();
}

void Trial::refreshRecords() {
    if (records_.steps.empty() || !desc_.driver.empty()) return;
    const bool sameSteps = baselineRecords_ && !result_.firstChange;
    if (sameSteps && baselineRecords_->recipe == records_.recipe) return;
    if (const std::optional<std::string> why = whyKeep()) {
        result_.notes.push_back("its records are out of date, but stay: " + *why);
        return;
    }
    // Steps that are the same keep their records, and with them the device that approved the picture.
    Records renewed = sameSteps ? *baselineRecords_ : freshRecords();
    renewed.recipe = records_.recipe;
    baselines_.saveRecords(entry_, *expected_, std::move(renewed));
    result_.notes.emplace_back("the frame is the same, and its records were renewed");
}

} // namespace lacquer::regress
