#pragma once

// Particle effects, drawn inside a view's callbacks. docs/particles.md is the manual.
//
//     particles::System system{glfwGetProcAddress};
//     system.start(particles::Library().load("campfire"), {.seconds = now});
//     view.onDraw("scene", [&](const DrawContext& at) {
//         world.draw(at.camera);
//         system.draw(at);
//     });

#include <lacquer/particle_desc.hpp>
#include <lacquer/renderer.hpp>

namespace lacquer::particles {

struct Tree;

/// The most that something can ask for in any one frame.
struct Load {
    double particles = 0; ///< What the GPU moves. Two triangles of a model count as one.
    /// What the processor places: about 70 for an emitter, one for each segment of a ribbon, and 4 for any other
    /// element. The child of an emitter counts once for each particle.
    double pieces = 0;
};

/// A checked effect, with its pictures and models. It is immutable, has no GL, and serves any number of systems.
struct Effect {
    EffectDesc desc;
    std::vector<std::string> files; ///< All that it names, less what is built in and what a glTF model names.
    Diagnostics warnings;
    Load load;
    std::shared_ptr<const Tree> tree;
};

/// Reads effects. It keeps their pictures and models while those files are unchanged, so effects share them.
class Library {
public:
    /// By default it reads from the disk. So it always does for the further files that a glTF model names.
    explicit Library(std::shared_ptr<FileSystem> files = {});
    Library(Library&&) noexcept;
    Library& operator=(Library&&) noexcept;
    ~Library();

    /// A built-in's name, or a JSON file. Throws Error with every problem.
    [[nodiscard]] std::shared_ptr<const Effect> load(const std::string& nameOrPath);
    /// The same, as if that file held this text.
    [[nodiscard]] std::shared_ptr<const Effect> read(const std::string& text, const std::string& path);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

/// The built-in effects, sorted.
[[nodiscard]] std::vector<std::string> builtinEffects();
/// The JSON of one of them.
[[nodiscard]] std::optional<std::string_view> builtinEffectText(std::string_view name);
/// What a `texture` can be, besides a file.
[[nodiscard]] std::vector<std::string> builtinTextures();
/// What a model's `file` can be, besides one of the author's.
[[nodiscard]] std::vector<std::string> builtinModels();
/// Whether a JSON file is meant as a particle effect, even if it has errors.
[[nodiscard]] bool isEffectText(const std::string& text);
/// The JSON Schema of an effect's file.
[[nodiscard]] std::string schema();

struct InstanceDesc {
    double seconds = 0;     ///< The frame time at which its clock reads 0.
    glm::mat4 transform{1}; ///< From the effect's space to the world.
    std::uint32_t seed = 0;
    /// Instead of `transform` and `move`: the transform at any frame time. A moving instance can then be sought too.
    std::function<glm::mat4(double seconds)> path{};
};

/// It is never given twice. Calls pass over one whose instance has been removed.
enum class InstanceId : std::uint64_t {};

/// Which of a view's callbacks is being answered.
enum class Output : std::uint8_t { Color, Velocity, Emission, Normals };

/// What lights opaque models. Colours are linear, and what a white surface shows.
struct Light {
    glm::vec3 toSun{-0.48F, 0.64F, 0.60F}; ///< Of unit length.
    glm::vec3 sun{0.8F};
    glm::vec3 ambient{0.25F};
};

struct DrawStats {
    int draws = 0;
    std::size_t particles = 0; ///< Given to the GPU. Some of those that are not sorted may have died.
};

/// Instances of effects, and what draws them in one GL context. What a frame shows depends on its time and on the
/// instances, and not on the frames before it. It makes no GL call before its first `draw`, and from then on must be
/// destroyed with that context current.
class System {
public:
    explicit System(Loader loader);
    System(System&&) noexcept;
    System& operator=(System&&) noexcept;
    ~System();
    /// Call this if the context goes first: the destructor then makes no GL call.
    void abandonContext();

    /// Throws Error, and changes nothing, if the instances together would pass the `limits`.
    InstanceId start(const std::shared_ptr<const Effect>& effect, InstanceDesc desc = {});
    /// Says where the instance is at that frame time. What it emitted earlier stays where it was born.
    void move(InstanceId instance, double seconds, const glm::mat4& transform);
    /// Ends its elements at that frame time. Their particles live on.
    void stop(InstanceId instance, double seconds);
    void remove(InstanceId instance);
    /// Removes the instances of which nothing is left to see at that frame time.
    void removeFinished(double seconds);
    [[nodiscard]] std::size_t instanceCount() const;

    [[nodiscard]] Light& light();

    /// Draws over the callback's framebuffer, against the depth that it holds, so call it after the opaque scene. If
    /// the step's `args` have a `target`, it draws the elements that name it, and otherwise those that name none. It
    /// keeps to the depth test and mask that it finds, so put those back first if the scene has changed them. It
    /// changes the blend state, culling, the program, the vertex array and texture units 0 to 2. Throws Error.
    DrawStats draw(const DrawContext& at, Output output = Output::Color);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace lacquer::particles
