#include "bare_loop.hpp"

#include <glad/gl.h>

namespace lacquer::bench {

BareLoop::BareLoop(const Workload& workload) : scene_(workload.shaders), output_(workload.size, false) {
    for (const Viewport& viewport : workload.viewports()) addView(workload, viewport.pixels(workload.size));
}

void BareLoop::addView(const Workload& workload, const Rect& viewport) {
    const auto into = [](const Surface& surface) {
        return Draw{.framebuffer = *surface.framebuffer, .viewport = {0, 0, surface.size.width, surface.size.height}};
    };
    std::size_t position = targets_.size();
    for (const Effect& effect : workload.chain) {
        auto& surfaces = targets_.emplace_back();
        for (const auto& [name, target] : effect.targets) {
            surfaces.try_emplace(name, target.size(viewport.size()), target.half);
        }
    }

    draws_.push_back(into(targets_[position].at("in")));
    for (const Effect& effect : workload.chain) {
        const auto& surfaces = targets_[position++];
        const Draw out = position < targets_.size() ? into(targets_[position].at("in"))
                                                    : Draw{.framebuffer = *output_.framebuffer, .viewport = viewport};
        for (const Step& step : effect.steps) {
            Draw& added = draws_.emplace_back(step.target == "out" ? out : into(surfaces.at(step.target)));
            added.program = program(step, workload.shaders);
            for (const auto& [sampler, from] : step.inputs) added.textures.push_back(*surfaces.at(from).texture);
        }
    }
}

unsigned BareLoop::program(const Step& step, const Shaders& shaders) {
    GlName& linked = programs_[step.shader];
    if (!linked) {
        linked = linkProgram(shaders.at(step.shader));
        glUseProgram(*linked);
        int unit = 0;
        for (const auto& [sampler, from] : step.inputs)
            glUniform1i(glGetUniformLocation(*linked, sampler.c_str()), unit++);
    }
    return *linked;
}

void BareLoop::draw(float phase) {
    for (const Draw& next : draws_) {
        glBindFramebuffer(GL_FRAMEBUFFER, next.framebuffer);
        glViewport(next.viewport.x, next.viewport.y, next.viewport.width, next.viewport.height);
        if (next.program == 0) {
            scene_.draw(phase);
            continue;
        }
        glUseProgram(next.program);
        GLenum unit = GL_TEXTURE0;
        for (const GLuint texture : next.textures) {
            glActiveTexture(unit++);
            glBindTexture(GL_TEXTURE_2D, texture);
        }
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

void BareLoop::finish() { glFinish(); }

} // namespace lacquer::bench
