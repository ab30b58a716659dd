#include "check/define.hpp"

#include "base/archive.hpp"
#include "base/errors.hpp"
#include "base/formats.hpp"
#include "check/size_names.hpp"
#include "model/motion.hpp"
#include "model/params.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>
#include <utility>

namespace lacquer::check {
namespace {

bool isSourceSize(const TargetDesc& desc) { return desc.size.size() == 1 && desc.size[0].text == "source"; }

class Definer {
public:
    Definer(Definition& definition, ShaderLibrary& library, Diagnostics& diagnostics)
        : definition_(definition), desc_(definition.desc), library_(library), diagnostics_(diagnostics),
          sizeNames_(definition) {
        symbols_.onDemand = [this](const std::string& name) { return sizeNames_.slotOf(name); };
    }

    void run() {
        definition_.defaults.resize(FirstParamSlot);
        for (const ParamDesc& each : desc_.params) param(each);
        definition_.endOfParams = static_cast<int>(definition_.defaults.size());
        definition_.defaultMacros = definition_.macros(definition_.defaults);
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

    Expression compile(const Expr& source) { return parseExpression(source, symbols_, diagnostics_); }

    void claim(std::set<std::string>& names, const Text& name, const char* what) {
        if (!names.insert(name.text).second)
            error(name.where, "the name " + quote(name.text) + " is already that of " + what);
    }

    void nameSlots(const std::string& name, int first, std::size_t count) {
        if (count == 1) symbols_.slots[name] = first;
        for (int at = 0; std::cmp_less(at, count) && count > 1 && count <= 4; ++at)
            for (const char* letters : {"xyzw", "rgba"}) symbols_.slots[name + "." + letters[at]] = first + at;
    }

    void nameMembers(const ParamDesc& desc, const std::string& path, int first) {
        if (desc.length > 1) return;
        for (const ParamDesc& member : desc.members) {
            nameSlots(path + "." + member.name.text, first, member.numberCount());
            nameMembers(member, path + "." + member.name.text, first);
            first += static_cast<int>(member.numberCount());
        }
    }

    int addSlots(const Text& name, const std::vector<double>& values) {
        const int first = static_cast<int>(definition_.defaults.size());
        definition_.defaults.insert(definition_.defaults.end(), values.begin(), values.end());
        symbols_.slots.erase(name.text);
        symbols_.constants.erase(name.text);
        nameSlots(name.text, first, values.size());
        return first;
    }

    /// Of a default that follows the time, these are the numbers that it falls back on.
    std::vector<double> defaultOf(const ParamDesc& desc) {
        const std::size_t known = diagnostics_.size();
        std::vector<double> numbers = checkParam(desc, diagnostics_);
        if (desc.initial.empty() || diagnostics_.size() > known) return numbers;
        const auto [problem, motion] = assignOrAnimate(desc, desc.initial, numbers);
        if (problem) error(desc.name.where, "wrong default: " + *problem);
        if (motion) motion->evaluate(desc, 0, std::vector(numbers), numbers);
        return numbers;
    }

    void param(const ParamDesc& desc) {
        claim(values_, desc.name, "a param");
        if (definition_.defaults.size() > limits::jsonValues)
            throw Error(Error::Cause::InvalidFile, "the params hold too many numbers", desc.name.where);
        definition_.paramSlots.push_back(addSlots(desc.name, defaultOf(desc)));
        if (desc.constant)
            std::ranges::copy(definition_.param(definition_.paramSlots.size() - 1).components,
                              std::back_inserter(definition_.constants));
        symbols_.addEnumValues(desc);
        nameMembers(desc, desc.name.text, definition_.paramSlots.back());
        // A subscript chooses an element of an array of vectors, and otherwise a number.
        const int count = static_cast<int>(desc.numberCount());
        const int width = desc.length > 1 && count <= 4 * desc.length ? std::max(count / desc.length, 1) : 1;
        if (count > 1) symbols_.arrays[desc.name.text] = {definition_.paramSlots.back(), count / width, width};
    }

    void let(const LetDesc& desc) {
        claim(values_, desc.name, "a param");
        Expression value = compile(desc.value);
        if (value.uses(IndexSlot)) error(desc.value.where, "'let' stands outside any repeat, so it cannot use 'index'");
        definition_.lets.push_back({addSlots(desc.name, {0}), std::move(value)});
        sizeNames_.addLet(definition_.lets.back());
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
            if (desc.file.empty() && desc.color.empty()) return;
            definition_.hash = fingerprint(definition_.hash, library_.picture({desc, desc.file, desc_.inputSpace}));
        } catch (const Error& problem) {
            append(diagnostics_, problem.diagnostics());
        }
    }

    std::vector<Expression> positives(const std::vector<Expr>& sources, const std::string& what) {
        std::vector<Expression> result;
        for (const Expr& source : sources) {
            result.push_back(compile(source));
            if (!result.back().slots.empty() || result.back()({}, 0) > 0) continue;
            error(source.where, what + " must be above 0, not " + source.text);
            result.back() = {};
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

    [[nodiscard]] bool isOfView(const Expression& size) const {
        return size.uses(WidthSlot) || size.uses(HeightSlot) || sizeNames_.readsOwnPicture(size);
    }

    void shape(const TargetDesc& desc, Target& target, const std::vector<Target>& earlier) {
        const std::string what = "target " + quote(target.name);
        const auto refuse = [&](const char* why) { error(target.where, what + why); };
        target.scale = positives(desc.scale, "the 'scale' of " + what);
        if (!isSourceSize(desc)) target.size = positives(desc.size, "the 'size' of " + what);
        if (!desc.of.empty()) target.of = sizeOf(desc.of, earlier);
        if (!desc.samples.empty()) target.samples = positives({desc.samples}, "the 'samples' of " + what)[0];
        target.allLevels = desc.levels.text == "all";
        target.cube = desc.layers.text == "cube";
        if (!desc.levels.empty())
            target.levels =
                target.allLevels ? Expression{limits::levels} : positives({desc.levels}, "the 'levels' of " + what)[0];
        if (!desc.layers.empty())
            target.layers = target.cube ? Expression{6} : positives({desc.layers}, "the 'layers' of " + what)[0];
        if (!desc.slices.empty()) target.slices = positives({desc.slices}, "the 'slices' of " + what)[0];
        if (target.slices &&
            (target.dimensions() > 0 || !desc.samples.empty() || info(target.format).imageLayout.empty()))
            refuse(" is a volume, so it needs a format that compute shaders can write, and no 'levels', 'layers' or "
                   "'samples'");
        target.scope = desc.scope;
        if (isSourceSize(desc)) {
            refuse(": only 'input' can have the size \"source\"");
        } else if (desc.scale.size() > 2 || (!desc.size.empty() && desc.size.size() != 2)) {
            refuse(" has two axes");
            target.size.clear();
        }
        if (!desc.size.empty() && (!desc.scale.empty() || !desc.of.empty()))
            refuse(" has a 'size', so it cannot have 'scale' or 'of'");
        const auto ofView = [this](const Expression& side) { return isOfView(side); };
        if (desc.scope == Scope::Global && (desc.size.empty() || std::ranges::any_of(target.size, ofView)))
            refuse(" is global, so it needs a 'size' that no view decides");
        if (const std::string* later = sizeNames_.laterThan(target))
            error(target.where, "the size of " + what + " depends on that of " + quote(*later) +
                                    ", which must be declared before it");
    }

    [[nodiscard]] Space spaceOf(const Target& target, bool data) const {
        if (data || info(target.format).isDepth() || info(target.format).isInteger()) return Space::Data;
        return target.name == "output" ? desc_.outputSpace : desc_.inputSpace;
    }

    // `input` or `output`.
    void ownTarget(const TargetDesc& desc, Target& target, const std::vector<Target>& earlier) {
        const bool isInput = target.name == "input";
        target.atSourceSize = isInput && isSourceSize(desc);
        if (!desc.samples.empty() || !desc.levels.empty() || !desc.layers.empty() || !desc.slices.empty() ||
            !desc.supplies.empty() || desc.scope != Scope::Local || desc.data ||
            (isInput && (!desc.scale.empty() || !desc.of.empty() || (!desc.size.empty() && !target.atSourceSize))))
            error(target.where, quote(target.name) + " is one picture; declare it only for 'format', 'history' or " +
                                    (isInput ? "\"size\": \"source\"" : "its size"));
        else if (!isInput)
            shape(desc, target, earlier);
        if (info(target.format).isDepth() || info(target.format).isInteger()) {
            error(target.where,
                  quote(target.name) + " needs a normalised or float format, not " + quote(formatName(target.format)));
            target.format = Format::Rgba16F;
        }
    }

    void supply(const Text& name, Target& target) {
        const std::vector<std::string> known(reservedTargets.begin() + SceneDepth, reservedTargets.end());
        const auto found = std::ranges::find(known, name.text);
        if (found == known.end())
            return error(name.where, "'supplies' must be one of " + join(known) + ", not " + quote(name.text));
        target.supplies = static_cast<ReservedTarget>(SceneDepth + (found - known.begin()));
        const FormatInfo& format = info(target.format);
        const bool isDepth = target.supplies == SceneDepth;
        if (format.isDepth() != isDepth || format.isInteger() || target.dimensions() > 0 || target.slices ||
            target.scope == Scope::Global)
            error(name.where, "to supply " + quote(name.text) + ", target " + quote(target.name) +
                                  " must be one picture in a " + (isDepth ? "depth" : "normalised or float") +
                                  " format, and not global");
        addShared(definition_, {Scope::Chain, name.text, true, true});
    }

    void buffer(const BufferDesc& desc, Technique& technique, std::set<std::string>& names) {
        checkName(desc.name);
        claim(names, desc.name, "a target, an image or a buffer");
        const std::string what = "buffer " + quote(desc.name.text);
        Target result{.name = desc.name.text,
                      .where = desc.name.where,
                      .format = Format::R32UI,
                      .history = desc.history,
                      .scope = desc.scope,
                      .isDeclared = true,
                      .isBuffer = true};
        if (indexOf(std::span(technique.targets).first(FirstOwnTarget), result.name) >= 0)
            error(result.where, quote(result.name) + " is a target, and cannot name a buffer");
        if (!desc.bytes.empty() && !desc.counters.empty())
            error(result.where, what + " has 'bytes' or 'counters', not both");
        if (!desc.counters.empty()) result.words = positives({desc.counters}, "the 'counters' of " + what)[0];
        if (const std::size_t known = diagnostics_.size(); !desc.bytes.empty()) {
            result.words = positives({desc.bytes}, "the 'bytes' of " + what)[0];
            if (diagnostics_.size() == known)
                result.words = compile({"ceil((" + desc.bytes.text + ") / 4)", desc.bytes.where});
        }
        if (result.isHostBuffer() && (desc.history || desc.scope != Scope::Local))
            error(result.where, what + " has no size, so it is the host's, and cannot have 'history' or a 'scope'");
        if (result.words && desc.scope == Scope::Global && isOfView(*result.words))
            error(result.where, what + " is global, so it needs a size that no view decides");
        technique.order.push_back(static_cast<int>(technique.targets.size()));
        technique.targets.push_back(std::move(result));
    }

    void target(const TargetDesc& desc, Technique& technique, std::set<std::string>& names) {
        checkName(desc.name);
        claim(names, desc.name, "a target or an image");
        std::vector<Target>& targets = technique.targets;
        Target result{desc.name.text, desc.name.where, desc.format.value_or(Format::Rgba16F)};
        result.history = desc.history;
        result.isDeclared = true;
        const bool isOwn = result.name == "input" || result.name == "output";
        if (isOwn)
            ownTarget(desc, result, targets);
        else
            shape(desc, result, targets);
        if (!isOwn && !desc.supplies.empty()) supply(desc.supplies, result);
        result.space = spaceOf(result, desc.data || result.supplies);
        const int index = isOwn ? indexOf(targets, result.name) : static_cast<int>(targets.size());
        if (!isOwn || (index == OutputTarget && hasOwnSize(desc))) technique.order.push_back(index);
        if (!isOwn) targets.emplace_back();
        targets[index] = std::move(result);
    }

    void technique(const TechniqueDesc& desc, const std::vector<StepDesc>& steps) {
        Technique result{.quality = desc.quality.text,
                         .extensions = desc.extensions,
                         .order = {SceneDepth, SceneNormals, SceneVelocity, SceneIds, SceneEmission}};
        for (const char* name : reservedTargets) result.targets.push_back({name, desc_.where});
        for (const int own : {InputTarget, OutputTarget})
            result.targets[own].space = spaceOf(result.targets[own], false);
        result.targets[SceneDepth].format = Format::Depth24Stencil8;
        std::set<std::string> names;
        for (const ImageDesc& each : desc_.images) names.insert(each.name.text);
        sizeNames_.enter(desc);
        for (const auto* list : {&desc_.targets, &desc.targets})
            for (const TargetDesc& each : *list) target(each, result, names);
        for (const BufferDesc& each : desc_.buffers) buffer(each, result, names);
        if (std::ranges::count(result.order, OutputTarget) == 0)
            result.order.insert(result.order.begin(), OutputTarget);
        defineSteps(definition_, result, steps, symbols_, library_, diagnostics_);
        for (const Target& each : result.targets) {
            definition_.hasHistory |= each.history;
            if (each.scope != Scope::Local) addShared(definition_, {each.scope, each.name, each.written});
        }
        definition_.affectsCameras |= desc_.jitter;
        definition_.techniques.push_back(std::move(result));
    }

    Definition& definition_;
    const CompositorDesc& desc_;
    ShaderLibrary& library_;
    Diagnostics& diagnostics_;
    Symbols symbols_;
    SizeNames sizeNames_;
    std::set<std::string> values_; // Params, lets and images.
};

} // namespace

void addShared(Definition& definition, const SharedTarget& target) {
    const auto same = std::ranges::find_if(definition.shared, [&](const SharedTarget& each) {
        return each.scope == target.scope && each.name == target.name;
    });
    if (same == definition.shared.end()) return definition.shared.push_back(target);
    same->written |= target.written;
    same->supplied |= target.supplied;
}

std::shared_ptr<Definition> define(CompositorDesc desc, ShaderLibrary& library, Diagnostics& diagnostics) {
    auto definition = std::make_shared<Definition>();
    definition->desc = std::move(desc);
    Definer(*definition, library, diagnostics).run();
    return definition;
}

} // namespace lacquer::check
