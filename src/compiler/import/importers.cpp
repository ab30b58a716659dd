#include "import/importers.hpp"

#include "import/isf/isf.hpp"
#include "import/mpv/mpv.hpp"
#include "import/ogre/ogre.hpp"
#include "import/retroarch/retroarch.hpp"
#include "import/shadertoy/shadertoy.hpp"

#include <nlohmann/json.hpp>

#include <array>

namespace lacquer::importing {
namespace {

constexpr auto importerTable = std::to_array<Importer>({
    {"an ISF file", ".fs", hasIsfHeader, importIsf},
    {"an OGRE script", ".compositor .os", nullptr, importOgre, true},
    {"an mpv shader", ".hook .glsl", hasHookHeader, importHookFile, false, importHookFiles},
    {"a RetroArch preset or shader", ".slangp .slang", nullptr, importRetroArch},
    {"Shadertoy code", ".frag .glsl .fs", isShadertoyCode, importShadertoyCode},
    {"a Shadertoy export", ".json", isShadertoyExport, importShadertoyExport},
});

/// Hands over the bundle's warnings even if the import fails, as they may tell why.
JsonOut runImporter(const Importer& importer, std::span<const format::SourceFile> files, Bundle& bundle,
                    Diagnostics& diagnostics) {
    try {
        std::vector<format::SourceFile> texts;
        for (const auto& [path, bytes] : files) texts.push_back({path, normalizeText(bytes, path)});
        JsonOut compositor =
            texts.size() == 1 ? importer.describe(texts[0].bytes, bundle) : importer.describeSeveral(texts, bundle);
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
    // A file in UTF-16 is recognised too, so that it is refused for that, and not as a stranger.
    std::string narrowed;
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        std::ranges::remove_copy(bytes.substr(2), std::back_inserter(narrowed), '\0');
        bytes = narrowed;
    }
    for (const Importer& importer : importerTable)
        if (std::ranges::count(split(importer.extensions), extension) > 0 &&
            (importer.recognises == nullptr || importer.recognises(bytes)))
            return &importer;
    return nullptr;
}

Json importInPlace(const Importer& importer, const ImportRequest& request, std::span<const format::SourceFile> files,
                   format::Sources& sources, Diagnostics& diagnostics) {
    Bundle bundle(request, Bundle::Purpose::RunInPlace, sources);
    return bundle.finishInPlace(runImporter(importer, files, bundle, diagnostics));
}

Imported importAsFiles(const Importer& importer, const ImportRequest& request,
                       std::span<const format::SourceFile> files, format::Sources& sources, Diagnostics& diagnostics) {
    Bundle bundle(request, Bundle::Purpose::WriteFiles, sources);
    return bundle.finishAsFiles(runImporter(importer, files, bundle, diagnostics));
}

} // namespace lacquer::importing
