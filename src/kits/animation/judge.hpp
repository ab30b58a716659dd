#pragma once

#include "animation/lanes.hpp"
#include "animation/skeleton.hpp"

namespace lacquer::animation {

/// A track's value at each sample. A translation or a scale leaves w at 0.
using Values = std::vector<glm::dvec4>;

/// How things stand at one sample. Errors are in units of what is allowed there.
struct Score {
    float worst = 0;
    float cost = 0; ///< The sum of a high power of every probe's error: a smooth stand-in for `worst`.
};

/// Near a track's present value, the cost rises by about `dot(change, curvature * change + 2 * slope)`.
struct Bowl {
    glm::mat4 curvature{0};
    glm::vec4 slope{0};
};

/// Knows, at each of some times, how far every joint is from where the source has it, and tells what a change to one
/// track would do. It keeps differences, not places, so floats serve however far the model is from the origin.
class Judge {
public:
    /// Every track starts as the source's. `allowed` has the metres for each time.
    Judge(const std::vector<Joint>& joints, const Clip& source, std::span<const double> times,
          std::span<const double> allowed);

    [[nodiscard]] const Values& values(std::size_t joint, gltf::Property property) const {
        return states_[joint].values[static_cast<std::size_t>(property)];
    }

    /// Chooses the track that the calls below are about.
    void focus(std::size_t joint, gltf::Property property);
    /// Over what that track moves, if it had these values. It fills in the samples from `first` up to `end`, and may do
    /// a few on either side.
    void score(const Values& values, std::size_t first, std::size_t end, std::vector<Score>& scores) const;
    /// About the values that it had when it was chosen.
    void describe(std::vector<Bowl>& bowls) const;
    /// Gives it these values. Choose a track again after this.
    void commit(const Values& values);

private:
    struct LaneProbe {
        Lanes3 center;
        Lanes radius, shell, strictness;
    };
    /// Each vector but the first two has an item for each group of samples.
    struct State {
        std::array<Values, 3> values; ///< By property. One that stands still has a single value.
        std::vector<LaneProbe> probes;
        Affine before;
        std::vector<Affine> local;   ///< From its space to its parent joint's, with the present values.
        std::vector<Affine> error;   ///< Its present world matrix minus the source's.
        std::vector<Affine> inFocus; ///< From its space to that of the chosen joint.
        std::vector<Lanes> shellScale;
    };

    [[nodiscard]] Affine turnAndScale(const State& state, std::size_t group, const Values* replacement = nullptr) const;
    [[nodiscard]] Affine changeTo(const Values& values, std::size_t group) const;
    void updateLocal(State& state) const;
    /// Calls `visit(probe, its centre's error, its radius, its error)`.
    template <class Visit>
    void visitProbes(std::size_t joint, std::size_t group, const Affine& error, Visit visit) const;

    const std::vector<Joint>& joints_;
    std::size_t samples_;
    std::size_t groups_;
    std::vector<Lanes> perMetre_;
    std::vector<State> states_;

    std::size_t joint_ = 0;
    gltf::Property property_{};
    std::vector<Affine> outer_;   ///< To the world, from the space in which the chosen joint is placed.
    std::vector<Affine> present_; ///< Its `turnAndScale`.
};

} // namespace lacquer::animation
