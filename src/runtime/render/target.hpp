#pragma once

#include "plan/report.hpp"
#include "render/view.hpp"

namespace lacquer::render {

class Target final : public RenderTarget, public std::enable_shared_from_this<Target> {
public:
    /// The screen.
    explicit Target(Engine& engine) : engine_(engine), isScreen_(true) {}
    Target(Engine& engine, const TextureTargetDesc& desc);

    RenderView& addView(const ViewDesc& desc, const std::function<void(RenderView&)>& setUp) override;
    void removeView(const RenderView& view) override;
    [[nodiscard]] std::size_t viewCount() const override { return views_.size(); }
    [[nodiscard]] RenderView& view(std::size_t position) const override;
    [[nodiscard]] const std::string& name() const override { return desc_.name.text; }
    [[nodiscard]] Extent size() const override { return desc_.size; }
    void resize(Extent size) override;
    [[nodiscard]] Texture texture() const override;
    void render() override { engine_.renderFrame(nullptr, this); }
    void setAutomatic(bool automatic) override { automatic_ = automatic; }

    [[nodiscard]] bool automatic() const { return automatic_; }
    [[nodiscard]] Rect bounds() const { return {0, 0, desc_.size.width, desc_.size.height}; }
    [[nodiscard]] std::size_t pooledBytes() const {
        return desc_.texture != 0 ? 0 : TextureDesc{desc_.size, desc_.format}.bytes();
    }
    [[nodiscard]] plan::Destination destination() const;
    [[nodiscard]] const std::vector<std::shared_ptr<View>>& views() const { return views_; }
    void setFramebuffer(const FramebufferDesc& desc) { framebuffer_ = described_ = desc; }
    /// For the screen, while GL is as the host left it.
    void findFramebuffer();

    /// The texture targets that its views sample. Throws Error.
    [[nodiscard]] std::vector<Target*> sampled(double time) const;
    /// Adds its views' plans.
    void report(double time, PlanReport& report, plan::Memory& memory, plan::DrawnGlobals& drawn) const;
    /// Draws what its views sample, then them, unless this frame has begun to already.
    void drawOnce();
    void draw();
    /// See `Scheduler::rehearse`.
    void rehearse(View& view, Prepared& prepared, std::size_t firstPass, std::size_t endPass);
    /// What a view reads of it: while it is being drawn, a copy of the last frame.
    [[nodiscard]] Texture forSampling();

    bool removed = false;

private:
    struct Job {
        std::shared_ptr<View> view;
        std::shared_ptr<Prepared> prepared;
        Rect area;
        bool running = false;     ///< Its frame has begun, and not ended.
        bool sparesClear = false; ///< Its area was not cleared, as it is to cover that.
    };

    // target.cpp
    /// Asks GL about what the host gave.
    void examine();
    /// Draws the targets that they sample. True if this one is among those.
    [[nodiscard]] bool drawSampled(std::span<const Job> jobs);
    /// `drawOnce`, for a target that another samples.
    void drawInTurn();
    [[nodiscard]] bool samples(const Target& other);
    [[nodiscard]] bool reaches(const Target& other, std::uint64_t search);
    [[nodiscard]] Surface surface();
    void allocate();

    // target_views.cpp
    void drawViews();
    void planViews(std::span<Job> jobs);
    [[nodiscard]] bool isTiledBy(std::span<const Job> jobs);
    void clearUncovered(std::span<Job> jobs, const Surface& into);
    void clear(const Rect& area, const Surface& into);
    [[nodiscard]] bool runsTogether(std::span<const Job> jobs) const;
    void runJobs(std::span<Job> jobs, const Surface& into);

    // target_copy.cpp
    /// For those who sample it by name: its own views, if they may, and targets that a callback renders meanwhile.
    void keepLastFrame(std::span<const Job> jobs, bool viewsMaySample);
    [[nodiscard]] bool isHalfDrawnWhileHostRuns(std::span<const Job> jobs);
    /// For views that read, as a host's texture, the one that they draw into.
    void keepOverwritten(std::span<const Job> planned, std::span<const Job> later);
    [[nodiscard]] GLuint colorTexture();
    void copyAside(const Texture& texture, gl::Owner owner);

    Engine& engine_;
    bool isScreen_ = false;
    TextureTargetDesc desc_;
    FramebufferDesc described_;
    FramebufferDesc framebuffer_; // The same, with the name that `boundFramebuffer` stands for.
    bool encodes_ = false;        // The screen has an sRGB format that cannot be switched off.
    bool examined_ = false;
    bool storable_ = true;
    bool automatic_ = true;
    bool drawing_ = false;
    std::uint64_t searchedIn_ = 0; // The last call of `samples` that came by.
    std::uint64_t drawnIn_ = 0;
    gl::Pool::Lease lease_;
    gl::Pool::Lease lastFrame_;
    GLuint overwritten_ = 0; // The host's texture of which that is a copy, if it is.
    std::vector<std::shared_ptr<View>> views_;
    std::vector<Job> jobs_; // A copy, as callbacks may add and remove views.
    std::vector<std::pair<int, int>> corners_;
};

[[nodiscard]] Rect intersection(const Rect& a, const Rect& b);

} // namespace lacquer::render
