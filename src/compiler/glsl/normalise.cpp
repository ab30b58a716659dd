#include "glsl/front_end.hpp"
#include "shader/instructions.hpp"

#include <spirv-tools/optimizer.hpp>

#include <algorithm>

namespace lacquer::shader {
namespace {

constexpr double inliningBudget = 20'000; // Instructions.
// Past these, SPIRV-Cross and the drivers run out of time or memory.
constexpr int mostInstructions = 4'000'000;
constexpr int mostElements = 1'000'000;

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

double inlinedLength(const Spirv& spirv) {
    std::map<Id, Function> functions;
    Function* current = &functions[0];
    Id entry = 0;
    for (const Instruction& instruction : instructionsOf(spirv)) {
        if (instruction.op == spv::OpEntryPoint) entry = instruction.operands[1];
        if (instruction.op == spv::OpFunction) current = &functions[instruction.result];
        if (instruction.op == spv::OpFunctionCall) current->calls.push_back(instruction.operands[0]);
        ++current->instructions;
    }
    return inlinedLength(functions, entry);
}

/// The elements of the largest array or struct, with those that it nests.
double largestType(const Spirv& spirv) {
    std::map<Id, double> sizes; // Of types; and the values of constants.
    const auto sizeOf = [&](Id id) { return std::max(sizes[id], 1.0); };
    double largest = 0;
    for (const auto& [op, type, result, operands] : instructionsOf(spirv)) {
        if (op == spv::OpConstant) sizes[result] = operands[0];
        if (op == spv::OpTypeArray) sizes[result] = sizeOf(operands[0]) * sizeOf(operands[1]);
        if (op == spv::OpTypeStruct)
            for (const Id member : operands) sizes[result] += sizeOf(member);
        if (op == spv::OpTypeArray || op == spv::OpTypeStruct) largest = std::max(largest, sizes[result]);
    }
    return largest;
}

} // namespace

std::string whyTooLarge(const Spirv& spirv) {
    if (largestType(spirv) > mostElements)
        return "an array or a struct has more than " + std::to_string(mostElements) + " elements";
    if (inlinedLength(spirv) > mostInstructions)
        return "with its calls written out, the shader has more than " + std::to_string(mostInstructions) +
               " instructions";
    return {};
}

std::optional<Spirv> normalise(const Spirv& spirv) {
    if (inlinedLength(spirv) > inliningBudget) return std::nullopt;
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
