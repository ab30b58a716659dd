#include "shader/unit.hpp"

#include "shader/numbers.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::shader {
namespace {

using Arguments = std::vector<std::string_view>;

// Takes the brackets at the start of `text` off it, and gives what stood between their commas.
Arguments takeArguments(std::string_view& text) {
    Arguments arguments;
    int depth = 0;
    for (std::size_t at = 0, start = 1; at < text.size(); ++at) {
        depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
        if (depth > 1 || (depth == 1 && text[at] != ',')) continue;
        arguments.push_back(trim(text.substr(start, at - start)));
        start = at + 1;
        if (depth == 1) continue;
        text.remove_prefix(start);
        break;
    }
    return arguments;
}

class BlankFiller {
public:
    BlankFiller(const Module& module, const UnitOptions& unit)
        : module_(module), unit_(unit),
          passesUsed_(std::ranges::any_of(unit.samplers, [](const auto& each) { return !each.used.empty(); })) {}

    std::string fill(std::string_view text) const {
        std::string result;
        for (std::size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@')) {
            result += text.substr(0, at);
            text.remove_prefix(at + 1);
            const std::string_view word = take(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
            result += blank(word, take(text, "0123456789"), text);
        }
        return result += text;
    }

private:
    static std::string_view take(std::string_view& text, std::string_view letters) {
        const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
        text.remove_prefix(taken.size());
        return taken;
    }

    // It takes the blank's arguments, if it has any, off `rest`.
    std::string blank(std::string_view word, std::string_view digits, std::string_view& rest) const {
        const auto number = parseInteger<std::size_t>(digits).value_or(0);
        if (word == "discard") return unit_.discardToFlag ? unit_.prefix + "discarded = true; return" : "discard";
        if (word == "sampler") return unit_.samplers.at(number).texture;
        if (word == "slot") return std::to_string(unit_.samplers.at(number).slot);
        if (word == "imageSlot") return std::to_string(unit_.images.at(number).slot);
        if (word == "used") return unit_.samplers.at(number).used;
        if (word == "imageUsed") return unit_.images.at(number).used;
        if (word == "usedBy" && !passesUsed_) return {};
        if (word == "declare") return declaration(static_cast<Id>(number), fill(takeArguments(rest).at(0)));
        if (word == "own" || word == "size" || word == "ownSize")
            return read(word, unit_.samplers.at(number), takeArguments(rest));
        if (word == "at" || word == "atProj" || word == "extent") return partial(word, takeArguments(rest));
        if (word != "with") return unit_.prefix + std::string(word) + std::string(digits);
        const std::string passed = fill(takeArguments(rest).at(0));
        return !passesUsed_ ? "" : ", " + (passed.empty() ? "vec4(0.0)" : passed);
    }

    // A constant is not `const`, as an index that is out of range would then be an error, even in a dead branch.
    [[nodiscard]] std::string declaration(Id id, const std::string& declared) const {
        const auto constant = std::ranges::find(module_.constants, id, &Uniform::id);
        if (constant != module_.constants.end())
            return declared + " = " + literal(constant->initial, constant->shape) + ";";
        return unit_.declared.contains(id) ? "" : "uniform " + declared + ";";
    }

    [[nodiscard]] std::string read(std::string_view word, const SamplerBinding& binding, const Arguments& given) const {
        if (word == "own" && !binding.value.empty()) return binding.value;
        if (word != "own" && !binding.size.empty() && (word == "size" || !binding.value.empty())) return binding.size;
        return fill(given.at(0));
    }

    [[nodiscard]] std::string partial(std::string_view word, const Arguments& given) const {
        const std::string used = fill(given.at(0));
        if (used.empty()) return fill(given.at(1));
        if (word == "extent") return "lqExtent(" + fill(given.at(1)) + ", " + used + ")";
        const std::string offset = given.size() > 2 ? fill(given[2]) : "0.0";
        return (word == "at" ? "lqAt(" : "lqAtProj(") + fill(given.at(1)) + ", " + used + ", vec2(" + offset + "))";
    }

    const Module& module_;
    const UnitOptions& unit_;
    bool passesUsed_;
};

} // namespace

Translation translateBody(const Module& module) {
    std::string code;
    for (const Uniform& uniform : module.uniforms) {
        const std::string id = std::to_string(uniform.id);
        code += "@declare" + id + "(" + uniform.shape.name() + " @" + id + ")\n";
    }
    return {code + "void @main() {\n" + module.body + "}\n"};
}

std::string fillBlanks(std::string_view code, const Module& module, const UnitOptions& options) {
    return BlankFiller(module, options).fill(code);
}

} // namespace lacquer::shader
