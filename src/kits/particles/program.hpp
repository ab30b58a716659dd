#pragma once

#include "particles/gl.hpp"

#include <lacquer/particles.hpp>

#include <unordered_map>

namespace lacquer::particles {

enum TextureUnit : std::uint8_t { RecordsUnit, PictureUnit, DepthUnit };

/// What a program is compiled for. No text of an effect's file reaches the GLSL.
struct Variant {
    Type type = Type::Emitter;
    Output output = Output::Color;
    bool opaque = false;
    bool soft = false;
    bool sheet = false;
    auto operator<=>(const Variant&) const = default;
};

class Program {
public:
    /// Throws Error.
    Program(const Gl& gl, const Variant& variant);
    void use() const { gl_.UseProgram(program_.id()); }

    /// These need it in use, and a literal for `name`. A uniform that it lacks is passed over.
    void set(const char* name, int value) { gl_.Uniform1i(location(name), value); }
    void set(const char* name, float value) { gl_.Uniform1f(location(name), value); }
    void set(const char* name, double value) { set(name, static_cast<float>(value)); }
    void set(const char* name, const glm::vec2& value) { gl_.Uniform2fv(location(name), 1, &value.x); }
    void set(const char* name, const glm::vec3& value) { set(name, std::span(&value, 1)); }
    void set(const char* name, std::span<const glm::vec3> values) {
        gl_.Uniform3fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
    }
    void set(const char* name, const glm::vec4& value) { gl_.Uniform4fv(location(name), 1, &value.x); }
    void set(const char* name, const glm::mat4& value) {
        gl_.UniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x);
    }

private:
    GLint location(const char* name);

    const Gl& gl_;
    GlObject program_;
    std::unordered_map<const char*, GLint> locations_;
};

} // namespace lacquer::particles
