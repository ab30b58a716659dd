#include "import/includes.hpp"

#include "import/glsl_text.hpp"

#include <lacquer/types.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

struct Expansion {
    const IncludeFinder& find;
    const Bundle& bundle;
    Names open{};
    int files = 0;
    std::size_t bytes = 0;

    std::string expand(const std::string& source, const std::string& path) {
        bytes += source.size();
        if (++files > limits::includes || open.size() > limits::includeDepth || bytes > limits::textFileBytes)
            fail({path}, "the shader's includes are too many, too deep or too large");
        open.insert(path);
        std::string text = bundle.lineDirective(path, 1);
        std::size_t copied = 0;
        int line = 1;
        for (const Directive& directive : directivesOf(source)) {
            if (!isOneOf(directive.name, "include version")) continue;
            const std::string before = source.substr(copied, directive.begin - copied);
            line += static_cast<int>(std::ranges::count(before, '\n'));
            text += before;
            copied = directive.end;
            if (directive.name == "include")
                text += included(split(source.substr(directive.begin, copied - directive.begin), "\"<>").back(),
                                 {path, line});
        }
        open.erase(path);
        return text + source.substr(copied) + "\n";
    }

    // A fault is left to the preprocessor, as the line may stand under an #if that is false.
    std::string included(const std::string& name, const Location& where) {
        const std::optional<std::string> path = find(name, where);
        if (path && path->empty()) return {};
        if (path && open.contains(*path)) return "#error \"" + name + " includes itself\"";
        std::optional<std::string> source = path ? readText(*path) : std::nullopt;
        if (!source) return "#error \"cannot find " + name + "\"";
        return expand(*source, *path) + bundle.lineDirective(where.file, where.line);
    }
};

} // namespace

std::string withIncludes(const std::string& source, const std::string& path, const IncludeFinder& find,
                         const Bundle& bundle) {
    return Expansion{find, bundle}.expand(source, path);
}

} // namespace lacquer::importing
