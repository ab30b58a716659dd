#pragma once

#include "context/context.hpp"

namespace lacquer::context {

class Headless;

struct HeadlessDesc {
    bool debug = false;
    Extent screen{1, 1};             ///< Of framebuffer 0, which has 8-bit RGBA, depth and stencil.
    const Headless* share = nullptr; ///< A context whose textures, buffers and programs it shares.
};

/// A GL context with nothing to see: EGL on Linux, where it needs no display, and a hidden window elsewhere.
/// EGL prefers a GPU to a software renderer; LACQUER_DEVICE picks one by its number or a part of its name.
class Headless {
public:
    /// Leaves the context current, with <glad/gl.h> loaded. Throws Error if there is no GL.
    explicit Headless(const HeadlessDesc& desc = {});
    Headless(const Headless&) = delete;
    Headless& operator=(const Headless&) = delete;
    ~Headless();

    [[nodiscard]] static Loader loader();
    void makeCurrent() const;

private:
    struct Native;
    std::unique_ptr<Native> native_;
};

} // namespace lacquer::context
