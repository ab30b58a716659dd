#include "particles/program.hpp"

#include "particles/files.hpp"

#include <lacquer/detail/particle_keys.hpp>

namespace lacquer::particles {
namespace {

std::string shaderSource(const Gl& gl, const Variant& variant, std::initializer_list<std::string> files) {
    std::string source = gl.isEs ? "#version 300 es\nprecision highp float; precision highp int;\n"
                                   "precision highp sampler2D; precision highp usampler2D;\n"
                                 : "#version 330 core\n";
    const auto define = [&](const char* macro, bool on) {
        source += "#define " + std::string(macro) + (on ? " 1\n" : " 0\n");
    };
    define("DECAL", variant.type == Type::Decal);
    define("MODEL", variant.type == Type::Model);
    define("VELOCITY", variant.output == Output::Velocity);
    define("EMISSION", variant.output == Output::Emission);
    define("NORMALS", variant.output == Output::Normals);
    define("OPAQUE", variant.opaque);
    define("SOFT", variant.soft);
    define("SHEET", variant.sheet);
    source += "#define SHARED\n";
    for (const std::string& file : files) source.append("#line 1\n").append(ownFile("shaders/" + file).value());
    return source;
}

} // namespace

Program::Program(const Gl& gl, const Variant& variant) : gl_(gl), program_(gl, GlObject::Kind::Program) {
    const std::string vertexFile = typeNames()[static_cast<std::size_t>(variant.type)] + ".vert";
    std::string log;
    std::array<char, 4096> lines{};
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const std::string source =
            stage == GL_VERTEX_SHADER
                ? shaderSource(gl, variant, {"common.glsl", "motion.glsl", "vertex.glsl", vertexFile})
                : shaderSource(gl, variant, {"common.glsl", "element.frag"});
        const char* text = source.c_str();
        const GLuint shader = gl.CreateShader(stage);
        gl.ShaderSource(shader, 1, &text, nullptr);
        gl.CompileShader(shader);
        gl.GetShaderInfoLog(shader, lines.size(), nullptr, lines.data());
        log += lines.data();
        gl.AttachShader(program_.id(), shader);
        gl.DeleteShader(shader);
    }
    gl.LinkProgram(program_.id());
    GLint linked = GL_FALSE;
    gl.GetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        gl.GetProgramInfoLog(program_.id(), lines.size(), nullptr, lines.data());
        throw Error(Error::Cause::System, "the driver refuses a shader for particles: " + log + lines.data());
    }
    use();
    set("records", RecordsUnit);
    set("picture", PictureUnit);
    set("sceneDepth", DepthUnit);
}

GLint Program::location(const char* name) {
    const auto [entry, isNew] = locations_.try_emplace(name);
    if (isNew) entry->second = gl_.GetUniformLocation(program_.id(), name);
    return entry->second;
}

} // namespace lacquer::particles
