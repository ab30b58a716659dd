#pragma once

// What a scene is made of, as plain data with no GL. Colours are linear, and y is up.

#include "scene/scene.hpp"

#include <gltf/material.hpp>

#include <array>

namespace lacquer::scene {

/// The part of a vertex that animation may move.
struct Point {
    glm::vec3 position{0};
    glm::vec3 normal{0};
};

/// The part of a vertex that stays.
struct Paint {
    glm::vec4 uv{0}; ///< Two sets.
    glm::vec4 color{1};
};

enum class Topology : std::uint8_t { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

/// Front faces run anticlockwise.
struct Mesh {
    std::vector<Point> points{};
    std::vector<Paint> paints{}; ///< One for each point.
    std::vector<std::uint32_t> indices{};
    Topology topology = Topology::Triangles;
    bool hasNormals = true; ///< Without them, triangles are flat, and points and lines unlit.
};

/// A picture on a surface.
struct Map {
    int image = -1; ///< In `World::images`, if there is one.
    int uvSet = 0;
    glm::mat3 transform{1}; ///< From the mesh's uv to the picture's, whose origin is the bottom left.
    Sampling sampling{Filter::Linear, Wrap::Repeat, Wrap::Repeat};
    bool mipmaps = true;
};

enum MapSlot : std::uint8_t { ColorMap, EmissiveMap, MetalRoughMap, NormalMap, OcclusionMap, MapSlotCount };

enum class Shading : std::uint8_t {
    Lit,
    Polished, ///< Lit, and reflects the scene as seen from its middle.
    Unlit,
    Glowing,  ///< Unlit, and its colour counts as emitted light.
    ByNormal, ///< Lit, with the world normal as its sRGB colour.
    Water,    ///< Mirrors the scene about `Environment::waterLevel`.
    Monitor,  ///< Shows the view's first input.
};

using gltf::AlphaMode;

/// glTF's metallic-roughness model, with a smooth clear coat.
struct Material {
    Shading shading = Shading::Lit;
    glm::vec4 color{1};
    float metallic = 0;
    float roughness = 1;
    float coat = 0;
    glm::vec3 emissive{0};
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5F;
    bool doubleSided = false;
    float normalScale = 1;
    float occlusionStrength = 1;
    std::array<Map, MapSlotCount> maps{};
    std::optional<glm::vec3> bakedSun{}; ///< Towards the sun whose shadow is the occlusion map's green, if it has one.
};

/// The bits of a step's `mask`.
enum Layer : std::uint8_t { Setting = 1, Subject = 2, Lamps = 4 };

struct Object {
    std::size_t mesh = 0;
    std::size_t material = 0;
    glm::mat4 transform{1};
    Layer layer = Subject;
    bool castsShadow = true;
    std::vector<Point> deformed{}; ///< If any, they replace the mesh's points.
    FilePart part{};
    std::size_t id = 1; ///< In `scene.ids`. The parts of one thing share it.
};

/// A point light.
struct Lamp {
    glm::vec3 position{0};
    glm::vec3 intensity{0}; ///< What a white surface facing it shows, one unit away.
};

/// Everything that changes with time. The list of objects keeps its length and order.
struct Pose {
    std::vector<Object> objects{};
    std::array<Lamp, 3> lamps{};
    std::array<glm::vec4, 6> occluders{}; ///< Centre and radius of balls that darken what is near them.
};

struct Environment {
    bool outdoors = false;                 ///< A sunset with haze, lamps and occluders, instead of a studio.
    glm::vec3 toSun{-0.48F, 0.64F, 0.60F}; ///< Of unit length.
    glm::vec3 sunlight{0.8F};              ///< What a white surface facing it shows.
    Bounds shadowed{};                     ///< Where the sun casts shadows.
    std::optional<float> waterLevel{};
};

struct PlacedEffect {
    std::string name{}; ///< Empty if it is only a part of its world.
    std::shared_ptr<const particles::Effect> effect{};
    particles::InstanceDesc instance{};
};

struct World {
    std::string file{}; ///< If it came from one.
    std::vector<Mesh> meshes{};
    std::vector<Material> materials{};
    std::vector<Image> images{}; ///< Rgba8.
    Environment environment{};
    PlacedEffect effect{}; ///< If it has one.
    Pose rest{};
    /// Moves a copy of `rest`, whatever time it last showed, to this time in seconds.
    std::function<void(double, Pose&)> animate = [](double, Pose&) {};
    Camera camera{};
    std::function<Camera(double)> moveCamera{}; ///< If it can move: where it is at this time.
    Bounds bounds{};
    glm::dvec3 origin{0}; ///< The point of its file that is drawn at (0, 0, 0).
    std::optional<Camera> monitorCamera{};
};

[[nodiscard]] Bounds boundsOf(std::span<const Point> points);
/// Turns normals as `transform` turns their surface. It keeps no lengths, and accepts a transform that flattens.
[[nodiscard]] glm::mat3 normalMatrix(const glm::mat4& transform);

[[nodiscard]] World teapotWorld();
[[nodiscard]] World showcaseWorld();
/// Of a built-in particle effect, or the file of one. Throws Error.
[[nodiscard]] World particleWorld(const std::string& nameOrPath);
/// `choices` name a camera, an animation, or one of each. Throws Error.
[[nodiscard]] World gltfWorld(const std::string& path, std::span<const std::string> choices);

} // namespace lacquer::scene
