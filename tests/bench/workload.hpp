#pragma once

// Workloads in no engine's format. README.md gives the rules.

#include <lacquer/types.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lacquer::bench {

struct Target {
    double scale = 1;
    bool half = false; ///< rgba16f, else rgba8.
    [[nodiscard]] Extent size(Extent view) const;
};

struct Step {
    std::string shader{};
    std::map<std::string, std::string> inputs{}; ///< Sampler to target.
    std::string target{};
};

/// It reads the target "in". It writes "out", which is the next effect's "in".
struct Effect {
    std::string name{};
    std::map<std::string, Target> targets{};
    std::vector<Step> steps{};
};

using Shaders = std::map<std::string, std::string>;

struct Workload {
    std::string name{};
    Extent grid{1, 1}; ///< Columns and rows of equal views.
    Extent size{1920, 1080};
    bool standard = true; ///< It names no size of its own, and counts towards the geometric mean.
    std::vector<Effect> chain{};
    Shaders shaders{};

    [[nodiscard]] std::vector<Viewport> viewports() const;
    /// One texture for each declared target of each view.
    [[nodiscard]] std::size_t declaredBytes() const;
    /// The same scene and views, with one copy for a chain.
    [[nodiscard]] Workload floor() const;
};

struct Catalog {
    std::string folder{};
    std::map<std::string, Effect> effects{};
    std::vector<Workload> workloads{};

    /// Reads every JSON file in the folder, and every shader in its `shaders`.
    [[nodiscard]] static Catalog load(const std::string& folder);
    /// Throws Error for an unknown name.
    [[nodiscard]] Workload workload(const std::string& name, std::optional<Extent> size = {}) const;
};

/// The bare loop, OGRE and the scene draw with this, on a strip of two triangles.
inline constexpr const char* quadVertexShader = R"(#version 330 core
in vec4 vertex;
out vec2 uv;
void main() {
    uv = vertex.xy * 0.5 + 0.5;
    gl_Position = vec4(vertex.xy, 0.0, 1.0);
}
)";

} // namespace lacquer::bench
