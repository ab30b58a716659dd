#include "viewer/ui/input.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <cfloat>
#include <optional>

namespace lacquer::viewer {
namespace {

Held heldWith(int modifiers) {
    return (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0 ? Held::Control : Held::Nothing;
}

/// GLFW names a key by its place on a US keyboard. One that types no Latin letter, as on a Russian one, keeps that
/// name.
int keyAsLabelled(int key) {
    const char* name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, 0);
    return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

} // namespace

bool Input::pressed(int key, Held held) const { return std::ranges::count(keys_, std::pair(key, held)) > 0; }

Input& Input::of(GLFWwindow* window) { return *static_cast<Input*>(glfwGetWindowUserPointer(window)); }

Input::Input(GLFWwindow* window) : window_(window), pointer_{Kind::Move, -FLT_MAX, -FLT_MAX} {
    glfwSetWindowUserPointer(window, this);
    glfwSetCursorPosCallback(
        window, [](GLFWwindow* from, double x, double y) { of(from).events_.push_back({Kind::Move, x, y}); });
    glfwSetCursorEnterCallback(window, [](GLFWwindow* from, int entered) {
        const bool dragging = std::ranges::count(of(from).buttons_, true) > 0;
        if (entered == GLFW_FALSE && !dragging) of(from).events_.push_back({Kind::Move, -FLT_MAX, -FLT_MAX});
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int modifiers) {
        if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
            of(from).events_.push_back(
                {.kind = Kind::Button, .code = button, .action = action, .modifiers = modifiers});
    });
    glfwSetScrollCallback(
        window, [](GLFWwindow* from, double x, double y) { of(from).events_.push_back({Kind::Scroll, x, y}); });
    glfwSetCharCallback(window, [](GLFWwindow* from, unsigned letter) {
        of(from).events_.push_back({.kind = Kind::Text, .code = static_cast<int>(letter)});
    });
    glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
        of(from).events_.push_back({Kind::Key, 0, 0, key, scancode, action, modifiers});
    });
    glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** paths) {
        of(from).dropped_.insert(of(from).dropped_.end(), paths, paths + count);
        of(from).wake();
    });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* from) { of(from).wake(); });
    glfwSetFramebufferSizeCallback(window, [](GLFWwindow* from, int, int) { of(from).wake(); });
    glfwSetWindowContentScaleCallback(window, [](GLFWwindow* from, float, float) { of(from).wake(); });
}

void Input::apply(const Event& event) {
    switch (event.kind) {
    case Kind::Move: pointer_ = event; break;
    case Kind::Button: buttons_[static_cast<std::size_t>(event.code)] = event.action == GLFW_PRESS; break;
    case Kind::Scroll: ImGui_ImplGlfw_ScrollCallback(window_, event.x, event.y); break;
    case Kind::Text: ImGui_ImplGlfw_CharCallback(window_, static_cast<unsigned>(event.code)); break;
    case Kind::Key:
        ImGui_ImplGlfw_KeyCallback(window_, event.code, event.scancode, event.action, event.modifiers);
        if (event.action != GLFW_RELEASE) keys_.emplace_back(keyAsLabelled(event.code), heldWith(event.modifiers));
        break;
    }
}

void Input::deliver() {
    keys_.clear();
    framesToSettle_ = std::max(framesToSettle_ - 1, 0);
    // A frame takes one run of moves, of scrolling or of typing; or one button; or one key that does not type.
    std::optional<Kind> run;
    for (; !events_.empty(); events_.pop_front()) {
        const Event& event = events_.front();
        const bool types =
            event.kind == Kind::Key && event.code < GLFW_KEY_ESCAPE && heldWith(event.modifiers) == Held::Nothing;
        const Kind kind = types ? Kind::Text : event.kind;
        if (run && (kind != run || kind == Kind::Button || kind == Kind::Key)) break;
        if (types && event.action != GLFW_RELEASE && pressed(keyAsLabelled(event.code)) &&
            !ImGui::GetIO().WantTextInput)
            break;
        run = kind;
        apply(event);
        wake();
    }

    ImGuiIO& io = ImGui::GetIO();
    const ImVec2 pointer(static_cast<float>(pointer_.x), static_cast<float>(pointer_.y));
#if IMGUI_VERSION_NUM < 18700
    io.MousePos = pointer;
    std::ranges::copy(buttons_, io.MouseDown);
#else
    io.ConfigInputTrickleEventQueue = false;
    io.AddMousePosEvent(pointer.x, pointer.y);
    for (std::size_t button = 0; button < buttons_.size(); ++button)
        io.AddMouseButtonEvent(static_cast<int>(button), buttons_[button]);
#endif
}

} // namespace lacquer::viewer
