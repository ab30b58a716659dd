#include "import/retroarch/unknown_names.hpp"

#include "import/glsl_globals.hpp"

namespace lacquer::importing::retroarch {

void refuseUses(const UnknownNames& unknown, const std::string& added, Stage stage, const Bundle& bundle) {
    if (unknown.empty() || !bundle.runsInPlace()) return;
    const format::SourceFile file = bundle.sources().read(added, limits::textFileBytes).value();
    const std::optional<shader::Preprocessed> text = preprocessed(file, bundle.sources());
    const auto isUnknown = [&](const shader::Token& token) { return unknown.contains(token.text); };
    if (!text || std::ranges::none_of(text->tokens, isUnknown)) return;
    const std::shared_ptr<const shader::Module> module = shader::compile(file, stage, "", bundle.sources()).module;
    if (!module) return; // Checking the step says why.

    Diagnostics errors;
    for (const auto& [name, message] : unknown) {
        if (indexOf(module->samplers, name) < 0 && indexOf(module->uniforms, name) < 0) continue;
        const auto first = std::ranges::find(text->tokens, name, &shader::Token::text);
        if (first != text->tokens.end()) errors.push_back({first->where(), message});
    }
    if (!errors.empty()) throw Error(std::move(errors));
}

} // namespace lacquer::importing::retroarch
