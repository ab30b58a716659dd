#pragma once

#include "viewer/bake_job.hpp"
#include "viewer/last_saved.hpp"

namespace lacquer::viewer {

/// The viewer's bake. While it is on, it starts again whenever its settings or its model's file change. No call waits
/// for the tracing.
class Baker {
public:
    bake::Settings settings{};
    int samples = bake::usualSamples;

    /// Switches it on, for that glTF file.
    void start(const std::string& file) { file_ = file; }
    /// Switches it off. The picture stays as far as it has come, and `start` goes on from there.
    void cancel() { file_.clear(); }
    /// The same, but the model is shown as its file has it.
    void discard();

    /// Call it often. True if there is anything new to show.
    bool update();
    [[nodiscard]] bool running() const;
    [[nodiscard]] const BakeNews& news() const { return news_; }
    /// Of the running job, from 0 to 100.
    [[nodiscard]] int percent() const { return percent_; }
    /// As "Baking: 24 of 128 samples".
    [[nodiscard]] std::string status() const;

    [[nodiscard]] bool canSave() const;
    /// The file that was saved last, or else a new name beside the model.
    [[nodiscard]] std::string defaultPath() const;
    /// It replaces no file but the one that it saved last. Throws Error.
    void save(const std::string& path);

private:
    /// What the settings and the file now ask for. Nothing while it is off.
    [[nodiscard]] std::optional<BakeOrder> order() const;

    std::string file_; ///< Empty while it is off.
    std::unique_ptr<BakeJob> job_;
    enum class JobIs : std::uint8_t { Wanted, Cancelled, Discarded };
    JobIs jobIs_ = JobIs::Discarded;
    BakeNews news_;
    int percent_ = 0;
    std::string shownStatus_;
    LastSaved saved_;
    std::string savedModel_; ///< The file that was baked for it.
};

} // namespace lacquer::viewer
