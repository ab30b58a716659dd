#include "gl/programs.hpp"

#include "base/archive.hpp"

#include <lacquer/detail/text.hpp>

#include <bit>
#include <cmath>
#include <cstring>

namespace lacquer::gl {
namespace {

using shader::Scalar;

constexpr std::size_t mostIdlePrograms = 256;

// A whole number may arrive a hair short, as 0.3 * 10 does.
std::uint32_t bitsOf(double number, Scalar scalar) {
    if (scalar == Scalar::Float) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    if (scalar == Scalar::Bool || std::isnan(number)) return number != 0 ? 1 : 0;
    const double whole = std::trunc(number + std::copysign(1e-9, number));
    if (scalar == Scalar::Uint) return static_cast<std::uint32_t>(std::clamp(whole, 0.0, 4294967295.0));
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(std::clamp(whole, -2147483648.0, 2147483647.0)));
}

std::string logOf(GLuint id, PFNGLGETSHADERINFOLOGPROC read) {
    std::string log(4096, '\0');
    GLsizei length = 0;
    read(id, static_cast<GLsizei>(log.size()), &length, log.data());
    log.resize(static_cast<std::size_t>(length));
    std::ranges::replace(log, '\n', ' ');
    return log.empty() ? "it gave no reason" : log;
}

} // namespace

Program::Program(const Api& gl, Object object, const std::vector<shader::UniformDecl>& uniforms)
    : gl_(gl), object_(std::move(object)) {
    for (const auto& [name, shape, source] : uniforms) {
        Uniform uniform{gl.GetUniformLocation(id(), name.c_str()), shape, std::vector<std::uint32_t>(shape.count())};
        if (uniform.location < 0) continue;
        if (const auto* ofPass = std::get_if<shader::PassUniform>(&source))
            passUniforms_[static_cast<std::size_t>(*ofPass)] = std::move(uniform);
        else
            unitUniforms_.emplace_back(std::get<shader::UnitUniform>(source), std::move(uniform));
    }
}

void Program::set(Uniform& uniform, std::span<const double> numbers) {
    auto& [location, shape, held] = uniform;
    bool changed = false;
    for (std::size_t at = 0; at < held.size(); ++at) {
        const std::uint32_t bits = bitsOf(at < numbers.size() ? numbers[at] : 0, shape.scalar);
        changed |= std::exchange(held[at], bits) != bits;
    }
    if (!changed) return;
    const GLsizei count = std::max(shape.length, 1);
    const auto* floats = reinterpret_cast<const GLfloat*>(held.data());
    const std::size_t row = shape.rows - 1;
    if (shape.columns > 1)
        std::array{
            gl_.UniformMatrix2fv,   gl_.UniformMatrix2x3fv, gl_.UniformMatrix2x4fv,
            gl_.UniformMatrix3x2fv, gl_.UniformMatrix3fv,   gl_.UniformMatrix3x4fv,
            gl_.UniformMatrix4x2fv, gl_.UniformMatrix4x3fv, gl_.UniformMatrix4fv}[(shape.columns - 2) * 3 + row - 1](
            location, count, GL_FALSE, floats);
    else if (shape.scalar == Scalar::Float)
        std::array{gl_.Uniform1fv, gl_.Uniform2fv, gl_.Uniform3fv, gl_.Uniform4fv}[row](location, count, floats);
    else if (shape.scalar == Scalar::Uint)
        std::array{gl_.Uniform1uiv, gl_.Uniform2uiv, gl_.Uniform3uiv, gl_.Uniform4uiv}[row](location, count,
                                                                                            held.data());
    else
        std::array{gl_.Uniform1iv, gl_.Uniform2iv, gl_.Uniform3iv,
                   gl_.Uniform4iv}[row](location, count, reinterpret_cast<const GLint*>(held.data()));
}

// Gives the driver's complaint, if it has one.
std::string Programs::link(const shader::ProgramText& text, GLuint program) const {
    std::string problem;
    for (const auto& [stage, source] : text.stages) {
        const GLuint shader = gl_.CreateShader(std::array<GLenum, 3>{
            GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER}[static_cast<std::size_t>(stage)]);
        const char* characters = source.c_str();
        GLint compiled = GL_FALSE;
        gl_.ShaderSource(shader, 1, &characters, nullptr);
        gl_.CompileShader(shader);
        gl_.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (compiled == GL_FALSE) problem = logOf(shader, gl_.GetShaderInfoLog);
        gl_.AttachShader(program, shader);
        gl_.DeleteShader(shader); // It goes when the program does.
    }
    if (!problem.empty()) return problem;
    if (gl_.binaries && cache_.enabled()) gl_.ProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    gl_.LinkProgram(program);
    GLint linked = GL_FALSE;
    gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked == GL_FALSE ? logOf(program, gl_.GetProgramInfoLog) : "";
}

// An entry is the binary's format, then the binary.
bool Programs::loadBinary(const std::string& identity, GLuint program) const {
    const std::optional<std::string> entry = gl_.binaries ? cache_.load(identity) : std::nullopt;
    GLenum format = 0;
    if (!entry || entry->size() <= sizeof format) return false;
    std::memcpy(&format, entry->data(), sizeof format);
    gl_.ProgramBinary(program, format, entry->data() + sizeof format,
                      static_cast<GLsizei>(entry->size() - sizeof format));
    GLint linked = GL_FALSE;
    gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked != GL_FALSE;
}

void Programs::saveBinary(const std::string& identity, GLuint program) const {
    GLint length = 0;
    if (gl_.binaries && cache_.enabled()) gl_.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
    if (length <= 0) return;
    GLenum format = 0;
    std::string entry(sizeof format + static_cast<std::size_t>(length), '\0');
    gl_.GetProgramBinary(program, length, nullptr, &format, entry.data() + sizeof format);
    std::memcpy(entry.data(), &format, sizeof format);
    cache_.save(identity, entry);
}

std::shared_ptr<Program> Programs::get(const shader::ProgramSpec& spec, const std::string& label,
                                       const Location& where) {
    std::string key = lacquer::identity(spec);
    if (const auto found = entries_.find(key); found != entries_.end()) {
        found->second.used = ++requests_;
        return found->second.program;
    }
    trim();
    const shader::ProgramText text = shader::generate(spec, gl_.device.dialect);
    std::string identity = gl_.name;
    for (const auto& stage : text.stages) identity += stage.second;
    Object object(gl_, ObjectKind::Program);
    if (loadBinary(identity, object.id()))
        ++loaded_;
    else {
        ++compiled_;
        if (const std::string problem = link(text, object.id()); !problem.empty())
            throw Error(Error::Cause::InvalidFile, "the driver cannot compile " + quote(label) + ": " + problem, where);
        saveBinary(identity, object.id());
    }
    gl_.label(GL_PROGRAM, object.id(), label);
    state_.forget(); // The name may be that of a program which was trimmed while in use.
    state_.useProgram(object.id());
    for (GLint unit = 0; unit < std::ssize(text.samplers); ++unit)
        gl_.Uniform1i(gl_.GetUniformLocation(object.id(), text.samplers[unit].c_str()), unit);
    return (entries_[std::move(key)] = {std::make_shared<Program>(gl_, std::move(object), text.uniforms), ++requests_})
        .program;
}

void Programs::trim() {
    if (entries_.size() <= mostIdlePrograms) return;
    std::vector<std::uint64_t> idle;
    for (const auto& [key, entry] : entries_)
        if (entry.program.use_count() == 1) idle.push_back(entry.used);
    if (idle.size() <= mostIdlePrograms) return;
    std::ranges::sort(idle);
    std::erase_if(entries_, [&](const auto& entry) {
        return entry.second.program.use_count() == 1 && entry.second.used <= idle[idle.size() / 4];
    });
}

void Programs::addTo(Stats& stats) const {
    stats.programs += entries_.size();
    stats.programsCompiled += compiled_;
    stats.programsLoaded += loaded_;
}

} // namespace lacquer::gl
