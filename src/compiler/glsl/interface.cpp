#include "glsl/interface.hpp"

#include "shader/instructions.hpp"

#include <algorithm>
#include <cstring>
#include <list>

namespace lacquer::shader {
namespace {

using Operands = std::vector<std::uint32_t>;

constexpr std::size_t mostVaryingMembers = 1024; // No device has nearly as many, and larger structs are left alone.

/// An instruction that owns its operands.
struct Editable {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id result = 0;
    Operands operands{};
};

std::string textFrom(const Operands& operands, std::size_t first) {
    return reinterpret_cast<const char*>(&operands[first]);
}

/// A module in the sections that SPIR-V prescribes, so that each can grow.
class SpirvEditor {
public:
    std::list<Editable> head;
    std::list<Editable> names;
    std::list<Editable> decorations;
    std::list<Editable> globals;
    std::list<Editable> code;

    explicit SpirvEditor(const Spirv& spirv) : header_(spirv.begin(), spirv.begin() + 5), nextId_(idBound(spirv)) {
        std::list<Editable>* section = &head;
        for (const auto& [op, type, result, operands] : instructionsOf(spirv)) {
            if (op == spv::OpName || op == spv::OpMemberName) section = &names;
            if (op == spv::OpDecorate || op == spv::OpMemberDecorate) section = &decorations;
            if (op >= spv::OpTypeVoid && op <= spv::OpTypeFunction) section = &globals;
            if (op == spv::OpFunction) section = &code;
            section->push_back({op, type, result, {operands.begin(), operands.end()}});
            index(section->back());
        }
    }

    [[nodiscard]] Spirv words() const {
        Spirv spirv = header_;
        spirv[3] = nextId_;
        for (const auto* section : {&head, &names, &decorations, &globals, &code})
            for (const auto& [op, type, result, operands] : *section) {
                const std::size_t start = spirv.size();
                spirv.push_back(op);
                if (type != 0) spirv.push_back(type);
                if (result != 0) spirv.push_back(result);
                spirv.insert(spirv.end(), operands.begin(), operands.end());
                spirv[start] |= static_cast<std::uint32_t>(spirv.size() - start) << spv::WordCountShift;
            }
        return spirv;
    }

    [[nodiscard]] Id newId() { return nextId_++; }
    [[nodiscard]] const Editable& definition(Id id) const { return *definitions_.at(id); }
    [[nodiscard]] Id pointee(Id pointerType) const { return definition(pointerType).operands[1]; }
    [[nodiscard]] std::uint32_t valueOf(Id constant) const { return definition(constant).operands[0]; }

    /// `member` is `whole` for the id itself.
    static constexpr std::uint32_t whole = ~0U;
    [[nodiscard]] std::string nameOf(Id id, std::uint32_t member = whole) const {
        const auto found = names_.find({id, member});
        return found == names_.end() ? "" : found->second;
    }
    [[nodiscard]] std::optional<std::uint32_t> decoration(spv::Decoration which, Id id,
                                                          std::uint32_t member = whole) const {
        const auto found = decorations_.find({which, id, member});
        return found == decorations_.end() ? std::nullopt : std::optional(found->second);
    }

    Id pointerTo(Id type, spv::StorageClass storage) {
        const auto found = pointers_.find({storage, type});
        return found != pointers_.end() ? found->second : addGlobal({spv::OpTypePointer, 0, newId(), {storage, type}});
    }

    Id addVariable(const std::string& name, Id type, spv::StorageClass storage) {
        const Id id = addGlobal({spv::OpVariable, pointerTo(type, storage), newId(), {storage}});
        Operands operands(name.size() / sizeof(Id) + 2);
        operands[0] = id;
        std::memcpy(&operands[1], name.c_str(), name.size());
        names.push_back({spv::OpName, 0, 0, std::move(operands)});
        return id;
    }

    /// Removes the variables, with their names and decorations. Nothing may use them.
    void remove(const std::set<Id>& variables) {
        const auto isAbout = [&](const Editable& each) { return variables.contains(each.operands[0]); };
        names.remove_if(isAbout);
        decorations.remove_if(isAbout);
        globals.remove_if([&](const Editable& each) { return variables.contains(each.result); });
    }

    /// Redirects every pointer into a variable. `to` gives the variable that is to stand for it, or nothing, and may
    /// first take indices off the operands of an access chain. glslang makes each chain start at a variable.
    template <class Redirect>
    void redirect(spv::StorageClass storage, const Redirect& to) {
        for (Editable& each : code) {
            const bool isChain = each.op == spv::OpAccessChain;
            if (!isChain && each.op != spv::OpLoad && each.op != spv::OpStore) continue;
            const std::optional<Id> variable = to(each);
            if (!variable) continue;
            each.operands[0] = *variable;
            if (isChain) each.type = pointerTo(pointee(each.type), storage);
        }
    }

private:
    Id addGlobal(Editable global) {
        index(globals.emplace_back(std::move(global)));
        return globals.back().result;
    }

    void index(const Editable& each) {
        const Operands& in = each.operands;
        if (each.result != 0) definitions_[each.result] = &each;
        if (each.op == spv::OpName) names_[{in[0], whole}] = textFrom(in, 1);
        if (each.op == spv::OpMemberName) names_[{in[0], in[1]}] = textFrom(in, 2);
        if (each.op == spv::OpDecorate) decorations_[{in[1], in[0], whole}] = in.back();
        if (each.op == spv::OpMemberDecorate) decorations_[{in[2], in[0], in[1]}] = in.back();
        if (each.op == spv::OpTypePointer) pointers_[{in[0], in[1]}] = each.result;
    }

    Spirv header_;
    Id nextId_;
    std::map<Id, const Editable*> definitions_;
    std::map<std::pair<Id, std::uint32_t>, std::string> names_;
    std::map<std::array<std::uint32_t, 3>, std::uint32_t> decorations_;
    std::map<std::pair<std::uint32_t, Id>, Id> pointers_;
};

/// Each variable of that storage class, and its type.
std::vector<std::pair<Id, Id>> variablesIn(const SpirvEditor& module, spv::StorageClass storage) {
    std::vector<std::pair<Id, Id>> found;
    for (const Editable& each : module.globals)
        if (each.op == spv::OpVariable && each.operands[0] == storage)
            found.emplace_back(each.result, module.pointee(each.type));
    return found;
}

// Every device has room for 256 vectors of plain uniforms, which the steps of a fused pass share.
bool holdsLongArray(const SpirvEditor& module, Id block) {
    constexpr std::uint64_t mostBytes = 1024;
    return std::ranges::any_of(module.definition(block).operands, [&](Id member) {
        const std::optional<std::uint32_t> stride = module.decoration(spv::DecorationArrayStride, member);
        return stride && std::uint64_t{*stride} * module.valueOf(module.definition(member).operands[1]) > mostBytes;
    });
}

void dissolveUniformBlocks(SpirvEditor& module, const std::set<std::string>& bound) {
    constexpr spv::StorageClass plain = spv::StorageClassUniformConstant;
    std::map<Id, std::vector<Id>> membersOf;
    std::set<Id> blocks;
    for (const auto& [block, type] : variablesIn(module, spv::StorageClassUniform)) {
        if (!module.decoration(spv::DecorationBlock, type) || bound.contains(module.nameOf(type)) ||
            holdsLongArray(module, type))
            continue;
        blocks.insert(block);
        const Operands& types = module.definition(type).operands;
        for (std::uint32_t member = 0; member < types.size(); ++member)
            membersOf[block].push_back(module.addVariable(module.nameOf(type, member), types[member], plain));
    }

    // A chain that only chose a member is now that member's variable. The proofs follow no chain without an index.
    std::map<Id, Id> emptyChains;
    module.redirect(plain, [&](Editable& use) -> std::optional<Id> {
        if (const auto chain = emptyChains.find(use.operands[0]); chain != emptyChains.end()) return chain->second;
        if (use.op != spv::OpAccessChain || !blocks.contains(use.operands[0])) return std::nullopt;
        const Id member = membersOf[use.operands[0]][module.valueOf(use.operands[1])];
        use.operands.erase(use.operands.begin() + 1);
        if (use.operands.size() == 1) emptyChains[use.result] = member;
        return member;
    });
    module.code.remove_if([&](const Editable& each) { return emptyChains.contains(each.result); });

    // A block can be loaded whole only by an expression that does nothing, such as `block;`.
    for (const Editable& each : module.code)
        if (each.op == spv::OpLoad) blocks.erase(each.operands[0]);
    module.remove(blocks);
}

/// Replaces the inputs or the outputs that are structs or blocks. The shader works on a private copy of each.
class VaryingSplitter {
public:
    VaryingSplitter(SpirvEditor& module, spv::StorageClass storage)
        : module_(module), storage_(storage),
          entry_(*std::ranges::find(module.head, spv::OpEntryPoint, &Editable::op)) {}

    void run() {
        std::map<Id, Id> copies;
        std::set<Id> replaced;
        for (const auto& [variable, type] : variablesIn(module_, storage_)) {
            if (!holdsStruct(type) || module_.decoration(spv::DecorationBuiltIn, type, 0) ||
                leafCount(type) > mostVaryingMembers)
                continue;
            // The copy of a block is a plain struct.
            const Id element = elementOf(type);
            const bool isBlock = module_.decorations.remove_if([&](const Editable& each) {
                return each.operands == Operands{element, spv::DecorationBlock} && each.op == spv::OpDecorate;
            }) > 0;
            const std::string name = module_.nameOf(isBlock ? element : variable);
            const Id copy = module_.addVariable(name, type, spv::StorageClassPrivate);
            copies[variable] = copy;
            replaced.insert(variable);
            location_ = module_.decoration(spv::DecorationLocation, variable);
            const Id value = storage_ == spv::StorageClassOutput ? emit(spv::OpLoad, type, {copy}) : 0;
            const Id assembled = split({name, type, value, interpolationOf(variable, SpirvEditor::whole, {})});
            if (storage_ == spv::StorageClassInput) transfers_.push_back({spv::OpStore, 0, 0, {copy, assembled}});
            const auto listed = std::ranges::find(entry_.operands.rbegin(), entry_.operands.rend(), variable);
            if (listed != entry_.operands.rend()) entry_.operands.erase(std::next(listed).base());
        }
        if (copies.empty()) return;
        module_.redirect(spv::StorageClassPrivate, [&](const Editable& use) {
            const auto found = copies.find(use.operands[0]);
            return found == copies.end() ? std::nullopt : std::optional(found->second);
        });
        module_.remove(replaced);
        wrapEntryPoint();
    }

private:
    struct Part {
        std::string name;
        Id type = 0;
        Id value = 0; ///< Of an output.
        std::optional<spv::Decoration> interpolation{};
    };

    /// The type, less any array sizes.
    [[nodiscard]] Id elementOf(Id type) const {
        const Editable& definition = module_.definition(type);
        return definition.op == spv::OpTypeArray ? elementOf(definition.operands[0]) : type;
    }

    [[nodiscard]] bool holdsStruct(Id type) const {
        return module_.definition(elementOf(type)).op == spv::OpTypeStruct;
    }

    [[nodiscard]] std::size_t leafCount(Id type) const {
        if (!holdsStruct(type)) return 1;
        const Editable& definition = module_.definition(type);
        if (definition.op == spv::OpTypeArray)
            return leafCount(definition.operands[0]) * module_.valueOf(definition.operands[1]);
        std::size_t count = 0;
        for (const Id member : definition.operands) count += count > mostVaryingMembers ? 0 : leafCount(member);
        return std::min(count, mostVaryingMembers + 1);
    }

    [[nodiscard]] std::uint32_t locationCount(Id type) const {
        const Editable& definition = module_.definition(type);
        if (definition.op == spv::OpTypeArray)
            return locationCount(definition.operands[0]) * module_.valueOf(definition.operands[1]);
        return definition.op == spv::OpTypeMatrix ? definition.operands[1] : 1;
    }

    [[nodiscard]] std::optional<spv::Decoration> interpolationOf(Id id, std::uint32_t member,
                                                                 std::optional<spv::Decoration> inherited) const {
        for (const spv::Decoration each : {spv::DecorationFlat, spv::DecorationNoPerspective})
            if (module_.decoration(each, id, member)) return each;
        return inherited;
    }

    Id emit(spv::Op op, Id type, Operands operands) {
        transfers_.push_back({op, type, module_.newId(), std::move(operands)});
        return transfers_.back().result;
    }

    /// Gives the value of an input.
    Id split(const Part& part) {
        if (!holdsStruct(part.type)) return addVarying(part);
        const Editable& type = module_.definition(part.type);
        const bool isArray = type.op == spv::OpTypeArray;
        const std::size_t count = isArray ? module_.valueOf(type.operands[1]) : type.operands.size();
        Operands values;
        for (std::uint32_t at = 0; at < count; ++at) {
            Part inner{part.name + (isArray ? "[" + std::to_string(at) + "]" : "." + module_.nameOf(part.type, at)),
                       type.operands[isArray ? 0 : at], 0, interpolationOf(part.type, at, part.interpolation)};
            if (part.value != 0) inner.value = emit(spv::OpCompositeExtract, inner.type, {part.value, at});
            if (const auto own = module_.decoration(spv::DecorationLocation, part.type, at)) location_ = own;
            values.push_back(split(inner));
        }
        return part.value != 0 ? 0 : emit(spv::OpCompositeConstruct, part.type, values);
    }

    Id addVarying(const Part& part) {
        const Id varying = module_.addVariable(part.name, part.type, storage_);
        entry_.operands.push_back(varying);
        if (part.interpolation) module_.decorations.push_back({spv::OpDecorate, 0, 0, {varying, *part.interpolation}});
        if (location_) {
            module_.decorations.push_back({spv::OpDecorate, 0, 0, {varying, spv::DecorationLocation, *location_}});
            *location_ += locationCount(part.type);
        }
        if (part.value == 0) return emit(spv::OpLoad, part.type, {varying});
        transfers_.push_back({spv::OpStore, 0, 0, {varying, part.value}});
        return 0;
    }

    /// A new entry point calls the old one, which may return in many places, and makes the transfers.
    void wrapEntryPoint() {
        const Editable& old = module_.definition(entry_.operands[1]);
        const Id wrapper = module_.newId();
        const Editable call{spv::OpFunctionCall, old.type, module_.newId(), {old.result}};
        transfers_.insert(storage_ == spv::StorageClassInput ? transfers_.end() : transfers_.begin(), call);
        transfers_.insert(transfers_.begin(),
                          {{spv::OpFunction, old.type, wrapper, old.operands}, {spv::OpLabel, 0, module_.newId()}});
        transfers_.insert(transfers_.end(), {{spv::OpReturn}, {spv::OpFunctionEnd}});
        module_.code.splice(module_.code.end(), transfers_);
        entry_.operands[1] = wrapper;
        for (Editable& each : module_.head)
            if (each.op == spv::OpExecutionMode) each.operands[0] = wrapper;
    }

    SpirvEditor& module_;
    spv::StorageClass storage_;
    Editable& entry_;
    std::list<Editable> transfers_;         // Between the copies and the new varyings.
    std::optional<std::uint32_t> location_; // Of the next varying.
};

/// The qualifiers between the brackets of `layout(…)`, less Vulkan's.
Tokens plainQualifiers(std::span<const Token> qualifiers) {
    Tokens kept;
    bool starts = true;
    bool dropped = false;
    int depth = 0;
    for (const Token& token : qualifiers) {
        if (starts) dropped = token.text == "push_constant" || token.text == "set";
        if (!dropped) kept.push_back(token);
        depth += token.bracketChange();
        starts = depth == 0 && token.text == ",";
    }
    if (dropped && !kept.empty()) kept.pop_back(); // The comma before it.
    return kept;
}

} // namespace

void dropVulkanLayouts(Tokens& tokens) {
    Tokens kept;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        std::size_t close = at + 1;
        if (tokens[at].text != "layout" || close == tokens.size() || tokens[close].text != "(") {
            kept.push_back(tokens[at]);
            continue;
        }
        for (int depth = 1; depth > 0 && close + 1 < tokens.size();) depth += tokens[++close].bracketChange();
        if (close <= at + 2) return; // An error, which glslang will report.
        const Tokens qualifiers = plainQualifiers(std::span(tokens).subspan(at + 2, close - at - 2));
        if (!qualifiers.empty()) {
            kept.insert(kept.end(), {tokens[at], tokens[at + 1]});
            kept.insert(kept.end(), qualifiers.begin(), qualifiers.end());
            kept.push_back(tokens[close]);
        }
        at = close;
    }
    tokens = std::move(kept);
}

Spirv withPlainInterface(const Spirv& spirv, Stage stage, const std::set<std::string>& bound) {
    const auto isStruct = [](const Instruction& instruction) { return instruction.op == spv::OpTypeStruct; };
    if (std::ranges::none_of(instructionsOf(spirv), isStruct)) return spirv;
    SpirvEditor module(spirv);
    dissolveUniformBlocks(module, bound);
    if (stage == Stage::Vertex) VaryingSplitter(module, spv::StorageClassOutput).run();
    if (stage == Stage::Fragment) VaryingSplitter(module, spv::StorageClassInput).run();
    return module.words();
}

} // namespace lacquer::shader
