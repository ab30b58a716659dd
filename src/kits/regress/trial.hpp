#pragma once

#include "regress/baselines.hpp"
#include "regress/pictures.hpp"

namespace lacquer::regress {

/// The check of one frame, which fills in its result. All that it is given must outlive it.
class Trial {
public:
    /// `desc.files` must be set.
    Trial(const CheckerDesc& desc, Baselines& baselines, const Draw& draw, const CompareOptions& options,
          Result& result)
        : desc_(desc), baselines_(baselines), draw_(draw), options_(options), result_(result) {}

    /// Draws the frame and judges it; if the checker updates, approves it; and gives the pictures of a failure.
    /// Throws Error if a file cannot be written.
    Pictures run();

    [[nodiscard]] const std::string& device() const { return device_; }

private:
    /// Throws Error if the frame cannot be drawn, or its baseline cannot be read.
    void examine();
    void compareWithBaseline();
    /// Draws again, unoptimised, and follows the steps.
    void explain();
    void findCause(const Image& plain);
    void findChanges(const std::vector<Ingredient>& ingredients);
    [[nodiscard]] const char* whyNoStep() const;

    void approve();
    /// Why the entry's files must be left alone, if they must.
    [[nodiscard]] std::optional<std::string> whyKeep();
    /// Records whose samples follow today's edges, not the old baseline's.
    [[nodiscard]] Records freshRecords() const;
    void refreshRecords();

    void fail(Status status, std::string problem);
    /// For what the check can do without: an Error becomes a note.
    template <class Load>
    auto noting(Load load) -> decltype(load());

    const CheckerDesc& desc_;
    Baselines& baselines_;
    const Draw& draw_;
    const CompareOptions& options_;
    Result& result_;

    std::string device_;
    bool hasSteps_ = false;
    Baselines::Entry entry_;
    Image actual_;
    std::optional<Image> expected_;
    Records records_;
    std::optional<Records> baselineRecords_;
};

} // namespace lacquer::regress
