#pragma once

#include "painter.hpp"
#include "script.hpp"

namespace lacquer::reference {

/// Gives the renderer the files that differ from those in `saved`, and reloads. Throws Error if it refuses one.
void saveFiles(Renderer& renderer, const Files& files, std::map<std::string, std::string>& saved);

/// Plays a case on the product. For each frame it makes the calls that take the renderer from the last moment's state
/// to the new one, so its first frame is a fresh start from any moment. It takes its views with it when it goes.
class Player {
public:
    Player(Renderer& renderer, Painter& painter);
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;
    ~Player();

    /// The renderer must have the moment's files. Gives the textures under the names that Outcome has.
    [[nodiscard]] std::map<std::string, Texture> render(const Moment& moment);

private:
    struct Shown {
        RenderView* view = nullptr;
        ViewDesc desc{};
        bool inspected = false;
    };

    void paintTextures(const Moment& moment);
    void addView(RenderTarget& target, const ViewDesc& desc);
    void followView(RenderTarget& target, const ViewDesc& desc, const Moment& moment);
    void followUse(Use& use, const UseDesc& desc, const UseDesc& before, const World& world);

    Renderer& renderer_;
    Painter& painter_;
    GLuint framebuffer_ = 0;
    Texture screen_;
    Texture video_ = hostVideo;
    SceneTextures scene_{hostScene, hostScene, hostScene, hostScene};
    double time_ = 0;
    std::map<std::string, RenderTarget*> targets_;
    std::map<std::string, Shown> views_;
    std::map<std::string, std::set<std::string>> exposed_;
    std::map<std::string, std::set<std::string>> listenedTo_;
};

} // namespace lacquer::reference
