#pragma once

#include "plan/graph.hpp"

namespace lacquer::plan {

struct Size {
    SizeClass sizeClass = SizeClass::View;
    Extent extent{};
};

/// Appends values and nodes to a graph. It knows pixels, and nothing of compositors.
class Builder {
public:
    explicit Builder(Graph& target) : graph(target) {}

    Graph& graph;

    [[nodiscard]] Size sizeOf(ValueId id) const { return {graph[id].sizeClass, graph[id].desc.size}; }
    [[nodiscard]] Size fixed(Extent extent);
    [[nodiscard]] Size scaled(Size of, double x, double y);

    [[nodiscard]] static GraphValue describe(std::string name, Size size, Format format, Space space, int samples = 1);
    /// A new value like `like`, which no node has made yet.
    ValueId add(GraphValue like);
    ValueId external(External source, const Texture& texture, Size size, Space space);
    /// Makes it the producer of what it writes.
    int add(Node node);

    /// Transparent black, or the far plane.
    ValueId blank(const GraphValue& like);
    /// Makes the node one that copies `from` to something like `like`, converting it from `space` to that one's.
    void makeCopy(Node& node, ValueId from, const GraphValue& like, Space space, Sampling sampling = {});
    /// The same as a node of its own. Gives the new value.
    ValueId copy(ValueId from, GraphValue like, Space space, Sampling sampling = {});
    /// `from` as a value like `like`, which is `from` itself if nothing differs.
    ValueId fit(ValueId from, const GraphValue& like, Space space, Sampling sampling = {});
    /// Unlike a quad, this keeps the stencil and every sample. `like` differs at most by having one sample.
    ValueId blit(ValueId from, GraphValue like);
    /// Every level and layer, in another colour space. A host's texture must have no layers.
    ValueId converted(ValueId id, Space from, Space to, const std::string& name);
    /// With one sample.
    ValueId resolved(ValueId id);
    /// One texture of many parts, layer by layer and in each the levels.
    ValueId gather(const std::vector<ValueId>& parts, GraphValue like);
    /// Has the value end up in `home`, through a copy if it already has another. Gives what is there.
    ValueId place(ValueId id, Home home);
    /// A plain copy that a later node can claim as its own.
    ValueId copyOf(ValueId id);

private:
    ValueId addWriting(Node node, Write write);

    std::map<std::tuple<int, double, double>, SizeClass> classes_;
    std::map<ValueId, ValueId> resolved_;
};

/// Colour must be converted between them.
[[nodiscard]] inline bool differ(Space a, Space b) { return a != b && a != Space::Data && b != Space::Data; }

/// For colour on its way to or from `other`: half floats, unless they would lose what that keeps.
[[nodiscard]] Format carrierFor(Format other);
[[nodiscard]] shader::SamplerType samplerFor(const TextureDesc& desc);

} // namespace lacquer::plan
