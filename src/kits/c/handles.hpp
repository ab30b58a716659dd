#pragma once

// What the C API's handles are. `object` gives the C++ object behind one, and refuses null. `handle` goes back.

#include "c/arguments.hpp"

#include <lacquer/c/chain.h>
#include <lacquer/c/compositor.h>
#include <lacquer/renderer.hpp>

/// The renderer, and what it keeps alive for a host that has no shared pointers.
struct lacquer_renderer {
    lacquer::Renderer renderer;
    std::map<unsigned, lacquer::OwnedTexture> uploads{}; ///< By their ids.
    std::map<std::string, std::shared_ptr<const lacquer::CompositorDesc>> compositors{};
};

struct lacquer_image {
    lacquer::Image image;
};

namespace lacquer::c {

inline Renderer& object(lacquer_renderer* renderer) { return notNull(renderer, "renderer")->renderer; }
inline const Image& object(const lacquer_image* image) { return notNull(image, "image")->image; }

// The other handles are the addresses of the C++ objects themselves, so they live exactly as long.
inline RenderTarget& object(lacquer_target* target) {
    return *reinterpret_cast<RenderTarget*>(notNull(target, "target"));
}
inline RenderView& object(lacquer_view* view) { return *reinterpret_cast<RenderView*>(notNull(view, "view")); }
inline Use& object(lacquer_use* use) { return *reinterpret_cast<Use*>(notNull(use, "use")); }
inline StepEvent& object(lacquer_step* step) { return *reinterpret_cast<StepEvent*>(notNull(step, "step")); }
inline const CompositorDesc& object(const lacquer_compositor* compositor) {
    return *reinterpret_cast<const CompositorDesc*>(notNull(compositor, "compositor"));
}
inline const ParamDesc& object(const lacquer_param* param) {
    return *reinterpret_cast<const ParamDesc*>(notNull(param, "param"));
}

inline lacquer_target* handle(RenderTarget& target) { return reinterpret_cast<lacquer_target*>(&target); }
inline lacquer_view* handle(RenderView& view) { return reinterpret_cast<lacquer_view*>(&view); }
inline lacquer_use* handle(Use& use) { return reinterpret_cast<lacquer_use*>(&use); }
inline lacquer_step* handle(StepEvent& step) { return reinterpret_cast<lacquer_step*>(&step); }
inline const lacquer_compositor* handle(const CompositorDesc& compositor) {
    return reinterpret_cast<const lacquer_compositor*>(&compositor);
}
inline const lacquer_param* handle(const ParamDesc& param) { return reinterpret_cast<const lacquer_param*>(&param); }

} // namespace lacquer::c
