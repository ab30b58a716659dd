#pragma once

#include "shader/module.hpp"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv_cross/spirv.hpp>

namespace lacquer::shader {

struct Instruction {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id result = 0;
    std::span<const std::uint32_t> operands; ///< After the type and the result.
};

/// They point into `spirv`.
[[nodiscard]] inline std::vector<Instruction> instructionsOf(const Spirv& spirv) {
    constexpr std::size_t headerWords = 5;
    std::vector<Instruction> instructions;
    for (std::size_t at = headerWords; at < spirv.size(); at += spirv[at] >> spv::WordCountShift) {
        Instruction instruction{static_cast<spv::Op>(spirv[at] & spv::OpCodeMask)};
        bool hasResult = false;
        bool hasType = false;
        spv::HasResultAndType(instruction.op, &hasResult, &hasType);
        std::size_t next = at + 1;
        if (hasType) instruction.type = spirv[next++];
        if (hasResult) instruction.result = spirv[next++];
        instruction.operands = std::span(spirv).subspan(next, at + (spirv[at] >> spv::WordCountShift) - next);
        instructions.push_back(instruction);
    }
    return instructions;
}

[[nodiscard]] inline Id idBound(const Spirv& spirv) { return spirv[3]; }

} // namespace lacquer::shader
