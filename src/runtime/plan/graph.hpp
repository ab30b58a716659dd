#pragma once

// A view's chain, written out. Each write makes a new value of its target, as a compiler treats registers, so the
// optimising passes are small walks over one list that no longer knows of compositors.

#include "base/formats.hpp"
#include "plan/library.hpp"
#include "shader/program.hpp"

namespace lacquer::plan {

enum class ValueId : int { None = -1 };
/// Values of one class have the same size whatever the view's is.
enum class SizeClass : int { View = 0 };

struct TextureDesc {
    Extent size{};
    Format format = Format::Rgba16F;
    int samples = 1;
    TextureKind kind = TextureKind::Flat;
    int layers = 1;
    int levels = 1;

    [[nodiscard]] static TextureDesc of(const Texture& texture);
    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] bool plain() const { return kind == TextureKind::Flat && levels == 1 && samples == 1; }
    [[nodiscard]] auto key() const {
        return std::tuple(size.width, size.height, format, samples, kind, layers, levels);
    }
    bool operator==(const TextureDesc&) const = default;
};

[[nodiscard]] Extent levelSize(Extent size, int level);
[[nodiscard]] int levelCount(Extent size);

/// Which texture holds a value.
struct Home {
    enum class Kind : std::uint8_t { Pool, External, Front, Back, Destination };
    Kind kind = Kind::Pool;
    int index = -1; ///< A slot, an external or a store.
    bool operator==(const Home&) const = default;
};

struct GraphValue {
    std::string name;
    TextureDesc desc;
    SizeClass sizeClass = SizeClass::View;
    Space space = Space::Data;
    int producer = -1;
    Home home{};

    [[nodiscard]] bool isDepth() const { return info(desc.format).isDepth(); }
    /// Only a callback's own buffers have no name.
    [[nodiscard]] std::string label() const { return !name.empty() ? name : isDepth() ? "depth" : "scene"; }
};

/// A texture that the plan only reads.
struct External {
    enum class Kind : std::uint8_t { SceneColor, SceneDepth, SceneNormals, SceneVelocity, Named, Picture };
    Kind kind = Kind::Named;
    std::string name{};
    std::shared_ptr<const Picture> picture{};
};

/// A texture that outlives the frame, and the plan: the view finds it by its key. History is read from its front,
/// and written to its back.
struct Store {
    std::string key;
    TextureDesc desc;
    bool history = false;
    bool global = false;
    bool swaps = false;
    int instance = -1;
};

/// One use of a compositor, nested or not: its part of the registers that expressions read.
struct Instance {
    std::shared_ptr<const Definition> definition;
    std::size_t offset = 0;
    Extent size{};
    int use = 0; ///< In the chain.
    int parent = -1;
    const Step* step = nullptr; ///< The parent's, with the wiring.
    int index = 0;
    std::vector<bool> varies{}; ///< For each slot: it follows the time.
};

struct BoundExpression {
    const Expression* expression = nullptr;
    int instance = 0;
    int index = 0;
};

/// A decision that shaped the plan, which holds as long as all of them come out the same.
struct Guard {
    enum class Rounding : std::uint8_t { Exact, Down, Truth };
    BoundExpression source;
    Rounding rounding = Rounding::Exact;
    double value = 0;
};

/// Remembers that some passes have run, until their stamp changes.
struct Latch {
    std::string key;
    bool global = false;
    bool everyFrame = false;
    std::vector<BoundExpression> conditions{}; ///< It cannot close until they hold.
    bool yields = false;                       ///< It stays open for another view if this one's steps were off.
    std::set<std::size_t> watched{};           ///< Registers.
    int history = -1;                          ///< The instance whose history it seeds.
    std::set<int> after{};                     ///< It opens again when one of these first closes.
    std::uint64_t recipe = 0;                  ///< A hash of the steps and pictures behind the result.
};

struct Read {
    ValueId value = ValueId::None;
    std::string name{};
    Sampling sampling{};
    shader::SamplerType type{};
    shader::Access access = shader::Access::Anywhere;
};

[[nodiscard]] inline bool hasBorder(const Sampling& sampling) {
    return sampling.wrapX == Wrap::Border || sampling.wrapY == Wrap::Border;
}

struct Write {
    ValueId value = ValueId::None;
    ValueId base = ValueId::None; ///< What is drawn over. It has the same size and format.
};

struct DepthState {
    Compare test = Compare::Always;
    bool write = false;
    std::optional<double> clear{}; ///< For a fill; 1 is the far plane.
    std::optional<int> clearStencil{};
    const StencilDesc* stencil = nullptr;
};

struct Node {
    enum class Op : std::uint8_t { Shader, Copy, Fill, Callback, Compute, Gather, Probe };
    Op op = Op::Copy;
    std::string name{};
    const Step* step = nullptr; ///< Null for what the chain implies: the scene, conversions, first values.
    int instance = -1;
    int index = 0;
    int layer = 0;
    bool cubeFace = false;

    const Binding* binding = nullptr;
    std::string callback{};
    shader::Conversion conversion = shader::Conversion::None;
    std::span<const UniformSource> uniforms{}; ///< A fill has one, or none for transparent black.
    std::vector<Read> reads{};
    std::vector<Write> writes{};
    Write depth{};

    Blend blend{};
    unsigned channels = allChannels;
    std::span<const Expression> rect{};
    DepthState depthState{};
    bool ownVertices = false;
    bool covers = true;    ///< When it runs, no pixel of its bases shows.
    bool inShader = false; ///< Its program does the blending, masking and discarding.

    std::vector<BoundExpression> gates{};    ///< Decided each frame. While one is false, the bases pass through.
    std::vector<BoundExpression> switches{}; ///< The same, but its program does the passing.
    int gateLatch = -1;                      ///< A gate that is shut while this latch is closed.
    int keepLatch = -1;                      ///< While this is closed, its results stay in their stores.
    bool alone = false;                      ///< How many there are of it follows the time, so it is not fused.
    bool pinned = false; ///< It reads a global target that a later step replaces, so it cannot run later.
    bool listened = false;
    bool dead = false;

    [[nodiscard]] bool gated() const { return !gates.empty() || gateLatch >= 0; }
    /// Its colour writes, then its depth.
    [[nodiscard]] std::vector<Write> allWrites() const;
    [[nodiscard]] const Write& firstWrite() const { return writes.empty() ? depth : writes[0]; }
    [[nodiscard]] Location where() const { return step ? step->desc->where : Location{}; }
};

struct Graph {
    std::vector<Node> nodes;
    std::vector<GraphValue> values;
    std::vector<External> externals;
    std::vector<Store> stores;
    std::vector<Instance> instances;
    std::vector<Guard> guards;
    std::vector<Latch> latches;
    std::vector<double> registers;
    std::size_t declaredBytes = 0;
    bool jitter = false;

    GraphValue& operator[](ValueId id) { return values[static_cast<std::size_t>(id)]; }
    const GraphValue& operator[](ValueId id) const { return values[static_cast<std::size_t>(id)]; }
    /// The node that makes the value by clearing all of it, or null.
    [[nodiscard]] const Node* plainFill(ValueId id) const;

    /// Sets an instance's registers: from `params` (a use's slots) if it is not nested, else from its parent's.
    void load(const Instance& instance, std::span<const double> params, double time);
    [[nodiscard]] double evaluate(const BoundExpression& source) const;
    [[nodiscard]] double decide(const BoundExpression& source, Guard::Rounding rounding) const;
    [[nodiscard]] bool allTrue(std::span<const BoundExpression> conditions) const;
    [[nodiscard]] bool guardsHold() const;
    /// Of a compute step, as its params now stand. Throws Error past the limits.
    [[nodiscard]] std::array<unsigned, 3> workGroups(const Node& node) const;
    [[nodiscard]] bool varies(const Expression& expression, int instance) const;

    /// Gives the node's results stores of their own, which it fills only while the latch is open.
    void keep(int node, Latch latch);
};

} // namespace lacquer::plan
