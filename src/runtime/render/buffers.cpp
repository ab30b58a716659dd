// The buffers of a pass: binding them, and filling those that params feed.

#include "render/scheduler.hpp"
#include "shader/numbers.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {
namespace {

void place(const shader::BlockMember& member, std::span<const double> numbers, std::span<std::uint32_t> words) {
    const shader::Shape& shape = member.shape;
    const std::size_t alongColumn = member.rowMajor ? member.matrixStride : sizeof words[0];
    const std::size_t alongRow = member.rowMajor ? sizeof words[0] : member.matrixStride;
    const auto rows = static_cast<std::size_t>(shape.rows);
    const auto columns = static_cast<std::size_t>(shape.columns);
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        const std::size_t offset = member.offset + at / (rows * columns) * member.arrayStride +
                                   at / rows % columns * alongRow + at % rows * alongColumn;
        words[offset / sizeof words[0]] = shader::bitsOf(numbers[at], shape.scalar);
    }
}

} // namespace

void Scheduler::upload(const plan::Pass& pass) {
    const plan::NodeId id = pass.nodes.back();
    const Texture buffer = texture(pass.attachments[0].value);
    prepared_.words.assign(static_cast<std::size_t>(buffer.size.width), 0);
    for (std::size_t at = 0; const shader::BlockMember& member : graph_.nodes[id].as<plan::Upload>()->members)
        place(member, numbers(id, at++), prepared_.words);
    gpu_.write(buffer, prepared_.words);
    std::erase_if(prepared_.overrides, [&](const Prepared::Override& given) { return given.node == id; });
}

Buffer Scheduler::buffer(plan::ValueId id) const {
    const plan::External* external = graph_.external(id);
    if (!external) return {texture(id).id, graph_[id].desc.bytes()};
    const auto found = engine_.hostBuffers.find(external->name);
    return found == engine_.hostBuffers.end() ? Buffer{} : found->second;
}

std::string Scheduler::whyNotBound(const plan::TextureRead& read) const {
    if (graph_[read.value].desc.kind != TextureKind::Buffer || !graph_.external(read.value)) return {};
    const Buffer given = buffer(read.value);
    if (given.id == 0) return "the host does not supply it: call setBuffer";
    if (given.bytes < read.type.bytes)
        return "it has " + counted(given.bytes, "byte") + ", and the block needs " + std::to_string(read.type.bytes);
    const auto alignment = static_cast<std::size_t>(
        read.type.block == shader::Block::Storage ? gpu_.gl.storageAlignment : gpu_.gl.uniformAlignment);
    if (read.type.block != shader::Block::None && given.offset % alignment != 0)
        return "its offset, " + std::to_string(given.offset) + ", is no multiple of " + std::to_string(alignment);
    return {};
}

void Scheduler::requireBuffers(const plan::Pass& pass) const {
    if (!plan_.readsHostBuffers) return;
    for (const plan::TextureRead& read : pass.textures)
        if (const std::string why = whyNotBound(read); !why.empty())
            throw Error(Error::Cause::BadRequest,
                        quote(pass.label) + " reads the buffer " + quote(graph_[read.value].name) + ", but " + why,
                        plan_.root(pass).where());
}

} // namespace lacquer::render
