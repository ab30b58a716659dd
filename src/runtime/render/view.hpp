#pragma once

#include "render/cameras.hpp"
#include "render/chain_loader.hpp"
#include "render/pointer.hpp"

namespace lacquer::render {

class View final : public RenderView, public Chain {
public:
    struct Callback {
        DrawCallback draw;
        CallbackTraits traits;
    };
    using Inspector = std::function<void(const StepResult&)>;
    using Listener = std::function<void(RenderView&)>;

    View(Engine& engine, Target& target, const ViewDesc& desc);
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View();

    [[nodiscard]] ViewDesc& settings() override { return desc_; }
    [[nodiscard]] Chain& chain() override { return *this; }
    [[nodiscard]] ViewDesc describe() const override;
    void onDraw(std::string_view name, DrawCallback callback, CallbackTraits traits) override;
    void setScene(const SceneTextures& scene) override;
    void setSceneBounds(const glm::vec3& center, float radius) override { sceneBounds_ = {center, radius}; }
    void apply(const SceneTextures& scene, const Frame& frame) override;
    [[nodiscard]] bool readsPointer() const override;
    void resetHistory() override { cut_ = true; }
    void prepare() override;
    void beforeView(Listener listener) override { before = share(std::move(listener)); }
    void afterView(Listener listener) override { after = share(std::move(listener)); }
    void inspect(Inspector given) override { inspector = share(std::move(given)); }

    Use& insert(std::size_t position, const UseDesc& use) override;
    void assign(const std::vector<UseDesc>& uses) override;
    void assignInBackground(const std::vector<UseDesc>& uses) override;
    [[nodiscard]] bool isLoading() const override { return loader_ != nullptr; }
    void remove(const Use& use) override;
    void move(const Use& use, std::size_t position) override;
    [[nodiscard]] std::size_t size() const override { return uses_.size(); }
    [[nodiscard]] Use& at(std::size_t position) const override;
    [[nodiscard]] Use* find(std::string_view name) const override;

    /// The new uses, as they would stand after the first `position` of the chain. Throws Error.
    [[nodiscard]] std::vector<std::shared_ptr<ChainUse>> load(std::span<const UseDesc> descs, std::size_t position);
    /// A plan for another chain than its own. Throws Error.
    [[nodiscard]] std::shared_ptr<Prepared> planFor(std::span<const std::shared_ptr<ChainUse>> uses);
    /// Once in each frame, for a chain that loads in the background. It tells the engine of any error.
    void advanceLoading();
    /// Throws Error if the use needs what this view lacks. The uses in `chain` may supply buffers.
    void checkHost(const ChainUse& use, std::span<const std::shared_ptr<ChainUse>> chain) const;
    void checkHost(const ChainUse& use) const { checkHost(use, uses_); }
    /// Takes up new versions of its compositors. Those with errors stay as they were.
    void reload(Diagnostics& diagnostics);
    /// Something of its ViewSetup has changed. Its plans stay, in case it changes back.
    void setupChanged() { setupKey_.reset(); }
    /// The same, when what the plans hold should be freed.
    void dropPlans();
    /// Drops what the use keeps between frames.
    void forget(const ChainUse& use);
    [[nodiscard]] const ViewCells& cells() const { return cells_; }

    /// Its rectangle in the target, uncropped. Empty if it is not to be drawn.
    [[nodiscard]] Rect area() const;
    /// The plan for how things stand, with its registers loaded: a specialised one, if there is one. Throws Error.
    [[nodiscard]] std::shared_ptr<Prepared> planned(double time);
    /// The same for a frame, with its programs. Throws Error.
    [[nodiscard]] std::shared_ptr<Prepared> plannedForFrame(double time);
    /// Gives the plan its cells, and the frame its numbers and cameras. Throws Error.
    void activate(const std::shared_ptr<Prepared>& prepared);
    /// The view's own, if it has none of that name.
    [[nodiscard]] const CameraTrack& cameraNamed(const std::string& name) const;
    [[nodiscard]] const glm::vec4& sceneBounds() const { return frameBounds_; }
    [[nodiscard]] const glm::vec4& pointer() const { return pointer_.uniform(); }
    /// The plan for how things stand, as text, after each stage of its making. Throws Error.
    [[nodiscard]] std::string trace(double time);
    [[nodiscard]] std::shared_ptr<const Callback> callback(const std::string& name) const;
    [[nodiscard]] std::span<const Texture> sceneTextures() const { return scene_; }
    /// Id 0 unless it is one of the scene's, or one that the host has named.
    [[nodiscard]] Texture hostTexture(const plan::External& external) const;

    Shared<Listener> before;
    Shared<Listener> after;
    Shared<Inspector> inspector;
    bool removed = false;

private:
    [[nodiscard]] plan::ViewShape shape() const;
    /// If it is dynamic, it is within its range. Otherwise 1, as the shape has it.
    [[nodiscard]] double dynamicScale() const;
    [[nodiscard]] plan::ViewInput inputFor(std::span<const std::shared_ptr<ChainUse>> uses, double time) const;
    [[nodiscard]] std::shared_ptr<Prepared> makePlan(const plan::PlanKey& key,
                                                     std::span<const std::shared_ptr<ChainUse>> uses, double time);
    [[nodiscard]] plan::ViewInput input(double time) const;
    [[nodiscard]] plan::PlanKey key();
    [[nodiscard]] const std::shared_ptr<Prepared>& general(double time);
    [[nodiscard]] Specialize specializing() const;
    [[nodiscard]] plan::Deferred startSpecialising(const Prepared& general, double time,
                                                   std::vector<std::size_t> changing, plan::Trace trace = {});
    /// The plan to run in place of a general one, or else that.
    [[nodiscard]] std::shared_ptr<Prepared> bestFor(const std::shared_ptr<Prepared>& general, double time);
    /// The same, with its programs. Throws Error.
    std::shared_ptr<Prepared> compiled(const std::shared_ptr<Prepared>& general, double time);
    void compileGeneral(Prepared& prepared);
    void replaceChain(std::vector<std::shared_ptr<ChainUse>> uses);
    [[nodiscard]] std::size_t positionOf(const Use& use) const;
    /// Gives the uses' animated params their values at that time.
    void animate(double time);
    void noteSettings();
    void bind(const std::shared_ptr<Prepared>& prepared);
    void updateCameras(const Prepared& prepared);

    Engine& engine_;
    Target& target_;
    ViewDesc desc_;
    std::vector<std::shared_ptr<ChainUse>> uses_;
    std::map<std::string, std::shared_ptr<const Callback>, std::less<>> callbacks_;
    std::array<Texture, 6> scene_{};
    glm::vec4 sceneBounds_{0};
    glm::vec4 frameBounds_{0}; // As they were when its frame was planned.

    std::unique_ptr<ChainLoader> loader_;
    std::uint64_t loadAdvancedIn_ = 0;           // A frame's serial.
    std::list<std::shared_ptr<Prepared>> plans_; // The latest first.
    std::shared_ptr<Prepared> active_;
    std::optional<std::uint64_t> setupKey_;
    std::vector<std::string> settingNames_; // The quality, inputs and cameras that `setupKey_` was made from.
    ViewCells cells_;
    bool forgot_ = false; // Cells that the active plan is bound to.
    bool cut_ = false;    // It waits for the next frame, as it may be asked for in the middle of one.
    PointerTrack pointer_;
    CameraTrack camera_;
    std::map<std::string, CameraTrack> cameras_;
};

} // namespace lacquer::render
