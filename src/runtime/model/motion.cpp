#include "model/motion.hpp"

#include "model/expression_parser.hpp"
#include "model/params.hpp"

#include <lacquer/detail/keys_text.hpp>
#include <lacquer/detail/text.hpp>

#include <cmath>

namespace lacquer::model {
namespace {

Assigned readKeys(const ParamDesc& param, const KeysText& given, const std::string& text) {
    const std::size_t count = param.numberCount();
    if (given.keys.size() * count > limits::jsonValues)
        return {"the keys of param " + quote(param.name.text) + " hold more than " +
                counted(limits::jsonValues, "number")};
    const bool discrete = param.type == ParamType::Bool || param.type == ParamType::Enum;
    Curve curve{.interpolation = discrete ? Interpolation::Step : given.interpolation, .loop = given.loop};
    std::vector<double> numbers(count);
    for (const auto& [seconds, value] : given.keys) {
        const std::string key = "the key at " + Value(seconds).toString() + " s";
        if (!curve.times.empty() && seconds <= curve.times.back())
            return {key + " of param " + quote(param.name.text) + " is not later than the one before it"};
        // A Curve gives an enum's value by its index, and a bool as a number.
        const std::optional<double> number =
            std::ranges::count(param.values, value) > 0 ? std::nullopt : parseNumber(value);
        if (const auto problem = assignParam(param, number ? Value(*number) : Value(value), numbers))
            return {*problem + ", in " + key};
        curve.setKey(seconds, numbers);
    }
    return {.motion = std::make_shared<const Motion>(Motion{{text, std::move(curve)}})};
}

/// The pieces between the commas that stand outside all brackets.
std::vector<std::string> listedExpressions(std::string_view text) {
    std::vector<std::string> pieces(1);
    int depth = 0;
    for (const char letter : text) {
        depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
        if (letter == ',' && depth == 0)
            pieces.emplace_back();
        else
            pieces.back() += letter;
    }
    return pieces;
}

/// Whether text that is no plain value was meant as an expression, rather than as a number or a name.
bool looksLikeExpression(const std::string& text) {
    const std::vector<std::string> pieces = split(text, ", ");
    const auto isTerm = [](const std::string& piece) {
        return piece == "time" || piece == "pi" ||
               (!parseNumber(piece) && piece.find_first_of("+-*/%()?<>=!^") != piece.npos);
    };
    return std::ranges::any_of(pieces, isTerm);
}

Assigned readExpressions(const ParamDesc& param, const std::string& text, std::span<double> numbers) {
    std::vector<std::string> pieces = listedExpressions(text);
    if (param.type == ParamType::Color && numbers.size() == 4 && pieces.size() == 3) pieces.emplace_back("1");
    if (pieces.size() != numbers.size())
        return {"param " + quote(param.name.text) + " takes " + counted(numbers.size(), "expression") +
                (numbers.size() > 1 ? ", with commas between" : "") + ", not " + quote(text.substr(0, 60))};
    Symbols symbols{.slots = {{"time", TimeSlot}}};
    symbols.addEnumValues(param);
    Motion motion{{text}};
    std::vector<double> constants;
    for (const std::string& piece : pieces) {
        Diagnostics diagnostics;
        const Expression& expression = motion.expressions.emplace_back(parseExpression(piece, symbols, diagnostics));
        if (!diagnostics.empty()) return {"for param " + quote(param.name.text) + ", " + diagnostics.front().message};
        if (expression.isConstant()) constants.push_back(expression.constant);
    }
    if (constants.size() == numbers.size()) return {assignParam(param, constants, numbers)};
    return {.motion = std::make_shared<const Motion>(std::move(motion))};
}

} // namespace

void Motion::evaluate(const ParamDesc& param, double seconds, std::span<const double> defaults,
                      std::span<double> numbers) const {
    std::array<double, FirstParamSlot> variables{};
    variables[TimeSlot] = seconds;
    const Curve::Place place = keys ? keys->placeOf(seconds) : Curve::Place{};
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        const double number = keys ? keys->at(place, at) : expressions[at](variables, 0);
        numbers[at] = std::isfinite(number) ? nearestAllowed(param, at, number) : defaults[at];
    }
}

Expression Motion::expressionFor(const ParamDesc& param, std::size_t position) const {
    using enum Term::Op;
    Expression result = keys ? Expression{.slots = {TimeSlot}, .terms = {{Keys}}} : expressions[position];
    if (keys) {
        result.keys = {.times = keys->times, .interpolation = keys->interpolation, .loop = keys->loop};
        for (std::size_t key = 0; key < keys->times.size(); ++key)
            result.keys.values.push_back(keys->key(key)[position]);
    }
    const auto add = [&result](const Term& term) {
        result.terms.push_back(term);
        return static_cast<int>(result.terms.size()) - 1;
    };
    if (result.terms.empty()) add({result.isConstant() ? Number : Variable, result.constant});

    // These terms do what `nearestAllowed` does.
    int value = static_cast<int>(result.terms.size()) - 1;
    const ParamType type = leafAt(param, position).type;
    if (type == ParamType::Bool) {
        add({NotEqual, 0, {value, add({Number, 0})}});
        return result;
    }
    if (isWhole(type)) value = add({Round, 0, {value}});
    const int least = add({Number, nearestAllowed(param, position, -HUGE_VAL)});
    const int most = add({Number, nearestAllowed(param, position, HUGE_VAL)});
    add({Clamp, 0, {value, least, most}});
    return result;
}

Assigned assignOrAnimate(const ParamDesc& param, const Value& value, std::span<double> numbers) {
    std::optional<std::string> problem = assignParam(param, value, numbers);
    if (!problem || !value.isText()) return {std::move(problem)};
    const std::string& text = value.text();
    if (const std::optional<KeysText> keys = KeysText::parse(text)) return readKeys(param, *keys, text);
    if (text.find(':') != text.npos && text.find('?') == text.npos)
        return {*problem + "; keys are written as in 'smooth loop 0:0 0.5:1 2:0'"};
    return looksLikeExpression(text) ? readExpressions(param, text, numbers) : Assigned{std::move(problem)};
}

std::shared_ptr<const Motion> defaultMotion(const ParamDesc& param) {
    if (!param.initial.isText()) return nullptr;
    std::vector<double> unused(param.numberCount());
    return assignOrAnimate(param, param.initial, unused).motion;
}

} // namespace lacquer::model
