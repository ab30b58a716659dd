#include "glsl/blocks.hpp"

#include "shader/instructions.hpp"

namespace lacquer::shader {
namespace {

using spirv_cross::SPIRType;

constexpr std::size_t mostBlockMembers = 16'384;

// Gives false if params could not fill the struct.
bool addMembers(const spirv_cross::Compiler& compiler, const SPIRType& type, const BlockMember& outer,
                BlockLayout& layout) {
    for (std::uint32_t at = 0; at < type.member_types.size(); ++at) {
        const SPIRType& own = compiler.get_type(type.member_types[at]);
        if (own.array.size() > 1 || layout.members.size() > mostBlockMembers) return false;
        BlockMember member{.name = outer.name + compiler.get_member_name(type.self, at),
                           .offset = outer.offset + compiler.type_struct_member_offset(type, at),
                           .arrayStride = own.array.empty() ? 0 : compiler.type_struct_member_array_stride(type, at),
                           .matrixStride = own.columns > 1 ? compiler.type_struct_member_matrix_stride(type, at) : 0,
                           .rowMajor = compiler.has_member_decoration(type.self, at, spv::DecorationRowMajor)};
        if (!own.array.empty() && own.array[0] == 0) {
            layout.tail = member.name;
            layout.tailStride = member.arrayStride;
        }
        if (const std::optional<Shape> shape = shapeOf(own)) {
            member.shape = *shape;
            layout.members.push_back(std::move(member));
            continue;
        }
        if (own.basetype != SPIRType::Struct) return false;
        for (std::uint32_t element = 0; element < (own.array.empty() ? 1 : std::max(own.array[0], 1U)); ++element) {
            const std::string name = member.name + (own.array.empty() ? "." : "[" + std::to_string(element) + "].");
            if (!addMembers(compiler, own, {.name = name, .offset = member.offset + element * member.arrayStride},
                            layout))
                return false;
        }
    }
    return true;
}

} // namespace

std::optional<Scalar> scalarOf(const SPIRType& type) {
    switch (type.basetype) {
    case SPIRType::Float: return Scalar::Float;
    case SPIRType::Int: return Scalar::Int;
    case SPIRType::UInt: return Scalar::Uint;
    case SPIRType::Boolean: return Scalar::Bool;
    default: return std::nullopt;
    }
}

std::optional<Shape> shapeOf(const SPIRType& type) {
    const std::optional<Scalar> scalar = scalarOf(type);
    if (!scalar || type.array.size() > 1) return std::nullopt;
    return Shape{*scalar, static_cast<int>(type.vecsize), static_cast<int>(type.columns),
                 type.array.empty() ? 0 : static_cast<int>(type.array[0])};
}

BlockLayout layoutOf(const spirv_cross::Compiler& compiler, const SPIRType& block) {
    BlockLayout layout;
    return addMembers(compiler, block, {}, layout) ? layout : BlockLayout{};
}

std::set<Id> writtenVariables(const Spirv& spirv) {
    std::map<Id, Id> roots; // Of access chains.
    const auto rootOf = [&](Id pointer) { return roots.contains(pointer) ? roots[pointer] : pointer; };
    std::set<Id> written;
    for (const auto& [op, type, result, operands] : instructionsOf(spirv)) {
        if (op == spv::OpAccessChain) roots[result] = rootOf(operands[0]);
        if (op == spv::OpStore || (op >= spv::OpAtomicStore && op <= spv::OpAtomicXor))
            written.insert(rootOf(operands[0]));
    }
    return written;
}

} // namespace lacquer::shader
