#pragma once

#include "base/formats.hpp"
#include "shader/unit.hpp"

#include <algorithm>
#include <set>

namespace lacquer::model {

/// However many the device has, a pass uses no more than these.
inline constexpr int mostSamplers = 32;
inline constexpr int mostDrawBuffers = 8;

/// What a device can do. The defaults are what OpenGL 3.3 guarantees.
struct Device {
    shader::Dialect dialect{};
    int samplers = 16;
    int uniformComponents = 1024;
    int drawBuffers = 8;
    int samples = 4;
    int integerSamples = 4;
    int side = limits::side;
    bool compute = false;
    bool prefersCompute = false;     ///< It runs a quad much faster as a compute shader.
    bool prefersTargetReads = false; ///< It reads the pixel that it is replacing faster than a texel.
    bool filtersFloat32 = true;
    bool borders = true;
    std::set<std::string> extensions{};

    /// One that refuses only what no device could run.
    [[nodiscard]] static Device generous() { return {.samplers = mostSamplers, .samples = 64, .integerSamples = 64}; }

    /// How many samples a texture of that format gets when it asks for `wanted`.
    [[nodiscard]] int samplesFor(Format format, double wanted) const {
        return static_cast<int>(std::clamp<double>(wanted, 1, info(format).isInteger() ? integerSamples : samples));
    }
    [[nodiscard]] bool has(Format format) const { return !dialect.es || info(format).onEs; }
    /// The nearest format that it can filter, for a picture.
    [[nodiscard]] Format filterable(Format format) const {
        const Format held = has(format) ? format : Format::Rgba32F;
        return held == Format::Rgba32F && !filtersFloat32 ? Format::Rgba16F : held;
    }
};

} // namespace lacquer::model
