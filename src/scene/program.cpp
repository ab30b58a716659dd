#include "scene/program.hpp"

#include "context/context.hpp"

namespace lacquer::scene {
namespace {

constexpr std::array<const char*, FeatureCount> macros{
    "COLOR_MAP", "EMISSIVE_MAP", "METAL_ROUGH_MAP", "NORMAL_MAP", "OCCLUSION_MAP", "COLOR",    "NORMALS",
    "VELOCITY",  "BACKDROP",     "OUTDOORS",        "LIT",        "SHADOWED",      "POLISHED", "COATED",
    "BY_NORMAL", "WATER",        "MONITOR",         "MASKED",     "BLENDED",       "FACETED"};

constexpr std::array<const char*, UnitCount> samplers{
    "colorMap", "emissiveMap", "metalRoughMap", "normalMap", "occlusionMap", "shadowMap", "probe", "mirror", "monitor"};

std::string sourceOf(Features features, std::initializer_list<const char*> files) {
    std::string source = context::isEs() ? "#version 300 es\nprecision highp float; precision highp int;\n"
                                           "precision highp sampler2D; precision highp samplerCube;\n"
                                         : "#version 330 core\n";
    for (std::size_t feature = 0; feature < FeatureCount; ++feature)
        source += std::string("#define ") + macros[feature] + (features[feature] ? " 1\n" : " 0\n");
    for (const char* file : files) {
        source += "#line 1\n";
        source += builtinFile(std::string("shaders/scene/") + file + ".glsl").value();
    }
    return source;
}

} // namespace

Program::Program(Features features) {
    std::string log;
    std::array<char, 4096> text{};
    const auto addStage = [&](GLenum stage, std::initializer_list<const char*> files) {
        const std::string source = sourceOf(features, files);
        const char* start = source.c_str();
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &start, nullptr);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, text.size(), nullptr, text.data());
        log += text.data();
        glAttachShader(program_.id(), shader);
        glDeleteShader(shader);
    };
    if (features[IsBackdrop]) {
        addStage(GL_VERTEX_SHADER, {"common", "backdrop_vertex"});
        addStage(GL_FRAGMENT_SHADER, {"common", "environment", "backdrop"});
    } else {
        addStage(GL_VERTEX_SHADER, {"common", "surface_vertex"});
        addStage(GL_FRAGMENT_SHADER, {"common", "environment", "lighting", "water", "surface"});
    }
    glLinkProgram(program_.id());
    GLint linked = GL_FALSE;
    glGetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        glGetProgramInfoLog(program_.id(), text.size(), nullptr, text.data());
        throw Error(Error::Cause::System, "the driver refused a shader of the scene: " + log + text.data());
    }
    use();
    for (GLint unit = 0; const char* sampler : samplers) glUniform1i(location(sampler), unit++);
}

GLint Program::location(const char* name) {
    const auto [entry, isNew] = locations_.try_emplace(name);
    if (isNew) entry->second = glGetUniformLocation(program_.id(), name);
    return entry->second;
}

void Program::set(const char* name, float value) { glUniform1f(location(name), value); }
void Program::set(const char* name, const glm::vec3& value) { glUniform3fv(location(name), 1, &value.x); }
void Program::set(const char* name, std::span<const glm::vec4> values) {
    glUniform4fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
}
void Program::set(const char* name, const glm::mat3& value) {
    glUniformMatrix3fv(location(name), 1, GL_FALSE, &value[0].x);
}
void Program::set(const char* name, const glm::mat4& value) {
    glUniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x);
}

} // namespace lacquer::scene
