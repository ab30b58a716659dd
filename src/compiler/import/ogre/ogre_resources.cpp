#include "import/ogre/ogre_resources.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace lacquer::importing {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view searchHint = "; give its folder with --search, in 'lacquer import'";

std::string keyOf(const std::string& path) { return lowerCase(path.substr(path.rfind('/') + 1)); }

std::string absolutePath(const std::string& path) {
    return pathToUtf8(fs::absolute(pathFromUtf8(path)).lexically_normal());
}

std::ptrdiff_t nearness(const std::string& path, const Location& from) {
    const std::string mine = absolutePath(path);
    const std::string theirs = absolutePath(from.file);
    return std::ranges::mismatch(mine, theirs).in1 - mine.begin();
}

std::size_t sizeOf(const ScriptNode& node) {
    std::size_t size = 1;
    for (const ScriptNode& child : node.children) size += sizeOf(child);
    return size;
}

} // namespace

OgreResources::OgreResources(Bundle& bundle, std::string_view text) {
    const ImportRequest& request = bundle.request();
    scripts_.push_back(parseScript(text, request.file));
    std::set<std::string> paths = bundle.listFolder(pathBeside(request.file, "."), FolderDepth::TopOnly);
    for (const std::string& folder : request.search) paths.merge(bundle.listFolder(folder, FolderDepth::Any));

    std::vector<std::string> pending;
    for (const std::string& path : paths) {
        files_.emplace(keyOf(path), path);
        if (isOgreScriptPath(path)) pending.push_back(path);
    }
    Names queued(pending.begin(), pending.end());
    // An import may name a file of any kind.
    const auto queueImports = [&](const ScriptNode& script) {
        for (const ScriptNode* line : script.all("import"))
            if (const auto path = line->values.empty() ? std::nullopt : findFile(line->values.back(), line->where);
                path && queued.insert(*path).second)
                pending.push_back(*path);
    };
    queueImports(script());
    for (std::size_t next = 0; next < pending.size();) {
        const std::string path = std::move(pending[next++]);
        if (absolutePath(path) == absolutePath(request.file)) continue;
        try {
            queueImports(scripts_.emplace_back(parseScript(bundle.readText(path).value_or(""), path)));
        } catch (const Error& error) {
            unreadable_.push_back(error.diagnostics().front());
        }
    }
}

std::optional<std::string> OgreResources::findFile(const std::string& name, const Location& from) const {
    const std::string wanted = replaceAll(name, "\\", "/");
    const auto [first, last] = files_.equal_range(keyOf(wanted));
    if (first == last) return std::nullopt;
    const auto rank = [&](const auto& file) {
        return std::tuple(file.second.ends_with(wanted), nearness(file.second, from));
    };
    return std::ranges::max_element(first, last, {}, rank)->second;
}

std::string OgreResources::file(const std::string& name, const std::string& what, const Location& from) const {
    std::optional<std::string> path = findFile(name, from);
    if (!path) fail(from, "cannot find the " + what + " " + quote(name) + std::string(searchHint));
    return std::move(*path);
}

/// The script itself, and those that it imports, directly or not.
std::vector<const ScriptNode*> OgreResources::visibleScripts(const std::string& path) const {
    std::vector<const ScriptNode*> visible;
    const auto add = [&](const std::string& file) {
        const auto found = std::ranges::find(scripts_, file, [](const ScriptNode& each) { return each.where.file; });
        if (found != scripts_.end() && std::ranges::count(visible, &*found) == 0) visible.push_back(&*found);
    };
    add(path);
    for (std::size_t next = 0; next < visible.size();)
        for (const ScriptNode* line : visible[next++]->all("import"))
            if (!line->values.empty()) add(findFile(line->values.back(), line->where).value_or(""));
    return visible;
}

const ScriptNode* OgreResources::nearest(std::string_view keyword, const std::string& name,
                                         const Location& from) const {
    std::vector<const ScriptNode*> found;
    for (const ScriptNode& each : scripts_)
        for (const ScriptNode& node : each.children)
            if (node.block && node.name() == name && (keyword.empty() || node.keyword == keyword))
                found.push_back(&node);
    if (found.size() < 2) return found.empty() ? nullptr : found.front();
    const std::vector<const ScriptNode*> visible = visibleScripts(from.file);
    return *std::ranges::max_element(found, {}, [&](const ScriptNode* node) {
        const bool seen =
            std::ranges::any_of(visible, [&](const ScriptNode* each) { return each->where.file == node->where.file; });
        return std::tuple(seen, nearness(node->where.file, from));
    });
}

void OgreResources::applyBases(ScriptNode& node, int depth, std::size_t& budget) const {
    for (const std::string& name : std::exchange(node.bases, {})) {
        const ScriptNode* found = nearest(node.keyword, name, node.where);
        if (found == nullptr) found = nearest({}, name, node.where);
        if (found == nullptr) failMissing(node.keyword, name, node.where);
        constexpr int deepest = 32;
        if (depth > deepest)
            fail(node.where,
                 quote(name) + " inherits from itself, or through over " + std::to_string(deepest) + " others");
        const std::size_t size = sizeOf(*found);
        if (size > budget) fail(node.where, "inheriting from " + quote(name) + " makes the script too large");
        budget -= size;
        ScriptNode base = *found;
        applyBases(base, depth + 1, budget);
        inherit(node, base);
    }
    for (ScriptNode& child : node.children) applyBases(child, depth, budget);
}

std::optional<ScriptNode> OgreResources::find(std::string_view keyword, const std::string& name,
                                              const Location& from) const {
    const ScriptNode* found = nearest(keyword, name, from);
    if (found == nullptr) return std::nullopt;
    ScriptNode node = *found;
    std::size_t budget = 20'000;
    applyBases(node, 0, budget);
    Variables globals;
    for (const ScriptNode* each : visibleScripts(node.where.file))
        globals.insert(each->variables.begin(), each->variables.end());
    expandVariables(node, globals);
    return node;
}

ScriptNode OgreResources::get(std::string_view keyword, const std::string& name, const Location& from) const {
    std::optional<ScriptNode> node = find(keyword, name, from);
    if (!node) failMissing(keyword, name, from);
    return std::move(*node);
}

void OgreResources::failMissing(std::string_view keyword, const std::string& name, const Location& from) const {
    std::vector<std::string> known;
    for (const ScriptNode& each : scripts_)
        for (const ScriptNode* node : each.all(keyword)) known.push_back(node->name());
    const std::string near = suggestion(name, known);
    Diagnostics diagnostics{{from, "no script defines the " + std::string(keyword) + " " + quote(name) +
                                       (near.empty() ? std::string(searchHint) : near)}};
    for (const Diagnostic& why : unreadable_)
        diagnostics.push_back(
            {why.where, "this script could not be searched for it: " + why.message, Severity::Warning});
    throw Error(std::move(diagnostics));
}

} // namespace lacquer::importing
