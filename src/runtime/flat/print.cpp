// Flat code as the body of a shader. See `shader::Module::body` for its names.

#include "base/archive.hpp"
#include "flat/branches.hpp"
#include "flat/lower.hpp"
#include "flat/operations.hpp"
#include "flat/passes.hpp"
#include "shader/numbers.hpp"

namespace lacquer::flat {
namespace {

using shader::Module;
using std::to_string;

constexpr int deepestExpression = 5;

shader::Access accessTo(const Code& code, const Texture& texture, std::span<const Read> proved) {
    std::optional<shader::Access> worst;
    for (const Read& read : proved)
        if (read.image == texture.image && read.sampling == texture.sampling) worst = std::max(worst, {read.access});
    if (worst) return *worst;

    const auto isElsewhere = [&](const Node& node) {
        if (!isTap(node.op) || code.textures[node.which] != texture) return false;
        const auto isOwn = [&](int axis) { return code[node.in[axis]] == Node{.op = Op::Pixel, .which = axis}; };
        return node.op != Op::Texel || node.offset != glm::ivec2(0) || !isOwn(0) || !isOwn(1);
    };
    const auto seesNeighbours = [&](const Node& node) { return code.seesNeighbours(node); };
    if (texture.size == code.size && std::ranges::none_of(code.nodes, isElsewhere) &&
        std::ranges::none_of(code.nodes, seesNeighbours))
        return shader::Access::OwnPixel;
    return shader::Access::Anywhere;
}

class Printer {
public:
    Printer(const Code& code, const Step& step, const Costs& costs, std::span<const Read> proved)
        : code_(lowered(code)), step_(step), branches_(findBranches(code_, costs)), texts_(code_.nodes.size()),
          depths_(code_.nodes.size()), module_(std::make_shared<Module>()) {
        for (const Texture& texture : code_.textures) {
            draw_.reads.push_back({texture.image, texture.sampling, accessTo(code, texture, proved)});
            module_->samplers.push_back(
                {.name = "texture " + to_string(module_->samplers.size()), .type = {.scalar = texture.scalar()}});
        }
    }

    Draw run() {
        findNamed();
        for (const Ref ref : code_.nodes.ids()) statement(ref);
        enter({});
        if (code_.discards != Ref::None) line("if (" + texts_[code_.discards] + ") { @discard; }");
        for (std::size_t first = 0; first < code_.outputs.size(); first += 4)
            output(std::span(code_.outputs).subspan(first, 4));

        Module& module = *module_;
        module.file = step_.module->file;
        module.body = declarations_ + body_;
        module.instructions = code_.nodes.size();
        module.inlined = true;
        module.discards = code_.discards != Ref::None;
        module.derivatives = std::ranges::any_of(code_.nodes, isDerivative, &Node::op);
        module.bias = code_.has(Op::SampleBias);
        module.hash = fingerprint(module);
        draw_.module = module_;
        return std::move(draw_);
    }

private:
    // A node gets no name if it is used once, under its own conditions: it is then written where it is used.
    void findNamed() {
        Table<Ref, int> uses(code_.nodes.size());
        for (const Ref ref : code_.nodes.ids()) {
            const Node& node = code_[ref];
            // GLSL would compute an operand of these in a branch, which few deserve.
            const bool mayBranch = node.op == Op::And || node.op == Op::Or || node.op == Op::Select;
            for (const Ref operand : node.operands())
                uses[operand] += mayBranch || branches_[operand] != branches_[ref] ? 2 : 1;
        }
        for (const Ref output : code_.outputs) ++uses[output];
        for (const Ref ref : code_.nodes.ids())
            named_.add(uses[ref] > 1 || isTap(code_[ref].op) || isDerivative(code_[ref].op));
    }

    void line(const std::string& text) { body_ += std::string(4 * (open_.size() + 1), ' ') + text + "\n"; }

    void enter(const Conditions& when) {
        while (std::ranges::mismatch(open_, when).in1 != open_.end()) {
            open_.pop_back();
            line("}");
        }
        while (open_.size() < when.size()) {
            const auto [test, holds] = when[open_.size()];
            line(std::string("if (") + (holds ? "" : "!") + texts_[test] + ") {");
            open_.emplace_back(test, holds);
        }
    }

    static std::string subscripts(const shader::Shape& shape, int scalar) {
        const auto subscript = [](bool has, int index) { return has ? "[" + to_string(index) + "]" : ""; };
        return subscript(shape.length > 0, scalar / shape.rows / shape.columns) +
               subscript(shape.columns > 1, scalar / shape.rows % shape.columns) +
               subscript(shape.rows > 1, scalar % shape.rows);
    }

    shader::Id newId() { return ++lastId_; }

    std::string uniform(const Node& node) {
        const auto position =
            static_cast<std::size_t>(std::ranges::find(draw_.uniforms, node.which) - draw_.uniforms.begin());
        if (position == draw_.uniforms.size()) {
            const std::vector<shader::Uniform>& own = step_.module->uniforms;
            const shader::Uniform& given =
                node.which < std::ssize(own) ? own[node.which] : step_.vertex->uniforms[node.which - own.size()];
            draw_.uniforms.push_back(node.which);
            module_->uniforms.push_back({.name = given.name, .id = newId(), .shape = given.shape});
        }
        const shader::Uniform& declared = module_->uniforms[position];
        return "@" + to_string(declared.id) + subscripts(declared.shape, static_cast<int>(node.number));
    }

    std::string input(const Node& node) {
        const shader::Port& given = step_.module->inputs[node.which];
        auto port = std::ranges::find(module_->inputs, given.name, &shader::Port::name);
        if (port == module_->inputs.end()) {
            port = module_->inputs.insert(port, given);
            port->id = newId();
        }
        return "@" + to_string(port->id) + subscripts(port->shape, static_cast<int>(node.number));
    }

    [[nodiscard]] std::string tap(const Node& node) const {
        const bool fetches = node.op == Op::Fetch;
        const std::string function = fetches ? "texelFetch" : node.op == Op::SampleLod ? "textureLod" : "texture";
        const std::string call = function + "(@sampler" + to_string(node.which) + (fetches ? ", ivec2(" : ", vec2(") +
                                 texts_[node.in[0]] + ", " + texts_[node.in[1]] + ")" +
                                 (node.in[2] == Ref::None ? "" : ", " + texts_[node.in[2]]) + ")";
        return draw_.reads[node.which].access == shader::Access::OwnPixel
                   ? "@own" + to_string(node.which) + "(" + call + ")"
                   : call;
    }

    [[nodiscard]] std::string arithmetic(const Node& node) const {
        std::string pattern = operation(node.op).glsl;
        if (node.op == Op::Convert) pattern = shader::Shape{node.type}.name() + pattern;
        if (node.op == Op::Select && node.type == Scalar::Float) pattern = "mix($2, $1, $0)";
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at)
            text += pattern[at] == '$' ? texts_[node.in[pattern[++at] - '0']] : pattern.substr(at, 1);
        return text;
    }

    std::string expression(const Node& node) {
        switch (node.op) {
        case Op::Constant: return shader::literal(node.number, node.type);
        case Op::Uniform: return uniform(node);
        case Op::Input: return input(node);
        case Op::Pixel: return std::string("(@fragCoord.") + "xy"[node.which] + " - 0.5)";
        case Op::Channel: return texts_[node.in[0]] + "." + "rgba"[node.which];
        default: return isTap(node.op) ? tap(node) : arithmetic(node);
        }
    }

    void statement(Ref ref) {
        const Node& node = code_[ref];
        texts_[ref] = expression(node);
        if (node.op == Op::Constant || node.op == Op::Uniform || node.op == Op::Input || node.op == Op::Channel) return;
        for (const Ref operand : node.operands()) depths_[ref] = std::max(depths_[ref], depths_[operand] + 1);
        if (!named_[ref] && depths_[ref] < deepestExpression) return;

        const std::string name = "t" + to_string(static_cast<int>(ref));
        const std::string type = shader::Shape{node.type, isTap(node.op) ? 4 : 1}.name();
        enter(branches_[ref]);
        if (!open_.empty()) declarations_ += "    " + type + " " + name + " = " + type + "(0);\n";
        line((open_.empty() ? type + " " : "") + name + " = " + std::exchange(texts_[ref], name) + ";");
        depths_[ref] = 0;
    }

    void output(std::span<const Ref> channels) {
        module_->outputs.push_back({module_->ports.size()});
        module_->ports.push_back({"color", newId(), {Scalar::Float, 4}});
        std::vector<std::string> parts;
        for (const Ref channel : channels) parts.push_back(texts_[channel]);
        line("@" + to_string(lastId_) + " = vec4(" + join(parts) + ");");
    }

    const Code code_;
    const Step& step_;
    const Table<Ref, Conditions> branches_;
    Table<Ref, bool> named_;
    Table<Ref, std::string> texts_;
    Table<Ref, int> depths_; // Of the operations nested in its text.
    Conditions open_;
    std::string declarations_; // Of what is computed in a branch.
    std::string body_;
    std::shared_ptr<Module> module_;
    shader::Id lastId_ = 0;
    Draw draw_;
};

} // namespace

Draw print(const Code& code, const Step& step, const Costs& costs, std::span<const Read> proved) {
    return Printer(code, step, costs, proved).run();
}

} // namespace lacquer::flat
