#include "reference/once.hpp"

#include "reference/access.hpp"
#include "reference/expression.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

// The order in which a file has an object's members means nothing.
std::vector<Json> inOrderOfKeys(const Json& json) {
    std::vector<Json> items = json.items;
    std::ranges::stable_sort(items, {}, [](const Json& item) { return item.key.text; });
    return items;
}

// Adds some JSON, with the text of each file that it names.
void addKeys(const Files& files, const Json& json, Origin& origin) {
    origin.add(json.key.text + json.string + std::to_string(json.number));
    for (const Json& item : inOrderOfKeys(json)) addKeys(files, item, origin);
    if (json.key.text == "callback" || json.string.starts_with("scene.") || mentions(json.string, "time"))
        origin.fleeting = true;
    if (!files.all().contains(json.string)) return;
    const std::string& text = files[json.string];
    Diagnostics ignored;
    if (json.key.text == "use") addKeys(files, parseJson(text, json.string, ignored), origin);
    origin.add(text);
    origin.fleeting |= mentions(text, "time") || mentions(text, "scope");
}

// Adds the params that the values in some JSON name.
void addParams(const Instance& self, const Json& json, Origin& origin) {
    if (!self.view.world.files.all().contains(json.string)) origin.add(originOfNames(self, json.string));
    for (const Json& item : inOrderOfKeys(json)) addParams(self, item, origin);
}

std::string describe(const Target& target) {
    const auto& [size, format, samples, levels, layers, kind] = target.buffer.shape;
    return sizeText(size) + std::string(formatName(format)) +
           Value({1.0 * samples, 1.0 * levels, 1.0 * layers, 1.0 * target.data, 1.0 * target.history}).toString();
}

std::string spacesOf(const Instance& self) {
    return std::to_string(static_cast<int>(self.file.inputSpace)) +
           std::to_string(static_cast<int>(self.file.outputSpace));
}

Origin madeFrom(Instance& self, const StepDesc& step) {
    Json keys = *findNamed(self.file.json, step.name);
    if (step.once && !mentions(step.condition.text, "index"))
        std::erase_if(keys.items, [](const Json& member) { return member.key.text == "if"; });
    const Files& files = self.view.world.files;
    Origin origin;
    addKeys(files, keys, origin);
    addParams(self, keys, origin);
    origin.add(spacesOf(self));
    forEachStep({&step, 1}, [&](const StepDesc& inner) {
        std::map<std::string, int> used;
        if (!inner.use.empty()) countFiles(self.view, inner.use, used);
        for (const auto& entry : used)
            if (self.view.compositor(entry.first).techniques.size() > 1) origin.add(self.view.desc.quality);
        const Text& shader = inner.shader.empty() ? inner.compute : inner.shader;
        for (const ParamDesc& param : self.file.params)
            if (!shader.empty() && mentions(files[shader.text], param.name.text) &&
                indexOf(inner.uniforms, param.name.text) < 0)
                origin.add(originOfNames(self, param.name.text));
    });
    const Access access = accessOf(self.view, self.file, step);
    for (const std::string& key : access.reads) origin.add(self.origins[key]);
    origin.fleeting |= !access.readsEarlier.empty();
    for (const Names& touched : {access.reads, access.writes, access.readsEarlier})
        for (const std::string& key : touched)
            if (self.file.target(nameOfKey(key))) origin.add(describe(self.named(nameOfKey(key))));
    return origin;
}

// Its `if` says only when it may run, so it does not make it draw over anything.
StepDesc asItRuns(StepDesc step) {
    if (!mentions(step.condition.text, "index")) step.condition = {};
    return step;
}

// The first of its targets, if they are all global. Otherwise empty.
std::string globalOf(const Instance& self, const StepDesc& step) {
    const Names writes = accessOf(self.view, self.file, step).writes;
    if (writes.empty() ||
        !std::ranges::all_of(writes, [](const std::string& key) { return key.starts_with("global:"); }))
        return {};
    return withoutSubscripts((step.targets.empty() ? step.depth.target : step.targets[0]).text);
}

std::map<std::string, OnceRun>& runsFor(Instance& self, const StepDesc& step) {
    const std::string global = globalOf(self, step);
    return global.empty() ? self.memory().onceRuns : self.view.memory.globals.at(global).onceRuns;
}

// Its key in `runsFor`, less its round.
std::string keyOfRuns(Instance& self, const StepDesc& step) {
    if (globalOf(self, step).empty()) return step.name + "#";
    return step.name + "#" + std::to_string(self.filesBefore[self.fileName]) + self.outerRounds + "#";
}

// The levels and layers with history that the rounds draw into, and for each whether some of it may be left.
std::map<const Surface*, bool> seededParts(Instance& self, const StepDesc& step, const Rounds& rounds) {
    std::vector<Text> names = step.targets;
    if (!step.depth.target.empty() && changesDepthTarget(self.view.world.files, step))
        names.push_back(step.depth.target);
    const bool clears = !step.clear.empty() || step.depth.clear || (step.stencil && step.stencil->clear);
    std::map<const Surface*, bool> parts;
    for (const int index : rounds.onlyClears&& clears ? std::vector{0} : rounds.indices)
        for (const Text& name : names)
            for (const Surface* part : self.parts(name, index))
                if (self.named(name).history) parts[part] = drawsOver(self.view.world.files, step, name, part->format);
    return parts;
}

} // namespace

Origin originOfNames(const Instance& self, const std::string& expression) {
    Origin origin{.fleeting = mentions(expression, "time")};
    for (const std::string& word : wordsOf(expression)) {
        if (const int param = indexOf(self.file.params, word); param >= 0) {
            origin.add(self.origins.at(word));
            if (self.file.params[param].type == ParamType::Color)
                origin.add(std::to_string(static_cast<int>(self.file.inputSpace)));
        }
        if (const int let = indexOf(self.file.lets, word); let >= 0) {
            origin.add(self.file.lets[let].value.text);
            origin.add(originOfNames(self, self.file.lets[let].value.text));
        }
        if (self.images.contains(word) && expression.find(word + ".") != std::string::npos)
            origin.add(self.origins.at(word));
        if (self.targets.contains(word) && expression.find(word + ".") != std::string::npos)
            origin.add(describe(*self.targets.at(word)));
    }
    return origin;
}

Origin originOfStep(Instance& self, const StepDesc& step) { return madeFrom(self, step); }

Origin originOfInput(Instance& self, const InputDesc& input) {
    Origin origin{.fleeting = input.age > 0};
    if (input.age == 0) origin.add(self.origins[keyOf(self.file, input.from)]);
    origin.add(input.from.text + Value({1.0 * input.age, 1.0 * static_cast<int>(input.sampling.filter)}).toString());
    origin.add(originOfNames(self, input.from.text.substr(withoutSubscripts(input.from.text).size())));
    origin.add(spacesOf(self));
    if (self.file.target(withoutSubscripts(input.from.text))) origin.add(describe(self.named(input.from)));
    return origin;
}

void addOnceRuns(Instance& self, const std::string& key, std::size_t metBefore, Origin& origin) {
    int& lastRun = self.memory().lastRuns.try_emplace(key, -1).first->second;
    for (const int frame : std::span(self.view.onceRuns).subspan(metBefore)) lastRun = std::max(lastRun, frame);
    origin.lastRun = std::max(origin.lastRun, lastRun);
}

void countFiles(const ViewRun& view, const Text& file, std::map<std::string, int>& counts) {
    ++counts[file.text];
    const Compositor& compositor = view.compositor(file);
    for (const TechniqueDesc& technique : compositor.techniques.empty()
                                              ? std::vector<TechniqueDesc>{{.steps = compositor.steps}}
                                              : compositor.techniques)
        forEachStep(technique.steps, [&](const StepDesc& step) {
            if (!step.use.empty()) countFiles(view, step.use, counts);
        });
}

void runOnce(Instance& self, const StepDesc& step, const std::string& round, bool canRun, const Rounds& rounds) {
    ViewRun& view = self.view;
    const int now = view.memory.frame;
    const Origin origin = madeFrom(self, asItRuns(step));
    const bool isGlobal = !globalOf(self, step).empty();

    std::string stamp = std::to_string(origin.hash);
    if (!isGlobal) stamp += " " + std::to_string(self.memory().restarts);
    std::vector<std::string> withoutHistory;
    bool hasHistory = false;
    int clearedIn = -1;
    bool drawnByAnotherView = isGlobal;
    for (const std::string& key : accessOf(view, self.file, step).writes) {
        const std::string name = nameOfKey(key);
        hasHistory |= self.named(name).history;
        drawnByAnotherView = drawnByAnotherView && view.memory.globals.at(name).drawnIn == now;
        if (self.named(name).history)
            clearedIn = std::max(clearedIn, self.named(name).clearedIn);
        else
            withoutHistory.push_back(name);
    }

    // For global targets, the first view in which the step can run decides for all.
    const OnceStep id{globalOf(self, step), view.desc.name, self.path, keyOfRuns(self, step) + round};
    OnceRun& last = runsFor(self, step)[id.key];
    const bool decides = canRun && last.decidedIn != now && !drawnByAnotherView;
    if (decides) last.decidedIn = now;

    // "When either of them runs again, so does the other."
    std::vector<Seed> under;
    const std::map<const Surface*, bool> seeded = seededParts(self, step, rounds);
    for (const auto& [part, drawnOver] : seeded)
        if (drawnOver) under.insert(under.end(), view.seeds[part].begin(), view.seeds[part].end());
    const bool due = stamp != last.stamp || std::max(origin.lastRun, clearedIn) > last.frame ||
                     std::ranges::count(under, Seed::State::RunsAgain, &Seed::state) > 0;
    const Seed::State state = !due             ? Seed::State::Done
                              : last.frame < 0 ? Seed::State::RunsFirst
                                               : Seed::State::RunsAgain;
    for (const Seed& earlier : under)
        if (decides && state == Seed::State::RunsAgain && earlier.state == Seed::State::Done)
            throw RunAgain{earlier.step};
    for (const auto& entry : seeded)
        if (decides) view.seeds[entry.first].push_back({id, state});

    const bool runs = decides ? due : canRun && hasHistory && last.frame == now;
    view.onceRuns.push_back(runs ? now : last.frame);
    // What it has drawn into history is part of that, but what it keeps stands for a write in every frame.
    for (const std::string& key : accessOf(view, self.file, step).writes)
        if (key.starts_with("global:") && (self.named(nameOfKey(key)).history ? runs && !seeded.empty() : canRun))
            view.globalsWritten.insert(nameOfKey(key));
    if (runs) {
        const Target sceneDepth = view.scene.at("scene.depth");
        drawStep(self, step, rounds);
        view.scene.at("scene.depth") = sceneDepth;
        if (decides) last = {now, stamp, {}, now};
        for (const std::string& name : withoutHistory) last.drew[name] = self.named(name).buffer;
        return;
    }
    for (const std::string& name : withoutHistory)
        if (last.drew.contains(name) && last.drew[name].shape == self.named(name).buffer.shape)
            self.named(name).buffer = last.drew[name];
    if (last.frame >= 0 && (!canRun || origin.fleeting || view.world.listenedTo.contains(self.useName())))
        view.outcome.remembers = true;
}

} // namespace lacquer::reference
