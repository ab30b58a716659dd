#pragma once

#include "gl_objects.hpp"

#include <lacquer/renderer.hpp>

namespace lacquer::bench {

/// Gives the renderer the workload's shaders and effects, and returns the chain.
std::vector<UseDesc> defineChain(Renderer& renderer, const Workload& workload);
/// Adds the workload's views, none of which converts colour.
void addViews(RenderTarget& target, const Workload& workload, const std::vector<UseDesc>& chain,
              const DrawCallback& scene);

/// A program that uses Lacquer's public API, and draws into an rgba8 texture of its own.
class LacquerHost final : public LocalEngine {
public:
    LacquerHost(const Workload& workload, const RendererDesc& desc);
    Pixels pixels() override { return output_.pixels(); }
    [[nodiscard]] Renderer& renderer() { return renderer_; }

private:
    void draw(float phase) override;
    void finish() override;

    Scene scene_;
    Surface output_;
    Renderer renderer_;
    float phase_ = 0;
};

} // namespace lacquer::bench
