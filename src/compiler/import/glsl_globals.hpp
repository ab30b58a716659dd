#pragma once

// What a foreign shader declares, once its macros are expanded.

#include "glsl/preprocessor.hpp"
#include "import/glsl_text.hpp"

namespace lacquer::importing {

/// A uniform, input or output of a shader.
struct Global {
    enum class Role : std::uint8_t { Uniform, Sampler, Image, Input, Output };
    enum class Scalar : std::uint8_t { Float, Int, Bool };

    std::string name{}; ///< A struct's member is `light.color`.
    Role role = Role::Uniform;
    std::string type{}; ///< In GLSL, less any array size.
    Scalar scalar = Scalar::Float;
    int rows = 1; ///< A vector's size.
    int columns = 1;
    int length = 0;    ///< Of an array; otherwise 0.
    int slot = -1;     ///< Its `binding` or `location`, if it states one.
    bool used = false; ///< Read by `main`, or by what that calls.
    std::vector<double> initial{};
};

/// In the order of their declarations. Empty if the shader does not compile: checking the result says why.
[[nodiscard]] std::vector<Global> globalsOf(const std::string& glsl, Stage stage);

/// `file` must outlive the result. Nothing after an error: checking the shader says why.
[[nodiscard]] std::optional<shader::Preprocessed> preprocessed(const format::SourceFile& file,
                                                               format::Sources& sources);

} // namespace lacquer::importing
