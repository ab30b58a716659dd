#include "context/window.hpp"

#include <GLFW/glfw3.h>

namespace lacquer::context {
namespace {

[[noreturn]] void fail(const std::string& what) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    throw Error(Error::Cause::System, what + (reason ? std::string(": ") + reason : ""));
}

struct Glfw {
    Glfw() {
        glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
        if (glfwInit() != GLFW_TRUE) fail("cannot open a window");
    }
    Glfw(const Glfw&) = delete;
    Glfw& operator=(const Glfw&) = delete;
    ~Glfw() { glfwTerminate(); }
};

// GLFW's state belongs to the process, so the last window to close stops it.
std::shared_ptr<Glfw> startGlfw() {
    static std::weak_ptr<Glfw> running;
    std::shared_ptr<Glfw> glfw = running.lock();
    if (!glfw) running = glfw = std::make_shared<Glfw>();
    return glfw;
}

GLFWwindow* open(const WindowDesc& desc, const GlVersion& version) {
    const bool es = version.profile == Profile::Es;
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, version.majorNumber);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, version.minorNumber);
    if (!es) glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, version.profile == Profile::ForwardCompatible);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, desc.debug);
    glfwWindowHint(GLFW_VISIBLE, desc.visible);
    if (desc.hints) desc.hints();
    const auto create = [&] {
        return glfwCreateWindow(desc.size.width, desc.size.height, desc.title.c_str(), nullptr, desc.share);
    };
    if (GLFWwindow* window = create(); window || !es) return window;
    // A driver that has only OpenGL ES often has only EGL, which GLFW does not try by itself on X11 or Windows.
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    return create();
}

} // namespace

Window::Window(const WindowDesc& desc) : window_(nullptr, glfwDestroyWindow) {
    const std::vector<GlVersion> versions = chooseVersions();
    glfw_ = startGlfw();
    for (const GlVersion& version : versions) {
        window_.reset(open(desc, version));
        if (!window_) continue;
        makeCurrent();
        loadGl(loader(), version);
        return;
    }
    fail("cannot make an OpenGL context");
}

Loader Window::loader() { return heldToVersion(glfwGetProcAddress); }

void Window::makeCurrent() const { glfwMakeContextCurrent(handle()); }

} // namespace lacquer::context
