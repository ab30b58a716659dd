#include "window.hpp"

#include <lacquer/diagnostic.hpp>
#include <lacquer/image.hpp>

#include <cstdlib>
#include <iostream>
#include <string_view>
#include <utility>

namespace example {
namespace {

[[noreturn]] void fail(std::string_view message) {
    std::cerr << message << '\n';
    std::exit(EXIT_FAILURE);
}

void saveScreen(lacquer::Extent size, const std::string& file) {
    auto picture = lacquer::Image::blank(size, lacquer::Format::Rgba8, lacquer::Space::Srgb);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes.data());
    if (glGetError() != GL_NO_ERROR) fail("error: OpenGL reports an error");
    try {
        lacquer::saveImage(picture, file);
    } catch (const lacquer::Error& error) {
        fail(error.what());
    }
}

} // namespace

Window::Window(int argc, char** argv) : pictureFile_(argc > 1 ? argv[1] : "") {
    char* rest = nullptr;
    if (argc > 2) pictureSeconds_ = std::strtod(argv[2], &rest);
    if (argc > 3 || pictureFile_.starts_with('-') || (rest != nullptr && *rest != '\0'))
        fail("usage: " + std::string(argv[0]) + " [FILE.png [SECONDS]]");

    const char* wanted = std::getenv("LACQUER_GL");
    const bool es = wanted != nullptr && std::string_view(wanted) == "es";
    if (glfwInit() != GLFW_TRUE) fail("error: there is no display to open a window on");
    glfwWindowHint(GLFW_CLIENT_API, es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    if (!es) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    }
    window_ = glfwCreateWindow(960, 540, "A Lacquer example", nullptr, nullptr);
    if (window_ == nullptr) fail(es ? "error: there is no OpenGL ES 3.0" : "error: there is no OpenGL 3.3");
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    (es ? gladLoadGLES2 : gladLoadGL)(glfwGetProcAddress);
}

Window::~Window() { glfwTerminate(); }

bool Window::nextFrame() {
    if (!std::exchange(started_, true)) return true;
    if (!pictureFile_.empty()) {
        saveScreen(size(), pictureFile_);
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
