// Control flow. Paths through the shader wait at blocks. The earliest block with any is run next, once, for all its
// paths joined into one. A call is followed only when a path reaches it, so a long shader whose params switch most of
// it off costs little.

#include "flat/spirv_reader.hpp"

namespace lacquer::flat {
namespace {

using shader::Id, shader::Instruction;

constexpr std::size_t mostSteps = 400'000;     // Instructions, with loops unrolled.
constexpr std::size_t mostNodesMade = 100'000; // Before the unneeded ones are dropped.

struct Block {
    std::span<const Instruction> phis;
    std::span<const Instruction> body;
    const Instruction* header = nullptr; // Its OpSelectionMerge or OpLoopMerge.
    const Instruction* exit = nullptr;
    int order = -1;
};

struct Path {
    Scalars when; // It is taken if all these hold.
    Memory memory;
    std::vector<Scalars> phis{}; // Of the block at which it waits.
    int serial = 0;              // Later paths have higher ones.
};

// A selection or a loop, as it was entered.
struct Construct {
    Scalars when;
    int serial = 0;
};

struct Function {
    std::vector<Id> parameters;
    std::vector<Id> blocks; // In the order in which they run.
    std::vector<Id> variables;
};

// One run of a function.
struct Call {
    std::map<int, std::vector<Path>> waiting; // By the order of their block.
    std::vector<Path> returned;               // Their one phi is the result.
    std::map<Id, Construct> endingAt;
};

std::vector<Id> successors(const Instruction& exit) {
    const auto& in = exit.operands;
    if (exit.op == spv::OpBranch) return {in[0]};
    if (exit.op == spv::OpBranchConditional) return {in[1], in[2]};
    std::vector<Id> targets;
    for (std::size_t at = 1; exit.op == spv::OpSwitch && at < in.size(); at += 2) targets.push_back(in[at]);
    return targets;
}

std::size_t sharedLength(const Path& a, const Path& b) {
    return static_cast<std::size_t>(std::ranges::mismatch(a.when, b.when).in1 - a.when.begin());
}

class Flattener {
public:
    Flattener(const shader::Module& module, const Givens& givens, Builder& builder)
        : module_(module), build_(builder), code_(shader::instructionsOf(module.spirv)),
          reader_(module, givens, builder), discards_(builder.constant(0, Scalar::Bool)) {}

    Results run() {
        Path first;
        const auto functions = std::ranges::find(code_, spv::OpFunction, &Instruction::op);
        for (const Instruction& each : std::span(code_.begin(), functions)) reader_.declare(each, first.memory);
        for (auto next = functions; next != code_.end(); ++next)
            if (next->op == spv::OpFunction) addFunction({next, code_.end()});
        const Id entry = std::ranges::find(code_, spv::OpEntryPoint, &Instruction::op)->operands[1];
        const Memory memory = runFunction(functions_.at(entry), std::move(first)).memory;
        Results results{.position = reader_.position(memory), .discards = discards_};
        for (const shader::Port& port : module_.ports) {
            const auto held = memory.find(port.id);
            results.ports.push_back(held != memory.end()
                                        ? *held->second
                                        : Scalars(port.shape.count(), build_.constant(0, port.shape.scalar)));
        }
        return results;
    }

private:
    void addFunction(std::span<const Instruction> rest) {
        const auto label = std::ranges::find(rest, spv::OpLabel, &Instruction::op);
        findBlocks({label, rest.end()});
        Function& function = functions_[rest.front().result];
        function.blocks = inOrder(label->result);
        for (const Instruction& each : std::span(rest.begin(), label))
            if (each.op == spv::OpFunctionParameter) function.parameters.push_back(each.result);
        for (const Instruction& each : blocks_.at(label->result).body)
            if (each.op == spv::OpVariable) function.variables.push_back(each.result);
    }

    // Gives the one path that leaves it.
    Path runFunction(const Function& function, Path path) {
        const Scalars when = path.when;
        calls_.emplace_back().waiting[0].push_back(std::move(path));
        while (!call().waiting.empty()) {
            auto next = call().waiting.extract(call().waiting.begin());
            runBlock(function.blocks[next.key()], joined(std::move(next.mapped())));
        }
        if (call().returned.empty()) throw NotFlat{"it has a function that always discards"};
        path = joined(std::move(call().returned));
        calls_.pop_back();
        path.when = when;
        for (const Id variable : function.variables) path.memory.erase(variable);
        return path;
    }

    void runCall(const Instruction& instruction, Path& path) {
        const Function& function = functions_.at(instruction.operands[0]);
        for (std::size_t at = 0; at < function.parameters.size(); ++at)
            reader_.pass(instruction.operands[at + 1], function.parameters[at]);
        path = runFunction(function, std::move(path));
        if (!path.phis.empty()) reader_.define(instruction, std::move(path.phis[0]));
    }

    Call& call() { return calls_.back(); }

    void findBlocks(std::span<const Instruction> rest) {
        while (rest.front().op == spv::OpLabel) {
            Block& block = blocks_[rest.front().result];
            const auto start = rest.begin() + 1;
            const auto next = std::find_if(start, rest.end(), [](const Instruction& each) {
                return each.op == spv::OpLabel || each.op == spv::OpFunctionEnd;
            });
            auto end = next - 1;
            block.exit = &*end;
            if ((end - 1)->op == spv::OpSelectionMerge || (end - 1)->op == spv::OpLoopMerge) block.header = &*--end;
            const auto body = std::find_if(start, end, [](const Instruction& each) { return each.op != spv::OpPhi; });
            block.phis = {start, body};
            block.body = {body, end};
            rest = {next, rest.end()};
        }
    }

    // Reverse postorder, in which a construct's blocks all come before the block where it ends.
    std::vector<Id> inOrder(Id entry) {
        std::vector<Id> ordered;
        std::set<Id> seen;
        std::vector<std::pair<Id, std::vector<Id>>> stack; // With the successors that are left, the next one last.
        const auto enter = [&](Id id) {
            if (!seen.insert(id).second) return;
            const Block& block = blocks_.at(id);
            std::vector<Id> left = successors(*block.exit);
            if (block.header && block.header->op == spv::OpLoopMerge) left.push_back(block.header->operands[1]);
            if (block.header) left.push_back(block.header->operands[0]);
            stack.emplace_back(id, std::move(left));
        };
        for (enter(entry); !stack.empty();) {
            auto& [id, left] = stack.back();
            if (left.empty()) {
                ordered.push_back(id);
                stack.pop_back();
                continue;
            }
            const Id next = left.back();
            left.pop_back();
            enter(next);
        }
        std::ranges::reverse(ordered);
        for (int order = 0; order < std::ssize(ordered); ++order) blocks_[ordered[order]].order = order;
        return ordered;
    }

    Ref allOf(std::span<const Ref> conditions) {
        Ref result = build_.constant(1, Scalar::Bool);
        for (const Ref condition : conditions) result = build_(Op::And, result, condition);
        return result;
    }

    void join(Path& into, const Path& other) {
        const std::size_t shared = sharedLength(into, other);
        const Ref first = allOf(std::span(into.when).subspan(shared));
        const Ref second = allOf(std::span(other.when).subspan(shared));
        const bool firstIsSimpler = into.when.size() <= other.when.size();
        const auto chosen = [&](const Scalars& a, const Scalars& b) {
            return firstIsSimpler ? each(build_, Op::Select, {first}, a, b) : each(build_, Op::Select, {second}, b, a);
        };
        for (std::size_t at = 0; at < into.phis.size(); ++at) into.phis[at] = chosen(into.phis[at], other.phis[at]);
        for (auto& [variable, held] : into.memory)
            if (const auto& theirs = other.memory.at(variable); theirs != held)
                held = std::make_shared<const Scalars>(chosen(*held, *theirs));
        into.when.resize(shared);
        if (first != build_(Op::Not, second)) into.when.push_back(build_(Op::Or, first, second));
    }

    // Those that parted last are joined first, which gives the author's own conditions back.
    Path joined(std::vector<Path> paths) {
        std::ranges::stable_sort(paths, {}, &Path::when);
        while (paths.size() > 1) {
            std::size_t best = 0;
            for (std::size_t at = 1; at + 1 < paths.size(); ++at)
                if (sharedLength(paths[at], paths[at + 1]) > sharedLength(paths[best], paths[best + 1])) best = at;
            join(paths[best], paths[best + 1]);
            paths.erase(paths.begin() + static_cast<std::ptrdiff_t>(best) + 1);
        }
        return std::move(paths[0]);
    }

    // Some path has left the construct for a later block.
    [[nodiscard]] bool anyHasLeft(const Construct& construct) {
        const auto began = [&](const Path& path) { return path.serial > construct.serial; };
        return std::ranges::any_of(call().returned, began) ||
               std::ranges::any_of(call().waiting,
                                   [&](const auto& entry) { return std::ranges::any_of(entry.second, began); });
    }

    void runBlock(Id id, Path path) {
        const Block& block = blocks_.at(id);
        steps_ += block.body.size() + 1;
        if (steps_ > mostSteps || build_.size() > mostNodesMade) throw NotFlat{"it is too long to unroll"};
        if (const auto ended = call().endingAt.extract(id); ended && !anyHasLeft(ended.mapped()))
            path.when = ended.mapped().when;
        for (std::size_t at = 0; at < block.phis.size(); ++at) reader_.define(block.phis[at], std::move(path.phis[at]));
        for (const Instruction& each : block.body) {
            if (each.op == spv::OpFunctionCall)
                runCall(each, path);
            else
                reader_.execute(each, path.memory);
        }
        if (block.header) {
            // Each round of a loop is a construct too, which ends at the block that continues.
            const Construct entered{path.when, serial_};
            call().endingAt[block.header->operands[0]] = entered;
            if (block.header->op == spv::OpLoopMerge) call().endingAt[block.header->operands[1]] = entered;
        }
        leave(id, *block.exit, std::move(path));
    }

    void leave(Id from, const Instruction& exit, Path path) {
        const auto& in = exit.operands;
        switch (exit.op) {
        case spv::OpBranch: return go(from, in[0], std::move(path), build_.constant(1, Scalar::Bool));
        case spv::OpBranchConditional: {
            // A way back comes last, so that it finds the way out waiting.
            const Ref test = reader_.value(in[0])[0];
            std::array ways{std::pair(in[1], test), std::pair(in[2], build_(Op::Not, test))};
            if (blocks_.at(in[1]).order < blocks_.at(in[2]).order) std::swap(ways[0], ways[1]);
            for (const auto& [to, condition] : ways) go(from, to, path, condition);
            return;
        }
        case spv::OpSwitch: {
            const Ref selector = reader_.value(in[0])[0];
            for (std::size_t at = 2; at < in.size(); at += 2) {
                const Ref test = build_(Op::Equal, selector, build_.constant(in[at], build_[selector].type));
                go(from, in[at + 1], path, test);
                if (build_.value(test) == 1.0) return;
                if (!build_.value(test)) path.when.push_back(build_(Op::Not, test));
            }
            return go(from, in[1], std::move(path), build_.constant(1, Scalar::Bool));
        }
        case spv::OpReturn:
        case spv::OpReturnValue:
            path.phis.clear();
            if (!in.empty()) path.phis.push_back(reader_.value(in[0]));
            path.serial = ++serial_;
            return call().returned.push_back(std::move(path));
        case spv::OpKill: discards_ = build_(Op::Or, discards_, allOf(path.when)); return;
        case spv::OpUnreachable: return;
        default: throw NotFlat{};
        }
    }

    void go(Id from, Id to, Path path, Ref condition) {
        if (build_.value(condition) == 0.0) return;
        if (!build_.value(condition)) path.when.push_back(condition);
        const Block& block = blocks_.at(to);
        // If some pixels have left a loop and others go round again, its length is not known.
        const bool goesBack = block.order <= blocks_.at(from).order;
        if (goesBack && anyHasLeft(call().endingAt.at(block.header->operands[0])))
            throw NotFlat{"the length of a loop is not known"};
        path.phis.clear();
        for (const Instruction& phi : block.phis) {
            std::size_t at = 0;
            while (phi.operands[at + 1] != from) at += 2;
            path.phis.push_back(reader_.value(phi.operands[at]));
        }
        path.serial = ++serial_;
        call().waiting[block.order].push_back(std::move(path));
    }

    const shader::Module& module_;
    Builder& build_;
    const std::vector<Instruction> code_;
    SpirvReader reader_;
    std::map<Id, Block> blocks_;
    std::map<Id, Function> functions_;
    std::vector<Call> calls_; // The innermost is last.
    Ref discards_;
    int serial_ = 0;
    std::size_t steps_ = 0;
};

} // namespace

Results flatten(const shader::Module& module, const Givens& givens, Builder& builder) {
    if (module.rasterState || module.writesDepth)
        throw NotFlat{"it uses a built-in variable that only a real draw has"};
    return Flattener(module, givens, builder).run();
}

} // namespace lacquer::flat
