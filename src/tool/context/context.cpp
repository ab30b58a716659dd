#include "context/context.hpp"

#include <glad/gl.h>

#include <atomic>
#include <cstdlib>

namespace lacquer::context {
namespace {

Loader lastLoader; // As global as the functions that glad took from it.

// Drivers answer a request for an old version with their newest. Mesa can be held to the old one.
void tellMesa([[maybe_unused]] const char* name, [[maybe_unused]] const std::string& value) {
#ifndef _WIN32
    setenv(name, value.c_str(), 0);
#endif
}

// KHR_debug stays, so that tests still hear of errors. Mesa must be able to switch each of these off: naming one that
// it always has, as it does ARB_clear_texture from version 25, switches off all that it always has.
const char* const after41 = "-GL_ARB_compute_shader -GL_ARB_shader_image_load_store -GL_ARB_clip_control "
                            "-GL_ARB_shading_language_420pack -GL_ARB_copy_image -GL_ARB_explicit_uniform_location "
                            "-GL_ARB_shader_storage_buffer_object -GL_ARB_buffer_storage "
                            "-GL_ARB_texture_view -GL_ARB_texture_query_levels -GL_ARB_shading_language_packing";
const char* const after33 = " -GL_ARB_gpu_shader5 -GL_ARB_texture_gather -GL_ARB_texture_query_lod";

// Mesa cannot switch these off, so they are struck from its list instead.
bool isHidden(std::string_view extension) {
    const std::string wanted = environment("LACQUER_GL");
    if (extension == "GL_ARB_invalidate_subdata") return !wanted.empty();
    if (wanted == "es") return extension == "GL_EXT_clip_control" || extension.ends_with("_draw_buffers_indexed");
    return wanted == "3.3" && (extension == "GL_ARB_texture_storage" || extension == "GL_ARB_get_program_binary" ||
                               extension.starts_with("GL_ARB_internalformat_query"));
}

std::atomic<PFNGLGETSTRINGIPROC> driverGetStringi;

const GLubyte* GLAD_API_PTR getShownString(GLenum name, GLuint index) {
    const GLubyte* text = driverGetStringi.load()(name, index);
    const bool hidden = text && isHidden(reinterpret_cast<const char*>(text));
    return hidden ? reinterpret_cast<const GLubyte*>("GL_hidden") : text;
}

} // namespace

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::vector<GlVersion> chooseVersions() {
    const std::string wanted = environment("LACQUER_GL");
    if (wanted.empty())
        return {{4, 6}, {4, 5}, {4, 3}, {4, 1, Profile::ForwardCompatible}, {3, 3}, {3, 0, Profile::Es}};
    if (wanted == "3.3") {
        tellMesa("MESA_GL_VERSION_OVERRIDE", "3.3");
        tellMesa("MESA_GLSL_VERSION_OVERRIDE", "330");
        tellMesa("MESA_EXTENSION_OVERRIDE", std::string(after41) + after33);
        return {{3, 3}, {3, 3, Profile::ForwardCompatible}};
    }
    if (wanted == "4.1") {
        tellMesa("MESA_GL_VERSION_OVERRIDE", "4.1FC");
        tellMesa("MESA_GLSL_VERSION_OVERRIDE", "410");
        tellMesa("MESA_EXTENSION_OVERRIDE", after41);
        return {{4, 1, Profile::ForwardCompatible}};
    }
    if (wanted == "es") {
        tellMesa("MESA_GLES_VERSION_OVERRIDE", "3.0");
        return {{3, 0, Profile::Es}};
    }
    throw Error(Error::Cause::BadRequest, "LACQUER_GL is '" + wanted + "'; it can be 3.3, 4.1 or es");
}

Loader heldToVersion(const Loader& driver) {
    if (environment("LACQUER_GL").empty()) return driver;
    Loader held;
    held.load = [driver](const char* name) {
        const Loader::Address address = driver.load(name);
        if (!address || std::string_view(name) != "glGetStringi") return address;
        driverGetStringi = reinterpret_cast<PFNGLGETSTRINGIPROC>(address);
        return reinterpret_cast<Loader::Address>(getShownString);
    };
    return held;
}

void loadGl(const Loader& loader, const GlVersion& version) {
    lastLoader = loader;
    const auto load = [](void* from, const char* name) { return static_cast<Loader*>(from)->load(name); };
    const bool es = version.profile == Profile::Es;
    if ((es ? gladLoadGLES2UserPtr(load, &lastLoader) : gladLoadGLUserPtr(load, &lastLoader)) == 0)
        throw Error(Error::Cause::System, "cannot load the OpenGL functions");
}

Loader currentLoader() {
    return [](const char* name) { return lastLoader.load(name); };
}

bool drawsFloats() { return !isEs() || GLAD_GL_ES_VERSION_3_2 || GLAD_GL_EXT_color_buffer_float; }

bool isEs() {
    return std::string_view(reinterpret_cast<const char*>(glGetString(GL_VERSION))).starts_with("OpenGL ES");
}

} // namespace lacquer::context
