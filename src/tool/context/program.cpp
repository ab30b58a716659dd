#include "context/program.hpp"

#include "context/context.hpp"

#include <glad/gl.h>

#include <array>

namespace lacquer::context {

void linkProgram(unsigned program, std::string_view vertexSource, std::string_view fragmentSource) {
    const std::string version = isEs() ? "#version 300 es\nprecision highp float; precision highp int;\n"
                                         "precision highp sampler2D; precision highp samplerCube;\n"
                                       : "#version 330 core\n";
    std::string log;
    std::array<char, 4096> lines{};
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const std::string source = version + std::string(stage == GL_VERTEX_SHADER ? vertexSource : fragmentSource);
        const char* text = source.c_str();
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, lines.size(), nullptr, lines.data());
        log += lines.data();
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked != GL_FALSE) return;
    glGetProgramInfoLog(program, lines.size(), nullptr, lines.data());
    throw Error(Error::Cause::System, "the driver refuses one of the tool's own shaders: " + log + lines.data());
}

} // namespace lacquer::context
