#include "plan/lower/builder.hpp"

#include "plan/check/choices.hpp"
#include "plan/check/rules.hpp"
#include "shader/pixel_code.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <cmath>

namespace lacquer::plan {

using shader::Access, shader::Copying;

shader::SamplerType samplerFor(const TextureDesc& desc) {
    return {desc.kind, shader::scalarOf(desc.format), desc.samples > 1};
}

Format carrierFor(Format other) {
    const FormatInfo& format = info(other);
    return format.bits > 16 || (format.bits == 16 && format.isNormalized()) ? Format::Rgba32F : Format::Rgba16F;
}

Size Builder::fixed(Extent extent) {
    const auto next = static_cast<SizeClass>(classes_.size() + 1);
    return {classes_.try_emplace({-1, extent.width, extent.height}, next).first->second, extent};
}

Size Builder::scaled(Size of, double x, double y) {
    if (x == 1 && y == 1) return of;
    const auto next = static_cast<SizeClass>(classes_.size() + 1);
    const Size size{classes_.try_emplace({static_cast<int>(of.sizeClass), x, y}, next).first->second,
                    {wholeSide(of.extent.width * x), wholeSide(of.extent.height * y)}};
    if (graph.elastic.contains(of.sizeClass))
        graph.elastic[size.sizeClass] = {.base = of.sizeClass, .factors = {x, y}, .room = size.extent};
    return size;
}

Size Builder::elastic(const ElasticSize& rule, const std::string& key) {
    const int number = elasticKeys_.try_emplace(key, static_cast<int>(elasticKeys_.size())).first->second;
    const auto next = static_cast<SizeClass>(classes_.size() + 1);
    const SizeClass size = classes_.try_emplace({-2, number, 0}, next).first->second;
    return {size, graph.elastic.try_emplace(size, rule).first->second.room};
}

Size Builder::level(Size of, int level) {
    return {scaled(of, std::ldexp(1, -level), std::ldexp(1, -level)).sizeClass, levelSize(of.extent, level)};
}

ValueDesc Builder::describe(std::string name, Size size, Format format, Space space, int samples) {
    return {std::move(name), {size.extent, format, samples}, size.sizeClass, space};
}

ValueId Builder::load(ValueDesc like, Load from, int version) {
    const auto [entry, isNew] = loads_.try_emplace({from, version});
    if (isNew) entry->second = graph.values.add({std::move(like), from});
    return entry->second;
}

ValueId Builder::external(External source, const Texture& texture, Size size, Space space) {
    ValueDesc like{source.name, TextureDesc::of(texture), size.sizeClass, space};
    return graph.values.add({std::move(like), graph.externals.add(std::move(source))});
}

NodeId Builder::add(Node node) {
    hostCalls += node.callsHost() ? 1 : 0;
    const NodeId id = graph.nodes.add(std::move(node));
    for (const Write& write : graph.nodes[id].writes) graph[write.value].source = id;
    return id;
}

ValueId Builder::addWriting(Node node, Write write) {
    node.writes = {write};
    add(std::move(node));
    return write.value;
}

ValueId Builder::blank(const ValueDesc& like, Fill fill) {
    Node node{Fill{fill.depth.value_or(1), fill.stencil.value_or(0)}, "clear " + like.name};
    return addWriting(std::move(node), {add(like)});
}

// One pixel must not loop over too many: that is slow on a GPU, and llvmpipe gives up. So a great shrinking goes in
// stages. Each has a whole multiple of the final size, which makes the mean of the means the mean.
ValueId Builder::shrunkToward(ValueId from, Extent size, Copying copying) {
    constexpr int mostTaps = 1024;
    constexpr int mostAlongASide = 100;
    constexpr int stage = 16;
    const auto ratio = [](int source, int target) { return (source + target - 1) / target; };
    const Extent source = graph[from].desc.size;
    const int x = ratio(source.width, size.width);
    const int y = ratio(source.height, size.height);
    if (x * y <= mostTaps && std::max(x, y) <= mostAlongASide) return from;
    const Size between = fixed({size.width * ratio(x, stage), size.height * ratio(y, stage)});
    const Space space = graph[from].space;
    Node node{Copy{.copying = copying}, "shrink " + graph[from].name};
    node.reads = {{from, "source", {Filter::Nearest}, {}, Access::TexelCentres}};
    return shrunkToward(addWriting(std::move(node), {add(describe(graph[from].name, between, Format::Rgba32F, space))}),
                        size, copying);
}

void Builder::makeCopy(Node& node, ValueId from, const ValueDesc& like, Space space, Sampling sampling) {
    Copy copy;
    if (differ(space, like.space))
        copy.conversion = like.space == Space::Linear ? shader::Conversion::ToLinear : shader::Conversion::ToSrgb;
    Access access = Access::OwnPixel;
    if (graph.isElastic(graph[from]) && (sampling.wrapX != Wrap::Clamp || sampling.wrapY != Wrap::Clamp))
        graph.whyOneScale = quote(graph[from].name) + " is copied with a 'wrap'";
    if (graph[from].sizeClass != like.sizeClass || !node.raster.rect.empty()) {
        from = resolved(from);
        access = Access::Anywhere;
    }
    const FormatInfo& format = info(graph[from].desc.format);
    if (access == Access::Anywhere && sampling.filter == Filter::Linear && !format.isDepth() && !format.isInteger()) {
        copy.copying = format.channels == 4 && space != Space::Data ? Copying::MeanByAlpha : Copying::Mean;
        access = Access::TexelCentres;
        from = shrunkToward(from, like.desc.size, copy.copying);
    }
    node.op = copy;
    node.raster.depthWrite |= like.isDepth();
    node.reads = {{from, "source", sampling, samplerFor(graph[from].desc), access}};
}

ValueId Builder::copy(ValueId from, ValueDesc like, Space space, Sampling sampling) {
    const char* verb = like.desc.samples < graph[from].desc.samples ? "resolve to " : "copy to ";
    if (differ(space, like.space)) verb = like.space == Space::Linear ? "to linear for " : "to sRGB for ";
    Node node{.name = verb + like.name};
    makeCopy(node, from, like, space, sampling);
    const ValueId base = info(like.desc.format).hasStencil() ? blank(like) : ValueId::None;
    return addWriting(std::move(node), {add(std::move(like)), base});
}

ValueId Builder::fit(ValueId from, const ValueDesc& like, Space space, Sampling sampling) {
    const GraphValue& given = graph[from];
    const bool same = !differ(space, like.space) && given.desc == like.desc && given.sizeClass == like.sizeClass;
    if (same && !graph.hostMayChange(from)) return from;
    const Node* fill = graph.plainFill(from);
    if (fill && !fill->step && info(given.desc.format).channels == 4) return blank(like);
    return copy(from, like, space, sampling);
}

ValueId Builder::move(ValueId from, ValueDesc like, RegionId region, ValueId otherwise) {
    Node node{.op = Move{}, .name = "copy to " + like.name, .region = region};
    return addWriting(std::move(node), {add(std::move(like)), from, otherwise});
}

ValueId Builder::duplicate(ValueId id) {
    const ValueDesc like = graph[id];
    if (like.desc.plain()) return copy(id, like, like.space);
    const Node* assembling = graph.producer(id);
    return assembling && assembling->assembles() ? addWriting(*assembling, {add(like), assembling->writes[0].base})
                                                 : id;
}

ValueId Builder::resolved(ValueId id) {
    if (graph[id].desc.samples == 1) return id;
    if (!resolved_.contains(id)) {
        ValueDesc like = graph[id];
        like.desc.samples = 1;
        resolved_[id] = copy(id, like, like.space);
    }
    return resolved_[id];
}

ValueId Builder::firstSample(ValueId id, const ValueDesc& like) {
    const ValueId value = copy(id, like, like.space);
    std::get<Copy>(graph.nodes[std::get<NodeId>(graph[value].source)].op).copying = Copying::FirstSample;
    return value;
}

ValueId Builder::gather(const std::vector<ValueId>& parts, ValueDesc like) {
    Node node{Gather{}, "gather " + like.name};
    for (const ValueId part : parts) node.reads.push_back({resolved(part)});
    return addWriting(std::move(node), {add(std::move(like))});
}

ValueId Builder::withMipmaps(const std::vector<ValueId>& layers, TextureKind kind) {
    const auto [entry, isNew] = withMipmaps_.try_emplace({layers, kind});
    if (!isNew) return entry->second;
    const ValueId first = resolved(layers[0]);
    ValueDesc like = graph[first];
    like.desc.kind = kind;
    like.desc.layers = static_cast<int>(layers.size());
    like.desc.levels = levelCount(like.desc.size);
    if (like.desc.plain()) return entry->second = first;

    Node node{Mipmaps{}, "mipmaps of " + like.name};
    const bool flat = kind == TextureKind::Flat;
    if (!flat)
        for (const ValueId layer : layers) node.reads.push_back({resolved(layer)});
    return entry->second = addWriting(std::move(node), {add(std::move(like)), flat ? first : ValueId::None});
}

ValueId Builder::converted(ValueId id, Space from, Space to, const std::string& name) {
    ValueDesc like = graph[id];
    like.name = name;
    like.space = to;
    like.desc.format = carrierFor(like.desc.format);
    like.desc.samples = 1;
    if (like.desc.plain()) return fit(id, like, from);

    std::vector<ValueId> parts;
    if (const Node* gathering = graph.producer(id)) {
        for (const Read& part : std::vector(gathering->reads)) parts.push_back(converted(part.value, from, to, name));
        return gather(parts, like);
    }
    // The levels of a host's texture cannot be read one by one, so they are made anew.
    return withScaledLevels(copy(id, describe(name, sizeOf(id), like.desc.format, to), from), like.desc.levels, to);
}

ValueId Builder::withScaledLevels(ValueId first, int levels, Space space) {
    ValueDesc like = graph[first];
    like.desc.levels = levels;
    std::vector parts{first};
    for (int each = 1; each < levels; ++each)
        parts.push_back(
            copy(parts.back(), describe(like.name, level(sizeOf(first), each), like.desc.format, space), space));
    return gather(parts, like);
}

} // namespace lacquer::plan
