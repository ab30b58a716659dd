#pragma once

// The names of the files that the viewer opens and writes.

#include <functional>
#include <string>
#include <vector>

namespace lacquer::viewer {

/// In lower case, with their dots.
using Extensions = std::vector<std::string>;

/// Of the files that a view can show.
[[nodiscard]] Extensions sceneExtensions();
/// Of those that can be a compositor's image.
[[nodiscard]] Extensions imageExtensions();
/// In any case.
[[nodiscard]] bool hasExtension(const std::string& path, const Extensions& extensions);

/// With ".json" or ".png" added, if the name has no extension.
[[nodiscard]] std::string jsonPath(const std::string& typed);
[[nodiscard]] std::string picturePath(const std::string& typed);

/// "stem.extension", or the first of "stem-2.extension" and so on that is not taken.
[[nodiscard]] std::string freePath(const std::string& stem, const std::string& extension);

/// Has `write` make a JSON file under a free name with that stem, or if that fails in the temporary folder. Gives its
/// path.
std::string saveAnywhere(const std::string& stem, const std::function<void(const std::string&)>& write);

} // namespace lacquer::viewer
