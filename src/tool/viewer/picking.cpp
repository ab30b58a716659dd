#include "viewer/picking.hpp"

namespace lacquer::viewer {
namespace {

/// A view of a scene that draws only its ids, into a target of its own.
class IdsView {
public:
    IdsView(Renderer& renderer, scene::Scene& scene, const Camera& camera, Extent size)
        : renderer_(renderer), scene_(scene), target_(renderer.addTarget({.size = size, .format = Format::R32F})),
          view_(target_.addView({.camera = camera})) {
        target_.setAutomatic(false);
        scene_.attach(renderer_, view_);
    }
    IdsView(const IdsView&) = delete;
    IdsView& operator=(const IdsView&) = delete;
    ~IdsView() {
        scene_.detach(renderer_, view_);
        renderer_.removeTarget(target_);
    }

    [[nodiscard]] Image draw() {
        view_.chain().add(std::string(builtinPrefix) + "shaders/scene/ids.json");
        target_.render();
        return renderer_.read(target_.texture());
    }

private:
    Renderer& renderer_;
    scene::Scene& scene_;
    RenderTarget& target_;
    RenderView& view_;
};

} // namespace

int objectAt(stage::Stage& stage, RenderView& view, Extent size, glm::vec2 uv) {
    scene::Scene* scene = stage.sceneOf(view);
    if (scene == nullptr || size.empty()) return 0;
    const Image ids = IdsView(stage.renderer(), *scene, view.camera(), size).draw();
    const auto cell = [](float share, int count) {
        return std::clamp(static_cast<int>(share * static_cast<float>(count)), 0, count - 1);
    };
    return static_cast<int>(ids.at(cell(uv.x, size.width), cell(uv.y, size.height)).r);
}

} // namespace lacquer::viewer
