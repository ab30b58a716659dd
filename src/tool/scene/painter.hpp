#pragma once

#include "scene/program.hpp"

namespace lacquer::scene {

enum class Output : std::uint8_t { Color, Normals, Velocity, Ids, Emission, Depth };

/// The numbers that a step's `queues` choose from. They are OGRE's, so that its scripts keep their meaning.
enum Queue : std::uint8_t { BackdropQueue = 5, OpaqueQueue = 50, BlendedQueue = 60, BoxesQueue = 90 };

/// One drawing of a world from one camera.
struct Pass {
    Output output = Output::Color;
    CameraState camera{};
    const Pose* pose = nullptr;
    const Pose* previousPose = nullptr; ///< For velocity.
    double timeSeconds = 0;
    std::uint32_t mask = ~0U;
    int firstQueue = 0;
    int lastQueue = 255;
    bool lighting = true;
    bool textures = true;
    bool boxes = false;
    std::shared_ptr<const BakedLight> baked{};

    /// What earlier passes drew. Surfaces do without those that are 0.
    GLuint shadowMap = 0;
    GLuint probe = 0;
    GLuint mirror = 0;
    GLuint monitor = 0;
    bool monitorIsSrgb = false;
    glm::mat4 worldToShadow{1};
    float shadowTexel = 0; ///< In world units.
};

/// Draws passes into the bound framebuffer, with the depth and blend state that it finds. The world must outlive it.
class Painter {
public:
    explicit Painter(const World& world);
    void draw(const Pass& pass);

private:
    struct Item {
        std::size_t object;
        float distance;
    };
    enum class Coverage : std::uint8_t { Solid, SeeThrough };

    void keepBake(const std::shared_ptr<const BakedLight>& baked);
    [[nodiscard]] const Image& imageAt(std::size_t index) const;
    void gather(const Pass& pass);
    void drawBackdrop(const Pass& pass, bool behindDepth);
    void drawBlended(const Pass& pass);
    void drawBoxes(const Pass& pass);
    void drawObject(const Pass& pass, std::size_t index, Coverage coverage);
    void drawMesh(const Pass& pass, const Object& object, const Object& before, Coverage coverage);
    /// With the pass's bake, and less its textures if it wants none.
    [[nodiscard]] Material materialOf(const Pass& pass, const Object& object) const;
    [[nodiscard]] Features featuresOf(const Pass& pass, const Mesh& mesh, const Material& material,
                                      Coverage coverage) const;
    [[nodiscard]] Bounds localBounds(const Object& object) const;
    Program& useProgram(const Pass& pass, Features features);
    void setMaterial(Program& program, Features features, const Material& material);

    const World& world_;
    std::vector<GpuMesh> meshes_;
    std::vector<Bounds> meshBounds_;
    GpuMesh box_;
    GlObject noVertices_{GlObject::Kind::VertexArray};
    std::unordered_map<Features, Program> programs_;
    std::map<std::array<int, 6>, GlObject> textures_; ///< By image, space and sampling.
    std::shared_ptr<const BakedLight> baked_;         ///< Its maps are numbered after the world's images.
    Program* current_ = nullptr;                      ///< In use, and holding this pass's uniforms.
    std::vector<Item> items_;                         ///< What this pass sees, nearest first.
};

} // namespace lacquer::scene
