#include "scene/program.hpp"

#include "context/program.hpp"

namespace lacquer::scene {
namespace {

constexpr std::array<const char*, FeatureCount> macros{
    "COLOR_MAP", "EMISSIVE_MAP", "METAL_ROUGH_MAP", "NORMAL_MAP",  "OCCLUSION_MAP", "COLOR",  "NORMALS",
    "VELOCITY",  "IDS",          "EMISSION",        "BACKDROP",    "OUTDOORS",      "LIT",    "SHADOWED",
    "POLISHED",  "COATED",       "BY_NORMAL",       "WATER",       "MONITOR",       "MASKED", "BLENDED",
    "FACETED",   "PLAIN",        "GLOWING",         "BAKED_SHADOW"};

constexpr std::array<const char*, UnitCount> samplers{
    "colorMap", "emissiveMap", "metalRoughMap", "normalMap", "occlusionMap", "shadowMap", "probe", "mirror", "monitor"};

std::string sourceOf(Features features, std::initializer_list<const char*> files) {
    std::string source;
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
    if (features[IsBackdrop])
        context::linkProgram(program_.id(), sourceOf(features, {"common", "backdrop_vertex"}),
                             sourceOf(features, {"common", "environment", "backdrop"}));
    else
        context::linkProgram(program_.id(), sourceOf(features, {"common", "surface_vertex"}),
                             sourceOf(features, {"common", "environment", "lighting", "water", "surface"}));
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
