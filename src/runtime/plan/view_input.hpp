#pragma once

// What a plan is made from.

#include "plan/graph.hpp"

#include <lacquer/view.hpp>

namespace lacquer::plan {

struct Destination {
    Format format = Format::Rgba16F; ///< Only a texture's is known.
    Space space = Space::Srgb;
    bool isTexture = false;
    bool storable = false; ///< A compute shader can write it.
    bool whole = false;    ///< The view covers it exactly.
    Display display{};
    bool operator==(const Destination&) const = default;
};

/// When quads become compute shaders, where they can.
enum class Dispatch : std::uint8_t { Never, InLongPlans, Always };

/// What is looked at anew in each frame.
struct ViewShape {
    Extent size{};
    Destination destination{};
    Space sceneSpace = Space::Linear;
    int samples = 1;
    double scale = 1;
    Blend blend{};
    bool reversedDepth = false;
    bool optimize = true;
    Dispatch dispatch = Dispatch::Never;
    bool inspect = false;
    bool verify = false;
    /// There is another render target. A callback may render it, and its views may read or draw global targets.
    bool hostMayNest = false;
    bool dynamicScale = false;                         ///< `scale` is then the most that it can be.
    std::array<std::optional<TextureDesc>, 6> scene{}; ///< The host's textures, in the order of External::Kind.
    bool operator==(const ViewShape&) const = default;
};

/// What a host has set an image to.
struct ImageSource {
    Text name{};            ///< Empty if it has not.
    bool isTexture = false; ///< Or was one when it was set. Otherwise it is a file.
};

struct UseInput {
    std::shared_ptr<const model::Definition> definition;
    std::uint64_t id = 0; ///< No other use of the renderer has had it.
    std::string name{};
    std::vector<ImageSource> images{};
    std::set<std::string> exposed{};
    std::set<std::string> listened{};
    std::vector<int> animatedSlots{};
};

/// The chain, and the names that the host offers it.
struct ViewSetup {
    std::vector<UseInput> uses{}; ///< Those that are enabled.
    std::string quality{};
    std::map<std::string, CallbackTraits> callbacks{};
    std::set<std::string> cameras{};
    std::vector<Text> inputs{};
};

/// A plan holds while the view's key is its own, and its guards and named textures come out the same.
struct PlanKey {
    ViewShape shape{};
    std::uint64_t setup = 0; ///< The fingerprint of a ViewSetup.
    bool operator==(const PlanKey&) const = default;
};

struct ViewInput {
    ViewShape shape{};
    ViewSetup setup{};
    std::vector<std::span<const double>> slots{}; ///< For each use, with its params.
    double time = 0;
    double dynamicScale = 1;          ///< As it now stands, if the shape has one.
    std::set<std::string> supplied{}; ///< For checking: the scene's buffers that any compositor of the chain supplies.
    std::size_t memoryLimit = SIZE_MAX; ///< In bytes, for the plan's textures.
    /// A texture target's or a host's texture, by name, less its id.
    std::function<std::optional<Texture>(const std::string&)> texture = [](const std::string&) { return std::nullopt; };

    [[nodiscard]] bool hostDrewScene() const { return shape.scene[0].has_value(); }
};

/// Proofs about shaders, each made once.
class Analyses {
public:
    [[nodiscard]] const shader::Analysis& of(const model::Binding& binding, const shader::Assumptions& assumptions);

private:
    std::map<std::tuple<std::uint64_t, std::uint64_t, shader::Assumptions>, shader::Analysis> known_;
};

/// What planning needs besides the view.
struct Planner {
    const Device& device;
    model::Library& library;
    Analyses& analyses;
};

} // namespace lacquer::plan
