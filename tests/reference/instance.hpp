#pragma once

// What exists while a frame is being drawn.

#include "reference/interpreter.hpp"
#include "reference/shaders.hpp"

namespace lacquer::reference {

using Names = std::set<std::string>;

/// Where the runs of a `once` step are kept.
struct OnceStep {
    std::string global; ///< The target that has them, if the step is every view's.
    std::string view;
    std::string path;
    std::string key;
};

/// A `once` step that can draw into history in this frame.
struct Seed {
    OnceStep step;
    enum class State : std::uint8_t { Done, RunsFirst, RunsAgain } state;
};

/// One view in one frame.
struct ViewRun {
    const World& world;
    const Frame& frame;
    const ViewDesc& desc;
    Memory& memory;
    Outcome& outcome;
    const std::map<std::string, Picture>& textures; ///< Texture targets and the host's textures, as they now stand.
    std::map<std::string, Target> scene{};          ///< "scene.depth" and the like.
    std::map<std::string, Target*> chainTargets{};
    std::map<std::string, Target> globalCopies{}; ///< Of those that a compositor of this view has started.
    Names globalsWritten{};
    std::vector<int> onceRuns{}; ///< For each `once` step that the view has met so far, the frame of its last run.
    std::map<const Surface*, std::vector<Seed>> seeds{};

    [[nodiscard]] const Compositor& compositor(const Text& path) const {
        return world.files.compositor(path.text, desc.quality);
    }
    [[nodiscard]] std::map<std::string, UseMemory>& uses() const { return memory.views[desc.name].uses; }
};

/// Stands for all that a value is "made from", as the manual defines that for `once` steps.
struct Origin {
    std::size_t hash = 0;
    bool fleeting = false; ///< The value also depends on what never counts, such as time or the scene.
    int lastRun = -1;      ///< The last frame in which a `once` step that it is made from ran.

    void add(const std::string& text) { hash = std::hash<std::string>{}(std::to_string(hash) + text); }
    void add(const Origin& other) {
        add(std::to_string(other.hash));
        fleeting |= other.fleeting;
        lastRun = std::max(lastRun, other.lastRun);
    }
};

/// One compositor in one frame: what its names stand for.
struct Instance {
    ViewRun& view;
    const Compositor& file;
    std::string fileName;
    std::string path; ///< Its key in ViewMemory::uses.
    Extent size;
    std::map<std::string, int> filesBefore{};   ///< How often each file stands before it in the view, on or off.
    std::string outerRounds{};                  ///< Those after the first, of the repeats around its `use` step.
    std::map<std::string, glm::dvec4> params{}; ///< A colour is in sRGB.
    std::map<std::string, Target> images{};
    std::map<std::string, Target*> targets{};
    std::map<std::string, Origin> origins{}; ///< Of params, images, and targets by `keyOf`.
    bool historyValid = true;

    [[nodiscard]] UseMemory& memory() const { return view.uses()[path]; }
    /// The name of the use in the chain that it is, or lies within.
    [[nodiscard]] std::string useName() const { return path.substr(0, path.find('/')); }
    [[nodiscard]] double number(const Expr& expression, int index = 0) const;
    /// One expression for each component, or the name of a whole param.
    [[nodiscard]] glm::dvec4 numbers(const std::vector<Expr>& components, int index) const;
    /// A target or an image. Subscripts are ignored.
    [[nodiscard]] Target& named(const Text& name);
    /// The surfaces that a step writes under this name: one part, or level 0 of each layer.
    [[nodiscard]] std::vector<Surface*> parts(const Text& name, int index);
    /// What a step reads: one part, or the whole.
    [[nodiscard]] Buffer contents(const InputDesc& input, int index);
    /// The space that a `use` step takes a target to hold.
    [[nodiscard]] Space spaceOf(const Text& name);

    /// Gives params and images their defaults, and then the host's values.
    void bind(const std::vector<NamedValue>& values);
    void setImage(const std::string& name, const Picture& picture, const Origin& origin);
    /// Sizes and starts the targets, with `arriving` as `input`.
    void start(const Picture& arriving, const Sampling& sampling = {});
    [[nodiscard]] Picture result();
};

} // namespace lacquer::reference
