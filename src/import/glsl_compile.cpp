#include "import/glsl_compile.hpp"

// Since version 14, glslang installs few headers but these.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace lacquer::importing {

std::optional<CompiledGlsl> compileGlsl(const std::string& shader, Stage stage) {
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
    constexpr int version = 450;
    const EShLanguage language = stage == Stage::Vertex     ? EShLangVertex
                                 : stage == Stage::Fragment ? EShLangFragment
                                                            : EShLangCompute;
    const char* text = shader.c_str();
    glslang::TShader parsed(language);
    glslang::TShader expanded(language);
    for (glslang::TShader* each : {&parsed, &expanded}) {
        each->setStrings(&text, 1);
        each->setPreamble("#extension GL_GOOGLE_cpp_style_line_directive : enable\n");
    }
    CompiledGlsl result;
    glslang::TShader::ForbidIncluder noIncludes;
    if (!expanded.preprocess(GetDefaultResources(), version, ECompatibilityProfile, true, false, EShMsgDefault,
                             &result.preprocessed, noIncludes) ||
        !parsed.parse(GetDefaultResources(), version, ECompatibilityProfile, true, false, EShMsgDefault))
        return std::nullopt;
    glslang::TProgram program;
    program.addShader(&parsed);
    if (!program.link(EShMsgDefault)) return std::nullopt;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(*program.getIntermediate(language), result.spirv, &logger);
    result.spirv[1] = 0x00010000; // The version, which is left 0 without a target.
    return result;
}

} // namespace lacquer::importing
