#pragma once

#include "particles/depth_copy.hpp"
#include "particles/program.hpp"
#include "particles/records.hpp"
#include "particles/sorter.hpp"
#include "particles/uploads.hpp"

namespace lacquer::particles {

/// Draws batches, with one draw each: first the opaque ones, then the decals, and then the rest in their order.
class Painter {
public:
    /// With the context current. Throws Error.
    explicit Painter(const Loader& loader) : gl_(loader) {}
    void abandonContext() { gl_.abandoned = true; }

    DrawStats draw(const DrawContext& at, Output output, const Light& light, std::span<const Batch* const> batches);

private:
    /// A batch whose structs are in the records. Each place is the number of a texel.
    struct Draw {
        const Batch* batch = nullptr;
        int count = 0; ///< Of particles, placements or segments.
        int items = 0; ///< The runs, placements or points.
        int frames = 0;
        int life = 0;
        int order = -1; ///< If it is sorted.
    };
    struct Pass {
        const DrawContext& at;
        Output output;
        const Light& light;
        bool hasDepth = false; ///< Whether the shaders can read it.
    };

    void pack(const Pass& pass, std::span<const Batch* const> batches);
    [[nodiscard]] Draw pack(const Pass& pass, const Batch& batch);
    void submit(const Pass& pass, const Draw& draw, DrawStats& stats);

    Gl gl_;
    Records records_{gl_};
    Uploads uploads_{gl_};
    DepthCopy depth_{gl_};
    Sorter sorter_;
    std::map<Variant, Program> programs_;
    std::vector<Draw> draws_;
};

} // namespace lacquer::particles
