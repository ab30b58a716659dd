#include "yard.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <array>
#include <cmath>
#include <stdexcept>

namespace example {
namespace {

constexpr const char* boxShader = R"(
uniform mat4 model, viewProjection;
out vec3 position, normal;
const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
void main() {
    int face = gl_VertexID / 6;
    mat3 axes = mat3(1);
    vec3 outward = axes[face % 3] * (face < 3 ? 1.0 : -1.0);
    vec2 corner = corners[gl_VertexID % 6];
    position = (model * vec4(0.5 * (outward + corner.x * outward.zxy + corner.y * axes[(face + 2) % 3]), 1)).xyz;
    normal = normalize(mat3(model) * outward);
    gl_Position = viewProjection * vec4(position, 1);
})";

constexpr const char* sunlitShader = R"(
in vec3 position, normal;
uniform vec4 color;
out vec4 light;
void main() { light = vec4(color.rgb * (0.25 + 0.75 * max(dot(normal, normalize(vec3(2, 4, 3))), 0.0)), 1); })";

void attach(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    const std::array parts{GLAD_GL_ES_VERSION_3_0 ? "#version 300 es\nprecision highp float;\n" : "#version 330 core\n",
                           source};
    glShaderSource(shader, parts.size(), parts.data(), nullptr);
    glCompileShader(shader);
    std::array<char, 1024> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) throw std::runtime_error(log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

} // namespace

std::vector<Box> yard(double seconds) {
    const auto angle = static_cast<float>(seconds);
    return {
        {{0, -0.05, 0}, {60, 0.1, 60}, {0.2, 0.2, 0.2, 1}},
        {{-2, 0.5, 0}, {1, 1, 1}, {0.8, 0.05, 0.04, 1}, 0.5F},
        {{0, 0.75, -1}, {1, 1.5, 1}, {0.06, 0.6, 0.1, 1}, -0.4F},
        {{2, 0.5, 0}, {1, 1, 1}, {0.05, 0.15, 0.9, 1}, 0.9F},
        {{2.5 * std::sin(angle + 0.5), 2, 1.5 * std::cos(angle + 0.5)}, {0.25, 0.25, 0.25}, {60, 36, 12, 1}, angle},
    };
}

Material::Material() : Material(sunlitShader) {}

Material::Material(const char* fragmentShader) : program_(glCreateProgram()) {
    attach(program_, GL_VERTEX_SHADER, boxShader);
    attach(program_, GL_FRAGMENT_SHADER, fragmentShader);
    glLinkProgram(program_);
    glGenVertexArrays(1, &vertices_);
}

void Material::set(const char* uniform, const glm::mat4& value) const {
    glUseProgram(program_);
    glUniformMatrix4fv(glGetUniformLocation(program_, uniform), 1, GL_FALSE, &value[0].x);
}

void Material::draw(const glm::mat4& viewProjection, const std::vector<Box>& boxes) const {
    set("viewProjection", viewProjection);
    glBindVertexArray(vertices_);
    for (const Box& box : boxes) {
        const glm::mat4 model =
            glm::scale(glm::rotate(glm::translate(glm::mat4(1), box.center), box.turn, {0, 1, 0}), box.size);
        set("model", model);
        glUniform4fv(glGetUniformLocation(program_, "color"), 1, &box.color.x);
        glDrawArrays(GL_TRIANGLES, 0, 36);
    }
}

void drawSky() {
    glClearColor(0.05F, 0.08F, 0.14F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

} // namespace example
