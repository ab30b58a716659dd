#include "viewer/session.hpp"

namespace lacquer::viewer {
namespace {

std::string runBakeCommand(Session& session, console::Arguments words) {
    Baker& baker = session.baker();
    const std::string verb = words.empty() ? "status" : words[0];
    if (verb == "save") return session.saveBake(words.size() > 1 ? words[1] : "");
    if (words.size() > 1) throw console::UsageError("only 'save' takes a file");
    if (verb == "start" && session.model() == nullptr)
        throw Error(Error::Cause::BadRequest, "only a view that shows a glTF file can be baked");
    if (verb == "start")
        baker.start(session.model()->file());
    else if (verb == "cancel")
        baker.cancel();
    else if (verb == "discard")
        baker.discard();
    else if (verb != "status")
        throw console::UsageError("'bake' takes start, cancel, discard, save or status");
    return baker.status();
}

template <class Number>
Number numberWithin(const std::string& text, Number least, Number most) {
    const Number number = console::parse<Number>(text);
    if (number >= least && number <= most) return number;
    throw console::UsageError("it must be from " + console::print(least) + " to " + console::print(most));
}

/// A setting that is left to the bake while it reads "auto".
template <class Type, class Parse>
console::Variable optionalSetting(std::string name, const std::string& help, std::optional<Type>& setting,
                                  Parse parse) {
    return {std::move(name),
            help + ", or 'auto'",
            [&setting] { return setting ? Value(*setting).toString() : "auto"; },
            [&setting, parse](const std::string& text) {
                setting = text == "auto" ? std::nullopt : std::optional<Type>(parse(text));
            },
            {"auto"}};
}

} // namespace

void addBakeCommands(Session& session) {
    using Text = const std::string&;
    console::Console& console = session.console();
    Baker& baker = session.baker();
    bake::Settings& settings = baker.settings;
    console.add({"bake", "[ACTION] [FILE]", "Can start, cancel, discard or save a bake; alone, says how far it is",
                 [&](console::Arguments words) { return runBakeCommand(session, words); },
                 [](console::Arguments before) {
                     return before.empty() ? console::Words{"start", "cancel", "discard", "save"} : console::Words{};
                 }});
    console.add(console::Variable{"bakesamples", "For each texel", [&] { return console::print(baker.samples); },
                                  [&](Text text) { baker.samples = numberWithin(text, 1, bake::mostSamples); }});
    console.add(optionalSetting("bakesize", "Each map's side", settings.size,
                                [](Text text) { return numberWithin(text, bake::smallestSize, bake::largestSize); }));
    console.add(optionalSetting("bakedistance", "How far things occlude", settings.distance,
                                [](Text text) { return numberWithin(text, 1e-9, 1e12); }));
    console.add(optionalSetting("sun", "The direction to the bake's sun, as X,Y,Z", settings.toSun,
                                [](Text text) { return stage::parseDirection("sun", text); }));
    console.add(
        console::Variable{"sunwidth", "In degrees", [&] { return console::print(settings.sunDegrees); },
                          [&](Text text) { settings.sunDegrees = numberWithin(text, 0.0, bake::widestSunDegrees); }});
    console.add(console::variable("textures", "Off: surfaces are plain grey, and show only their light",
                                  session.playback().textures));
}

} // namespace lacquer::viewer
