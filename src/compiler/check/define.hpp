#pragma once

// From a compositor's description to its definition.

#include "model/expression_parser.hpp"
#include "model/library.hpp"

namespace lacquer::check {

using namespace model;

struct ShaderFile {
    Text path;
    shader::Stage stage;
};

/// A library that can also load shaders.
class ShaderLibrary : public Library {
public:
    /// Loads these on all the cores, so that `module` has them at hand. It reports nothing.
    virtual void loadAhead(std::span<const ShaderFile> files, const std::string& macros) = 0;
    /// Null after an error.
    [[nodiscard]] virtual std::shared_ptr<const shader::Module>
    module(const Text& path, shader::Stage stage, const std::string& macros, Diagnostics& diagnostics) = 0;
};

/// Resolves names, compiles expressions and loads shaders. With errors, the result is good only for more checking.
[[nodiscard]] std::shared_ptr<Definition> define(CompositorDesc desc, ShaderLibrary& library, Diagnostics& diagnostics);

/// Builds and checks the steps of a technique whose targets are built.
void defineSteps(Definition& definition, Technique& technique, const std::vector<StepDesc>& steps,
                 const Symbols& symbols, ShaderLibrary& library, Diagnostics& diagnostics);

/// Loads the step's shaders with these macros, and finds a value for all that they use. Null after an error.
[[nodiscard]] std::shared_ptr<const Binding> bindStep(const Definition& definition, const Step& step,
                                                      const std::string& macros, ShaderLibrary& library,
                                                      Diagnostics& diagnostics);

/// Notes that the compositor, or one that it uses, has this target.
void addShared(Definition& definition, const SharedTarget& target);

/// Sets `historyIsRead` in the targets, and gives the steps whose results something may read.
std::set<const Step*> traceLiveness(Technique& technique, bool hasConstants);

/// Traces liveness, and warns of what has no effect. `shaderText` is all the GLSL that its constant
/// params may reach.
void lint(Definition& definition, const std::string& shaderText, Diagnostics& diagnostics);

} // namespace lacquer::check
