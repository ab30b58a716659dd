#pragma once

// Shared by the files that flatten a chain: the view's part, the targets', the steps' and a single draw's.

#include "plan/builder.hpp"
#include "plan/flatten.hpp"

#include <deque>

namespace lacquer::plan {

/// What decides a size. A check, at its made-up size, can compare only two that follow the view or two that are fixed.
enum class SizeBasis : std::uint8_t { View, Fixed, Other };

/// A target while its chain is being flattened. Each level of each layer is a 2D value of its own, and they are
/// gathered into one texture only for a step that samples the whole.
struct TargetState {
    GraphValue like;
    Size size{};
    int layers = 1;
    int levels = 1;
    TextureKind kind = TextureKind::Flat;
    std::string key{};
    SizeBasis basis = SizeBasis::View;
    bool history = false;
    bool imported = false; ///< A global target that this chain has not written.
    bool carried = false;  ///< A global target with history.
    bool drawn = false;    ///< A global target that an earlier compositor of this chain has drawn.
    int instance = -1;
    std::vector<ValueId> parts{}; ///< None until it is first touched.
    std::map<int, int> stores{};  ///< Of the history, by part.
    std::vector<int> seeds{};     ///< The latches of the `once` steps that draw into its history.
    int lastWritten = 0;
    std::vector<ValueId> gatheredParts{};
    ValueId gathered = ValueId::None;

    [[nodiscard]] bool remembers() const { return history || carried; }
};

/// One use of a compositor, being flattened.
struct Run {
    const Definition& definition;
    const UseInput& use;
    int instance = 0;
    std::string label; ///< Before the names of its steps and targets.
    std::string key;
    Size size;
    std::vector<std::optional<std::pair<ValueId, Space>>> wired{}; ///< Images that a `use` step gave.
    std::vector<BoundExpression> gates{};
    bool alone = false;
    const Technique* technique = nullptr;
    std::string macros{};
    std::vector<TargetState*> targets{};
    std::map<std::pair<int, TextureKind>, ValueId> images{};
    std::string path{}; ///< Of the repeats around the current step.
};

class Flattener : Builder {
public:
    enum class Mode : std::uint8_t {
        Run,
        Host,  ///< Every step runs once.
        Files, ///< The same, and the host and the device have everything.
    };

    Flattener(Graph& target, const ViewInput& view, const Device& device, Library& library, Diagnostics& diagnostics,
              Mode mode)
        : Builder(target), view_(view), device_(device), library_(library), diagnostics_(diagnostics), mode_(mode) {}

    /// With `technique`, the first use takes that one.
    void flattenView(const Technique* technique = nullptr);

private:
    struct Colored {
        ValueId value;
        Space space;
        Sampling sampling{}; ///< If it must be stretched.
    };
    struct Place {
        TargetState* target;
        int part;
        bool operator==(const Place&) const = default;
    };
    /// One step, over all the rounds of its repeat.
    struct Rounds {
        std::string onceKey;
        int firstNode = 0;
        bool clearsAlone = false;
        int gateLatch = -1;
        int current = 0;
        std::vector<Place> touched{}; ///< In the order of their first writes.
    };

    // flatten.cpp
    void error(const Location& where, std::string message) { diagnostics_.push_back({where, std::move(message)}); }
    double decide(const Run& run, const Expression& expression, int index, Guard::Rounding rounding);
    /// A check runs at a made-up size, so it cannot hold a limit against what the size decides.
    [[nodiscard]] bool canJudge(const Run& run, const Expression& expression) const;
    [[nodiscard]] bool hostDrewScene() const { return view_.shape.scene[0].has_value(); }
    [[nodiscard]] CallbackTraits callback(const std::string& name, const Location& where, const std::string& reader);
    Node callbackNode(const std::string& name, const GraphValue& color, CallbackTraits traits);
    ValueId privateDepth(const GraphValue& color, Node& node);
    ValueId sceneColor(const GraphValue& wanted);
    ValueId sceneBuffer(ReservedTarget target, const Location& where);
    ValueId hostScene(External::Kind kind, const std::string& name, Space space);
    ValueId namedTexture(const std::string& name, const Texture& texture);
    void readViewInputs(Node& node);
    void probeScene(ValueId color);
    void probe(const std::string& name, const Step* step, ValueId value, const std::string& target);
    [[nodiscard]] std::string whyNot(const Run& run, const Technique& technique);
    void chooseTechnique(Run& run);
    int addInstance(Instance instance, std::span<const double> params);
    /// Gives the compositor's `output`.
    ValueId runCompositor(Run& run, Colored input);
    void present(Colored picture);

    // flatten_targets.cpp
    void pinReaders(const TargetState& target);
    void declareTargets(Run& run);
    TargetState& declare(Run& run, const Target& target);
    Size sizeOfTarget(Run& run, const Target& target);
    [[nodiscard]] GraphValue partLike(const TargetState& target, int part);
    ValueId current(TargetState& target, int part);
    TargetState& stateOf(Run& run, const Ref& ref);
    void fitSceneDepth(Run& run, const Step& step, int index);
    /// How many a step writes in turn.
    int layersOf(Run& run, const Ref& ref) { return ref.subscripts.empty() ? stateOf(run, ref).layers : 1; }
    int partOf(Run& run, const Ref& ref, int index, int layer);
    ValueId whole(TargetState& target);
    ValueId image(Run& run, int index, TextureKind kind, const Location& where);
    /// What a sampler of that kind gets. A 2D sampler gets a mip chain only if `mips`.
    ValueId readRef(Run& run, const Ref& ref, int index, TextureKind kind, bool mips);
    [[nodiscard]] bool writesOnlyGlobals(const Node& node) const;
    void shareGlobal(TargetState& target);
    void keepHistory(TargetState& target);
    void expose(Run& run);

    // flatten_steps.cpp
    [[nodiscard]] bool admit(Run& run, const Step& step, int index);
    void keepOnce(Run& run, const Rounds& rounds);
    void passOver(Run& run, const Step& step, int index);
    void runStep(Run& run, const Step& step, int index);
    void runRounds(Run& run, const Step& step, int outerIndex, int count);
    void drawLayers(Run& run, const Step& step, int index, Rounds& rounds);
    void runUse(Run& run, const Step& step, int index);
    void runMipmaps(Run& run, const Step& step);
    [[nodiscard]] Node stepNode(const Run& run, const Step& step, Node::Op op, int index) const;

    // flatten_draws.cpp
    void clearPlaces(Run& run, const Step& step, std::span<const Place> places, int index, int latch);
    void draw(Run& run, const Step& step, Node node, std::vector<Place> places);
    void prove(Node& node, const GraphValue& target);
    bool bindShader(Run& run, const Step& step, Node& node, const GraphValue& target);
    bool bindCallback(Run& run, const Step& step, Node& node);
    bool checkTargets(const Step& step, const Node& node, std::span<const Place> places);
    void checkOutputs(const Step& step, const Node& node);
    void commit(Node node, std::span<const Place> places);
    void drawScene(Node node, std::vector<Place> places, Space space);

    const ViewInput& view_;
    const Device& device_;
    Library& library_;
    Diagnostics& diagnostics_;
    Mode mode_;
    Size size_;
    std::deque<TargetState> states_;
    std::map<std::string, TargetState*> shared_; // Chain and global targets.
    std::array<TargetState, FirstOwnTarget> scene_{};
    int sceneNode_ = -1;
    int steps_ = 0;
};

} // namespace lacquer::plan
