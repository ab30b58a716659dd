#include "import/importers.hpp"
#include "import/ogre_script.hpp"

#include <lacquer/detail/file_kind.hpp>
#include <lacquer/types.hpp>

namespace lacquer {
namespace {

using namespace importing;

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
        std::uint64_t sum = DiskFileSystem::stamp(source);
        // Each counts from when it was first seen, so that learning of it is no change.
        if (const auto known = imports_.find(source); known != imports_.end())
            for (const auto& [file, first] : known->second.firstStamps) sum += DiskFileSystem::stamp(file) - first;
        return sum;
    }

private:
    struct Import {
        Imported result;
        std::uint64_t stamp = 0;
        std::map<std::string, std::uint64_t> firstStamps; ///< Of every file that it has ever depended on.
    };

    /// The ISF file for which `path` is made up.
    std::optional<std::string> ownerOf(const std::string& path) {
        const std::size_t suffix = path.rfind("_files/");
        if (suffix == std::string::npos) return std::nullopt;
        std::string owner = path.substr(0, suffix);
        if (!isIsfPath(owner) || DiskFileSystem::stamp(owner) == 0) return std::nullopt;
        return owner;
    }

    const Imported& importOf(const std::string& path) {
        Import& last = imports_[path];
        if (const std::uint64_t now = stamp(path); last.stamp != now || last.result.files.empty()) {
            last.result = importEffect(inPlace(path));
            last.stamp = now;
            for (const std::string& file : last.result.dependencies)
                last.firstStamps.try_emplace(file, DiskFileSystem::stamp(file));
        }
        return last.result;
    }

    std::map<std::string, Import> imports_;
};

} // namespace

Imported importEffect(const ImportRequest& request) {
    Bundle bundle(request);
    try {
        const std::optional<std::string> bytes = DiskFileSystem().read(request.file, limits::textFileBytes);
        if (!bytes) throw Error(Error::Cause::BadRequest, "there is no such file", {request.file});
        const bool isOgre = isOgreScriptPath(request.file);
        if (!isOgre && !findIsfHeader(*bytes)) refuseOtherKind(*bytes, request.file, FileKind::Importable);
        const std::string text = normalizeText(*bytes, request.file);
        if (isOgre) return importOgre(text, bundle);
        if (!isIsfPath(request.file) && !findIsfHeader(text))
            fail({request.file}, "this is neither an ISF file (.fs) nor an OGRE script (.compositor)");
        if (!request.name.empty() || !request.search.empty())
            throw Error(Error::Cause::BadRequest, "--name and --search are for OGRE scripts, and this is an ISF file",
                        {request.file});
        return importIsf(text, bundle);
    } catch (const Error& error) {
        if (error.cause() != Error::Cause::InvalidFile) throw;
        return bundle.abandon(error);
    }
}

bool isIsfPath(std::string_view path) { return extensionOf(path) == ".fs"; }

std::shared_ptr<FileSystem> diskWithIsfFiles() { return std::make_shared<IsfFileSystem>(); }

Diagnostics checkIsfFile(const std::string& path) { return importEffect(inPlace(path)).diagnostics; }

} // namespace lacquer
