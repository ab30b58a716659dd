#include "model/params.hpp"

#include <lacquer/chain.hpp>
#include <lacquer/detail/text.hpp>

#include <cctype>
#include <cmath>

namespace lacquer::model {
namespace {

std::size_t components(ParamType type) {
    switch (type) {
    case ParamType::Vec2: return 2;
    case ParamType::Vec3: return 3;
    case ParamType::Vec4:
    case ParamType::Color: return 4;
    case ParamType::Mat3: return 9;
    case ParamType::Mat4: return 16;
    default: return 1;
    }
}

double bound(const Value& given, std::size_t component, double otherwise) {
    const std::span<const double> numbers = given.numbers();
    if (numbers.size() == 1) return numbers[0];
    return component < numbers.size() ? numbers[component] : otherwise;
}

Value parseText(const ParamDesc& param, std::string_view text) {
    if (const auto found = std::ranges::find(param.values, text); found != param.values.end())
        return found - param.values.begin();
    if (param.type == ParamType::Bool && (text == "true" || text == "on")) return true;
    if (param.type == ParamType::Bool && (text == "false" || text == "off")) return false;
    if (param.type == ParamType::Enum) return {};
    std::vector<double> numbers;
    if (param.type == ParamType::Color && text.starts_with('#') && text.size() % 2 == 1) {
        for (std::size_t at = 1; at < text.size(); at += 2) {
            const std::optional<unsigned> level = parseInteger<unsigned>(text.substr(at, 2), 16);
            if (!level) return {};
            numbers.push_back(*level / 255.0);
        }
        return numbers;
    }
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        const std::optional<double> number = parseNumber(trim(text.substr(start, end - start)));
        if (!number) return {};
        numbers.push_back(*number);
        start = end + 1;
    }
    return numbers;
}

std::string expected(const ParamDesc& param) {
    if (param.length > 1) return counted(numberCount(param), "number");
    switch (param.type) {
    case ParamType::Float: return "a number";
    case ParamType::Int: return "a whole number";
    case ParamType::Bool: return "true or false";
    case ParamType::Color: return "3 or 4 numbers, or #rrggbb";
    case ParamType::Enum: return "one of " + join(param.values);
    default: return counted(numberCount(param), "number");
    }
}

bool fitsType(const ParamDesc& param, double number) {
    const bool whole = number == std::floor(number);
    switch (param.type) {
    case ParamType::Int: return whole && std::abs(number) <= 2147483647.0;
    case ParamType::Bool: return number == 0 || number == 1;
    case ParamType::Enum: return whole && number >= 0 && number < static_cast<double>(param.values.size());
    default: return std::isfinite(number);
    }
}

bool isIdentifier(std::string_view name) {
    const auto fits = [](unsigned char c) { return c == '_' || (c < 128 && std::isalnum(c) != 0); };
    return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, fits);
}

} // namespace

std::size_t numberCount(const ParamDesc& param) {
    return components(param.type) * static_cast<std::size_t>(std::clamp(param.length, 1, 1024));
}

std::optional<std::string> assignParam(const ParamDesc& param, const Value& value, std::span<double> numbers) {
    const Value parsed = value.isText() ? parseText(param, value.text()) : Value{};
    const std::span<const double> given = value.isText() ? parsed.numbers() : value.numbers();
    const auto refuse = [&](const std::string& wanted) {
        return "param " + quote(param.name.text) + " takes " + wanted + ", not " +
               quote(value.toString().substr(0, 60)) + suggestion(value.text(), param.values);
    };
    const bool opaque = param.type == ParamType::Color && given.size() == 3 && numbers.size() == 4;
    if (given.size() != numbers.size() && !opaque) return refuse(expected(param));
    for (std::size_t at = 0; at < given.size(); ++at) {
        if (!fitsType(param, given[at])) return refuse(expected(param));
        // A bound that has been through a float, as from a slider, still counts as inside.
        const double least = bound(param.min, at % components(param.type), -HUGE_VAL);
        const double most = bound(param.max, at % components(param.type), HUGE_VAL);
        if (given[at] < least - std::abs(least) * 1e-7) return refuse("at least " + param.min.toString());
        if (given[at] > most + std::abs(most) * 1e-7) return refuse("at most " + param.max.toString());
    }
    std::ranges::copy(given, numbers.begin());
    if (opaque) numbers[3] = 1;
    return std::nullopt;
}

std::vector<double> checkParam(const ParamDesc& param, Diagnostics& diagnostics) {
    const auto report = [&](const std::string& problem) {
        diagnostics.push_back({param.name.where, "param " + quote(param.name.text) + " " + problem});
    };
    const std::size_t each = components(param.type);
    if (!isIdentifier(param.name.text)) report("needs a name that GLSL accepts: ASCII letters, digits and _");
    if ((param.type == ParamType::Enum) == param.values.empty())
        report(param.values.empty() ? "is an enum, and needs 'values'" : "has 'values', which only an enum can have");
    if (param.constant && (param.length > 1 || each > 4)) report("cannot be constant, as it is an array or a matrix");
    const ParamType forWidget = param.widget == Widget::Wheel    ? ParamType::Vec3
                                : param.widget == Widget::Object ? ParamType::Int
                                                                 : ParamType::Vec2;
    if (param.widget != Widget::Plain && (param.type != forWidget || param.length > 1))
        report("does not fit its 'widget': a wheel is for one vec3, an object for one int, and a trigger for one vec2");
    for (const Value* limit : {&param.min, &param.max}) {
        const std::size_t count = limit->numbers().size();
        if (limit->isText() || (count > 1 && count != each && (param.type != ParamType::Color || count != 3)))
            report("needs one number, or one for each component, in 'min' and 'max'");
    }

    std::vector<double> numbers(numberCount(param));
    const std::size_t diagonal = each == 9 ? 4 : 5;
    bool crossed = false;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        const bool one = (each > 4 && at % each % diagonal == 0) || (param.type == ParamType::Color && at % 4 == 3);
        const double least = bound(param.min, at % each, -HUGE_VAL);
        const double most = bound(param.max, at % each, HUGE_VAL);
        crossed |= least > most;
        numbers[at] = std::max(least, std::min(one ? 1.0 : 0.0, most));
    }
    if (crossed) report("has a 'min' above its 'max'");
    return numbers;
}

Value paramValue(const ParamDesc& param, std::span<const double> numbers) {
    if (param.type == ParamType::Enum && numbers.size() == 1)
        return param.values.at(static_cast<std::size_t>(numbers[0]));
    return numbers;
}

} // namespace lacquer::model

double lacquer::nearestAllowed(const ParamDesc& param, std::size_t position, double number) {
    if (param.type == ParamType::Bool) return number != 0 ? 1 : 0;
    double least = model::bound(param.min, position % model::components(param.type), -HUGE_VAL);
    double most = model::bound(param.max, position % model::components(param.type), HUGE_VAL);
    if (param.type == ParamType::Int || param.type == ParamType::Enum) {
        const bool isEnum = param.type == ParamType::Enum;
        least = std::max(std::ceil(least), isEnum ? 0 : -2147483647.0);
        most = std::min(std::floor(most), isEnum ? static_cast<double>(param.values.size()) - 1 : 2147483647.0);
        number = std::round(number);
    }
    return std::max(least, std::min(number, most));
}
