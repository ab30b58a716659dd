#pragma once

#include <lacquer/particles.hpp>
#include <lacquer/renderer.hpp>

#include <limits>
#include <map>

namespace lacquer::scene {

/// An axis-aligned box. The default one is empty.
struct Bounds {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{std::numeric_limits<float>::lowest()};

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] glm::vec3 center() const { return (low + high) / 2.0F; }
    /// Of the sphere through its corners.
    [[nodiscard]] float radius() const;
    void add(const glm::vec3& point);
    /// Grows to hold `box` as `transform` places it.
    void add(const Bounds& box, const glm::mat4& transform);
};

/// A node of a glTF file, and a primitive of its mesh.
using FilePart = std::pair<std::size_t, std::size_t>;

/// A bake that is not yet in its model's file.
struct BakedLight {
    std::string file;
    glm::vec3 toSun;
    std::vector<Image> maps; ///< Rgba8, on the second uv set. Red is the sky's share, and green the sun's.
    std::map<FilePart, std::size_t> mapOfPart;
};

/// Particle effects, by the names of their scenes.
using Effects = std::map<std::string, std::shared_ptr<const particles::Effect>>;

/// Something for views to show: a function of time, drawn through their callbacks. One scene serves any number of
/// views of one Renderer. It makes its GL objects at its first draw, through the tool's glad, and from then on must be
/// destroyed with that context current. Views share its ownership.
class Scene {
public:
    virtual ~Scene() = default;

    /// Gives the view the callbacks that draw "scene" and its buffers, its bounds and its `sceneSpace`, and the
    /// renderer any texture target that the scene samples. The camera is left alone. It needs no GL, and may be called
    /// from the `setUp` of `addView` and `addLayout`.
    virtual void attach(Renderer& renderer, RenderView& view) = 0;
    /// Undoes `attach`. Call it before the view is removed or given another scene.
    virtual void detach(Renderer& renderer, RenderView& view) = 0;
    /// Does what its callback of that name, such as "scene.normals", would.
    virtual void draw(const DrawContext& at, std::string_view callback) = 0;

    /// For a view that has none of its own. `lookAt` is the point to orbit.
    [[nodiscard]] Camera camera() const { return cameraAt(0); }
    /// It differs from `camera()` only where a glTF file animates its camera.
    [[nodiscard]] virtual Camera cameraAt(double seconds) const = 0;
    /// A model that is far from its file's origin is drawn about its own middle. This moves a camera that looks at it
    /// in the file's coordinates along with it, and leaves any other as it is.
    [[nodiscard]] virtual Camera brought(Camera camera) const = 0;
    /// Of its subject, in world units. Never empty.
    [[nodiscard]] virtual Bounds bounds() const = 0;
    /// Of unit length. It takes no account of `baked`.
    [[nodiscard]] virtual glm::vec3 toSun() const = 0;
    /// Its glTF file. Empty for a built-in.
    [[nodiscard]] virtual const std::string& file() const = 0;
    /// Its own name if it is a particle effect, and else empty.
    [[nodiscard]] virtual const std::string& effectName() const = 0;
    /// Those that its particle effect was made from.
    [[nodiscard]] virtual std::span<const std::string> effectFiles() const = 0;

    Effects edited;                          ///< One of these stands in for the scene's effect of that name.
    std::shared_ptr<const BakedLight> baked; ///< It is shown only if it is of this scene's file.
    bool textures = true;   ///< Off: surfaces are plain grey, and keep only their alpha and their occlusion maps.
    bool lighting = true;   ///< Off: surfaces show their own colour.
    bool showBoxes = false; ///< Outlines each object's bounding box.
};

/// The built-in scenes. The first is the demo's.
[[nodiscard]] const std::vector<std::string>& sceneNames();

/// Whether scenes give their views a callback of that name.
[[nodiscard]] bool isCallbackOfScenes(std::string_view name);

/// Whether `makeScene` is the one to ask: a built-in's name, or a path that ends in .gltf, .glb or .json.
[[nodiscard]] bool isScene(std::string_view nameOrPath);
/// Whether it is a built-in particle effect, or a JSON file that holds one and not a compositor or a layout.
[[nodiscard]] bool isParticleEffect(const std::string& nameOrPath);

/// The file that a scene's name stands for: "fox.glb" for "fox.glb#Walk". Any other text is returned as it is.
[[nodiscard]] std::string sceneFile(std::string_view nameOrPath);

/// A built-in scene, a particle effect, or a glTF 2.0 file, whose path may go on with "#" and the name of an animation
/// or a camera. It needs no GL. Throws Error: BadRequest for an unknown name or a missing file, InvalidFile for a
/// broken one.
[[nodiscard]] std::shared_ptr<Scene> makeScene(const std::string& nameOrPath);

} // namespace lacquer::scene
