// The SPIR-V instructions that compute: operators, GLSL's functions and taps.

#include "flat/spirv_reader.hpp"

#include <spirv_cross/GLSL.std.450.h>

#include <cmath>
#include <numbers>

namespace lacquer::flat {
namespace {

const std::map<spv::Op, Op> operators{
    // clang-format off
    {spv::OpFNegate, Op::Negate}, {spv::OpSNegate, Op::Negate}, {spv::OpFAdd, Op::Add}, {spv::OpIAdd, Op::Add},
    {spv::OpFSub, Op::Subtract}, {spv::OpISub, Op::Subtract}, {spv::OpFMul, Op::Multiply}, {spv::OpIMul, Op::Multiply},
    {spv::OpVectorTimesScalar, Op::Multiply}, {spv::OpMatrixTimesScalar, Op::Multiply},
    {spv::OpFDiv, Op::Divide}, {spv::OpSDiv, Op::Divide}, {spv::OpUDiv, Op::Divide},
    {spv::OpFMod, Op::Mod}, {spv::OpSMod, Op::Remainder}, {spv::OpUMod, Op::Remainder},
    {spv::OpFOrdLessThan, Op::Less}, {spv::OpSLessThan, Op::Less}, {spv::OpULessThan, Op::Less},
    {spv::OpFOrdLessThanEqual, Op::LessEqual}, {spv::OpSLessThanEqual, Op::LessEqual},
    {spv::OpULessThanEqual, Op::LessEqual},
    {spv::OpFOrdEqual, Op::Equal}, {spv::OpIEqual, Op::Equal}, {spv::OpLogicalEqual, Op::Equal},
    {spv::OpFOrdNotEqual, Op::NotEqual}, {spv::OpFUnordNotEqual, Op::NotEqual}, {spv::OpINotEqual, Op::NotEqual},
    {spv::OpLogicalNotEqual, Op::NotEqual}, {spv::OpIsNan, Op::IsNan}, {spv::OpIsInf, Op::IsInf},
    {spv::OpLogicalNot, Op::Not}, {spv::OpLogicalAnd, Op::And}, {spv::OpLogicalOr, Op::Or}, {spv::OpSelect, Op::Select},
    {spv::OpNot, Op::BitNot}, {spv::OpBitwiseAnd, Op::BitAnd}, {spv::OpBitwiseOr, Op::BitOr},
    {spv::OpBitwiseXor, Op::BitXor}, {spv::OpShiftLeftLogical, Op::ShiftLeft},
    {spv::OpShiftRightLogical, Op::ShiftRight}, {spv::OpShiftRightArithmetic, Op::ShiftRight},
    {spv::OpDPdx, Op::DerivativeX}, {spv::OpDPdy, Op::DerivativeY}, {spv::OpFwidth, Op::Fwidth},
    // clang-format on
};

// `a > b` is `b < a`.
const std::map<spv::Op, Op> mirroredOperators{
    // clang-format off
    {spv::OpFOrdGreaterThan, Op::Less}, {spv::OpSGreaterThan, Op::Less}, {spv::OpUGreaterThan, Op::Less},
    {spv::OpFOrdGreaterThanEqual, Op::LessEqual}, {spv::OpSGreaterThanEqual, Op::LessEqual},
    {spv::OpUGreaterThanEqual, Op::LessEqual},
    // clang-format on
};

const std::map<std::uint32_t, Op> functions{
    // clang-format off
    {GLSLstd450FAbs, Op::Abs}, {GLSLstd450SAbs, Op::Abs}, {GLSLstd450FSign, Op::Sign}, {GLSLstd450SSign, Op::Sign},
    {GLSLstd450Floor, Op::Floor}, {GLSLstd450Ceil, Op::Ceil}, {GLSLstd450Trunc, Op::Trunc},
    {GLSLstd450Round, Op::Round}, {GLSLstd450RoundEven, Op::RoundEven}, {GLSLstd450Fract, Op::Fract},
    {GLSLstd450FMin, Op::Min}, {GLSLstd450SMin, Op::Min}, {GLSLstd450UMin, Op::Min},
    {GLSLstd450FMax, Op::Max}, {GLSLstd450SMax, Op::Max}, {GLSLstd450UMax, Op::Max},
    {GLSLstd450FClamp, Op::Clamp}, {GLSLstd450SClamp, Op::Clamp}, {GLSLstd450UClamp, Op::Clamp},
    {GLSLstd450FMix, Op::Mix}, {GLSLstd450Step, Op::Step}, {GLSLstd450SmoothStep, Op::Smoothstep},
    {GLSLstd450Sqrt, Op::Sqrt}, {GLSLstd450InverseSqrt, Op::InverseSqrt}, {GLSLstd450Pow, Op::Pow},
    {GLSLstd450Exp, Op::Exp}, {GLSLstd450Exp2, Op::Exp2}, {GLSLstd450Log, Op::Log}, {GLSLstd450Log2, Op::Log2},
    {GLSLstd450Sin, Op::Sin}, {GLSLstd450Cos, Op::Cos}, {GLSLstd450Tan, Op::Tan}, {GLSLstd450Asin, Op::Asin},
    {GLSLstd450Acos, Op::Acos}, {GLSLstd450Atan, Op::Atan}, {GLSLstd450Atan2, Op::Atan2},
    {GLSLstd450Sinh, Op::Sinh}, {GLSLstd450Cosh, Op::Cosh}, {GLSLstd450Tanh, Op::Tanh},
    // clang-format on
};

// A hash of constants keeps only the last bits of a large number, and the CPU's are not the device's.
Scalars applied(Builder& build, Op op, const Scalars& a, const Scalars& b, const Scalars& c) {
    constexpr double large = 1024;
    for (std::size_t at = 0; at < a.size() && (op == Op::Fract || op == Op::Mod); ++at) {
        const double number = build.value(a[at]).value_or(0);
        const double period = op == Op::Fract ? 1 : build.value(b[at % b.size()]).value_or(INFINITY);
        if (std::abs(number / period) > large && number != std::floor(number)) throw NotFlat{"it hashes constants"};
    }
    return each(build, op, a, b, c);
}

} // namespace

Scalars SpirvReader::arithmetic(const Instruction& instruction) {
    const std::span<const Id> in = instruction.operands;
    const auto operand = [&](std::size_t at) { return at < in.size() ? value(in[at]) : Scalars{}; };
    if (const auto found = operators.find(instruction.op); found != operators.end())
        return applied(build_, found->second, operand(0), operand(1), operand(2));
    if (const auto found = mirroredOperators.find(instruction.op); found != mirroredOperators.end())
        return each(build_, found->second, operand(1), operand(0));
    switch (instruction.op) {
    case spv::OpDot: return {dot(build_, operand(0), operand(1))};
    case spv::OpAny: return {combined(build_, Op::Or, operand(0))};
    case spv::OpAll: return {combined(build_, Op::And, operand(0))};
    case spv::OpOuterProduct: return product(build_, operand(0), operand(1), 1);
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix: return product(build_, operand(0), operand(1), columns(in[0]));
    case spv::OpBitcast:
    case spv::OpConvertFToU:
    case spv::OpConvertFToS:
    case spv::OpConvertSToF:
    case spv::OpConvertUToF: {
        Scalars result = operand(0);
        const Scalar type = types_[instruction.type].scalars[0];
        if (instruction.op == spv::OpBitcast && (type == Scalar::Float || build_[result[0]].type == Scalar::Float))
            throw NotFlat{"it looks at the bits of a float"};
        for (Ref& scalar : result) scalar = build_.convert(scalar, type);
        return result;
    }
    default: throw NotFlat{};
    }
}

Scalars SpirvReader::extended(const Instruction& instruction, Memory& memory) {
    const std::uint32_t function = instruction.operands[1];
    const std::span<const Id> in = instruction.operands.subspan(2);
    const auto operand = [&](std::size_t at) { return at < in.size() ? value(in[at]) : Scalars{}; };
    if (const auto found = functions.find(function); found != functions.end())
        return applied(build_, found->second, operand(0), operand(1), operand(2));
    switch (function) {
    case GLSLstd450Radians: return each(build_, Op::Multiply, operand(0), {build_.constant(std::numbers::pi / 180)});
    case GLSLstd450Degrees: return each(build_, Op::Multiply, operand(0), {build_.constant(180 / std::numbers::pi)});
    case GLSLstd450Fma: return each(build_, Op::Add, each(build_, Op::Multiply, operand(0), operand(1)), operand(2));
    case GLSLstd450Length: return {length(build_, operand(0))};
    case GLSLstd450Distance: return {length(build_, each(build_, Op::Subtract, operand(0), operand(1)))};
    case GLSLstd450Normalize: return normalized(build_, operand(0));
    case GLSLstd450Cross: return cross(build_, operand(0), operand(1));
    case GLSLstd450Reflect: return reflected(build_, operand(0), operand(1));
    case GLSLstd450Determinant: return {determinant(build_, operand(0), columns(in[0]))};
    case GLSLstd450MatrixInverse: return inverse(build_, operand(0), columns(in[0]));
    case GLSLstd450Modf: {
        const Scalars wholePart = each(build_, Op::Trunc, operand(0));
        store(in[1], wholePart, memory);
        return each(build_, Op::Subtract, operand(0), wholePart);
    }
    default: throw NotFlat{};
    }
}

const Texture& SpirvReader::textureOf(Id id) const {
    if (!samplers_.contains(id)) throw NotFlat{};
    return givens_.textures.at(samplers_.at(id));
}

Scalars SpirvReader::sample(const Instruction& instruction) {
    const auto& [op, type, result, in] = instruction;
    const Texture& texture = textureOf(in[0]);
    const Extent size = texture.size;
    if (op == spv::OpImageQuerySizeLod && build_.value(value(in[1])[0]) == 0.0)
        return {build_.constant(size.width, Scalar::Int), build_.constant(size.height, Scalar::Int)};
    if (op != spv::OpImageSampleImplicitLod && op != spv::OpImageSampleExplicitLod && op != spv::OpImageFetch)
        throw NotFlat{"it uses a texture function that flat code lacks"};

    // Each operand that the mask names follows it, in the order of their bits.
    const bool fetches = op == spv::OpImageFetch;
    const std::uint32_t mask = in.size() > 2 ? in[2] : 0;
    const bool hasBias = (mask & spv::ImageOperandsBiasMask) != 0;
    const bool hasLevel = (mask & spv::ImageOperandsLodMask) != 0;
    const bool hasOffset = (mask & (spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) != 0;
    if (texture.levels > 1 && !fetches && (hasOffset || (mask & spv::ImageOperandsGradMask) != 0))
        throw NotFlat{"it samples a mip chain with an offset or a gradient"};
    Scalars at = value(in[1]);
    for (int axis = 0; hasOffset && axis < 2; ++axis) {
        Ref shift = value(in.back())[axis];
        if (!fetches) shift = build_.scaled(build_.convert(shift, Scalar::Float), 1.0 / sideOf(size, axis));
        at[axis] = build_(Op::Add, at[axis], shift);
    }
    const Op kind = fetches ? Op::Fetch : hasLevel ? Op::SampleLod : hasBias ? Op::SampleBias : Op::Sample;
    const Ref tap = build_.tap(kind, texture, at[0], at[1], hasLevel || hasBias ? value(in[3])[0] : Ref::None);
    return {build_.channel(tap, 0), build_.channel(tap, 1), build_.channel(tap, 2), build_.channel(tap, 3)};
}

} // namespace lacquer::flat
