#include "import/glsl_globals.hpp"

#include <spirv_cross/spirv_glsl.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace lacquer::importing {
namespace {

using spirv_cross::SPIRConstant;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

/// The number as its author would have written it: 0.2, not 0.20000000298.
double shortestDecimal(float number) {
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    return parseNumber({digits.data(), end}).value_or(std::copysign(std::numeric_limits<float>::max(), number));
}

class GlobalsReader : spirv_cross::CompilerGLSL {
public:
    explicit GlobalsReader(const shader::Parsed& parsed) : CompilerGLSL(parsed.spirv) {
        for (const std::string& name : parsed.outerNames) ranks_.emplace(name, ranks_.size());
    }

    std::vector<Global> read() && {
        ir.for_each_typed_id<spirv_cross::SPIRBlock>([&](std::uint32_t, const spirv_cross::SPIRBlock& block) {
            for (const spirv_cross::Instruction& instruction : block.ops) noteUses(instruction);
        });
        // SPIR-V has variables in the order of their first use.
        std::vector<const SPIRVariable*> variables;
        ir.for_each_typed_id<SPIRVariable>(
            [&](std::uint32_t, const SPIRVariable& each) { variables.push_back(&each); });
        std::ranges::stable_sort(variables, {}, [&](const SPIRVariable* each) { return ranks_[get_name(each->self)]; });
        for (const SPIRVariable* variable : variables) declare(*variable);
        return std::move(globals_);
    }

private:
    /// Notes the operands that may be variables. Those before them are a result and its type, or a literal.
    void noteUses(const spirv_cross::Instruction& instruction) {
        const std::span operands(stream(instruction), instruction.length);
        switch (instruction.op) {
        case spv::OpLoad:
        case spv::OpAccessChain:
        case spv::OpImageTexelPointer: used_.insert(operands[2]); break;
        case spv::OpFunctionCall: used_.insert(operands.begin() + 3, operands.end()); break;
        case spv::OpExtInst: used_.insert(operands.begin() + 4, operands.end()); break;
        default: break;
        }
    }

    void declare(const SPIRVariable& variable) {
        const SPIRType& type = get_variable_data_type(variable);
        Global global{.name = get_name(variable.self), .used = used_.contains(variable.self)};
        if (global.name.starts_with("gl_") || has_decoration(type.self, spv::DecorationBlock)) return;
        if (variable.storage == spv::StorageClassInput)
            global.role = Global::Role::Input;
        else if (variable.storage == spv::StorageClassOutput)
            global.role = Global::Role::Output;
        else if (variable.storage != spv::StorageClassUniformConstant)
            return;
        for (const spv::Decoration key : {spv::DecorationLocation, spv::DecorationBinding})
            if (has_decoration(variable.self, key)) global.slot = static_cast<int>(get_decoration(variable.self, key));
        if (const SPIRConstant* initial =
                variable.initializer != 0 ? maybe_get<SPIRConstant>(variable.initializer) : nullptr) {
            if (type.basetype == SPIRType::Struct) return; // It keeps its initialiser.
            addNumbers(*initial, type, global.initial);
        }
        add(std::move(global), type);
    }

    /// A struct gives one global for each member.
    void add(Global global, const SPIRType& type) {
        constexpr std::size_t mostGlobals = 4096;
        const bool array = !type.array.empty();
        if (type.basetype == SPIRType::Struct) {
            const std::size_t parts = array ? type.array.back() : type.member_types.size();
            for (std::uint32_t index = 0; index < parts && globals_.size() < mostGlobals; ++index) {
                Global part = global;
                part.name += array ? "[" + std::to_string(index) + "]" : "." + get_member_name(type.self, index);
                add(std::move(part), get_type(array ? type.parent_type : type.member_types[index]));
            }
            return;
        }
        if (type.basetype == SPIRType::SampledImage) global.role = Global::Role::Sampler;
        if (type.basetype == SPIRType::Image) global.role = Global::Role::Image;
        if (type.basetype == SPIRType::Boolean) global.scalar = Global::Scalar::Bool;
        if (type.basetype == SPIRType::Int || type.basetype == SPIRType::UInt) global.scalar = Global::Scalar::Int;
        global.type = type_to_glsl(type);
        global.rows = static_cast<int>(type.vecsize);
        global.columns = static_cast<int>(type.columns);
        global.length = array ? static_cast<int>(type.array.back()) : 0;
        globals_.push_back(std::move(global));
    }

    void addNumbers(const SPIRConstant& constant, const SPIRType& type, std::vector<double>& numbers) {
        for (const auto part : constant.subconstants) addNumbers(get_constant(part), type, numbers);
        if (!constant.subconstants.empty()) return;
        for (std::uint32_t column = 0; column < constant.columns(); ++column)
            for (std::uint32_t row = 0; row < constant.vector_size(); ++row) {
                if (type.basetype == SPIRType::Float)
                    numbers.push_back(shortestDecimal(constant.scalar_f32(column, row)));
                else if (type.basetype == SPIRType::Int)
                    numbers.push_back(constant.scalar_i32(column, row));
                else
                    numbers.push_back(constant.scalar(column, row));
            }
    }

    std::map<std::string, std::size_t> ranks_; ///< By the order of declarations.
    std::set<std::uint32_t> used_;
    std::vector<Global> globals_;
};

} // namespace

std::vector<Global> globalsOf(const std::string& glsl, Stage stage) {
    const std::optional<shader::Parsed> parsed = shader::parse(glsl, stage);
    try {
        return parsed ? GlobalsReader(*parsed).read() : std::vector<Global>{};
    } catch (const spirv_cross::CompilerError&) {
        return {};
    }
}

std::optional<shader::Preprocessed> preprocessed(const format::SourceFile& file, format::Sources& sources) {
    std::set<std::string> paths;
    std::string read;
    try {
        return shader::preprocess(file, {sources, "", {}, shader::glslangDefines, paths, read});
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace lacquer::importing
