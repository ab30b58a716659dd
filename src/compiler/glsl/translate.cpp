// From SPIR-V to GLSL with blanks. This is the one file that leans on SPIRV-Cross's protected hooks, which drift
// between its versions.

#include "glsl/translate.hpp"

#include "glsl/front_end.hpp"
#include "shader/program.hpp"

#include <lacquer/detail/text.hpp>

#include <spirv_cross/spirv_glsl.hpp>

namespace lacquer::shader {
namespace {

using spirv_cross::Bitset, spirv_cross::SPIRExpression, spirv_cross::SPIRFunction;

// SPIRV-Cross takes only names and numbers that GLSL would, so these stand for blanks until it is done.
constexpr const char* blankPrefix = "lqBlank";
constexpr std::uint32_t firstSamplerSlot = 700'000;
constexpr std::uint32_t firstImageSlot = 800'000;

class UnitCompiler final : spirv_cross::CompilerGLSL {
public:
    UnitCompiler(const Module& module, Dialect dialect) : CompilerGLSL(module.spirv), module_(module) {
        options.version = static_cast<std::uint32_t>(dialect.version);
        options.es = dialect.es;
        options.enable_420pack_extension = false;
        options.force_zero_initialized_variables = true;
        options.fragment.default_float_precision = Options::Highp;
        backend.discard_literal = "@discard";
    }

    Translation run() {
        rename();
        numberBindings();
        set_enabled_interface_variables(get_active_interface_variables());
        std::string code = replaceAll(compile(), blankPrefix, "@");
        const auto blankSlots = [&](std::uint32_t first, std::size_t count, const std::string& blank) {
            for (std::size_t at = 0; at < count; ++at)
                code = replaceAll(code, "binding = " + std::to_string(first + at),
                                  "binding = " + blank + std::to_string(at));
        };
        blankSlots(firstSamplerSlot, module_.samplers.size(), "@slot");
        blankSlots(firstImageSlot, module_.images.size(), "@imageSlot");
        for (const Id parameter : samplerParameters_) {
            const std::string name = "@" + std::to_string(parameter);
            const std::size_t declared = std::min(code.find(name + ","), code.find(name + ")"));
            code.insert(declared + name.size(), "@with(vec4 " + usedBy(parameter) + ")");
        }
        return {std::move(code), {forced_extensions.begin(), forced_extensions.end()}};
    }

private:
    void rename() {
        for (Id id = 1; id < ir.ids.size(); ++id) {
            set_name(id, blankPrefix + std::to_string(id));
            if (const auto* type = maybe_get<spirv_cross::SPIRType>(id); type && type->self == id)
                for (std::uint32_t member = 0; member < type->member_types.size(); ++member)
                    set_member_name(id, member, "m" + std::to_string(member));
            auto* variable = maybe_get<spirv_cross::SPIRVariable>(id);
            if (variable && !is_builtin_variable(*variable) &&
                (variable->storage == spv::StorageClassInput || variable->storage == spv::StorageClassOutput))
                variable->remapped_variable = true; // Which leaves it undeclared.
        }
    }

    void numberBindings() {
        for (std::uint32_t at = 0; at < module_.samplers.size(); ++at) {
            const Sampler& sampler = module_.samplers[at];
            if (sampler.type.block == Block::None) samplers_[sampler.id] = std::to_string(at);
            if (sampler.type.block == Block::Storage)
                set_decoration(sampler.id, spv::DecorationBinding, firstSamplerSlot + at);
            if (sampler.type.block != Block::Uniform) continue;
            // OpenGL 3.3 binds it by its name.
            unset_decoration(sampler.id, spv::DecorationBinding);
            set_name(get_type_from_variable(sampler.id).self, blankPrefix + ("block" + std::to_string(at)));
        }
        for (std::uint32_t at = 0; at < module_.images.size(); ++at)
            for (const Id variable : module_.images[at].variables) {
                images_[variable] = std::to_string(at);
                set_decoration(variable, spv::DecorationBinding, firstImageSlot + at);
            }
    }

    Id variableOf(Id value) {
        const spirv_cross::SPIRVariable* variable = maybe_get_backing_variable(value);
        return variable ? Id{variable->self} : 0;
    }

    bool isSampler(Id value) { return expression_type(value).basetype == spirv_cross::SPIRType::SampledImage; }

    // Only flat textures and arrays can be partly used.
    bool mayBePartial(Id value) { return expression_type(value).image.dim == spv::Dim2D; }

    [[nodiscard]] std::string usedBy(Id variable) const {
        if (const auto found = samplers_.find(variable); found != samplers_.end()) return "@used" + found->second;
        if (const auto found = images_.find(variable); found != images_.end()) return "@imageUsed" + found->second;
        return samplerParameters_.contains(variable) ? "@usedBy" + std::to_string(variable) : "";
    }

    void emit_header() override {}

    // Without its initialiser or location: ES forbids the one, and units would clash over the other.
    void emit_uniform(const spirv_cross::SPIRVariable& variable) override {
        const spirv_cross::SPIRType& type = get_variable_data_type(variable);
        if (variable.storage == spv::StorageClassAtomicCounter) // SPIRV-Cross would make it a plain uint.
            return statement("layout(binding = ", get_decoration(variable.self, spv::DecorationBinding),
                             ", offset = ", get_decoration(variable.self, spv::DecorationOffset),
                             ") uniform atomic_uint ", to_name(variable.self, true),
                             type.array.empty() ? "" : "[" + to_array_size(type, 0) + "]", ";");
        if (images_.contains(variable.self) || type.basetype == spirv_cross::SPIRType::Image)
            return CompilerGLSL::emit_uniform(variable);
        if (type.basetype != spirv_cross::SPIRType::SampledImage)
            statement("@declare", Id{variable.self}, "(", variable_decl(type, to_name(variable.self, true)), ")");
    }

    void emit_function_prototype(SPIRFunction& function, const Bitset& flags) override {
        for (const SPIRFunction::Parameter& parameter : function.arguments)
            if (get_type(parameter.type).basetype == spirv_cross::SPIRType::SampledImage)
                samplerParameters_.insert(parameter.id);
        if (function.self != ir.default_entry_point) return CompilerGLSL::emit_function_prototype(function, flags);
        local_variable_names = resource_names;
        processing_entry_point = true;
        statement("void @main()");
    }

    std::string to_func_call_arg(const SPIRFunction::Parameter& parameter, std::uint32_t id) override {
        const std::string argument = CompilerGLSL::to_func_call_arg(parameter, id);
        return isSampler(id) ? argument + "@with(" + usedBy(variableOf(id)) + ")" : argument;
    }

    [[nodiscard]] std::string to_name(std::uint32_t id, bool allowAlias) const override {
        const auto found = samplers_.find(id);
        return found != samplers_.end() ? "@sampler" + found->second : CompilerGLSL::to_name(id, allowAlias);
    }

    std::string builtin_to_glsl(spv::BuiltIn builtin, spv::StorageClass storage) override {
        if (builtin == spv::BuiltInFragCoord) return "@fragCoord";
        if (builtin == spv::BuiltInPosition) return "@position";
        if (builtin == spv::BuiltInPointSize) return "@pointSize";
        return CompilerGLSL::builtin_to_glsl(builtin, storage);
    }

    std::string to_texture_op(const spirv_cross::Instruction& instruction, bool sparse, bool* forward,
                              spirv_cross::SmallVector<std::uint32_t>& inherited) override {
        const std::string tap = CompilerGLSL::to_texture_op(instruction, sparse, forward, inherited);
        const auto sampler = samplers_.find(variableOf(stream(instruction)[2]));
        return sampler == samplers_.end() ? tap : "@own" + sampler->second + "(" + tap + ")";
    }

    std::string to_function_args(const TextureFunctionArguments& given, bool* forward) override {
        if (given.base.is_fetch || !mayBePartial(given.base.img)) return CompilerGLSL::to_function_args(given, forward);
        // `textureGatherOffsets` has four, and never reads a texture that is partly used.
        const bool hasOffset = given.offset != 0 && expression_type(given.offset).array.empty();
        const std::string place = std::string(given.base.is_proj ? "@atProj(" : "@at(") +
                                  usedBy(variableOf(given.base.img)) + ", " + to_enclosed_expression(given.coord) +
                                  (hasOffset ? ", " + to_expression(given.offset) : "") + ")";
        TextureFunctionArguments moved = given;
        moved.coord = ir.increase_bound_by(1);
        set<SPIRExpression>(moved.coord, place, expression_type_id(given.coord), should_forward(given.coord));
        suppressed_usage_tracking.insert(moved.coord);
        return CompilerGLSL::to_function_args(moved, forward);
    }

    void emit_instruction(const spirv_cross::Instruction& instruction) override {
        const std::uint32_t* words = stream(instruction);
        const auto op = static_cast<spv::Op>(instruction.op);
        if ((op != spv::OpImageQuerySizeLod && op != spv::OpImageQuerySize) || !mayBePartial(words[2]))
            return CompilerGLSL::emit_instruction(instruction);
        const bool hasLevel = op == spv::OpImageQuerySizeLod;
        const Id variable = variableOf(words[2]);
        std::string query = (expression_type(words[2]).image.sampled == 2 ? "imageSize(" : "textureSize(") +
                            to_expression(words[2]) +
                            (hasLevel ? ", " + bitcast_expression(spirv_cross::SPIRType::Int, words[3]) : "") + ")";
        query = "@extent(" + usedBy(variable) + ", " + query + ")";
        if (const auto sampler = samplers_.find(variable); sampler != samplers_.end() && hasLevel)
            query = (isZero(words[3]) ? "@size" : "@ownSize") + sampler->second + "(" + query + ")";
        emit_op(words[0], words[1], query, !hasLevel || isZero(words[3]), true);
    }

    bool isZero(Id id) {
        const auto* constant = maybe_get<spirv_cross::SPIRConstant>(id);
        return constant && constant->scalar() == 0;
    }

    const Module& module_;
    std::map<Id, std::string> samplers_; // Their numbers.
    std::map<Id, std::string> images_;
    std::set<Id> samplerParameters_;
};

} // namespace

Translation translate(const Module& module, Dialect dialect) {
    try {
        return UnitCompiler(module, dialect).run();
    } catch (const spirv_cross::CompilerError& error) {
        throw Error(Error::Cause::InvalidFile,
                    "the shader cannot be translated for this device: " + std::string(error.what()), {module.file});
    }
}

// SPIRV-Cross writes later functions into an earlier version without a word, which only parsing shows.
model::Support findSupport(const Module& module, Dialect dialect, const Translator& translator) {
    try {
        Translation whole = standalone(module, dialect, translator);
        return {std::move(whole.extensions), firstError(whole.code, module.stage)};
    } catch (const Error& error) {
        return {.problem = error.diagnostics().front().message};
    }
}

} // namespace lacquer::shader
