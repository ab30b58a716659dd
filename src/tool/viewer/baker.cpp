#include "viewer/baker.hpp"

#include "viewer/paths.hpp"

#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

namespace lacquer::viewer {

void Baker::discard() {
    cancel();
    jobIs_ = JobIs::Discarded;
    news_ = {};
}

std::optional<BakeOrder> Baker::order() const {
    if (file_.empty()) return std::nullopt;
    return BakeOrder{file_, DiskFileSystem().stamp(file_), settings, samples};
}

bool Baker::update() {
    const std::optional<BakeOrder> wanted = order();
    // A picture of the model as it was would not fit its new layout.
    if (job_ && job_->order().stamp != DiskFileSystem().stamp(job_->order().file)) {
        jobIs_ = JobIs::Discarded;
        news_ = {};
    }
    if (jobIs_ == JobIs::Wanted && job_->order() != wanted) jobIs_ = JobIs::Cancelled;
    if (job_ && jobIs_ != JobIs::Wanted) job_->cancel();
    if (jobIs_ == JobIs::Discarded && job_ && job_->ended()) job_.reset();
    if (wanted && jobIs_ != JobIs::Wanted && (!job_ || job_->ended())) {
        job_ = std::make_unique<BakeJob>(*wanted, std::move(job_));
        jobIs_ = JobIs::Wanted;
    }

    const auto before = std::tuple(news_.light, percent_, shownStatus_);
    if (jobIs_ != JobIs::Discarded) {
        // The last picture stays up until the next job has one.
        if (BakeNews news = job_->news(); news.light || !news.diagnostics.empty()) news_ = std::move(news);
        percent_ = static_cast<int>(100 * job_->share());
    }
    shownStatus_ = status();
    return before != std::tuple(news_.light, percent_, shownStatus_);
}

bool Baker::running() const {
    if (file_.empty()) return jobIs_ != JobIs::Discarded && !job_->ended();
    return jobIs_ != JobIs::Wanted || job_->order() != order() || !job_->ended();
}

std::string Baker::status() const {
    const bool isRunning = running(); // Asked first, since a job that has ended has no more news.
    const bool isCurrent = jobIs_ != JobIs::Discarded && (file_.empty() || job_->order() == order());
    const BakeNews news = isCurrent ? job_->news() : BakeNews{};
    if (isRunning && file_.empty()) return "Cancelling";
    if (isRunning) return fmt::format("Baking: {} of {} samples", news.samples, samples);
    if (hasErrors(news.diagnostics)) return "Failed: " + news.diagnostics.back().message;
    if (!isCurrent) return "Not baked";
    if (news.samples < job_->order().samples) return "Cancelled at " + counted(news.samples, "sample");
    return "Done: " + counted(news.samples, "sample");
}

bool Baker::canSave() const { return !running() && jobIs_ != JobIs::Discarded && job_->result() != nullptr; }

std::string Baker::defaultPath() const {
    const std::string model = job_ ? job_->order().file : file_;
    if (savedModel_ == model && !saved_.path().empty()) return saved_.path();
    return freePath(pathToUtf8(pathFromUtf8(model).replace_extension()) + "_baked", ".glb");
}

void Baker::save(const std::string& path) {
    if (!canSave())
        throw Error(Error::Cause::BadRequest,
                    running() ? "wait for the bake to end, or cancel it" : "there is no bake to save");
    job_->result()->requireSafeToWrite(path);
    saved_.save(path, [&] { job_->result()->save(path); });
    savedModel_ = job_->order().file;
}

} // namespace lacquer::viewer
