#include "scene/studio.hpp"

#include "context/context.hpp"

#include <lacquer/detail/text.hpp>

#include <glm/geometric.hpp>

#include <algorithm>

namespace lacquer::scene {
namespace {

struct Builtin {
    const char* name;
    World (*make)();
};
constexpr std::array builtins{Builtin{"showcase", showcaseWorld}, Builtin{"teapot", teapotWorld}};

struct Callback {
    const char* name;
    Output output;
    CallbackTraits traits;
};
// The backdrop has a colour and a velocity, but no normal, id or emission.
constexpr std::array callbacks{
    Callback{"scene", Output::Color, {.covers = true}}, Callback{"scene.normals", Output::Normals, {}},
    Callback{"scene.velocity", Output::Velocity, {.covers = true}}, Callback{"scene.ids", Output::Ids, {}},
    Callback{"scene.emission", Output::Emission, {}}};

/// For steps that draw a particle effect's elements into targets of their own.
constexpr const char* particlesCallback = "particles";

constexpr Extent monitorSize{256, 144};

class WorldScene final : public Scene, public std::enable_shared_from_this<WorldScene> {
public:
    explicit WorldScene(World world) : world_(std::move(world)), ownSun_(world_.environment.toSun) {}

    void attach(Renderer& renderer, RenderView& view) override {
        giveCallbacks(view);
        if (!world_.monitorCamera || !view.settings().inputs.empty()) return;
        if (monitor_ == nullptr) addMonitor(renderer);
        view.settings().inputs.emplace_back(monitor_->name());
        ++monitorViewers_;
    }

    void detach(Renderer& renderer, RenderView& view) override {
        const std::shared_ptr<Scene> alive = shared_from_this();
        for (const Callback& callback : callbacks) view.onDraw(callback.name, {});
        view.onDraw(particlesCallback, {});
        view.setSceneBounds({}, 0);
        if (monitor_ == nullptr) return;
        const auto isMonitor = [&](const Text& input) { return input.text == monitor_->name(); };
        if (std::erase_if(view.settings().inputs, isMonitor) > 0 && --monitorViewers_ == 0)
            renderer.removeTarget(*std::exchange(monitor_, nullptr));
    }

    void draw(const DrawContext& at, std::string_view callback) override {
        for (const Callback& each : callbacks)
            if (each.name == callback) draw(at, each.output);
    }

    [[nodiscard]] Camera cameraAt(double seconds) const override {
        return world_.moveCamera ? world_.moveCamera(seconds) : world_.camera;
    }
    [[nodiscard]] Camera brought(Camera camera) const override {
        const glm::dvec3 lookAt = camera.lookAt;
        if (glm::distance(lookAt, world_.origin) >= glm::length(lookAt)) return camera;
        camera.position = glm::dvec3(camera.position) - world_.origin;
        camera.lookAt = lookAt - world_.origin;
        return camera;
    }
    [[nodiscard]] Bounds bounds() const override { return world_.bounds; }
    [[nodiscard]] glm::vec3 toSun() const override { return ownSun_; }
    [[nodiscard]] const std::string& file() const override { return world_.file; }
    [[nodiscard]] const std::string& effectName() const override { return world_.effect.name; }
    [[nodiscard]] std::span<const std::string> effectFiles() const override {
        return world_.effect.effect ? std::span(world_.effect.effect->files) : std::span<const std::string>();
    }

private:
    void giveCallbacks(RenderView& view) {
        view.settings().sceneSpace = Space::Linear;
        view.setSceneBounds(world_.bounds.center(), world_.bounds.radius());
        for (const Callback& callback : callbacks) {
            const auto draw = [self = shared_from_this(), output = callback.output](const DrawContext& at) {
                self->draw(at, output);
            };
            view.onDraw(callback.name, draw, callback.traits);
        }
        view.onDraw(particlesCallback,
                    [self = shared_from_this()](const DrawContext& at) { self->drawEffect(at, Output::Color); });
    }

    /// Its view has no inputs, so that a frame never depends on the one before.
    void addMonitor(Renderer& renderer) {
        const std::vector<RenderTarget*> targets = renderer.targets();
        std::string name = "showcase_monitor";
        while (std::ranges::find(targets, name, &RenderTarget::name) != targets.end()) name += '_';
        monitor_ = &renderer.addTarget({.name = name, .size = monitorSize});
        monitor_->setAutomatic(false);
        monitorShows_.reset();
        monitor_->addView({.name = name, .camera = world_.monitorCamera},
                          [this](RenderView& view) { giveCallbacks(view); });
    }

    void draw(const DrawContext& at, Output output) {
        const std::string& scheme = at.args.scheme;
        if (scheme == "normals") output = Output::Normals;
        if (scheme == "velocity") output = Output::Velocity;
        Pass pass{
            .output = output, .lighting = lighting && scheme != "unlit", .textures = textures, .boxes = showBoxes};
        if (baked && baked->file == world_.file) pass.baked = baked;
        world_.environment.toSun = pass.baked ? baked->toSun : ownSun_;
        if (const std::vector<Text>& inputs = at.view.settings().inputs; !inputs.empty()) {
            // Drawn from here, so that it costs nothing when no chain reads the scene.
            const Moment now{at.frame, at.timeSeconds, lighting, textures, showBoxes};
            if (monitor_ != nullptr && output == Output::Color && inputs.front().text == monitor_->name() &&
                std::exchange(monitorShows_, now) != now)
                monitor_->render();
            const Texture shown = at.input(inputs.front().text);
            pass.monitor = shown.kind == TextureKind::Flat && shown.samples == 1 ? shown.id : 0;
            pass.monitorIsSrgb = shown.space == Space::Srgb;
        }
        if (!studio_) studio_.emplace(world_);
        const bool writesDepth = depthWrites();
        studio_->draw(at, pass);
        glDepthMask(writesDepth ? GL_TRUE : GL_FALSE);
        const Layer layer = effectName().empty() ? Lamps : Subject;
        if ((at.args.mask & layer) != 0 && at.args.firstQueue <= BlendedQueue && BlendedQueue <= at.args.lastQueue)
            drawEffect(at, output);
    }

    void drawEffect(const DrawContext& at, Output output) {
        const auto replaced = edited.find(effectName());
        const std::shared_ptr<const particles::Effect>& wanted =
            replaced != edited.end() ? replaced->second : world_.effect.effect;
        if (!wanted || output == Output::Ids) return;
        if (std::exchange(playing_, wanted) != wanted) {
            particles_.remove(instance_);
            instance_ = particles_.start(wanted, world_.effect.instance);
        }
        particles_.draw(at, output == Output::Velocity   ? particles::Output::Velocity
                            : output == Output::Emission ? particles::Output::Emission
                            : output == Output::Normals  ? particles::Output::Normals
                                                         : particles::Output::Color);
    }

    World world_;
    glm::vec3 ownSun_;
    std::optional<Studio> studio_;
    particles::System particles_{context::currentLoader()};
    std::shared_ptr<const particles::Effect> playing_;
    particles::InstanceId instance_{};
    RenderTarget* monitor_ = nullptr;
    int monitorViewers_ = 0;
    using Moment = std::tuple<int, double, bool, bool, bool>;
    std::optional<Moment> monitorShows_;
};

struct GltfName {
    std::string path;
    std::vector<std::string> choices{};
};

/// Splits "fox.glb#Walk#Side". A folder's name may hold a # too, so the path is the longest that has the extension.
std::optional<GltfName> gltfName(std::string_view text) {
    GltfName name{std::string(text)};
    for (;;) {
        std::string lower = lowerCase(name.path);
        if (lower.ends_with(".gltf") || lower.ends_with(".glb")) return name;
        const std::size_t mark = name.path.rfind('#');
        if (mark == std::string::npos) return std::nullopt;
        name.choices.push_back(name.path.substr(mark + 1));
        name.path.resize(mark);
    }
}

bool isJsonName(std::string_view path) { return lowerCase(std::string(path)).ends_with(".json"); }
bool isBuiltinEffect(std::string_view name) { return std::ranges::count(particles::builtinEffects(), name) > 0; }

} // namespace

const std::vector<std::string>& sceneNames() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all = namesOf(builtins);
        std::ranges::copy(particles::builtinEffects(), std::back_inserter(all));
        return all;
    }();
    return names;
}

bool isCallbackOfScenes(std::string_view name) {
    return name == particlesCallback || std::ranges::count(callbacks, name, &Callback::name) > 0;
}

bool isScene(std::string_view nameOrPath) {
    return std::ranges::count(sceneNames(), nameOrPath) > 0 || gltfName(nameOrPath).has_value() ||
           isJsonName(nameOrPath);
}

bool isParticleEffect(const std::string& nameOrPath) try {
    if (!isJsonName(nameOrPath)) return isBuiltinEffect(nameOrPath);
    return particles::isEffectText(DiskFileSystem().read(nameOrPath, limits::textFileBytes).value_or(""));
} catch (const Error&) {
    return false; // Whoever opens it says why it cannot be read.
}

std::string sceneFile(std::string_view nameOrPath) {
    return gltfName(nameOrPath).value_or(GltfName{std::string(nameOrPath)}).path;
}

std::shared_ptr<Scene> makeScene(const std::string& nameOrPath) {
    for (const Builtin& builtin : builtins)
        if (nameOrPath == builtin.name) return std::make_shared<WorldScene>(builtin.make());
    if (isBuiltinEffect(nameOrPath) || isJsonName(nameOrPath))
        return std::make_shared<WorldScene>(particleWorld(nameOrPath));
    if (const std::optional<GltfName> name = gltfName(nameOrPath))
        return std::make_shared<WorldScene>(gltfWorld(name->path, name->choices));
    throw Error(Error::Cause::BadRequest, quote(nameOrPath) + " is no scene (" + join(sceneNames()) +
                                              ", or a .gltf, .glb or .json file)" +
                                              suggestion(nameOrPath, sceneNames()));
}

} // namespace lacquer::scene
