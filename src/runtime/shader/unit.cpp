// The one file that leans on SPIRV-Cross's protected hooks, which drift between its versions.

#include "shader/unit.hpp"

#include "shader/numbers.hpp"

#include <spirv_cross/spirv_glsl.hpp>

#include <ranges>

namespace lacquer::shader {
namespace {

using spirv_cross::Bitset, spirv_cross::CompilerError, spirv_cross::CompilerGLSL, spirv_cross::SPIRConstant,
    spirv_cross::SPIRFunction, spirv_cross::SPIRType, spirv_cross::SPIRVariable;

class UnitCompiler final : CompilerGLSL {
public:
    UnitCompiler(const Module& module, const UnitOptions& unit)
        : CompilerGLSL(module.spirv), module_(module), unit_(unit) {}

    UnitText run() {
        options.version = static_cast<std::uint32_t>(unit_.dialect.version);
        options.es = unit_.dialect.es;
        options.enable_420pack_extension = false;
        options.force_zero_initialized_variables = true;
        options.fragment.default_float_precision = Options::Highp;
        if (unit_.discardToFlag) backend.discard_literal = unit_.prefix + "discarded = true; return";
        rename();
        for (std::size_t at = 0; at < module_.samplers.size(); ++at) {
            samplers_[module_.samplers[at].id] = &unit_.samplers[at];
        }
        for (std::uint32_t at = 0; at < module_.images.size(); ++at)
            set_decoration(module_.images[at].id, spv::DecorationBinding, at);
        set_enabled_interface_variables(get_active_interface_variables());
        std::string code = compile();
        return {std::move(code), {forced_extensions.begin(), forced_extensions.end()}};
    }

private:
    void rename() {
        for (Id id = 1; id < ir.ids.size(); ++id) {
            set_name(id, unit_.prefix + std::to_string(id));
            if (const auto* type = maybe_get<SPIRType>(id); type && type->self == id)
                for (std::uint32_t member = 0; member < type->member_types.size(); ++member)
                    set_member_name(id, member, "m" + std::to_string(member));
            auto* variable = maybe_get<SPIRVariable>(id);
            if (variable && !is_builtin_variable(*variable) &&
                (variable->storage == spv::StorageClassInput || variable->storage == spv::StorageClassOutput))
                variable->remapped_variable = true; // Which leaves it undeclared.
        }
    }

    const SamplerBinding* bindingOf(Id value) {
        const SPIRVariable* variable = maybe_get_backing_variable(value);
        const auto found = variable ? samplers_.find(variable->self) : samplers_.end();
        return found == samplers_.end() ? nullptr : found->second;
    }

    void emit_header() override {}

    void emit_uniform(const SPIRVariable& variable) override {
        const SPIRType& type = get_variable_data_type(variable);
        if (type.basetype == SPIRType::Image) return CompilerGLSL::emit_uniform(variable);
        const auto constant = std::ranges::find(module_.constants, Id{variable.self}, &Uniform::id);
        // It is not `const`, as an index that is out of range would then be an error, even in a branch that is dead.
        if (constant != module_.constants.end())
            return statement(variable_decl(type, to_name(variable.self, true)), " = ",
                             literal(constant->initial, constant->shape), ";");
        // Without its initialiser or location: ES forbids the one, and units would clash over the other.
        if (type.basetype != SPIRType::SampledImage && !unit_.declared.contains(variable.self))
            statement("uniform ", variable_decl(type, to_name(variable.self, true)), ";");
    }

    void emit_function_prototype(SPIRFunction& function, const Bitset& flags) override {
        if (function.self != ir.default_entry_point) return CompilerGLSL::emit_function_prototype(function, flags);
        local_variable_names = resource_names;
        processing_entry_point = true;
        statement("void ", unit_.prefix, "main()");
    }

    [[nodiscard]] std::string to_name(std::uint32_t id, bool allowAlias) const override {
        const auto found = samplers_.find(id);
        return found != samplers_.end() && !found->second->texture.empty() ? found->second->texture
                                                                           : CompilerGLSL::to_name(id, allowAlias);
    }

    std::string builtin_to_glsl(spv::BuiltIn builtin, spv::StorageClass storage) override {
        if (builtin == spv::BuiltInFragCoord) return unit_.prefix + "fragCoord";
        if (builtin == spv::BuiltInPosition) return unit_.prefix + "position";
        if (builtin == spv::BuiltInPointSize) return unit_.prefix + "pointSize";
        return CompilerGLSL::builtin_to_glsl(builtin, storage);
    }

    void emit_instruction(const spirv_cross::Instruction& instruction) override {
        const std::uint32_t* words = stream(instruction);
        const auto op = static_cast<spv::Op>(instruction.op);
        const bool reads =
            op == spv::OpImageSampleImplicitLod || op == spv::OpImageSampleExplicitLod || op == spv::OpImageFetch;
        const SamplerBinding* binding = reads || op == spv::OpImageQuerySizeLod ? bindingOf(words[2]) : nullptr;
        const std::string* replacement = nullptr;
        if (binding && reads)
            replacement = &binding->value;
        else if (binding && (!binding->value.empty() || isZero(words[3])))
            replacement = &binding->size;
        if (replacement && !replacement->empty())
            emit_op(words[0], words[1], *replacement, true, true);
        else
            CompilerGLSL::emit_instruction(instruction);
    }

    bool isZero(Id id) {
        const auto* constant = maybe_get<SPIRConstant>(id);
        return constant && constant->scalar() == 0;
    }

    const Module& module_;
    const UnitOptions& unit_;
    std::map<Id, const SamplerBinding*> samplers_;
};

UnitText unitOfBody(const Module& module, const UnitOptions& unit) {
    std::string text;
    for (const Uniform& uniform : module.uniforms)
        if (!unit.declared.contains(uniform.id))
            text += "uniform " + uniform.shape.name() + " @" + std::to_string(uniform.id) + ";\n";
    for (std::size_t at = 0; at < unit.samplers.size(); ++at) {
        const SamplerBinding& binding = unit.samplers[at];
        const std::string number = std::to_string(at);
        text += "#define @sampler" + number + " " + binding.texture + "\n";
        text += "#define @own" + number + "(tap) " + (binding.value.empty() ? "tap" : binding.value) + "\n";
    }
    if (module.discards)
        text += unit.discardToFlag ? "#define @discard @discarded = true; return\n" : "#define @discard discard\n";
    text += "void @main() {\n" + module.body + "}\n";

    UnitText result;
    for (const auto part : std::views::split(text, '@')) {
        if (part.begin() != text.begin()) result.code += unit.prefix;
        result.code.append(part.begin(), part.end());
    }
    return result;
}

} // namespace

UnitText emitUnit(const Module& module, const UnitOptions& options) {
    if (!module.body.empty()) return unitOfBody(module, options);
    try {
        return UnitCompiler(module, options).run();
    } catch (const CompilerError& error) {
        throw Error(Error::Cause::InvalidFile,
                    "the shader cannot be translated for this device: " + std::string(error.what()), {module.file});
    }
}

} // namespace lacquer::shader
