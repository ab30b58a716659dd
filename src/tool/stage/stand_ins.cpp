#include "stage/stand_ins.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>

namespace lacquer::stage {
namespace {

using scene::GlObject;

constexpr std::size_t zeroBytes = std::size_t{1} << 20;

/// Gives the bound framebuffer, at `to`, what the one that is bound for reading has at `from`.
void copyAttachment(GLenum from, GLenum to, bool isMultisampled) {
    const auto ask = [from](GLenum question) {
        GLint answer = 0;
        glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, from, question, &answer);
        return answer;
    };
    const GLint type = ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_NONE) return;
    const auto name = static_cast<GLuint>(ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    if (type == GL_RENDERBUFFER) return glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, to, GL_RENDERBUFFER, name);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, to, isMultisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, name,
                           ask(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL));
}

// A scene draws one picture at a time, so each target of a G-buffer gets a draw of its own.
void drawWorld(scene::Scene& scene, const DrawContext& at, const std::vector<std::string>& supplies) {
    if (supplies.size() < 2) return scene.draw(at, supplies.empty() || supplies[0].empty() ? "scene" : supplies[0]);
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    DrawArguments unlit = at.args;
    unlit.scheme = "unlit";
    for (GLenum target = 0; target < supplies.size(); ++target) {
        if (target > 0 && supplies[target].empty()) continue;
        const GlObject framebuffer(GlObject::Kind::Framebuffer);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, at.framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.id());
        copyAttachment(GL_COLOR_ATTACHMENT0 + target, GL_COLOR_ATTACHMENT0, samples > 0);
        copyAttachment(GL_DEPTH_ATTACHMENT, GL_DEPTH_ATTACHMENT, samples > 0);
        const float farthest = at.camera.reversedDepth ? 0.0F : 1.0F;
        glClearBufferfv(GL_DEPTH, 0, &farthest);
        const DrawContext alone{at.view,     at.camera,      unlit,           at.step, framebuffer.id(),
                                at.viewport, at.timeSeconds, at.deltaSeconds, at.frame};
        scene.draw(alone, supplies[target].empty() ? "scene" : supplies[target]);
    }
}

Camera cameraOfTheSun(const scene::Scene& scene) {
    const glm::vec3 center = scene.bounds().center();
    const float radius = scene.bounds().radius();
    const bool isOverhead = std::abs(scene.toSun().y) > 0.99F;
    return {.position = center + 2 * radius * scene.toSun(),
            .lookAt = center,
            .up = isOverhead ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0),
            .orthoHeight = 2 * radius,
            .farPlane = 4 * radius};
}

} // namespace

StandIns::~StandIns() {
    for (const std::string& name : buffers_) renderer_.setBuffer(name, {});
}

void StandIns::warn(const std::string& message) {
    if (std::ranges::count(warnings_, message, &Diagnostic::message) == 0)
        warnings_.push_back({.message = message, .severity = Severity::Warning});
}

void StandIns::supplyBuffer(const std::string& name) {
    warn("only a game has the buffer " + quote(name) + ", so zeros stand in for it");
    if (!hasGl_) return;
    if (!zeros_) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, zeros_.emplace(GlObject::Kind::Buffer).id());
        glBufferData(GL_COPY_WRITE_BUFFER, zeroBytes, std::vector<char>(zeroBytes).data(), GL_STATIC_DRAW);
    }
    renderer_.setBuffer(name, {.id = zeros_->id(), .bytes = zeroBytes});
    buffers_.insert(name);
}

void StandIns::supply(RenderView& view, std::span<const UseDesc> chain, const std::shared_ptr<scene::Scene>& scene) {
    for (const UseDesc& use : chain) {
        const HostNeeds needs = renderer_.needsOf(use.use);
        for (const HostNeeds::Callback& callback : needs.callbacks) {
            if (scene::isCallbackOfScenes(callback.name)) continue;
            const bool drawsWorld = scene && callback.isOpaque;
            warn("only a game has the callback " + quote(callback.name) +
                 (drawsWorld ? ", so the scene stands in for it" : ", so nothing is drawn for it"));
            view.onDraw(callback.name, [=](const DrawContext& at) {
                if (drawsWorld) drawWorld(*scene, at, callback.supplies);
            });
        }
        for (const std::string& camera : needs.cameras)
            if (view.settings().cameras.try_emplace(camera, scene ? cameraOfTheSun(*scene) : Camera{}).second)
                warn("the view has no camera " + quote(camera) + ", so one at the sun stands in for it");
        for (const std::string& buffer : needs.buffers) supplyBuffer(buffer);
    }
}

} // namespace lacquer::stage
