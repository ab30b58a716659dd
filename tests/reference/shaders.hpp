#pragma once

// The reference cannot run GLSL, so it knows a fixed set of shaders. Each is there twice: as text, and as a C++ twin.

#include "reference/raster.hpp"

#include <map>

namespace lacquer::reference {

struct Sampler {
    Buffer buffer;
    Sampling sampling{};
};

/// All that a shader can see of its draw.
struct Bindings {
    std::map<std::string, glm::dvec4> uniforms{};
    std::map<std::string, Sampler> samplers{}; ///< A compute shader's image is here too, as "image".
};

/// One run of a fragment or compute shader.
struct Invocation {
    const Bindings& bindings;
    int x = 0;
    int y = 0;
    glm::dvec2 uv{0};
    glm::dvec2 uvPerPixel{0};
};

struct Shader {
    std::string path;
    std::string glsl;
    std::function<void(const Invocation&, Fragment&)> twin;
};

/// Leaves the quad in place, at `depth`, and multiplies `uv` by `zoom`.
struct VertexShader {
    std::string path;
    std::string glsl;
    double depth = 1;
    double zoom = 1;
};

/// A compute shader's work group has this many invocations along x and y.
inline constexpr int groupSide = 4;

[[nodiscard]] const std::vector<Shader>& shaders();
[[nodiscard]] const std::vector<VertexShader>& vertexShaders();
/// These throw if there is no such shader.
[[nodiscard]] const Shader& shaderWithText(const std::string& glsl);
[[nodiscard]] const VertexShader& vertexShaderWithText(const std::string& glsl);

/// Runs a shader over the canvas's area, which `uv` spans.
void drawQuad(const Canvas& canvas, const Shader& shader, const Bindings& bindings, const VertexShader& vertex = {});

} // namespace lacquer::reference
