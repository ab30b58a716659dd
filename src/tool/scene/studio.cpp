#include "scene/studio.hpp"

#include "context/context.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace lacquer::scene {
namespace {

constexpr int shadowSide = 1024;
constexpr int probeSide = 128;
constexpr std::size_t mirrorsKept = 8;

/// A camera of the scene's own. It suits the clip range that is in force for the view's.
CameraState ownCamera(const glm::mat4& view, const glm::mat4& projection, const CameraState& viewCamera) {
    const glm::mat4 halveDepth = glm::scale(glm::translate(glm::mat4(1), {0, 0, 0.5F}), {1, 1, 0.5F});
    return {.view = view,
            .projection = viewCamera.zeroToOneDepth ? halveDepth * projection : projection,
            .zeroToOneDepth = viewCamera.zeroToOneDepth};
}

} // namespace

Studio::Studio(const World& world)
    : world_(world), painter_(world), now_{.pose = world.rest}, before_{.pose = world.rest} {}

void Studio::draw(const DrawContext& at, const Pass& wanted) {
    Pass pass = wanted;
    pass.camera = at.camera;
    pass.timeSeconds = at.timeSeconds;
    pass.mask = at.args.mask;
    pass.firstQueue = at.args.firstQueue;
    pass.lastQueue = at.args.lastQueue;
    pass.pose = &poseAt(at.timeSeconds, now_, before_);
    if (pass.output == Output::Velocity && at.deltaSeconds != 0)
        pass.previousPose = &poseAt(at.timeSeconds - at.deltaSeconds, before_, before_);

    if (pass.output == Output::Color && pass.lighting) {
        const Detour detour(at);
        addProbe(pass);
        addShadows(pass);
        addMirror(pass, at.viewport.size());
    }
    painter_.draw(pass);
}

/// What `slot` held moves to `other`, since this frame's pose is often the next one's last.
const Pose& Studio::poseAt(double seconds, TimedPose& slot, TimedPose& other) const {
    if (slot.seconds != seconds) {
        if (&slot != &other) std::swap(slot, other);
        world_.animate(seconds, slot.pose);
        slot.seconds = seconds;
    }
    return slot.pose;
}

void Studio::addShadows(Pass& pass) {
    const Environment& environment = world_.environment;
    if (environment.shadowed.empty()) return;
    const glm::vec3 center = environment.shadowed.center();
    const glm::vec3 up = std::abs(environment.toSun.y) < 0.99F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
    const glm::mat4 view = glm::translate(glm::lookAt(glm::vec3(0), -environment.toSun, up), -center);
    Bounds box;
    box.add(environment.shadowed, view);
    const glm::vec3 reach = box.high + 0.02F * box.radius();
    const glm::mat4 projection = glm::ortho(-reach.x, reach.x, -reach.y, reach.y, -reach.z, reach.z);

    if (!shadows_) shadows_.emplace(Canvas::Kind::Shadow, Extent{shadowSide, shadowSide});
    if (const std::pair wanted(pass.timeSeconds, environment.toSun); shadowsShow_ != wanted) {
        shadows_->begin(1);
        painter_.draw({.output = Output::Depth, .camera = ownCamera(view, projection, pass.camera), .pose = pass.pose});
        shadowsShow_ = wanted;
    }
    pass.shadowMap = shadows_->texture();
    pass.worldToShadow = glm::scale(glm::translate(glm::mat4(1), glm::vec3(0.5F)), glm::vec3(0.5F)) * projection * view;
    pass.shadowTexel = 2 * std::max(reach.x, reach.y) / shadowSide;
}

/// The surroundings at time 0, as the middle of the subject sees them. They are drawn once.
void Studio::addProbe(Pass& pass) {
    if (!world_.environment.outdoors) return;
    if (!context::isEs()) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    if (!probe_) {
        Canvas probe(Canvas::Kind::Cube, {probeSide, probeSide});
        Pose pose = world_.rest;
        world_.animate(0, pose);
        const glm::vec3 center = world_.bounds.center();
        const glm::mat4 projection = glm::perspective(glm::radians(90.0F), 1.0F, 0.1F, world_.camera.farPlane);
        for (int face = 0; face < 6; ++face) {
            glm::vec3 ahead(0);
            ahead[face / 2] = face % 2 == 0 ? 1 : -1;
            const glm::vec3 up = ahead.y != 0 ? glm::vec3(0, 0, ahead.y) : glm::vec3(0, -1, 0);
            Pass side{.camera = ownCamera(glm::lookAt(center, center + ahead, up), projection, pass.camera),
                      .pose = &pose,
                      .mask = Setting | Lamps};
            addShadows(side);
            addMirror(side, probe.size());
            probe.begin(1, face);
            painter_.draw(side);
        }
        glBindTexture(GL_TEXTURE_CUBE_MAP, probe.texture());
        glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
        probe_ = std::move(probe);
    }
    pass.probe = probe_->texture();
}

void Studio::addMirror(Pass& pass, Extent viewSize) {
    const std::optional<float> level = world_.environment.waterLevel;
    if (!level || (pass.mask & Setting) == 0) return;
    const Extent size{viewSize.width / 2 + 1, viewSize.height / 2 + 1};
    auto mirror = std::ranges::find(mirrors_, size, &Canvas::size);
    if (mirror == mirrors_.end()) {
        if (mirrors_.size() == mirrorsKept) mirrors_.erase(mirrors_.begin());
        mirror = mirrors_.emplace(mirrors_.end(), Canvas::Kind::Flat, size);
    }
    // From below, the water shows its back, which is culled.
    Pass reflected = pass;
    reflected.camera.view = glm::scale(glm::translate(pass.camera.view, {0, 2 * *level, 0}), {1, -1, 1});
    reflected.boxes = false;
    reflected.firstQueue = BackdropQueue;
    mirror->begin(pass.camera.reversedDepth ? 0 : 1);
    painter_.draw(reflected);
    pass.mirror = mirror->texture();
}

} // namespace lacquer::scene
