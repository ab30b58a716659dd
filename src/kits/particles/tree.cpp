#include "particles/tree.hpp"

#include <lacquer/detail/text.hpp>

#include <glm/trigonometric.hpp>

namespace lacquer::particles {
namespace {

/// Keys over a life are followed in this many straight steps.
constexpr int lifeSteps = 128;

glm::vec3 linearColor(const glm::dvec3& srgb) {
    return {srgbToLinear(srgb.r), srgbToLinear(srgb.g), srgbToLinear(srgb.b)};
}

glm::vec4 tintOf(const Pose& pose, double time) { return {linearColor(pose.color.at(time)), pose.opacity.at(time).x}; }

bool moves(const Pose& pose) { return pose.position.keys || pose.rotation.keys || pose.scale.keys; }
bool changesTint(const Pose& pose) { return pose.color.keys || pose.opacity.keys; }

motion::Emitter emitterOf(const ElementDesc& desc) {
    static_assert(motion::sphereShape == static_cast<int>(Shape::Sphere) &&
                  motion::discShape == static_cast<int>(Shape::Disc) &&
                  motion::boxShape == static_cast<int>(Shape::Box));
    const auto range = [](const Range& given) { return glm::vec2(given.low, given.high); };
    return {.shape = static_cast<int>(desc.shape),
            .extent = desc.shape == Shape::Point ? glm::dvec3(0) : desc.extent,
            .hollow = static_cast<float>(desc.hollow),
            .outward = desc.aim == Aim::Outward ? 1.0F : 0.0F,
            .cosSpread = static_cast<float>(std::cos(glm::radians(desc.spread))),
            .speed = range(desc.speed),
            .life = range(desc.life),
            .size = range(desc.size),
            .angle = range(desc.angle) / 360.0F,
            .spin = range(desc.spin) / 360.0F,
            .gravity = desc.gravity,
            .drag = static_cast<float>(desc.drag),
            .turbulence = static_cast<float>(desc.turbulence),
            .eddiesPerUnit = static_cast<float>(1 / desc.eddySize)};
}

std::vector<LifeSample> sampleLife(const Pose& pose) {
    const int steps = moves(pose) || changesTint(pose) ? lifeSteps : 1;
    std::vector<LifeSample> samples;
    for (int step = 0; step <= steps; ++step) {
        const double share = 1.0 * step / steps;
        samples.push_back({pose.position.at(share), static_cast<float>(pose.rotation.at(share).z / 360),
                           tintOf(pose, share), glm::vec4(pose.scale.at(share), 0)});
    }
    return samples;
}

void prepareNode(Node& node) {
    const ElementDesc& desc = node.desc;
    node.duration = desc.ownSeconds();
    if (!moves(desc.pose)) node.stillTransform = desc.pose.transformAt(0);
    if (!changesTint(desc.pose)) node.stillTint = tintOf(desc.pose, 0);
    if (node.sprite) node.sheet = desc.sheet.value_or(node.sprite->sheet);
    node.emitter = emitterOf(desc);
    // A power of two, so that each step begins at a time that a double holds exactly.
    node.pathStepSeconds = std::exp2(std::ceil(std::log2(desc.life.high / pathSteps)));
    for (const glm::dvec3& tint : desc.tints) node.tints.push_back(linearColor(tint));
    if (node.tints.empty()) node.tints.emplace_back(1);
    node.life = sampleLife(desc.overLife);
}

/// Needs the times of the node's children.
void measureTimes(Node& node, const Tree& tree) {
    const ElementDesc& desc = node.desc;
    if (desc.type == Type::Emitter) {
        node.busySeconds = desc.rate > 0 ? forever : 0;
        for (const Burst& burst : desc.bursts) node.busySeconds = std::max(node.busySeconds, burst.seconds);
        node.tailSeconds = desc.life.high;
    } else if (node.isDrawn()) {
        node.busySeconds = forever;
        node.tailSeconds = desc.type == Type::Ribbon ? desc.length : 0;
    }
    for (const std::size_t index : node.children) {
        const Node& child = tree.nodes[index];
        const double childBusy = child.desc.start + child.busySeconds;
        if (desc.type == Type::Emitter) {
            const double afterDeath = (child.desc.on == On::Death ? childBusy : 0) + child.tailSeconds;
            node.tailSeconds = std::max(node.tailSeconds, desc.life.high + afterDeath);
        } else {
            node.busySeconds = std::max(node.busySeconds, childBusy);
            node.tailSeconds = std::max(node.tailSeconds, child.tailSeconds);
        }
    }
    node.busySeconds = node.loops ? forever : std::min(node.busySeconds, node.duration);
}

/// The most particles that an emitter gives off in any stretch of so many seconds.
double mostBirths(const Node& node, double seconds) {
    std::vector<Burst> bursts = node.desc.bursts;
    std::ranges::sort(bursts, {}, &Burst::seconds);
    double inStretch = 0;
    double most = 0;
    for (auto first = bursts.begin(), last = first; last != bursts.end(); ++last) {
        inStretch += last->count;
        for (; last->seconds - first->seconds > seconds; ++first) inStretch -= first->count;
        most = std::max(most, inStretch);
    }
    return most + std::ceil(node.desc.rate * std::min(seconds, node.duration));
}

/// Adds what the node and its children need, if it is played so many times at once.
void addLoad(Tree& tree, std::size_t index, double plays, Load& load) {
    Node& node = tree.nodes[index];
    const ElementDesc& desc = node.desc;
    if (node.loops) plays *= std::ceil(node.tailSeconds / node.duration) + 1;
    const bool emits = desc.type == Type::Emitter;
    const auto bursts = static_cast<double>(desc.bursts.size());
    const double streams = desc.rate > 0 ? 1 : 0;
    const double particles = emits ? plays * mostBirths(node, desc.life.high) : 0;
    const double runs = emits ? plays * (bursts + streams) : 0;
    const double frames = emits ? plays * (bursts + streams * (pathSteps + 3)) : 0;
    const double points = desc.type == Type::Ribbon ? plays * (desc.segments + 1) : 0;
    const double placements = !emits && desc.type != Type::Ribbon ? plays : 0;
    load.particles += particles + (node.mesh ? plays * static_cast<double>(node.mesh->indices.size()) / 6 : 0);
    load.pieces += plays + 2 * runs + frames + points + 3 * placements;
    if (const std::string excess = excessOf(load); !excess.empty())
        throw Error(Error::Cause::InvalidFile, "with " + quote(desc.name.text) + ", the effect can have " + excess,
                    desc.name.where);

    const auto count = [](double number) { return static_cast<std::size_t>(number); };
    if (node.isDrawn()) node.needs = {count(particles), count(runs), count(frames), count(placements), count(points)};
    const double childPlays = emits ? plays * mostBirths(node, node.tailSeconds) : plays;
    for (const std::size_t child : node.children) addLoad(tree, child, childPlays, load);
}

} // namespace

glm::vec4 Node::tintAt(double seconds) const { return stillTint ? *stillTint : tintOf(desc.pose, seconds); }

std::string excessOf(const Load& load) {
    const auto tell = [](double amount, const char* unit, int limit) {
        return std::to_string(std::llround(std::min(amount, 1e18))) + unit + " at once, and the limit is " +
               std::to_string(limit);
    };
    if (load.particles > limits::particles) return tell(load.particles, " particles", limits::particles);
    if (load.pieces > limits::pieces)
        return tell(load.pieces, " pieces", limits::pieces) + "; an emitter's children count once for each particle";
    return {};
}

Load finishTree(Tree& tree) {
    for (std::size_t index = tree.nodes.size(); index-- > 0;) {
        prepareNode(tree.nodes[index]);
        measureTimes(tree.nodes[index], tree);
    }
    Load load;
    addLoad(tree, 0, 1, load);
    return load;
}

} // namespace lacquer::particles
