#include "plan/definition.hpp"

#include "base/errors.hpp"
#include "base/formats.hpp"
#include "format/params.hpp"
#include "plan/library.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>

namespace lacquer::plan {
namespace {

class Definer {
public:
    Definer(Definition& definition, Library& library, Diagnostics& diagnostics)
        : definition_(definition), desc_(definition.desc), library_(library), diagnostics_(diagnostics) {}

    void run() {
        definition_.defaults.resize(format::FirstParamSlot);
        for (const ParamDesc& each : desc_.params) param(each);
        for (const LetDesc& each : desc_.lets) let(each);
        for (const ImageDesc& each : desc_.images) image(each);
        if (desc_.techniques.empty())
            technique({}, desc_.steps);
        else if (!desc_.steps.empty())
            error(desc_.steps[0].where, "a compositor has 'steps' or 'techniques', not both");
        for (const TechniqueDesc& each : desc_.techniques) technique(each, each.steps);
    }

private:
    void error(const Location& where, std::string message) { addError(diagnostics_, {where, std::move(message)}); }

    Expression compile(const Expr& source) { return {source, definition_.symbols, diagnostics_}; }

    void claim(std::set<std::string>& names, const Text& name, const char* what) {
        if (!names.insert(name.text).second)
            error(name.where, "the name " + quote(name.text) + " is already that of " + what);
    }

    int addSlots(const Text& name, const std::vector<double>& values) {
        const int first = static_cast<int>(definition_.defaults.size());
        definition_.defaults.insert(definition_.defaults.end(), values.begin(), values.end());
        definition_.symbols.slots.erase(name.text);
        if (values.size() == 1) definition_.symbols.slots[name.text] = first;
        for (int at = 0; at < std::ssize(values) && values.size() > 1 && values.size() <= 4; ++at)
            for (const char* letters : {"xyzw", "rgba"})
                definition_.symbols.slots[name.text + "." + letters[at]] = first + at;
        return first;
    }

    void param(const ParamDesc& desc) {
        claim(values_, desc.name, "a param");
        if (definition_.defaults.size() > limits::jsonValues)
            throw Error(Error::Cause::InvalidFile, "the params hold too many numbers", desc.name.where);
        definition_.paramSlots.push_back(addSlots(desc.name, format::checkParam(desc, diagnostics_)));
        if (desc.constant)
            std::ranges::copy(definition_.param(definition_.paramSlots.size() - 1).components,
                              std::back_inserter(definition_.constants));
        for (std::size_t at = 0; at < desc.values.size(); ++at)
            definition_.symbols.constants[desc.name.text + "." + desc.values[at]] = static_cast<double>(at);
    }

    void let(const LetDesc& desc) {
        claim(values_, desc.name, "a param");
        Expression value = compile(desc.value);
        if (value.uses(format::IndexSlot))
            error(desc.value.where, "'let' stands outside any repeat, so it cannot use 'index'");
        definition_.lets.push_back({addSlots(desc.name, {0}), std::move(value)});
    }

    void checkName(const Text& name) {
        if (name.empty() || name.text.find_first_of(".[]") != std::string::npos)
            error(name.where, quote(name.text) + " cannot be a name: dots and brackets are reserved");
    }

    void image(const ImageDesc& desc) {
        checkName(desc.name);
        claim(values_, desc.name, "a param or an image");
        if (desc.name.text == "input" || desc.name.text == "output")
            error(desc.name.where, quote(desc.name.text) + " is a target, and cannot name an image");
        if (!desc.file.empty() && !desc.color.empty())
            error(desc.name.where, "image " + quote(desc.name.text) + " has 'file' or 'color', not both");
        try {
            if (!desc.file.empty() || !desc.color.empty()) (void)library_.picture(desc, desc.file, desc_.inputSpace);
        } catch (const Error& problem) {
            append(diagnostics_, problem.diagnostics());
        }
    }

    std::vector<Expression> positives(const std::vector<Expr>& sources, const std::string& what) {
        std::vector<Expression> result;
        for (const Expr& source : sources) {
            result.push_back(compile(source));
            if (!result.back().slots().empty() || result.back()({}, 0) > 0) continue;
            error(source.where, what + " must be above 0, not " + source.text);
            result.back() = 1;
        }
        return result;
    }

    Ref sizeOf(const Text& name, const std::vector<Target>& earlier) {
        const Ref ref{indexOf(earlier, name.text), indexOf(desc_.images, name.text), {}, false, name.where};
        std::vector<std::string> known = namesOf(earlier);
        for (const ImageDesc& each : desc_.images) known.push_back(each.name.text);
        if (!ref.valid())
            error(name.where, "'of' names " + quote(name.text) + ", which is no image or earlier target" +
                                  suggestion(name.text, known));
        return ref;
    }

    void shape(const TargetDesc& desc, Target& target, const std::vector<Target>& earlier) {
        const std::string what = "target " + quote(target.name);
        const auto refuse = [&](const char* why) { error(target.where, what + why); };
        target.scale = positives(desc.scale, "the 'scale' of " + what);
        target.size = positives(desc.size, "the 'size' of " + what);
        if (!desc.of.empty()) target.of = sizeOf(desc.of, earlier);
        if (!desc.samples.empty()) target.samples = positives({desc.samples}, "the 'samples' of " + what)[0];
        target.allLevels = desc.levels.text == "all";
        target.cube = desc.layers.text == "cube";
        if (!desc.levels.empty())
            target.levels =
                target.allLevels ? Expression(limits::levels) : positives({desc.levels}, "the 'levels' of " + what)[0];
        if (!desc.layers.empty())
            target.layers = target.cube ? Expression(6) : positives({desc.layers}, "the 'layers' of " + what)[0];
        target.scope = desc.scope;
        if (desc.scale.size() > 2 || (!desc.size.empty() && desc.size.size() != 2)) {
            refuse(" has two axes");
            target.size.clear();
        }
        if (!desc.size.empty() && (!desc.scale.empty() || !desc.of.empty()))
            refuse(" has a 'size', so it cannot have 'scale' or 'of'");
        const auto ofView = [](const Expression& side) {
            return side.uses(format::WidthSlot) || side.uses(format::HeightSlot);
        };
        if (desc.scope == Scope::Global && (desc.size.empty() || std::ranges::any_of(target.size, ofView)))
            refuse(" is global, so it needs a 'size' that no view decides");
    }

    void target(const TargetDesc& desc, std::vector<Target>& targets, std::set<std::string>& names) {
        checkName(desc.name);
        claim(names, desc.name, "a target or an image");
        Target result{desc.name.text, desc.name.where, desc.format.value_or(Format::Rgba16F)};
        result.history = desc.history;
        definition_.hasState |= desc.history || desc.scope != Scope::Local;
        if (desc.name.text != "input" && desc.name.text != "output") {
            shape(desc, result, targets);
            return targets.push_back(std::move(result));
        }
        if (!desc.scale.empty() || !desc.size.empty() || !desc.of.empty() || !desc.samples.empty() ||
            !desc.levels.empty() || !desc.layers.empty() || desc.scope != Scope::Local)
            error(result.where,
                  quote(result.name) + " is at the view's size; declare it only for 'format' or 'history'");
        if (info(result.format).isDepth() || info(result.format).isInteger()) {
            error(result.where,
                  quote(result.name) + " needs a normalised or float format, not " + quote(formatName(result.format)));
            result.format = Format::Rgba16F;
        }
        result.history &= result.name == "output"; // Each frame begins by replacing `input`.
        targets[indexOf(targets, result.name)] = result;
    }

    void technique(const TechniqueDesc& desc, const std::vector<StepDesc>& steps) {
        Technique result{desc.quality.text, desc.extensions};
        for (const char* name : reservedTargets) result.targets.push_back({name, desc_.where});
        result.targets[SceneDepth].format = Format::Depth24Stencil8;
        std::set<std::string> names;
        for (const ImageDesc& each : desc_.images) names.insert(each.name.text);
        for (const auto* list : {&desc_.targets, &desc.targets})
            for (const TargetDesc& each : *list) target(each, result.targets, names);
        defineSteps(definition_, result, steps, library_, diagnostics_);
        definition_.techniques.push_back(std::move(result));
    }

    Definition& definition_;
    const CompositorDesc& desc_;
    Library& library_;
    Diagnostics& diagnostics_;
    std::set<std::string> values_; // Params, lets and images.
};

std::string literal(ParamType type, double number) {
    if (type == ParamType::Int || type == ParamType::Bool || type == ParamType::Enum)
        return std::to_string(
            static_cast<long long>(std::clamp(std::isnan(number) ? 0 : number, -2147483647.0, 2147483647.0)));
    const std::string text = Value(std::isfinite(number) ? number : 0).toString();
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace

std::string Definition::macros(std::span<const double> slots) const {
    std::string text;
    for (std::size_t index = 0; index < desc.params.size(); ++index) {
        const ParamDesc& each = desc.params[index];
        if (!each.constant) continue;
        const UniformSource source = param(index);
        std::vector<std::string> numbers;
        for (const Expression& component : source.components) {
            const double number = component(slots, 0);
            numbers.push_back(
                literal(each.type, source.toLinear && numbers.size() < 3 ? srgbToLinear(number) : number));
        }
        text += "#define " + each.name.text + " " + (numbers.size() > 1 ? "vec" + std::to_string(numbers.size()) : "") +
                "(" + join(numbers) + ")\n";
    }
    return text;
}

UniformSource Definition::param(std::size_t index) const {
    const ParamDesc& each = desc.params[index];
    UniformSource source{each.name};
    source.color = each.type == ParamType::Color;
    source.toLinear = source.color && desc.inputSpace == Space::Linear;
    for (std::size_t at = 0; at < format::numberCount(each); ++at)
        source.components.push_back(Expression::variable(paramSlots[index] + static_cast<int>(at)));
    return source;
}

std::shared_ptr<Definition> define(CompositorDesc desc, Library& library, Diagnostics& diagnostics) {
    auto definition = std::make_shared<Definition>();
    definition->desc = std::move(desc);
    Definer(*definition, library, diagnostics).run();
    return definition;
}

} // namespace lacquer::plan
