#include "render/view.hpp"

#include "base/archive.hpp"
#include "plan/check/checker.hpp"
#include "render/target.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {
namespace {

constexpr std::size_t mostVariants = 16;
// In a smaller render target, going from drawing to dispatching takes an H100 longer than a few dispatches save.
constexpr std::int64_t fewestPixelsToDispatch = 200'000;

plan::Dispatch dispatchFor(const model::Device& device, ComputePolicy policy, Extent target) {
    if (policy == ComputePolicy::WherePossible && device.compute) return plan::Dispatch::Always;
    if (policy != ComputePolicy::ByDevice || !device.prefersCompute) return plan::Dispatch::Never;
    return std::int64_t{target.width} * target.height >= fewestPixelsToDispatch ? plan::Dispatch::Always
                                                                                : plan::Dispatch::InLongPlans;
}

bool hasOtherSize(const plan::Plan& plan, const plan::Plan& than) {
    return std::ranges::any_of(plan.slots, [&](plan::ValueId slot) {
        return std::ranges::none_of(
            than.slots, [&](plan::ValueId other) { return than.graph[other].desc.size == plan.graph[slot].desc.size; });
    });
}

float aspectOf(Extent size) { return static_cast<float>(size.width) / static_cast<float>(size.height); }

} // namespace

View::View(Engine& engine, Target& target, const ViewDesc& desc) : engine_(engine), target_(target), desc_(desc) {
    if (engine.viewCount >= limits::views)
        throw Error(Error::Cause::BadRequest, "there can be at most " + counted(limits::views, "view"));
    ++engine.viewCount;
    desc_.chain.clear();
    if (!desc_.camera) desc_.camera.emplace();
}

View::~View() {
    --engine_.viewCount;
    for (const auto& use : uses_) use->detach();
}

ViewDesc View::describe() const {
    ViewDesc desc = desc_;
    for (const auto& use : uses_) desc.chain.push_back(use->describe());
    return desc;
}

void View::onDraw(std::string_view name, DrawCallback callback, CallbackTraits traits) {
    const auto found = callbacks_.find(name);
    const bool same = found != callbacks_.end() && callback && found->second->traits.covers == traits.covers &&
                      found->second->traits.depth == traits.depth;
    if (!same) setupChanged();
    if (!callback) return void(callbacks_.erase(std::string(name)));
    (same ? found->second : callbacks_[std::string(name)]) =
        std::make_shared<const Callback>(Callback{std::move(callback), traits});
}

std::shared_ptr<const View::Callback> View::callback(const std::string& name) const {
    const auto found = callbacks_.find(name);
    return found == callbacks_.end() ? nullptr : found->second;
}

void View::setScene(const SceneTextures& scene) {
    const std::array given{scene.color, scene.depth, scene.normals, scene.velocity, scene.ids, scene.emission};
    for (const Texture& texture : given)
        if (texture.id != 0 &&
            (texture.size.empty() || texture.kind != TextureKind::Flat || info(texture.format).isInteger()))
            throw Error(Error::Cause::BadRequest, "a scene's textures must be 2D, have a size, and not hold integers");
    std::ranges::transform(given, scene_.begin(),
                           [this](const Texture& each) { return engine_.device.asAllocated(each); });
}

void View::apply(const SceneTextures& scene, const Frame& frame) {
    if (&target_ != engine_.screen.get() || !frame.size.empty()) setScene(scene); // A minimised window's may be 0x0.
    engine_.renderFrame(&frame, &target_);
}

void View::dropPlans() {
    setupChanged();
    plans_.clear();
}

void View::forget(const ChainUse& use) {
    cells_.forget(use.id());
    forgot_ = true;
}

Texture View::hostTexture(const plan::External& external) const {
    if (external.kind < plan::External::Kind::Named) return scene_[static_cast<std::size_t>(external.kind)];
    const auto found = engine_.hostTextures.find(external.name);
    return external.picture || found == engine_.hostTextures.end() ? Texture{} : found->second;
}

Rect View::area() const {
    const Rect rect = desc_.viewport.pixels(target_.size());
    return desc_.active && !removed && !intersection(rect, target_.bounds()).size().empty() ? rect : Rect{};
}

plan::ViewShape View::shape() const {
    const Rect rect = desc_.viewport.pixels(target_.size());
    const RenderSettings& settings = engine_.settings;
    plan::ViewShape result{rect.size(),
                           target_.destination(),
                           desc_.sceneSpace,
                           desc_.samples,
                           desc_.scale,
                           desc_.blend,
                           desc_.camera && desc_.camera->reversedDepth,
                           settings.optimize && !inspector};
    result.destination.whole = rect == target_.bounds();
    if (result.optimize) result.dispatch = dispatchFor(engine_.device, settings.compute, target_.size());
    result.inspect = inspector != nullptr;
    result.verify = settings.verify;
    // An inspector is shown whole textures.
    result.dynamicScale = desc_.maxScale > 0 && !inspector;
    if (desc_.maxScale > 0) result.scale = result.dynamicScale ? desc_.maxScale : dynamicScale();
    result.hostMayNest = engine_.hostMayNest();
    if (scene_[0].id != 0) result.sceneSpace = sampledSpace(scene_[0].format, result.sceneSpace);
    for (std::size_t at = 0; at < scene_.size(); ++at)
        if (scene_[at].id != 0) result.scene[at] = TextureDesc{scene_[at].size, scene_[at].format, scene_[at].samples};
    return result;
}

double View::dynamicScale() const {
    if (!(desc_.maxScale > 0)) return 1;
    if (!(desc_.scale > 0)) throw Error(Error::Cause::BadRequest, "a view's scale must be above 0");
    return std::min(desc_.scale, desc_.maxScale);
}

plan::ViewInput View::inputFor(std::span<const std::shared_ptr<ChainUse>> uses, double time) const {
    plan::ViewInput input{.shape = shape(),
                          .setup = {.quality = desc_.quality, .inputs = desc_.inputs},
                          .time = time,
                          .dynamicScale = dynamicScale()};
    for (const auto& [name, callback] : callbacks_) input.setup.callbacks[name] = callback->traits;
    for (const auto& entry : desc_.cameras) input.setup.cameras.insert(entry.first);
    for (const auto& use : uses) {
        if (!use->enabled()) continue;
        input.setup.uses.push_back(use->input());
        input.slots.emplace_back(use->loaded.slots);
    }
    input.texture = [this](const std::string& name) { return engine_.describeTexture(name); };
    return input;
}

plan::ViewInput View::input(double time) const { return inputFor(uses_, time); }

void View::checkHost(const ChainUse& use, std::span<const std::shared_ptr<ChainUse>> chain) const {
    plan::ViewInput input = inputFor({}, 0);
    input.setup.uses = {use.input()};
    input.slots = {use.loaded.slots};
    const auto noteSupplied = [&](const ChainUse& each) {
        for (const model::SharedTarget& target : each.loaded.definition->shared)
            if (target.supplied) input.supplied.insert(target.name);
    };
    noteSupplied(use);
    for (const auto& other : chain) noteSupplied(*other);
    plan::checkHost(input, engine_.planner());
}

plan::PlanKey View::key() {
    noteSettings();
    if (!setupKey_) setupKey_ = fingerprint(input(0).setup);
    return {shape(), *setupKey_};
}

void View::animate(double time) {
    for (const auto& use : uses_)
        if (use->enabled()) use->animate(time);
}

std::string View::trace(double time) {
    animate(time);
    std::string text;
    std::string last;
    const plan::Trace note = [&](std::string_view stage, const plan::Plan& plan) {
        const std::string now = plan::print(plan);
        if (now != std::exchange(last, now)) text += "# " + std::string(stage) + "\n" + now;
    };
    if (specializing() == Specialize::AtOnce || specializing() == Specialize::Everything)
        (void)startSpecialising(*general(time), time, {}, note)();
    else
        (void)plan::compile(input(time), engine_.planner(), note);
    return text;
}

std::shared_ptr<Prepared> View::makePlan(const plan::PlanKey& key, std::span<const std::shared_ptr<ChainUse>> uses,
                                         double time) {
    std::vector<std::shared_ptr<ChainUse>> enabled;
    std::ranges::copy_if(uses, std::back_inserter(enabled), &ChainUse::enabled);
    for (const auto& use : enabled) use->animate(time);
    plan::ViewInput given = inputFor(uses, time);
    given.shape = key.shape;
    given.memoryLimit = engine_.settings.memoryLimit;
    auto prepared = std::make_shared<Prepared>(plan::compile(given, engine_.planner()), key, std::move(enabled));
    ++engine_.stats.plansCompiled;
    return prepared;
}

std::shared_ptr<Prepared> View::planFor(std::span<const std::shared_ptr<ChainUse>> uses) {
    return makePlan({shape(), fingerprint(inputFor(uses, 0).setup)}, uses, engine_.frame.timeSeconds);
}

// The host changes `settings()` in place, so the names in it are compared with those that it last had.
void View::noteSettings() {
    std::size_t count = 0;
    const auto note = [&](const std::string& name) {
        if (count == settingNames_.size() || settingNames_[count] != name) {
            settingNames_.resize(count);
            settingNames_.push_back(name);
            setupChanged();
        }
        ++count;
    };
    note(desc_.quality);
    for (const Text& input : desc_.inputs) note(input.text);
    note({});
    for (const auto& entry : desc_.cameras) note(entry.first);
    note({});
}

const std::shared_ptr<Prepared>& View::general(double time) {
    animate(time);
    const plan::PlanKey now = key();
    const auto found = std::ranges::find_if(
        plans_, [&](const auto& each) { return each->key == now && each->holds(engine_, time, dynamicScale()); });
    if (found != plans_.end())
        plans_.splice(plans_.begin(), plans_, found);
    else
        plans_.push_front(makePlan(now, uses_, time));
    if (plans_.size() > mostVariants) plans_.pop_back();
    return plans_.front();
}

Specialize View::specializing() const {
    return engine_.settings.optimize && !inspector ? engine_.settings.specialize : Specialize::Never;
}

plan::Deferred View::startSpecialising(const Prepared& general, double time, std::vector<std::size_t> changing,
                                       plan::Trace trace) {
    plan::ViewInput given = input(time);
    given.memoryLimit = engine_.settings.memoryLimit;
    plan::Steady steady{.changing = std::move(changing),
                        .splitsTinyPasses = specializing() == Specialize::Everything,
                        .cache = engine_.cache,
                        .buildId = std::string(engine_.library->buildName())};
    return plan::specialiseLater(given, engine_.planner(), general.plan, std::move(steady), std::move(trace));
}

std::shared_ptr<Prepared> View::bestFor(const std::shared_ptr<Prepared>& general, double time) {
    if (specializing() == Specialize::Never) return general;
    Specialiser& specialiser = general->specialiser;
    if (specializing() != Specialize::WhenSteady && specialiser.lacksPlanFor(*general))
        specialiser.makeAtOnce(*general,
                               [&](auto changing) { return startSpecialising(*general, time, std::move(changing)); });
    const std::shared_ptr<Prepared> special = specialiser.ready(*general);
    return special ? special : general;
}

std::shared_ptr<Prepared> View::planned(double time) { return bestFor(general(time), time); }

std::shared_ptr<Prepared> View::compiled(const std::shared_ptr<Prepared>& general, double time) {
    if (std::shared_ptr<Prepared> best = bestFor(general, time);
        best != general && general->specialiser.compile(engine_.gpu()))
        return best;
    compileGeneral(*general);
    return general;
}

std::shared_ptr<Prepared> View::plannedForFrame(double time) {
    for (const auto& use : uses_)
        if (use->enabled()) use->beginFrame();
    const std::shared_ptr<Prepared>& plan = general(time);
    if (specializing() == Specialize::WhenSteady && plan->specialiser.advance(*plan, engine_))
        plan->specialiser.planInBackground(
            engine_, [&](auto changing) { return startSpecialising(*plan, time, std::move(changing)); });
    return compiled(plan, time);
}

// General programs hold no sizes, so any size will do for a view that has none yet.
void View::prepare() {
    const Extent size = target_.size();
    const bool sized = !desc_.viewport.pixels(size).size().empty();
    std::shared_ptr<Prepared> prepared;
    if (sized)
        prepared = general(engine_.frame.timeSeconds);
    else {
        plan::PlanKey nominal = key();
        nominal.shape.size = scene_[0].id != 0 ? scene_[0].size : Extent{1280, 720};
        nominal.shape.destination.whole = desc_.viewport == Viewport{};
        prepared = makePlan(nominal, uses_, engine_.frame.timeSeconds);
    }
    if (!engine_.gpuOrNull) return;
    const GlScope scope(engine_);
    if (sized)
        prepared = compiled(prepared, engine_.frame.timeSeconds);
    else
        compileGeneral(*prepared);
    target_.rehearse(*this, *prepared, 0, prepared->plan.passes.size());
    engine_.trimNow |= !sized;
}

void View::compileGeneral(Prepared& prepared) {
    if (!prepared.programs.empty()) return;
    prepared.compile(engine_.gpu());
    if (engine_.settings.compute != ComputePolicy::ByDevice || !engine_.device.prefersCompute ||
        !prepared.key.shape.optimize)
        return;
    // Here the size chooses between drawing and dispatching, and a new size is to compile nothing.
    plan::PlanKey other = prepared.key;
    plan::Dispatch& dispatch = other.shape.dispatch;
    dispatch = dispatch == plan::Dispatch::Always ? plan::Dispatch::InLongPlans : plan::Dispatch::Always;
    makePlan(other, uses_, engine_.frame.timeSeconds)->compile(engine_.gpu());
}

void View::bind(const std::shared_ptr<Prepared>& prepared) {
    const bool resized = active_ && (active_->key.shape.size != prepared->key.shape.size ||
                                     active_->plan.graph.size != prepared->plan.graph.size);
    // A slider on a scale makes a new plan for each frame, and must not leave the textures of all of them behind.
    const bool isNew = !std::exchange(prepared->hasRun, true);
    engine_.trimNow |= resized || (isNew && active_ && hasOtherSize(active_->plan, prepared->plan) &&
                                   hasOtherSize(prepared->plan, active_->plan));
    if (active_) active_->frame.bound = {};
    active_ = prepared;
    active_->frame.bound = cells_.bind(prepared->plan.graph, engine_.globals);
    active_->frame.resized |= resized;
    if (resized) cells_.resized();
}

void View::activate(const std::shared_ptr<Prepared>& prepared) {
    if (std::exchange(cut_, false)) {
        cells_.resetHistory();
        camera_.cut();
        for (auto& entry : cameras_) entry.second.cut();
    }
    updateCameras(*prepared);
    frameBounds_ = sceneBounds_;
    pointer_.update(engine_.frame.pointer, desc_.viewport);
    if (std::exchange(forgot_, false) || prepared != active_) bind(prepared);
    prepared->frame.registers = prepared->registers;
    prepared->frame.bound.describeGlobals(prepared->plan.graph, engine_.serial);
}

bool View::readsPointer() const {
    if (!active_) return false;
    const plan::Graph& graph = active_->plan.graph;
    for (const plan::Pass& pass : active_->plan.passes)
        for (const plan::NodeId id : pass.nodes)
            if (std::ranges::count(graph.uniformsOf(graph.nodes[id]), plan::Builtin::Pointer,
                                   &plan::UniformSource::builtin) > 0)
                return true;
    return false;
}

void View::updateCameras(const Prepared& prepared) {
    if (!desc_.camera) desc_.camera.emplace();
    const Extent size = prepared.key.shape.size;
    const plan::Graph& graph = prepared.plan.graph;
    const auto update = [&](CameraTrack& track, const Camera& camera, Extent seen, glm::vec2 jitter) {
        if (camera.zeroToOneDepth && !callbacks_.empty() && !engine_.gpu().gl.clipControl)
            throw Error(Error::Cause::BadRequest,
                        "a camera with zeroToOneDepth needs glClipControl, which this device lacks");
        track.update(camera, aspectOf(seen), jitter, engine_.serial);
    };
    const Extent rendered = prepared.registers.sizeOf(graph, graph.sizeClass, graph.size);
    update(camera_, *desc_.camera, size, graph.jitter ? jitterFor(*engine_.frame.index, rendered) : glm::vec2(0));
    for (const auto& [name, camera] : desc_.cameras) {
        const auto drawn = graph.cameraSizes.find(name);
        // One view has one depth convention, as its steps share depth buffers and tests.
        Camera own = camera;
        own.reversedDepth = desc_.camera->reversedDepth;
        update(cameras_[name], own, drawn == graph.cameraSizes.end() ? size : drawn->second, {});
    }
}

const CameraTrack& View::cameraNamed(const std::string& name) const {
    const auto named = name.empty() ? cameras_.end() : cameras_.find(name);
    return named == cameras_.end() ? camera_ : named->second;
}

} // namespace lacquer::render
