#pragma once

#include "gl_objects.hpp"

#include <deque>

namespace lacquer::bench {

/// Plain GL: one texture for each declared target and one draw for each step, with every name looked up beforehand.
class BareLoop final : public LocalEngine {
public:
    explicit BareLoop(const Workload& workload);
    Pixels pixels() override { return output_.pixels(); }

private:
    struct Draw {
        unsigned program = 0; ///< 0 for the scene.
        unsigned framebuffer = 0;
        Rect viewport{};
        std::vector<unsigned> textures{};
    };

    void addView(const Workload& workload, const Rect& viewport);
    unsigned program(const Step& step, const Shaders& shaders);
    void draw(float phase) override;
    void finish() override;

    Scene scene_;
    Surface output_;
    std::deque<std::map<std::string, Surface>> targets_; ///< Of each effect in each view.
    std::map<std::string, GlName> programs_;
    std::vector<Draw> draws_;
};

} // namespace lacquer::bench
