#pragma once

#include "shader/fact.hpp"
#include "shader/instructions.hpp"

namespace lacquer::shader {

/// One fact for each scalar of a value, in the order of its members, elements, columns and rows.
using Facts = std::vector<Fact>;

/// Runs a normalised module on facts instead of numbers, to a fixed point. Loops need no unrolling: their counters
/// become "some whole number" in two rounds.
class Interpreter {
public:
    explicit Interpreter(const Module& module);

    /// What an input or a uniform holds. Surplus facts are dropped.
    void assume(Id variable, Facts facts);
    /// The sampler's texture has the size of the target.
    void assumeSameSize(Id sampler) { sameSize_.insert(sampler); }
    /// False if it found no fixed point, and so proved nothing.
    [[nodiscard]] bool run();

    [[nodiscard]] const std::vector<Instruction>& code() const { return code_; }
    /// Of a value, or of all that a variable is ever given.
    [[nodiscard]] Fact fact(Id id, std::size_t scalar) const;
    /// The highest among its scalars.
    [[nodiscard]] Fact::Degree degree(Id id) const;
    /// The sampler variable that a value was loaded from, or 0.
    [[nodiscard]] Id samplerOf(Id id) const { return id < samplers_.size() ? samplers_[id] : 0; }
    [[nodiscard]] Facts position() const;
    /// A branch depends on where the pixel or vertex is.
    [[nodiscard]] bool branchesOnPosition() const { return branchesOnPosition_; }

private:
    struct Type {
        std::size_t scalars = 1;
        std::vector<Id> parts;  // A struct's members, or the one element type.
        std::size_t length = 0; // Of a vector, matrix or array.
        bool whole = false;
        bool isFloat = false;
    };
    // The scalars that a pointer may address.
    struct Place {
        Id variable = 0;
        std::vector<std::size_t> offsets;
        Fact::Degree degree = Fact::Degree::Uniform;
    };

    void declare(const Instruction& instruction);
    void execute(const Instruction& instruction);
    void accessChain(const Instruction& instruction);
    void store(const Instruction& instruction);
    void merge(Id id, std::size_t scalar, const Fact& fact);
    [[nodiscard]] Fact evaluate(const Instruction& instruction, std::size_t scalar) const;
    [[nodiscard]] Fact extended(const Instruction& instruction, std::size_t scalar) const;
    [[nodiscard]] Fact product(const Instruction& instruction, std::size_t scalar) const;
    [[nodiscard]] Fact opaque(const Instruction& instruction) const;
    [[nodiscard]] Fact anything(Id type, Fact::Degree degree) const;
    [[nodiscard]] std::size_t descend(Id& type, std::size_t index) const;
    [[nodiscard]] std::size_t offset(Id composite, std::span<const std::uint32_t> path) const;
    [[nodiscard]] std::size_t scalars(Id id) const { return types_[typeOf_[id]].scalars; }

    std::vector<Instruction> code_;
    std::vector<Type> types_;
    std::vector<Id> typeOf_; // For a pointer, of what it points to.
    std::vector<Facts> facts_;
    std::vector<int> changes_;
    std::vector<Place> places_;
    std::vector<Id> samplers_;
    std::set<Id> sameSize_;
    std::map<Id, spv::BuiltIn> builtins_;
    std::map<Id, std::size_t> positionMembers_;
    Place position_;
    int blocks_ = 0;
    bool changed_ = false;
    bool branchesOnPosition_ = false;
};

} // namespace lacquer::shader
