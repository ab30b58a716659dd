#include "plan/check/checker.hpp"
#include "plan/check/choices.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>

namespace lacquer::plan {
namespace {

using model::Ref, model::Step, model::Target;
using Unit = Known::Unit;

class StepChecker {
public:
    StepChecker(const CheckedUse& use, const Planner& planner, const CheckNested& nested, Diagnostics& diagnostics)
        : use_(use), planner_(planner), nested_(nested), diagnostics_(diagnostics),
          macros_(use.definition->macros(use.slots)), targets_(use.technique.targets.size()) {}

    void run() {
        declare(model::InputTarget);
        for (const int index : use_.technique.order) declare(index);
        for (const Step& step : use_.technique.steps) check(step);
    }

private:
    struct Declared {
        Known whole;
        std::optional<int> layers;
        std::optional<int> levels;
    };

    /// In the first round of any repeat. Nothing if anything but the params decides it.
    [[nodiscard]] std::optional<double> value(const Expression& expression) const {
        const auto isKnown = [&](int slot) { return slot >= model::IndexSlot && slot < use_.definition->endOfParams; };
        if (!std::ranges::all_of(expression.slots, isKnown)) return std::nullopt;
        const double result = expression(use_.slots, 0);
        return std::isfinite(result) ? std::optional(result) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> count(const std::optional<Expression>& given) const {
        const std::optional<double> result = given ? value(*given) : 1;
        return result ? std::optional(std::max(model::roundedDown(*result), 1.0)) : std::nullopt;
    }

    void measure(const Target& target, Known& known) const {
        const std::vector<Expression>& given = target.size.empty() ? target.scale : target.size;
        const std::optional<double> x = given.empty() ? 1 : value(given.front());
        const std::optional<double> y = given.empty() ? 1 : value(given.back());
        if (!x || !y || target.of.valid() || target.atSourceSize || (target.cube && target.size.empty())) return;
        known.unit = target.size.empty() ? Unit::Views : Unit::Pixels;
        known.size = target.size.empty() ? std::array{*x, *y} : std::array{1.0 * wholeSide(*x), 1.0 * wholeSide(*y)};
    }

    void declare(int index) {
        const Target& target = use_.technique.targets[index];
        Declared& declared = targets_[index] = {{target.name, target.format, target.kind(), std::nullopt}};
        // A step cannot know the samples of the scene, and its depth is made to fit.
        if (model::isSceneBuffer(index)) return;
        Known& known = declared.whole;
        if (target.isBuffer) {
            const std::optional<double> words = target.words ? count(target.words) : std::nullopt;
            if (words && checkBuffer(target, *words, diagnostics_))
                known = {target.name, target.format, target.kind(), 1, Unit::Pixels, {*words, 1}};
            return;
        }
        if (const std::optional<double> samples = count(target.samples))
            known.samples = planner_.device.samplesFor(use_.technique.multisampledFormats(), *samples);
        measure(target, known);
        const Extent size =
            known.unit == Unit::Pixels ? Extent{wholeSide(known.size[0]), wholeSide(known.size[1])} : Extent{1, 1};
        const std::optional<double> layers = count(target.slices ? target.slices : target.layers);
        const std::optional<double> levels = target.allLevels ? std::nullopt : count(target.levels);
        if (!checkTarget(target, size, layers.value_or(1), levels.value_or(1), planner_.device.side, diagnostics_))
            return;
        if (layers) declared.layers = static_cast<int>(*layers);
        if (levels) declared.levels = static_cast<int>(*levels);
    }

    /// The level and layer that a step would draw first.
    [[nodiscard]] Known part(const Ref& ref) const {
        const Declared& declared = targets_[ref.target];
        Known known = declared.whole;
        if (!use_.technique.targets[ref.target].isOneWhole()) known.kind = TextureKind::Flat;
        for (std::size_t at = 0; at < ref.subscripts.size(); ++at) {
            const bool isLayer = at == 0 && declared.whole.kind != TextureKind::Flat;
            const std::optional<int> parts = isLayer ? declared.layers : declared.levels;
            const std::optional<double> given = value(ref.subscripts[at]);
            const bool isKnown = given && (parts || *given == 0);
            const double chosen = isKnown ? std::clamp(model::roundedDown(*given), 0.0, parts.value_or(1) - 1.0) : 0;
            known.name += "[" + (isKnown ? Value(chosen).toString() : ref.subscripts[at].source.text) + "]";
            if (isLayer) continue;
            if (!isKnown) known.unit = Unit::Unknown;
            for (double& side : known.size)
                side = known.unit == Unit::Pixels ? wholeSide(side / std::exp2(chosen)) : side / std::exp2(chosen);
        }
        return known;
    }

    /// What a sampler of that kind would get.
    [[nodiscard]] std::optional<Known> read(const Ref& ref, TextureKind kind) const {
        if (ref.target >= 0) {
            Known known = targets_[ref.target].whole;
            if (namesPart(ref, kind)) known.kind = TextureKind::Flat;
            return known;
        }
        std::optional<Known> known = ref.valid() ? use_.images[ref.image] : std::nullopt;
        if (known) known->name = use_.definition->nameOf(ref, use_.technique);
        return known;
    }

    void check(const Step& step) {
        if (step.broken) return;
        StepRules rules(step, diagnostics_);
        if (const std::optional<double> rounds = count(step.repeat)) rules.repeat(*rounds);
        for (const Step& inner : step.steps) check(inner);
        if (step.kind == Step::Kind::Group || step.kind == Step::Kind::Mipmaps) return;
        if (step.kind == Step::Kind::Use) return checkUse(step, rules);

        std::vector<Known> attached;
        for (const Ref& ref : step.attached()) attached.push_back(part(ref));
        if (!rules.targets(attached, planner_.device.drawBuffers)) return;
        if (step.kind == Step::Kind::Copy)
            if (const auto from = read(step.inputs[0].from, TextureKind::Flat)) rules.copy(*from, attached[0]);
        if (const model::Binding* binding = planner_.library.bind(use_.definition, step, macros_, diagnostics_))
            checkShader(step, *binding, attached, rules);
    }

    void checkShader(const Step& step, const model::Binding& binding, std::span<Known> attached, StepRules& rules) {
        for (std::size_t at = 0; at < step.targets.size(); ++at)
            if (binding.isLayered(at) && step.targets[at].subscripts.empty())
                attached[at].kind = targets_[step.targets[at].target].whole.kind;
        rules.outputs(*binding.module, attached);
        rules.samplerCount(binding.inputs.size(), planner_.device.samplers);
        for (std::size_t at = 0; at < binding.inputs.size(); ++at)
            if (const std::optional<Known> from = read(binding.inputs[at].from, binding.types[at].kind))
                rules.sampler(binding.inputs[at], binding.types[at], *from);
        if (step.groups.empty() || !std::ranges::all_of(step.groups, &Expression::isConstant)) return;
        std::array<double, 3> groups{1, 1, 1};
        for (std::size_t axis = 0; axis < std::min(step.groups.size(), groups.size()); ++axis)
            groups[axis] = model::roundedDown(step.groups[axis].constant);
        checkedGroups(groups, *binding.module, step.name, step.desc.where);
    }

    void checkUse(const Step& step, StepRules& rules) {
        KnownImages wired(step.used->desc.images.size());
        for (const model::Input& input : step.inputs) {
            const std::optional<Known> from = read(input.from, TextureKind::Flat);
            if (input.name != "source")
                wired[indexOf(step.used->desc.images, input.name)] = from;
            else if (!rules.use(from.value_or(Known{}), part(step.targets[0])))
                return;
        }
        nested_(step, wired);
    }

    const CheckedUse& use_;
    const Planner& planner_;
    const CheckNested& nested_;
    Diagnostics& diagnostics_;
    std::string macros_;
    std::vector<Declared> targets_;
};

// The compositor's own files, with what a `use` step wires in place of them.
KnownImages fileImages(const model::Definition& definition, const Step* user, const KnownImages& wired,
                       model::Library& library) {
    KnownImages images(definition.desc.images.size());
    for (std::size_t at = 0; at < images.size(); ++at) {
        const ImageDesc& image = definition.desc.images[at];
        try {
            if (user && indexOf(user->inputs, image.name.text) >= 0)
                images[at] = wired[at];
            else if (!image.file.empty())
                images[at] =
                    Known{.kind = library.picture({image, image.file, spaceOf(image, definition)})->image.kind};
        } catch (const Error&) {
            continue; // Defining the compositor has reported it.
        }
    }
    return images;
}

} // namespace

void checkSteps(const CheckedUse& use, const Planner& planner, const CheckNested& nested, Diagnostics& diagnostics) {
    StepChecker(use, planner, nested, diagnostics).run();
}

void checkFile(const std::shared_ptr<const model::Definition>& definition, model::Library& library,
               Diagnostics& diagnostics) {
    const Device generous = Device::generous();
    Analyses none;
    const Planner planner{generous, library, none};
    // A compositor that is used has been checked already, but for the images that are wired into it.
    const CheckNested nested = [&](const Step& step, const KnownImages& wired) {
        if (std::ranges::none_of(wired, &std::optional<Known>::has_value)) return;
        checkSteps({step.used, step.used->techniques.front(), step.used->defaults,
                    fileImages(*step.used, &step, wired, library)},
                   planner, nested, diagnostics);
    };
    for (const model::Technique& technique : definition->techniques)
        checkSteps({definition, technique, definition->defaults, fileImages(*definition, nullptr, {}, library)},
                   planner, nested, diagnostics);
}

} // namespace lacquer::plan
