#include "import/includes.hpp"

#include "import/glsl_text.hpp"

#include <lacquer/types.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

bool hasPragmaOnce(std::string_view source) {
    return std::ranges::any_of(directivesOf(source),
                               [](const Directive& each) { return each.name == "pragma" && each.argument == "once"; });
}

struct Expansion {
    const IncludeFinder& find;
    Bundle& bundle;
    Names open{};
    std::map<std::string, std::string> guards{}; ///< The macro for each file that has `#pragma once`.
    int files = 0;
    std::size_t bytes = 0;

    std::string expand(std::string_view written, const std::string& path) {
        const std::string source = withPlainSpaces(written);
        bytes += source.size();
        if (++files > limits::includes || open.size() > limits::includeDepth || bytes > limits::textFileBytes)
            fail({path}, "the shader's includes are too many, too deep or too large");
        open.insert(path);
        std::string text = bundle.lineDirective(path, 1);
        std::size_t copied = 0;
        int line = 1;
        const auto copyUpTo = [&](std::size_t end) {
            const std::string_view part = std::string_view(source).substr(copied, end - copied);
            line += static_cast<int>(std::ranges::count(part, '\n'));
            text += part;
            copied = end;
        };
        for (const Directive& directive : directivesOf(source)) {
            if (isOneOf(directive.name, {"include", "version"})) {
                copyUpTo(directive.begin);
                copied = directive.end;
                if (directive.name == "include") text += included(unquoted(directive.argument), {path, line});
            } else if (isOneOf(directive.name, {"elif", "else", "endif"}) && bundle.runsInPlace()) {
                // A branch that is skipped takes the #line after an include with it.
                copyUpTo(directive.end);
                text += "\n" + bundle.lineDirective(path, line);
            }
        }
        open.erase(path);
        return text + source.substr(copied) + "\n";
    }

    static std::string unquoted(std::string_view name) { return join(split(name, "\"<>"), ""); }

    // A fault is left to the preprocessor, as the line may stand under an #if that is false.
    std::string included(const std::string& name, const Location& where) {
        const std::optional<std::string> path = find(name, where);
        if (path && path->empty()) return {};
        const std::optional<std::string> source = path ? bundle.readText(*path) : std::nullopt;
        if (!source) return "#error \"cannot find " + name + "\"";
        const bool once = hasPragmaOnce(*source);
        if (open.contains(*path)) return once ? "" : "#error \"" + name + " includes itself\"";
        std::string text = expand(*source, *path);
        if (once) {
            const std::string& guard =
                guards.try_emplace(*path, "INCLUDED_" + std::to_string(guards.size())).first->second;
            text = "#ifndef " + guard + "\n#define " + guard + "\n" + text + "#endif\n";
        }
        return text + bundle.lineDirective(where.file, where.line);
    }
};

} // namespace

std::string withIncludes(const std::string& source, const std::string& path, const IncludeFinder& find,
                         Bundle& bundle) {
    return Expansion{find, bundle}.expand(source, path);
}

} // namespace lacquer::importing
