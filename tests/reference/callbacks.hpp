#pragma once

// What the tests' host draws when it is called back, as data that both it and the reference can paint.

#include "reference/raster.hpp"

namespace lacquer::reference {

/// One triangle over the whole viewport.
struct Coat {
    glm::dvec4 color{0};
    double depth = 0.5;
    int gaps = 0; ///< Above 0, it leaves out the pixels where x + 2y is a multiple of this.
    bool backFacing = false;
    unsigned sampleMask = ~0U; ///< Stands in for an edge, without depending on where a device puts its samples.
};

/// What a callback is told.
struct Call {
    std::string callback;
    double time = 0;
    double variant = 0; ///< Anything else that should show in the picture.
};

/// The callbacks are "scene", "scene.normals", "scene.velocity", "props", and "backdrop", which covers its target.
[[nodiscard]] std::vector<Coat> coatsOf(const Call& call);

/// The host's fragment shader, of which `paint` is the twin.
extern const char* const coatShader;

/// `texture`, if there is one, is mixed into the colour. It has one sample.
void paint(Canvas canvas, const Call& call, const Surface* texture = nullptr);

} // namespace lacquer::reference
