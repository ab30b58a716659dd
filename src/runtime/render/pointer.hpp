#pragma once

#include <lacquer/types.hpp>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <cmath>
#include <optional>

namespace lacquer::render {

/// A view's `pointer` uniform, from frame to frame. docs/format.md gives the meaning of its signs.
class PointerTrack {
public:
    /// `held` is as `Frame::pointer`. A press belongs to the views in which it began, wherever it goes from there.
    void update(const std::optional<glm::vec2>& held, const Viewport& viewport) {
        uniform_.w = -std::abs(uniform_.w);
        if (!held) {
            press_ = Press::None;
            uniform_.z = -std::abs(uniform_.z);
            return;
        }
        const glm::vec2 uv((held->x - viewport.left) / viewport.width, (held->y - viewport.bottom) / viewport.height);
        if (press_ == Press::None) {
            press_ = uv.x >= 0 && uv.x <= 1 && uv.y >= 0 && uv.y <= 1 ? Press::Here : Press::Elsewhere;
            if (press_ == Press::Here) uniform_ = {uv, uv};
        }
        if (press_ == Press::Here) uniform_ = {uv, uniform_.z, uniform_.w};
    }

    [[nodiscard]] const glm::vec4& uniform() const { return uniform_; }

private:
    enum class Press : std::uint8_t { None, Here, Elsewhere };

    Press press_ = Press::None;
    glm::vec4 uniform_{0};
};

} // namespace lacquer::render
