#include "stage/depth_map.hpp"

#include "media/pictures.hpp"

#include <lacquer/files.hpp>

#include <algorithm>

namespace lacquer::stage {

std::string depthMapBeside(const std::string& picture) {
    const std::string stem = pathToUtf8(pathFromUtf8(picture).replace_extension()) + "_depth";
    for (const std::string& extension : media::pictureExtensions())
        if (std::error_code ignored; std::filesystem::is_regular_file(pathFromUtf8(stem + extension), ignored))
            return stem + extension;
    return {};
}

Image windowDepth(const Image& map, const Camera& camera) {
    const glm::mat4 projection = projectionMatrix(camera, 1);
    Image depth = Image::blank(map.size, Format::Rgba32F, Space::Data);
    for (int y = 0; y < map.size.height; ++y)
        for (int x = 0; x < map.size.width; ++x) {
            const float stored = map.at(x, y).r;
            const float distance = map.format == Format::Rgba32F ? stored : 1 / std::max(stored, 1e-9F);
            const glm::vec4 clip = projection * glm::vec4(0, 0, -std::max(distance, camera.nearPlane), 1);
            const float window = camera.zeroToOneDepth ? clip.z / clip.w : clip.z / clip.w / 2 + 0.5F;
            // Renderers leave 0 or a huge number where a pixel sees nothing.
            const bool sees = distance > 0 && distance < camera.farPlane;
            depth.set(x, y, {sees ? window : camera.reversedDepth ? 0.0F : 1.0F, 0, 0, 1});
        }
    return depth;
}

} // namespace lacquer::stage
