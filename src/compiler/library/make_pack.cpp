#include "base/errors.hpp"
#include "library/file_library.hpp"
#include "library/gatherer.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/pack.hpp>

namespace lacquer {
namespace {

std::vector<shader::Dialect> allDialects() {
    std::vector<shader::Dialect> dialects;
    for (const int version : {330, 400, 410, 420, 430, 440, 450, 460}) dialects.push_back({version});
    for (const int version : {300, 310, 320}) dialects.push_back({version, true});
    return dialects;
}

bool isPicture(library::FileLibrary& library, const Text& name) {
    try {
        return library.picture({{}, name}) != nullptr;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

std::string makePack(const std::vector<std::string>& namesOrPaths, const RendererDesc& desc) {
    library::FileLibrary library(desc);
    library::Gatherer gatherer(library, allDialects());
    Renderer checker(Loader{}, desc);
    std::vector<UseDesc> compositors;
    std::vector<std::string> pictures;
    for (const std::string& name : namesOrPaths) {
        if (isPicture(library, name)) {
            pictures.push_back(name);
            continue;
        }
        const Diagnostics found = checker.check(name);
        append(gatherer.diagnostics, found);
        if (!hasErrors(found) && !gatherer.layout(name)) compositors.push_back({name});
    }
    gatherer.chain(compositors);
    gatherer.otherConstants();
    for (const std::string& name : pictures)
        if (!gatherer.picture(name))
            gatherer.diagnostics.push_back(
                {{name}, "no compositor in the pack has an image that could be set to this picture"});
    throwErrors(std::move(gatherer.diagnostics));
    return model::writePack(gatherer.entries);
}

} // namespace lacquer
