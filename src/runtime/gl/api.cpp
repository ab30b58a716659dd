#include "gl/api.hpp"

#include "gl/format_support.hpp"
#include "gl/system_library.hpp"

#include <algorithm>

namespace lacquer::gl {
namespace {

constexpr std::size_t longestLabel = 255; // Every driver takes this much.

std::string textOf(const GLubyte* text) { return text ? reinterpret_cast<const char*>(text) : ""; }

// NVIDIA's data-centre cards since the H100 rasterise on a small part of the chip, and compute on all of it.
bool isDataCentreCard(const std::string& renderer) {
    return renderer.starts_with("NVIDIA ") &&
           std::ranges::any_of(
               std::array{" H100", " H200", " H800", " H20", " GH200", " B100", " B200", " GB200", " B300"},
               [&](const char* model) { return renderer.find(model) != std::string::npos; });
}

// Some Windows drivers answer 1, 2, 3 or -1 for a function that they lack.
bool isFunction(Loader::Address address) {
    const auto number = reinterpret_cast<std::intptr_t>(address);
    return number < -1 || number > 3;
}

// wglGetProcAddress has none of OpenGL 1.1's functions.
Loader::Address findFunction(const Loader& loader, const char* name) {
    const Loader::Address address = loader.load(name);
    return isFunction(address) ? address : exportedFunction(name);
}

// An extension's function does what the core function of a later version does, under a name with a suffix.
void adoptExtensionFunctions(Api& gl) {
    const auto adopt = [](auto& core, auto... fromExtensions) { ((core = core ? core : fromExtensions), ...); };
    adopt(gl.ClipControl, gl.ClipControlEXT);
    adopt(gl.Enablei, gl.EnableiOES, gl.EnableiEXT);
    adopt(gl.Disablei, gl.DisableiOES, gl.DisableiEXT);
    adopt(gl.IsEnabledi, gl.IsEnablediOES, gl.IsEnablediEXT);
    adopt(gl.ColorMaski, gl.ColorMaskiOES, gl.ColorMaskiEXT);
    adopt(gl.BlendFuncSeparatei, gl.BlendFuncSeparateiARB, gl.BlendFuncSeparateiOES, gl.BlendFuncSeparateiEXT);
    adopt(gl.BlendEquationSeparatei, gl.BlendEquationSeparateiARB, gl.BlendEquationSeparateiOES,
          gl.BlendEquationSeparateiEXT);
    adopt(gl.GetFloati_v, gl.GetFloati_vOES);
    adopt(gl.ViewportIndexedfv, gl.ViewportIndexedfvOES);
    adopt(gl.ScissorIndexedv, gl.ScissorIndexedvOES);
}

} // namespace

Api::Api(const Loader& loader) : GladGLContext{} {
    const auto load = [](void* user, const char* function) {
        return findFunction(*static_cast<const Loader*>(user), function);
    };
    const auto getString = reinterpret_cast<PFNGLGETSTRINGPROC>(findFunction(loader, "glGetString"));
    if (!getString || !isFunction(loader.load("glGetStringi")))
        throw Error(
            Error::Cause::System,
            "the loader lacks glGetString or glGetStringi; is a context of OpenGL 3.3 or OpenGL ES 3.0 current?");
    const std::string version = textOf(getString(GL_VERSION));
    if (version.empty()) throw Error(Error::Cause::System, "there is no current OpenGL context");
    es = version.starts_with("OpenGL ES");
    (es ? gladLoadGLES2ContextUserPtr : gladLoadGLContextUserPtr)(this, load, const_cast<Loader*>(&loader));
    if (!(es ? ES_VERSION_3_0 : VERSION_3_3))
        throw Error(Error::Cause::System, "Lacquer needs OpenGL 3.3 or OpenGL ES 3.0, and this is " + version);
    adoptExtensionFunctions(*this);

    const std::string renderer = textOf(GetString(GL_RENDERER));
    name = renderer + ", " + version;
    for (GLint index = integer(GL_NUM_EXTENSIONS); index-- > 0;)
        device.extensions.insert(textOf(GetStringi(GL_EXTENSIONS, static_cast<GLuint>(index))));
    const auto has = [&](const char* extension) { return device.extensions.contains(extension); };
    if (es && !ES_VERSION_3_2 && !has("GL_EXT_color_buffer_float"))
        throw Error(Error::Cause::System, "on OpenGL ES, Lacquer needs GL_EXT_color_buffer_float");

    device.dialect = {integer(GL_MAJOR_VERSION) * 100 + integer(GL_MINOR_VERSION) * 10, es};
    if (renderer.starts_with("llvmpipe")) {
        device.dialect.relayed = integer(GL_MAX_VARYING_COMPONENTS) - 16;
        device.isProcessor = true;
        overtakes = true;
        batches = true;
        device.prefersTargetReads = has("GL_EXT_shader_framebuffer_fetch");
    }
    device.samplers = std::min(integer(GL_MAX_TEXTURE_IMAGE_UNITS), model::mostSamplers);
    device.uniformComponents = integer(GL_MAX_FRAGMENT_UNIFORM_COMPONENTS);
    device.drawBuffers = std::min(integer(GL_MAX_DRAW_BUFFERS), model::mostDrawBuffers);
    device.side = std::min(integer(GL_MAX_TEXTURE_SIZE), limits::side);
    askAboutFormats(*this);
    device.compute = VERSION_4_3 != 0;
    device.prefersCompute = device.compute && isDataCentreCard(renderer);
    if (device.compute)
        device.uniformComponents = std::min(device.uniformComponents, integer(GL_MAX_COMPUTE_UNIFORM_COMPONENTS));
    uniformAlignment = std::max(integer(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT), 1);
    if (VERSION_4_3 || ES_VERSION_3_1)
        storageAlignment = std::max(integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), 1);
    device.filtersFloat32 = !es || has("GL_OES_texture_float_linear");
    device.blendsFloat32 = !es || has("GL_EXT_float_blend");
    device.borders = !es || ES_VERSION_3_2 || has("GL_EXT_texture_border_clamp");
    labels = es ? ES_VERSION_3_2 : VERSION_4_3 || KHR_debug;
    invalidates = es || VERSION_4_3 || ARB_invalidate_subdata;
    storage = es || VERSION_4_2 || ARB_texture_storage;
    clipControl = VERSION_4_5 || ARB_clip_control || EXT_clip_control;
    GLint timestampBits = 0;
    if (!es) GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &timestampBits);
    timestamps = timestampBits > 0;
    masksEachBuffer = !es || ES_VERSION_3_2 || OES_draw_buffers_indexed || EXT_draw_buffers_indexed;
    blendsEachBuffer = es ? masksEachBuffer : VERSION_4_0 || ARB_draw_buffers_blend;
    if (VERSION_4_1 || ARB_viewport_array || OES_viewport_array)
        viewports = std::min(integer(GL_MAX_VIEWPORTS), mostViewports);
    binaries = (es || VERSION_4_1 || ARB_get_program_binary) && integer(GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
}

GLint Api::integer(GLenum parameter) const {
    GLint value = 0;
    GetIntegerv(parameter, &value);
    return value;
}

void Api::label(GLenum kind, GLuint id, std::string_view text) const {
    text = text.substr(0, longestLabel);
    if (labels) ObjectLabel(kind, id, static_cast<GLsizei>(text.size()), text.data());
}

Object::Object(Api& gl, ObjectKind kind) : gl_(&gl), kind_(kind) {
    ++gl.objectsCreated;
    if (kind == ObjectKind::Program)
        id_ = gl.CreateProgram();
    else
        std::array{gl.GenTextures, gl.GenFramebuffers, gl.GenSamplers, gl.GenVertexArrays, gl.GenQueries, gl.GenBuffers}
            [static_cast<std::size_t>(kind)](1, &id_);
}

Object::~Object() {
    if (id_ == 0 || gl_->abandoned) return;
    const Api& gl = *gl_;
    if (kind_ == ObjectKind::Program)
        gl.DeleteProgram(id_);
    else
        std::array{gl.DeleteTextures,     gl.DeleteFramebuffers, gl.DeleteSamplers,
                   gl.DeleteVertexArrays, gl.DeleteQueries,      gl.DeleteBuffers}[static_cast<std::size_t>(kind_)](
            1, &id_);
}

DebugGroup::DebugGroup(const Api& gl, std::string_view name) : gl_(gl) {
    name = name.substr(0, longestLabel);
    if (gl.labels) gl.PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, static_cast<GLsizei>(name.size()), name.data());
}

DebugGroup::~DebugGroup() {
    if (gl_.labels) gl_.PopDebugGroup();
}

} // namespace lacquer::gl
