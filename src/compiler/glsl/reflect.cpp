#include "glsl/front_end.hpp"
#include "shader/instructions.hpp"

#include <lacquer/detail/text.hpp>

#include <spirv_cross/GLSL.std.450.h>
#include <spirv_cross/spirv_glsl.hpp>

namespace lacquer::shader {
namespace {

using spirv_cross::SPIRConstant;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

constexpr std::size_t mostUniformNumbers = 65536;

std::string_view prefixOf(Scalar scalar) { return std::array{"", "i", "u", "b"}[static_cast<std::size_t>(scalar)]; }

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

/// What a vertex shader's input stands for: by its name, and else by its location.
std::string attributeName(const Port& input) {
    if (input.name == "position" || input.name == "texcoord") return input.name;
    return input.location == 0 ? "position" : input.location == 1 ? "texcoord" : input.name;
}

class Reflector : spirv_cross::CompilerGLSL {
public:
    Reflector(const Spirv& declared, Module& module, Diagnostics& diagnostics)
        : CompilerGLSL(declared), module_(module), diagnostics_(diagnostics) {}

    void run(const std::function<std::vector<std::string>()>& declared) {
        const spirv_cross::Bitset& modes = get_execution_mode_bitset();
        if (modes.get(spv::ExecutionModeOriginUpperLeft) || modes.get(spv::ExecutionModePixelCenterInteger))
            diagnostics_.push_back(
                {{module_.file},
                 "gl_FragCoord cannot take a layout: it is always from the bottom left, with centres at halves"});
        spirv_cross::Compiler normalised(module_.spirv);
        used_ = normalised.get_active_interface_variables();
        normalised.update_active_builtins();
        module_.writesDepth = normalised.has_active_builtin(spv::BuiltInFragDepth, spv::StorageClassOutput);
        for (const spv::BuiltIn builtin :
             {spv::BuiltInSampleId, spv::BuiltInSamplePosition, spv::BuiltInSampleMask, spv::BuiltInFrontFacing,
              spv::BuiltInPointCoord, spv::BuiltInPrimitiveId, spv::BuiltInHelperInvocation, spv::BuiltInVertexId,
              spv::BuiltInInstanceId, spv::BuiltInClipDistance, spv::BuiltInLayer, spv::BuiltInViewportIndex})
            module_.rasterState |= normalised.has_active_builtin(builtin, spv::StorageClassInput) ||
                                   normalised.has_active_builtin(builtin, spv::StorageClassOutput);
        for (std::uint32_t axis = 0; axis < 3 && module_.stage == Stage::Compute; ++axis)
            module_.groupSize[axis] = static_cast<int>(get_execution_mode_argument(spv::ExecutionModeLocalSize, axis));

        for (const SPIRVariable* each : variablesInOrder(declared)) variable(*each);
    }

private:
    // Outputs go by their locations and images by their bindings, and else by their declarations. SPIR-V has them in
    // the order of their first use.
    std::vector<const SPIRVariable*> variablesInOrder(const std::function<std::vector<std::string>()>& declared) {
        std::vector<const SPIRVariable*> variables;
        ir.for_each_typed_id<SPIRVariable>([&](std::uint32_t, const SPIRVariable& each) {
            if (!is_builtin_variable(each)) variables.push_back(&each);
        });
        const auto ordered = std::ranges::stable_partition(variables, [&](const SPIRVariable* each) {
            return each->storage != spv::StorageClassOutput &&
                   get_variable_data_type(*each).basetype != SPIRType::Image;
        });
        constexpr std::uint32_t unstated = ~0U;
        const auto stated = [&](const SPIRVariable* each) {
            const spv::Decoration key =
                each->storage == spv::StorageClassOutput ? spv::DecorationLocation : spv::DecorationBinding;
            return has_decoration(each->self, key) ? get_decoration(each->self, key) : unstated;
        };
        std::map<std::string, std::size_t> ranks;
        if (module_.stage != Stage::Vertex && ordered.size() > 1)
            for (const std::string& name : declared()) ranks.emplace(name, ranks.size());
        std::ranges::stable_sort(ordered, {}, [&](const SPIRVariable* each) {
            return std::pair(stated(each), ranks[get_name(each->self)]);
        });
        return variables;
    }

    void refuse(const SPIRVariable& variable, const std::string& why) {
        if (!used_.contains(variable.self)) return;
        const std::string name = get_name(variable.self);
        diagnostics_.push_back(
            {{module_.file}, quote(name.empty() ? get_name(get_variable_data_type(variable).self) : name) + " " + why});
    }

    void variable(const SPIRVariable& variable) {
        const SPIRType& type = get_variable_data_type(variable);
        switch (variable.storage) {
        case spv::StorageClassInput:
        case spv::StorageClassOutput: return port(variable, type);
        case spv::StorageClassUniformConstant: break;
        case spv::StorageClassFunction:
        case spv::StorageClassPrivate:
        case spv::StorageClassWorkgroup: return;
        default: return refuse(variable, "is a storage block, an array of blocks or a counter, which no step can bind");
        }
        if (type.basetype == SPIRType::SampledImage) return sampler(variable, type);
        if (type.basetype == SPIRType::Image) return image(variable, type);
        uniform(variable, type, {get_name(variable.self), variable.self},
                variable.initializer ? maybe_get<SPIRConstant>(variable.initializer) : nullptr);
    }

    void port(const SPIRVariable& variable, const SPIRType& type) {
        const std::optional<Shape> shape = shapeOf(type);
        if (!shape) return refuse(variable, "has a type that cannot pass between stages");
        Port result{get_name(variable.self), variable.self, *shape};
        if (has_decoration(variable.self, spv::DecorationNoPerspective)) result.interpolation = "noperspective ";
        if (has_decoration(variable.self, spv::DecorationFlat) || shape->scalar != Scalar::Float)
            result.interpolation = "flat ";
        if (has_decoration(variable.self, spv::DecorationLocation) &&
            !has_decoration(variable.self, spv::DecorationComponent))
            result.location = static_cast<int>(get_decoration(variable.self, spv::DecorationLocation));
        if (variable.storage == spv::StorageClassInput) {
            if (module_.stage == Stage::Vertex) result.name = attributeName(result);
            if (used_.contains(variable.self)) module_.inputs.push_back(result);
            return;
        }
        module_.openOutputs |= result.name == "gl_FragData";
        for (int element = shape->length > 0 ? 0 : -1; element < shape->length; ++element)
            module_.outputs.push_back({module_.ports.size(), element});
        module_.ports.push_back(result);
    }

    void sampler(const SPIRVariable& variable, const SPIRType& type) {
        SamplerType result{TextureKind::Flat, scalarOf(get_type(type.image.type)).value_or(Scalar::Float),
                           type.image.ms, type.image.depth};
        if (type.image.dim == spv::Dim2D && type.image.arrayed && !type.image.ms)
            result.kind = TextureKind::Array;
        else if (type.image.dim == spv::DimCube && !type.image.arrayed)
            result.kind = TextureKind::Cube;
        else if (type.image.dim == spv::Dim3D)
            result.kind = TextureKind::Volume;
        else if (type.image.dim != spv::Dim2D || type.image.arrayed)
            refuse(
                variable,
                "has a type that no target has; use sampler2D, sampler2DMS, sampler2DArray, samplerCube or sampler3D");
        if (!type.array.empty()) refuse(variable, "is an array of samplers; declare each one, or use a sampler2DArray");
        (used_.contains(variable.self) ? module_.samplers : module_.unusedSamplers)
            .push_back({get_name(variable.self), variable.self, result});
    }

    void image(const SPIRVariable& variable, const SPIRType& type) {
        if (module_.stage != Stage::Compute || type.image.dim != spv::Dim2D || type.image.arrayed || type.image.ms ||
            !type.array.empty())
            return refuse(variable, "must be a single image2D in a compute shader");
        const char* layout = format_to_glsl(type.image.format);
        module_.images.push_back({get_name(variable.self), variable.self, layout ? layout : "",
                                  scalarOf(get_type(type.image.type)).value_or(Scalar::Float)});
    }

    void uniform(const SPIRVariable& variable, const SPIRType& type, Uniform leaf, const SPIRConstant* initial) {
        if (const std::optional<Shape> shape = shapeOf(type)) {
            numbers_ += shape->count();
            if (numbers_ > mostUniformNumbers)
                return refuse(variable,
                              "is past the limit of " + std::to_string(mostUniformNumbers) + " numbers in uniforms");
            leaf.shape = *shape;
            if (initial) flatten(*initial, shape->scalar, leaf.initial);
            return (used_.contains(variable.self) ? module_.uniforms : module_.unusedUniforms)
                .push_back(std::move(leaf));
        }
        if (type.basetype != SPIRType::Struct) return refuse(variable, "has a type that no step can set");
        const bool array = !type.array.empty();
        const std::size_t parts = array ? type.array.back() : type.member_types.size();
        for (std::uint32_t part = 0; part < parts && numbers_ <= mostUniformNumbers && diagnostics_.empty(); ++part) {
            const std::string number = std::to_string(part);
            uniform(variable, get_type(array ? type.parent_type : type.member_types[part]),
                    {leaf.name + (array ? "[" + number + "]" : "." + get_member_name(type.self, part)), leaf.id,
                     leaf.member + (array ? "[" + number + "]" : ".m" + number)},
                    initial ? &get_constant(initial->subconstants[part]) : nullptr);
        }
    }

    void flatten(const SPIRConstant& constant, Scalar scalar, std::vector<double>& into) {
        for (const auto part : constant.subconstants) flatten(get_constant(part), scalar, into);
        for (std::uint32_t column = 0; column < constant.columns() && constant.subconstants.empty(); ++column)
            for (std::uint32_t row = 0; row < constant.vector_size(); ++row) {
                if (scalar == Scalar::Float)
                    into.push_back(constant.scalar_f32(column, row));
                else if (scalar == Scalar::Int)
                    into.push_back(constant.scalar_i32(column, row));
                else
                    into.push_back(constant.scalar(column, row));
            }
    }

    Module& module_;
    Diagnostics& diagnostics_;
    std::unordered_set<spirv_cross::VariableID> used_;
    std::size_t numbers_ = 0;
};

void survey(Module& module, Diagnostics& diagnostics) {
    bool inCode = false;
    for (const Instruction& instruction : instructionsOf(module.spirv)) {
        inCode |= instruction.op == spv::OpFunction;
        module.instructions += inCode ? 1 : 0;
        module.discards |= instruction.op == spv::OpKill;
        module.loops |= instruction.op == spv::OpLoopMerge;
        if (instruction.op == spv::OpExtInst && instruction.operands[1] >= GLSLstd450InterpolateAtCentroid &&
            instruction.operands[1] <= GLSLstd450InterpolateAtOffset)
            diagnostics.push_back(
                {{module.file}, "a quad has no interpolateAt functions; add an offset times texelSize to uv"});
        module.derivatives |= (instruction.op >= spv::OpDPdx && instruction.op <= spv::OpFwidthCoarse) ||
                              instruction.op == spv::OpImageQueryLod;
        const bool plain =
            instruction.op == spv::OpImageSampleImplicitLod || instruction.op == spv::OpImageSampleProjImplicitLod;
        const bool compared = instruction.op == spv::OpImageSampleDrefImplicitLod ||
                              instruction.op == spv::OpImageSampleProjDrefImplicitLod;
        const std::size_t mask = plain ? 2 : 3;
        module.bias |= (plain || compared) && instruction.operands.size() > mask &&
                       (instruction.operands[mask] & spv::ImageOperandsBiasMask) != 0;
    }
}

} // namespace

std::string Shape::name() const {
    std::string result = std::array{"float", "int", "uint", "bool"}[static_cast<std::size_t>(scalar)];
    if (rows > 1) result = std::string(prefixOf(scalar)) + "vec" + std::to_string(rows);
    if (columns > 1) result = "mat" + std::to_string(columns) + (rows == columns ? "" : "x" + std::to_string(rows));
    return length > 0 ? result + "[" + std::to_string(length) + "]" : result;
}

std::string SamplerType::name() const {
    return std::string(prefixOf(scalar)) + "sampler" +
           std::array{"2D", "Cube", "2DArray", "3D"}[static_cast<std::size_t>(kind)] + (multisampled ? "MS" : "") +
           (shadow ? "Shadow" : "");
}

void describe(Module& module, const std::function<std::vector<std::string>()>& declared, Diagnostics& diagnostics) {
    const Spirv original = module.spirv;
    if (std::string why = whyTooLarge(original); !why.empty())
        return diagnostics.push_back({{module.file}, std::move(why)});
    module.hash = hashBytes(original.data(), original.size() * sizeof(original[0]));
    if (std::optional<Spirv> normalised = module.stage == Stage::Compute ? std::nullopt : normalise(original)) {
        module.spirv = std::move(*normalised);
        module.inlined = true;
    }
    survey(module, diagnostics);
    try {
        Reflector(original, module, diagnostics).run(declared);
        module.alphaFrom = findAlphaSource(module);
    } catch (const spirv_cross::CompilerError& error) {
        diagnostics.push_back({{module.file}, "the shader cannot be translated: " + std::string(error.what())});
    }
}

} // namespace lacquer::shader
