#pragma once

#include "render/frame_state.hpp"
#include "render/pass_timer.hpp"
#include "render/specialiser.hpp"
#include "render/use.hpp"

namespace lacquer::render {

/// A plan, with all that running it needs already in place, so that a frame allocates nothing.
struct Prepared {
    /// What a listener has set a uniform to, until its node has run.
    struct Override {
        plan::NodeId node;
        std::size_t uniform;
        Value value;
    };

    Prepared(plan::Plan made, const plan::PlanKey& madeFor, std::vector<std::shared_ptr<ChainUse>> enabled);
    Prepared(const Prepared&) = delete;
    Prepared& operator=(const Prepared&) = delete;

    const plan::Plan plan;
    const plan::PlanKey key;
    const std::vector<std::shared_ptr<ChainUse>> uses;
    std::vector<std::shared_ptr<gl::Program>> programs; ///< For each pass. Empty until compiled.
    /// As `holds` last found them. A frame takes a copy, so a host that asks about plans does not disturb it.
    plan::Registers registers;
    bool hasRun = false;
    Specialiser specialiser; ///< Of a general plan.

    // Set anew in each frame.
    FrameState frame{plan};
    std::vector<gl::Pool::Lease> slots;
    Table<plan::ExternalId, Texture> externals;
    std::vector<double> numbers;
    std::vector<std::uint32_t> words;
    std::vector<NamedTexture> callbackInputs;
    std::map<plan::NodeId, std::vector<NamedValue>> callbackValues;
    std::vector<Override> overrides;
    PassTimer timer;

    /// Loads the uses' params, and tells if the plan still holds for them. The key is the caller's to compare.
    [[nodiscard]] bool holds(const Engine& engine, double time, double scale);
    /// Throws Error.
    void compile(Gpu& gpu);
    /// Null for a pass that has none. Throws Error.
    [[nodiscard]] std::shared_ptr<gl::Program> programOf(Gpu& gpu, const plan::Pass& pass) const;
};

/// Where a view's last write goes.
struct Surface {
    GLuint framebuffer = 0; ///< Unless there is a texture.
    Texture texture{};

    bool encodes = false; ///< The hardware is to encode sRGB.
    Extent size{};
    Space space = Space::Srgb;
    GLuint overwritten = 0; ///< A host's texture that is both read and drawn into.
    GLuint lastFrame = 0;   ///< A copy of it, to read instead.
};

} // namespace lacquer::render
