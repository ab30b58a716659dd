#pragma once

#include "stage/stage.hpp"
#include "viewer/layouts.hpp"
#include "viewer/watched_files.hpp"

#include <deque>

namespace lacquer::viewer {

class Draft;

/// A use, and the view whose chain holds it.
struct Placed {
    RenderView* view;
    Use* use;
};

/// A param of a use.
struct PlacedParam {
    Placed placed;
    const ParamDesc* param; ///< Valid until the next reload.

    [[nodiscard]] const std::string& name() const { return param->name.text; }
    /// As "bloom.intensity".
    [[nodiscard]] std::string title() const { return placed.use->name() + "." + name(); }
    [[nodiscard]] const Animation* animation() const { return placed.use->animation(name()); }
};

/// What the author must agree to before it is done, since it would lose the unsaved changes.
struct Question {
    std::string deed;              ///< Ends the words "Save the changes before": "closing".
    std::function<void()> goAhead; ///< Does it, whether or not they have been saved since. Throws Error.
    Draft* draft = nullptr;        ///< The particle effect that has the changes, if it is not the views.
};

/// The views and chains that the author is working on, kept up with their files. Every edit can be undone, and one
/// that throws Error changes nothing.
class Document {
public:
    using Log = std::function<void(const Diagnostics&)>;
    using Ask = std::function<void(Question)>;

    /// Throws Error for a missing file or a wrong option. Files that are merely invalid become `problems`, and are
    /// opened once they are mended. The target is in `space`. `log` is handed warnings, and `ask` questions.
    Document(Renderer& renderer, WatchedFiles& files, const stage::Options& options, Space space, Log log, Ask ask);

    [[nodiscard]] stage::Stage& stage() { return stage_; }
    [[nodiscard]] RenderTarget& target() const { return target_; }
    [[nodiscard]] LayoutDesc describe() const;
    /// Changes whenever the picture may have.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// The view being edited, among the target's. Null if there is none.
    [[nodiscard]] RenderView* view() const;
    /// The same, but it throws Error if there is none.
    [[nodiscard]] RenderView& requireView() const;
    [[nodiscard]] std::size_t viewIndex() const;
    void select(std::size_t index);
    /// Of the particle effect that it shows. Empty if it shows none.
    [[nodiscard]] std::string effectName() const;
    /// Those of its uses, be they on or off.
    [[nodiscard]] std::vector<PlacedParam> params() const;

    /// A compositor joins the end of the selected view's chain. A layout takes the place of all the views,
    /// after a question if there are unsaved changes.
    void add(const std::string& nameOrPath);
    void remove(const std::vector<Placed>& uses);
    void move(const std::vector<Placed>& uses, std::size_t position);
    void setEnabled(const std::vector<Placed>& uses, bool enabled);
    void set(const std::vector<Placed>& uses, const std::string& param, const Value& value);
    /// With no `param`, all of them.
    void reset(const std::vector<Placed>& uses, const std::string& param = {});
    /// Makes their clocks read 0 at that time.
    void restart(const std::vector<Placed>& uses, double seconds);
    /// Makes any changes to the views as one edit.
    void change(const std::function<void()>& changes) { edit({}, changes); }
    void split(const Split& split);
    /// These act on the selected view. A new scene brings its own camera.
    void setScene(const std::string& nameOrPath);
    void setCamera(const Camera& camera);
    /// Brings the camera closer by notches of a wheel. A run of these is undone together.
    void dolly(float notches);
    void resetCamera();
    void setActive(bool active);

    /// Until this is called, edits of one kind, such as those of one drag, are undone together.
    void endGesture();
    [[nodiscard]] bool canUndo() const { return !undo_.empty(); }
    [[nodiscard]] bool canRedo() const { return !redo_.empty(); }
    void undo() { travel(undo_, redo_); }
    void redo() { travel(redo_, undo_); }

    /// The layout that was opened or saved last, which is followed. Empty if there is none.
    [[nodiscard]] const std::string& layoutPath() const { return layoutFile_.path; }
    /// Throws Error, as `saveLayout` does.
    void save(const std::string& path);
    /// The same, but the file is not followed.
    void saveCopy(const std::string& path);
    /// Whether the views have edits that neither a layout file nor the command line holds.
    [[nodiscard]] bool unsaved() const;

    /// Takes up every file that has been saved. True if there was one.
    bool reload();
    /// The errors that stand between the files and the picture.
    [[nodiscard]] Diagnostics problems() const;
    /// Whether some of those are of files that have not yet been opened, which `giveUp` forgets.
    [[nodiscard]] bool waiting() const { return !openings_.empty(); }
    void giveUp() { openings_.clear(); }

private:
    /// What becomes of a new use whose name its chain already has.
    enum class Twins : std::uint8_t { Keep, Rename };
    /// What a layout does if it would take the place of unsaved changes.
    enum class IfUnsaved : std::uint8_t { Ask, Replace };
    /// Names one state of the views. Each edit that changes them makes a new one, and undoing brings the old one back.
    enum class Edition : std::uint64_t {};
    /// A load that failed on an invalid file.
    struct Failure {
        Diagnostics problems{};
        std::function<void()> retry{};
    };
    struct LayoutFile {
        std::string path{};
        std::uint64_t stamp = 0;
        LayoutDesc contents{}; ///< When it was last taken up.
    };
    struct Snapshot {
        LayoutDesc layout;
        LayoutFile file;
        Edition edition;
    };

    [[nodiscard]] Snapshot snapshot() const { return {stage_.describe(), layoutFile_, edition_}; }
    void edit(const std::string& kind, const std::function<void()>& change);
    void travel(std::deque<Snapshot>& from, std::deque<Snapshot>& to);
    void restore(const Snapshot& snapshot);
    void attempt(Failure& failure, std::function<void()> load);
    void open(const stage::Options& options, Twins twins, IfUnsaved ifUnsaved = IfUnsaved::Ask);
    /// Opens something that the command line names, which counts as no unsaved change.
    void startWith(const std::function<void()>& opening);
    /// Gives the errors of invalid files, which then wait to be mended.
    Diagnostics openOrWait(const std::vector<std::string>& files, const std::function<void()>& load);
    /// Tries every load that failed again.
    void retryFailures();
    void reloadLayout();

    WatchedFiles& files_;
    Log log_;
    Ask ask_;
    stage::Stage stage_;
    RenderTarget& target_;
    std::size_t selected_ = 0;
    std::uint64_t revision_ = 0;
    std::uint64_t triedRevision_ = 0; ///< When `reload` last looked at what has failed.
    Edition edition_{};
    /// The edition that each layout file holds; and under no path, the one that the command line gives.
    std::map<std::string, Edition> saved_{{"", Edition{}}};
    std::deque<Snapshot> undo_;
    std::deque<Snapshot> redo_;
    std::string gesture_;
    LayoutFile layoutFile_;
    std::map<std::vector<std::string>, Failure> openings_; ///< By the files that were asked for.
    Failure layoutReload_;
    Diagnostics reloadProblems_;
};

} // namespace lacquer::viewer
