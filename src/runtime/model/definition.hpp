#pragma once

// A compositor once it is checked: names are indices, expressions are compiled, and shaders are analysed. It is closed,
// immutable data that base/archive.hpp can save and load. Values belong to uses, never to a definition.

#include "base/formats.hpp"
#include "model/expression.hpp"
#include "model/params.hpp"
#include "shader/module.hpp"

#include <functional>
#include <memory>

namespace lacquer::model {

struct Definition;

/// Every technique's targets begin with these.
enum ReservedTarget : std::uint8_t {
    InputTarget,
    OutputTarget,
    SceneDepth,
    SceneNormals,
    SceneVelocity,
    SceneIds,
    SceneEmission,
    FirstOwnTarget
};
inline constexpr std::array<const char*, FirstOwnTarget> reservedTargets{
    "input", "output", "scene.depth", "scene.normals", "scene.velocity", "scene.ids", "scene.emission"};

[[nodiscard]] inline bool isSceneBuffer(int target) { return target >= SceneDepth && target < FirstOwnTarget; }

/// A target or an image, or a part of a target.
struct Ref {
    int target = -1;
    int image = -1;
    std::vector<Expression> subscripts{};
    bool lastWritten = false; ///< The part that a step named last as its first target.
    Location where{};
    int age = 0; ///< Above 0: as the frame so many before this one left it.

    [[nodiscard]] bool valid() const { return target >= 0 || image >= 0; }
};

struct Target {
    std::string name;
    Location where{};
    Format format = Format::Rgba16F;
    Space space = Space::Data;
    std::vector<Expression> scale{};
    std::vector<Expression> size{};
    Ref of{};
    bool atSourceSize = false; ///< An `input` that is taken as it arrives.
    Expression samples{};
    std::optional<Expression> levels{};
    std::optional<Expression> layers{};
    bool allLevels = false;
    bool cube = false;
    bool history = false;
    bool historyIsRead = true;
    int oldestAge = 0; ///< At which a step reads it.
    Scope scope = Scope::Local;
    bool written = false;    ///< By one of the technique's own steps.
    bool isDeclared = false; ///< The file describes it. `input` and `output` exist even if it does not.
    std::optional<Expression> slices{};
    bool isBuffer = false;
    std::optional<Expression> words{};        ///< Of a buffer, in 32 bits each. With none, the host supplies it.
    std::optional<ReservedTarget> supplies{}; ///< The buffer of the scene that it is, once a step has drawn it.

    /// A volume or a buffer. It has no parts that a step could draw, so only compute steps and clears write it.
    [[nodiscard]] bool isOneWhole() const { return isBuffer || slices; }
    [[nodiscard]] bool isHostBuffer() const { return isBuffer && !words; }
    [[nodiscard]] std::size_t dimensions() const { return (levels ? 1 : 0) + (layers ? 1 : 0); }
    [[nodiscard]] TextureKind kind() const;
    /// All that decide its size, samples, levels and layers.
    void forEachExpression(const std::function<void(const Expression&)>& visit) const;
};

struct Input {
    std::string name;
    Ref from{};
    Sampling sampling{};
    bool implied = false; ///< The default `source`, which is read only if something has that name.
    bool mipmaps = false;
    int upload = -1; ///< Instead of `from`, for a block that params fill: one of its binding's `uploads`.
};

enum class Builtin : std::uint8_t {
    // clang-format off
    None, Time, DeltaTime, Frame, Date, Pointer, SceneBounds, DisplayPeak, HistoryValid, Resolution, TexelSize, Layer,
    View, Projection, InverseView, InverseProjection, PreviousView, PreviousProjection,
    CameraPosition, CameraNear, CameraFar, CameraJitter, DepthToClip, FarDepth,
    // clang-format on
};

struct BuiltinUniform {
    const char* name;
    Builtin builtin;
    std::size_t count; ///< Of its numbers.
    const char* type;  ///< In GLSL.

    [[nodiscard]] bool isOfCamera() const { return builtin >= Builtin::View; }
};

[[nodiscard]] std::span<const BuiltinUniform> builtinUniforms();
/// The one of the uniform's name. Null if there is none, or if the uniform has another shape and an initialiser.
[[nodiscard]] const BuiltinUniform* builtinFor(const shader::Uniform& uniform);

/// Where the numbers of a uniform, a clear colour or a callback's value come from.
struct UniformSource {
    Text name{};
    Builtin builtin = Builtin::None;
    std::vector<Expression> components{};
    bool color = false;    ///< A colour param, which serves a vec3 too.
    bool toLinear = false; ///< Its red, green and blue are decoded from sRGB.
    std::string camera{};  ///< A named one that gives the built-in value, in place of the step's.

    [[nodiscard]] std::size_t count() const;
};

/// A block that is filled as uniforms are.
struct Upload {
    std::vector<shader::BlockMember> members{};
    std::vector<UniformSource> uniforms{}; ///< For each member.
    std::uint32_t bytes = 0;
};

/// A step's shaders for one set of constants, and what feeds each sampler and uniform that they use.
struct Binding {
    std::shared_ptr<const shader::Module> module;
    std::shared_ptr<const shader::Module> vertex;
    std::vector<Input> inputs;              ///< The module's, then the vertex shader's.
    std::vector<shader::SamplerType> types; ///< For each input.
    std::vector<UniformSource> uniforms;    ///< In the same order.
    std::vector<Upload> uploads{};

    /// A compute shader's image of that number holds all the layers of an array or a cube.
    [[nodiscard]] bool isLayered(std::size_t image) const;
};

/// A slot that an expression sets: a `let`, or a param that a `use` step gives.
struct Wire {
    int slot = 0;
    Expression value{};
    bool isAnimation = false; ///< It is the param's own default, which follows keys or an expression.
};

struct Step {
    enum class Kind : std::uint8_t { Clear, Shader, Callback, Compute, Copy, Mipmaps, Use, Group };

    StepDesc desc{}; ///< Less its `steps`.
    Kind kind = Kind::Clear;
    std::string name{};
    std::string key{}; ///< Unique in its technique. It stays when steps of other names come and go.
    std::vector<Ref> targets{};
    Ref depth{};
    std::vector<Input> inputs{};
    std::vector<std::string> boundBlocks{}; ///< The names of its inputs that are buffers.
    std::vector<UniformSource> uniforms{};
    std::vector<UniformSource> clear{}; ///< One colour, or none.
    std::vector<Expression> rect{};
    std::vector<Expression> groups{};
    unsigned channels = allChannels;
    bool keepsStencil = false; ///< It copies depth into a target that has a stencil too.
    std::optional<Expression> condition{};
    std::optional<Expression> repeat{};
    std::vector<Step> steps{};
    std::shared_ptr<const Definition> used{};
    std::vector<Wire> wires{};                ///< Into the slots of `used`.
    std::shared_ptr<const Binding> binding{}; ///< With the constant params at their defaults.
    bool broken = false;                      ///< It has an error, so later checks leave it alone.

    [[nodiscard]] std::string title() const { return "step '" + name + "'"; }
    [[nodiscard]] bool decidesEachRound() const { return repeat && condition && condition->uses(IndexSlot); }
    [[nodiscard]] bool hasShader() const { return kind == Kind::Shader || kind == Kind::Compute; }
    /// Its targets, then its depth.
    [[nodiscard]] std::vector<std::reference_wrapper<const Ref>> attached() const;

    // `shaders` is a binding of this step, or null if it has no shader.
    [[nodiscard]] bool writesDepth(const Binding* shaders) const;
    /// It can change its depth target, or the stencil there. Otherwise it only tests against them.
    [[nodiscard]] bool changesDepthTarget(const Binding* shaders) const;
    /// Each round replaces every pixel of its targets.
    [[nodiscard]] bool replaces(const Binding* shaders) const;
    /// Nothing of what its targets held before it can show: it clears or replaces them.
    [[nodiscard]] bool leavesNothing(const Binding* shaders) const;
    /// Its own, but for its `if`.
    void forEachExpression(const Binding* shaders, const std::function<void(const Expression&)>& visit) const;
};

struct Technique {
    std::string quality{};
    std::vector<std::string> extensions{};
    std::vector<Target> targets{};
    std::vector<int> order{}; ///< Of its targets after `input`: each has a size before a later one needs it.
    std::vector<Step> steps{};
    std::vector<Text> inherits{}; ///< Chain targets that it reads before it writes them.

    /// Of the targets that may ask for several samples. A step may draw into any of them together.
    [[nodiscard]] std::vector<Format> multisampledFormats() const {
        std::vector<Format> formats;
        for (const Target& target : targets)
            if (!target.samples.isConstant() || target.samples.constant > 1) formats.push_back(target.format);
        return formats;
    }
};

/// A target that other compositors see too: one of a wider scope, or `scene.depth`, which has the chain's.
struct SharedTarget {
    Scope scope = Scope::Chain;
    std::string name{};
    bool written = false;
    bool supplied = false; ///< It is a buffer of the scene, and one of the compositor's targets stands for it.
};

/// Expressions read the width of this image or target from `slot`, and its height from the next one.
struct SizeSlot {
    std::string name;
    int slot = 0;
};

struct Definition {
    CompositorDesc desc;
    std::vector<double> defaults{}; ///< Of every slot.
    std::vector<int> paramSlots{};
    int endOfParams = FirstParamSlot; ///< The slots from here on are those of `lets` and `sizes`.
    std::vector<Wire> lets{};
    std::vector<SizeSlot> sizes{};
    std::vector<Expression> constants{}; ///< Each number of each constant param.
    std::string defaultMacros{};
    std::vector<Technique> techniques{};
    /// The imported file, if it runs as one with such neighbours in a chain. See `Library::joined`.
    std::string joinableSource{};

    // These take in every technique, and the compositors that it uses.
    std::vector<SharedTarget> shared{};
    bool hasHistory = false;
    bool hasOnce = false;
    bool affectsCameras = false; ///< It jitters the view's, or gives a named one its aspect.
    int stepCount = 0;           ///< Of its longest technique, with one round of each repeat.
    int useDepth = 0;            ///< How deeply `use` steps nest in it.
    std::uint64_t hash = 0;      ///< Of all that it is made from, shaders and pictures too.

    /// Running it matters even if nothing reads its `output`.
    [[nodiscard]] bool hasEffects() const;
    /// Whether it is on or off changes the rest of the view, and not only through the pixels that it draws.
    [[nodiscard]] bool shapesView() const;
    /// The #defines that the constant params make.
    [[nodiscard]] std::string macros(std::span<const double> slots) const;
    [[nodiscard]] UniformSource param(std::size_t index) const;
    [[nodiscard]] UniformSource param(const ParamPart& part) const;
    [[nodiscard]] std::span<double> numbersOf(const ParamPart& part, std::span<double> slots) const {
        return slots.subspan(paramSlots[part.param] + part.first, part.count);
    }
    [[nodiscard]] const std::string& nameOf(const Ref& ref, const Technique& technique) const;
};

/// What a step or a use that names this file is called by default.
[[nodiscard]] std::string stemOf(std::string path);

/// Calls `visit` with each step that is no group, in order.
template <class Visit>
void forEachStep(std::span<const Step> steps, const Visit& visit) {
    for (const Step& step : steps) {
        if (step.kind == Step::Kind::Group)
            forEachStep(step.steps, visit);
        else
            visit(step);
    }
}

[[nodiscard]] HostNeeds needsOf(const Definition& definition);

} // namespace lacquer::model
