#include "format/expression.hpp"

#include "base/errors.hpp"
#include "format/params.hpp"

#include <lacquer/detail/text.hpp>

#include <muParser.h>

#include <cmath>

namespace lacquer::format {

struct Expression::Parser {
    mu::Parser parser;
    std::vector<double> values; // One for each of the expression's slots.
};

namespace {

using Unary = double (*)(double);

constexpr std::array<std::pair<const char*, Unary>, 8> unaryFunctions{{
    {"abs", [](double x) { return std::abs(x); }},
    {"floor", [](double x) { return std::floor(x); }},
    {"ceil", [](double x) { return std::ceil(x); }},
    {"round", [](double x) { return std::round(x); }},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"log2", [](double x) { return std::log2(x); }},
    {"sin", [](double x) { return std::sin(x); }},
    {"cos", [](double x) { return std::cos(x); }},
}};

void defineLanguage(mu::Parser& parser) {
    parser.ClearFun();
    parser.ClearConst();
    parser.EnableOptimizer(false); // It folds && and || through int, so that 0.5 is false.
    parser.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    parser.DefineOprtChars("%");
    parser.DefineOprt("%", +[](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
    parser.DefineInfixOprt("!", +[](double x) { return x == 0 ? 1.0 : 0.0; });
    // muparser takes no two signs in a row.
    parser.DefineInfixOprt("!!", +[](double x) { return x == 0 ? 0.0 : 1.0; });
    parser.DefineInfixOprt("-!", +[](double x) { return x == 0 ? -1.0 : 0.0; });
    for (const auto& [name, function] : unaryFunctions) parser.DefineFun(name, function);
    parser.DefineFun("pow", +[](double a, double b) { return std::pow(a, b); });
    parser.DefineFun("min", +[](const double* values, int count) { return *std::min_element(values, values + count); });
    parser.DefineFun("max", +[](const double* values, int count) { return *std::max_element(values, values + count); });
}

// What muparser would take, and the language does not have.
std::string foreignSyntax(std::string_view text) {
    if (text.size() > 4096) return "it is longer than 4096 characters";
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (std::string_view("=!<>").find(text[at]) != std::string_view::npos && text.substr(at + 1).starts_with('='))
            ++at;
        else if (text[at] == '=')
            return "expressions cannot assign; to compare, write ==";
        else if (text[at] == '^')
            return "there is no ^; write pow(a, b)";
        else if (text[at] == '"' || text[at] == '\'')
            return "there is no text in expressions; an enum's value is param.value";
        else if (static_cast<unsigned char>(text[at]) > 126)
            return "it has a character that is not ASCII";
    }
    return {};
}

std::string unknownName(const std::string& name, const Symbols& symbols) {
    std::vector<std::string> known{"min", "max", "pow"};
    for (const auto& entry : symbols.slots) known.push_back(entry.first);
    for (const auto& entry : symbols.constants) known.push_back(entry.first);
    for (const auto& entry : unaryFunctions) known.emplace_back(entry.first);
    if (symbols.slots.contains(name + ".x"))
        return quote(name) + " has several components; name one, as " + name + ".x";
    return "unknown name " + quote(name) + suggestion(name, known);
}

} // namespace

Expression::Expression(const Expr& source, const Symbols& symbols, Diagnostics& diagnostics) : source_(source) {
    if (const std::optional<double> number = parseNumber(source.text)) {
        constant_ = *number;
        return;
    }
    if (const auto found = symbols.slots.find(source.text); found != symbols.slots.end()) {
        slots_ = {found->second};
        return;
    }
    const auto report = [&](const std::string& problem) {
        addError(diagnostics, {source.where, "in the expression " + quote(source.text.substr(0, 80)) + ": " + problem});
    };
    if (const std::string problem = foreignSyntax(source.text); !problem.empty()) {
        report(problem);
        return;
    }
    try {
        auto compiled = std::make_shared<Parser>();
        mu::Parser& parser = compiled->parser;
        defineLanguage(parser);
        parser.SetExpr(source.text);
        const mu::varmap_type used = parser.GetUsedVar();
        compiled->values.reserve(used.size());
        std::vector<int> slots;
        bool known = true;
        for (const auto& [name, address] : used) {
            if (const auto slot = symbols.slots.find(name); slot != symbols.slots.end()) {
                slots.push_back(slot->second);
                parser.DefineVar(name, &compiled->values.emplace_back(1));
            } else if (const auto constant = symbols.constants.find(name); constant != symbols.constants.end()) {
                parser.DefineConst(name, constant->second);
            } else {
                report(unknownName(name, symbols));
                known = false;
            }
        }
        if (!known) return;
        const double value = parser.Eval();
        if (parser.GetNumResults() != 1) {
            report("a comma stands outside any function; a decimal point is '.'");
        } else if (slots.empty()) {
            constant_ = value;
        } else {
            slots_ = std::move(slots);
            parser_ = std::move(compiled);
        }
    } catch (const mu::ParserError& error) {
        // An unknown function is taken for a variable, so that the complaint is about the bracket after it.
        const std::string_view before =
            trim(std::string_view(source.text).substr(0, source.text.rfind('(', std::max(error.GetPos(), 0))));
        const std::string name(before.substr(before.find_last_of(" ()+-*/%<>=!&|?:,") + 1));
        const bool call = error.GetCode() == mu::ecUNEXPECTED_PARENS && error.GetToken() == "(" && !name.empty();
        report(call && !symbols.slots.contains(name) ? unknownName(name, symbols) : error.GetMsg());
    }
}

Expression Expression::variable(int slot) {
    Expression expression;
    expression.slots_ = {slot};
    return expression;
}

double Expression::operator()(std::span<const double> variables, int index) const {
    const auto read = [&](int slot) { return slot == IndexSlot ? index : variables[static_cast<std::size_t>(slot)]; };
    if (!parser_) return slots_.empty() ? constant_ : read(slots_[0]);
    std::ranges::transform(slots_, parser_->values.begin(), read);
    return parser_->parser.Eval();
}

bool Expression::uses(int slot) const { return std::ranges::find(slots_, slot) != slots_.end(); }

} // namespace lacquer::format
