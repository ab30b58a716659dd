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
    /// False if the driver found no use for it.
    [[nodiscard]] bool uses(std::size_t uniform) const { return uniforms_[uniform].location >= 0; }
    /// The program must be in use. `uniform` counts in the order of its ProgramText.
    void set(std::size_t uniform, std::span<const double> numbers);

private:
    struct Uniform {
        GLint location;
        shader::Shape shape;
        std::vector<std::uint32_t> held; // Floats or integers. GL starts them at 0.
    };

    const Api& gl_;
    Object object_;
    std::vector<Uniform> uniforms_;
};

/// Programs by what decides their text. One that no plan uses is kept a while, so that going back compiles nothing.
class Programs {
public:
    Programs(Api& gl, State& state, DiskCache cache) : gl_(gl), state_(state), cache_(std::move(cache)) {}

    /// Throws Error, with the driver's log.
    [[nodiscard]] std::shared_ptr<Program> get(const shader::ProgramSpec& spec, const std::string& label,
                                               const Location& where);
    void addTo(Stats& stats) const;

private:
    struct Entry {
        std::shared_ptr<Program> program;
        std::uint64_t used = 0;
    };

    [[nodiscard]] std::string link(const shader::ProgramText& text, GLuint program) const;
    [[nodiscard]] bool loadBinary(const std::string& identity, GLuint program) const;
    void saveBinary(const std::string& identity, GLuint program) const;
    void trim();

    Api& gl_;
    State& state_;
    DiskCache cache_;
    std::unordered_map<std::string, Entry> entries_;
    std::uint64_t requests_ = 0;
    std::size_t compiled_ = 0;
    std::size_t loaded_ = 0;
};

} // namespace lacquer::gl
