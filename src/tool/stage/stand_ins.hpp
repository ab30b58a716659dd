#pragma once

#include "scene/gl_objects.hpp"
#include "scene/scene.hpp"

#include <set>

namespace lacquer::stage {

/// Plays the part of a game, for a chain that asks for that game's callbacks, cameras and buffers.
class StandIns {
public:
    /// `hasGl` is false for a renderer that only plans.
    StandIns(Renderer& renderer, bool hasGl) : renderer_(renderer), hasGl_(hasGl) {}
    StandIns(const StandIns&) = delete;
    StandIns& operator=(const StandIns&) = delete;
    ~StandIns();

    /// Gives the view whatever those uses need and it lacks. `scene` is what it shows; null for a picture.
    void supply(RenderView& view, std::span<const UseDesc> chain, const std::shared_ptr<scene::Scene>& scene);
    /// One for each thing that was supplied.
    [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }

private:
    void warn(const std::string& message);
    void supplyBuffer(const std::string& name);

    Renderer& renderer_;
    bool hasGl_;
    std::optional<scene::GlObject> zeros_;
    std::set<std::string> buffers_;
    Diagnostics warnings_;
};

} // namespace lacquer::stage
