#pragma once

// What the files of this folder share: the state of a lowering, and what each of them does with it.

#include "plan/check/choices.hpp"
#include "plan/check/rules.hpp"
#include "plan/lower/builder.hpp"
#include "plan/lower/lower.hpp"
#include "plan/lower/variables.hpp"

#include <deque>
#include <utility>

namespace lacquer::plan::lowering {

using model::Ref, model::Step;

/// What one view knows of a global target.
struct GlobalState {
    GlobalId id{};
    bool started = false; ///< A compositor has had a step to write it, so the view has a copy of its own.
    int writingSteps = 0; ///< Met since then, on or off.
    std::vector<RegionId> writers{};
};

/// A target while its chain is being lowered. Each level of each layer is a **part**, with a 2D value of its own.
/// They are gathered into one texture only for a step that samples the whole. A volume or a buffer counts as flat here:
/// it is one part, and only `like` tells what it is.
struct TargetState {
    std::string name;
    ValueDesc like; ///< Of level 0.
    TextureKind kind = TextureKind::Flat;
    int layers = 1;
    int levels = 1;
    std::vector<ValueId> parts{}; ///< Layer by layer. None until it is first touched.
    int lastWritten = 0;
    std::vector<ValueId> gatheredParts{};
    ValueId gathered = ValueId::None;

    bool history = false;
    std::vector<CellId> cells{};           ///< For each part, if it has history or is global.
    std::optional<Load::When> start{};     ///< How its parts come from `cells`. Otherwise they start blank.
    int age = 1;                           ///< At which they do.
    std::map<int, TargetState*> earlier{}; ///< By age: the target as earlier frames left it.
    std::optional<GlobalState> global{};
    std::map<int, std::set<RegionId>> seeds{}; ///< By part: the `once` steps that draw into its history.

    [[nodiscard]] Size size() const { return {like.sizeClass, like.desc.size}; }
    [[nodiscard]] TextureDesc whole() const {
        return isOnePart() ? like.desc
                           : TextureDesc{like.desc.size, like.desc.format, like.desc.samples, kind, layers, levels};
    }
    [[nodiscard]] bool isOnePart() const { return kind == TextureKind::Flat && levels == 1; }
};

using SharedName = std::pair<Scope, std::string>; ///< The scene's buffers have the chain's scope.

/// One view's chain, on its way to a graph.
struct Lowering {
    const ViewInput& view;
    const Planner& planner;
    TimeConditions timeConditions;
    /// For each global target, how many steps write it in all. Empty while that is being found out.
    const std::map<std::string, int>& writingSteps;

    Graph graph{};
    Diagnostics diagnostics{};
    Builder build{graph};
    Variables variables{graph, view, diagnostics};
    Size viewportSize{};
    Size sceneSize{};
    Size size{};       ///< Of the present compositor: the scene's, until one `upscales` to the viewport's.
    Size bufferSize{}; ///< In which steps find the scene's buffers. It follows `size` after that compositor.
    std::deque<TargetState> targets{};
    std::map<SharedName, TargetState*> shared{};
    /// What they are made from so far, in the present use. A step that is off may name one that nothing has declared.
    std::map<SharedName, std::optional<RecipeId>> sharedRecipes{};
    ValueId sceneDepth = ValueId::None; ///< As a callback has drawn it.
    int rounds = 0;
};

/// A picture on its way into a compositor.
struct Incoming {
    ValueId value = ValueId::None;
    Space space = Space::Data;
    Sampling sampling{}; ///< If it must be scaled.
    std::optional<RecipeId> recipe{};
    int image = -1; ///< If it is an image of the compositor that passes it on.
};

/// Where among a compositor's conditions and repeats a step stands.
struct Position {
    RegionId region = RegionId::Always;
    bool apart = false; ///< The count of a repeat around it follows the time.
    bool off = false;   ///< Params have switched off a step around it, so that it is only passed over.
    bool inOnce = false;
    /// The `if`s around it that decide each round. A step of one round may run without those of the rounds before.
    std::optional<RecipeId> roundConditions{};
    std::string path{}; ///< The rounds of the repeats around it, as "#2#0".
    std::string key{};  ///< The same for the keys of cells, which a repeat leaves as they are in its first round.
};

/// One use of a compositor, nested or not.
struct Run {
    Lowering& in;
    const std::shared_ptr<const model::Definition>& definition;
    const UseInput& use;
    InstanceId instance{};
    std::string label{}; ///< Before the names of its steps and targets.
    OfUse owner{};
    Size size{};
    RegionId region = RegionId::Always; ///< All of it lies in this.
    Position at{};
    Run* outer = nullptr; ///< That of the `use` step, if it is nested.
    const Step* usedBy = nullptr;
    std::vector<std::optional<Incoming>> wired{}; ///< Images that the `use` step gave.

    const model::Technique* technique = nullptr;
    std::string macros{};
    std::vector<TargetState*> targets{};
    std::map<int, std::optional<RecipeId>> recipes{}; ///< What its local targets are made from so far.
    TargetState* unscaledDepth =
        nullptr; ///< What a step samples as `scene.depth`, while it draws against a scaled copy.
    /// By image, by the kind that is sampled and, for a named texture, by the calls to the host so far.
    std::map<std::tuple<int, TextureKind, int>, ValueId> images{};

    [[nodiscard]] bool nested() const { return outer != nullptr; }
    [[nodiscard]] Formula formula(const Expression& expression, int index) const {
        return {in.variables.add(expression), instance, index};
    }
    [[nodiscard]] double decide(const Expression& expression, int index, Guard::Rounding rounding) const;
    /// Null if the step has no shader, or after an error.
    [[nodiscard]] const model::Binding* bind(const Step& step) const {
        return in.planner.library.bind(definition, step, macros, in.diagnostics);
    }
    /// In which this compositor takes the target or image to be.
    [[nodiscard]] Space spaceOf(const Ref& ref) const;
};

/// One part of a target, as a step writes it.
struct Place {
    TargetState* target;
    int part = 0;
    Space space = Space::Data;
};

// lower.cpp: the view, and each compositor in it.

Incoming lowerUse(Lowering& in, const UseInput& use, InstanceId instance, const Incoming& picture);
/// Gives its `output`. With no value in `input`, it reads the view's scene.
ValueId lowerCompositor(Run& run, Incoming input);

// joined.cpp: neighbours in a chain that run as one compositor, as mpv's shaders do.

/// How many uses do so from this one on. 1 if it runs alone.
[[nodiscard]] int joinedCount(const Lowering& in, int first);
Incoming lowerJoined(Lowering& in, int first, int count, const Incoming& picture);

// scene.cpp: what the host draws or hands over.

/// The scene draws straight into something like `wanted`, unless it needs converting.
ValueId sceneColor(Lowering& in, const ValueDesc& wanted);
/// `reader` is the label of the compositor that wants it.
ValueId sceneBuffer(Lowering& in, model::ReservedTarget buffer, const std::string& reader, const Location& where);
/// The value, in the size that the scene's buffers now have, is that buffer from here on.
void setSceneBuffer(Lowering& in, model::ReservedTarget buffer, ValueId value);
/// After a step that is on, for each of its targets that `supplies` a buffer.
void supplySceneBuffers(Run& run, const Step& step);
ValueId hostScene(Lowering& in, External::Kind kind, const std::string& name, Space space);
/// The graph holds from then on only while the name gives the same.
std::optional<Texture> findTexture(Lowering& in, const std::string& name);
ValueId namedTexture(Lowering& in, const std::string& name, const Texture& texture);
/// Gives a callback's node a cleared depth buffer, and the view's `inputs`.
void addOwnDepth(Lowering& in, Node& callback, const ValueDesc& color, Fill start = {});
void readViewInputs(Lowering& in, Node& callback);
/// Shows the value to the view's inspector, if it has one.
void probe(Lowering& in, Node shown, ValueId value, const std::string& target);

// targets.cpp: their sizes, their parts and their values.

/// `arriving` is the size of what the compositor gets as its `input`.
void declareTargets(Run& run, Size arriving);
TargetState& stateOf(Run& run, const Ref& ref);
[[nodiscard]] ValueDesc partLike(Lowering& in, const TargetState& target, int part);
[[nodiscard]] std::string partName(const TargetState& target, int part);
/// The part's value at this point.
ValueId current(Lowering& in, TargetState& target, int part);
/// How many layers a step writes in turn.
int layersOf(Run& run, const Ref& ref);
Place placeOf(Run& run, const Ref& ref, int index, int layer);
ValueId whole(Lowering& in, TargetState& target);
/// What a sampler of that kind gets. A 2D sampler gets a mip chain only if `mips`. None after an error.
ValueId readRef(Run& run, const Ref& ref, int index, TextureKind kind, bool mips);
/// The same for the input of a shader or a callback.
ValueId readInput(Run& run, const model::Input& input, int index, TextureKind kind);

// elastic.cpp: a dynamic scale.

/// The base times the expressions, which are for both axes or one for each. Nothing unless they follow the scale.
std::optional<Size> elasticSize(Run& run, std::variant<Extent, SizeClass, Load> base,
                                std::span<const Expression> factors);
/// If the value is elastic, the view is lowered again for just its present scale.
void needOneScale(Lowering& in, const ValueDesc& value, std::string_view because);
/// The same for each read of a step that a part of a texture cannot serve.
void requireElasticReads(Lowering& in, const Node& node);
/// History, scaled from the size that it was stored with.
ValueId loadElastic(Lowering& in, const ValueDesc& like, Load from);
/// For the host: a value whose picture fills its texture.
ValueId stretched(Lowering& in, ValueId value);

// layered_images.cpp: arrays and cubes that a compute step writes whole.

/// A place of one part, which holds level 0 of all the target's layers.
Place gatherLayers(Lowering& in, const Place& place);
/// After the step has written that, gives each layer of the target its new value.
void splitLayers(Run& run, const Step& step, int index, const Place& gathered, const Place& place);

// images.cpp

ImageChoice choiceFor(const Run& run, int image);
/// The compositor's input space, unless the image is declared as data, or is given data.
[[nodiscard]] Space spaceOfImage(const Run& run, int image);
/// The image is a texture target or a host's texture.
[[nodiscard]] bool isNamedTexture(const Run& run, int image);
/// None after an error.
ValueId imageValue(Run& run, int image, TextureKind kind, const Location& where);

// cells.cpp: history, global targets and exposed targets.

/// Gives a target that has just been declared the cells that it needs.
void addCells(Run& run, const model::Target& declared, TargetState& target);
/// For each compositor that declares the target, the first too. `described` is how this one would have it.
void joinTarget(Run& run, const model::Target& declared, TargetState& target, const TextureDesc& described);
void storeHistory(Lowering& in, TargetState& target);
/// After a step, whether it was on or off. If it is the view's last to write a global target, that is shared here.
void noteGlobalWrites(Run& run, const Step& step);
/// The same for the compositor of a `use` step that is off.
void noteGlobalsOfUnused(Run& run, const model::Definition& unused);
void storeExposed(Run& run);
/// Resolves and gathers each exposed target as soon as it is drawn, so that a later callback finds it done.
void assembleExposedEarly(Graph& graph);

// recipes.cpp: what each target is made from. They are kept only in a use that has a `once` step.

/// Before the step is lowered.
std::optional<RecipeId> recipeOf(Run& run, const Step& step);
/// After it, or after one of its rounds. The regions from `firstRegion` on are new. Gives what its targets are now made
/// from.
RecipeId noteRecipe(Run& run, const Step& step, RecipeId recipe, std::size_t firstRegion);
/// At the start of each round of a step whose `if` uses `index`.
void noteRoundCondition(Run& run, const Step& step);
/// Of a target or image, as a `use` step passes it on.
std::optional<RecipeId> recipeOf(Run& run, const model::Input& input);

// once.cpp

/// Lowers the rounds of a `once` step in a region of their own, and keeps what they draw. For a step that is off, it
/// only gives its targets what it kept earlier.
void lowerOnce(Run& run, const Step& step, RecipeId recipe, const std::function<void()>& lowerRounds);

// step_identity.cpp

/// The same in two views for the same step of the same file, in the same rounds. If a view has the file more than once,
/// its first place there goes with the other view's first, and so on.
[[nodiscard]] std::string identityAcrossViews(const Run& run, const Step& step);

// steps.cpp: conditions, repeats, groups and uses.

void lowerStep(Run& run, const Step& step, int index);

// scene_depth.cpp

/// An author cannot know the size and samples of the view's scene, so `scene.depth` is made to fit a step that has it
/// as its depth. For any other step, this does nothing.
class SceneDepthFit {
public:
    SceneDepthFit(Run& run, const Step& step) : run_(run), step_(step) {}
    /// Before each round, as the rounds may draw levels of different sizes.
    void fitTo(int index);
    /// After the last.
    void finish();

private:
    void leaveCopy();

    Run& run_;
    const Step& step_;
    TargetState* original_ = nullptr;
    TargetState* scene_ = nullptr;   // The same or, for a `once` step, a stand-in that is dropped after it.
    TargetState* copy_ = nullptr;    // What the step draws against instead, if anything.
    ValueId fitted_ = ValueId::None; // The copy's first value.
    int lastIndex_ = 0;
};

// draws.cpp: the node that one round of a step becomes, on one layer.

/// Whether a node replaces every pixel of what it writes.
enum class Coverage : std::uint8_t { Whole, Partial };

[[nodiscard]] Node stepNode(Run& run, const Step& step, Operation op, int index);
/// Gives the node a new value of each place, and adds it.
void commit(Run& run, Node node, std::span<const Place> places, Coverage coverage);
/// Calls one of the step's listeners at this point, if it has any. Gives a number for `StepInfo::announcement`.
int tellListener(Run& run, const Step& step, int index, Probe::Tells which);
/// Shows them to the inspector.
void showResults(Run& run, const Step& step, std::span<const Place> places);
/// `fill` says which of depth and stencil to clear, if the place holds those.
void lowerClear(Run& run, const Step& step, const Place& place, int index, const Fill& fill);
/// `places` are the step's targets, then its depth.
void lowerDraw(Run& run, const Step& step, std::vector<Place> places, int index);
[[nodiscard]] Known known(const std::string& name, const TextureDesc& desc);

} // namespace lacquer::plan::lowering
