#pragma once

#include <array>
#include <deque>
#include <string>
#include <utility>
#include <vector>

struct GLFWwindow;

namespace lacquer::viewer {

/// What is held down with a key. Command counts as Control.
enum class Held : unsigned char { Nothing, Control };

/// The window's events, handed to Dear ImGui no faster than it can tell them apart. However slow a frame is, a click
/// lands where it was made, and no key is lost.
class Input {
public:
    explicit Input(GLFWwindow* window);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    /// Whether the window must be drawn: events wait, or the last ones have not yet played out.
    [[nodiscard]] bool pending() const { return !events_.empty() || framesToSettle_ > 0; }
    /// Something that the widgets show has changed. They take a few frames to find their sizes.
    void wake() { framesToSettle_ = 3; }
    /// Call once a frame, between the backend's NewFrame and ImGui's.
    void deliver();

    /// Whether GLFW's `key` went down or repeated in this frame. A letter is the one that the key types,
    /// wherever the keyboard's layout has put it.
    [[nodiscard]] bool pressed(int key, Held held = Held::Nothing) const;
    [[nodiscard]] std::vector<std::string> takeDroppedFiles() { return std::exchange(dropped_, {}); }

private:
    enum class Kind : unsigned char { Move, Button, Scroll, Text, Key };
    struct Event {
        Kind kind = Kind::Move;
        double x = 0;
        double y = 0;
        int code = 0;
        int scancode = 0;
        int action = 0;
        int modifiers = 0;
    };

    static Input& of(GLFWwindow* window);
    void apply(const Event& event);

    GLFWwindow* window_;
    std::deque<Event> events_;
    std::vector<std::pair<int, Held>> keys_; ///< As `pressed` takes them.
    std::vector<std::string> dropped_;
    Event pointer_;
    std::array<bool, 3> buttons_{};
    int framesToSettle_ = 3;
};

} // namespace lacquer::viewer
