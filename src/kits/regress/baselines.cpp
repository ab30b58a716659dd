#include "regress/baselines.hpp"

#include <lacquer/detail/escape.hpp>

#include <algorithm>
#include <set>

namespace lacquer::regress {
namespace fs = std::filesystem;
namespace {

std::uint64_t hashPicture(const Image& picture) { return hashBytes(picture.bytes.data(), picture.bytes.size()); }

bool exists(const std::string& path) {
    std::error_code ignored;
    return fs::exists(pathFromUtf8(path), ignored);
}

} // namespace

void writeInside(const std::string& folder, const std::string& relative, std::string_view bytes) {
    fs::path path = pathFromUtf8(folder);
    for (const fs::path& part : pathFromUtf8(relative)) {
        path /= part;
        std::error_code ignored;
        if (fs::is_symlink(path, ignored))
            throw Error(Error::Cause::System, "cannot write through a link, which may lead out of '" + folder + "'",
                        {pathToUtf8(path)});
    }
    writeFile(pathToUtf8(path), bytes);
}

bool fitsDevice(const std::string& driver, const std::string& device) {
    return !driver.empty() && lowerCase(device).find(lowerCase(driver)) != std::string::npos;
}

Baselines::Entry Baselines::overrideFor(const std::string& name, bool hdr, const std::string& driver) {
    return {"@" + lowerCase(driver) + "/" + safePath(name), hdr};
}

Baselines::Entry Baselines::find(const std::string& name, bool hdr, const std::string& device) const {
    const Entry shared{safePath(name), hdr};
    Entry best = shared;
    std::error_code ignored;
    for (const fs::directory_entry& item : fs::directory_iterator(pathFromUtf8(folder_), ignored)) {
        const std::string folder = pathToUtf8(item.path().filename());
        const Entry entry{folder + "/" + shared.stem, hdr};
        const bool better =
            entry.stem.size() != best.stem.size() ? entry.stem.size() > best.stem.size() : entry.stem < best.stem;
        if (folder.starts_with('@') && fitsDevice(folder.substr(1), device) && better && exists(path(entry.picture())))
            best = entry;
    }
    return best;
}

std::optional<Image> Baselines::loadPicture(const Entry& entry) const {
    if (!exists(path(entry.picture()))) return std::nullopt;
    return loadImage(path(entry.picture()));
}

std::optional<Records> Baselines::loadRecords(const Entry& entry, const Image& picture) const {
    const std::string file = path(entry.records());
    std::optional<std::string> bytes = DiskFileSystem().read(file, limits::pictureFileBytes);
    if (!bytes) return std::nullopt;
    Records records = parseRecords(std::move(*bytes), file);
    if (records.picture != hashPicture(picture))
        throw Error(Error::Cause::InvalidFile, "the records belong to another picture than the baseline", {file});
    return records;
}

void Baselines::save(const Entry& entry, const Image& picture, Records records) const {
    writeInside(folder_, entry.picture(), encodeImage(picture, entry.picture()));
    saveRecords(entry, picture, std::move(records));
}

void Baselines::saveRecords(const Entry& entry, const Image& picture, Records records) const {
    records.picture = hashPicture(picture);
    if (!records.steps.empty()) writeInside(folder_, entry.records(), recordsToJson(records));
}

std::vector<std::string> Baselines::unused(const std::vector<std::string>& names,
                                           const std::vector<std::string>& matched) const {
    // Without case, so that a file system that ignores it never loses a baseline that is in use.
    std::set<std::string> stems;
    for (const std::string& name : names) stems.insert(lowerCase(safePath(name)));
    std::set<std::string> leftBehind;
    for (const std::string& picture : matched)
        leftBehind.insert(picture.substr(0, picture.rfind('.')) + (picture.ends_with(".exr") ? ".png" : ".exr"));
    for (const std::string& picture : matched) leftBehind.erase(picture);

    std::vector<std::string> found;
    const fs::path root = pathFromUtf8(folder_);
    std::error_code ignored;
    for (const fs::directory_entry& item :
         fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied, ignored)) {
        const std::string relative = pathToUtf8(item.path().lexically_relative(root));
        const std::string file =
            lowerCase(relative.starts_with('@') ? relative.substr(relative.find('/') + 1) : relative);
        for (const std::string_view ending : {".png", ".exr", ".steps.json"})
            if (file.ends_with(ending) && !item.is_directory(ignored) &&
                (!stems.contains(file.substr(0, file.size() - ending.size())) || leftBehind.contains(path(relative))))
                found.push_back(path(relative));
    }
    std::ranges::sort(found);
    return found;
}

} // namespace lacquer::regress
