#pragma once

#include "base/disk_cache.hpp"
#include "flat/step.hpp"
#include "plan/lower/lower.hpp"

namespace lacquer::plan {

struct TextureRead {
    ValueId value = ValueId::None;
    Sampling sampling{};
    shader::SamplerType type{};
    bool operator==(const TextureRead&) const = default;
};

/// How an attachment's texture comes to hold an earlier value.
struct Start {
    enum class By : std::uint8_t { Nothing, Clearing, Copying, BeingThere };
    By by = By::Nothing;
    ValueId from = ValueId::None;
};

struct Attachment {
    enum class Use : std::uint8_t {
        Written,
        Scratch, ///< Written, but nothing reads it afterwards.
        Tested,  ///< Only read.
    };
    ValueId value = ValueId::None;
    Use use = Use::Written;
    Start running{};  ///< What the pass draws over.
    Start fallback{}; ///< What it holds instead, if it is needed while the pass's region does not run.
};

/// One draw, dispatch, clear or call.
struct Pass {
    enum class Kind : std::uint8_t {
        Draw,
        Dispatch,
        Compute,
        Callback,
        Clear,
        Move,
        Gather,
        Mipmaps,
        Probe,
        Extract,
        Upload
    };
    Kind kind = Kind::Draw;
    std::vector<NodeId>
        nodes{}; ///< One for each unit of the program, all of one region. The last decides the GL state.
    std::vector<TextureRead> textures{};
    std::vector<Attachment> attachments{}; ///< Colours, then any depth.
    shader::ProgramSpec program{};
    std::string label{};
    std::string boundary{};
    /// It only readies an exposed target, so the listeners after the pass before it wait for it.
    bool readiesExposed = false;

    [[nodiscard]] bool hasProgram() const { return kind <= Kind::Compute; }
};

/// Which texture holds a value.
struct Home {
    enum class Kind : std::uint8_t {
        Pool,
        External,
        Destination,
        CellAsBegun, ///< The cell's texture as the frame began.
        CellLatest,  ///< The same, or a later one if another view has stored it since.
        CellStored,  ///< The texture that the cell has once its store counts.
    };
    Kind kind = Kind::Pool;
    int index = -1; ///< A slot, an external or a cell.
    int age = 1;    ///< Of a cell as the frame began.

    [[nodiscard]] bool inCell() const { return kind >= Kind::CellAsBegun; }
    [[nodiscard]] CellId cell() const { return static_cast<CellId>(index); }
    auto operator<=>(const Home&) const = default;
};

/// What a plan does with a cell's pixels.
struct CellUse {
    bool loaded = false;
    bool drawn = false;
    bool swapped = false; ///< It is drawn into a second texture, which the store swaps with the first.
    int older = 0;        ///< How many frames it keeps besides the last. Their textures take turns with the other two.

    [[nodiscard]] int textures() const { return older + (swapped ? 2 : loaded || drawn ? 1 : 0); }
};

/// Immutable, and plain data. What changes from frame to frame lives beside it, in `render`.
struct Plan {
    Graph graph;
    std::vector<Pass> passes{};
    Table<ValueId, Home> homes{};
    Table<CellId, CellUse> cellUses{};
    std::vector<ValueId>
        slots{}; ///< The last value in each of the pool's textures, which the view holds for its frame.

    std::vector<std::string> removed{};       ///< Steps whose results nothing reads.
    std::vector<std::string> optimizations{}; ///< Those that changed something.
    bool selfContained = true;                ///< Nothing outside its view can tell when in the frame its passes ran.
    bool remembers = false;                   ///< A frame may depend on earlier ones.
    bool variesWithTime = false;              ///< At another time the view may have another plan.
    bool readsHostBuffers = false;
    double work = 0; ///< Roughly, the instructions of its shaders in one frame.
    TimeConditions timeConditions = TimeConditions::Regions;

    [[nodiscard]] const Node& root(const Pass& pass) const { return graph.nodes[pass.nodes.back()]; }
    /// Its depth attachment, or null.
    [[nodiscard]] const Attachment* depth(const Pass& pass) const;
};

/// Is shown the plan so far, after each stage.
using Trace = std::function<void(std::string_view stage, const Plan& plan)>;

/// Throws Error.
[[nodiscard]] Plan compile(const ViewInput& view, const Planner& planner, const Trace& trace = {});

/// What a specialised plan may take for granted, besides its sizes.
struct Steady {
    /// These registers, and what follows them, stay uniforms. So does what the time or an animation moves.
    std::vector<std::size_t> changing{};
    bool splitsTinyPasses = false;
    DiskCache cache{};
    std::string buildId{};
    flat::TableMemory memory{}; ///< `specialiseLater` works it out.
};

/// Work that needs neither the view nor the library, and so can run on any thread. Throws Error.
using Deferred = std::function<Plan()>;
/// Lowers the view again as it did for `general`, which must hold. The plan will have the same registers and guards.
[[nodiscard]] Deferred specialiseLater(const ViewInput& view, const Planner& planner, const Plan& general,
                                       Steady steady, Trace trace = {});

/// Every name that `Plan::optimizations` can hold.
[[nodiscard]] std::vector<std::string> allOptimizations();

/// Throws std::logic_error, naming `stage`, if the graph, or the passes and homes so far, break an invariant.
void verify(const Plan& plan, std::string_view stage);

/// For people who work on the planner: its nodes or, once it has them, its passes.
[[nodiscard]] std::string print(const Plan& plan);
/// Each stage of each pass's program, under a comment that names them.
[[nodiscard]] std::string printGlsl(const Plan& plan, shader::Dialect dialect, const shader::Translator& translator);

} // namespace lacquer::plan
