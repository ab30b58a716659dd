#include "shader/instructions.hpp"

#include <spirv-tools/optimizer.hpp>

#include <algorithm>

namespace lacquer::shader {
namespace {

constexpr double inliningBudget = 20'000; // Instructions.

struct Function {
    double instructions = 0;
    std::vector<Id> calls;
    double inlined = -1;
};

// GLSL has no recursion.
double inlinedLength(std::map<Id, Function>& functions, Id id) {
    Function& function = functions[id];
    if (function.inlined >= 0) return function.inlined;
    function.inlined = function.instructions;
    for (const Id callee : function.calls) function.inlined += inlinedLength(functions, callee);
    return function.inlined;
}

bool fitsBudget(const Spirv& spirv) {
    std::map<Id, Function> functions;
    Function* current = &functions[0];
    Id entry = 0;
    for (const Instruction& instruction : instructionsOf(spirv)) {
        if (instruction.op == spv::OpEntryPoint) entry = instruction.operands[1];
        if (instruction.op == spv::OpFunction) current = &functions[instruction.result];
        if (instruction.op == spv::OpFunctionCall) current->calls.push_back(instruction.operands[0]);
        ++current->instructions;
    }
    return inlinedLength(functions, entry) <= inliningBudget;
}

} // namespace

std::optional<Spirv> normalise(const Spirv& spirv) {
    if (!fitsBudget(spirv)) return std::nullopt;
    using namespace spvtools;
    Optimizer optimizer(SPV_ENV_UNIVERSAL_1_0);
    optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
    optimizer.RegisterPass(CreateDeadBranchElimPass())
        .RegisterPass(CreateMergeReturnPass())
        .RegisterPass(CreateInlineExhaustivePass())
        .RegisterPass(CreateEliminateDeadFunctionsPass())
        .RegisterPass(CreatePrivateToLocalPass())
        .RegisterPass(CreateScalarReplacementPass())
        .RegisterPass(CreateLocalAccessChainConvertPass())
        .RegisterPass(CreateAggressiveDCEPass())
        .RegisterPass(CreateSSARewritePass())
        .RegisterPass(CreateAggressiveDCEPass())
        .RegisterPass(CreateBlockMergePass());
    OptimizerOptions options;
    options.set_run_validator(false); // It rejects what plain OpenGL allows, such as bool uniforms.
    Spirv result;
    if (!optimizer.Run(spirv.data(), spirv.size(), &result, options)) return std::nullopt;
    const auto calls = [](const Instruction& instruction) { return instruction.op == spv::OpFunctionCall; };
    if (std::ranges::any_of(instructionsOf(result), calls)) return std::nullopt;
    return result;
}

} // namespace lacquer::shader
