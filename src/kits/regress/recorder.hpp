#pragma once

#include "regress/ingredient_finder.hpp"
#include "regress/records.hpp"

namespace lacquer::regress {

/// A probe that draws as the host has set things, or unoptimised with a record of each step. Only the first and the
/// last frame are recorded: the first has the `once` steps, and shows a fault before history can spread it.
class Recorder final : public Probe {
public:
    enum class Mode : std::uint8_t { AsIs, Records, RecordsAndThumbnails };

    /// Samples are taken where the steps of `like` have them. It and `files` must outlive this.
    Recorder(Mode mode, FileSystem& files, const Records* like = nullptr) : mode_(mode), like_(like), finder_(files) {}

    void run(Renderer& renderer, int frames, const std::function<void(int)>& drawFrame) override;
    [[nodiscard]] bool plain() const override { return mode_ != Mode::AsIs; }
    void usesFile(const std::string& path) override;
    void usesSetting(const std::string& name, const std::string& value) override;

    /// Its device is empty if `run` was never called.
    [[nodiscard]] Records records() const;
    [[nodiscard]] const std::vector<Ingredient>& ingredients() const { return finder_.found(); }

private:
    void add(StepRecord record, const Image& image, Format format);
    [[nodiscard]] const StepRecord* counterpart(const StepRecord& record) const;

    Mode mode_;
    const Records* like_;
    IngredientFinder finder_;
    Records records_;
    int framesRun_ = 0;
};

} // namespace lacquer::regress
