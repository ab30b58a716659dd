#include "viewer/animator.hpp"

#include <lacquer/animation.hpp>
#include <lacquer/detail/text.hpp>

namespace lacquer::viewer {
namespace {

/// A take's keys follow it to within this share of the span of its values.
constexpr double takeTolerance = 0.02;

std::optional<Curve> keysOf(const Use& use, const std::string& param) {
    const Animation* animation = use.animation(param);
    return animation != nullptr ? animation->keys : std::nullopt;
}

Curve reducedTake(const Curve& samples) {
    double span = 0;
    for (std::size_t component = 0; component < samples.width(); ++component) {
        std::vector<double> values;
        values.reserve(samples.times.size());
        for (std::size_t key = 0; key < samples.times.size(); ++key) values.push_back(samples.key(key)[component]);
        span = std::max(span, std::ranges::max(values) - std::ranges::min(values));
    }
    return animation::reduce(samples, takeTolerance * span);
}

} // namespace

void Animator::chooseWithin(const Use& use) {
    if (find(chosen) == &use && use.animation(chosen.param) != nullptr) return;
    const std::vector<std::string> names = namesOf(use.compositor().params);
    const auto first =
        std::ranges::find_if(names, [&](const std::string& name) { return use.animation(name) != nullptr; });
    if (first != names.end()) chosen = {use.name(), *first};
}

double Animator::secondsOf(const Use& use) const { return clock_.seconds() - use.describe().startSeconds; }

Use* Animator::find(const Choice& choice) const {
    Use* use = document_.view() != nullptr ? document_.view()->chain().find(choice.use) : nullptr;
    return use != nullptr && indexOf(use->compositor().params, choice.param) >= 0 ? use : nullptr;
}

double Animator::keySeconds(const Use& use, const Curve& curve) const {
    double seconds = secondsOf(use);
    if (curve.loop && curve.times.size() > 1 && std::abs(seconds - curve.times.back()) > 0.5 / clock_.fps()) {
        const Curve::Place place = curve.placeOf(seconds);
        seconds = std::lerp(curve.times[place.from], curve.times[place.to], place.share);
    }
    return shortSeconds(seconds);
}

std::optional<std::size_t> Animator::keyNow(const Use& use, const std::string& param) const {
    const Animation* animation = use.animation(param);
    if (animation == nullptr || !animation->keys) return std::nullopt;
    const std::vector<double>& times = animation->keys->times;
    const double now = keySeconds(use, *animation->keys);
    const auto key = std::ranges::lower_bound(times, now - 0.5 / clock_.fps());
    return key != times.end() && *key < now + 0.5 / clock_.fps() ? std::optional<std::size_t>(key - times.begin())
                                                                 : std::nullopt;
}

void Animator::toggleKey(const Placed& placed, const std::string& param) {
    const Value value = placed.use->get(param, secondsOf(*placed.use));
    if (value.isText()) throw Error(Error::Cause::BadRequest, quote(param) + " is an image, which cannot have keys");
    clock_.setPaused(true); // So that the next change goes into this key.
    Curve curve = keysOf(*placed.use, param).value_or(Curve{.interpolation = Interpolation::Smooth});
    if (const std::optional<std::size_t> key = keyNow(*placed.use, param))
        curve.removeKey(*key);
    else
        curve.setKey(keySeconds(*placed.use, curve), value.numbers());
    document_.set({placed}, param, curve.times.empty() ? value : curve);
    document_.endGesture();
    chosen = {placed.use->name(), param};
}

void Animator::change(const Placed& placed, const std::string& param, const std::vector<double>& numbers) {
    chosen = {placed.use->name(), param};
    std::optional<Curve> keys = keysOf(*placed.use, param);
    if (recording && !take_) {
        take_ = Take{chosen, {}, keys, clock_.paused()};
        clock_.setPaused(false);
    }
    if (!keys || take_) return document_.set({placed}, param, numbers);

    clock_.setPaused(true); // Or each frame of the drag would leave a key.
    const std::optional<std::size_t> key = keyNow(*placed.use, param);
    keys->setKey(key ? keys->times[*key] : keySeconds(*placed.use, *keys), numbers);
    document_.set({placed}, param, *keys);
}

void Animator::continueTake() {
    const Use* use = take_ ? find(take_->choice) : nullptr;
    if (use == nullptr) return;
    Curve& samples = take_->samples;
    const Value value = use->get(take_->choice.param);
    if (value.numbers().size() != samples.width()) samples = {}; // A reload has changed its type.
    // When the loop range comes round, the take is over.
    if (const double now = shortSeconds(secondsOf(*use)); samples.times.empty() || now >= samples.times.back())
        samples.setKey(now, value.numbers());
}

void Animator::endTake() {
    continueTake();
    Take take = *std::exchange(take_, std::nullopt);
    clock_.setPaused(take.wasPaused);
    Use* use = find(take.choice);
    if (use == nullptr) return;

    Curve curve = reducedTake(take.samples);
    if (take.earlier && take.earlier->width() == curve.width()) {
        curve.loop = take.earlier->loop;
        for (std::size_t key = 0; const double seconds : take.earlier->times) {
            if (seconds < take.samples.times.front() || seconds > take.samples.times.back())
                curve.setKey(seconds, take.earlier->key(key));
            ++key;
        }
    }
    document_.set({{document_.view(), use}}, take.choice.param, curve);
}

} // namespace lacquer::viewer
