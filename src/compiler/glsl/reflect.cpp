#include "glsl/blocks.hpp"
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

/// What a vertex shader's input stands for: by its name, and else by its location.
std::string attributeName(const Port& input) {
    if (input.name == "position" || input.name == "texcoord") return input.name;
    return input.location == 0 ? "position" : input.location == 1 ? "texcoord" : input.name;
}

class Reflector : spirv_cross::CompilerGLSL {
public:
    Reflector(const Spirv& declared, Module& module, Diagnostics& diagnostics)
        : CompilerGLSL(declared), module_(module), diagnostics_(diagnostics), normalised_(module.spirv) {}

    void run(const std::function<std::vector<std::string>()>& declared) {
        const spirv_cross::Bitset& modes = get_execution_mode_bitset();
        if (modes.get(spv::ExecutionModeOriginUpperLeft) || modes.get(spv::ExecutionModePixelCenterInteger))
            diagnostics_.push_back(
                {{module_.file},
                 "gl_FragCoord cannot take a layout: it is always from the bottom left, with centres at halves"});
        used_ = normalised_.get_active_interface_variables();
        normalised_.update_active_builtins();
        module_.writesDepth = normalised_.has_active_builtin(spv::BuiltInFragDepth, spv::StorageClassOutput);
        for (const spv::BuiltIn builtin :
             {spv::BuiltInSampleId, spv::BuiltInSamplePosition, spv::BuiltInSampleMask, spv::BuiltInFrontFacing,
              spv::BuiltInPointCoord, spv::BuiltInPrimitiveId, spv::BuiltInHelperInvocation, spv::BuiltInVertexId,
              spv::BuiltInInstanceId, spv::BuiltInClipDistance, spv::BuiltInLayer, spv::BuiltInViewportIndex})
            module_.rasterState |= normalised_.has_active_builtin(builtin, spv::StorageClassInput) ||
                                   normalised_.has_active_builtin(builtin, spv::StorageClassOutput);
        for (std::uint32_t axis = 0; axis < 3 && module_.stage == Stage::Compute; ++axis)
            module_.groupSize[axis] = static_cast<int>(get_execution_mode_argument(spv::ExecutionModeLocalSize, axis));

        written_ = writtenVariables(module_.spirv);
        for (const SPIRVariable* each : variablesInOrder(declared)) variable(*each);
        std::ranges::stable_sort(module_.images, {}, [](const StorageImage& each) { return each.type.block; });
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
            return each->storage != spv::StorageClassOutput && each->storage != spv::StorageClassAtomicCounter &&
                   !(each->storage == spv::StorageClassUniform && written_.contains(each->self)) &&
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
        std::ranges::stable_sort(
            ordered, {}, [&](const SPIRVariable* each) { return std::pair(stated(each), ranks[nameOf(*each)]); });
        return variables;
    }

    // A block goes by its own name, and not by that of its instance.
    [[nodiscard]] std::string nameOf(const SPIRVariable& variable) const {
        const std::string& name = get_name(variable.self);
        return name.empty() || variable.storage == spv::StorageClassUniform
                   ? get_name(get_variable_data_type(variable).self)
                   : name;
    }

    void refuse(const SPIRVariable& variable, const std::string& why) {
        if (used_.contains(variable.self))
            diagnostics_.push_back({{module_.file}, quote(nameOf(variable)) + " " + why});
    }

    void block(const SPIRVariable& variable, const SPIRType& type) {
        const Block kind = has_decoration(type.self, spv::DecorationBufferBlock) ? Block::Storage : Block::Uniform;
        if (!used_.contains(variable.self)) return module_.unusedSamplers.push_back({nameOf(variable), variable.self});
        if (!type.array.empty()) return refuse(variable, "is an array of blocks, which no step can bind");
        if (!has_member_decoration(type.self, 0, spv::DecorationOffset))
            return refuse(variable, kind == Block::Storage ? "needs layout(std430) or layout(std140)"
                                                           : "needs layout(std140) to be read from a buffer");
        BlockLayout layout = layoutOf(*this, type);
        const auto ranges = normalised_.get_active_buffer_ranges(variable.self);
        for (BlockMember& member : layout.members)
            member.used = (!layout.tail.empty() && member.name.starts_with(layout.tail)) ||
                          std::ranges::any_of(ranges, [&](const spirv_cross::BufferRange& range) {
                              return member.offset >= range.offset && member.offset < range.offset + range.range;
                          });
        const auto bytes = static_cast<std::uint32_t>(
            std::min<std::size_t>(get_declared_struct_size_runtime_array(type, 1), UINT32_MAX));
        const SamplerType described{.kind = TextureKind::Buffer, .block = kind, .bytes = bytes};
        if (!written_.contains(variable.self))
            module_.samplers.push_back({nameOf(variable), variable.self, described, std::move(layout)});
        else if (module_.stage == Stage::Compute)
            module_.images.push_back({nameOf(variable), {variable.self}, described});
        else
            refuse(variable, "is written, which only a compute shader can do to a block");
    }

    // Those of one binding lie in one buffer.
    void counter(const SPIRVariable& variable, const SPIRType& type) {
        if (module_.stage != Stage::Compute)
            return refuse(variable, "is a counter, which only a compute shader can have");
        const std::uint32_t binding = get_decoration(variable.self, spv::DecorationBinding);
        if (std::exchange(lastCounters_, binding) != binding)
            module_.images.push_back({nameOf(variable), {}, {.kind = TextureKind::Buffer, .block = Block::Counters}});
        StorageImage& counters =
            *std::find_if(module_.images.rbegin(), module_.images.rend(),
                          [](const StorageImage& each) { return each.type.block == Block::Counters; });
        counters.variables.push_back(variable.self);
        const std::uint32_t end =
            get_decoration(variable.self, spv::DecorationOffset) + 4 * (type.array.empty() ? 1 : type.array[0]);
        counters.type.bytes = std::max(counters.type.bytes, end);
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
        case spv::StorageClassUniform: return block(variable, type);
        case spv::StorageClassAtomicCounter: return counter(variable, type);
        default: return refuse(variable, "is of a kind that no step can bind");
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

    static std::optional<TextureKind> kindOf(const SPIRType::ImageType& image) {
        if (image.dim == spv::Dim2D && !(image.arrayed && image.ms))
            return image.arrayed ? TextureKind::Array : TextureKind::Flat;
        if (image.dim == spv::DimCube && !image.arrayed) return TextureKind::Cube;
        return image.dim == spv::Dim3D ? std::optional(TextureKind::Volume) : std::nullopt;
    }

    [[nodiscard]] SamplerType typeOf(const SPIRType::ImageType& image) const {
        return {kindOf(image).value_or(TextureKind::Flat), scalarOf(get_type(image.type)).value_or(Scalar::Float),
                image.ms, image.depth};
    }

    void sampler(const SPIRVariable& variable, const SPIRType& type) {
        if (!kindOf(type.image))
            refuse(
                variable,
                "has a type that no target has; use sampler2D, sampler2DMS, sampler2DArray, samplerCube or sampler3D");
        if (!type.array.empty()) refuse(variable, "is an array of samplers; declare each one, or use a sampler2DArray");
        (used_.contains(variable.self) ? module_.samplers : module_.unusedSamplers)
            .push_back({get_name(variable.self), variable.self, typeOf(type.image)});
    }

    void image(const SPIRVariable& variable, const SPIRType& type) {
        if (module_.stage != Stage::Compute || !kindOf(type.image) || type.image.ms || !type.array.empty())
            return refuse(variable, "must be a single image2D, image2DArray, imageCube or image3D in a compute shader");
        const char* layout = format_to_glsl(type.image.format);
        module_.images.push_back({get_name(variable.self), {variable.self}, typeOf(type.image), layout ? layout : ""});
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
    spirv_cross::Compiler normalised_; // The code as it will run.
    std::unordered_set<spirv_cross::VariableID> used_;
    std::set<Id> written_;
    std::optional<std::uint32_t> lastCounters_; // Their binding.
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
        module.seesFootprints |= instruction.op == spv::OpImageGather || instruction.op == spv::OpImageDrefGather ||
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
