#include "context/headless.hpp"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>

namespace lacquer::context {
namespace {

template <class Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// One display for each device, GPUs first. They are never terminated, since other contexts may be using them.
std::vector<EGLDisplay> displays() {
    const auto queryDevices = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto queryString = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    const auto displayOf = extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    if (!queryDevices || !queryString || !displayOf || !queryDevices(EGLint(devices.size()), devices.data(), &count))
        return {eglGetDisplay(EGL_DEFAULT_DISPLAY)};
    devices.resize(count);
    std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
        const char* names = queryString(device, EGL_EXTENSIONS);
        return !names || std::string_view(names).find("EGL_MESA_device_software") == std::string_view::npos;
    });
    std::vector<EGLDisplay> result(devices.size());
    std::ranges::transform(devices, result.begin(),
                           [&](EGLDeviceEXT device) { return displayOf(EGL_PLATFORM_DEVICE_EXT, device, nullptr); });
    return result;
}

std::vector<EGLint> contextAttributes(const GlVersion& version, bool debug) {
    const EGLint flags =
        (debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0) |
        (version.profile == Profile::ForwardCompatible ? EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR : 0);
    std::vector<EGLint> list{EGL_CONTEXT_MAJOR_VERSION, version.majorNumber,   EGL_CONTEXT_MINOR_VERSION,
                             version.minorNumber,       EGL_CONTEXT_FLAGS_KHR, flags};
    if (version.profile != Profile::Es)
        list.insert(list.end(), {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT});
    list.push_back(EGL_NONE);
    return list;
}

/// Names the oldest desktop version and the oldest of OpenGL ES.
std::string whatIsNeeded(const std::vector<GlVersion>& versions) {
    std::string desktop;
    std::string es;
    for (const GlVersion& version : versions) {
        const std::string number = std::to_string(version.majorNumber) + "." + std::to_string(version.minorNumber);
        if (version.profile == Profile::Es)
            es = "OpenGL ES " + number + " and EXT_color_buffer_float";
        else
            desktop = "OpenGL " + number;
    }
    return desktop + (desktop.empty() || es.empty() ? "" : ", or with ") + es;
}

} // namespace

struct Headless::Native {
    EGLDisplay display;
    EGLenum api = EGL_OPENGL_API;
    EGLContext context = EGL_NO_CONTEXT;
    EGLSurface surface = EGL_NO_SURFACE;

    explicit Native(EGLDisplay on) : display(on) {}
    Native(const Native&) = delete;
    Native& operator=(const Native&) = delete;
    ~Native() {
        if (context == EGL_NO_CONTEXT) return;
        if (eglGetCurrentContext() == context) eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        if (surface != EGL_NO_SURFACE) eglDestroySurface(display, surface);
        eglDestroyContext(display, context);
    }

    [[nodiscard]] bool makeCurrent() const {
        return eglBindAPI(api) && eglMakeCurrent(display, surface, surface, context);
    }

    bool open(const HeadlessDesc& desc, const GlVersion& version) {
        const bool es = version.profile == Profile::Es;
        api = es ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
        // clang-format off
        const EGLint wanted[] = {
            EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
            EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
            EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE};
        // clang-format on
        EGLConfig config = nullptr;
        EGLint count = 0;
        if (!eglBindAPI(api) || !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0) return false;
        EGLContext share = desc.share ? desc.share->native_->context : EGL_NO_CONTEXT;
        context = eglCreateContext(display, config, share, contextAttributes(version, desc.debug).data());
        if (context == EGL_NO_CONTEXT) return false;
        const EGLint size[] = {EGL_WIDTH, desc.screen.width, EGL_HEIGHT, desc.screen.height, EGL_NONE};
        surface = eglCreatePbufferSurface(display, config, size);
        return makeCurrent();
    }
};

Headless::Headless(const HeadlessDesc& desc) {
    const std::vector<GlVersion> versions = chooseVersions();
    const std::string wanted = environment("LACQUER_DEVICE");
    const bool byNumber = !wanted.empty() && wanted.find_first_not_of("0123456789") == std::string::npos;
    std::string others;
    int found = 0;
    for (EGLDisplay display : displays()) {
        if (!eglInitialize(display, nullptr, nullptr)) continue;
        const auto version = std::ranges::find_if(versions, [&](const GlVersion& each) {
            native_ = std::make_unique<Native>(display);
            return native_->open(desc, each);
        });
        if (version == versions.end()) continue;
        loadGl(loader(), *version);
        if (!drawsFloats()) continue;
        const std::string name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
        const std::string number = std::to_string(found++);
        if (byNumber ? number == wanted : name.find(wanted) != std::string::npos) return;
        others += (others.empty() ? "" : ", ") + number + " is " + name;
    }
    if (found > 0) throw Error(Error::Cause::System, "LACQUER_DEVICE is '" + wanted + "', but " + others);
    throw Error(Error::Cause::System,
                "no OpenGL: EGL offers no device with " + whatIsNeeded(versions) +
                    ". Install your GPU's driver, or Mesa (on Debian and Ubuntu, libegl-mesa0 and libgl1-mesa-dri)");
}

Headless::~Headless() = default;

Loader Headless::loader() { return heldToVersion(eglGetProcAddress); }

void Headless::makeCurrent() const {
    if (!native_->makeCurrent()) throw Error(Error::Cause::System, "cannot make the OpenGL context current");
}

} // namespace lacquer::context
