#pragma once

#include "flat/flatten.hpp"
#include "shader/instructions.hpp"

namespace lacquer::flat {

/// What each variable holds. Copies share the values, which are never changed in place.
using Memory = std::map<shader::Id, std::shared_ptr<const Scalars>>;

/// Turns the SPIR-V instructions of one block after another into flat code. It knows nothing of control flow.
class SpirvReader {
public:
    SpirvReader(const shader::Module& module, const Givens& givens, Builder& builder);

    /// A type, constant, decoration or variable.
    void declare(const shader::Instruction& instruction, Memory& memory);
    /// Any instruction of a block but its phis, its calls and its last.
    void execute(const shader::Instruction& instruction, Memory& memory);

    [[nodiscard]] const Scalars& value(shader::Id id) const;
    /// Gives a phi or a call its result.
    void define(const shader::Instruction& instruction, Scalars scalars) {
        typeOf_[instruction.result] = instruction.type;
        values_[instruction.result] = std::move(scalars);
    }
    /// The parameter now stands for the argument: a value, a pointer or a sampler.
    void pass(shader::Id argument, shader::Id parameter);
    /// What gl_Position holds. Empty if the shader has none.
    [[nodiscard]] Scalars position(const Memory& memory) const;

private:
    using Id = shader::Id;
    using Instruction = shader::Instruction;

    struct Type {
        std::vector<Scalar> scalars{};
        std::vector<Id> parts{}; // A struct's members, or the one element type.
        std::size_t length = 0;  // Of a vector, matrix or array.
    };
    // Part of a variable. With an index that is no constant it has several candidates, of which the first is the
    // default.
    struct Pointer {
        Id variable = 0;
        std::vector<std::pair<Ref, std::size_t>> candidates{}; // When, and at which scalar.
    };

    void declareType(const Instruction& instruction);
    void declareVariable(const Instruction& instruction, Memory& memory);
    [[nodiscard]] Scalars zeros(Id type);
    [[nodiscard]] std::size_t descend(Id& type, std::size_t index) const;
    [[nodiscard]] std::size_t offset(Id composite, std::span<const std::uint32_t> path) const;
    [[nodiscard]] Pointer indexed(const Pointer& from, Id& type, Ref index);
    [[nodiscard]] Scalars load(const Pointer& pointer, const Scalars& held, std::size_t count);
    [[nodiscard]] Scalars stored(const Pointer& pointer, Scalars held, const Scalars& given);
    void store(Id pointer, const Scalars& given, Memory& memory);

    [[nodiscard]] Scalars composite(const Instruction& instruction);
    [[nodiscard]] Scalars arithmetic(const Instruction& instruction);
    [[nodiscard]] Scalars extended(const Instruction& instruction, Memory& memory);
    [[nodiscard]] Scalars sample(const Instruction& instruction);
    [[nodiscard]] const Texture& textureOf(Id id) const;
    [[nodiscard]] std::size_t columns(Id matrix) const { return types_[typeOf_[matrix]].length; }

    const Givens& givens_;
    Builder& build_;
    std::vector<Type> types_;
    std::vector<Id> typeOf_; // For a pointer, of what it points to.
    std::vector<Scalars> values_;
    std::map<Id, Pointer> pointers_;
    std::map<Id, Id> samplers_; // The variable that a value was loaded from.
    std::map<Id, spv::BuiltIn> builtins_;
    std::map<Id, std::size_t> positionMembers_; // By the struct's type.
    std::optional<std::pair<Id, std::size_t>> position_;
};

} // namespace lacquer::flat
