#include "library/bare_shader.hpp"

#include "base/errors.hpp"
#include "model/definition.hpp"
#include "model/params.hpp"

#include <lacquer/detail/text.hpp>

#include <sstream>

namespace lacquer::library {
namespace {

/// Nothing for a shape that no param has, such as mat2.
std::optional<ParamType> paramTypeOf(const shader::Shape& shape) {
    using enum ParamType;
    if (shape.columns == 3 && shape.rows == 3) return Mat3;
    if (shape.columns == 4 && shape.rows == 4) return Mat4;
    if (shape.columns > 1) return std::nullopt;
    if (shape.rows > 1) return std::array{Vec2, Vec3, Vec4}.at(shape.rows - 2);
    return shape.scalar == shader::Scalar::Float ? Float : shape.scalar == shader::Scalar::Bool ? Bool : Int;
}

struct UniformLine {
    int number = 1;
    std::string comment{};
};

/// By name: each word of a line that declares a uniform.
std::map<std::string, UniformLine> uniformLines(const format::SourceFile& file) {
    std::map<std::string, UniformLine> found;
    std::istringstream lines(normalizeText(file.bytes, file.path));
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        const std::size_t slashes = std::min(line.find("//"), line.size());
        const std::vector<std::string> words = split(line.substr(0, slashes), " \t,;=[()");
        if (std::ranges::count(words, "uniform") == 0) continue;
        const std::string comment(trim(line.substr(std::min(slashes + 2, line.size()))));
        for (const std::string& word : words) found.try_emplace(word, UniformLine{number, comment});
    }
    return found;
}

void takeComment(ParamDesc& param, const std::string& comment) {
    param.description = comment;
    const std::string first = comment.substr(0, comment.find(' '));
    const std::size_t dots = first.find("..");
    const std::optional<double> least = parseNumber(first.substr(0, dots));
    const std::optional<double> most = dots == first.npos ? std::nullopt : parseNumber(first.substr(dots + 2));
    const auto isOutside = [&](double number) { return number < least || number > most; };
    if (!least || !most || least >= most || std::ranges::any_of(param.initial.numbers(), isOutside)) return;
    param.min = *least;
    param.max = *most;
    param.description = trim(std::string_view(comment).substr(first.size()));
}

} // namespace

std::vector<ParamDesc> paramsOfShader(const shader::Module& module, const format::SourceFile& file,
                                      Diagnostics& warnings) {
    std::map<std::string, UniformLine> lines = uniformLines(file);
    std::vector<ParamDesc> params;
    for (const shader::Uniform& uniform : module.uniforms) {
        const std::optional<ParamType> type = paramTypeOf(uniform.shape);
        if (!type || model::builtinFor(uniform) != nullptr) continue;
        const UniformLine& line = lines[uniform.name];
        std::vector<double> initial = uniform.initial;
        if (uniform.shape.scalar == shader::Scalar::Float)
            for (double& number : initial) number = shortestDecimal(static_cast<float>(number));
        ParamDesc param{.name = {uniform.name, {file.path, line.number}},
                        .type = *type,
                        .initial = initial,
                        .length = std::max(uniform.shape.length, 1),
                        .step = uniform.shape.scalar == shader::Scalar::Float ? 0.0 : 1.0};
        takeComment(param, line.comment);

        // What cannot be a param, such as a member of a struct or a very long array, keeps its initialiser.
        Diagnostics unfit;
        std::vector<double> numbers = model::checkParam(param, unfit);
        if (!unfit.empty() || numbers.size() != uniform.shape.count() ||
            (!initial.empty() && model::assignParam(param, initial, numbers)))
            continue;
        if (initial.empty())
            warnings.push_back({param.name.where,
                                "the uniform " + quote(uniform.name) + " has no initialiser, so its param starts at " +
                                    Value(numbers.front()).toString() +
                                    suggestion(uniform.name, namesOf(model::builtinUniforms())),
                                Severity::Warning});
        params.push_back(std::move(param));
    }
    std::ranges::stable_sort(params, {}, [](const ParamDesc& param) { return param.name.where.line; });
    return params;
}

} // namespace lacquer::library
