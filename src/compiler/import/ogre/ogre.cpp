#include "import/ogre/ogre.hpp"

#include "import/ogre/ogre_technique.hpp"

#include <algorithm>

namespace lacquer::importing {
namespace {

std::string chooseCompositor(const ScriptNode& script, const ImportRequest& request) {
    std::vector<std::string> names;
    for (const ScriptNode* compositor : script.all("compositor"))
        if (!compositor->abstract) names.push_back(compositor->word());
    if (const ScriptNode* node = script.last("compositor_node"); node != nullptr && names.empty())
        fail(node->where, "this is a script of OGRE-Next; only OGRE's 'compositor' blocks are imported");
    if (names.empty()) fail({request.file}, "the script defines no compositor");
    if (request.name.empty() && names.size() == 1) return names[0];
    if (std::ranges::count(names, request.name) > 0) return request.name;
    const std::string problem = request.name.empty() ? "choose a compositor with --name, in 'lacquer import'"
                                                     : "the script has no compositor " + quote(request.name);
    std::vector<std::string> quoted(names.size());
    std::ranges::transform(names, quoted.begin(), quote);
    throw Error(Error::Cause::BadRequest, problem + "; it has " + join(quoted) + suggestion(request.name, names),
                {request.file});
}

/// Counts the targets that a step's `target` or `depth` names, whatever their subscripts.
void countWrites(const JsonOut& written, std::map<std::string, int>& counts) {
    if (written.is_string()) ++counts[split(written.get<std::string>(), "[").at(0)];
    if (written.is_object()) countWrites(written.value("target", JsonOut()), counts);
    if (written.is_array())
        for (const JsonOut& each : written) countWrites(each, counts);
}

/// A `once` step can share its target with other steps only if that has history, as all of OGRE's textures do.
void keepSharedOnceTargets(JsonOut& technique) {
    std::map<std::string, int> all;
    std::map<std::string, int> once;
    for (const JsonOut& step : technique["steps"])
        for (const char* key : {"target", "depth"}) {
            countWrites(step.value(key, JsonOut()), all);
            if (step.contains("once")) countWrites(step.value(key, JsonOut()), once);
        }
    for (const auto& [name, count] : once)
        if (all[name] > 1 && technique["targets"].contains(name)) technique["targets"][name]["history"] = true;
}

} // namespace

JsonOut importOgre(const std::string& text, Bundle& bundle) {
    const OgreResources resources(bundle, text);
    const std::string name = chooseCompositor(resources.script(), bundle.request());
    const ScriptNode compositor = resources.get("compositor", name, resources.script().where);
    for (const ScriptNode& line : compositor.children) warnUnlessHarmless(line, {"technique"}, bundle);
    const std::vector<const ScriptNode*> blocks = compositor.all("technique");
    if (blocks.empty()) fail(compositor.where, quote(name) + " has no technique");

    Params params;
    for (const char* word : {"width", "height", "index"}) params.reserve(word);
    for (const std::string& uniform : builtinUniforms()) params.reserve(uniform);
    JsonOut techniques;
    Diagnostics failures;
    for (const ScriptNode* block : blocks) {
        try {
            JsonOut technique = importTechnique(compositor, *block, {resources, bundle, params});
            keepSharedOnceTargets(technique);
            if (const ScriptNode* scheme = block->last("scheme"); scheme != nullptr && blocks.size() > 1)
                technique["quality"] = scheme->word();
            techniques.push_back(std::move(technique));
        } catch (const Error& error) {
            append(failures, error.diagnostics());
        }
    }
    if (techniques.is_null()) throw Error(std::move(failures));
    for (const Diagnostic& failure : failures)
        bundle.warn(failure.where, "a technique of " + quote(name) + " is left out, as " + failure.message);

    JsonOut result;
    result["description"] = "The OGRE compositor " + name;
    result["space"] = "srgb"; // OGRE hands a compositor the numbers that the screen would show.
    params.writeTo(result);
    if (techniques.size() > 1) {
        result["techniques"] = techniques;
    } else {
        for (const char* key : {"targets", "steps"}) result[key] = techniques.front()[key];
    }
    return result;
}

} // namespace lacquer::importing
