#pragma once

#include "context/context.hpp"

struct GLFWwindow;

namespace lacquer::context {

struct WindowDesc {
    std::string title = "Lacquer";
    Extent size{1280, 720}; ///< In screen coordinates.
    bool visible = true;
    bool debug = false;
    GLFWwindow* share = nullptr;   ///< A window whose GL objects it shares.
    std::function<void()> hints{}; ///< Further glfwWindowHint calls.
};

/// A GLFW window whose context is of the kind that `chooseVersions` gives. It starts and stops GLFW as needed.
class Window {
public:
    /// Leaves its context current, with <glad/gl.h> loaded. Throws Error if there is no display or no GL.
    explicit Window(const WindowDesc& desc = {});

    [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
    [[nodiscard]] static Loader loader();
    void makeCurrent() const;

private:
    std::shared_ptr<void> glfw_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
};

} // namespace lacquer::context
