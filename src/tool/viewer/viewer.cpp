#include "viewer/viewer.hpp"

#include "context/window.hpp"
#include "viewer/ui/screen.hpp"

#include <lacquer/detail/escape.hpp>

#include <GLFW/glfw3.h>

#include <csignal>

namespace lacquer::viewer {
namespace {

/// How often an idle viewer looks for saved files and console commands.
constexpr double idleSeconds = 0.025;

volatile std::sig_atomic_t interrupted = 0;

context::WindowDesc windowDesc() {
    return {.size = {1280, 760}, .hints = [] {
                glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
                glfwWindowHint(GLFW_ALPHA_BITS, 0);
                glfwWindowHint(GLFW_DEPTH_BITS, 0);
                glfwWindowHint(GLFW_STENCIL_BITS, 0);
            }};
}

void listen(Session& session, const std::string& name) {
    try {
        const std::string chosen =
            name.empty() ? session.console().listen("view", console::IfTaken::Number) : session.console().listen(name);
        session.log("Attach with: lacquer console " + regress::shellWord(chosen));
    } catch (const std::runtime_error& error) {
        throw Error(Error::Cause::System, error.what());
    }
}

/// So that Ctrl+C, or closing the terminal, loses no edit and leaves no socket. A second one ends the process at once.
void catchSignals() {
    const auto handle = [](int caught) {
        interrupted = 1;
        std::signal(caught, SIG_DFL);
    };
    std::signal(SIGINT, handle);
    std::signal(SIGTERM, handle);
#ifdef SIGHUP
    if (std::signal(SIGHUP, handle) == SIG_IGN) std::signal(SIGHUP, SIG_IGN); // As nohup leaves it.
#endif
}

/// For a viewer that ends with nobody to ask: on a signal, an error, or the last of its frames.
void closeUnasked(Session& session) {
    if (!session.closed()) session.rescue();
}

/// The window and its loop.
class Viewer {
public:
    explicit Viewer(const ViewerDesc& desc) : session_(context::Window::loader(), desc) {
        glfwSwapInterval(1);
        glfwSetWindowSizeLimits(window_.handle(), 320, 240, GLFW_DONT_CARE, GLFW_DONT_CARE);
        addCommands(session_);
        if (desc.console) listen(session_, desc.consoleName);
    }

    [[nodiscard]] Session& session() { return session_; }

    void interact() {
        double last = glfwGetTime();
        while (open()) {
            const double wait = secondsToWait(glfwGetTime() - last);
            wait > 0 ? glfwWaitEventsTimeout(wait) : glfwPollEvents();
            hidden_ = glfwGetWindowAttrib(window_.handle(), GLFW_ICONIFIED) == GLFW_TRUE;
            const double elapsed = glfwGetTime() - last;
            last += elapsed;
            if (!hidden_) session_.player().pass(elapsed);
            turn();
        }
    }

    void play(int frames) {
        for (int frame = 0; frame < frames && open(); ++frame) {
            if (Diagnostics problems = session_.document().problems(); !problems.empty()) throw Error(problems);
            if (frame > 0) session_.player().clock().step();
            glfwPollEvents();
            turn();
            if (!session_.player().problems().empty()) throw Error(session_.player().problems());
        }
    }

private:
    [[nodiscard]] bool open() const { return !session_.closed() && interrupted == 0; }

    /// The window's own close button is one more way to ask.
    void takeCloseRequest() {
        if (glfwWindowShouldClose(window_.handle()) == GLFW_FALSE) return;
        glfwSetWindowShouldClose(window_.handle(), GLFW_FALSE);
        session_.askToClose();
        if (hidden_ && !session_.closed()) glfwRestoreWindow(window_.handle());
    }

    [[nodiscard]] double secondsToWait(double sinceLastTurn) {
        const Clock& clock = session_.player().clock();
        if (hidden_) return idleSeconds;
        if (gui_.input().pending() || session_.player().stale()) return 0;
        return clock.paused() ? idleSeconds : std::min(clock.secondsToNextFrame() - sinceLastTurn, idleSeconds);
    }

    void turn() {
        takeCloseRequest();
        // Asking for the window's size is a trip to the display server, which an idle turn is spared.
        if (!hidden_ && gui_.input().pending()) session_.playback().room = screen_.room();
        const bool panels = session_.panels;
        const bool commanded = session_.console().poll() > 0;
        if (hidden_) return;
        if (panels != session_.panels) session_.playback().room = screen_.room();
        const bool changed = session_.update();
        if (changed && session_.player().clock().paused()) gui_.input().wake();
        if (!changed && !commanded && !screen_.stale()) return;
        screen_.draw();
        setTitle((session_.unsaved() ? "*" : "") + session_.title() + " - Lacquer");
    }

    void setTitle(const std::string& title) {
        if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.handle(), title.c_str());
    }

    context::Window window_{windowDesc()};
    Session session_;
    Gui gui_{window_.handle()};
    Screen screen_{session_, gui_};
    std::string title_;
    bool hidden_ = false;
};

} // namespace

void run(const ViewerDesc& desc) {
    for (const std::string& compositor : desc.stage.compositors) stage::requireCompositor(compositor);
    Viewer viewer(desc);
    Session& session = viewer.session();
    // Refused now, and not when the work is done.
    if (!desc.output.empty()) session.requireSafeToWrite(picturePath(desc.output));
    catchSignals();
    try {
        desc.frames ? viewer.play(*desc.frames) : viewer.interact();
    } catch (const Error&) {
        closeUnasked(session);
        throw;
    }
    closeUnasked(session);
    if (!desc.output.empty()) session.screenshot(desc.output);
}

} // namespace lacquer::viewer
