#pragma once

#include "particles/textures.hpp"

#include <lacquer/diagnostic.hpp>

#include <glm/vec3.hpp>

#include <memory>

namespace lacquer::particles {

/// A corner of a model, with its material. Colours are linear.
struct Vertex {
    glm::vec3 position{0};
    glm::vec3 normal{0}; ///< 0 on a face that is flat.
    glm::vec3 uv{0};     ///< z is 1 where the mesh's picture shows, and else 0.
    glm::vec4 color{1};
    glm::vec3 emission{0};
};

/// A whole model at rest, as one list of triangles, so that one draw serves.
struct Mesh {
    std::vector<Vertex> vertices{};
    std::vector<std::uint32_t> indices{};
    std::shared_ptr<const Sprite> picture{}; ///< May be null.
    Diagnostics warnings{};                  ///< About what was left out.
};

/// Of the bytes of a glTF file. Throws Error.
[[nodiscard]] Mesh readMesh(const std::string& path, std::string bytes);

} // namespace lacquer::particles
