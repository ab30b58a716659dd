#pragma once

#include "base/disk_cache.hpp"
#include "gl/state.hpp"
#include "shader/program.hpp"

#include <unordered_map>

namespace lacquer::gl {

/// A linked program, which remembers its uniforms and uploads only those that change.
class Program {
public:
    Program(const Api& gl, Object object, const std::vector<shader::UniformDecl>& uniforms);

    [[nodiscard]] GLuint id() const { return object_.id(); }

    // The program must be in use for these. Numbers that are not given are 0.
    void set(shader::PassUniform which, std::span<const double> numbers) {
        set(passUniforms_[static_cast<std::size_t>(which)], numbers);
    }
    /// Asks `numbers` for each UnitUniform that the driver found a use for.
    template <class Numbers>
    void setUnitUniforms(const Numbers& numbers) {
        for (auto& [source, uniform] : unitUniforms_) set(uniform, numbers(source));
    }
    /// The same for each UsedUniform.
    template <class Numbers>
    void setUsedUniforms(const Numbers& numbers) {
        for (auto& [source, uniform] : usedUniforms_) set(uniform, numbers(source));
    }

private:
    struct Uniform {
        GLint location = -1;
        shader::Shape shape;
        std::vector<std::uint32_t> held; // Floats or integers. GL starts them at 0.
    };

    void set(Uniform& uniform, std::span<const double> numbers);

    const Api& gl_;
    Object object_;
    std::array<Uniform, 4> passUniforms_;
    std::vector<std::pair<shader::UnitUniform, Uniform>> unitUniforms_;
    std::vector<std::pair<shader::UsedUniform, Uniform>> usedUniforms_;
};

/// Programs by what decides their text. One that no plan uses is kept a while, so that going back compiles nothing.
class Programs {
public:
    Programs(Api& gl, State& state, DiskCache cache, shader::Translator translator)
        : gl_(gl), state_(state), cache_(std::move(cache)), translator_(std::move(translator)) {}

    /// Has the driver start on the program, unless it is at hand. `get` reports any fault.
    void begin(const shader::ProgramSpec& spec);
    /// It has been begun, and `get` would have to wait.
    [[nodiscard]] bool isCompiling(const shader::ProgramSpec& spec) const;
    /// Throws Error, with the driver's log.
    [[nodiscard]] std::shared_ptr<Program> get(const shader::ProgramSpec& spec, const std::string& label,
                                               const Location& where);
    void addTo(Stats& stats) const;

private:
    struct Entry {
        std::shared_ptr<Program> program;
        std::uint64_t used = 0;
    };

    struct Begun {
        Object object;
        shader::ProgramText text;
        std::vector<GLuint> shaders{}; ///< None if it came from the disk cache.
    };

    [[nodiscard]] std::string identityOf(const shader::ProgramText& text) const;
    [[nodiscard]] Begun start(const shader::ProgramSpec& spec);
    [[nodiscard]] std::string problemOf(const Begun& begun) const;
    [[nodiscard]] bool loadBinary(const std::string& identity, GLuint program) const;
    void saveBinary(const std::string& identity, GLuint program) const;
    void trim();

    Api& gl_;
    State& state_;
    DiskCache cache_;
    shader::Translator translator_;
    std::unordered_map<std::string, Entry> entries_;
    std::unordered_map<std::string, Begun> begun_;
    std::uint64_t requests_ = 0;
    std::size_t compiled_ = 0;
    std::size_t loaded_ = 0;
};

} // namespace lacquer::gl
