// A result in words.

#include "regress/ingredients.hpp"
#include "regress/reports.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::regress {
namespace {

std::string describe(const StepOutcome& step) {
    std::string text = "'" + step.step + "' (target '" + step.target + "'";
    if (!step.view.empty()) text += ", view '" + step.view + "'";
    if (step.frame > 0) text += ", frame " + std::to_string(step.frame);
    if (!step.where.file.empty()) text += ", " + step.where.file;
    if (step.where.line > 0) text += ":" + std::to_string(step.where.line);
    return text + ")";
}

std::string whatBecameOf(const StepOutcome& step) {
    switch (step.state) {
    case StepOutcome::State::Added: return " is new";
    case StepOutcome::State::Moved: return " runs in another order";
    case StepOutcome::State::Dropped: return " no longer runs";
    default: return " draws something else";
    }
}

/// As "the shader blur.frag", or "the param blur.radius, from 1 to 2".
std::string describe(const Change& change) {
    std::string text = std::string("the ") + kindName(change.kind) + " " + change.name;
    if (!change.isFile()) return text + ", from " + change.was + " to " + change.now;
    return change.was.empty() ? text + ", which is new" : text;
}

/// Adds a line with the changes that are suspects, or with those that are not.
void listChanges(const Result& result, bool suspects, std::vector<std::string>& lines) {
    std::vector<std::string> parts;
    for (const Change& change : result.changes)
        if (change.suspect == suspects) parts.push_back(describe(change));
    if (!parts.empty()) lines.push_back((suspects ? "changed: " : "changed in other steps: ") + join(parts, "; "));
}

} // namespace

std::vector<std::string> findings(const Result& result) {
    std::vector<std::string> lines;
    if (result.firstChange) {
        const StepOutcome& step = result.steps[*result.firstChange];
        lines.push_back("first change: step " + describe(step) + whatBecameOf(step));
    }
    listChanges(result, true, lines);
    listChanges(result, false, lines);
    if (result.firstNan) {
        const StepOutcome& step = result.steps[*result.firstNan];
        lines.push_back("first NaN: step " + describe(step) + ", in " + counted(step.nanPixels, "pixel"));
    }
    if (!result.passed() && result.cause != Cause::Unknown)
        lines.emplace_back(result.cause == Cause::Effect
                               ? "the optimiser is not at fault: the unoptimised frame is the same"
                           : result.cause == Cause::Optimizer
                               ? "the optimiser is at fault: the unoptimised frame matches the baseline"
                               : "the optimiser is suspect too: the unoptimised frame is yet another one");
    lines.insert(lines.end(), result.notes.begin(), result.notes.end());
    return lines;
}

std::string Result::message() const {
    std::string text = name + ": " +
                       (status == Status::Passed     ? "passed"
                        : status == Status::Approved ? "approved as " + baseline
                                                     : problem);
    for (const std::string& line : findings(*this)) text += "\n  " + line;
    if (!approveCommand.empty()) text += "\n  to approve: " + approveCommand;
    return text;
}

} // namespace lacquer::regress
