// Types, variables and composites. spirv_arithmetic.cpp has the other instructions.

#include "flat/spirv_reader.hpp"

namespace lacquer::flat {
namespace {

constexpr std::size_t mostScalars = 16'384; // In one value.
constexpr std::size_t mostCandidates = 64;  // Each costs a `Select` for each scalar that is read.

} // namespace

SpirvReader::SpirvReader(const shader::Module& module, const Givens& givens, Builder& builder)
    : givens_(givens), build_(builder), types_(shader::idBound(module.spirv)), typeOf_(types_.size()),
      values_(types_.size()) {}

const Scalars& SpirvReader::value(Id id) const {
    if (values_[id].empty()) throw NotFlat{};
    return values_[id];
}

void SpirvReader::pass(Id argument, Id parameter) {
    typeOf_[parameter] = typeOf_[argument];
    values_[parameter] = values_[argument];
    if (pointers_.contains(argument)) pointers_[parameter] = pointers_[argument];
    if (samplers_.contains(argument)) samplers_[parameter] = samplers_[argument];
}

Scalars SpirvReader::zeros(Id type) {
    Scalars result;
    for (const Scalar scalar : types_[type].scalars) result.push_back(build_.constant(0, scalar));
    return result;
}

void SpirvReader::declareType(const Instruction& instruction) {
    const auto& in = instruction.operands;
    Type& type = types_[instruction.result];
    switch (instruction.op) {
    case spv::OpTypeBool: type.scalars = {Scalar::Bool}; return;
    case spv::OpTypeInt:
    case spv::OpTypeFloat:
        if (in[0] != 32) throw NotFlat{};
        type.scalars = {instruction.op == spv::OpTypeFloat ? Scalar::Float : in[1] != 0 ? Scalar::Int : Scalar::Uint};
        return;
    case spv::OpTypePointer: typeOf_[instruction.result] = in[1]; return;
    case spv::OpTypeStruct: type.parts = {in.begin(), in.end()}; break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix: type = {.parts = {in[0]}, .length = in[1]}; break;
    case spv::OpTypeArray:
        type = {.parts = {in[0]}, .length = static_cast<std::size_t>(build_[value(in[1])[0]].number)};
        break;
    default: return;
    }
    for (std::size_t round = 0; round < std::max<std::size_t>(type.length, 1); ++round)
        for (const Id part : type.parts) {
            type.scalars.insert(type.scalars.end(), types_[part].scalars.begin(), types_[part].scalars.end());
            if (type.scalars.size() > mostScalars) throw NotFlat{"it has a long array"};
        }
}

void SpirvReader::declareVariable(const Instruction& instruction, Memory& memory) {
    const Id id = instruction.result;
    Id type = typeOf_[id] = typeOf_[instruction.type];
    const auto storage = static_cast<spv::StorageClass>(instruction.operands[0]);
    const auto builtin = builtins_.find(id);
    const auto is = [&](spv::BuiltIn which) { return builtin != builtins_.end() && builtin->second == which; };
    if (givens_.textures.contains(id)) samplers_[id] = id;
    pointers_[id] = {id, {{build_.constant(1, Scalar::Bool), 0}}};

    // An input or a uniform that is not given has no memory, so that reading it fails.
    const auto hold = [&](Scalars scalars) { memory[id] = std::make_shared<const Scalars>(std::move(scalars)); };
    const auto given = givens_.variables.find(id);
    if (given != givens_.variables.end())
        hold(given->second);
    else if (is(spv::BuiltInFragCoord))
        hold(givens_.fragCoord);
    else if (storage != spv::StorageClassInput && storage != spv::StorageClassUniformConstant)
        hold(instruction.operands.size() > 1 ? value(instruction.operands[1]) : zeros(type));

    if (is(spv::BuiltInPosition)) position_ = {id, 0};
    if (const auto member = positionMembers_.find(type); member != positionMembers_.end())
        position_ = {id, descend(type, member->second)};
}

void SpirvReader::declare(const Instruction& instruction, Memory& memory) {
    const auto& [op, type, result, in] = instruction;
    if (op >= spv::OpTypeVoid && op <= spv::OpTypeForwardPointer) return declareType(instruction);
    if (op == spv::OpDecorate && in[1] == spv::DecorationBuiltIn) builtins_[in[0]] = static_cast<spv::BuiltIn>(in[2]);
    if (op == spv::OpMemberDecorate && in[2] == spv::DecorationBuiltIn && in[3] == spv::BuiltInPosition)
        positionMembers_[in[0]] = in[1];
    // `precise` asks for roundings that flat code has no way to ask for in turn.
    if (op == spv::OpDecorate && in[1] == spv::DecorationNoContraction) throw NotFlat{"it has `precise` values"};
    if (type != 0) execute(instruction, memory);
}

Scalars SpirvReader::position(const Memory& memory) const {
    if (!position_) return {};
    const auto part = std::span(*memory.at(position_->first)).subspan(position_->second, 4);
    return {part.begin(), part.end()};
}

// Gives the first scalar of that member or element, and changes `type` to its type.
std::size_t SpirvReader::descend(Id& type, std::size_t index) const {
    const Type& whole = types_[type];
    if (whole.length > 0) {
        type = whole.parts[0];
        return std::min(index, whole.length - 1) * types_[type].scalars.size();
    }
    std::size_t first = 0;
    for (const Id member : std::span(whole.parts).first(index)) first += types_[member].scalars.size();
    type = whole.parts[index];
    return first;
}

std::size_t SpirvReader::offset(Id composite, std::span<const std::uint32_t> path) const {
    Id type = typeOf_[composite];
    std::size_t first = 0;
    for (const std::uint32_t index : path) first += descend(type, index);
    return first;
}

SpirvReader::Pointer SpirvReader::indexed(const Pointer& from, Id& type, Ref index) {
    const Id whole = type;
    const std::optional<double> known = build_.value(index);
    const std::size_t first = known ? static_cast<std::size_t>(std::max(*known, 0.0)) : 0;
    const std::size_t count = known ? 1 : types_[whole].length;
    if (count * from.candidates.size() > mostCandidates) throw NotFlat{"it indexes a long array with a variable"};
    Pointer result{from.variable};
    for (const auto& [when, at] : from.candidates)
        for (std::size_t part = first; part < first + count; ++part) {
            const Ref isIt = known ? when : build_(Op::Equal, index, build_.constant(1.0 * part, build_[index].type));
            type = whole;
            result.candidates.emplace_back(build_(Op::And, when, isIt), at + descend(type, part));
        }
    return result;
}

Scalars SpirvReader::load(const Pointer& pointer, const Scalars& held, std::size_t count) {
    Scalars result;
    for (const auto& [when, at] : pointer.candidates) {
        const auto part = std::span(held).subspan(at, count);
        const Scalars candidate(part.begin(), part.end());
        result = result.empty() ? candidate : each(build_, Op::Select, {when}, candidate, result);
    }
    return result;
}

Scalars SpirvReader::stored(const Pointer& pointer, Scalars held, const Scalars& given) {
    for (const auto& [when, at] : pointer.candidates)
        for (std::size_t part = 0; part < given.size(); ++part)
            held[at + part] = build_(Op::Select, when, given[part], held[at + part]);
    return held;
}

void SpirvReader::store(Id pointer, const Scalars& given, Memory& memory) {
    const Pointer& place = pointers_.at(pointer);
    if (!memory.contains(place.variable)) throw NotFlat{};
    memory[place.variable] = std::make_shared<const Scalars>(stored(place, *memory[place.variable], given));
}

Scalars SpirvReader::composite(const Instruction& instruction) {
    const auto& [op, type, result, in] = instruction;
    const Ref always = build_.constant(1, Scalar::Bool);
    const auto component = [&, vector = in[0]](Id index) {
        Id vectorType = typeOf_[vector];
        return indexed({0, {{always, 0}}}, vectorType, value(index)[0]);
    };
    const auto joined = [&](std::span<const Id> parts) {
        Scalars all;
        for (const Id part : parts) all.insert(all.end(), value(part).begin(), value(part).end());
        return all;
    };
    switch (op) {
    case spv::OpCompositeExtract:
        return load({0, {{always, offset(in[0], in.subspan(1))}}}, value(in[0]), types_[type].scalars.size());
    case spv::OpCompositeInsert:
        return stored({0, {{always, offset(in[1], in.subspan(2))}}}, value(in[1]), value(in[0]));
    case spv::OpVectorExtractDynamic: return load(component(in[1]), value(in[0]), 1);
    case spv::OpVectorInsertDynamic: return stored(component(in[2]), value(in[0]), value(in[1]));
    case spv::OpTranspose: return transposed(value(in[0]), columns(in[0]));
    case spv::OpVectorShuffle: {
        const Scalars both = joined(in.first(2));
        Scalars picked;
        for (const std::uint32_t index : in.subspan(2)) picked.push_back(both[index < both.size() ? index : 0]);
        return picked;
    }
    default: return joined(in);
    }
}

void SpirvReader::execute(const Instruction& instruction, Memory& memory) {
    const auto& [op, type, result, in] = instruction;
    typeOf_[result] = type;
    Scalars& made = values_[result];
    const bool passesOn = op == spv::OpLoad || op == spv::OpImage || op == spv::OpCopyObject;
    if (passesOn && samplers_.contains(in[0])) {
        samplers_[result] = samplers_[in[0]];
        return;
    }
    switch (op) {
    case spv::OpNop:
    case spv::OpLine:
    case spv::OpNoLine: return;
    case spv::OpVariable: return declareVariable(instruction, memory);
    case spv::OpStore: return store(in[0], value(in[1]), memory);
    case spv::OpUndef:
    case spv::OpConstantNull:
    case spv::OpConstantFalse: made = zeros(type); return;
    case spv::OpConstantTrue: made = {build_.constant(1, Scalar::Bool)}; return;
    case spv::OpConstant: {
        const Scalar scalar = types_[type].scalars[0];
        made = {build_.constant(scalar == Scalar::Float ? double{std::bit_cast<float>(in[0])} : 1.0 * in[0], scalar)};
        return;
    }
    case spv::OpLoad: {
        const auto pointer = pointers_.find(in[0]);
        if (pointer == pointers_.end() || !memory.contains(pointer->second.variable)) throw NotFlat{};
        made = load(pointer->second, *memory[pointer->second.variable], types_[type].scalars.size());
        return;
    }
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: {
        Pointer pointer = pointers_.at(in[0]);
        Id part = typeOf_[in[0]];
        for (const Id index : in.subspan(1)) pointer = indexed(pointer, part, value(index)[0]);
        pointers_[result] = std::move(pointer);
        typeOf_[result] = part;
        return;
    }
    case spv::OpExtInst: made = extended(instruction, memory); return;
    default: break;
    }
    if (op == spv::OpConstantComposite || (op >= spv::OpVectorExtractDynamic && op <= spv::OpTranspose))
        made = composite(instruction);
    else if (op >= spv::OpSampledImage && op <= spv::OpImageQuerySamples)
        made = sample(instruction);
    else
        made = arithmetic(instruction);
}

} // namespace lacquer::flat
