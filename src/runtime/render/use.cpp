#include "render/use.hpp"

#include "base/errors.hpp"
#include "model/params.hpp"
#include "render/view.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>

namespace lacquer::render {
namespace {

// The compositor, and each that it uses.
void forEachTechnique(const model::Definition& definition, std::set<const model::Definition*>& seen,
                      const std::function<void(const model::Technique&)>& visit) {
    if (!seen.insert(&definition).second) return;
    for (const model::Technique& technique : definition.techniques) {
        visit(technique);
        model::forEachStep(technique.steps, [&](const model::Step& step) {
            if (step.used) forEachTechnique(*step.used, seen, visit);
        });
    }
}

void addStepNames(std::span<const model::Step> steps, std::vector<std::string>& names) {
    for (const model::Step& step : steps) {
        names.push_back(step.name);
        addStepNames(step.steps, names);
    }
}

} // namespace

ChainUse::ChainUse(Engine& engine, View* view, const UseDesc& desc,
                   const std::shared_ptr<const model::Definition>& definition,
                   const std::function<bool(const std::string&)>& isTexture, Diagnostics& diagnostics)
    : engine_(engine), view_(nullptr), source_(desc.use), name_(desc.name), id_(++engine.nextUseId),
      enabled_(desc.enabled), startSeconds_(desc.startSeconds) {
    if (name_.empty()) name_ = model::stemOf(desc.use.text);
    loaded = carriedTo(definition);
    for (const NamedValue& param : desc.params) {
        try {
            assign(param.name.text, param.value, param.name.where, isTexture);
        } catch (const Error& error) {
            append(diagnostics, error.diagnostics());
        }
    }
    view_ = view;
}

ChainUse::Loaded ChainUse::carriedTo(const std::shared_ptr<const model::Definition>& definition) const {
    const CompositorDesc& desc = definition->desc;
    Loaded next{definition, definition->defaults, std::vector<plan::ImageSource>(desc.images.size()),
                std::vector<bool>(desc.params.size())};
    for (int param = 0; param < std::ssize(desc.params); ++param)
        if (auto motion = model::defaultMotion(desc.params[param])) {
            next.motions[param] = std::move(motion);
            next.animatedByDefault.insert(param);
        }
    for (int old = 0; old < std::ssize(loaded.changed); ++old) {
        const int param = indexOf(desc.params, compositor().params[old].name.text);
        if (param < 0 || !loaded.changed[old]) continue;
        const std::span<double> into =
            std::span(next.slots).subspan(definition->paramSlots[param], desc.params[param].numberCount());
        const auto motion = loaded.motions.find(old);
        const Value value = motion != loaded.motions.end() ? Value(motion->second->text)
                                                           : model::paramValue(compositor().params[old], numbers(old));
        const model::Assigned assigned = model::assignOrAnimate(desc.params[param], value, into);
        next.changed[param] = !assigned.problem;
        if (!assigned.problem) next.motions.erase(param);
        if (assigned.motion) next.motions[param] = assigned.motion;
    }
    for (std::size_t old = 0; old < loaded.images.size(); ++old)
        if (const int image = indexOf(desc.images, compositor().images[old].name.text); image >= 0)
            next.images[image] = loaded.images[old];
    return next;
}

std::span<double> ChainUse::numbers(int param) {
    return std::span(loaded.slots)
        .subspan(loaded.definition->paramSlots[param], compositor().params[param].numberCount());
}

std::span<const double> ChainUse::numbers(int param) const { return const_cast<ChainUse*>(this)->numbers(param); }

std::span<const double> ChainUse::defaults(int param) const {
    return std::span(loaded.definition->defaults).subspan(loaded.definition->paramSlots[param], numbers(param).size());
}

Error ChainUse::unknown(std::string_view param, const Location& where) const {
    std::vector<std::string> known = namesOf(compositor().params);
    for (const ImageDesc& image : compositor().images) known.push_back(image.name.text);
    const std::string hint = suggestion(param, known);
    return {causeAt(where),
            quote(name_) + " has no param " + quote(param) +
                (hint.empty() && !known.empty() ? "; it has " + join(known) : hint),
            where};
}

void ChainUse::assign(std::string_view param, const Value& value, const Location& where,
                      const std::function<bool(const std::string&)>& isTexture) {
    if (const int index = indexOf(compositor().params, param); index >= 0) {
        const auto [problem, motion] = model::assignOrAnimate(compositor().params[index], value, numbers(index));
        if (problem) throw Error(causeAt(where), "in " + quote(name_) + ", " + *problem, where);
        setMotion(index, motion);
        loaded.changed[index] = true;
        return;
    }
    if (const std::optional<model::ParamPart> part = model::findParam(compositor().params, param)) {
        if (const auto problem =
                model::assignParam(*part->desc, value, loaded.definition->numbersOf(*part, loaded.slots)))
            throw Error(causeAt(where), "in " + quote(name_) + ", at " + quote(param) + ", " + *problem, where);
        setMotion(part->param, nullptr);
        loaded.changed[part->param] = true;
        return;
    }
    const int image = indexOf(compositor().images, param);
    if (image < 0) throw unknown(param, where);
    const Text& held = loaded.images[image].name;
    if (value.isText() && !value.text().empty() && value.text() == held.text && where == held.where) return;
    const Text source{value.text(), where};
    if (!isTexture(source.text)) {
        if (!pathFromUtf8(source.text).has_extension())
            throw Error(causeAt(where),
                        "image " + quote(param) +
                            " takes a picture file, or the name of a texture target or host texture, not " +
                            quote(value.toString()),
                        where);
        engine_.refreshLibrary();
        (void)engine_.library->picture({compositor().images[image], source, compositor().inputSpace});
    }
    const plan::ImageSource before = std::exchange(loaded.images[image], {source, isTexture(source.text)});
    try {
        if (view_) view_->checkHost(*this);
    } catch (const Error&) {
        loaded.images[image] = before;
        throw;
    }
    if (view_) view_->dropPlans();
}

void ChainUse::setMotion(int param, std::shared_ptr<const model::Motion> motion) {
    const bool moved = loaded.motions.erase(param) > 0;
    if (view_ && moved != (motion != nullptr)) view_->setupChanged();
    if (motion) loaded.motions[param] = std::move(motion);
}

Use& ChainUse::set(std::string_view param, const Value& value) {
    assign(param, value, {}, [this](const std::string& texture) { return engine_.isTextureName(texture); });
    return *this;
}

Value ChainUse::get(std::string_view param) const {
    return get(param, restartsWhenDrawn_ ? 0 : engine_.frame.timeSeconds - startSeconds_);
}

Value ChainUse::get(std::string_view param, double seconds) const {
    if (const int index = indexOf(compositor().params, param); index >= 0) {
        const auto motion = loaded.motions.find(index);
        if (motion == loaded.motions.end()) return numbers(index);
        std::vector<double> then(numbers(index).size());
        motion->second->evaluate(compositor().params[index], seconds, defaults(index), then);
        return then;
    }
    if (const std::optional<model::ParamPart> part = model::findParam(compositor().params, param))
        return get(compositor().params[part->param].name.text, seconds).numbers().subspan(part->first, part->count);
    const int image = indexOf(compositor().images, param);
    if (image < 0) throw unknown(param, {});
    return (loaded.images[image].name.empty() ? compositor().images[image].file : loaded.images[image].name).text;
}

const Animation* ChainUse::animation(std::string_view param) const {
    const int index = indexOf(compositor().params, param);
    if (index < 0 && indexOf(compositor().images, param) < 0) throw unknown(param, {});
    const auto motion = loaded.motions.find(index);
    return motion == loaded.motions.end() ? nullptr : motion->second.get();
}

Use& ChainUse::restart(std::optional<double> atSeconds) {
    if (atSeconds && !std::isfinite(*atSeconds))
        throw Error(Error::Cause::BadRequest, "a clock's start must be a number");
    startSeconds_ = atSeconds.value_or(engine_.frame.timeSeconds);
    restartsWhenDrawn_ = !atSeconds;
    return *this;
}

void ChainUse::beginFrame() {
    if (restartsWhenDrawn_) restart(engine_.frame.timeSeconds);
}

void ChainUse::animate(double time) {
    const double start = restartsWhenDrawn_ ? time : startSeconds_;
    loaded.slots[model::TimeSlot] = start;
    for (const auto& [param, motion] : loaded.motions)
        motion->evaluate(compositor().params[param], time - start, defaults(param), numbers(param));
}

Use& ChainUse::reset(std::string_view param) {
    if (const int index = indexOf(compositor().params, param); index >= 0) {
        std::ranges::copy(defaults(index), numbers(index).begin());
        setMotion(index, model::defaultMotion(compositor().params[index]));
        loaded.changed[index] = false;
        return *this;
    }
    if (const std::optional<model::ParamPart> part = model::findParam(compositor().params, param))
        return set(param, defaults(part->param).subspan(part->first, part->count));
    const int image = indexOf(compositor().images, param);
    if (image < 0) throw unknown(param, {});
    loaded.images[image] = {};
    if (view_) view_->dropPlans();
    return *this;
}

UseDesc ChainUse::describe() const {
    UseDesc desc{source_, name_, enabled_, {}, startSeconds_};
    for (int index = 0; index < std::ssize(compositor().params); ++index) {
        const ParamDesc& param = compositor().params[index];
        const std::span<const double> own = numbers(index);
        if (const auto motion = loaded.motions.find(index); motion != loaded.motions.end()) {
            if (motion->second->text != param.initial.text())
                desc.params.push_back({param.name.text, motion->second->text});
        } else if (loaded.animatedByDefault.contains(index) || !std::ranges::equal(own, defaults(index))) {
            desc.params.push_back({param.name.text, model::paramValue(param, own)});
        }
    }
    for (std::size_t index = 0; index < loaded.images.size(); ++index)
        if (const Text& image = loaded.images[index].name; !image.empty())
            desc.params.push_back({{compositor().images[index].name.text, image.where}, image.text});
    return desc;
}

Use& ChainUse::setEnabled(bool enabled) {
    if (std::exchange(enabled_, enabled) == enabled || !view_) return *this;
    view_->forget(*this);
    view_->setupChanged();
    return *this;
}

Use& ChainUse::expose(std::string_view target) {
    std::vector<std::string> known;
    for (const model::Technique& technique : loaded.definition->techniques)
        std::ranges::copy(namesOf(technique.targets), std::back_inserter(known));
    if (std::ranges::count(known, target) == 0)
        throw Error(Error::Cause::BadRequest,
                    quote(name_) + " has no target " + quote(target) + suggestion(target, known));
    if (exposed_.emplace(target).second && view_) view_->setupChanged();
    return *this;
}

Texture ChainUse::texture(std::string_view target) const {
    if (!exposed_.contains(target))
        throw Error(Error::Cause::BadRequest,
                    "call expose(\"" + std::string(target) + "\") before asking " + quote(name_) + " for its texture");
    return view_ ? view_->cells().exposed(id_, target) : Texture{};
}

Use& ChainUse::listen(std::string_view step, StepListener Listeners::* which, StepListener listener) {
    std::vector<std::string> known;
    std::set<const model::Definition*> seen;
    forEachTechnique(*loaded.definition, seen,
                     [&](const model::Technique& technique) { addStepNames(technique.steps, known); });
    if (std::ranges::count(known, step) == 0)
        throw Error(Error::Cause::BadRequest, quote(name_) + " has no step " + quote(step) + suggestion(step, known));
    const std::string key(step);
    const bool had = listeners_.contains(key);
    Listeners both = had ? *listeners_[key] : Listeners{};
    both.*which = std::move(listener);
    if (both.before || both.after)
        listeners_[key] = std::make_shared<const Listeners>(std::move(both));
    else
        listeners_.erase(key);
    if (had != listeners_.contains(key) && view_) view_->setupChanged();
    return *this;
}

Use& ChainUse::beforeStep(std::string_view step, StepListener listener) {
    return listen(step, &Listeners::before, std::move(listener));
}

Use& ChainUse::afterStep(std::string_view step, StepListener listener) {
    return listen(step, &Listeners::after, std::move(listener));
}

std::shared_ptr<const ChainUse::Listeners> ChainUse::listeners(const std::string& step) const {
    const auto found = listeners_.find(step);
    return found == listeners_.end() ? nullptr : found->second;
}

plan::UseInput ChainUse::input() const {
    plan::UseInput result{loaded.definition, id_, name_, loaded.images, {exposed_.begin(), exposed_.end()}};
    for (const auto& entry : listeners_) result.listened.insert(entry.first);
    for (const auto& entry : loaded.motions)
        for (int at = 0; at < std::ssize(numbers(entry.first)); ++at)
            result.animatedSlots.push_back(loaded.definition->paramSlots[entry.first] + at);
    return result;
}

void checkInheritance(std::span<const std::shared_ptr<ChainUse>> uses, std::size_t first, Diagnostics& diagnostics) {
    for (std::size_t at = first; at < uses.size(); ++at)
        for (const Text& name : uses[at]->loaded.definition->techniques.front().inherits) {
            bool written = false;
            std::set<const model::Definition*> seen;
            for (const auto& earlier : uses.first(at))
                forEachTechnique(*earlier->loaded.definition, seen, [&](const model::Technique& technique) {
                    const int target = indexOf(technique.targets, name.text);
                    written |= target >= 0 && technique.targets[target].scope == Scope::Chain;
                });
            if (!written)
                diagnostics.push_back({name.where, quote(uses[at]->name()) + " reads the chain target " +
                                                       quote(name.text) + ", which no compositor before it has"});
        }
}

} // namespace lacquer::render
