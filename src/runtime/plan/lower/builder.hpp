#pragma once

#include "plan/graph.hpp"

namespace lacquer::plan {

struct Size {
    SizeClass sizeClass = SizeClass::View;
    Extent extent{};
};

/// Appends values and nodes to a graph. It knows pixels, and nothing of compositors. The nodes that it makes itself
/// have no effect but their values, so they lie in no region, and any step may read them.
class Builder {
public:
    explicit Builder(Graph& target) : graph(target) {}

    Graph& graph;
    /// How many of its nodes call the host. What is made of a named texture holds only until the next.
    int hostCalls = 0;

    [[nodiscard]] Size sizeOf(ValueId id) const { return {graph[id].sizeClass, graph[id].desc.size}; }
    [[nodiscard]] Size fixed(Extent extent);
    [[nodiscard]] Size scaled(Size of, double x, double y);
    /// Rules with the same key give one class.
    [[nodiscard]] Size elastic(const ElasticSize& rule, const std::string& key);
    [[nodiscard]] Size level(Size of, int level);

    [[nodiscard]] static ValueDesc describe(std::string name, Size size, Format format, Space space, int samples = 1);
    /// A new value, which no node has made yet.
    ValueId add(ValueDesc like) { return graph.values.add({std::move(like)}); }
    /// The same value each time, so that no reader is hidden from the one that would draw over it.
    /// One that the host's code can change is a new value for each `version`.
    ValueId load(ValueDesc like, Load from, int version = 0);
    ValueId external(External source, const Texture& texture, Size size, Space space);
    /// Makes it the producer of what it writes.
    NodeId add(Node node);

    /// Transparent black; or the far plane and a stencil of 0, unless `fill` says otherwise.
    ValueId blank(const ValueDesc& like, Fill fill = {});
    /// Makes the node one that copies `from` to something like `like`: scaled, and converted from `space` to that
    /// one's. Unless `space` is data, scaling weighs colour by alpha. Its `rect` must be set.
    void makeCopy(Node& node, ValueId from, const ValueDesc& like, Space space, Sampling sampling = {});
    /// The same as a node of its own. Gives the new value.
    ValueId copy(ValueId from, ValueDesc like, Space space, Sampling sampling = {});
    /// `from` as a value like `like`, which is `from` itself if nothing differs, and the host cannot change it.
    ValueId fit(ValueId from, const ValueDesc& like, Space space, Sampling sampling = {});
    /// A `Move` node. `like` differs from `from` at most by having one sample.
    ValueId move(ValueId from, ValueDesc like, RegionId region = RegionId::Always, ValueId otherwise = ValueId::None);
    /// Every level and layer, in another colour space. A host's texture must have no layers.
    ValueId converted(ValueId id, Space from, Space to, const std::string& name);
    /// The same picture in a texture of its own. A host's texture with levels or layers stays itself.
    ValueId duplicate(ValueId id);
    /// With one sample.
    ValueId resolved(ValueId id);
    /// The same without averaging. `like` is the value's own description, but for its samples.
    ValueId firstSample(ValueId id, const ValueDesc& like);
    /// One texture of many parts, layer by layer and in each the levels.
    ValueId gather(const std::vector<ValueId>& parts, ValueDesc like);
    /// A texture whose first level is this plain value, and each other is scaled from the one before.
    ValueId withScaledLevels(ValueId first, int levels, Space space);
    /// One texture of this kind with a whole mip chain, from level 0 of each layer.
    ValueId withMipmaps(const std::vector<ValueId>& layers, TextureKind kind);

private:
    ValueId addWriting(Node node, Write write);
    ValueId shrunkToward(ValueId from, Extent size, shader::Copying copying);

    std::map<std::tuple<int, double, double>, SizeClass> classes_;
    std::map<std::string, int> elasticKeys_;
    std::map<ValueId, ValueId> resolved_;
    std::map<std::pair<Load, int>, ValueId> loads_;
    std::map<std::pair<std::vector<ValueId>, TextureKind>, ValueId> withMipmaps_;
};

/// For colour on its way to or from `other`: half floats, unless they would lose what that keeps.
[[nodiscard]] Format carrierFor(Format other);
[[nodiscard]] shader::SamplerType samplerFor(const TextureDesc& desc);

} // namespace lacquer::plan
