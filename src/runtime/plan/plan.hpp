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

} // namespace lacquer::plan
