#include "random_compositor.hpp"

#include "random_keys.hpp"
#include "random_steps.hpp"

#include "reference/files.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

std::string randomSpace(Dice& dice) {
    return dice.pick({"'linear'", "'srgb'", "'srgb'", "{'input': 'linear', 'output': 'srgb'}",
                      "{'input': 'srgb', 'output': 'linear'}"});
}

// `input` and `output`.
void declareEnds(Draft& draft) {
    Dice& dice = draft.dice;
    for (const char* name : {"input", "output"}) {
        Slot& slot = draft.slots.emplace_back(Slot{.name = name, .readable = true});
        if (dice.chance(30)) slot.format = randomFormat(dice, draft.device, Holds::Color);
        if (dice.maybe("flowing sizes", 50))
            slot.layout.size = slot.name == "input" ? "'size': 'source'" : randomSize(dice, {"input"});
    }
    draft.output().history = dice.maybe("history", 20);
}

void declareShared(Draft& draft, const std::vector<Slot>& shared) {
    for (Slot slot : shared) {
        if (!draft.dice.chance(80)) continue;
        // Only the first description of a chain target counts, so the others may differ.
        if (slot.scope == "chain" && slot.holds == Holds::Color && draft.dice.chance(30))
            slot.format = randomFormat(draft.dice, draft.device, slot.holds);
        // A local target of the same name has nothing to do with it.
        if (draft.dice.chance(8)) {
            slot.scope.clear();
            slot.readable = slot.history;
        }
        // A compositor that writes a global target starts it black, so reading it before that is an error.
        if (slot.scope == "global" && !slot.history) (draft.dice.chance(65) ? slot.readable : slot.writable) = false;
        slot.unseen = slot.readable && draft.dice.chance(60);
        slot.formatFixed = true;
        draft.slots.push_back(slot);
    }
}

std::string targetsJson(Draft& draft, std::size_t from, std::size_t to) {
    Keys targets;
    for (std::size_t at = from; at < to; ++at) {
        const Slot& slot = draft.slots[at];
        if (slot.name == "picture" || slot.name.starts_with("scene.")) continue;
        targets.add(slot.name, slot.json());
        if (from == 0) draft.file.targets.push_back(slot.name);
        const std::string format = randomFormat(draft.dice, draft.device, slot.holds);
        if (!slot.formatFixed && !format.empty() && draft.dice.chance(30))
            draft.addEdit(slot.name, "'set': {'format': '" + format + "'}");
    }
    return targets.json();
}

// The techniques share what is declared so far, and each has more targets of its own.
std::string techniquesJson(Draft& draft) {
    const std::deque<Slot> common = draft.slots;
    std::vector<std::string> techniques;
    const std::string missing = std::string("'extensions': ['") + missingExtension + "']";
    for (const std::string& head :
         {draft.dice.chance(50) ? missing : "'quality': 'low'", draft.dice.pick({"", "'quality': 'high'"})}) {
        draft.slots = common;
        Keys technique;
        technique.add(head).add("steps", randomSteps(draft));
        technique.add("targets", targetsJson(draft, common.size(), draft.slots.size()));
        techniques.push_back(technique.json());
    }
    draft.slots = common;
    for (Slot& slot : draft.slots) slot.formatFixed = true;
    return "[" + join(techniques) + "]";
}

} // namespace

RandomFile randomCompositor(Dice& dice, const Device& device, const std::vector<Slot>& shared,
                            const std::vector<RandomFile>& earlier) {
    Draft draft{dice, device, earlier, {.path = dice.name("fx") + ".json"}};
    Keys keys;
    if (dice.maybe("spaces", 70)) keys.add("space", randomSpace(dice));
    if (dice.maybe("spaces", 40)) draft.addEdit("", "'set': {'space': " + randomSpace(dice) + "}");
    keys.add(commonParams);
    declareEnds(draft);
    if (dice.maybe("images", 75)) {
        Keys image;
        image.add(dice.pick({"'file': 'a.png'", "'file': 'b.exr'", "'color': [0.8, 0.4, 0.1, 0.6]"}));
        if (dice.chance(20)) image.addText("space", "data");
        keys.add("images", "{'picture': " + image.json() + "}");
        draft.slots.push_back({.name = "picture", .readable = true, .writable = false, .unseen = dice.chance(70)});
        draft.file.hasImage = true;
        if (dice.chance(40)) draft.addEdit("picture", "'set': {'space': 'data'}");
    }
    declareShared(draft, shared);
    if (dice.maybe("techniques", 25))
        keys.add("techniques", techniquesJson(draft));
    else
        keys.add("steps", randomSteps(draft));
    keys.add("targets", targetsJson(draft, 0, draft.slots.size()));
    draft.file.json = keys.json();
    return draft.file;
}

} // namespace lacquer::reference
