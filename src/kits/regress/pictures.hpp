#pragma once

// The pictures that the report's page shows of a failure.

#include <lacquer/compare.hpp>

namespace lacquer::regress {

/// PNG files' bytes. Those that do not apply are empty.
struct Pictures {
    std::string expected{};
    std::string actual{};
    std::string heat{};
    /// For the zoom, the floats of an HDR frame, which the pictures above clamp and round. Each is four 8-bit pictures
    /// of the frame's size, one above the other: from the top, the highest byte of every float to the lowest.
    std::string expectedFloats{};
    std::string actualFloats{};
    bool hdr = false;
};

/// `expected` is null if there is no baseline.
[[nodiscard]] Pictures picturesOf(const Image* expected, const Image& actual, const CompareOptions& options,
                                  const Comparison& comparison);

} // namespace lacquer::regress
