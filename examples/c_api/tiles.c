#include "tiles.h"

#include <glad/gl.h>

// Instance 0 is the lamp, which is far brighter than white. The others are the tiles.
static const char* const vertexShader =
    "#version 330 core\n"
    "uniform mat4 view, projection;\n"
    "uniform float time;\n"
    "flat out vec3 light;\n"
    "const vec3 lights[5] = vec3[](vec3(12, 9, 5), vec3(0.6, 0.1, 0.1), vec3(0.1, 0.6, 0.1),\n"
    "                              vec3(0.1, 0.1, 0.6), vec3(0.6, 0.6, 0.1));\n"
    "void main() {\n"
    "    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2) - 0.5;\n"
    "    float angle = radians(90.0 * float(gl_InstanceID - 1) + 30.0 * time);\n"
    "    vec2 place = gl_InstanceID == 0 ? 0.3 * corner : 0.8 * corner + 1.5 * vec2(cos(angle), sin(angle));\n"
    "    gl_Position = projection * view * vec4(place, 0, 1);\n"
    "    light = lights[gl_InstanceID];\n"
    "}\n";

static const char* const fragmentShader = "#version 330 core\n"
                                          "flat in vec3 light;\n"
                                          "out vec4 color;\n"
                                          "void main() { color = vec4(light, 1); }\n";

static void attachShader(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

int createTiles(Tiles* tiles, lacquer_loader loader) {
    if (!gladLoadGL(loader) || !GLAD_GL_VERSION_3_3) return 0;
    glGenVertexArrays(1, &tiles->vertexArray);
    tiles->program = glCreateProgram();
    attachShader(tiles->program, GL_VERTEX_SHADER, vertexShader);
    attachShader(tiles->program, GL_FRAGMENT_SHADER, fragmentShader);
    glLinkProgram(tiles->program);
    GLint linked = 0;
    glGetProgramiv(tiles->program, GL_LINK_STATUS, &linked);
    return linked;
}

lacquer_status drawTiles(const lacquer_draw* at, void* user) {
    const Tiles* tiles = user;
    glClearColor(0.1F, 0.12F, 0.18F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(tiles->program);
    glUniformMatrix4fv(glGetUniformLocation(tiles->program, "view"), 1, GL_FALSE, at->view_matrix);
    glUniformMatrix4fv(glGetUniformLocation(tiles->program, "projection"), 1, GL_FALSE, at->projection);
    glUniform1f(glGetUniformLocation(tiles->program, "time"), (float)at->time_seconds);
    glBindVertexArray(tiles->vertexArray);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 5);
    return LACQUER_OK;
}
