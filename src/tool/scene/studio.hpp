#pragma once

#include "scene/painter.hpp"

namespace lacquer::scene {

/// Answers a view's callback: draws the shadows and reflections that the picture needs, then the picture.
/// The world must outlive it.
class Studio {
public:
    explicit Studio(const World& world);
    /// `wanted` gives the output and the switches, and `at` the rest.
    void draw(const DrawContext& at, const Pass& wanted);

private:
    struct TimedPose {
        std::optional<double> seconds{};
        Pose pose{};
    };

    const Pose& poseAt(double seconds, TimedPose& slot, TimedPose& other) const;
    void addShadows(Pass& pass);
    void addProbe(Pass& pass);
    void addMirror(Pass& pass, Extent viewSize);

    const World& world_;
    Painter painter_;
    TimedPose now_;
    TimedPose before_;
    std::optional<Canvas> shadows_;
    std::optional<std::pair<double, glm::vec3>> shadowsShow_; ///< The time, and the direction to the sun.
    std::optional<Canvas> probe_;
    std::vector<Canvas> mirrors_; ///< One for each size of view seen lately.
};

} // namespace lacquer::scene
