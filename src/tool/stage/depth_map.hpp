#pragma once

// The depth maps that pictures come with.

#include <lacquer/camera.hpp>
#include <lacquer/image.hpp>

namespace lacquer::stage {

/// "photo_depth.png" for "photo.jpg", or one with another picture's extension. Empty if there is none.
[[nodiscard]] std::string depthMapBeside(const std::string& picture);

/// The map as the camera's window depth, in the red of an Rgba32F image. A map of floats holds distances along the
/// camera's axis. Any other holds their inverses: white is 1 unit away, mid-grey 2, and black the far plane.
[[nodiscard]] Image windowDepth(const Image& map, const Camera& camera);

} // namespace lacquer::stage
