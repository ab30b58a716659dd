#include "random_steps.hpp"

#include "random_keys.hpp"

#include <lacquer/detail/text.hpp>

#include <functional>
#include <utility>

namespace lacquer::reference {
namespace {

using Fits = std::function<bool(const Slot&)>;

bool holdsColor(const Slot& slot) { return slot.holds == Holds::Color; }
bool anySlot(const Slot& /*slot*/) { return true; }

class StepMaker {
public:
    explicit StepMaker(Draft& draft) : draft_(draft), dice_(draft.dice) {}

    std::string all() {
        std::vector<std::string> steps;
        for (int count = 1 + dice_.below(4); count-- > 0;) steps.push_back(anyStep(0, false));
        for (std::size_t at = 2; at < draft_.slots.size(); ++at)
            if (draft_.slots[at].unseen && draft_.output().writable && dice_.chance(90))
                steps.push_back(show(draft_.slots[at]));
        return "[" + join(steps) + "]";
    }

private:
    // The step being made.
    struct Step {
        std::string name;
        Keys keys{};
        bool hasIndex = false;
        bool once = false;
        std::vector<Slot*> writes{};
        std::string target{}; // Its first, if that is a plain colour target.
    };

    Step begin(bool hasIndex) {
        Step step{.name = dice_.name("s"), .hasIndex = hasIndex};
        step.keys.addText("name", step.name);
        return step;
    }

    std::string finish(Step& step) {
        for (Slot* slot : step.writes) {
            slot->readable = slot->written = slot->unseen = true;
            if (step.once && !slot->history) slot->writable = false;
        }
        previousTarget_ = step.target;
        return step.keys.json();
    }

    std::string anyStep(int depth, bool hasIndex) {
        Step step = begin(hasIndex);
        const bool group = depth < 2 && dice_.maybe("groups", 25);
        const bool use = !group && !draft_.earlier.empty() && dice_.maybe("use", 45);
        addControl(step, group ? 50 : 25);
        if (group) {
            std::vector<std::string> steps;
            for (int count = 1 + dice_.below(2); count-- > 0;) steps.push_back(anyStep(depth + 1, step.hasIndex));
            return step.keys.add("steps", "[" + join(steps) + "]").json();
        }
        Slot* pyramid = choose([](const Slot& it) { return it.written && !it.layout.levels.empty(); });
        if (use) {
            useStep(step);
        } else if (pyramid && dice_.chance(40)) {
            step.keys.addText("mipmaps", pyramid->name);
            pyramid->unseen = true;
        } else {
            step.once = dice_.maybe("once", 45);
            if (step.once) step.keys.add("once", "true");
            drawStep(step);
        }
        return finish(step);
    }

    void addControl(Step& step, int percent) {
        if (dice_.maybe("repeat", percent)) {
            step.keys.add("repeat", dice_.pick({"0", "2", "2", "3", "'count'", "'count'", "'min(time, 2)'"}));
            step.hasIndex = true;
        }
        if (dice_.maybe("if", percent + 25)) step.keys.addText("if", randomCondition(dice_, step.hasIndex));
        if (dice_.maybe("if", 10))
            draft_.addEdit(step.name, "'set': {'if': '" + randomCondition(dice_, step.hasIndex) + "'}");
    }

    // Choosing targets.

    Slot* choose(const Fits& fits) {
        std::vector<Slot*> fitting;
        for (Slot& slot : draft_.slots)
            if (fits(slot)) fitting.insert(fitting.end(), (slot.unseen ? 3 : 1) + (slot.scope.empty() ? 0 : 3), &slot);
        return fitting.empty() ? nullptr : dice_.among(fitting);
    }

    Slot& declare(Holds holds) {
        std::vector<std::string> relatives;
        for (const Slot& slot : draft_.slots)
            if (slot.name != "output") relatives.push_back(slot.name);
        return draft_.slots.emplace_back(randomTarget(dice_, draft_.device, holds, relatives));
    }

    // No other step may write what a `once` step draws, unless it has history.
    static bool canWrite(const Step& step, const Slot& slot) {
        return slot.writable && (!step.once || slot.history || !slot.written) &&
               std::ranges::count(step.writes, &slot) == 0;
    }

    Slot& destination(Step& step, Holds holds) {
        Slot* slot = choose([&](const Slot& it) {
            const bool wanted = it.name == "input"
                                    ? dice_.chance(15)
                                    : it.name != "output" || !step.once || it.history || dice_.chance(15);
            return wanted && it.holds == holds && canWrite(step, it);
        });
        if (!slot || dice_.chance(slot->scope.empty() ? 40 : 15)) slot = &declare(holds);
        step.writes.push_back(slot);
        return *slot;
    }

    // A target that can be drawn together with `first`.
    Slot& partner(const Step& step, const Slot& first, Holds holds) {
        Slot* slot = choose([&](const Slot& it) {
            return it.holds == holds && it.layout == first.layout && it.scope != "chain" && first.scope != "chain" &&
                   &it != &first && (canWrite(step, it) || (holds == Holds::Depth && it.written));
        });
        if (slot && dice_.chance(80)) return *slot;
        Slot& made = declare(holds);
        made.layout = first.layout;
        if (first.scope == "chain" || first.name == "input") made.layout.size = "'of': '" + first.name + "'";
        return made;
    }

    Slot& source(const Fits& fits) {
        Slot& slot = *choose([&](const Slot& it) { return it.readable && fits(it); });
        slot.unseen = false;
        return slot;
    }

    std::string subscripts(const Step& step, const Slot& slot) {
        std::string text;
        for (const std::string& axis : {slot.layout.layers, slot.layout.levels})
            if (!axis.empty())
                text += "[" +
                        (step.hasIndex && dice_.chance(70) ? dice_.pick({"index", "index + 1"})
                                                           : dice_.pick({"0", "0", "1", "count", "7"})) +
                        "]";
        return text;
    }

    // Writes the step's `target`, and gives the subscripts.
    std::string addTarget(Step& step, const Slot& slot, bool onePart) {
        std::string part = onePart || dice_.chance(40) ? subscripts(step, slot) : "";
        if (slot.name != "output") step.keys.addText("target", slot.name + part);
        if (holdsColor(slot) && !slot.hasParts()) step.target = slot.name;
        return part;
    }

    // For a `copy` or a `use`, which can ask for one tap.
    std::string scaledInput(const Step& step, const Slot& slot) {
        const std::string from = slot.name + subscripts(step, slot);
        Keys keys;
        if (dice_.maybe("sampling", 40)) keys.addText("filter", dice_.pick({"nearest", "bilinear"}));
        keys.add(randomAge(slot));
        return keys.members().empty() ? "'" + from + "'" : keys.addText("from", from).json();
    }

    std::string randomAge(const Slot& slot) {
        if (!slot.history || !slot.scope.empty() || !dice_.chance(50)) return "";
        return "'age': " + dice_.pick({"1", "2", "3"});
    }

    // For a shader that samples `from`, which is the slot or a part of it.
    std::string sampledInput(const Slot& slot, const std::string& from) {
        Keys keys;
        keys.add(randomAge(slot));
        if (needsLevel_ && dice_.chance(slot.hasParts() ? 25 : 90)) keys.add("mipmaps", "true");
        return randomInput(dice_, from, keys);
    }

    // Keys that several kinds of step have.

    void addClear(Step& step, const Slot& slot) {
        step.keys.add("clear", holdsColor(slot) ? dice_.pick({"[0.2, 0.4, 0.6, 0.8]", "[0, 0, 0, 0]", "[1, 0.5, 0, 0]",
                                                              "['gain', 1.25, 'time / 4', 1]"})
                                                : "[7, 90, 120, 45]");
    }

    void addRect(Step& step) {
        if (!dice_.maybe("rect", 25)) return;
        step.keys.add("rect", step.hasIndex ? "['index / 3', 0, 0.34, 1]"
                                            : dice_.pick({"[0.25, 0.1, 0.5, 0.7]", "[0, 0.5, 'gain', 0.5]"}));
    }

    void addOutputKeys(Step& step, const Slot& slot) {
        if (holdsColor(slot) && dice_.maybe("blend", 45)) step.keys.add("blend", randomBlend(dice_));
        if (holdsColor(slot) && dice_.chance(8))
            draft_.addEdit(step.name, "'set': {'blend': " + randomBlend(dice_) + "}");
        if (dice_.chance(8)) draft_.addEdit(step.name, "'set': {'channels': 'ra'}");
        if (dice_.maybe("clear", 30) || step.keys.members().find("'repeat': 0") != std::string::npos)
            addClear(step, slot);
        if (dice_.maybe("channels", 25)) step.keys.addText("channels", dice_.pick({"rgb", "rb", "ga", "a", "none"}));
        addRect(step);
    }

    // `slot` is null for `scene.depth`.
    void addDepthKeys(Step& step, Slot* slot, const std::string& part, bool mustWrite = false) {
        const bool writes = mustWrite || ((!slot || canWrite(step, *slot)) && dice_.chance(75));
        Keys keys;
        keys.addText("target", slot ? slot->name + part : "scene.depth");
        if (dice_.chance(60)) keys.addText("test", randomTest(dice_));
        if (!writes || mustWrite || dice_.chance(40) || (slot && !slot->readable))
            keys.add("write", writes ? "true" : "false");
        if (writes && dice_.chance(25)) keys.add("clear", dice_.pick({"0.3", "0.7", "1"}));
        step.keys.add("depth", keys.json());
        if (slot && !slot->written && !slot->formatFixed && dice_.maybe("stencil", 70))
            slot->format = dice_.pick({"depth24_stencil8", "depth32f_stencil8"});
        if ((!slot || slot->format.ends_with("stencil8")) && dice_.maybe("stencil", 75)) {
            step.keys.add("stencil", randomStencil(dice_, writes));
            if (slot) slot->formatFixed = true;
        }
        if (slot && writes) step.writes.push_back(slot);
    }

    void addDepth(Step& step, const Slot& color, const std::string& part) {
        const bool oneSurface = color.layout.layers.empty() || !part.empty();
        addDepthKeys(step, oneSurface && dice_.chance(40) ? nullptr : &partner(step, color, Holds::Depth), part);
    }

    // The first of one or two colour targets.
    Slot& addTargets(Step& step, Holds holds, bool two, std::string& part) {
        Slot& first = destination(step, holds);
        if (!two) {
            part = addTarget(step, first, false);
            return first;
        }
        if (dice_.chance(40)) part = subscripts(step, first);
        Slot& second = partner(step, first, holds);
        step.writes.push_back(&second);
        step.keys.add("target", "['" + first.name + part + "', '" + second.name + part + "']");
        return first;
    }

    void addValue(Step& step) {
        Keys uniforms;
        uniforms.add("value", randomValue(dice_, step.hasIndex));
        if (std::exchange(needsLevel_, false))
            uniforms.add("level", step.hasIndex ? "'index'" : dice_.pick({"0", "1", "'count'"}));
        else if (dice_.chance(20))
            draft_.addEdit(step.name, "'set': {'uniforms': {'value': " + randomValue(dice_, step.hasIndex) + "}}");
        step.keys.add("uniforms", uniforms.json());
    }

    // Kinds of step.

    void drawStep(Step& step) {
        if (dice_.maybe("depth", 20)) return depthStep(step);
        if (dice_.maybe("callbacks", 30)) return callbackStep(step);
        if (draft_.device.compute && dice_.maybe("compute", 25)) return computeStep(step);
        if (dice_.chance(20)) return copyStep(step);
        if (!dice_.chance(7)) return shaderStep(step);
        Slot& slot = destination(step, randomHolds(dice_));
        addTarget(step, slot, false);
        addClear(step, slot);
        addRect(step);
    }

    void useStep(Step& step) {
        const RandomFile used = dice_.among(draft_.earlier);
        step.keys.addText("use", used.path);
        Keys inputs;
        if (previousTarget_.empty() || dice_.chance(70)) inputs.add("source", scaledInput(step, source(holdsColor)));
        if (used.hasImage && dice_.chance(60)) {
            const Slot& slot = source(holdsColor);
            inputs.addText("picture", slot.name + subscripts(step, slot));
        }
        step.keys.add("inputs", inputs.json());
        const auto [name, json] = randomParam(dice_);
        step.keys.add("params", dice_.chance(40) ? "{'" + name + "': " + json + "}"
                                : step.hasIndex  ? "{'count': 'index', 'on': 'on'}"
                                                 : dice_.pick({"{'gain': 'rest', 'count': 'count'}",
                                                               "{'on': 'on', 'spot': 'spot'}", "{'gain': 'time / 5'}"}));
        addTarget(step, destination(step, Holds::Color), true);
    }

    void depthStep(Step& step) {
        Slot& slot = destination(step, Holds::Depth);
        if (dice_.chance(30)) {
            Slot* from = choose([](const Slot& it) { return it.readable && it.holds == Holds::Depth; });
            step.keys.addText("copy", from ? from->name + subscripts(step, *from) : "scene.depth");
            addTarget(step, slot, false);
            return;
        }
        step.keys.add("target", "[]");
        if (dice_.chance(50)) {
            step.keys.addText("callback", "props");
        } else {
            step.keys.addText("shader", "deep.frag");
            addValue(step);
        }
        step.writes.clear();
        addDepthKeys(step, &slot, dice_.chance(40) ? subscripts(step, slot) : "", true);
        addRect(step);
    }

    void callbackStep(Step& step) {
        step.keys.addText("callback", dice_.pick({"scene", "scene", "props", "backdrop"}));
        if (dice_.chance(30)) {
            const Slot& slot = source(holdsColor);
            step.keys.add("inputs", "{'picture': '" + slot.name + subscripts(step, slot) + "'}");
        }
        if (dice_.chance(30)) addValue(step);
        if (dice_.chance(15)) step.keys.add("args", "{'scheme': 'other'}");
        std::string part;
        Slot& slot = addTargets(step, Holds::Color, dice_.maybe("outputs", 30), part);
        if (dice_.maybe("depth", 60))
            addDepth(step, slot, part);
        else if (dice_.chance(20))
            step.keys.add("depth", "false");
        addOutputKeys(step, slot);
    }

    void computeStep(Step& step) {
        const Slot& from = source(holdsColor);
        step.keys.add("inputs", "{'source': '" + from.name + subscripts(step, from) + "'}");
        Slot* slot = choose([&](const Slot& it) {
            return (it.format == "rgba16f" || it.format == "rgba8" || it.format == "r32f") && it.scope != "chain" &&
                   !it.layout.multisampled && canWrite(step, it);
        });
        if (!slot) {
            slot = &declare(Holds::Color);
            slot->format = dice_.pick({"rgba16f", "rgba8", "r32f"});
            slot->layout.multisampled = false;
        }
        slot->formatFixed = true;
        step.writes.push_back(slot);
        step.keys.addText("compute", slot->format + ".comp");
        addTarget(step, *slot, false);
        if (dice_.chance(30)) step.keys.add("groups", dice_.pick({"[1, 1, 1]", "['count + 1', 1, 1]"}));
        if (dice_.maybe("clear", 30)) addClear(step, *slot);
        addValue(step);
    }

    void copyStep(Step& step) {
        const Slot& from = source([](const Slot& it) { return it.holds != Holds::Depth; });
        step.keys.add("copy",
                      holdsColor(from) ? scaledInput(step, from) : "'" + from.name + subscripts(step, from) + "'");
        Slot& slot = destination(step, from.holds);
        const std::string part = addTarget(step, slot, false);
        if (dice_.maybe("depth", 20)) addDepth(step, slot, part);
        addOutputKeys(step, slot);
    }

    // Chooses a shader that can read the slot, and binds it.
    void addReader(Step& step, const Slot& slot) {
        const auto bind = [&](const std::string& shader, const std::string& sampler, const std::string& json) {
            step.keys.addText("shader", shader).add("inputs", "{'" + sampler + "': " + json + "}");
        };
        const std::string part = slot.name + subscripts(step, slot);
        if (slot.holds == Holds::Unsigned) return bind("from_uint.frag", "counts", quote(part));
        if (slot.holds == Holds::Signed) return bind("from_int.frag", "counts", quote(part));
        if (slot.holds == Holds::Depth)
            return bind("red.frag", "source", "{'from': '" + part + "', 'filter': 'nearest'}");
        if (slot.layout.multisampled && dice_.chance(70)) return bind("samples.frag", "many", quote(part));
        if (slot.hasParts() && dice_.chance(65)) {
            if (slot.layout.layers.ends_with("'cube'")) return bind("cube.frag", "faces", quote(slot.name));
            needsLevel_ = !slot.layout.layers.empty() || dice_.chance(75);
            if (!slot.layout.layers.empty()) return bind("array.frag", "slices", sampledInput(slot, slot.name));
            return bind(needsLevel_ ? "level.frag" : "turn.frag", "source", sampledInput(slot, slot.name));
        }
        if (!slot.hasParts() && slot.name != "picture" && dice_.maybe("levels", 30)) {
            needsLevel_ = true;
            return bind("level.frag", "source", sampledInput(slot, slot.name));
        }
        if (dice_.chance(20)) {
            const Slot& other = source(holdsColor);
            Keys inputs;
            inputs.add("source", randomInput(dice_, part));
            inputs.add("other", randomInput(dice_, other.name + subscripts(step, other)));
            step.keys.addText("shader", "mix.frag").add("inputs", inputs.json());
            return;
        }
        const std::string shader = dice_.maybe("edited shader", 30) ? "edited.frag" : randomFilter(dice_);
        if (dice_.chance(15)) draft_.addEdit(step.name, "'set': {'shader': '" + randomFilter(dice_) + "'}");
        if (part == previousTarget_ && dice_.chance(50))
            step.keys.addText("shader", shader);
        else
            bind(shader, "source", sampledInput(slot, part));
    }

    void shaderStep(Step& step) {
        const Holds holds = randomHolds(dice_);
        const bool two = holds == Holds::Color && dice_.maybe("outputs", 25);
        const bool hasDepth = dice_.maybe("depth", 45);
        if (two || holds != Holds::Color) {
            const Slot& from = source(holdsColor);
            step.keys.addText("shader", two ? "split.frag" : holds == Holds::Unsigned ? "to_uint.frag" : "to_int.frag");
            step.keys.add("inputs", "{'source': " + randomInput(dice_, from.name + subscripts(step, from)) + "}");
        } else if (hasDepth && dice_.chance(40)) {
            step.keys.addText("shader", "deep.frag");
        } else if (dice_.maybe("costly", 35)) {
            step.keys.addText("shader", "costly.frag");
        } else if (dice_.chance(step.once ? 50 : 15)) {
            step.keys.addText("shader", dice_.pick({"tiles", "ramp", "clock", "clock"}) + ".frag");
        } else if (dice_.maybe("scene buffers", 20)) {
            addReader(step, {.name = dice_.pick({"scene.depth", "scene.depth", "scene.normals", "scene.velocity"}),
                             .holds = Holds::Depth});
        } else {
            addReader(step, source(anySlot));
        }
        addValue(step);
        if (dice_.maybe("vertex", 25)) step.keys.addText("vertex", dice_.pick({"plain.vert", "zoom.vert"}));
        std::string part;
        Slot& slot = addTargets(step, holds, two, part);
        if (hasDepth) addDepth(step, slot, part);
        addOutputKeys(step, slot);
        draft_.file.shaderSteps.push_back(step.name);
    }

    // Lays the slot over `output`, so that a wrong value in it reaches the screen.
    std::string show(Slot& slot) {
        Step step = begin(false);
        if (holdsColor(slot) && !slot.hasParts() && dice_.chance(60)) {
            step.keys.addText("shader", "mix.frag").add("inputs", "{'source': '" + slot.name + "', 'other': 'output'}");
        } else {
            addReader(step, slot);
            step.keys.addText("blend", "alpha");
        }
        addValue(step);
        if (dice_.chance(15))
            draft_.addEdit(
                step.name,
                "'insert': {'name': '" + dice_.name("s") +
                    "', 'shader': 'turn.frag', 'inputs': {'source': 'output'}, 'uniforms': {'value': 'spot'}}");
        step.target = "output";
        draft_.file.shaderSteps.push_back(step.name);
        return finish(step);
    }

    Draft& draft_;
    Dice& dice_;
    std::string previousTarget_ = "input"; // Empty if a step should not take it as its `source`.
    bool needsLevel_ = false;
};

} // namespace

std::string randomSteps(Draft& draft) { return StepMaker(draft).all(); }

} // namespace lacquer::reference
