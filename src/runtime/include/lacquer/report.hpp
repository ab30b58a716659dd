#pragma once

#include <lacquer/types.hpp>

#include <string>
#include <vector>

namespace lacquer {

/// A texture that a pass reads or writes.
struct TextureReport {
    std::string name{}; ///< The target, as "use.target".
    Extent size{};
    Format format = Format::Rgba16F;
    int samples = 1;
    int slot = -1;     ///< Values with one slot share one texture. -1: not the pool's.
    int producer = -1; ///< For an input, the pass of this view that wrote it, or -1.
};

struct PassReport {
    std::string kind{};               ///< "callback", "upload", "draw", "dispatch", "copy" or "clear".
    std::vector<std::string> steps{}; ///< As "use.step", in order. Several were fused.
    Extent size{};
    std::vector<TextureReport> inputs{};
    std::vector<TextureReport> outputs{};
    std::string boundary{};              ///< Why it was not fused into what reads it. Empty for the last.
    bool cached = false;                 ///< Drawn again only when something that it depends on changes.
    double milliseconds = -1;            ///< On the GPU, a few frames ago, if timing is on and it has run.
    std::vector<std::string> folded{};   ///< The uniforms that are constants in its specialised program.
    std::vector<std::string> notSplit{}; ///< Each step whose work could not be moved into tables, and why.
};

struct ViewReport {
    std::string name{};
    std::string target{}; ///< Empty for the screen.
    Rect viewport{};
    std::vector<PassReport> passes{};
    std::vector<std::string> removed{};       ///< Steps whose result nothing reads.
    std::vector<std::string> optimizations{}; ///< Those that changed this plan, in the order in which they ran.
    std::string whyOneScale{}; ///< If the view's scale is dynamic, but each scale needs a plan of its own.
};

/// What a frame runs, in order.
struct PlanReport {
    std::vector<ViewReport> views{};
    std::size_t bytes = 0;         ///< Pooled textures, history included.
    std::size_t declaredBytes = 0; ///< What one texture for each declared target would take.
    /// A frame may depend on all the frames before it, and not just on where the last one's cameras stood.
    bool remembers = false;
    std::vector<std::string> allOptimizations{}; ///< Every one that the planner has.
};

struct Stats {
    std::size_t textureBytes = 0; ///< Held by the pool now.
    std::size_t textures = 0;
    std::size_t framebuffers = 0;
    std::size_t programs = 0;
    std::size_t objectsCreated = 0;   ///< GL objects, since the start.
    std::size_t programsCompiled = 0; ///< Since the start, not counting those from the disk cache.
    std::size_t programsLoaded = 0;   ///< From the disk cache.
    std::size_t plansCompiled = 0;
    std::size_t passesRun = 0;     ///< In the last frame.
    std::size_t shadersParsed = 0; ///< Since the start. Those from the disk cache are not parsed.
};

} // namespace lacquer
