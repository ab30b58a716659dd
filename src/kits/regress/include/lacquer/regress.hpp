#pragma once

// Checks a program's frames against approved ones, from any test framework. Link lacquer::regress.
//
//     lacquer::regress::Checker frames({.baselines = "tests/baselines", .reports = "build/frames"});
//     const auto result = frames.check("menu", image);
//     EXPECT_TRUE(result.passed()) << result.message();
//     frames.writeReports();

#include <lacquer/compare.hpp>
#include <lacquer/renderer.hpp>

namespace lacquer::regress {

/// Lets a checker watch the steps of the frames that it checks.
class Probe {
public:
    /// Calls `drawFrame` for 0 to `frames - 1`, from fresh history. It replaces the views' inspectors.
    virtual void run(Renderer& renderer, int frames, const std::function<void(int)>& drawFrame) = 0;
    /// Whether this run is the unoptimised one.
    [[nodiscard]] virtual bool plain() const = 0;
    /// What else the frame is made from, so that a failure can name it if it has changed: a model's file, say, or the
    /// time. Call these after `run`, which finds the chains' params and files by itself.
    virtual void usesFile(const std::string& /*path*/) {}
    virtual void usesSetting(const std::string& /*name*/, const std::string& /*value*/) {}

protected:
    ~Probe() = default;
};

/// Draws through `Probe::run`, and gives the last frame. It is called again to explain a failure or to approve.
using Draw = std::function<Image(Probe&)>;

enum class Status : std::uint8_t {
    Passed,
    Approved, ///< The frame was new or had changed, and is now the baseline.
    Missing,  ///< It has no baseline.
    Differs,
    Broken, ///< It could not be drawn or approved, or its baseline could not be read.
};

/// What rendering both ways says of a failure.
enum class Cause : std::uint8_t {
    Unknown,
    Effect,    ///< The plain and the optimised frame agree, so what is drawn has changed.
    Optimizer, ///< Only the plain frame matches the baseline.
    Both,
};

/// One target after one step.
struct StepOutcome {
    enum class State : std::uint8_t { Same, Changed, Added, Moved, Dropped, Unknown };

    std::string step{}; ///< As "use.step".
    std::string target{};
    std::string view{}; ///< Empty if there is only one.
    int frame = 0;
    Location where{};
    State state = State::Unknown; ///< Against the baseline's record.
    std::size_t nanPixels = 0;
    std::uint64_t changedCells = 0; ///< A bit for each cell of a 6×6 grid, row by row from the bottom left.
    std::string thumbnail{};        ///< A PNG file's bytes.
};

/// Something that the frame is made from, and that is not as it was when the baseline was approved.
struct Change {
    enum class Kind : std::uint8_t { Shader, Include, Json, Picture, Scene, Param, Setting };

    Kind kind = Kind::Shader;
    std::string name{};   ///< A file's path, "use.param", or a setting's name.
    std::string was{};    ///< A value, or a file's hash. Empty for a file that is new.
    std::string now{};    ///< The same.
    bool suspect = false; ///< It can affect the first step that changed, or no such step is known.

    [[nodiscard]] bool isFile() const { return kind != Kind::Param && kind != Kind::Setting; }
};

struct Result {
    std::string name{};
    Status status = Status::Passed;
    std::string problem{};   ///< Empty if it passed.
    std::string baseline{};  ///< The file that it was checked against or saved as.
    Comparison comparison{}; ///< Without FLIP's errors for each pixel.
    Cause cause = Cause::Unknown;
    std::vector<StepOutcome> steps{};         ///< Of a failure.
    std::optional<std::size_t> firstChange{}; ///< In `steps`: the first that left the baseline.
    std::optional<std::size_t> firstNan{};    ///< In `steps`.
    std::vector<Change> changes{};            ///< Of a failure.
    std::vector<std::string> notes{};
    std::string approveCommand{};
    double seconds = 0;

    [[nodiscard]] bool passed() const { return status == Status::Passed || status == Status::Approved; }
    /// All of the above in a few lines.
    [[nodiscard]] std::string message() const;
};

/// Whether LACQUER_UPDATE is 1.
[[nodiscard]] bool updateRequested();

struct CheckerDesc {
    std::string baselines{}; ///< A folder. A checker writes nowhere but here and in `reports`.
    std::string reports{};
    std::string name = "report"; ///< The stem of the reports' files.
    std::string title = "Frames";
    bool update = updateRequested(); ///< Approves new and changed frames.
    std::string device{};            ///< Chooses among drivers' overrides. A probe finds it by itself.
    std::string driver{};            ///< Approves into the override of this name, a part of the device's.
    /// The command that approves the named frame, for the reports.
    std::function<std::string(const std::string& name)> approveCommand{};
    /// Where the renderer's files come from, if not from the disk. A failure names those that have changed.
    std::shared_ptr<FileSystem> files{};
    /// Lists the files that the frames are made from, which are never replaced or called unused, even if they lie among
    /// the baselines. It is called once at most.
    std::function<std::vector<std::string>()> inputs{};
};

/// Removes NAME.html, NAME.xml and NAME.json from the folder. Throws Error for one that is write-protected, or no
/// report.
void discardReports(const std::string& folder, const std::string& name);

class Checker {
public:
    /// Discards the reports of an earlier run, so that none is left to say "passed" if this one crashes. Throws Error.
    explicit Checker(CheckerDesc desc);
    Checker(Checker&&) noexcept;
    Checker& operator=(Checker&&) noexcept;
    ~Checker();

    /// An Rgba32F frame's baseline is an EXR file, and any other's a PNG. A `/` in the name makes a folder.
    /// Throws Error only if writing a baseline fails. One that is write-protected makes the result Broken.
    Result check(const std::string& name, const Image& frame, const CompareOptions& options = {});
    /// The same, and a failure names its step. An Error from `draw` makes the result Broken.
    Result check(const std::string& name, const Draw& draw, const CompareOptions& options = {});
    [[nodiscard]] const std::vector<Result>& results() const;
    /// Makes the reports fail, for a reason that belongs to no frame.
    void fail(const std::string& problem);

    /// The baseline folder's pictures and records that belong to none of `names`, and the PNG or EXR file that a
    /// checked frame left behind when it became the other kind. The reports list them.
    const std::vector<std::string>& findUnused(const std::vector<std::string>& names);
    /// Deletes what `findUnused` found. Throws Error, before it deletes any, if one is write-protected.
    void removeUnused();

    /// Writes NAME.html, NAME.xml (JUnit) and NAME.json, and gives the first one's path. Throws Error.
    std::string writeReports() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace lacquer::regress
