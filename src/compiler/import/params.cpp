#include "import/params.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::importing {

std::string Params::candidate(const std::string& wanted, int attempt) const {
    const std::string name = numbered(toIdentifier(wanted), attempt);
    return reserved_.contains(name) ? name + "_" : name;
}

std::string Params::add(JsonOut& table, const std::string& wanted, JsonOut entry) {
    for (int attempt = 1;; ++attempt) {
        std::string name = candidate(wanted, attempt);
        if (taken_.insert(name).second)
            table[name] = std::move(entry);
        else if (!table.contains(name) || table[name] != entry)
            continue;
        return name;
    }
}

std::string Params::addTarget(const std::string& wanted) {
    for (int attempt = 1;; ++attempt)
        if (std::string name = candidate(wanted, attempt); taken_.insert(name).second) return name;
}

std::string Params::addUniform(const Global& uniform, std::vector<double> numbers, const std::string& description) {
    const int size = uniform.rows * uniform.columns;
    int length = std::clamp(uniform.length, 1, longestParam);
    numbers.resize(static_cast<std::size_t>(size) * static_cast<std::size_t>(length));
    if (uniform.scalar == Global::Scalar::Int)
        for (double& number : numbers) number = std::trunc(number);

    JsonOut param;
    if (size == 1) {
        param["type"] = uniform.scalar == Global::Scalar::Float ? "float"
                        : uniform.scalar == Global::Scalar::Int ? "int"
                                                                : "bool";
    } else if (uniform.columns == 1 || isOneOf(uniform.type, {"mat3", "mat4"})) {
        param["type"] = (uniform.columns == 1 ? "vec" : "mat") + std::to_string(uniform.rows);
    } else {
        param["type"] = "float";
        length *= size;
    }
    if (length > 1) param["length"] = length;
    if (numbers.size() == 1)
        param["default"] = uniform.scalar == Global::Scalar::Bool ? JsonOut(numbers[0] != 0) : JsonOut(numbers[0]);
    else if (uniform.columns > 1 || std::ranges::any_of(numbers, [](double number) { return number != 0; }))
        param["default"] = numbers;
    if (!description.empty()) param["description"] = description;
    return addParam(uniform.name, std::move(param));
}

JsonOut Params::srgbCompositor(const std::string& description, const JsonOut& targets, const JsonOut& steps) const {
    JsonOut compositor;
    if (!description.empty()) compositor["description"] = description;
    compositor["space"] = "srgb";
    writeTo(compositor);
    compositor["targets"] = targets;
    compositor["steps"] = steps;
    return compositor;
}

void Params::writeTo(JsonOut& compositor) const {
    compositor["params"] = params_;
    compositor["images"] = images_;
}

JsonOut copyStep(const std::string& from, const std::string& to) {
    JsonOut step;
    step["copy"] = from;
    if (to != "output") step["target"] = to;
    return step;
}

JsonOut stretchStep(const std::string& from, const std::string& to) {
    JsonOut step = copyStep(from, to);
    step["copy"] = {{"from", from}, {"filter", "bilinear"}};
    return step;
}

JsonOut flatImage(const std::vector<double>& color, const std::string& description) {
    JsonOut image;
    image["color"] = color;
    image["space"] = "data";
    image["description"] = description;
    return image;
}

} // namespace lacquer::importing
