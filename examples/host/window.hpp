#pragma once

#include <lacquer/types.hpp>

#include <glad/gl.h>

#include <GLFW/glfw3.h>

#include <string>

namespace example {

/// A window with OpenGL 3.3, or with OpenGL ES 3.0 if LACQUER_GL is `es`. Given `FILE.png [SECONDS]` on the command
/// line, it draws that one moment, saves it and closes. If it cannot, it says why and ends the program.
class Window {
public:
    Window(int argc, char** argv);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Shows the frame just drawn. False when it is time to stop.
    bool nextFrame();
    /// In framebuffer pixels.
    [[nodiscard]] lacquer::Extent size() const;
    [[nodiscard]] double seconds() const { return pictureFile_.empty() ? glfwGetTime() : pictureSeconds_; }

private:
    GLFWwindow* window_ = nullptr;
    std::string pictureFile_;
    double pictureSeconds_ = 0;
    bool started_ = false;
};

} // namespace example
