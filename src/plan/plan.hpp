#pragma once

#include "plan/flatten.hpp"

#include <lacquer/report.hpp>

namespace lacquer::plan {

struct TextureRead {
    ValueId value = ValueId::None;
    Sampling sampling{};
    shader::SamplerType type{};
    bool operator==(const TextureRead&) const = default;
};

/// A texture that a pass draws into, and how it gets what is drawn over.
struct Attachment {
    enum class Load : std::uint8_t { Nothing, Clear, Copy, InPlace };
    ValueId value = ValueId::None;
    ValueId base = ValueId::None;
    Load load = Load::Nothing;
    bool overdrawn = false; ///< The load matters only while the pass's gate is shut.
    bool discarded = false; ///< Nothing reads it afterwards.
};

/// One draw, dispatch, clear or call.
struct Pass {
    enum class Kind : std::uint8_t { Draw, Dispatch, Compute, Callback, Clear, Gather, Probe };
    Kind kind = Kind::Draw;
    std::vector<int> nodes{}; ///< One for each unit of the program. The last decides the GL state.
    std::vector<TextureRead> textures{};
    std::vector<Attachment> colors{};
    std::optional<Attachment> depth{};
    shader::ProgramSpec program{};
    std::string label{};
    std::string boundary{};

    [[nodiscard]] bool hasProgram() const { return kind <= Kind::Compute; }
    template <class Self, class Visit>
    static void forEachAttachment(Self& pass, const Visit& visit) {
        for (auto& color : pass.colors) visit(color);
        if (pass.depth) visit(*pass.depth);
    }
};

struct Plan {
    Graph graph;
    std::vector<Pass> passes;
    std::vector<TextureDesc> slots;     ///< The pool's textures, held for the length of the view's frame.
    std::vector<std::string> slotNames; ///< Of the first value in each.
    std::vector<std::string> removed;
    bool selfContained = true; ///< Nothing outside its view can tell when in the frame its passes ran.
    bool skips = false;        ///< Some pass does not run in every frame.

    [[nodiscard]] const Node& root(const Pass& pass) const { return graph.nodes[pass.nodes.back()]; }
};

/// The keys of what `keepStatic` keeps begin with this. They mean nothing to another plan.
inline constexpr std::string_view staticKeys = "static/";

/// Throws Error.
[[nodiscard]] Plan compile(const ViewInput& view, const Device& device, Library& library);

/// `milliseconds` gives the time of one of the plan's passes.
[[nodiscard]] ViewReport report(const Plan& plan, const std::function<double(std::size_t)>& milliseconds);

/// The textures that some views take. They run one after another, so they share slots; stores are their own.
class Memory {
public:
    /// These run together, so each needs slots of its own.
    void add(const std::vector<const Plan*>& plans);
    [[nodiscard]] std::size_t bytes() const;

private:
    std::map<decltype(TextureDesc{}.key()), std::size_t> slots_;
    std::set<std::string> globals_;
    std::size_t stores_ = 0;
};

// The stages of `compile`, in order.

/// Moves blending, masking and discarding into the shader, where that makes the earlier value one more own-pixel read.
void blendInShaders(Graph& graph);
/// Lets readers skip a copy that changes nothing, and a conversion that the next one undoes.
void skipCopies(Graph& graph);
/// Marks dead what no result depends on. Steps are spared unless `steps`. Gives their names.
std::vector<std::string> removeUnread(Graph& graph, bool steps);
/// Has what only the last copy reads draw straight into the destination.
void drawIntoDestination(Graph& graph, const Destination& destination);
/// Keeps results that no frame changes, where that pays.
void keepStatic(Graph& graph);
/// A pass for each live node or, if `fuse`, for each set that reads one another only at their own pixel.
[[nodiscard]] std::vector<Pass> groupNodes(const Graph& graph, const Device& device, const Destination& destination,
                                           bool fuse);
/// Gives each pass its kind, textures, attachments and program.
void buildPasses(Plan& plan, const ViewShape& shape, const Device& device);
/// Draws in place where the earlier value is dead, and shares slots between values whose lives do not overlap.
void assignSlots(Plan& plan);

/// The pixels of the earlier values that the node reads in its shader, as reads.
[[nodiscard]] std::vector<Read> readsOf(const Graph& graph, const Node& node);
/// How a value that is in a texture is bound for that read.
[[nodiscard]] TextureRead textureFor(const Read& read);
/// It uses derivatives, which depend on how the rasteriser groups pixels.
[[nodiscard]] bool usesDerivatives(const Graph& graph, const Node& node);
/// Why only a real draw can do what the node does. Null if its program does it all.
[[nodiscard]] const char* whyFixedFunction(const Graph& graph, const Node& node);

} // namespace lacquer::plan
