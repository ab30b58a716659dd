#pragma once

#include <lacquer/camera.hpp>
#include <lacquer/types.hpp>

#include <cstdint>

namespace lacquer::render {

/// A camera from frame to frame.
class CameraTrack {
public:
    /// A second call with one `serial` keeps the last frame's matrices.
    void update(const Camera& camera, float aspect, glm::vec2 jitter, std::uint64_t serial);
    void cut() { serial_ = 0; }
    [[nodiscard]] const CameraState& state() const { return state_; }
    /// From the camera's place through one face of a cube, in GL's order.
    [[nodiscard]] CameraState cubeFace(int face) const;

private:
    CameraState state_;
    std::uint64_t serial_ = 0;
};

/// In `uv`: the Halton (2, 3) sequence, eight long, within a pixel.
[[nodiscard]] glm::vec2 jitterFor(int frame, Extent size);

} // namespace lacquer::render
