#include "model/params.hpp"

#include <lacquer/chain.hpp>
#include <lacquer/detail/text.hpp>

#include <cctype>
#include <cmath>

namespace lacquer::model {
namespace {

std::size_t components(ParamType type) {
    switch (type) {
    case ParamType::Vec2:
    case ParamType::IVec2: return 2;
    case ParamType::Vec3:
    case ParamType::IVec3: return 3;
    case ParamType::IVec4:
    case ParamType::Vec4:
    case ParamType::Color: return 4;
    case ParamType::Mat3: return 9;
    case ParamType::Mat4: return 16;
    default: return 1;
    }
}

std::size_t elementSize(const ParamDesc& param) {
    if (param.type != ParamType::Struct) return components(param.type);
    std::size_t count = 0;
    for (const ParamDesc& member : param.members) count += member.numberCount();
    return std::max<std::size_t>(count, 1);
}

/// One number of a param.
struct Leaf {
    const ParamDesc& desc;
    std::size_t component = 0;
};

Leaf findLeaf(const ParamDesc& param, std::size_t position) {
    position %= elementSize(param);
    for (const ParamDesc& member : param.members) {
        if (position < member.numberCount()) return findLeaf(member, position);
        position -= member.numberCount();
    }
    return {param, position};
}

// How a path would name the element and the member that hold that one of `count` numbers.
std::string pathTo(const ParamDesc& param, std::size_t position, std::size_t count) {
    const std::size_t each = elementSize(param);
    std::string path = param.name.text + (count > each ? "[" + std::to_string(position / each) + "]" : "");
    position %= each;
    for (const ParamDesc& member : param.members) {
        if (position < member.numberCount()) return path + "." + pathTo(member, position, member.numberCount());
        position -= member.numberCount();
    }
    return path;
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

std::string expected(const ParamDesc& param, std::size_t count) {
    if (param.type == ParamType::Color && count == 4) return "3 or 4 numbers, or #rrggbb";
    if (count > 1) return counted(count, "number");
    if (param.type == ParamType::Enum) return "one of " + join(param.values);
    return param.type == ParamType::Bool ? "true or false" : isWhole(param.type) ? "a whole number" : "a number";
}

bool fitsType(const ParamDesc& param, double number) {
    if (param.type == ParamType::Bool) return number == 0 || number == 1;
    if (isWhole(param.type) && (number != std::floor(number) || std::abs(number) > 2147483647.0)) return false;
    if (param.type == ParamType::Enum) return number >= 0 && number < static_cast<double>(param.values.size());
    return std::isfinite(number);
}

// What the number would have to be. Empty if it fits.
std::string whatItTakes(const Leaf& leaf, double number) {
    const ParamDesc& param = leaf.desc;
    if (!fitsType(param, number)) return std::isfinite(number) ? expected(param, 1) : "a finite number";
    // A bound that has been through a float, as from a slider, still counts as inside.
    const double least = bound(param.min, leaf.component, -HUGE_VAL);
    const double most = bound(param.max, leaf.component, HUGE_VAL);
    if (number < least - std::abs(least) * 1e-7) return "at least " + param.min.toString();
    return number > most + std::abs(most) * 1e-7 ? "at most " + param.max.toString() : "";
}

// The numbers of one element: its members' defaults.
std::vector<double> checkMembers(const ParamDesc& param, Diagnostics& diagnostics) {
    std::vector<double> numbers;
    for (const ParamDesc& member : param.members) {
        std::vector<double> own = checkParam(member, diagnostics);
        const auto problem = member.initial.empty() ? std::nullopt : assignParam(member, member.initial, own);
        if (problem) diagnostics.push_back({member.name.where, "wrong default: " + *problem});
        if (member.constant) diagnostics.push_back({member.name.where, "a member of a struct cannot be constant"});
        numbers.insert(numbers.end(), own.begin(), own.end());
    }
    return numbers;
}

} // namespace

bool isIdentifier(std::string_view name) {
    const auto fits = [](unsigned char c) { return c == '_' || (c < 128 && std::isalnum(c) != 0); };
    return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, fits);
}

bool isWhole(ParamType type) {
    return type == ParamType::Int || type == ParamType::Enum || (type >= ParamType::IVec2 && type <= ParamType::IVec4);
}

const ParamDesc& leafAt(const ParamDesc& param, std::size_t position) { return findLeaf(param, position).desc; }

std::optional<ParamPart> findParam(std::span<const ParamDesc> params, std::string_view path) {
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    const int index = indexOf(params, name);
    if (index < 0) return std::nullopt;
    const ParamDesc& param = params[index];
    ParamPart part{index, &param, 0, param.numberCount()};
    path.remove_prefix(name.size());
    if (const std::size_t close = path.find(']'); path.starts_with('[') && close != std::string_view::npos) {
        const int element = parseInteger(path.substr(1, close - 1)).value_or(-1);
        if (element < 0 || element >= param.length) return std::nullopt;
        part.count = elementSize(param);
        part.first = part.count * static_cast<std::size_t>(element);
        path.remove_prefix(close + 1);
    }
    if (path.empty()) return part;
    const bool isOneElement = path.starts_with('.') && part.count == elementSize(param);
    const std::optional<ParamPart> inner = isOneElement ? findParam(param.members, path.substr(1)) : std::nullopt;
    if (!inner) return std::nullopt;
    for (const ParamDesc& earlier : std::span(param.members).first(inner->param)) part.first += earlier.numberCount();
    return ParamPart{index, inner->desc, part.first + inner->first, inner->count};
}

std::optional<std::string> assignParam(const ParamDesc& param, const Value& value, std::span<double> numbers) {
    const Value parsed = value.isText() ? parseText(param, value.text()) : Value{};
    const std::span<const double> given = value.isText() ? parsed.numbers() : value.numbers();
    const auto refuse = [&](const std::string& wanted) {
        return "param " + quote(param.name.text) + " takes " + wanted + ", not " +
               quote(value.toString().substr(0, 60)) + suggestion(value.text(), param.values);
    };
    const bool opaque = param.type == ParamType::Color && given.size() == 3 && numbers.size() == 4;
    if (given.size() != numbers.size() && !opaque) return refuse(expected(param, numbers.size()));
    for (std::size_t at = 0; at < given.size(); ++at) {
        const std::string wanted = whatItTakes(findLeaf(param, at), given[at]);
        if (wanted.empty()) continue;
        if (given.size() == 1) return refuse(wanted);
        return "param " + quote(pathTo(param, at, numbers.size())) + " takes " + wanted + ", not " +
               Value(given[at]).toString() + " (number " + std::to_string(at + 1) + " of " +
               std::to_string(given.size()) + ")";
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
    if ((param.type == ParamType::Struct) == param.members.empty())
        report(param.members.empty() ? "is a struct, and needs 'members'"
                                     : "has 'members', which only a struct can have");
    if (param.numberCount() > limits::jsonValues)
        throw Error(Error::Cause::InvalidFile, "the params hold too many numbers", param.name.where);
    if (param.constant && (param.length > 1 || each > 4 || !param.members.empty()))
        report("cannot be constant, as it is an array, a matrix or a struct");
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

    std::vector<double> numbers(param.numberCount());
    if (const std::vector<double> element = checkMembers(param, diagnostics); !element.empty()) {
        for (std::size_t at = 0; at < numbers.size(); ++at) numbers[at] = element[at % element.size()];
        return numbers;
    }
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

namespace lacquer {

std::string_view paramTypeName(ParamType type) {
    return std::array{"float", "int",  "bool", "vec2",  "vec3",  "vec4",  "color",
                      "enum",  "mat3", "mat4", "ivec2", "ivec3", "ivec4", "struct"}[static_cast<std::size_t>(type)];
}

// Past the limit it stays just there, however deeply arrays nest.
std::size_t ParamDesc::numberCount() const {
    return std::min<std::size_t>(model::elementSize(*this) * static_cast<std::size_t>(std::clamp(length, 1, 1024)),
                                 limits::jsonValues + 1);
}

double nearestAllowed(const ParamDesc& param, std::size_t position, double number) {
    const auto [leaf, component] = model::findLeaf(param, position);
    if (leaf.type == ParamType::Bool) return number != 0 ? 1 : 0;
    double least = model::bound(leaf.min, component, -HUGE_VAL);
    double most = model::bound(leaf.max, component, HUGE_VAL);
    if (model::isWhole(leaf.type)) {
        const bool isEnum = leaf.type == ParamType::Enum;
        least = std::max(std::ceil(least), isEnum ? 0 : -2147483647.0);
        most = std::min(std::floor(most), isEnum ? static_cast<double>(leaf.values.size()) - 1 : 2147483647.0);
        number = std::round(number);
    }
    return std::max(least, std::min(number, most));
}

} // namespace lacquer
