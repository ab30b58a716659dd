#include "import/glsl_globals.hpp"

#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

namespace lacquer::importing {
namespace {

using namespace glslang;

std::string typeName(const TType& type) {
    const TBasicType basic = type.getBasicType();
    if (type.isMatrix()) {
        const std::string square = "mat" + std::to_string(type.getMatrixCols());
        return type.getMatrixCols() == type.getMatrixRows() ? square
                                                            : square + "x" + std::to_string(type.getMatrixRows());
    }
    std::string scalar = TType::getBasicString(basic);
    if (!type.isVector()) return scalar;
    return (basic == EbtFloat ? "" : scalar.substr(0, 1)) + "vec" + std::to_string(type.getVectorSize());
}

/// A struct gives one global for each member.
void flatten(Global global, const TType& type, std::vector<Global>& globals) {
    constexpr std::size_t mostGlobals = 4096;
    if (type.isStruct()) {
        for (int index = 0; index < (type.isArray() ? type.getOuterArraySize() : 1) && globals.size() < mostGlobals;
             ++index)
            for (const TTypeLoc& member : *type.getStruct()) {
                Global part = global;
                if (type.isArray()) part.name += "[" + std::to_string(index) + "]";
                part.name.append(".").append(member.type->getFieldName());
                flatten(part, *member.type, globals);
            }
        return;
    }
    const TBasicType basic = type.getBasicType();
    if (basic == EbtSampler) global.role = type.getSampler().isImage() ? Global::Role::Image : Global::Role::Sampler;
    global.type = basic == EbtSampler ? type.getSampler().getString().c_str() : typeName(type);
    if (basic == EbtBool) global.scalar = Global::Scalar::Bool;
    if (basic == EbtInt || basic == EbtUint) global.scalar = Global::Scalar::Int;
    global.rows = type.isMatrix() ? type.getMatrixRows() : type.getVectorSize();
    global.columns = type.isMatrix() ? type.getMatrixCols() : 1;
    global.length = type.isArray() ? std::max(type.getOuterArraySize(), type.getImplicitArraySize()) : 0;
    globals.push_back(std::move(global));
}

double numberOf(const TConstUnion& constant) {
    if (constant.getType() == EbtBool) return constant.getBConst() ? 1 : 0;
    if (constant.getType() == EbtInt) return constant.getIConst();
    return constant.getType() == EbtUint ? constant.getUConst() : constant.getDConst();
}

class Collector : public TIntermTraverser {
public:
    std::vector<Global> globals;

    // The list of declarations comes after all the code.
    bool visitAggregate(TVisit /*when*/, TIntermAggregate* node) override {
        if (node->getOp() != EOpLinkerObjects) return true;
        for (TIntermNode* child : node->getSequence())
            if (const TIntermSymbol* symbol = child->getAsSymbolNode()) declare(*symbol);
        return false;
    }

    void visitSymbol(TIntermSymbol* symbol) override { used_.insert(symbol->getId()); }

private:
    void declare(const TIntermSymbol& symbol) {
        const TQualifier& qualifier = symbol.getQualifier();
        Global global{.name = symbol.getName().c_str(), .used = used_.contains(symbol.getId())};
        if (global.name.starts_with("gl_") || symbol.getBasicType() == EbtBlock) return;
        if (qualifier.storage == EvqVaryingIn)
            global.role = Global::Role::Input;
        else if (qualifier.storage == EvqVaryingOut)
            global.role = Global::Role::Output;
        else if (qualifier.storage != EvqUniform)
            return;
        if (qualifier.hasLocation()) global.slot = static_cast<int>(qualifier.layoutLocation);
        if (qualifier.hasBinding()) global.slot = static_cast<int>(qualifier.layoutBinding);
        const TConstUnionArray& constants = symbol.getConstArray();
        if (symbol.getType().isStruct() && !constants.empty()) return; // It keeps its initialiser.
        for (int index = 0; index < constants.size(); ++index)
            global.initial.push_back(numberOf(constants[static_cast<std::size_t>(index)]));
        flatten(std::move(global), symbol.getType(), globals);
    }

    std::set<long long> used_;
};

} // namespace

std::vector<Global> globalsOf(const std::string& shader, Stage stage) {
    [[maybe_unused]] static const bool started = InitializeProcess();
    TShader unit(stage == Stage::Vertex ? EShLangVertex : stage == Stage::Fragment ? EShLangFragment : EShLangCompute);
    const char* text = shader.c_str();
    unit.setStrings(&text, 1);
    unit.setPreamble("#extension GL_GOOGLE_cpp_style_line_directive : enable\n");
    constexpr int version = 450;
    if (!unit.parse(GetDefaultResources(), version, ECompatibilityProfile, true, false, EShMsgDefault)) return {};
    Collector collector;
    if (TIntermNode* root = unit.getIntermediate()->getTreeRoot()) root->traverse(&collector);
    return std::move(collector.globals);
}

} // namespace lacquer::importing
