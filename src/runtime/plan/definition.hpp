#pragma once

// A compositor once it is checked: names are indices, expressions are compiled, and shaders are loaded.
// Definitions are shared and immutable, but for their caches. Values belong to uses.

#include "base/formats.hpp"
#include "format/expression.hpp"
#include "shader/module.hpp"

namespace lacquer::plan {

using format::Expression;
class Library;
struct Definition;

/// Every technique's targets begin with these.
enum ReservedTarget : std::uint8_t {
    InputTarget,
    OutputTarget,
    SceneDepth,
    SceneNormals,
    SceneVelocity,
    FirstOwnTarget
};
inline constexpr std::array<const char*, FirstOwnTarget> reservedTargets{"input", "output", "scene.depth",
                                                                         "scene.normals", "scene.velocity"};

/// A target or an image, or a part of a target.
struct Ref {
    int target = -1;
    int image = -1;
    std::vector<Expression> subscripts{};
    bool lastWritten = false; ///< The part that was written last.
    Location where{};

    [[nodiscard]] bool valid() const { return target >= 0 || image >= 0; }
};

struct Target {
    std::string name;
    Location where{};
    Format format = Format::Rgba16F;
    std::vector<Expression> scale{};
    std::vector<Expression> size{};
    Ref of{};
    Expression samples{};
    std::optional<Expression> levels{};
    std::optional<Expression> layers{};
    bool allLevels = false;
    bool cube = false;
    bool history = false;
    bool historyIsRead = true;
    Scope scope = Scope::Local;
    int lastWriter = -1; ///< Among the technique's own steps.

    [[nodiscard]] std::size_t dimensions() const { return (levels ? 1 : 0) + (layers ? 1 : 0); }
};

struct Input {
    std::string name;
    Ref from{};
    Sampling sampling{};
    bool implied = false; ///< The default `source`, which is read only if something has that name.
};

enum class Builtin : std::uint8_t {
    // clang-format off
    None, Time, DeltaTime, Frame, Date, HistoryValid, Resolution, TexelSize, Layer,
    View, Projection, InverseView, InverseProjection, PreviousView, PreviousProjection,
    CameraPosition, CameraNear, CameraFar, CameraJitter, DepthToClip, FarDepth,
    // clang-format on
};

/// Where the numbers of a uniform, a clear colour or a callback's value come from.
struct UniformSource {
    Text name{};
    Builtin builtin = Builtin::None;
    std::vector<Expression> components{};
    bool color = false;    ///< A colour param, which serves a vec3 too.
    bool toLinear = false; ///< Its red, green and blue are decoded from sRGB.

    [[nodiscard]] std::size_t count() const;
};

/// A step's shaders for one set of constants, and what feeds each sampler and uniform that they use.
struct Binding {
    std::shared_ptr<const shader::Module> module;
    std::shared_ptr<const shader::Module> vertex;
    std::vector<Input> inputs;              ///< The module's, then the vertex shader's.
    std::vector<shader::SamplerType> types; ///< For each input.
    std::vector<UniformSource> uniforms;    ///< In the same order.
};

struct Step {
    enum class Kind : std::uint8_t { Clear, Shader, Callback, Compute, Copy, Mipmaps, Use, Group };
    struct Wire {
        int slot;
        Expression value;
    };

    const StepDesc* desc = nullptr;
    Kind kind = Kind::Clear;
    std::string name{};
    std::string key{}; ///< Unique in its technique. It stays when steps of other names come and go.
    std::vector<Ref> targets{};
    Ref depth{};
    std::vector<Input> inputs{};
    std::vector<UniformSource> uniforms{};
    UniformSource clear{};
    std::vector<Expression> rect{};
    std::vector<Expression> groups{};
    unsigned channels = allChannels;
    std::optional<Expression> condition{};
    std::optional<Expression> repeat{};
    std::vector<Step> steps{};
    std::shared_ptr<const Definition> used{};
    std::vector<Wire> wires{};                         ///< Into the slots of `used`.
    bool broken = false;                               ///< It has an error, so later checks leave it alone.
    mutable std::map<std::string, Binding> bindings{}; ///< By the macros of the constant params.

    /// Its targets, then its depth.
    [[nodiscard]] std::vector<std::reference_wrapper<const Ref>> written() const {
        std::vector<std::reference_wrapper<const Ref>> all(targets.begin(), targets.end());
        if (depth.valid()) all.emplace_back(depth);
        return all;
    }
    [[nodiscard]] std::string title() const { return "step '" + name + "'"; }
    [[nodiscard]] bool decidesEachRound() const { return repeat && condition && condition->uses(format::IndexSlot); }
    [[nodiscard]] bool hasShader() const { return kind == Kind::Shader || kind == Kind::Compute; }
};

struct Technique {
    std::string quality{};
    std::vector<std::string> extensions{};
    std::vector<Target> targets{};
    std::vector<Step> steps{};
    std::vector<Text> inherits{}; ///< Chain targets that it reads before it writes them.
};

struct Definition {
    CompositorDesc desc;
    format::Symbols symbols;
    std::vector<double> defaults; ///< Of every slot.
    std::vector<int> paramSlots;
    std::vector<Step::Wire> lets;
    std::vector<Expression> constants; ///< Each number of each constant param.
    std::vector<Technique> techniques;
    bool hasState = false; ///< Something outlives its frame or its use.

    /// The #defines that the constant params make.
    [[nodiscard]] std::string macros(std::span<const double> slots) const;
    [[nodiscard]] UniformSource param(std::size_t index) const;
};

/// Checks all that can be checked without flattening. With errors, the result is good only for more checking.
[[nodiscard]] std::shared_ptr<Definition> define(CompositorDesc desc, Library& library, Diagnostics& diagnostics);

/// Builds and checks the steps of a technique whose targets are built.
void defineSteps(Definition& definition, Technique& technique, const std::vector<StepDesc>& steps, Library& library,
                 Diagnostics& diagnostics);

/// Loads the step's shaders with these macros, and finds a value for all that they use. Null after an error.
[[nodiscard]] const Binding* bindStep(const Definition& definition, const Step& step, const std::string& macros,
                                      Library& library, Diagnostics& diagnostics);

/// Warns of what has no effect, and finds which history is ever read.
void lint(Definition& definition, const std::string& shaderText, Diagnostics& diagnostics);

/// Calls `visit` with each step that is no group, in order.
template <class Visit>
void forEachStep(const std::vector<Step>& steps, const Visit& visit) {
    for (const Step& step : steps) {
        if (step.kind == Step::Kind::Group)
            forEachStep(step.steps, visit);
        else
            visit(step);
    }
}

} // namespace lacquer::plan
