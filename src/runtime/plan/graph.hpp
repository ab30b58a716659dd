#pragma once

// A view's chain, written out as plain data. docs/architecture.md follows an example through it.
//
// - Each write makes a new **value**, as a compiler treats registers. **Nodes** read values and make others.
// - A **cell** holds a value from one frame to the next. It enters the graph as a `Load`, and leaves it by a `Store`.
// - Every node lies in a **region**, which in each frame runs or does not. Nothing moves out of a region, and a value
//   is seen outside its region only if it is a **result**, which says what it holds when the region does not run.

#include "base/table.hpp"
#include "base/texture_desc.hpp"
#include "model/library.hpp"
#include "shader/analysis.hpp"
#include "shader/program.hpp"

#include <variant>

namespace lacquer::plan {

using model::Builtin, model::Device, model::Expression, model::UniformSource;

enum class ValueId : int { None = -1 };
enum class NodeId : int {};
enum class ExternalId : int {};
enum class CellId : int {};
enum class GlobalId : int {};
enum class RecipeId : int {};
enum class RegionId : int { Always = 0 };
enum class InstanceId : int {};
enum class ExpressionId : int {};
enum class UniformsId : int { None = 0 };
/// Values of one class have the same size whatever the view's is.
enum class SizeClass : int {
    Own = -1, ///< Of a table of a specialised plan, which holds for one size only.
    View = 0,
};

// ---- Numbers

/// An expression where it stands: in one instance, and one round of a repeat.
struct Formula {
    ExpressionId expression{};
    InstanceId instance{};
    int index = 0;
};

struct Assignment {
    int slot = 0;
    Formula value{};
};

/// Names one use of a compositor, the same in every plan.
struct OfUse {
    std::uint64_t use = 0;
    std::string path{}; ///< The `use` steps and rounds that lead to a nested compositor.
    auto operator<=>(const OfUse&) const = default;
};

/// One use of a compositor, nested or not.
struct Instance {
    int use = 0;            ///< Which of the view's enabled uses it is, or lies in.
    std::size_t offset = 0; ///< Where its slots begin among the registers.
    int hostSlots = 0;      ///< How many slots its params take, if the host sets them. A nested one's are wired.
    std::vector<Assignment> assignments{}; ///< Its wires, then its lets.
    std::vector<bool> followsTime{};       ///< For each slot.
    std::vector<bool> followsScale{};      ///< The same, for the view's dynamic scale.
    struct SizeSlot {
        int slot = 0; ///< Of the width. The height's is the next.
        SizeClass size{};
    };
    std::vector<SizeSlot> elasticSizes{}; ///< In the order in which its lets may use them.
    OfUse owner{};
    std::set<std::string> keepers{}; ///< The keys of its `once` and `use` steps, on or off. No other step has cells.
    RegionId region = RegionId::Always;
    /// `historyValid` says whether each `seen` has the stamp of its target.
    struct History {
        CellId target{}; ///< One of its cells.
        CellId seen{};   ///< Its stamp tells when the target had last been cleared, as of the instance's last run.
    };
    std::vector<History> history{}; ///< For each history target that it declares.
};

/// A decision that shaped the plan, which holds as long as all of them come out the same.
struct Guard {
    enum class Rounding : std::uint8_t { Exact, Down, Truth };
    Formula formula{};
    Rounding rounding = Rounding::Exact;
    double value = 0;
};

// ---- What outlives a frame

/// It means nothing to another plan.
struct OfPlan {
    auto operator<=>(const OfPlan&) const = default;
};
/// It is the renderer's, and belongs with this global target.
struct OfGlobal {
    std::string name{};
    auto operator<=>(const OfGlobal&) const = default;
};
using Owner = std::variant<OfUse, OfPlan, OfGlobal>;

enum class Role : std::uint8_t {
    History,     ///< Loaded as the frame begins, and stored when the view's frame has ended well.
    Kept,        ///< A result of a `Once` region.
    Shared,      ///< A result of a `DrawsGlobal` region.
    Exposed,     ///< Only the host reads it.
    LastRun,     ///< It has no pixels. It records the last frame in which a `once` step within some step ran.
    HistorySeen, ///< It has no pixels. It records which life of a history target its compositor last saw.
};

/// Plans that give a cell the same key share it.
struct CellKey {
    Owner owner{};
    Role role = Role::History;
    std::string target{};
    int part = 0;
    std::string step{}; ///< The `once` step that keeps it, or the step whose last run it records.
    auto operator<=>(const CellKey&) const = default;
};

/// Why a history's pixels are kept.
enum class KeptFor : std::uint8_t { Steps, Host, Nobody };

/// It starts unwritten, and then loads as transparent black, or the far plane.
struct Cell {
    CellKey key{};
    std::optional<TextureDesc> desc{}; ///< With none, it holds only a stamp.
    std::uint64_t shape = 0;           ///< Of its whole target. The cell is cleared when this changes.
    RegionId owner = RegionId::Always; ///< In a frame in which this does not run, the cell is left alone.
    Space space = Space::Data;         ///< For the host, if it is exposed.
    bool keepsFrameStart = false;      ///< After this view has stored it, a later one may load it as the frame began.
    int oldestAge = 0;                 ///< Of its loads, in any plan. It keeps that many frames.
    KeptFor keptFor = KeptFor::Steps;
    SizeClass sizeClass = SizeClass::Own; ///< It matters only if it is elastic.

    /// It holds a result of a region, for the frames in which that does not run.
    [[nodiscard]] bool holdsResult() const { return key.role == Role::Kept || key.role == Role::Shared; }
};

/// A value as it comes from a cell.
struct Load {
    enum class When : std::uint8_t {
        FrameBegan,
        Latest, ///< An earlier view of this frame may have stored it.
    };
    CellId cell{};
    When when = When::FrameBegan;
    int age = 1; ///< 1 is what the last store left, and 2 what the one before it did.
    auto operator<=>(const Load&) const = default;
};

/// It counts only if its region runs, and gives the cell that region's stamp.
struct Store {
    CellId cell{};
    ValueId value = ValueId::None; ///< With none, the cell keeps its pixels, and counts as written.
    RegionId region = RegionId::Always;
};

/// How the size of a class follows the view's dynamic scale: it is the base's times all the rest, rounded down.
struct ElasticSize {
    std::variant<Extent, SizeClass, Load> base{}; ///< A load has the size that its cell's picture was stored with.
    std::array<double, 2> factors{1, 1};
    std::vector<Formula> formulas{}; ///< For each axis, or none.
    bool timesScale = false;
    Extent room{}; ///< The size of its textures. The plan holds only while the pictures fit.
};

struct Global {
    std::string name{};
    std::optional<TextureDesc> desc{}; ///< None if only a compositor that is off declares it.
    Location where{};
    std::optional<bool> history{}; ///< None if the view does not write it.
    bool reversedDepth = false;    ///< It holds depth, and the view has that reversed.
};

// ---- Regions

/// What a result is made from. Its stamp is a hash of all this, so it changes when the result would.
struct Recipe {
    std::uint64_t hash = 0; ///< Of all that cannot change within one plan.
    std::vector<std::size_t> registers{};
    std::vector<RecipeId> inputs{};
    /// If its step is a `once` step or holds some: when any of those last ran, in this plan or in another.
    std::optional<CellId> lastRun{};
    std::vector<RegionId> onceSteps{}; ///< Their regions in this plan.
};

/// It always runs, but how many there are of it follows the time. As it fuses with nothing, time compiles no program.
struct Apart {};

struct If {
    Formula condition{};
    bool holds = true; ///< False for "unless".
    int rounds = 1;    ///< It is enough that the condition is true for one of this many indices, from its own on.
};

/// Runs unless all its cells were written under the stamp that it has now, and since the `once` steps in its recipe
/// ran.
struct Once {
    RecipeId recipe{};
    std::vector<CellId> cells{}; ///< If it has seeds, the last holds only its stamp.
    std::vector<CellId> seeds{}; ///< History that it draws into. If that is cleared, it runs again.
    std::set<RegionId> over{};   ///< The seeds that it draws over. None is right again without the others.
    /// Its targets, if all are global. It is then every view's, and the first that could run it decides for the frame.
    std::vector<GlobalId> globals{};
};

/// Runs unless another view has drawn the global target in this frame.
struct DrawsGlobal {
    GlobalId global{};
    std::vector<RegionId> writers{}; ///< If none of these runs, a later view may still draw it.
    std::vector<CellId> cells{};
    /// If all that it stores is what this `Once` region keeps, it need not run again until that does.
    std::optional<RegionId> copies{};
};

struct Region {
    std::variant<Apart, If, Once, DrawsGlobal> when{};
    RegionId parent = RegionId::Always; ///< It runs only if this does. A parent comes before its children.
    int depth = 0;

    /// A global target that another view may draw in its place.
    [[nodiscard]] std::optional<GlobalId> global() const;
};

// ---- Values

/// A texture that the plan only reads.
struct External {
    enum class Kind : std::uint8_t {
        SceneColor,
        SceneDepth,
        SceneNormals,
        SceneVelocity,
        SceneIds,
        SceneEmission,
        Named,
        Picture,
        Buffer, ///< One that the host has named.
    };
    Kind kind = Kind::Named;
    std::string name{};
    std::shared_ptr<const model::Picture> picture{};

    [[nodiscard]] bool isNamed() const { return kind == Kind::Named || kind == Kind::Buffer; }
};

/// What a texture is like, and what it holds.
struct ValueDesc {
    std::string name;
    TextureDesc desc;
    SizeClass sizeClass = SizeClass::View;
    Space space = Space::Data;

    [[nodiscard]] bool isDepth() const { return info(desc.format).isDepth(); }
};

struct GraphValue : ValueDesc {
    std::variant<std::monostate, NodeId, ExternalId, Load> source{}; ///< Nothing, once its node is removed.
    /// The cell whose texture it ends in. If that is `Kept` or `Shared`, the value is a result: while its region does
    /// not run, it is what the cell holds.
    std::optional<CellId> cell{};
};

// ---- Nodes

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
    ValueId base = ValueId::None; ///< What it is drawn over, if any pixel of that can show.
    /// Makes it a result: what it holds while the node's region does not run, unless it has a written cell.
    ValueId otherwise = ValueId::None;
};

/// Where the built-in uniforms of a step look from.
struct Viewpoint {
    std::string camera{}; ///< Empty for the view's own.
    int layer = 0;
    bool cubeFace = false;
};

struct Quad {
    std::shared_ptr<const shader::Module> module{};
    std::shared_ptr<const shader::Module> vertex{};
    bool ownVertices = false;     ///< The vertex shader cannot run for each pixel.
    bool needsRasteriser = false; ///< Its picture depends on the last bits of its varyings, so it is never dispatched.
};

struct Compute {
    std::shared_ptr<const shader::Module> module{};
    std::vector<ExpressionId> groups{};
};

struct Callback {
    std::string name{};
    DrawArguments args{};
    std::size_t ownReads = 0; ///< Its first reads are its step's `inputs`. The others are its view's.
};

struct Copy {
    shader::Conversion conversion = shader::Conversion::None;
    shader::Copying copying = shader::Copying::OneTap;
};

/// Its one uniform is the colour; with none, that is transparent black.
struct Fill {
    std::optional<double> depth{}; ///< 1 is the far plane.
    std::optional<int> stencil{};
};

/// Its value is its base, stencil and all; resolved, if it has fewer samples. It is free if the base is then dead.
struct Move {};

/// Makes one texture of its reads: layer by layer, and in each the levels.
struct Gather {};

/// Its value is one layer of its read.
struct Extract {
    int layer = 0;
};

/// Its value is a buffer, which holds its uniforms.
struct Upload {
    std::vector<shader::BlockMember> members{}; ///< For each uniform.
    /// Of the step's target, for `resolution`.
    SizeClass targetSize{};
    Extent targetRoom{};
};

/// Its value has a whole mip chain, which the driver makes. Level 0 is its base or, if it has layers, its reads.
struct Mipmaps {};

/// Calls the host, and makes no value.
struct Probe {
    enum class Tells : std::uint8_t {
        Inspector, ///< It shows its one read.
        // The listeners of a group or a `use` step.
        ListenerBefore,
        ListenerAfter,
        ListenerOfDraw, ///< That before a later draw, whose inputs are prepared in between.
    };
    Tells tells = Tells::Inspector;
};

/// One of the others samples the same value in another way.
[[nodiscard]] bool clashesWithAny(const Read& read, std::span<const Read> others);

using Operation = std::variant<Copy, Quad, Compute, Callback, Fill, Move, Gather, Mipmaps, Probe, Extract, Upload>;

/// The step that a node comes from, and the numbers that it takes from there.
struct StepInfo {
    std::string name{}; ///< As listeners know it.
    Location where{};
    InstanceId instance{};
    int index = 0;
    bool listened = false;
    UniformsId uniforms = UniformsId::None;
    Viewpoint viewpoint{};
    /// Unless it is 0, the `Probe` with the same number calls the listener before the step, in this node's place.
    int announcement = 0;
};

/// How the pixels that a node makes meet those that it draws over.
struct Raster {
    Blend blend{};
    unsigned channels = allChannels;
    std::vector<ExpressionId> rect{}; ///< Four, or none.
    Compare depthTest = Compare::Always;
    bool depthWrite = false;
    std::optional<StencilDesc> stencil{};
};

enum class MergedBy : std::uint8_t {
    Hardware,
    Shader, ///< It reads its bases at its own pixel, and blends, masks and discards over them.
};

struct Node {
    Operation op{};
    std::string name{};
    std::optional<StepInfo> step{}; ///< None for what the chain implies: the scene, conversions, first values.
    RegionId region = RegionId::Always;
    std::vector<Read> reads{};
    std::vector<Write> writes{};    ///< Colours, then any depth.
    ValueId tested = ValueId::None; ///< A depth target that it tests against, and leaves as it is.
    Raster raster{};
    MergedBy mergedBy = MergedBy::Hardware;
    std::optional<RegionId> switchedBy{}; ///< While this does not run, its shader passes its bases through.
    std::vector<std::string> folded{};    ///< The uniforms that it is specialised for.
    std::string whyNotSplit{};            ///< If specialising could not look for work to move into tables.

    template <class Kind>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Kind>(op);
    }
    template <class Kind>
    [[nodiscard]] const Kind* as() const {
        return std::get_if<Kind>(&op);
    }
    /// A quad's or a compute step's, or null.
    [[nodiscard]] const shader::Module* module() const;
    [[nodiscard]] bool drawsOver() const;
    /// Its value is a texture of many parts.
    [[nodiscard]] bool assembles() const { return is<Gather>() || is<Mipmaps>(); }
    [[nodiscard]] bool listened() const { return step && step->listened; }
    /// The host's code runs with it.
    [[nodiscard]] bool callsHost() const { return is<Callback>() || is<Probe>() || listened(); }
    [[nodiscard]] Location where() const { return step ? step->where : Location{}; }
    /// Its size is the node's.
    [[nodiscard]] ValueId firstTarget() const { return writes.empty() ? tested : writes[0].value; }

    /// Calls `visit` with each value that it needs when it runs.
    template <class Self, class Visit>
    static void forEachInput(Self& node, const Visit& visit) {
        for (auto& read : node.reads) visit(read.value);
        for (auto& write : node.writes)
            if (write.base != ValueId::None) visit(write.base);
        if (node.tested != ValueId::None) visit(node.tested);
    }
};

struct Graph {
    Table<NodeId, Node> nodes; ///< In the order in which they run.
    Table<ValueId, GraphValue> values;
    Table<RegionId, Region> regions{1};
    Table<ExternalId, External> externals;
    Table<CellId, Cell> cells;
    std::vector<Store> stores;
    Table<GlobalId, Global> globals;
    Table<RecipeId, Recipe> recipes; ///< Each after its inputs.
    ValueId picture = ValueId::None; ///< It is drawn straight into the view's destination.

    Table<InstanceId, Instance> instances; ///< Each after the one that uses it.
    Table<ExpressionId, Expression> expressions;
    Table<UniformsId, std::vector<UniformSource>> uniforms{1};
    std::vector<double> registers; ///< As they stood when it was made.
    std::vector<Guard> guards;
    std::vector<std::size_t> animatedRegisters; ///< Params that keys or an expression move.
    std::vector<std::size_t> steadyRegisters; ///< It is specialised for these, and holds only while they are the same.
    /// Named textures as it found them, less their ids. It holds only while they are the same.
    std::map<std::string, std::optional<Texture>> namedTextures;

    Extent size{}; ///< At which the scene is drawn; or the room for that, if it is elastic.
    SizeClass sizeClass = SizeClass::View;
    double scale = 1; ///< The view's, as it stood when the graph was made.
    std::map<SizeClass, ElasticSize> elastic;
    std::string whyOneScale; ///< If the view's scale is dynamic, but the graph holds only for `scale`.
    double displayPeak = 1;
    bool jitter = false;
    std::map<std::string, Extent> cameraSizes; ///< Of the first target that a callback step names with each camera.
    std::size_t declaredBytes = 0;

    GraphValue& operator[](ValueId id) { return values[id]; }
    const GraphValue& operator[](ValueId id) const { return values[id]; }

    /// Null for an external or a load.
    [[nodiscard]] const Node* producer(ValueId id) const;
    [[nodiscard]] const External* external(ValueId id) const;
    /// It reads a texture target or a host's texture by name. The host's code can change those in mid-frame.
    [[nodiscard]] bool readsNamedTextures() const;
    /// It is a named texture or buffer, or a global target as the last view left it. The host's code can change those.
    [[nodiscard]] bool hostMayChange(ValueId id) const;
    /// The value is seen outside its node's region, so what it holds depends on whether that ran.
    [[nodiscard]] bool isResult(const Write& write) const;
    [[nodiscard]] bool hasResults(const Node& node) const;
    /// The node that always makes the value by clearing all of it, or null.
    [[nodiscard]] const Node* plainFill(ValueId id) const;
    [[nodiscard]] std::span<const Write> colors(const Node& node) const;
    [[nodiscard]] std::span<const UniformSource> uniformsOf(const Node& node) const;
    [[nodiscard]] bool followsTime(const Expression& expression, InstanceId instance) const;
    [[nodiscard]] bool followsScale(const Expression& expression, InstanceId instance) const;
    [[nodiscard]] bool isElastic(const ValueDesc& value) const { return elastic.contains(value.sizeClass); }
    /// It reads or writes an elastic value.
    [[nodiscard]] bool isElastic(const Node& node) const;
    /// Their pictures have one size in every frame.
    [[nodiscard]] bool haveOneSize(const ValueDesc& a, const ValueDesc& b) const {
        return a.desc.size == b.desc.size && (a.sizeClass == b.sizeClass || !(isElastic(a) || isElastic(b)));
    }

    RegionId addRegion(RegionId parent, decltype(Region::when) when);
    /// `inner` is `outer`, or lies in it.
    [[nodiscard]] bool within(RegionId inner, RegionId outer) const;
    /// The innermost region that holds both.
    [[nodiscard]] RegionId around(RegionId a, RegionId b) const;
    /// The region itself, or if it is only `Apart`, the one that decides whether it runs.
    [[nodiscard]] RegionId decider(RegionId region) const;
    /// A node in `region` may use the value.
    [[nodiscard]] bool visible(ValueId id, RegionId region) const;

    /// Replaces the list of nodes, and tells the values where their nodes now stand.
    void setNodes(std::vector<Node> list);
};

} // namespace lacquer::plan
