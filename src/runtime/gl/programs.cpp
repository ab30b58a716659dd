#include "gl/programs.hpp"

#include "base/archive.hpp"
#include "shader/numbers.hpp"

#include <lacquer/detail/text.hpp>

#include <cstring>

namespace lacquer::gl {
namespace {

using shader::Scalar;

constexpr std::size_t mostIdlePrograms = 256;
constexpr std::size_t mostBegunPrograms = 1024;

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
        else if (const auto* used = std::get_if<shader::UsedUniform>(&source))
            usedUniforms_.emplace_back(*used, std::move(uniform));
        else
            unitUniforms_.emplace_back(std::get<shader::UnitUniform>(source), std::move(uniform));
    }
}

void Program::set(Uniform& uniform, std::span<const double> numbers) {
    auto& [location, shape, held] = uniform;
    bool changed = false;
    for (std::size_t at = 0; at < held.size(); ++at) {
        const std::uint32_t bits = shader::bitsOf(at < numbers.size() ? numbers[at] : 0, shape.scalar);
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

std::string Programs::identityOf(const shader::ProgramText& text) const {
    std::string identity = gl_.name;
    for (const auto& stage : text.stages) identity += stage.second;
    return identity;
}

// It asks the driver nothing about a program that it compiles, as any answer would wait for the end.
Programs::Begun Programs::start(const shader::ProgramSpec& spec) {
    Begun begun{.text = shader::generate(spec, gl_.device.dialect, translator_)};
    begun.object = Object(gl_, ObjectKind::Program);
    const GLuint program = begun.object.id();
    if (loadBinary(identityOf(begun.text), program)) {
        ++loaded_;
        return begun;
    }
    ++compiled_;
    for (const auto& [stage, source] : begun.text.stages) {
        const GLuint shader = begun.shaders.emplace_back(gl_.CreateShader(std::array<GLenum, 3>{
            GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER}[static_cast<std::size_t>(stage)]));
        const char* characters = source.c_str();
        gl_.ShaderSource(shader, 1, &characters, nullptr);
        gl_.CompileShader(shader);
        gl_.AttachShader(program, shader);
        gl_.DeleteShader(shader); // It goes when the program does.
    }
    if (gl_.binaries && cache_.enabled()) gl_.ProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    gl_.LinkProgram(program);
    return begun;
}

// Gives the driver's complaint, if it has one.
std::string Programs::problemOf(const Begun& begun) const {
    GLint succeeded = GL_FALSE;
    gl_.GetProgramiv(begun.object.id(), GL_LINK_STATUS, &succeeded);
    if (succeeded != GL_FALSE) return {};
    for (const GLuint shader : begun.shaders) {
        gl_.GetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        if (succeeded == GL_FALSE) return logOf(shader, gl_.GetShaderInfoLog);
    }
    return logOf(begun.object.id(), gl_.GetProgramInfoLog);
}

void Programs::begin(const shader::ProgramSpec& spec) {
    std::string key = lacquer::identity(spec);
    if (entries_.contains(key) || begun_.contains(key)) return;
    if (begun_.size() > mostBegunPrograms) begun_.clear(); // Most are of plans that were dropped half way.
    begun_.emplace(std::move(key), start(spec));
}

bool Programs::isCompiling(const shader::ProgramSpec& spec) const {
    const auto found = begun_.find(lacquer::identity(spec));
    GLint isDone = GL_TRUE;
    if (found != begun_.end() && gl_.KHR_parallel_shader_compile)
        gl_.GetProgramiv(found->second.object.id(), GL_COMPLETION_STATUS_KHR, &isDone);
    return isDone == GL_FALSE;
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
    auto waiting = begun_.extract(key);
    Begun begun = waiting ? std::move(waiting.mapped()) : start(spec);
    if (const std::string problem = problemOf(begun); !problem.empty())
        throw Error(Error::Cause::InvalidFile, "the driver cannot compile " + quote(label) + ": " + problem, where);
    auto& [object, text, shaders] = begun;
    if (!shaders.empty()) saveBinary(identityOf(text), object.id());
    gl_.label(GL_PROGRAM, object.id(), label);
    state_.forget(); // The name may be that of a program which was trimmed while in use.
    state_.useProgram(object.id());
    for (GLint unit = 0; unit < std::ssize(text.samplers); ++unit)
        gl_.Uniform1i(gl_.GetUniformLocation(object.id(), text.samplers[unit].c_str()), unit);
    for (const auto& [block, slot] : text.uniformBlocks)
        if (const GLuint index = gl_.GetUniformBlockIndex(object.id(), block.c_str()); index != GL_INVALID_INDEX)
            gl_.UniformBlockBinding(object.id(), index, static_cast<GLuint>(slot));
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
