#include "glsl/front_end.hpp"
#include "shader/instructions.hpp"

#include <algorithm>

namespace lacquer::shader {

// Follows the fourth component of the one store to the output back through the instructions that only move numbers.
int findAlphaSource(const Module& module) {
    if (!module.inlined || module.outputs.size() != 1 || module.ports[0].shape != Shape{Scalar::Float, 4}) return -1;
    const std::vector<Instruction> instructions = instructionsOf(module.spirv);
    std::vector<Instruction> byResult(idBound(module.spirv));
    Id value = 0;
    int blocks = 0;
    for (const Instruction& each : instructions) {
        byResult[each.result] = each;
        blocks += each.op == spv::OpLabel ? 1 : 0;
        const bool reachesOutput =
            each.op == spv::OpExtInst
                ? each.operands.back() == module.ports[0].id // As modf's and frexp's pointer.
                : (each.op == spv::OpStore || each.op == spv::OpAccessChain) && each.operands[0] == module.ports[0].id;
        if (reachesOutput && (value != 0 || each.op != spv::OpStore)) return -1;
        if (reachesOutput) value = each.operands[1];
    }
    if (value == 0 || blocks > 1) return -1;

    const auto width = [&](Id id) {
        const Instruction& type = byResult[byResult[id].type];
        return type.op == spv::OpTypeVector ? type.operands[1] : type.op == spv::OpTypeFloat ? 1 : 0;
    };
    for (std::uint32_t component = 3; width(value) > 0;) {
        const auto& [op, type, result, in] = byResult[value];
        if (op == spv::OpCompositeExtract && in.size() == 2) {
            value = in[0];
            component = in[1];
        } else if (op == spv::OpCompositeConstruct) {
            std::size_t part = 0;
            while (component >= width(in[part])) component -= width(in[part++]);
            value = in[part];
        } else {
            const bool samples =
                op == spv::OpImageSampleImplicitLod && component == 3 && byResult[in[0]].op == spv::OpLoad;
            const auto found =
                std::ranges::find(module.samplers, samples ? byResult[in[0]].operands[0] : 0, &Sampler::id);
            return found == module.samplers.end() ? -1 : static_cast<int>(found - module.samplers.begin());
        }
    }
    return -1;
}

} // namespace lacquer::shader
