#include "plan/builder.hpp"

#include "base/formats.hpp"
#include "shader/pixel_code.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::plan {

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
    const auto side = [](int pixels, double scale) {
        return static_cast<int>(std::clamp(std::floor(pixels * scale + 1e-6), 1.0, 1e9));
    };
    const auto next = static_cast<SizeClass>(classes_.size() + 1);
    return {classes_.try_emplace({static_cast<int>(of.sizeClass), x, y}, next).first->second,
            {side(of.extent.width, x), side(of.extent.height, y)}};
}

GraphValue Builder::describe(std::string name, Size size, Format format, Space space, int samples) {
    return {std::move(name), {size.extent, format, samples}, size.sizeClass, space};
}

ValueId Builder::add(GraphValue like) {
    like.producer = -1;
    like.home = {};
    graph.values.push_back(std::move(like));
    return static_cast<ValueId>(graph.values.size() - 1);
}

ValueId Builder::external(External source, const Texture& texture, Size size, Space space) {
    const ValueId id = add({source.name, TextureDesc::of(texture), size.sizeClass, space});
    graph[id].home = {Home::Kind::External, static_cast<int>(graph.externals.size())};
    graph.externals.push_back(std::move(source));
    return id;
}

int Builder::add(Node node) {
    const int index = static_cast<int>(graph.nodes.size());
    for (const Write& write : node.allWrites()) graph[write.value].producer = index;
    graph.nodes.push_back(std::move(node));
    return index;
}

ValueId Builder::addWriting(Node node, Write write) {
    if (info(graph[write.value].desc.format).isDepth() && node.op != Node::Op::Gather)
        node.depth = write;
    else
        node.writes = {write};
    add(std::move(node));
    return write.value;
}

ValueId Builder::blank(const GraphValue& like) {
    Node node{.op = Node::Op::Fill, .name = "clear " + like.name, .depthState = {.clear = 1, .clearStencil = 0}};
    return addWriting(std::move(node), {add(like)});
}

void Builder::makeCopy(Node& node, ValueId from, const GraphValue& like, Space space, Sampling sampling) {
    const bool sameSize = graph[from].sizeClass == like.sizeClass && node.rect.empty();
    node.op = Node::Op::Copy;
    node.depthState.write |= info(like.desc.format).isDepth();
    node.covers &= !info(like.desc.format).hasStencil();
    if (differ(space, like.space))
        node.conversion = like.space == Space::Linear ? shader::Conversion::ToLinear : shader::Conversion::ToSrgb;
    if (!sameSize) from = resolved(from);
    node.reads = {{from, "source", sampling, samplerFor(graph[from].desc),
                   sameSize ? shader::Access::OwnPixel : shader::Access::Anywhere}};
}

ValueId Builder::copy(ValueId from, GraphValue like, Space space, Sampling sampling) {
    const char* verb = like.desc.samples < graph[from].desc.samples ? "resolve to " : "copy to ";
    if (differ(space, like.space)) verb = like.space == Space::Linear ? "to linear for " : "to sRGB for ";
    Node node{.name = verb + like.name};
    makeCopy(node, from, like, space, sampling);
    const ValueId base = node.covers ? ValueId::None : blank(like);
    return addWriting(std::move(node), {add(std::move(like)), base});
}

ValueId Builder::fit(ValueId from, const GraphValue& like, Space space, Sampling sampling) {
    const GraphValue& given = graph[from];
    if (!differ(space, like.space) && given.desc == like.desc && given.sizeClass == like.sizeClass) return from;
    const Node* fill = graph.plainFill(from);
    if (fill && !fill->step && info(given.desc.format).channels == 4) return blank(like);
    return copy(from, like, space, sampling);
}

ValueId Builder::resolved(ValueId id) {
    if (graph[id].desc.samples == 1) return id;
    if (!resolved_.contains(id)) {
        GraphValue like = graph[id];
        like.desc.samples = 1;
        resolved_[id] = copy(id, like, like.space);
    }
    return resolved_[id];
}

ValueId Builder::gather(const std::vector<ValueId>& parts, GraphValue like) {
    Node node{.op = Node::Op::Gather, .name = "gather " + like.name};
    for (const ValueId part : parts) node.reads.push_back({resolved(part)});
    return addWriting(std::move(node), {add(std::move(like))});
}

ValueId Builder::copyOf(ValueId id) {
    if (graph[id].desc.samples == 1 && !info(graph[id].desc.format).isDepth())
        return copy(id, graph[id], graph[id].space);
    return blit(id, graph[id]);
}

// A fill that clears nothing, over its base.
ValueId Builder::blit(ValueId from, GraphValue like) {
    Node node{.op = Node::Op::Fill, .name = "copy to " + like.name, .channels = 0, .covers = false};
    return addWriting(std::move(node), {add(std::move(like)), from});
}

ValueId Builder::converted(ValueId id, Space from, Space to, const std::string& name) {
    GraphValue like = graph[id];
    like.name = name;
    like.space = to;
    like.desc.format = carrierFor(like.desc.format);
    like.desc.samples = 1;
    if (like.desc.plain()) return fit(id, like, from);

    std::vector<ValueId> parts;
    if (graph[id].producer >= 0) {
        for (const Read& part : std::vector(graph.nodes[graph[id].producer].reads))
            parts.push_back(converted(part.value, from, to, name));
        return gather(parts, like);
    }
    // The levels of a host's texture cannot be read one by one, so they are made anew.
    for (int level = 0; level < like.desc.levels; ++level) {
        Size size = scaled(sizeOf(id), std::ldexp(1, -level), std::ldexp(1, -level));
        size.extent = levelSize(like.desc.size, level);
        parts.push_back(
            copy(level == 0 ? id : parts.back(), describe(name, size, like.desc.format, to), level == 0 ? from : to));
    }
    return gather(parts, like);
}

ValueId Builder::place(ValueId id, Home home) {
    if (graph[id].producer < 0 || graph[id].home.kind != Home::Kind::Pool) id = copyOf(id);
    graph[id].home = home;
    return id;
}

} // namespace lacquer::plan
