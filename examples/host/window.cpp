#include "window.hpp"

#include <lacquer/image.hpp>

#include <stdexcept>
#include <utility>

namespace example {

Window::Window(int argc, char** argv)
    : pictureFile_(argc > 1 ? argv[1] : ""), pictureSeconds_(argc > 2 ? std::stod(argv[2]) : 0) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    window_ = glfwCreateWindow(960, 540, "A Lacquer example", nullptr, nullptr);
    if (window_ == nullptr) throw std::runtime_error("cannot open a window with OpenGL 3.3");
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    gladLoadGL(glfwGetProcAddress);
}

Window::~Window() { glfwTerminate(); }

bool Window::nextFrame() {
    if (!std::exchange(started_, true)) return true;
    if (!pictureFile_.empty()) {
        auto picture = lacquer::Image::blank(size(), lacquer::Format::Rgba8, lacquer::Space::Srgb);
        glReadPixels(0, 0, picture.size.width, picture.size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes.data());
        if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reports an error");
        lacquer::saveImage(picture, pictureFile_);
        return false;
    }
    glfwSwapBuffers(window_);
    glfwPollEvents();
    return glfwWindowShouldClose(window_) == GLFW_FALSE && glfwGetKey(window_, GLFW_KEY_ESCAPE) != GLFW_PRESS;
}

lacquer::Extent Window::size() const {
    lacquer::Extent size;
    glfwGetFramebufferSize(window_, &size.width, &size.height);
    return size;
}

} // namespace example
