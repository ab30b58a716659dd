#include "import/importers.hpp"

#include "import/isf/isf.hpp"
#include "import/ogre/ogre.hpp"

#include <nlohmann/json.hpp>

#include <array>

namespace lacquer::importing {
namespace {

constexpr auto importerTable = std::to_array<Importer>({
    {"an ISF file", ".fs", hasIsfHeader, importIsf},
    {"an OGRE script", ".compositor .os", nullptr, importOgre, true},
});

/// Hands over the bundle's warnings even if the import fails, as they may tell why.
JsonOut runImporter(const Importer& importer, const std::string& bytes, Bundle& bundle, Diagnostics& diagnostics) {
    try {
        JsonOut compositor = importer.describe(normalizeText(bytes, bundle.request().file), bundle);
        append(diagnostics, bundle.warnings());
        return compositor;
    } catch (const Error&) {
        append(diagnostics, bundle.warnings());
        throw;
    }
}

} // namespace

std::span<const Importer> importers() { return importerTable; }

const Importer* importerOf(const std::string& path, std::string_view bytes) {
    const std::string extension = extensionOf(path);
    for (const Importer& importer : importerTable)
        if (std::ranges::count(split(importer.extensions), extension) > 0 &&
            (importer.recognises == nullptr || importer.recognises(bytes)))
            return &importer;
    return nullptr;
}

Json importInPlace(const Importer& importer, const ImportRequest& request, const std::string& bytes,
                   format::Sources& sources, Diagnostics& diagnostics) {
    Bundle bundle(request, Bundle::Purpose::RunInPlace, sources);
    return bundle.finishInPlace(runImporter(importer, bytes, bundle, diagnostics));
}

Imported importAsFiles(const Importer& importer, const ImportRequest& request, const std::string& bytes,
                       format::Sources& sources, Diagnostics& diagnostics) {
    Bundle bundle(request, Bundle::Purpose::WriteFiles, sources);
    return bundle.finishAsFiles(runImporter(importer, bytes, bundle, diagnostics));
}

} // namespace lacquer::importing
