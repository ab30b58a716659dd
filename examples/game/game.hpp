#pragma once

#include "../host/yard.hpp"

#include <lacquer/lacquer.hpp>

namespace example {

/// A deferred renderer for two players. Lacquer owns the frame, and the game draws its world, its shadows and its HUD.
class Game {
public:
    /// Adds its two views to `screen`, and prepares them.
    Game(lacquer::Renderer& renderer, lacquer::RenderTarget& screen);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() = default;

    /// Call it before each frame. The world is drawn at `scale` times the size of each player's view.
    void update(double seconds, double scale);

private:
    void drawSurfaces(const lacquer::DrawContext& at) const;

    Material surface_;
    Material caster_;
    std::vector<Box> world_;
    std::vector<lacquer::RenderView*> players_;
};

} // namespace example
