#include "particles/gather.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <cassert>
#include <numbers>

namespace lacquer::particles {
namespace {

/// Past this, an instance's clock would no longer tell one particle's birth from the next.
constexpr double oldestSeconds = 1e9;
/// Frames often fall just where one thing ends and the next begins, as frame 288 does in a loop of 0.8 seconds, and
/// rounding could put them in neither. So an instance's clock runs this far ahead, and they show what begins.
constexpr double leadSeconds = 1e-9;
/// What would play for less than this does not begin. So a loop of 0.3 seconds that ends at 0.9 has three rounds.
constexpr double briefestSeconds = 1e-6;

/// A space that moves through the world. Those of one branch of the tree lie on the stack, each on its parent's.
class Anchor {
public:
    explicit Anchor(const std::optional<glm::mat4>& still) : still_(still) {}
    Anchor(const Anchor&) = delete;
    Anchor& operator=(const Anchor&) = delete;
    virtual ~Anchor() = default;

    [[nodiscard]] bool isStill() const { return still_.has_value(); }
    /// From this space to the world, at that time on the instance's clock.
    [[nodiscard]] glm::mat4 at(double seconds) const { return still_ ? *still_ : movingAt(seconds); }

private:
    [[nodiscard]] virtual glm::mat4 movingAt(double /*seconds*/) const { return still_.value(); }

    std::optional<glm::mat4> still_;
};

class InstanceAnchor final : public Anchor {
public:
    explicit InstanceAnchor(const Instance& instance)
        : Anchor(!instance.desc.path && instance.route.isStill() ? std::optional(instance.route.at(0)) : std::nullopt),
          instance_(instance) {}

private:
    [[nodiscard]] glm::mat4 movingAt(double seconds) const override {
        const double frameSeconds = instance_.desc.seconds + seconds;
        return instance_.desc.path ? instance_.desc.path(frameSeconds) : instance_.route.at(frameSeconds);
    }

    const Instance& instance_;
};

class ElementAnchor final : public Anchor {
public:
    ElementAnchor(const Anchor& parent, const Node& node, double begin)
        : Anchor(parent.isStill() && node.stillTransform ? std::optional(parent.at(0) * *node.stillTransform)
                                                         : std::nullopt),
          parent_(parent), node_(node), begin_(begin) {}

private:
    [[nodiscard]] glm::mat4 movingAt(double seconds) const override {
        if (node_.stillTransform == glm::mat4(1)) return parent_.at(seconds);
        return parent_.at(seconds) *
               (node_.stillTransform ? *node_.stillTransform : node_.desc.pose.transformAt(seconds - begin_));
    }

    const Anchor& parent_;
    const Node& node_;
    double begin_;
};

/// A particle that has children.
struct Carrier {
    const Node& emitter;
    motion::Particle particle;
    double birth;

    [[nodiscard]] double death() const { return birth + particle.life; }
    [[nodiscard]] float shareAt(double seconds) const {
        return static_cast<float>(std::clamp((seconds - birth) / particle.life, 0.0, 1.0));
    }

    /// At the particle, with the axes that its emitter had at its birth.
    [[nodiscard]] glm::mat4 placeAt(double seconds) const {
        const float share = shareAt(seconds);
        glm::mat4x3 frame = particle.frame;
        frame[3] = motion::positionAt(emitter.emitter, particle, share * particle.life, emitter.lifeAt(share).shift);
        return glm::mat4(frame);
    }

    /// Its size and turn, for a model that stands in for it. It tumbles about an axis of its own.
    [[nodiscard]] glm::mat4 bodyAt(double seconds) const {
        const float share = shareAt(seconds);
        const glm::vec2 bearing = motion::randomPair(particle.id, 7);
        const float turns = particle.angle + particle.spin * share * particle.life;
        glm::mat4 keyed = emitter.desc.overLife.transformAt(share);
        keyed[3] = {0, 0, 0, 1};
        const glm::mat4 sized = glm::scale(glm::mat4(1), glm::vec3(particle.size));
        return glm::rotate(sized, 2 * std::numbers::pi_v<float> * turns,
                           motion::onSphere(2 * bearing.x - 1, bearing.y)) *
               keyed;
    }
};

class ParticleAnchor final : public Anchor {
public:
    ParticleAnchor(const Carrier& carrier, Type rider) : Anchor(std::nullopt), carrier_(carrier), rider_(rider) {}

private:
    [[nodiscard]] glm::mat4 movingAt(double seconds) const override {
        const glm::mat4 place = carrier_.placeAt(seconds);
        return rider_ == Type::Model ? place * carrier_.bodyAt(seconds) : place;
    }

    const Carrier& carrier_;
    Type rider_;
};

/// One playing of a node. Its times are on the instance's clock.
struct Play {
    const Anchor& anchor;
    double begin;
    double end;
    double plannedEnd; ///< What `end` would be if the host had not stopped the instance.
    glm::vec4 tint;
    std::uint32_t seed;
};

/// Particles that are born at even intervals, or all at once.
struct Births {
    std::uint32_t seed;
    std::int64_t firstIndex;
    int count;
    double firstSeconds; ///< On the emitter's clock.
    double interval;

    [[nodiscard]] double secondsOf(int number) const { return firstSeconds + number * interval; }
    [[nodiscard]] float phaseOf(int number) const {
        return static_cast<float>(std::fmod(secondsOf(number) * motion::eddyTurnsPerSecond + seed % 256 / 256.0, 1.0));
    }
};

std::uint32_t seedFrom(std::uint32_t seed, std::uint32_t salt) {
    return motion::scrambled(motion::scrambled(seed) + salt);
}

class Gatherer {
public:
    Gatherer(const Tree& tree, std::span<Batch> batches, const Moment& moment)
        : tree_(tree), batches_(batches), now_(moment.seconds), delta_(moment.deltaSeconds) {}

    void play(std::size_t index, const Play& parent) {
        const Node& node = tree_.nodes[index];
        const double begin = parent.begin + node.desc.start;
        const std::uint32_t seed = seedFrom(parent.seed, node.salt);
        if (now_ < begin || parent.end - begin < briefestSeconds) return;
        if (!node.loops) return playOnce(index, parent, begin, seed);

        // Rounds that have ended may still have particles.
        const auto roundAt = [&](double seconds) {
            return static_cast<std::int64_t>(std::max(seconds - begin, 0.0) / node.duration);
        };
        const std::int64_t last = roundAt(std::min(now_, parent.end));
        for (std::int64_t round = roundAt(now_ - node.tailSeconds); round <= last; ++round)
            playOnce(index, parent, begin + static_cast<double>(round) * node.duration,
                     seedFrom(seed, static_cast<std::uint32_t>(round)));
    }

private:
    void playOnce(std::size_t index, const Play& parent, double begin, std::uint32_t seed) {
        const Node& node = tree_.nodes[index];
        const double plannedEnd = std::min(parent.plannedEnd, begin + node.duration);
        const double end = std::min(parent.end, plannedEnd);
        if (now_ > std::min(end, begin + node.busySeconds) + node.tailSeconds) return;
        const ElementAnchor anchor(parent.anchor, node, begin);
        const Play own{anchor, begin, end, plannedEnd, parent.tint * node.tintAt(now_ - begin), seed};
        if (node.desc.type == Type::Emitter) return playEmitter(node, own, batches_[index]);

        if (node.isDrawn() && node.desc.type == Type::Ribbon)
            addRibbon(node, own, batches_[index]);
        else if (node.isDrawn() && now_ < end)
            addPlacement(node, own, batches_[index]);
        for (const std::size_t child : node.children) play(child, own);
    }

    void addPlacement(const Node& node, const Play& own, Batch& batch) const {
        const double age = now_ - own.begin;
        const double share = own.plannedEnd < forever ? age / (own.plannedEnd - own.begin) : std::fmod(age, 1.0);
        // A float would lose the frames of a sheet that has looped for hours.
        const double ageInLoop = node.desc.fps > 0 ? std::fmod(age, node.sheet.x * node.sheet.y / node.desc.fps) : 0;
        batch.placements.push_back({glm::mat4x3(own.anchor.at(now_)), glm::mat4x3(own.anchor.at(now_ - delta_)),
                                    own.tint, static_cast<float>(ageInLoop), static_cast<float>(share),
                                    motion::randomPair(own.seed, 0).x});
    }

    void addRibbon(const Node& node, const Play& own, Batch& batch) const {
        const ElementDesc& desc = node.desc;
        const double head = std::min(now_, own.end);
        const double tail = std::max(now_ - desc.length, own.begin);
        if (tail >= head) return;
        const std::size_t first = batch.ribbonPoints.size();
        for (int point = 0; point <= desc.segments; ++point) {
            const double seconds = std::lerp(head, tail, 1.0 * point / desc.segments);
            const auto share = static_cast<float>((now_ - seconds) / desc.length);
            const LifeSample life = node.lifeAt(share);
            const glm::mat4x3 frame(own.anchor.at(seconds));
            const float scale = desc.facing == Facing::Camera ? motion::scaleOf(frame) : glm::length(frame[1]);
            batch.ribbonPoints.push_back({frame * glm::vec4(life.shift, 1),
                                          static_cast<float>(desc.width) * life.scale.x * scale, frame[1], share,
                                          own.tint * life.tint});
        }
        if (desc.facing != Facing::Camera) return;
        const std::span<RibbonPoint> points = std::span(batch.ribbonPoints).subspan(first);
        for (int point = 0; point <= desc.segments; ++point)
            points[point].axis =
                points[std::max(point - 1, 0)].position - points[std::min(point + 1, desc.segments)].position;
    }

    /// Visits the births of the last so many seconds.
    template <class Visit>
    void forRecentBirths(const Node& node, const Play& own, double seconds, const Visit& visit) const {
        const double age = now_ - own.begin;
        const double lasts = own.end - own.begin;
        if (const double rate = node.desc.rate; rate > 0) {
            // Particle n is born at n / rate, if that is before the end.
            const double first = std::max(std::floor((age - seconds) * rate) + 1, 0.0);
            const double last = std::min(std::floor(age * rate), std::ceil(lasts * rate - 1e-6) - 1);
            const double count = std::min(last - first + 1, std::ceil(rate * std::min(seconds, node.duration)));
            if (count > 0)
                visit(Births{own.seed, static_cast<std::int64_t>(first), static_cast<int>(count), first / rate,
                             std::min(1 / rate, oldestSeconds)});
        }
        for (std::uint32_t number = 0; const Burst& burst : node.desc.bursts) {
            ++number;
            if (burst.seconds <= std::min(age, lasts + 1e-9) && age - burst.seconds < seconds)
                visit(Births{seedFrom(own.seed, number), 0, burst.count, burst.seconds, 0});
        }
    }

    void playEmitter(const Node& node, const Play& own, Batch& batch) {
        if (node.isDrawn())
            forRecentBirths(node, own, node.desc.life.high,
                            [&](const Births& births) { addRun(node, own, births, batch); });
        if (node.children.empty()) return;
        forRecentBirths(node, own, node.tailSeconds, [&](const Births& births) {
            for (int number = 0; number < births.count; ++number) {
                const double birth = own.begin + births.secondsOf(number);
                const auto index = static_cast<std::uint32_t>(births.firstIndex + number);
                const glm::mat4x3 frame(own.anchor.at(birth));
                playChildren(
                    {node, motion::born(node.emitter, births.seed, index, frame, births.phaseOf(number)), birth},
                    own.tint);
            }
        });
    }

    void playChildren(const Carrier& carrier, const glm::vec4& emitterTint) {
        const Node& node = carrier.emitter;
        const motion::Particle& particle = carrier.particle;
        const auto pick = static_cast<std::size_t>(particle.picks.x * static_cast<float>(node.tints.size()));
        const glm::vec4 tint = emitterTint * glm::vec4(node.tints[pick], 1);
        const double death = carrier.death();
        for (const std::size_t index : node.children) {
            const ElementDesc& child = tree_.nodes[index].desc;
            if (child.on == On::Life) {
                const glm::vec4 aged =
                    child.type == Type::Model ? node.lifeAt(carrier.shareAt(now_)).tint : glm::vec4(1);
                play(index,
                     {ParticleAnchor(carrier, child.type), carrier.birth, death, death, tint * aged, particle.id});
            } else if (now_ >= death) {
                play(index, {Anchor(carrier.placeAt(death)), death, forever, forever, tint, particle.id});
            }
        }
    }

    void addRun(const Node& node, const Play& own, const Births& births, Batch& batch) const {
        motion::Run run{.firstSlot = batch.particleCount(),
                        .firstIndex = static_cast<std::uint32_t>(births.firstIndex),
                        .seed = births.seed,
                        .count = births.count,
                        .age = static_cast<float>(now_ - own.begin - births.firstSeconds),
                        .interval = births.count > 1 ? static_cast<float>(births.interval) : 0,
                        .phase = births.phaseOf(0),
                        .firstFrame = static_cast<int>(batch.frames.size()),
                        .tint = own.tint};
        if (own.anchor.isStill() || births.interval == 0)
            batch.frames.emplace_back(own.anchor.at(own.begin + births.firstSeconds));
        else
            addPath(node, own, births, run, batch);
        run.lastFrame = static_cast<int>(batch.frames.size()) - 1;
        batch.runs.push_back(run);
    }

    /// Notes where the emitter stood at each step of its own clock. The steps are the same in every frame, so that a
    /// particle's birthplace stays put.
    void addPath(const Node& node, const Play& own, const Births& births, motion::Run& run, Batch& batch) const {
        const double step = node.pathStepSeconds;
        const double firstStep = std::floor(births.firstSeconds / step);
        const int steps = static_cast<int>(std::floor(births.secondsOf(births.count - 1) / step) - firstStep) + 1;
        assert(steps <= pathSteps + 2);
        const auto secondsAt = [&](int number) { return own.begin + (firstStep + number) * step; };
        for (int number = 0; number < steps; ++number) batch.frames.emplace_back(own.anchor.at(secondsAt(number)));
        // The last step may end in the future, which the host has not told. Then its part so far is drawn out.
        const double known = std::min({secondsAt(steps), now_, own.end});
        const double share = std::max((known - secondsAt(steps - 1)) / step, 1e-6);
        const glm::mat4x3 from = batch.frames.back();
        batch.frames.push_back(from + (glm::mat4x3(own.anchor.at(known)) - from) / static_cast<float>(share));
        run.pathStart = static_cast<float>(births.firstSeconds / step - firstStep);
        run.pathStep = static_cast<float>(run.interval / step);
    }

    const Tree& tree_;
    std::span<Batch> batches_;
    double now_; ///< On the instance's clock.
    double delta_;
};

} // namespace

void gather(const Instance& instance, const Moment& moment, std::span<Batch> batches) {
    const double age = moment.seconds - instance.desc.seconds + leadSeconds;
    if (!(age >= 0 && age < oldestSeconds)) return;
    const InstanceAnchor anchor(instance);
    Gatherer(*instance.effect->tree, batches, {age, moment.deltaSeconds})
        .play(0, {anchor, 0, instance.stopSeconds - instance.desc.seconds, forever, glm::vec4(1), instance.desc.seed});
}

} // namespace lacquer::particles
