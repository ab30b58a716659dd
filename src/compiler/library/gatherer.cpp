#include "library/gatherer.hpp"

#include "base/archive.hpp"
#include "base/errors.hpp"
#include "model/params.hpp"
#include "plan/check/choices.hpp"

#include <lacquer/chain.hpp>

#include <set>

namespace lacquer::library {
namespace {

constexpr double mostValuesOfAConstant = 17;
constexpr std::size_t mostVariants = 64;

// Each of the slots, with each value that the constant can have. Nothing if it can have many.
std::vector<std::vector<double>> withEachValue(const std::vector<std::vector<double>>& given, const ParamDesc& param,
                                               int slot) {
    const bool counts = param.type == ParamType::Bool || param.type == ParamType::Enum || param.type == ParamType::Int;
    const double least = param.type == ParamType::Bool ? 0 : nearestAllowed(param, 0, -HUGE_VAL);
    const double count = nearestAllowed(param, 0, HUGE_VAL) - least + 1;
    std::vector<std::vector<double>> result;
    for (int step = 0; counts && count <= mostValuesOfAConstant && step < count; ++step)
        for (const std::vector<double>& slots : given) result.emplace_back(slots)[slot] = least + step;
    return result;
}

// Every combination of the constants if those are few, and otherwise each value of each, with the others as they are.
std::vector<std::vector<double>> variantsOf(const model::Definition& definition, const std::vector<double>& slots) {
    std::vector<std::vector<double>> combined{slots};
    std::vector<std::vector<double>> single;
    for (std::size_t index = 0; const ParamDesc& param : definition.desc.params) {
        const int slot = definition.paramSlots[index++];
        const auto values = param.constant ? withEachValue({slots}, param, slot) : decltype(single){};
        single.insert(single.end(), values.begin(), values.end());
        if (!values.empty() && combined.size() <= mostVariants) combined = withEachValue(combined, param, slot);
    }
    return combined.size() <= mostVariants ? combined : single;
}

} // namespace

void Gatherer::module(const shader::Module& module) {
    for (const shader::Dialect dialect : dialects_) {
        const auto [entry, isNew] = entries.try_emplace(model::packed::support(module, dialect));
        if (!isNew) continue;
        const model::Support support =
            module.fits(dialect.version, dialect.es) ? model::Support{} : *library_.support(module, dialect);
        entry->second = save(support);
        if (support.problem.empty())
            entries[model::packed::translation(module, dialect)] = save(*library_.translation(module, dialect));
    }
}

void Gatherer::image(const model::Definition& definition, const ImageDesc& image, const Text& file) {
    const ImageDesc nothing{.color = {0, 0, 0, 0}};
    const auto add = [&](const ImageDesc& desc, const Text& path, TextureKind kind) {
        const model::PictureRequest request{desc, path, plan::spaceOf(image, definition), kind};
        const std::string key = model::packed::picture(request);
        if (!entries.contains(key)) entries.emplace(key, save(*library_.picture(request)));
    };
    if (!file.empty()) add(image, file, TextureKind::Flat);
    for (const TextureKind kind : {TextureKind::Flat, TextureKind::Cube, TextureKind::Array, TextureKind::Volume}) {
        add(nothing, {}, kind);
        if (!image.color.empty()) add(image, {}, kind);
    }
}

void Gatherer::variant(const Shared& definition, const std::string& macros, Diagnostics& problems) {
    for (const model::Technique& technique : definition->techniques)
        model::forEachStep(technique.steps, [&](const model::Step& step) {
            const model::Binding* binding = library_.bind(definition, step, macros, problems);
            if (!binding) return;
            if (binding != step.binding.get())
                entries[model::packed::binding(*definition, step, macros)] = save(*binding);
            module(*binding->module);
            if (binding->vertex) module(*binding->vertex);
        });
}

void Gatherer::definition(const Shared& definition, std::vector<double> slots, Diagnostics& problems) {
    const std::string macros = definition->macros(slots);
    if (!seen_.contains(definition)) {
        for (const ImageDesc& each : definition->desc.images) image(*definition, each, each.file);
        // A compositor is checked against the device as its file has it.
        variant(definition, definition->macros(definition->defaults), problems);
    }
    if (seen_[definition].try_emplace(macros, slots).second) variant(definition, macros, problems);

    for (const model::Wire& let : definition->lets) slots[let.slot] = let.value(slots, 0);
    for (const model::Technique& technique : definition->techniques) usedBy(technique.steps, slots, 1, problems);
}

void Gatherer::usedBy(std::span<const model::Step> steps, const std::vector<double>& slots, int outerRounds,
                      Diagnostics& problems) {
    for (const model::Step& step : steps) {
        const double count = step.repeat ? (*step.repeat)(slots, outerRounds - 1) : outerRounds;
        const int rounds = count > 1 ? static_cast<int>(std::min<double>(count, limits::repeat)) : 1;
        usedBy(step.steps, slots, rounds, problems);
        std::set<std::string> constants;
        for (int index = 0; step.used && index < rounds; ++index) {
            std::vector<double> wired = step.used->defaults;
            for (const model::Wire& wire : step.wires) wired[wire.slot] = wire.value(slots, index);
            if (constants.insert(step.used->macros(wired)).second) definition(step.used, std::move(wired), problems);
        }
    }
}

void Gatherer::joinedRuns(std::span<const Shared> chain) {
    for (std::size_t first = 0; first < chain.size(); ++first) {
        std::vector<const model::Definition*> members;
        for (const Shared& member : chain.subspan(first)) {
            if (member->joinableSource.empty()) break;
            members.push_back(member.get());
            if (members.size() == 1) continue;
            const Shared joined = library_.joined(members);
            entries[model::packed::joined(members)] = save(*joined);
            definition(joined, joined->defaults, diagnostics);
        }
    }
}

std::vector<Gatherer::Shared> Gatherer::chain(const std::vector<UseDesc>& uses) {
    std::vector<Shared> loaded;
    for (const UseDesc& use : uses) {
        const Shared found = library_.load(use.use, diagnostics);
        if (!found) continue;
        loaded.push_back(found);
        entries[model::packed::compositor(use.use)] = save(*found);
        std::vector<double> slots = found->defaults;
        for (const auto& [name, value] : use.params) {
            const std::optional<model::ParamPart> part = model::findParam(found->desc.params, name.text);
            if (part) (void)model::assignParam(*part->desc, value, found->numbersOf(*part, slots));
            // Without an extension, it names a texture.
            if (const int index = indexOf(found->desc.images, name.text);
                index >= 0 && pathFromUtf8(value.text()).has_extension())
                image(*found, found->desc.images[index], {value.text(), name.where});
        }
        definition(found, std::move(slots), diagnostics);
    }
    joinedRuns(loaded);
    return loaded;
}

bool Gatherer::layout(const Text& name) {
    const std::optional<LayoutDesc> found = library_.layout(name, diagnostics);
    if (!found) return false;
    entries[model::packed::layout(name)] = save(*found);
    for (const TextureTargetDesc& target : found->targets)
        for (const ViewDesc& view : target.views) chain(view.chain);
    for (const ViewDesc& view : found->views) chain(view.chain);
    return true;
}

void Gatherer::otherConstants() {
    Diagnostics ofOtherValues; // They are for the program that sets those values to meet.
    for (const auto& [each, variants] : decltype(seen_)(seen_))
        for (const auto& met : variants)
            for (std::vector<double>& slots : variantsOf(*each, met.second))
                definition(each, std::move(slots), ofOtherValues);
}

bool Gatherer::picture(const Text& file) {
    bool taken = false;
    for (const auto& entry : seen_)
        for (const ImageDesc& each : entry.first->desc.images) {
            try {
                image(*entry.first, each, file);
                taken = true;
            } catch (const Error&) {
                continue; // A photo is no colour table, but another image may take it.
            }
        }
    return taken;
}

} // namespace lacquer::library
