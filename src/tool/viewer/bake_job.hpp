#pragma once

#include "scene/scene.hpp"

#include <lacquer/bake.hpp>

#include <atomic>
#include <future>
#include <mutex>

namespace lacquer::viewer {

/// All that decides what a bake gives.
struct BakeOrder {
    std::string file{};
    std::uint64_t stamp = 0; ///< Of the file.
    bake::Settings settings{};
    int samples = bake::usualSamples;
    bool operator==(const BakeOrder&) const = default;
};

/// What a job has come to so far.
struct BakeNews {
    std::shared_ptr<const scene::BakedLight> light{};
    int samples = 0;           ///< That `light` has.
    bake::Settings settings{}; ///< As they were filled in.
    Diagnostics diagnostics{}; ///< Warnings, or the errors that ended the job.
};

/// Bakes on a thread of its own, in rounds of more and more samples, each of which gives a picture.
class BakeJob {
public:
    /// Goes on from the `earlier` job, which must have ended, if the order asks only for more samples of the same.
    BakeJob(BakeOrder order, std::unique_ptr<BakeJob> earlier);
    BakeJob(const BakeJob&) = delete;
    BakeJob& operator=(const BakeJob&) = delete;
    /// Cancels, and waits.
    ~BakeJob();

    [[nodiscard]] const BakeOrder& order() const { return order_; }
    [[nodiscard]] BakeNews news() const;
    /// How much of the order is done, from 0 to 1.
    [[nodiscard]] double share() const { return share_; }
    /// Returns at once. The job ends soon after.
    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool ended() const;
    /// Null until the job has ended, and if it has no picture.
    [[nodiscard]] const bake::Bake* result() const;

private:
    void run();
    void publish(int samples);

    BakeOrder order_;
    std::optional<bake::Bake> bake_; ///< The thread's, until it ends.
    std::atomic<double> share_ = 0;
    std::atomic<bool> cancelled_ = false;
    mutable std::mutex mutex_;
    BakeNews news_; ///< Guarded by `mutex_`.
    std::future<void> thread_;
};

} // namespace lacquer::viewer
