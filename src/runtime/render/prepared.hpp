#pragma once

#include "render/use.hpp"

namespace lacquer::render {

/// Times passes with timestamp queries, read a few frames later so that nothing waits.
class PassTimer {
public:
    void begin(gl::Api& gl, std::size_t passes);
    /// `slot` is twice the pass before it, and one more after it.
    void mark(const gl::Api& gl, std::size_t slot);
    [[nodiscard]] double milliseconds(std::size_t pass) const {
        return pass < milliseconds_.size() ? milliseconds_[pass] : -1;
    }
    void collect(const gl::Api& gl);

private:
    struct Round {
        std::vector<gl::Object> queries;
        std::vector<bool> marked;
        GLuint last = 0; // Not 0 while it is pending.
    };
    std::array<Round, 4> rounds_;
    std::size_t current_ = 0;
    std::vector<double> milliseconds_;
};

/// A plan, with all that running it needs already in place, so that a frame allocates nothing.
struct Prepared {
    enum class Action : std::uint8_t { Skip, PassThrough, Run };
    struct Override {
        const plan::Node* node;
        const plan::UniformSource* source;
        Value value;
    };

    plan::Plan plan;
    plan::ViewShape shape;
    std::vector<std::shared_ptr<ChainUse>> uses;
    std::vector<std::pair<std::string, std::optional<Texture>>>
        asked;                                          ///< Named textures as the plan saw them, less their ids.
    std::vector<std::shared_ptr<gl::Program>> programs; ///< For each pass. Empty until compiled.

    bool hasRun = false;

    // Set while it is the view's active plan.
    std::vector<std::shared_ptr<Held>> stores{};
    std::vector<std::shared_ptr<LatchState>> latches{};

    // Set anew in each frame.
    std::vector<gl::Pool::Lease> slots{};
    std::vector<Texture> externals{};
    std::vector<Action> actions{};
    std::vector<bool> needed{};       ///< For each value.
    std::vector<bool> drawn{};        ///< For each value: a step has had a part in it.
    std::vector<bool> historyValid{}; ///< For each instance.
    std::vector<std::optional<std::uint64_t>>
        closing{}; ///< For each latch, the stamp that it will have after this frame.
    std::vector<double> numbers{};
    std::vector<NamedTexture> callbackInputs{};
    std::map<int, std::vector<NamedValue>> callbackValues{}; ///< By node.
    std::vector<Override> overrides{}; ///< What listeners have set for the pass that is about to run.

    PassTimer timer{};

    /// Loads the uses' params, and tells if the plan still holds for them.
    [[nodiscard]] bool holds(const Engine& engine, double time);
    /// Throws Error.
    void compile(Gpu& gpu);
};

/// Where a view's last write goes.
struct Surface {
    GLuint framebuffer = 0; ///< Unless there is a texture.
    Texture texture{};

    bool encodes = false; ///< The hardware is to encode sRGB.
    Extent size{};
    Space space = Space::Srgb;
    GLuint overwritten = 0; ///< A host's texture that is both read and drawn into.
    GLuint lastFrame = 0;   ///< A copy of it, to read instead.
};

} // namespace lacquer::render
