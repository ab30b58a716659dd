#pragma once

#include <lacquer/camera.hpp>

namespace lacquer::viewer {

// A drag is in heights of the view, with y up. The scene follows the pointer.

/// Turns the camera about `lookAt`, stopping short of the poles.
[[nodiscard]] Camera orbited(Camera camera, glm::vec2 drag);
/// Slides the camera and `lookAt` across the view.
[[nodiscard]] Camera panned(Camera camera, glm::vec2 drag);
/// Moves towards `lookAt` by notches of a wheel, and never through it.
[[nodiscard]] Camera dollied(Camera camera, float notches);

} // namespace lacquer::viewer
