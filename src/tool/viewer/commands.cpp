#include "viewer/session.hpp"

#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

namespace lacquer::viewer {
namespace {

using console::Arguments;
using console::UsageError;
using console::Variable;
using console::Words;

constexpr std::size_t mostSteps = 1000;

/// The uses that each name reaches: "bloom" is every use of that name, and "2/bloom" those in the second view.
std::map<std::string, std::vector<Placed>> usesByName(Document& document) {
    std::map<std::string, std::vector<Placed>> uses;
    const RenderTarget& target = document.target();
    for (RenderView* view : document.stage().views()) {
        std::string prefix;
        for (std::size_t at = 0; at < target.viewCount() && target.viewCount() > 1; ++at)
            if (&target.view(at) == view) prefix = std::to_string(at + 1) + "/";
        for (std::size_t position = 0; position < view->chain().size(); ++position) {
            Use& use = view->chain().at(position);
            uses[use.name()].push_back({view, &use});
            if (!prefix.empty()) uses[prefix + use.name()].push_back({view, &use});
        }
    }
    return uses;
}

Words useNames(Document& document) {
    Words names;
    for (const auto& entry : usesByName(document)) names.push_back(entry.first);
    return names;
}

std::vector<Placed> usesNamed(Document& document, const std::string& name) {
    std::vector<Placed> uses = usesByName(document)[name];
    if (uses.empty()) throw UsageError("no chain has " + quote(name) + suggestion(name, useNames(document)));
    return uses;
}

std::string valueText(const Use& use, const ParamDesc& param) {
    if (const Animation* animation = use.animation(param.name.text)) return animation->text;
    const Value value = use.get(param.name.text);
    if (value.numbers().size() != 1) return value.toString();
    if (param.type == ParamType::Enum) return param.values.at(static_cast<std::size_t>(value.number()));
    return param.type == ParamType::Bool ? console::print(value.number() != 0) : value.toString();
}

std::vector<Variable> paramVariables(Document& document) {
    std::vector<Variable> variables;
    for (const auto& entry : usesByName(document)) {
        const std::vector<Placed>& uses = entry.second;
        const auto selected = std::ranges::find(uses, document.view(), &Placed::view);
        const Use* shown = (selected != uses.end() ? *selected : uses.front()).use;
        const auto setter = [&](const std::string& param) {
            return [&document, uses, param](const std::string& text) {
                document.set(uses, param, text);
                document.endGesture();
            };
        };
        for (const ParamDesc& param : shown->compositor().params)
            variables.push_back({entry.first + "." + param.name.text, param.description,
                                 [shown, &param] { return valueText(*shown, param); }, setter(param.name.text),
                                 param.type == ParamType::Bool ? Words{"true", "false"} : param.values});
        for (const ImageDesc& image : shown->compositor().images)
            variables.push_back({entry.first + "." + image.name.text, image.description,
                                 [shown, &image] { return shown->get(image.name.text).toString(); },
                                 setter(image.name.text)});
    }
    return variables;
}

std::size_t ordinal(const std::string& text) {
    const int number = console::parse<int>(text);
    if (number < 1) throw UsageError("counting starts at 1");
    return static_cast<std::size_t>(number - 1);
}

std::string word(Arguments words, std::size_t position) { return position < words.size() ? words[position] : ""; }

/// Completes a command's first argument only.
std::function<Words(Arguments)> firstOf(std::function<Words()> list) {
    return [list = std::move(list)](Arguments before) { return before.empty() ? list() : Words{}; };
}

/// A command with nothing to say.
template <class Action>
std::function<std::string(Arguments)> quiet(Action action) {
    return [action](Arguments words) {
        action(words);
        return std::string();
    };
}

std::string chainText(Document& document) {
    Words lines;
    for (const ViewDesc& view : document.describe().views) {
        Words names;
        for (const UseDesc& use : view.chain) names.push_back(stage::nameOf(use) + (use.enabled ? "" : " (off)"));
        lines.push_back(fmt::format("{}: {}", lines.size() + 1, names.empty() ? "(empty)" : join(names)));
    }
    return join(lines, "\n");
}

/// A script can answer no question, so changes that a layout would replace are rescued instead.
std::string openUnasked(Session& session, const std::string& nameOrPath) {
    const std::optional<Question> earlier = std::exchange(session.question, std::nullopt);
    session.open(nameOrPath);
    const std::optional<Question> raised = std::exchange(session.question, earlier);
    if (!raised) return {};
    std::string message = session.rescue();
    raised->goAhead();
    return message;
}

std::string quit(Session& session, const std::string& manner) {
    if (!manner.empty() && manner != "discard") throw UsageError("'quit' takes nothing, or 'discard'");
    std::string message = manner.empty() ? session.rescue() : "";
    session.close();
    return message;
}

void addChainCommands(Session& session) {
    console::Console& console = session.console();
    Document& document = session.document();
    const auto uses = firstOf([&] { return useNames(document); });
    console.addVariables([&] { return paramVariables(document); });
    console.add({"chain", "", "Lists each view's chain", [&](Arguments) { return chainText(document); }});
    console.add({"add", "NAME", "Adds a compositor, or opens a layout, picture or glTF file",
                 [&](Arguments words) { return openUnasked(session, words[0]); }, firstOf(builtinNames)});
    console.add({"remove", "USE", "Takes a compositor out of its chain",
                 quiet([&](Arguments words) { document.remove(usesNamed(document, words[0])); }), uses});
    console.add({"move", "USE POSITION", "Moves it; 1 is first",
                 quiet([&](Arguments words) { document.move(usesNamed(document, words[0]), ordinal(words[1])); }),
                 uses});
    console.add({"enable", "USE", "Switches it on",
                 quiet([&](Arguments words) { document.setEnabled(usesNamed(document, words[0]), true); }), uses});
    console.add({"disable", "USE", "Switches it off",
                 quiet([&](Arguments words) { document.setEnabled(usesNamed(document, words[0]), false); }), uses});
    console.add({"reset", "USE [PARAM]", "Gives params their defaults",
                 quiet([&](Arguments words) { document.reset(usesNamed(document, words[0]), word(words, 1)); }), uses});
    console.add({"key", "USE PARAM", "Gives a param a key at this time, or takes away the one that is there",
                 quiet([&](Arguments words) {
                     for (const Placed& placed : usesNamed(document, words[0]))
                         session.animator().toggleKey(placed, words[1]);
                 }),
                 uses});
    console.add({"restart", "USE", "Makes its clock read 0 at this time", quiet([&](Arguments words) {
                     document.restart(usesNamed(document, words[0]), session.player().clock().seconds());
                 }),
                 uses});
    console.add({"click", "X Y", "Picks an object or fires a trigger there, in fractions of the selected view",
                 quiet([&](Arguments words) {
                     session.update();
                     session.click({console::parse<float>(words[0]), console::parse<float>(words[1])});
                 })});
    console.add({"undo", "", "Takes back the last edit", quiet([&](Arguments) { document.undo(); })});
    console.add({"redo", "", "Makes it again", quiet([&](Arguments) { document.redo(); })});
}

void setSize(Session& session, const std::string& text) {
    if (text == "window" || text == "picture") {
        session.playback().sizing = text == "window" ? Sizing::Window : Sizing::PictureOrWindow;
        return;
    }
    const std::size_t cross = text.find('x');
    if (cross == std::string::npos) throw UsageError("a size is WxH, 'picture' or 'window'");
    const Extent size{console::parse<int>(text.substr(0, cross)), console::parse<int>(text.substr(cross + 1))};
    if (size.empty()) throw UsageError("a side is at least 1");
    session.fixSize(size);
}

void addViewCommands(Session& session) {
    console::Console& console = session.console();
    Document& document = session.document();
    Playback& playback = session.playback();
    console.add({"split", "KIND", "Divides the picture into views", quiet([&](Arguments words) {
                     const int found = indexOf(splits(), words[0]);
                     if (found < 0) throw UsageError("the splits are " + join(namesOf(splits())));
                     document.split(splits()[found]);
                 }),
                 firstOf([] { return namesOf(splits()); })});
    console.add(Variable{"view", "The view being edited", [&] { return std::to_string(document.viewIndex() + 1); },
                         [&](const std::string& text) { document.select(ordinal(text)); }});
    console.add(
        Variable{"scene", "What it shows",
                 [&] { return document.view() ? document.describe().views[document.viewIndex()].scene.text : ""; },
                 [&](const std::string& name) { document.setScene(name); }, scene::sceneNames()});
    console.add(Variable{"camera", "Where its camera stands",
                         [&] { return document.view() ? Value(document.view()->camera().position).toString() : ""; }});
    console.add(Variable{"size",
                         "Of the frame: WxH, 'picture' or 'window'",
                         [&] { return sizeText(session.player().size()); },
                         [&](const std::string& text) { setSize(session, text); },
                         {"picture", "window", "1280x720", "1920x1080"}});
    console.add(console::variable("lighting", "Off: surfaces show their own colour", playback.lighting));
    console.add(console::variable("showbox", "Outlines each object's bounding box", playback.showBoxes));
    console.add(console::variable("optimize", "Off: every step runs as written", playback.optimize));
    console.add(console::variable("panels", "Off: the picture has the whole window", session.panels));
}

std::optional<Clock::Loop> loopNamed(const std::string& text) {
    if (text == "off") return std::nullopt;
    const Words ends = split(text, ",");
    const Clock::Loop loop = ends.size() == 2
                                 ? Clock::Loop{console::parse<double>(ends[0]), console::parse<double>(ends[1])}
                                 : Clock::Loop{};
    if (!(loop.from < loop.to)) throw UsageError("a loop is FROM,TO in seconds, the earlier first, or 'off'");
    return loop;
}

void addTimeCommands(Session& session) {
    console::Console& console = session.console();
    Player& player = session.player();
    Clock& clock = player.clock();
    console.add(console::variable<bool>(
        "paused", "Whether time stands still", [&] { return clock.paused(); }, [&](bool on) { clock.setPaused(on); }));
    console.add(console::variable<double>(
        "time", "In seconds; setting it starts again from frame 0", [&] { return clock.seconds(); },
        [&](double seconds) { clock.seek(seconds); }));
    console.add(
        console::variable("timeline", "Shows the timeline and the curve editor", session.animator().showTimeline));
    console.add(
        console::variable("record", "On: dragging a param plays, and records keys", session.animator().recording));
    console.add(Variable{"loop",
                         "The times between which it plays: FROM,TO or 'off'",
                         [&] { return clock.loop ? Value{clock.loop->from, clock.loop->to}.toString() : "off"; },
                         [&](const std::string& text) { clock.loop = loopNamed(text); },
                         {"off"}});
    console.add({"step", "[FRAMES]", "Pauses, and draws the next frames", quiet([&](Arguments words) {
                     const std::size_t count = words.empty() ? 1 : ordinal(words[0]) + 1;
                     if (count > mostSteps)
                         throw UsageError(fmt::format("step draws at most {} frames at once", mostSteps));
                     for (std::size_t frame = 0; frame < count; ++frame) player.step();
                 })});
}

/// What the selected view's steps write now. It takes a frame to find out.
Words captureNames(Player& player) {
    const Inspection asked = player.playback.inspection;
    player.playback.inspection.wipe |= !asked.wanted();
    player.draw();
    player.playback.inspection = asked;
    return namesOf(player.inspector().captures());
}

void addInspectCommands(Session& session) {
    console::Console& console = session.console();
    Player& player = session.player();
    Inspection& inspection = player.playback.inspection;
    console.add(console::variable("scopes", "Shows the histogram and the waveform", session.scopes));
    console.add(console::variable("wipe", "Shows the scene to the left of a line", inspection.wipe));
    console.add({"inspect", "[STEP:TARGET]",
                 "Shows a target after a step, or with 'off' the picture; alone, lists them",
                 [&](Arguments words) -> std::string {
                     if (words.empty()) return join(captureNames(player), "\n");
                     const Words names = words[0] == "off" ? Words{"off"} : captureNames(player);
                     if (std::ranges::count(names, words[0]) == 0)
                         throw UsageError("no step writes " + quote(words[0]) + suggestion(words[0], names));
                     inspection.selected = words[0] == "off" ? "" : words[0];
                     return {};
                 },
                 firstOf([&] { return captureNames(player); })});
    console.add({"pixel", "X Y", "The inspected target's value there, from the bottom left", [&](Arguments words) {
                     player.draw();
                     const Capture* capture = player.inspector().selected();
                     if (capture == nullptr) throw UsageError("choose a target with 'inspect' first");
                     const int x = console::parse<int>(words[0]);
                     const int y = console::parse<int>(words[1]);
                     const Extent size = capture->original.size;
                     if (x < 0 || y < 0 || x >= size.width || y >= size.height)
                         throw UsageError("the target is " + sizeText(size));
                     const glm::vec4 value = valueAt(*capture, x, y);
                     return fmt::format("{},{},{},{}", value.r, value.g, value.b, value.a);
                 }});
}

std::string statsText(Session& session) {
    const Stats stats = session.renderer().stats();
    return fmt::format("device: {}\nsize: {}\nframes drawn: {}\npasses: {}\ntextures: {}\npool memory: {}\n"
                       "programs: {}\nconsole clients: {}\ndropped lines: {}",
                       session.renderer().deviceName(), sizeText(session.player().size()),
                       session.player().framesDrawn(), stats.passesRun, stats.textures, mebibytes(stats.textureBytes),
                       stats.programs, session.console().clientCount(), session.console().droppedLines());
}

} // namespace

void addCommands(Session& session) {
    addChainCommands(session);
    addViewCommands(session);
    addTimeCommands(session);
    session.reduction().addCommands(session.console());
    addInspectCommands(session);
    addBakeCommands(session);
    console::Console& console = session.console();
    console.add({"reload", "", "Takes up saved files now, and fails if any has errors", quiet([&](Arguments) {
                     session.update();
                     if (!session.problems().empty()) throw Error(session.problems());
                 })});
    console.add({"giveup", "", "Stops waiting for files that were too broken to open",
                 quiet([&](Arguments) { session.document().giveUp(); })});
    console.add({"save", "[FILE]", "Saves the layout", [&](Arguments words) { return session.save(word(words, 0)); }});
    console.add({"saveeffect", "FILE", "Saves the selected view's chain as one effect",
                 [&](Arguments words) { return session.saveEffect(words[0]); }});
    console.add(
        {"saveparticles", "[FILE]", "Saves the particle effect that the selected view shows", [&](Arguments words) {
             session.update();
             Draft* draft = session.particles().draft();
             if (draft == nullptr) throw UsageError("the view shows no particle effect");
             return session.particles().save(*draft, words.empty() ? ParticleEditor::defaultPath(*draft) : words[0]);
         }});
    console.add(
        console::variable("element", "The particle effect's element being edited", session.particles().selection));
    console.add({"screenshot", "[FILE]", "Saves the picture",
                 [&](Arguments words) { return session.screenshot(word(words, 0)); }});
    console.add({"addtest", "SUITE NAME", "Adds this frame to a regression suite",
                 [&](Arguments words) { return session.addTest(words[0], words[1]); }});
    console.add({"stats", "", "Counts frames, passes and memory", [&](Arguments) {
                     session.update();
                     return statsText(session);
                 }});
    console.add(Variable{"unsaved", "Whether there are changes that no file holds",
                         [&] { return console::print(session.unsaved()); }});
    console.add({"quit", "[discard]", "Closes the viewer; unsaved changes go to a new layout, unless discarded",
                 [&](Arguments words) { return quit(session, word(words, 0)); },
                 firstOf([] { return Words{"discard"}; })});
}

} // namespace lacquer::viewer
