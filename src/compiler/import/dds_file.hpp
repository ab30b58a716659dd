#pragma once

// DDS is the one kind of picture file that holds volumes, so importers hand those over in it.

#include <lacquer/types.hpp>

#include <glm/vec4.hpp>

#include <span>
#include <string>

namespace lacquer::importing {

/// A file of 32-bit floats. A `depth` of 0 is a flat picture. `texels` come slice by slice, each with its top row
/// first.
[[nodiscard]] std::string ddsFile(Extent size, int depth, std::span<const glm::vec4> texels);

} // namespace lacquer::importing
