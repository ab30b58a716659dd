#include "render/view.hpp"

#include "render/target.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {
namespace {

constexpr std::size_t mostVariants = 16;
// In a smaller render target, going from drawing to dispatching takes an H100 longer than a few dispatches save.
constexpr std::int64_t fewestPixelsToDispatch = 200'000;

template <class Item>
void eraseKeys(std::map<std::string, Item>& map, const std::string& prefix) {
    for (auto entry = map.lower_bound(prefix); entry != map.end() && entry->first.starts_with(prefix);)
        entry = map.erase(entry);
}

template <class Item>
std::shared_ptr<Item> findOrMake(std::map<std::string, std::weak_ptr<Item>>& map, const std::string& key) {
    std::erase_if(map, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Item> item = map[key].lock();
    if (!item) map[key] = item = std::make_shared<Item>();
    return item;
}

plan::Dispatch dispatchFor(const plan::Device& device, ComputePolicy policy, Extent target) {
    if (policy == ComputePolicy::WherePossible && device.compute) return plan::Dispatch::Always;
    if (policy != ComputePolicy::ByDevice || !device.prefersCompute) return plan::Dispatch::Never;
    return std::int64_t{target.width} * target.height >= fewestPixelsToDispatch ? plan::Dispatch::Always
                                                                                : plan::Dispatch::InLongPlans;
}

bool hasOtherSize(const plan::Plan& plan, const plan::Plan& than) {
    return std::ranges::any_of(plan.slots, [&](const plan::TextureDesc& slot) {
        return std::ranges::count(than.slots, slot.size, &plan::TextureDesc::size) == 0;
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
    if (!same) dropPlans();
    if (!callback) return void(callbacks_.erase(std::string(name)));
    (same ? found->second : callbacks_[std::string(name)]) =
        std::make_shared<const Callback>(Callback{std::move(callback), traits});
}

std::shared_ptr<const View::Callback> View::callback(const std::string& name) const {
    const auto found = callbacks_.find(name);
    return found == callbacks_.end() ? nullptr : found->second;
}

void View::setScene(const SceneTextures& scene) {
    const std::array given{scene.color, scene.depth, scene.normals, scene.velocity};
    for (const Texture& texture : given)
        if (texture.id != 0 &&
            (texture.size.empty() || texture.kind != TextureKind::Flat || info(texture.format).isInteger()))
            throw Error(Error::Cause::BadRequest, "a scene's textures must be 2D, have a size, and not hold integers");
    scene_ = given;
}

void View::apply(const SceneTextures& scene, const Frame& frame) {
    if (&target_ != engine_.screen.get() || !frame.size.empty()) setScene(scene); // A minimised window's may be 0x0.
    engine_.renderFrame(&frame, &target_);
}

void View::clearHistory() {
    for (const auto& entry : stores_) entry.second->valid &= !entry.second->history;
    for (const auto& entry : latches_) entry.second->done &= entry.first.starts_with(plan::staticKeys);
    camera_.cut();
    for (auto& entry : cameras_) entry.second.cut();
}

void View::forget(const ChainUse& use) {
    eraseKeys(stores_, use.key() + "/");
    eraseKeys(latches_, use.key() + "/");
}

Texture View::heldTexture(const std::string& key) const {
    const auto found = stores_.find(key);
    if (found == stores_.end() || !found->second->valid) return {};
    Texture texture = found->second->front.texture();
    texture.space = found->second->space;
    return texture;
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
    if (scene_[0].id != 0) result.sceneSpace = sampledSpace(scene_[0].format, result.sceneSpace);
    for (std::size_t at = 0; at < scene_.size(); ++at)
        if (scene_[at].id != 0)
            result.scene[at] = plan::TextureDesc{scene_[at].size, scene_[at].format, scene_[at].samples};
    return result;
}

plan::ViewInput View::hostInput() const {
    plan::ViewInput input{.shape = shape(), .quality = desc_.quality, .inputs = desc_.inputs};
    for (const auto& [name, callback] : callbacks_) input.callbacks[name] = callback->traits;
    for (const auto& entry : desc_.cameras) input.cameras.insert(entry.first);
    input.texture = [this](const std::string& name) { return engine_.namedTexture(name); };
    return input;
}

std::shared_ptr<Prepared> View::makePlan(const plan::ViewShape& shape, double time) {
    auto prepared = std::make_shared<Prepared>();
    plan::ViewInput input = hostInput();
    input.shape = shape;
    input.time = time;
    input.texture = [&](const std::string& name) {
        std::optional<Texture> texture = engine_.namedTexture(name);
        if (texture) texture->id = 0;
        return prepared->asked.emplace_back(name, texture).second;
    };
    for (const auto& use : uses_) {
        if (!use->enabled()) continue;
        input.uses.push_back(use->input());
        prepared->uses.push_back(use);
    }
    prepared->plan = plan::compile(input, engine_.device, engine_.library);
    prepared->shape = shape;
    ++engine_.stats.plansCompiled;
    plan::Memory memory;
    memory.add({&prepared->plan});
    if (memory.bytes() > engine_.settings.memoryLimit)
        throw Error(Error::Cause::InvalidFile, "at " + sizeText(shape.size) + ", the chain needs " +
                                                   megabytes(memory.bytes()) + " of textures; the limit is " +
                                                   megabytes(engine_.settings.memoryLimit));
    return prepared;
}

// The host changes `settings()` in place, so the names in it are compared with those of the last plan.
void View::noteSettings() {
    std::size_t count = 0;
    const auto note = [&](const std::string& name) {
        if (count == plannedNames_.size() || plannedNames_[count] != name) {
            plannedNames_.resize(count);
            plannedNames_.push_back(name);
            dropPlans();
        }
        ++count;
    };
    note(desc_.quality);
    for (const Text& input : desc_.inputs) note(input.text);
    note({});
    for (const auto& entry : desc_.cameras) note(entry.first);
    note({});
}

const std::shared_ptr<Prepared>& View::planned(double time) {
    noteSettings();
    const plan::ViewShape now = shape();
    const auto found = std::ranges::find_if(
        plans_, [&](const auto& each) { return each->shape == now && each->holds(engine_, time); });
    if (found != plans_.end())
        plans_.splice(plans_.begin(), plans_, found);
    else
        plans_.push_front(makePlan(now, time));
    if (plans_.size() > mostVariants) plans_.pop_back();
    return plans_.front();
}

// Programs hold no sizes, so any size will do for a view that has none yet.
void View::prepare() {
    const Extent size = target_.size();
    const bool sized = !desc_.viewport.pixels(size).size().empty();
    std::shared_ptr<Prepared> prepared;
    if (sized)
        prepared = planned(engine_.frame.timeSeconds);
    else {
        plan::ViewShape nominal = shape();
        nominal.size = scene_[0].id != 0 ? scene_[0].size : Extent{1280, 720};
        nominal.destination.whole = desc_.viewport == Viewport{};
        prepared = makePlan(nominal, engine_.frame.timeSeconds);
    }
    if (!engine_.gpuOrNull) return;
    const GlScope scope(engine_);
    compile(*prepared);
}

void View::compile(Prepared& prepared) {
    if (!prepared.programs.empty()) return;
    prepared.compile(engine_.gpu());
    if (engine_.settings.compute != ComputePolicy::ByDevice || !engine_.device.prefersCompute ||
        !prepared.shape.optimize)
        return;
    // Here the size chooses between drawing and dispatching, and a new size is to compile nothing.
    plan::ViewShape other = prepared.shape;
    other.dispatch = other.dispatch == plan::Dispatch::Always ? plan::Dispatch::InLongPlans : plan::Dispatch::Always;
    makePlan(other, engine_.frame.timeSeconds)->compile(engine_.gpu());
}

void View::activate(const std::shared_ptr<Prepared>& prepared) {
    if (std::exchange(cut_, false)) clearHistory();
    updateCameras(*prepared);
    if (prepared == active_) return;
    const bool resized = active_ && active_->shape.size != prepared->shape.size;
    // A slider on a scale makes a new plan for each frame, and must not leave the textures of all of them behind.
    const bool isNew = !std::exchange(prepared->hasRun, true);
    engine_.trimNow |= resized || (isNew && active_ && hasOtherSize(active_->plan, prepared->plan) &&
                                   hasOtherSize(prepared->plan, active_->plan));
    const plan::Graph& graph = prepared->plan.graph;
    eraseKeys(stores_, std::string(plan::staticKeys));
    eraseKeys(latches_, std::string(plan::staticKeys));
    for (const plan::Store& store : graph.stores) {
        const std::string described = store.key + " " + sizeText(store.desc.size) +
                                      std::string(formatName(store.desc.format)) + std::to_string(store.desc.samples);
        if (!store.global && (!stores_[store.key] || stores_[store.key]->desc != store.desc))
            stores_[store.key] = std::make_shared<Held>();
        prepared->stores.push_back(store.global ? findOrMake(engine_.globalStores, described) : stores_[store.key]);
        prepared->stores.back()->desc = store.desc;
        prepared->stores.back()->history = store.history;
    }
    for (const plan::Latch& latch : graph.latches) {
        if (!latch.global && !latches_[latch.key]) latches_[latch.key] = std::make_shared<LatchState>();
        prepared->latches.push_back(latch.global ? findOrMake(engine_.globalLatches, latch.key) : latches_[latch.key]);
    }
    if (active_) {
        active_->stores.clear();
        active_->latches.clear();
    }
    active_ = prepared;
    // What a step that is off has left stays for when it is on again, but not past a resize.
    if (resized) std::erase_if(stores_, [](const auto& entry) { return entry.second.use_count() == 1; });
}

void View::updateCameras(const Prepared& prepared) {
    if (!desc_.camera) desc_.camera.emplace();
    const Extent size = prepared.shape.size;
    const plan::Graph& graph = prepared.plan.graph;
    const auto update = [&](CameraTrack& track, const Camera& camera, Extent seen, glm::vec2 jitter) {
        if (camera.zeroToOneDepth && !callbacks_.empty() && !engine_.gpu().gl.clipControl)
            throw Error(Error::Cause::BadRequest,
                        "a camera with zeroToOneDepth needs glClipControl, which this device lacks");
        track.update(camera, aspectOf(seen), jitter, engine_.serial);
    };
    update(camera_, *desc_.camera, size,
           graph.jitter ? jitterFor(*engine_.frame.index, graph.instances.front().size) : glm::vec2(0));
    for (const auto& [name, camera] : desc_.cameras) {
        const auto drawsWith = [&wanted = name](const plan::Node& node) {
            return node.op == plan::Node::Op::Callback && node.step && node.step->desc->camera.text == wanted;
        };
        const auto node = std::ranges::find_if(graph.nodes, drawsWith);
        // One view has one depth convention, as its steps share depth buffers and tests.
        Camera own = camera;
        own.reversedDepth = desc_.camera->reversedDepth;
        update(cameras_[name], own, node == graph.nodes.end() ? size : graph[node->firstWrite().value].desc.size, {});
    }
}

const CameraTrack& View::cameraFor(const plan::Node& node) const {
    const auto named =
        node.step && !node.step->desc->camera.empty() ? cameras_.find(node.step->desc->camera.text) : cameras_.end();
    return named == cameras_.end() ? camera_ : named->second;
}

} // namespace lacquer::render
