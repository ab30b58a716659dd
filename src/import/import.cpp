#include "import/importers.hpp"
#include "import/isf_shader.hpp"

#include <lacquer/types.hpp>

namespace lacquer {
namespace {

using namespace importing;

std::string extensionOf(std::string_view path) { return lowerCase(pathToUtf8(pathFromUtf8(path).extension())); }

ImportRequest inPlace(const std::string& path) { return {.file = path, .output = path, .pointAtSource = true}; }

class IsfFileSystem : public DiskFileSystem {
public:
    std::optional<std::string> read(const std::string& path, std::size_t limit) override {
        if (const std::optional<std::string> owner = ownerOf(path)) {
            const Imported& imported = importOf(*owner);
            const auto file = imported.files.find(folderBeside(*owner) + path.substr(path.rfind('/')));
            if (file != imported.files.end()) return file->second;
        }
        std::optional<std::string> bytes = DiskFileSystem::read(path, limit);
        if (!bytes || !isIsfPath(path) || !findIsfHeader(*bytes)) return bytes;
        const Imported& imported = importOf(path);
        if (hasErrors(imported.diagnostics)) throw Error(imported.diagnostics);
        return imported.files.at(imported.main);
    }

    std::uint64_t stamp(const std::string& path) override {
        const std::string source = ownerOf(path).value_or(path);
        return DiskFileSystem::stamp(source) +
               (isIsfPath(source) ? 31 * DiskFileSystem::stamp(vertexShaderOf(source)) : 0);
    }

private:
    /// The ISF file for which `path` is made up.
    std::optional<std::string> ownerOf(const std::string& path) {
        const std::size_t suffix = path.rfind("_files/");
        if (suffix == std::string::npos) return std::nullopt;
        std::string owner = path.substr(0, suffix);
        if (!isIsfPath(owner) || DiskFileSystem::stamp(owner) == 0) return std::nullopt;
        return owner;
    }

    const Imported& importOf(const std::string& path) {
        auto& [seen, imported] = imports_[path];
        if (const std::uint64_t now = stamp(path); seen != now || imported.files.empty()) {
            imported = importEffect(inPlace(path));
            seen = now;
        }
        return imported;
    }

    std::map<std::string, std::pair<std::uint64_t, Imported>> imports_;
};

} // namespace

Imported importEffect(const ImportRequest& request) {
    Bundle bundle(request);
    try {
        const std::optional<std::string> text = readText(request.file);
        if (!text) throw Error(Error::Cause::BadRequest, "there is no such file", {request.file});
        const std::string extension = extensionOf(request.file);
        const bool ogre = isOneOf(extension, ".compositor .material .program .os");
        if (!ogre && !isIsfPath(request.file) && !findIsfHeader(*text))
            fail({request.file}, "this is neither an ISF file (.fs) nor an OGRE script (.compositor)");
        const JsonOut compositor = ogre ? importOgre(*text, bundle) : importIsf(*text, bundle);
        return std::move(bundle).finish(compositor);
    } catch (const Error& error) {
        if (error.cause() != Error::Cause::InvalidFile) throw;
        Diagnostics diagnostics = bundle.warnings();
        append(diagnostics, error.diagnostics());
        return {.diagnostics = std::move(diagnostics)};
    }
}

bool isIsfPath(std::string_view path) { return extensionOf(path) == ".fs"; }

std::shared_ptr<FileSystem> diskWithIsfFiles() { return std::make_shared<IsfFileSystem>(); }

Diagnostics checkIsfFile(const std::string& path) { return importEffect(inPlace(path)).diagnostics; }

} // namespace lacquer
