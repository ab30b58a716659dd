#include "gl_objects.hpp"

#include <lacquer/diagnostic.hpp>

#include <glad/gl.h>

namespace lacquer::bench {
namespace {

template <class Delete>
GlName own(GLuint name, Delete remove) {
    return {new GLuint(name), [remove](const GLuint* owned) {
                remove(*owned);
                delete owned;
            }};
}

GlName generate(PFNGLGENTEXTURESPROC create, PFNGLDELETETEXTURESPROC remove) {
    GLuint name = 0;
    create(1, &name);
    return own(name, [remove](GLuint owned) { remove(1, &owned); });
}

void attachShader(GLuint program, GLenum stage, const char* source) {
    const GlName shader = own(glCreateShader(stage), glDeleteShader);
    glShaderSource(*shader, 1, &source, nullptr);
    glCompileShader(*shader);
    glAttachShader(program, *shader);
}

} // namespace

Surface::Surface(Extent extent, bool half)
    : size(extent), texture(generate(glGenTextures, glDeleteTextures)),
      framebuffer(generate(glGenFramebuffers, glDeleteFramebuffers)) {
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, half ? GL_RGBA16F : GL_RGBA8, size.width, size.height, 0, GL_RGBA,
                 half ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, *texture, 0);
}

Pixels Surface::pixels() const {
    Pixels result(std::size_t{4} * size.width * size.height);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, result.data());
    if (const GLenum error = glGetError()) throw Error(Error::Cause::System, "GL error " + std::to_string(error));
    return result;
}

GlName linkProgram(const std::string& fragmentShader) {
    GlName program = own(glCreateProgram(), glDeleteProgram);
    attachShader(*program, GL_VERTEX_SHADER, quadVertexShader);
    attachShader(*program, GL_FRAGMENT_SHADER, fragmentShader.c_str());
    glBindAttribLocation(*program, 0, "vertex");
    glLinkProgram(*program);
    GLint linked = 0;
    glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        char log[1024] = {};
        glGetProgramInfoLog(*program, sizeof log, nullptr, log);
        throw Error(Error::Cause::InvalidFile, std::string("a workload's shader does not link: ") + log);
    }
    return program;
}

Scene::Scene(const Shaders& shaders)
    : program_(linkProgram(shaders.at("scene"))), phase_(glGetUniformLocation(*program_, "phase")),
      buffer_(generate(glGenBuffers, glDeleteBuffers)), vertices_(generate(glGenVertexArrays, glDeleteVertexArrays)) {
    // In the order of OGRE's quad, so that the scene's sharp edges fall on the same pixels.
    constexpr float corners[] = {-1, 1, -1, -1, 1, 1, 1, -1};
    glBindVertexArray(*vertices_);
    glBindBuffer(GL_ARRAY_BUFFER, *buffer_);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
}

void Scene::draw(float phase) const {
    glUseProgram(*program_);
    glUniform1f(phase_, phase);
    glBindVertexArray(*vertices_);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

} // namespace lacquer::bench
