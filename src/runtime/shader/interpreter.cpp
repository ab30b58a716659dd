#include "shader/interpreter.hpp"

#include <spirv_cross/GLSL.std.450.h>

#include <algorithm>
#include <bit>

namespace lacquer::shader {
namespace {

using Degree = Fact::Degree;

constexpr std::size_t mostScalars = 512; // Of a larger value, nothing is known.
constexpr int mostChanges = 8;           // Then a fact that keeps changing is given up.
constexpr int mostRounds = 64;

} // namespace

Interpreter::Interpreter(const Module& module)
    : types_(idBound(module.spirv)), typeOf_(types_.size()), facts_(types_.size()), changes_(types_.size()),
      places_(types_.size()), samplers_(types_.size()) {
    for (const Sampler& sampler : module.samplers) samplers_[sampler.id] = sampler.id;
    for (const Instruction& instruction : instructionsOf(module.spirv)) {
        blocks_ += instruction.op == spv::OpLabel ? 1 : 0;
        declare(instruction);
        if (blocks_ > 0) code_.push_back(instruction);
    }
}

void Interpreter::declare(const Instruction& instruction) {
    const auto& in = instruction.operands;
    const Id id = instruction.result;
    Type& type = types_[id];
    if (instruction.type != 0) {
        typeOf_[id] = typeOf_[instruction.type] != 0 ? typeOf_[instruction.type] : instruction.type;
        if (scalars(id) <= mostScalars) facts_[id].resize(scalars(id));
    }
    switch (instruction.op) {
    case spv::OpDecorate:
        if (in[1] == spv::DecorationBuiltIn) builtins_[in[0]] = static_cast<spv::BuiltIn>(in[2]);
        break;
    case spv::OpMemberDecorate:
        if (in[2] == spv::DecorationBuiltIn && in[3] == spv::BuiltInPosition) positionMembers_[in[0]] = in[1];
        break;
    case spv::OpTypeInt: type.whole = in[0] == 32; break;
    case spv::OpTypeFloat: type.isFloat = in[0] == 32; break;
    case spv::OpTypePointer: typeOf_[id] = in[1]; break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
        type.length =
            instruction.op == spv::OpTypeArray ? static_cast<std::size_t>(fact(in[1], 0).value().value_or(1e6)) : in[1];
        type.scalars = std::min(type.length * types_[in[0]].scalars, mostScalars + 1);
        type.parts = {in[0]};
        type.whole = types_[in[0]].whole;
        break;
    case spv::OpTypeStruct:
        type.parts.assign(in.begin(), in.end());
        type.scalars = 0;
        for (const Id member : in) type.scalars += types_[member].scalars;
        break;
    case spv::OpConstant:
        if (types_[instruction.type].isFloat)
            facts_[id] = {Fact::constant(std::bit_cast<float>(in[0]))};
        else if (types_[instruction.type].whole)
            facts_[id] = {Fact::constant(std::bit_cast<std::int32_t>(in[0]))};
        else
            facts_[id] = {Fact::unknown(Degree::Uniform)};
        break;
    case spv::OpConstantNull:
    case spv::OpUndef: std::ranges::fill(facts_[id], Fact::constant(0)); break; // Generated GLSL starts all at 0.
    case spv::OpVariable: {
        places_[id] = {id, {0}};
        const auto builtin = builtins_.find(id);
        const bool isBuiltin = builtin != builtins_.end();
        if (in[0] == spv::StorageClassInput || in[0] == spv::StorageClassUniformConstant)
            std::ranges::fill(
                facts_[id], anything(typeOf_[id], in[0] == spv::StorageClassInput ? Degree::Curved : Degree::Uniform));
        else if (in[0] == spv::StorageClassUniform || in[0] == spv::StorageClassStorageBuffer)
            facts_[id].clear(); // Of what a buffer holds, nothing is known.
        else if (in.size() > 1)
            facts_[id] = facts_[in[1]];
        if (isBuiltin && builtin->second == spv::BuiltInFragCoord)
            for (const int axis : {0, 1}) facts_[id][axis] = Fact::centre(axis);
        if (isBuiltin && builtin->second == spv::BuiltInPosition) position_ = places_[id];
        if (const auto member = positionMembers_.find(typeOf_[id]); member != positionMembers_.end()) {
            Id block = typeOf_[id];
            position_ = {id, {descend(block, member->second)}};
        }
        break;
    }
    default:
        if (blocks_ == 0 && instruction.type != 0) execute(instruction);
    }
}

void Interpreter::assume(Id variable, Facts facts) {
    facts.resize(facts_[variable].size(), Fact::unknown(Degree::Curved));
    facts_[variable] = std::move(facts);
}

bool Interpreter::run() {
    for (int round = 0; round < mostRounds; ++round) {
        changed_ = false;
        for (const Instruction& instruction : code_) execute(instruction);
        if (!changed_ || blocks_ == 1) return true;
    }
    return false;
}

Fact Interpreter::fact(Id id, std::size_t scalar) const {
    return scalar < facts_[id].size() ? facts_[id][scalar] : anything(typeOf_[id], Degree::Curved);
}

Degree Interpreter::degree(Id id) const {
    Degree highest = Degree::Uniform;
    for (std::size_t scalar = 0; scalar < scalars(id); ++scalar) highest = std::max(highest, fact(id, scalar).degree());
    return highest;
}

Facts Interpreter::position() const {
    Facts result(4);
    for (std::size_t axis = 0; axis < 4 && position_.variable != 0; ++axis)
        result[axis] = fact(position_.variable, position_.offsets[0] + axis);
    return result;
}

Fact Interpreter::anything(Id type, Degree degree) const {
    return types_[type].whole ? Fact::whole(degree) : Fact::unknown(degree);
}

// Steps `type` into one of its parts, and gives that part's first scalar.
std::size_t Interpreter::descend(Id& type, std::size_t index) const {
    const Type& outer = types_[type];
    type = outer.parts[outer.length > 0 ? 0 : index];
    if (outer.length > 0) return index * types_[type].scalars;
    std::size_t first = 0;
    for (std::size_t member = 0; member < index; ++member) first += types_[outer.parts[member]].scalars;
    return first;
}

std::size_t Interpreter::offset(Id composite, std::span<const std::uint32_t> path) const {
    Id type = typeOf_[composite];
    std::size_t first = 0;
    for (const std::uint32_t index : path) first += descend(type, index);
    return first;
}

void Interpreter::merge(Id id, std::size_t scalar, const Fact& fact) {
    Fact& held = facts_[id][scalar];
    Fact joined = either(held, fact);
    if (joined == held) return;
    if (++changes_[id] > mostChanges * std::ssize(facts_[id])) joined = anything(typeOf_[id], joined.degree());
    changed_ |= joined != held;
    held = joined;
}

void Interpreter::accessChain(const Instruction& instruction) {
    Place place = places_[instruction.operands[0]];
    Id type = typeOf_[instruction.operands[0]];
    for (const Id operand : instruction.operands.subspan(1)) {
        if (facts_[place.variable].empty()) break;
        const Fact index = fact(operand, 0);
        const std::size_t length = types_[type].length;
        const double known = index.value().value_or(-1);
        const bool exact = known >= 0 && (length == 0 || known < static_cast<double>(length));
        const std::size_t first = descend(type, exact ? static_cast<std::size_t>(known) : 0);
        std::vector<std::size_t> offsets;
        for (const std::size_t base : place.offsets)
            for (std::size_t element = 0; element < (exact ? 1 : length); ++element)
                offsets.push_back(base + first + element * types_[type].scalars);
        place.offsets = std::move(offsets);
        if (index.degree() != Degree::Uniform) place.degree = Degree::Curved;
    }
    places_[instruction.result] = std::move(place);
}

// Where there are branches, a variable holds anything that is stored in it anywhere.
void Interpreter::store(const Instruction& instruction) {
    const Place& place = places_[instruction.operands[0]];
    const Id value = instruction.operands[1];
    if (facts_[place.variable].empty()) return;
    for (const std::size_t first : place.offsets)
        for (std::size_t scalar = 0; scalar < scalars(value); ++scalar) {
            const Fact stored = fact(value, scalar).atLeast(place.degree);
            if (blocks_ == 1 && place.offsets.size() == 1)
                facts_[place.variable][first + scalar] = stored;
            else
                merge(place.variable, first + scalar, stored);
        }
}

void Interpreter::execute(const Instruction& instruction) {
    const auto& in = instruction.operands;
    switch (instruction.op) {
    case spv::OpVariable:
    case spv::OpUndef: return;
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: return accessChain(instruction);
    case spv::OpStore: return store(instruction);
    case spv::OpBranchConditional:
    case spv::OpSwitch: branchesOnPosition_ |= fact(in[0], 0).degree() != Degree::Uniform; return;
    case spv::OpLoad:
    case spv::OpImage:
    case spv::OpCopyObject: samplers_[instruction.result] = samplers_[in[0]]; break;
    case spv::OpExtInst: // modf and frexp write through a pointer.
        for (const Id operand : in.subspan(2))
            for (std::size_t scalar = 0; scalar < facts_[places_[operand].variable].size(); ++scalar)
                merge(places_[operand].variable, scalar, Fact::unknown(Degree::Curved));
        break;
    default: break;
    }
    if (instruction.type == 0) return;
    for (std::size_t scalar = 0; scalar < facts_[instruction.result].size(); ++scalar) {
        const Fact result = evaluate(instruction, scalar);
        merge(instruction.result, scalar, types_[instruction.type].whole ? result.asWhole() : result);
    }
}

// A literal that is taken for an id can only raise the degree, which is safe.
Fact Interpreter::opaque(const Instruction& instruction) const {
    Degree degree = Degree::Uniform;
    for (const Id operand : instruction.operands.subspan(instruction.op == spv::OpExtInst ? 2 : 0))
        for (std::size_t scalar = 0; operand < facts_.size() && scalar < facts_[operand].size(); ++scalar)
            if (facts_[operand][scalar].degree() != Degree::Uniform) degree = Degree::Curved;
    return anything(instruction.type, degree);
}

Fact Interpreter::evaluate(const Instruction& instruction, std::size_t scalar) const {
    const auto& in = instruction.operands;
    const auto operand = [&](std::size_t at) { return fact(in[at], scalars(in[at]) == 1 ? 0 : scalar); };
    Fact result;
    switch (instruction.op) {
    case spv::OpLoad: {
        const Place& place = places_[in[0]];
        for (const std::size_t first : place.offsets) result = either(result, fact(place.variable, first + scalar));
        return result.atLeast(place.degree);
    }
    case spv::OpPhi:
        for (std::size_t at = 0; at < in.size(); at += 2) result = either(result, fact(in[at], scalar));
        return result;
    case spv::OpSelect:
        return either(operand(1), operand(2))
            .atLeast(operand(0).degree() == Degree::Uniform ? Degree::Uniform : Degree::Curved);
    case spv::OpConstantComposite:
    case spv::OpCompositeConstruct:
        for (const Id part : in) {
            if (scalar < scalars(part)) return fact(part, scalar);
            scalar -= scalars(part);
        }
        return opaque(instruction);
    case spv::OpCompositeExtract: return fact(in[0], offset(in[0], in.subspan(1)) + scalar);
    case spv::OpCompositeInsert: {
        const std::size_t first = offset(in[1], in.subspan(2));
        return scalar >= first && scalar < first + scalars(in[0]) ? fact(in[0], scalar - first) : fact(in[1], scalar);
    }
    case spv::OpVectorShuffle:
        return in[2 + scalar] < scalars(in[0]) ? fact(in[0], in[2 + scalar])
                                               : fact(in[1], in[2 + scalar] - scalars(in[0]));
    case spv::OpCopyObject:
    case spv::OpConvertSToF: return operand(0);
    case spv::OpConvertUToF: // What may be below zero has wrapped round.
        return operand(0).neverNegative() || !operand(0).reached() ? operand(0) : opaque(instruction);
    case spv::OpBitcast:
        return types_[instruction.type].whole && types_[typeOf_[in[0]]].whole ? operand(0) : opaque(instruction);
    case spv::OpConvertFToS:
    case spv::OpConvertFToU: return operand(0).truncate();
    case spv::OpFNegate:
    case spv::OpSNegate: return Fact::constant(-1) * operand(0);
    case spv::OpFAdd:
    case spv::OpIAdd: return operand(0) + operand(1);
    case spv::OpFSub:
    case spv::OpISub: return operand(0) - operand(1);
    case spv::OpFMul:
    case spv::OpIMul:
    case spv::OpVectorTimesScalar:
    case spv::OpMatrixTimesScalar: return operand(0) * operand(1);
    case spv::OpFDiv: return operand(0) / operand(1);
    case spv::OpFMod: return operand(0) - operand(1) * (operand(0) / operand(1)).floor();
    case spv::OpDot:
    case spv::OpMatrixTimesVector:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesMatrix: return product(instruction, scalar);
    case spv::OpExtInst: return extended(instruction, scalar);
    case spv::OpImageQuerySizeLod:
        if (sameSize_.contains(samplerOf(in[0])) && fact(in[1], 0).value() == 0.0)
            return Fact::side(static_cast<int>(scalar));
        return opaque(instruction);
    default: return opaque(instruction);
    }
}

// Each is a matrix product, with a vector as a row on the left or a column on the right.
Fact Interpreter::product(const Instruction& instruction, std::size_t scalar) const {
    const Id left = instruction.operands[0];
    const Id right = instruction.operands[1];
    const std::size_t inner = types_[typeOf_[left]].length;
    const std::size_t rows = scalars(left) / inner;
    Fact sum = Fact::constant(0);
    for (std::size_t k = 0; k < inner; ++k)
        sum = sum + fact(left, k * rows + scalar % rows) * fact(right, scalar / rows * inner + k);
    return sum;
}

Fact Interpreter::extended(const Instruction& instruction, std::size_t scalar) const {
    const auto operand = [&](std::size_t at) { return fact(instruction.operands[2 + at], scalar); };
    switch (instruction.operands[1]) {
    case GLSLstd450Floor: return operand(0).floor();
    case GLSLstd450Ceil: return Fact::constant(0) - (Fact::constant(0) - operand(0)).floor();
    case GLSLstd450Trunc: return operand(0).truncate();
    case GLSLstd450Round:
    case GLSLstd450RoundEven:
    case GLSLstd450FSign: return Fact::whole(opaque(instruction).degree());
    case GLSLstd450Fract: return operand(0) - operand(0).floor();
    case GLSLstd450FAbs:
    case GLSLstd450SAbs: return max(operand(0), Fact::constant(0) - operand(0));
    case GLSLstd450FMin:
    case GLSLstd450SMin: return min(operand(0), operand(1));
    case GLSLstd450FMax:
    case GLSLstd450SMax: return max(operand(0), operand(1));
    case GLSLstd450FClamp:
    case GLSLstd450SClamp: return min(max(operand(0), operand(1)), operand(2));
    case GLSLstd450Fma: return operand(0) * operand(1) + operand(2);
    case GLSLstd450FMix: return operand(0) * (Fact::constant(1) - operand(2)) + operand(1) * operand(2);
    default: return opaque(instruction);
    }
}

} // namespace lacquer::shader
