#include "random_case.hpp"

#include "random_compositor.hpp"
#include "random_keys.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

class CaseMaker {
public:
    CaseMaker(unsigned seed, const Device& device) : dice_(seed), device_(device) {}

    std::string json() {
        Keys keys;
        keys.add("files", files());
        keys.add("screen", renderTarget("'size': " + size()).add("views", "[{}]").json());
        keys.add("layout", layout());
        if (dice_.chance(20)) keys.add("dispatch", "true");
        if (dice_.chance(40)) keys.add("specialize", "true");
        std::vector<std::string> frames;
        for (const char* time : {"0", "1", "2", "0.25", "3", "1.5"}) {
            std::vector<std::string> actions;
            for (int count = dice_.below(frames.size() == 1 ? 2 : 3); count-- > 0;)
                actions.push_back(action(frames.empty()));
            frames.push_back(Keys().add("time", time).add("before", "[" + join(actions) + "]").json());
        }
        return replaceAll(keys.add("frames", "[" + join(frames) + "]").json(), "'", "\"");
    }

private:
    struct View {
        std::string name;
        std::vector<std::string> textures; // Those that it may sample.
    };
    struct Use {
        std::string name;
        View view;
        RandomFile file;
    };

    std::string size() {
        const int width = 7 + dice_.below(7);
        return "[" + std::to_string(width) + ", " + std::to_string(5 + dice_.below(4)) + "]";
    }

    std::string files() {
        std::vector<Slot> shared;
        for (const char* scope : {"chain", "global", "global"}) {
            if (!dice_.maybe(scope, 65)) continue;
            const Holds holds = dice_.maybe("depth", 25) ? Holds::Depth : randomHolds(dice_);
            shared.push_back(randomTarget(dice_, device_, holds, {"input"}, scope));
        }
        Keys keys;
        keys.add("'a.png': 0, 'b.exr': 1").addText("edited.frag", randomFilter(dice_));
        // Only behind a compositor that has a chain target may others read it without writing it.
        if (!shared.empty() && shared[0].scope == "chain" && dice_.chance(50)) {
            const std::string start = shared[0].holds == Holds::Color
                                          ? "'shader': 'clock.frag', 'uniforms': {'value': [0, 1, 0, 1]}"
                                      : shared[0].holds == Holds::Depth ? "'copy': 'scene.depth'"
                                                                        : "'clear': [9, 8, 7, 6]";
            keys.add("first.json", std::string("{") + commonParams + ", 'targets': {'" + shared[0].name +
                                       "': " + shared[0].json() + "}, 'steps': [{'name': 'start', 'target': '" +
                                       shared[0].name + "', " + start + "}]}");
            shared[0].readable = hasFirst_ = true;
        }
        for (int count = 1 + dice_.below(2) + (dice_.has("use") ? 1 : 0); count-- > 0;) {
            files_.push_back(randomCompositor(dice_, device_, shared, files_));
            keys.add(files_.back().path, files_.back().json);
            edits_.insert(edits_.end(), files_.back().edits.begin(), files_.back().edits.end());
        }
        if (dice_.has("images"))
            edits_.push_back(
                dice_.pick({"{'do': 'save', 'file': 'a.png', 'as': 2}", "{'do': 'save', 'file': 'b.exr', 'as': 2}"}));
        if (dice_.has("edited shader"))
            edits_.push_back("{'do': 'save', 'file': 'edited.frag', 'as': '" + randomFilter(dice_) + "'}");
        return keys.json();
    }

    Keys renderTarget(const std::string& sizeKey) {
        Keys keys;
        keys.add(sizeKey).addText("format", dice_.pick({"rgba32f", "rgba16f", "rgba16f", "rgba8"}));
        if (dice_.maybe("spaces", 50)) keys.addText("space", "srgb");
        return keys;
    }

    // Any view may sample any texture target.
    std::string layout() {
        std::vector<std::string> targets;
        std::vector<std::string> textures{"video"};
        while (textures.size() < 3 && dice_.maybe("texture targets", textures.size() == 1 ? 70 : 35))
            textures.push_back(dice_.name("monitor"));
        for (const std::string& name : std::span(textures).subspan(1)) {
            renderTargets_.push_back(name);
            Keys keys = renderTarget("'size': " + size());
            keys.add("views", views(textures, 1));
            targets.push_back("'" + name + "': " + keys.json());
        }
        const bool several = dice_.has("views") || dice_.has("global");
        return Keys()
            .add("targets", "{" + join(targets) + "}")
            .add("views", views(textures, several ? 1 + dice_.below(3) : 1))
            .json();
    }

    std::string views(const std::vector<std::string>& textures, int count) {
        std::vector<std::string> all;
        for (int at = 0; at < count; ++at) {
            const View view{dice_.name("v"), textures};
            views_.push_back(view);
            Keys keys;
            keys.addText("name", view.name);
            if (count > 1 && dice_.chance(70))
                keys.add("viewport", std::array{"[0, 0, 0.5, 1]", "[0.5, 0, 0.5, 1]", "[0.2, 0.4, 0.5, 0.6]"}[at]);
            else if (at > 0 || dice_.chance(15))
                keys.add("viewport", dice_.pick({"[0.13, -0.2, 0.7, 1.1]", "[0.4, 0.3, 0.8, 0.7]"}));
            if (dice_.maybe("blend", 30)) keys.add("blend", dice_.pick({"'alpha'", "'alpha'", "'add'"}));
            if (dice_.maybe("sizes", 25)) keys.add("scale", dice_.pick({"0.5", "0.7", "2"}));
            if (device_.multisamples && dice_.maybe("samples", 50)) keys.add("samples", "4");
            if (dice_.maybe("techniques", 50)) keys.addText("quality", dice_.pick({"low", "high"}));
            const std::string space = dice_.maybe("spaces", 25) ? "srgb " : "";
            keys.addText("scene", space + (dice_.maybe("flowing sizes", 40) ? "textures" : "callbacks"));
            if (dice_.chance(textures.size() > 1 ? 60 : 10)) keys.add("inputs", "['" + dice_.among(textures) + "']");
            std::vector<std::string> chain;
            if (hasFirst_) chain.push_back("{'name': '" + dice_.name("u") + "', 'use': 'first.json'}");
            for (int uses = dice_.chance(5) ? 0 : 1 + dice_.below(count > 1 ? 2 : 3); uses-- > 0;)
                chain.push_back(use(view));
            all.push_back(keys.add("chain", "[" + join(chain) + "]").json());
        }
        return "[" + join(all) + "]";
    }

    const Use& newUse(const View& view) {
        // The last file is the one that may use the others.
        const RandomFile file = dice_.chance(30) ? files_.back() : dice_.among(files_);
        return uses_.emplace_back(Use{dice_.name("u"), view, file});
    }

    std::pair<std::string, std::string> param(const Use& use) {
        if (!use.file.hasImage || dice_.chance(60)) return randomParam(dice_);
        return {"picture",
                "'" + (dice_.chance(75) ? dice_.among(use.view.textures) : dice_.pick({"a.png", "b.exr"})) + "'"};
    }

    std::string use(const View& view) {
        const Use& made = newUse(view);
        Keys keys;
        keys.addText("name", made.name).addText("use", made.file.path);
        if (dice_.chance(8)) keys.add("enabled", "false");
        if (dice_.chance(60)) {
            const auto [name, value] = param(made);
            keys.add("params", Keys().add(name, value).json());
        }
        return keys.json();
    }

    std::string place() { return std::to_string(dice_.among<int>({0, 0, 1, 2}) + (hasFirst_ ? 1 : 0)); }

    std::string action(bool first) {
        const std::string verb =
            first ? dice_.pick({"expose", "expose", "listen", "set"})
                  : dice_.pick({"set",    "set",    "set",      "set",    "toggle",  "toggle", "move",
                                "add",    "remove", "expose",   "listen", "edit",    "edit",   "edit",
                                "resize", "reset",  "activate", "scale",  "quality", "inspect"});
        Keys keys;
        keys.addText("do", verb);
        if (verb == "edit" && !edits_.empty()) {
            const auto edit = edits_.begin() + dice_.below(edits_.size());
            std::string json = *edit;
            edits_.erase(edit);
            return json;
        }
        if (verb == "resize") return keys.addText("target", dice_.among(renderTargets_)).add("to", size()).json();
        const View view = dice_.among(views_);
        if (verb == "scale") keys.add("to", dice_.pick({"0.6", "1"}));
        if (verb == "quality") keys.addText("to", dice_.pick({"low", "high", ""}));
        if (verb == "reset" || verb == "activate" || verb == "scale" || verb == "quality" || verb == "inspect")
            return keys.addText("view", view.name).json();
        if (verb == "add" || verb == "edit" || uses_.empty()) {
            const Use& added = newUse(view);
            return "{'do': 'add', 'view': '" + view.name + "', 'use': '" + added.name + "', 'file': '" +
                   added.file.path + "', 'to': " + place() + "}";
        }
        // The same use is often acted on twice, so that it is switched off and on again.
        if (dice_.chance(50)) lastUse_ = dice_.below(uses_.size());
        const Use& chosen = uses_[lastUse_];
        keys.addText("view", chosen.view.name).addText("use", chosen.name);
        if (verb == "move") keys.add("to", place());
        if (verb == "expose") keys.addText("target", dice_.among(chosen.file.targets));
        if (verb == "listen" && chosen.file.shaderSteps.empty()) return action(first);
        if (verb == "listen") keys.addText("step", dice_.among(chosen.file.shaderSteps));
        if (verb == "set") {
            const auto [name, value] = param(chosen);
            keys.addText("param", name).add("to", value);
        }
        return keys.json();
    }

    Dice dice_;
    const Device& device_;
    std::vector<RandomFile> files_;
    std::vector<std::string> edits_;
    std::vector<std::string> renderTargets_{"screen"};
    std::vector<View> views_;
    std::vector<Use> uses_;
    int lastUse_ = 0;
    bool hasFirst_ = false; // Each chain begins with first.json, and the host leaves it there.
};

} // namespace

Json randomCase(unsigned seed, const Device& device) {
    Diagnostics diagnostics;
    Json script = parseJson(CaseMaker(seed, device).json(), "case.json", diagnostics);
    if (hasErrors(diagnostics)) throw Error(diagnostics);
    return script;
}

} // namespace lacquer::reference
