#pragma once

#include "base/formats.hpp"
#include "shader/unit.hpp"

#include <algorithm>
#include <map>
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
    int samples = 4; ///< A format that `sampleCounts` does not list can have any count up to this.
    std::map<Format, std::set<int>> sampleCounts{}; ///< Those above 1 that a texture can have.
    std::set<Format> lackedFormats{};               ///< It cannot draw into these.
    int side = limits::side;
    bool isProcessor = false; ///< It is a CPU that draws in software.
    bool compute = false;
    bool prefersCompute = false;     ///< It runs a quad much faster as a compute shader.
    bool prefersTargetReads = false; ///< It reads the pixel that it is replacing faster than a texel.
    bool filtersFloat32 = true;
    bool blendsFloat32 = true;
    bool borders = true;
    std::set<std::string> extensions{};

    /// One that refuses only what no device could run.
    [[nodiscard]] static Device generous() { return {.samplers = mostSamplers, .samples = 64}; }

    /// How many samples to give textures of these formats that ask for `wanted`, so that they can be drawn together:
    /// the next count that all of them can have, or else the highest.
    [[nodiscard]] int samplesFor(std::vector<Format> formats, double wanted) const;
    /// A host's texture as it really is. A driver may give it more samples than the host asked for.
    [[nodiscard]] Texture asAllocated(Texture texture) const;
    [[nodiscard]] bool has(Format format) const {
        return (!dialect.es || info(format).onEs) && !lackedFormats.contains(format);
    }
    [[nodiscard]] bool blends(Format format) const {
        return blendsFloat32 || info(format).kind != FormatKind::Float || info(format).bits != 32;
    }
    /// The nearest format that it can filter, for a picture.
    [[nodiscard]] Format filterable(Format format) const {
        const Format held = has(format) ? format : Format::Rgba32F;
        return held == Format::Rgba32F && !filtersFloat32 ? Format::Rgba16F : held;
    }
};

} // namespace lacquer::model
