#include "animation/judge.hpp"

#include "animation/drop_keys.hpp"

#include <algorithm>

namespace lacquer::animation {
namespace {

using gltf::Property;

struct Lanes4 {
    Lanes3 xyz;
    Lanes w;
};

/// The samples of a group. The last one fills any lanes past the end.
template <class Read>
Lanes4 gather(std::size_t group, std::size_t count, Read read) {
    Lanes4 lanes;
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const glm::vec4 value = read(std::min(group * laneCount + lane, count - 1));
        lanes.xyz.x.at[lane] = value.x;
        lanes.xyz.y.at[lane] = value.y;
        lanes.xyz.z.at[lane] = value.z;
        lanes.w.at[lane] = value.w;
    }
    return lanes;
}

Lanes4 gather(std::size_t group, const Values& values) {
    return gather(group, values.size(), [&](std::size_t sample) { return values[sample]; });
}

/// The quaternion may have any length.
Affine turnedAndScaled(const Lanes4& rotation, const Lanes3& scale) {
    const auto& [x, y, z] = rotation.xyz;
    const Lanes& w = rotation.w;
    const Lanes two = Lanes(2) / (dot(rotation.xyz, rotation.xyz) + w * w);
    return {Lanes3{Lanes(1) - two * (y * y + z * z), two * (x * y + w * z), two * (x * z - w * y)} * scale.x,
            Lanes3{two * (x * y - w * z), Lanes(1) - two * (x * x + z * z), two * (y * z + w * x)} * scale.y,
            Lanes3{two * (x * z + w * y), two * (y * z - w * x), Lanes(1) - two * (x * x + y * y)} * scale.z,
            {}};
}

Values sampled(const gltf::Track& track, std::span<const double> times) {
    const bool isRotation = track.property == Property::Rotation;
    Values values(times.size(), glm::dvec4(0));
    for (std::size_t sample = 0; sample < times.size(); ++sample) {
        valueAt(track.curve, isRotation, track.curve.placeOf(times[sample]), {&values[sample].x, track.curve.width()});
        if (isRotation && sample > 0 && glm::dot(values[sample - 1], values[sample]) < 0) values[sample] *= -1;
    }
    return values;
}

constexpr std::size_t translations = static_cast<std::size_t>(Property::Translation);
constexpr std::size_t rotations = static_cast<std::size_t>(Property::Rotation);
constexpr std::size_t scales = static_cast<std::size_t>(Property::Scale);

} // namespace

Judge::Judge(const std::vector<Joint>& joints, const Clip& source, std::span<const double> times,
             std::span<const double> allowed)
    : joints_(joints), samples_(times.size()), groups_((samples_ + laneCount - 1) / laneCount), outer_(groups_),
      present_(groups_) {
    for (std::size_t group = 0; group < groups_; ++group)
        perMetre_.push_back(
            gather(group, samples_, [&](std::size_t sample) { return glm::dvec4(1 / allowed[sample]); }).w);

    std::vector<std::vector<double>> leastScales;
    for (const Joint& joint : joints) {
        State& state = states_.emplace_back();
        const glm::dquat& turn = joint.node.rotation;
        state.values = {Values{{joint.node.translation, 0}}, Values{{turn.x, turn.y, turn.z, turn.w}},
                        Values{{joint.node.scale, 0}}};
        for (std::size_t property = 0; property < 3; ++property)
            if (joint.tracks[property]) state.values[property] = sampled(source[*joint.tracks[property]], times);
        for (const auto& [sphere, shell, strictness] : joint.probes)
            state.probes.push_back({inEveryLane(sphere.center), static_cast<float>(sphere.radius),
                                    static_cast<float>(shell), static_cast<float>(strictness)});
        state.before = affineOf(joint.before);
        state.local = state.error = state.inFocus = std::vector<Affine>(groups_);
        updateLocal(state);

        std::vector<double> least = joint.parent ? leastScales[*joint.parent] : std::vector<double>(samples_, 1);
        const double between = leastStretch(joint.before);
        for (std::size_t sample = 0; sample < samples_; ++sample) {
            const glm::dvec4 scale = glm::abs(state.values[scales][joint.tracks[scales] ? sample : 0]);
            least[sample] *= between * std::min({scale.x, scale.y, scale.z});
        }
        const double smallest = smallestShellScale * joint.peakScale;
        for (std::size_t group = 0; group < groups_; ++group)
            state.shellScale.push_back(gather(group, samples_, [&](std::size_t sample) {
                                           return glm::dvec4(smallest > 0 ? 1 / std::max(least[sample], smallest) : 0);
                                       }).w);
        leastScales.push_back(std::move(least));
    }
}

Affine Judge::turnAndScale(const State& state, std::size_t group, const Values* replacement) const {
    const auto lanesOf = [&](Property property) {
        return gather(group, replacement != nullptr && property == property_
                                 ? *replacement
                                 : state.values[static_cast<std::size_t>(property)]);
    };
    return turnedAndScaled(lanesOf(Property::Rotation), lanesOf(Property::Scale).xyz);
}

LACQUER_INLINE_ALL void Judge::updateLocal(State& state) const {
    for (std::size_t group = 0; group < groups_; ++group) {
        Affine own = turnAndScale(state, group);
        own.shift = gather(group, state.values[translations]).xyz;
        state.local[group] = state.before * own;
    }
}

LACQUER_INLINE_ALL void Judge::focus(std::size_t joint, Property property) {
    joint_ = joint;
    property_ = property;
    std::ranges::fill(outer_, states_[joint].before);
    for (auto above = joints_[joint].parent; above; above = joints_[*above].parent)
        for (std::size_t group = 0; group < groups_; ++group)
            outer_[group] = states_[*above].local[group] * outer_[group];
    for (std::size_t group = 0; group < groups_; ++group) present_[group] = turnAndScale(states_[joint], group);

    std::ranges::fill(states_[joint].inFocus, affineOf(glm::mat4(1)));
    for (std::size_t below = joint + 1; below < joints_[joint].end; ++below)
        for (std::size_t group = 0; group < groups_; ++group)
            states_[below].inFocus[group] =
                states_[*joints_[below].parent].inFocus[group] * states_[below].local[group];
}

Affine Judge::changeTo(const Values& values, std::size_t group) const {
    const State& state = states_[joint_];
    if (property_ != Property::Translation)
        return outer_[group].turn(turnAndScale(state, group, &values) - present_[group]);
    const auto shift = [&](std::size_t sample) { return values[sample] - state.values[translations][sample]; };
    return {.shift = outer_[group].turn(gather(group, samples_, shift).xyz)};
}

template <class Visit>
void Judge::visitProbes(std::size_t joint, std::size_t group, const Affine& error, Visit visit) const {
    // No matrix stretches by more than the root of the sum of its squares. A difference of two rotations stretches
    // along two axes alike, so by the root of half of that.
    const Lanes stretch = sqrt((dot(error.x, error.x) + dot(error.y, error.y) + dot(error.z, error.z)) *
                               (joints_[joint].rigid ? 0.5F : 1.0F));
    for (const LaneProbe& probe : states_[joint].probes) {
        const Lanes3 miss = error.move(probe.center);
        const Lanes radius = probe.radius + probe.shell * states_[joint].shellScale[group];
        visit(probe, miss, radius, (sqrt(dot(miss, miss)) + radius * stretch) * probe.strictness * perMetre_[group]);
    }
}

LACQUER_INLINE_ALL void Judge::score(const Values& values, std::size_t first, std::size_t end,
                                     std::vector<Score>& scores) const {
    for (std::size_t group = first / laneCount; group * laneCount < end; ++group) {
        const Affine change = changeTo(values, group);
        Lanes worst;
        Lanes cost;
        for (std::size_t joint = joint_; joint < joints_[joint_].end; ++joint) {
            const State& state = states_[joint];
            visitProbes(joint, group, state.error[group] + change * state.inFocus[group],
                        [&](const LaneProbe&, const Lanes3&, const Lanes&, const Lanes& error) {
                            worst = max(worst, error);
                            const Lanes square = error * error;
                            cost = cost + square * square;
                        });
        }
        for (std::size_t lane = 0; lane < laneCount && group * laneCount + lane < samples_; ++lane)
            scores[group * laneCount + lane] = {worst.at[lane], cost.at[lane]};
    }
}

// This is one step of iteratively reweighted least squares: each probe's squared error counts by how large it is now.
LACQUER_INLINE_ALL void Judge::describe(std::vector<Bowl>& bowls) const {
    const State& chosen = states_[joint_];
    for (std::size_t group = 0; group < groups_; ++group) {
        // If the joint's world matrix changes by C, the cost rises by dot(C, C * spread + 2 * pull). `spread` is a
        // symmetric 4×4 matrix, whose last entry is `mass`.
        Affine spread;
        Affine pull;
        Lanes mass;
        const auto add = [&](const Lanes3& place, const Lanes3& miss, const Lanes& weight) {
            const Lanes3 weighted = place * weight;
            spread = {spread.x + place * weighted.x, spread.y + place * weighted.y, spread.z + place * weighted.z,
                      spread.shift};
            pull = {pull.x + miss * weighted.x, pull.y + miss * weighted.y, pull.z + miss * weighted.z, pull.shift};
        };
        for (std::size_t joint = joint_; joint < joints_[joint_].end; ++joint) {
            const Affine& error = states_[joint].error[group];
            const Affine& place = states_[joint].inFocus[group];
            Lanes turnWeight;
            visitProbes(joint, group, error,
                        [&](const LaneProbe& probe, const Lanes3& miss, const Lanes& radius, const Lanes& size) {
                            const Lanes unit = probe.strictness * perMetre_[group];
                            const Lanes square = size * size;
                            const Lanes weight = (square + 0.02F) * unit * unit;
                            const Lanes3 center = place.move(probe.center);
                            add(center, miss, weight);
                            spread.shift = spread.shift + center * weight;
                            pull.shift = pull.shift + miss * weight;
                            mass = mass + weight;
                            turnWeight = turnWeight + weight * radius * radius;
                        });
            add(place.x, error.x, turnWeight);
            add(place.y, error.y, turnWeight);
            add(place.z, error.z, turnWeight);
        }

        // How that matrix changes with each of the value's numbers.
        constexpr float step = 1.0F / 1024;
        std::array<Affine, 4> rates{};
        const Lanes4 rotation = gather(group, chosen.values[rotations]);
        const Lanes3 scale = gather(group, chosen.values[scales]).xyz;
        for (int i = 0; i < 4; ++i) {
            const glm::vec4 axis = glm::mat4(1)[i];
            const Lanes3 xyz = inEveryLane(axis);
            Affine rate{.shift = xyz};
            if (property_ == Property::Scale) rate = turnedAndScaled(rotation, xyz);
            if (property_ == Property::Rotation)
                rate =
                    affineOf(glm::mat4(1 / step)) *
                    (turnedAndScaled({rotation.xyz + xyz * step, rotation.w + axis.w * step}, scale) - present_[group]);
            rates[i] = outer_[group].turn(rate);
        }
        for (int i = 0; i < 4; ++i) {
            const Affine& rate = rates[i];
            const Affine spreadRate =
                rate.turn(spread) + Affine{rate.shift * spread.shift.x, rate.shift * spread.shift.y,
                                           rate.shift * spread.shift.z, rate.shift * mass};
            const std::array<Lanes, 5> sums{dot(spreadRate, rates[0]), dot(spreadRate, rates[1]),
                                            dot(spreadRate, rates[2]), dot(spreadRate, rates[3]), dot(rate, pull)};
            for (std::size_t lane = 0; lane < laneCount && group * laneCount + lane < samples_; ++lane) {
                Bowl& bowl = bowls[group * laneCount + lane];
                bowl.curvature[i] = {sums[0].at[lane], sums[1].at[lane], sums[2].at[lane], sums[3].at[lane]};
                bowl.slope[i] = sums[4].at[lane];
            }
        }
    }
}

LACQUER_INLINE_ALL void Judge::commit(const Values& values) {
    for (std::size_t group = 0; group < groups_; ++group) {
        const Affine change = changeTo(values, group);
        for (std::size_t joint = joint_; joint < joints_[joint_].end; ++joint)
            states_[joint].error[group] = states_[joint].error[group] + change * states_[joint].inFocus[group];
    }
    states_[joint_].values[static_cast<std::size_t>(property_)] = values;
    updateLocal(states_[joint_]);
}

} // namespace lacquer::animation
