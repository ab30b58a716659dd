// The public face of the importers. It lies here because an import is checked as a renderer would load it.

#include "base/errors.hpp"
#include "import/importers.hpp"
#include "library/file_library.hpp"

#include <lacquer/detail/file_kind.hpp>
#include <lacquer/renderer.hpp>

namespace lacquer {
namespace {

using importing::Importer;

const Importer& chooseImporter(const ImportRequest& request, const std::string& bytes) {
    const Importer* importer = importing::importerOf(request.file, bytes);
    // Whoever asks for an import means it, so an ISF file may have any name here.
    if (importer == nullptr) importer = importing::importerOf("any.fs", bytes);
    if (importer == nullptr) {
        refuseOtherKind(bytes, request.file, FileKind::Importable);
        importing::fail({request.file}, "this is none of the kinds of file that can be imported: " +
                                            join(namesOf(importing::importers())));
    }
    if (!importer->takesNameAndSearch && !(request.name.empty() && request.search.empty()))
        throw Error(Error::Cause::BadRequest,
                    "--name and --search are for OGRE scripts, and this is " + std::string(importer->name),
                    {request.file});
    return *importer;
}

std::vector<format::SourceFile> readOriginals(const ImportRequest& request, format::Sources& sources) {
    std::vector<std::string> paths = request.following;
    paths.insert(paths.begin(), request.file);
    std::vector<format::SourceFile> files;
    for (const std::string& path : paths) {
        std::optional<format::SourceFile> file = sources.read(path, limits::textFileBytes);
        if (!file) throw Error(Error::Cause::BadRequest, "there is no such file", {path});
        const Importer* importer = importing::importerOf(path, file->bytes);
        if (paths.size() > 1 && (importer == nullptr || importer->describeSeveral == nullptr))
            throw Error(Error::Cause::BadRequest, "only mpv shaders can be imported several at a time", {path});
        files.push_back(std::move(*file));
    }
    return files;
}

} // namespace

Imported importEffect(const ImportRequest& request) {
    Diagnostics diagnostics;
    Imported imported;
    try {
        format::Sources sources(request.files);
        const std::vector<format::SourceFile> originals = readOriginals(request, sources);
        const Importer& importer = chooseImporter(request, originals[0].bytes);
        Imported files = importAsFiles(importer, request, originals, sources, diagnostics);
        throwErrors(library::FileLibrary({.files = request.files}).checkImport(importer, request, originals));
        imported = std::move(files);
    } catch (const Error& error) {
        if (error.cause() != Error::Cause::InvalidFile) throw;
        append(diagnostics, error.diagnostics());
    }
    imported.diagnostics = std::move(diagnostics);
    return imported;
}

bool isImportable(const std::string& path, std::string_view bytes) {
    return importing::importerOf(path, bytes) != nullptr;
}

std::vector<std::string> importableExtensions() {
    std::set<std::string> all;
    for (const Importer& importer : importing::importers())
        for (const std::string& extension : split(importer.extensions)) all.insert(extension);
    return {all.begin(), all.end()};
}

std::vector<std::string> importedSources(const std::string& path, FileSystem& files) {
    format::Sources sources(std::shared_ptr<FileSystem>(&files, [](FileSystem*) {}));
    const std::optional<format::SourceFile> file = sources.read(path, limits::textFileBytes);
    const Importer* importer = file ? importing::importerOf(path, file->bytes) : nullptr;
    if (importer == nullptr) return {};
    std::vector<std::string> paths{path};
    Diagnostics warnings;
    for (const format::Lookup& lookup :
         sources.record([&] { (void)importInPlace(*importer, {.file = path}, {&*file, 1}, sources, warnings); }))
        if (lookup.hash && lookup.path != path && !format::isGenerated(lookup.path)) paths.push_back(lookup.path);
    return paths;
}

} // namespace lacquer
