#include "shader/analysis.hpp"

#include "shader/interpreter.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::shader {
namespace {

using Varyings = std::map<std::string, Facts>;

Facts texcoord() { return {Fact::uv(0), Fact::uv(1), Fact::constant(0), Fact::constant(1)}; }

Facts corner() {
    Facts facts = texcoord();
    for (int axis = 0; axis < 2; ++axis) facts[axis] = Fact::constant(2) * facts[axis] - Fact::constant(1);
    return facts;
}

void assume(Interpreter& interpreter, const Module& module, const Assumptions& given, std::size_t firstSampler,
            std::size_t firstUniform) {
    const Fact one = Fact::constant(1);
    for (std::size_t at = 0; at < module.samplers.size(); ++at)
        if (given.sameSize[firstSampler + at]) interpreter.assumeSameSize(module.samplers[at].id);
    for (std::size_t at = 0; at < module.uniforms.size(); ++at) {
        const Uniform& uniform = module.uniforms[at];
        const Meaning meaning = given.uniforms[firstUniform + at];
        if (meaning == Meaning::Resolution) interpreter.assume(uniform.id, {Fact::side(0), Fact::side(1)});
        if (meaning == Meaning::TexelSize && uniform.shape.scalar == Scalar::Float)
            interpreter.assume(uniform.id, {one / Fact::side(0), one / Fact::side(1)});
    }
}

// What the fragment shader's inputs hold, if the vertex shader could as well run for each pixel.
std::optional<Varyings> runVertex(const Module& fragment, const Module& vertex, const Assumptions& assumptions) {
    if (!vertex.inlined || vertex.rasterState) return std::nullopt;
    Interpreter interpreter(vertex);
    assume(interpreter, vertex, assumptions, fragment.samplers.size(), fragment.uniforms.size());
    for (const Port& input : vertex.inputs)
        interpreter.assume(input.id, input.name == "position" ? corner() : texcoord());
    if (!interpreter.run() || interpreter.branchesOnPosition()) return std::nullopt;

    const Facts position = interpreter.position();
    for (const std::size_t axis : {0, 1, 3})
        if (!position[axis].equals(corner()[axis]) || position[axis].degree() == Fact::Degree::Curved)
            return std::nullopt;
    if (std::abs(position[2].value().value_or(2)) > 1 || position[2].degree() == Fact::Degree::Curved)
        return std::nullopt;

    Varyings varyings;
    for (const Port& input : fragment.inputs) {
        const int port = outputFor(input, vertex.ports);
        const Fact::Degree allowed = input.interpolation == "flat " ? Fact::Degree::Uniform : Fact::Degree::Linear;
        for (std::size_t scalar = 0; port >= 0 && scalar < input.shape.count(); ++scalar) {
            const Fact fact = interpreter.fact(vertex.ports[port].id, scalar);
            if (fact.degree() > allowed) return std::nullopt;
            varyings[input.name].push_back(fact.reached() ? fact : Fact::constant(0));
        }
    }
    return varyings;
}

Access tap(const Interpreter& interpreter, const Instruction& instruction) {
    const auto& in = instruction.operands;
    const bool fetch = instruction.op == spv::OpImageFetch;
    const std::uint32_t mask = in.size() > 2 ? in[2] : 0;
    const bool offset = (mask & (spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) != 0;
    bool own = !fetch || (mask & spv::ImageOperandsLodMask) == 0 || interpreter.fact(in[3], 0).value() == 0.0;
    bool centres = true;
    for (int axis = 0; axis < 2; ++axis) {
        const Fact half = Fact::constant(0.5);
        Fact texel = interpreter.fact(in[1], axis);
        if (!fetch) texel = texel * Fact::side(axis) - half;
        if (offset) texel = texel + interpreter.fact(in.back(), axis);
        own &= texel.equals(Fact::centre(axis) - half);
        centres &= texel.isWhole();
    }
    return own ? Access::OwnPixel : centres || fetch ? Access::TexelCentres : Access::Anywhere;
}

Access accessBy(const Interpreter& interpreter, const Instruction& instruction) {
    switch (instruction.op) {
    case spv::OpLoad:
    case spv::OpImage:
    case spv::OpCopyObject: return Access::OwnPixel;
    case spv::OpImageQuerySizeLod:
        return interpreter.fact(instruction.operands[1], 0).value() == 0.0 ? Access::OwnPixel : Access::Anywhere;
    case spv::OpImageSampleImplicitLod:
    case spv::OpImageSampleExplicitLod:
    case spv::OpImageFetch: return tap(interpreter, instruction);
    default: return Access::Anywhere;
    }
}

bool hasLinearCoordinates(const Interpreter& interpreter, const Instruction& instruction) {
    const bool takesNone = instruction.op == spv::OpLoad || instruction.operands.size() < 2;
    return takesNone || interpreter.degree(instruction.operands[1]) != Fact::Degree::Curved;
}

// Any other first operand may be a literal.
bool mayTakeSampler(spv::Op op) {
    return op == spv::OpLoad || op == spv::OpCopyObject ||
           (op >= spv::OpSampledImage && op <= spv::OpImageQuerySamples) ||
           (op >= spv::OpImageSparseSampleImplicitLod && op <= spv::OpImageSparseRead);
}

} // namespace

Analysis analyse(const Module& fragment, const Module* vertex, const Assumptions& assumptions) {
    Analysis result{std::vector(assumptions.sameSize.size(), Access::Anywhere)};
    result.linearTaps.resize(result.access.size());
    const std::optional<Varyings> varyings = vertex ? runVertex(fragment, *vertex, assumptions) : Varyings{};
    result.plainQuad = varyings.has_value();
    if (!varyings || !fragment.inlined || fragment.rasterState) return result;

    Interpreter interpreter(fragment);
    assume(interpreter, fragment, assumptions, 0, 0);
    for (const Port& input : fragment.inputs) {
        const auto given = varyings->find(input.name);
        interpreter.assume(input.id, given != varyings->end() ? given->second : texcoord());
    }
    if (!interpreter.run()) return result;

    std::map<Id, Access> found;
    std::set<Id> curved;
    for (const Instruction& instruction : interpreter.code()) {
        const Id sampler = mayTakeSampler(instruction.op) ? interpreter.samplerOf(instruction.operands[0]) : 0;
        if (sampler != 0 && !hasLinearCoordinates(interpreter, instruction)) curved.insert(sampler);
        if (sampler != 0) found[sampler] = std::max(found[sampler], accessBy(interpreter, instruction));
        // A sampler that went through anything else could be any of them.
        else if (instruction.op >= spv::OpImageSampleImplicitLod && instruction.op <= spv::OpImageQuerySamples)
            return result;
    }
    for (std::size_t at = 0; at < fragment.samplers.size(); ++at) {
        if (assumptions.sameSize[at]) result.access[at] = found[fragment.samplers[at].id];
        result.linearTaps[at] = !interpreter.branchesOnPosition() && !curved.contains(fragment.samplers[at].id);
    }
    return result;
}

} // namespace lacquer::shader
