#pragma once

#include "viewer/animator.hpp"
#include "viewer/baker.hpp"
#include "viewer/particles/editor.hpp"
#include "viewer/paths.hpp"
#include "viewer/player.hpp"
#include "viewer/reduction.hpp"
#include "viewer/viewer.hpp"

#include <lacquer/console.hpp>
#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/text.hpp>

#include <set>

namespace lacquer::viewer {

/// Everything that the viewer can do, for its widgets and its commands alike. It knows nothing of the window.
class Session {
public:
    /// With the context current.
    Session(const Loader& loader, const ViewerDesc& desc);

    [[nodiscard]] console::Console& console() { return console_; }
    [[nodiscard]] Renderer& renderer() { return renderer_; }
    [[nodiscard]] Document& document() { return document_; }
    [[nodiscard]] Animator& animator() { return animator_; }
    [[nodiscard]] ParticleEditor& particles() { return particles_; }
    [[nodiscard]] Reduction& reduction() { return reduction_; }
    [[nodiscard]] Player& player() { return player_; }
    [[nodiscard]] Playback& playback() { return player_.playback; }
    [[nodiscard]] Baker& baker() { return baker_; }
    /// The selected view's scene if that is a glTF file, and else null.
    [[nodiscard]] const scene::Scene* model();

    /// To the console's log and to standard error.
    void log(const std::string& text);

    /// Takes up saved files and draws, if need be. True if there is anything new to show.
    bool update();
    [[nodiscard]] const Diagnostics& problems() const { return problems_; }
    /// What `check` says of the author's own compositors in the chains.
    [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }

    /// A compositor, a layout, a particle effect, a picture or a glTF file. Throws Error.
    void open(const std::string& nameOrPath);
    /// Hands a click, at that place in the selected view, to its `object` and `trigger` params. Throws Error.
    void click(glm::vec2 uv);
    /// Of the frame. Throws Error past the limits.
    void fixSize(Extent size);
    /// Throws Error if the viewer has read that file, or it is write-protected.
    void requireSafeToWrite(const std::string& path) const { inputs_.requireSafeToWrite({path}); }

    /// Closes; but if there are unsaved changes, it raises a `question` instead.
    void askToClose() { askToClose(particles_.unsavedDrafts()); }
    /// Whether the views or any particle effect have changes that no file holds.
    [[nodiscard]] bool unsaved() { return document_.unsaved() || !particles_.unsavedDrafts().empty(); }
    /// Whatever is unsaved is lost.
    void close() { closed_ = true; }
    [[nodiscard]] bool closed() const { return closed_; }

    // These return what to tell the author, and throw Error.

    /// With no path, `defaultLayoutPath`.
    std::string save(const std::string& path);
    /// For when nobody can be asked: any unsaved changes go to new files, in the current folder if possible.
    /// It logs where.
    std::string rescue();
    /// With no path, under a new name in the current folder.
    std::string screenshot(const std::string& path);
    /// The selected view's chain, as one compositor in a new file.
    std::string saveEffect(const std::string& path);
    /// With no path, `Baker::defaultPath`.
    std::string saveBake(const std::string& path);
    /// Adds the frame to a regression suite, which is made if need be, and approves it.
    std::string addTest(const std::string& suitePath, const std::string& name);

    /// The layout that is open if the viewer may replace it, else a new name.
    [[nodiscard]] std::string defaultLayoutPath() const;
    /// The stem of the layout's file, or else of the particle effect, or else of the selected view's last compositor.
    [[nodiscard]] std::string title() const;

    bool panels = true;
    bool scopes = false;
    /// Waits for the window, or a command, to take and answer it.
    std::optional<Question> question;

private:
    void log(const Diagnostics& diagnostics);
    /// Asks about each of these in turn, and then about the views.
    void askToClose(std::vector<Draft*> drafts);
    bool updateWarnings();
    [[nodiscard]] std::string renderCommand(const std::string& layoutPath);
    [[nodiscard]] std::string unsavedSwitches() const;
    /// The frames from 0 to this one, or this one alone if they are too many to draw again.
    struct Replay {
        double startSeconds;
        int frames;
        bool faithful; ///< Whether history will come out as it is on show.
    };
    [[nodiscard]] Replay replay();
    /// The frame as `render` would draw it for a file of that space.
    [[nodiscard]] Image drawAfresh(Space space, const Replay& replay);

    InputFiles inputs_;
    Loader loader_;
    console::Console console_;
    std::shared_ptr<WatchedFiles> files_;
    Renderer renderer_;
    Document document_;
    Player player_;
    Baker baker_;
    Animator animator_{document_, player_.clock()};
    ParticleEditor particles_{document_, player_.clock()};
    Reduction reduction_{loader_, document_, player_};
    bool closed_ = false;
    Diagnostics problems_;
    Diagnostics warnings_;
    std::optional<std::set<std::string>> checked_; ///< The files that `warnings_` is up to date for.
};

/// Gives the session's console the viewer's commands and variables.
void addCommands(Session& session);
/// Those of them that are for baking.
void addBakeCommands(Session& session);

/// As "12.5 MiB".
[[nodiscard]] std::string mebibytes(std::size_t bytes);

} // namespace lacquer::viewer
