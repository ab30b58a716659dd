#include "reference/once.hpp"

#include "reference/access.hpp"
#include "reference/expression.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

// Adds some JSON, with the text of each file that it names.
void addKeys(const Files& files, const Json& json, Origin& origin) {
    origin.add(json.key.text + json.string + std::to_string(json.number));
    for (const Json& item : json.items) addKeys(files, item, origin);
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
    for (const Json& item : json.items) addParams(self, item, origin);
}

std::string describe(const Target& target) {
    const auto& [size, format, samples, levels, layers, kind] = target.buffer.shape;
    return sizeText(size) + std::string(formatName(format)) +
           Value({1.0 * samples, 1.0 * levels, 1.0 * layers, 1.0 * target.data, 1.0 * target.history}).toString();
}

Origin madeFrom(Instance& self, const StepDesc& step) {
    Json keys = *findNamed(self.file.json, step.name);
    if (step.once && !mentions(step.condition.text, "index"))
        std::erase_if(keys.items, [](const Json& member) { return member.key.text == "if"; });
    const Files& files = self.view.world.files;
    Origin origin;
    addKeys(files, keys, origin);
    addParams(self, keys, origin);
    forEachStep({&step, 1}, [&](const StepDesc& inner) {
        if (!inner.use.empty() || inner.callback.text == "scene")
            origin.add(std::to_string(static_cast<int>(self.file.inputSpace)) +
                       std::to_string(static_cast<int>(self.file.outputSpace)));
        const Text& shader = inner.shader.empty() ? inner.compute : inner.shader;
        for (const ParamDesc& param : self.file.params)
            if (!shader.empty() && mentions(files[shader.text], param.name.text) &&
                indexOf(inner.uniforms, param.name.text) < 0)
                origin.add(originOfNames(self, param.name.text));
    });
    const Access access = accessOf(self.view, self.file, step);
    for (const std::string& key : access.reads) origin.add(self.origins[key]);
    for (const Names& touched : {access.reads, access.writes})
        for (const std::string& key : touched)
            if (self.file.target(nameOfKey(key))) origin.add(describe(self.named(nameOfKey(key))));
    return origin;
}

bool drawsOnlyGlobals(const Instance& self, const StepDesc& step) {
    return std::ranges::all_of(accessOf(self.view, self.file, step).writes,
                               [](const std::string& key) { return key.starts_with("global:"); });
}

std::map<std::string, OnceRun>& runsFor(Instance& self, const StepDesc& step) {
    return drawsOnlyGlobals(self, step) ? self.view.memory.globalOnceRuns : self.memory().onceRuns;
}

// "When a `once` step that draws over another one's result runs again, so does the other."
void demandWhatItDrawsOver(Instance& self, const StepDesc& step) {
    const Access access = accessOf(self.view, self.file, step);
    bool earlier = true;
    forEachStep(self.file.steps, [&](const StepDesc& other) {
        earlier &= &other != &step;
        if (!earlier || !other.once) return;
        for (const std::string& key : accessOf(self.view, self.file, other).writes)
            for (const auto& [name, run] : runsFor(self, other))
                if (access.writes.contains(key) && access.reads.contains(key) && name.starts_with(other.name + "#") &&
                    run.frame != self.view.memory.frame && !run.stamp.empty())
                    throw RunAgain{self.view.desc.name, self.path, name};
    });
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

void addOnceRuns(Instance& self, const StepDesc& step, Origin& origin) {
    const auto addRuns = [&](const std::map<std::string, OnceRun>& runs, const std::string& prefix) {
        for (const auto& [name, run] : runs)
            if (name.starts_with(prefix) && run.frame >= 0) origin.add(std::to_string(run.frame));
    };
    forEachStep({&step, 1}, [&](const StepDesc& inner) {
        if (inner.once) addRuns(runsFor(self, inner), inner.name + "#");
        for (const auto& [path, used] : self.view.uses())
            if (path.starts_with(self.path + inner.name + "#")) addRuns(used.onceRuns, "");
    });
}

void runOnce(Instance& self, const StepDesc& step, const std::string& round, bool canRun,
             const std::function<void()>& run) {
    ViewRun& view = self.view;
    const int now = view.memory.frame;
    const Origin origin = madeFrom(self, step);

    std::string stamp = std::to_string(origin.hash);
    if (!drawsOnlyGlobals(self, step)) stamp += " " + std::to_string(self.memory().restarts);
    std::vector<std::string> withoutHistory;
    for (const std::string& key : accessOf(view, self.file, step).writes) {
        const std::string name = nameOfKey(key);
        if (self.named(name).history)
            stamp += " " + std::to_string(self.named(name).clearedIn);
        else if (name != "scene.depth")
            withoutHistory.push_back(name);
    }

    // For global targets, the first view in which the step can run decides for all.
    OnceRun& last = runsFor(self, step)[step.name + "#" + round];
    const bool decides = canRun && last.decidedIn != now;
    if (decides) last.decidedIn = now;
    if (decides ? stamp != last.stamp : canRun && last.frame == now) {
        if (decides && last.frame >= 0) demandWhatItDrawsOver(self, step);
        const Target sceneDepth = view.scene.at("scene.depth");
        run();
        view.scene.at("scene.depth") = sceneDepth;
        if (!decides) return;
        last = {now, stamp, {}, now};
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
