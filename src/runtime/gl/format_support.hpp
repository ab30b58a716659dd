#pragma once

#include "gl/api.hpp"

namespace lacquer::gl {

/// Asks the driver which formats it can draw into, and with how many samples, and notes that in `gl.device`.
/// It leaves the GL state as it was.
void askAboutFormats(Api& gl);

} // namespace lacquer::gl
