#pragma once

#include "regress/records.hpp"

namespace lacquer::regress {

/// A probe that draws as the host has set things, or unoptimised with a record of each step. Only the first and the
/// last frame are recorded: the first has the `once` steps, and shows a fault before history can spread it.
class Recorder final : public Probe {
public:
    enum class Mode : std::uint8_t { AsIs, Records, RecordsAndThumbnails };

    /// Samples are taken where the steps of `like` have them. It must outlive this.
    explicit Recorder(Mode mode, const Records* like = nullptr) : mode_(mode), like_(like) {}

    void run(Renderer& renderer, int frames, const std::function<void(int)>& drawFrame) override;
    [[nodiscard]] bool plain() const override { return mode_ != Mode::AsIs; }

    /// Its device is empty if `run` was never called.
    [[nodiscard]] Records& records() { return records_; }

private:
    void add(StepRecord record, const Image& image, Format format);
    [[nodiscard]] const StepRecord* counterpart(const StepRecord& record) const;

    Mode mode_;
    const Records* like_;
    Records records_;
    int framesRun_ = 0;
};

} // namespace lacquer::regress
