#pragma once

// Passes, turned into targets and steps.
//
// mpv decides in each frame which passes run, and so what a name such as MAIN stands for and how large that is. A
// compositor must say it all beforehand. So each pass draws a target of its own, under an `if`. Where a name could
// stand for either of two targets, a third gets a copy of the right one. The planner sees through such copies.

#include "import/glsl_text.hpp"
#include "import/mpv/hook_shader.hpp"
#include "import/params.hpp"

#include <map>

namespace lacquer::importing::mpv {

class PassList {
public:
    /// The name under which passes find the compositor's `input`.
    static constexpr const char* inputName = "lacquer_input";

    /// The references must outlive it.
    PassList(std::span<const HookFile> files, Bundle& bundle);

    /// Runs a pass of the file with this index on the texture `hooked`.
    void addPass(const Pass& pass, const std::string& hooked, std::size_t file);
    /// The same for one of the importer's own, which is left out if nothing reads its result. Without a body, it scales
    /// as a `copy` step does.
    void addOwnPass(const Pass& pass, const std::string& hooked);
    /// Gives what `texture` stands for now another name.
    void alias(const std::string& name, const std::string& texture);
    /// From now on, `input_size` and NATIVE_CROPPED are the size that this texture has now.
    void setNominalSize(const std::string& texture);
    /// The compositor, in which one more own pass draws `output`.
    [[nodiscard]] JsonOut finish(const Pass& pass, const std::string& hooked);

private:
    /// The names of `let`s that must all be true.
    using Condition = Names;
    using Pair = std::array<std::string, 2>; ///< An expression for each axis.

    /// One thing that a texture's name may stand for.
    struct Version {
        std::string target;
        std::string sizedBy; ///< The first target that was sure to have its size.
        Condition exists{};
        Pair offset{"0", "0"}; ///< Where the picture's top left corner lies in it, in its pixels.
    };
    /// A pass on its way to becoming a step.
    struct Draft {
        const Pass& pass;
        std::string hooked;
        std::optional<std::size_t> file; ///< None for an own pass.
        Condition runs{};
        JsonOut step{};
        std::vector<std::string> reads{};
        bool compiles = true; ///< Not if it lacks another file's `//!TEXTURE`, whose sampler could be of any kind.
    };
    struct PendingStep {
        JsonOut json;
        std::string target;
        std::vector<std::string> reads;
        bool optional = true;
        std::string shader{}; ///< Its text. A copy has none.
        Stage stage = Stage::Fragment;
    };
    struct NamedLut {
        const Lut* lut;
        std::size_t file;
        std::string image;
    };

    void declareParams(const HookFile& file);
    void declareLuts(std::size_t file);
    [[nodiscard]] const NamedLut* findLut(const std::string& name, std::optional<std::size_t> file) const;
    std::string let(const std::string& wanted, const std::string& expression);
    std::string addTarget(const std::string& wanted, JsonOut target);
    void addCopy(const Version& from, const std::string& to, const std::string& condition);

    Version merge(const std::string& name, const Version& older, const Version& newer);
    const Version& settle(const std::string& name, const Condition& known);
    void warnOfUnknown(const Text& texture);
    Version require(Draft& draft, const Text& name);
    void save(const std::string& name, Version version);

    std::string sizeOwner(Draft& draft, const Text& texture);
    std::string variable(const Draft& draft, const Text& name) const;
    std::string translate(Draft& draft, const Rpn& rpn);
    Surroundings bindTextures(Draft& draft);
    Version declareResult(Draft& draft, const std::string& name);
    void addStep(Draft& draft, const Surroundings& around, const std::string& target);
    void add(Draft draft);

    std::span<const HookFile> files_;
    Bundle& bundle_;
    Params names_;
    std::vector<std::vector<NamedParam>> params_; ///< For each file.
    std::vector<NamedLut> luts_;
    std::map<std::string, std::vector<Version>> textures_; ///< The last version that exists counts.
    std::map<std::string, std::string> letsByExpression_;
    std::string nominalSize_ = "input";
    JsonOut compositor_;
    std::vector<PendingStep> steps_;
};

} // namespace lacquer::importing::mpv
