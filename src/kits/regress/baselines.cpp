#include "regress/baselines.hpp"

#include "regress/folder.hpp"

#include <lacquer/detail/escape.hpp>
#include <lacquer/detail/writing.hpp>

#include <algorithm>
#include <utility>

namespace lacquer::regress {
namespace fs = std::filesystem;
namespace {

std::uint64_t hashPicture(const Image& picture) { return hashBytes(picture.bytes.data(), picture.bytes.size()); }

bool exists(const std::string& path) {
    std::error_code ignored;
    return fs::exists(pathFromUtf8(path), ignored);
}

fs::path withoutLinks(const std::string& path) {
    std::error_code ignored;
    return fs::canonical(pathFromUtf8(path), ignored);
}

std::string recordsFor(const Image& picture, Records records) {
    records.picture = hashPicture(picture);
    return recordsToJson(records);
}

} // namespace

bool fitsDevice(const std::string& driver, const std::string& device) {
    return !driver.empty() && lowerCase(device).find(lowerCase(driver)) != std::string::npos;
}

Baselines::Baselines(std::string folder, std::function<std::vector<std::string>()> inputs)
    : folder_(std::move(folder)), listInputs_(std::move(inputs)) {
    std::error_code ignored;
    for (const fs::directory_entry& item : fs::directory_iterator(pathFromUtf8(folder_), ignored))
        if (const std::string name = pathToUtf8(item.path().filename()); name.starts_with('@')) overrides_.insert(name);
}

Baselines::Entry Baselines::overrideFor(const std::string& name, bool hdr, const std::string& driver) {
    return {"@" + lowerCase(driver) + "/" + safePath(name), hdr};
}

Baselines::Entry Baselines::find(const std::string& name, bool hdr, const std::string& device) const {
    const Entry shared{safePath(name), hdr};
    Entry best = shared;
    for (const std::string& folder : overrides_) {
        const Entry entry{folder + "/" + shared.stem, hdr};
        const bool longer = entry.stem.size() > best.stem.size();
        if (longer && fitsDevice(folder.substr(1), device) && exists(path(entry.picture()))) best = entry;
    }
    return best;
}

std::optional<Image> Baselines::loadPicture(const Entry& entry) const {
    if (!exists(path(entry.picture()))) return std::nullopt;
    if (!entry.hdr) return loadImage(path(entry.picture()));
    Image picture = loadImageAs(path(entry.picture()), ReadAs::Data);
    if (picture.space == Space::Data) picture.space = Space::Linear;
    return picture;
}

std::optional<Image> Baselines::loadAsPremultiplied(const Entry& entry) const {
    if (!entry.hdr || exists(path(entry.records()))) return std::nullopt;
    return loadImageAs(path(entry.picture()), ReadAs::Premultiplied);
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

void Baselines::requireReplaceable(const Entry& entry) {
    for (const std::string& file : {path(entry.picture()), path(entry.records())}) {
        if (isInput(file))
            throw Error(Error::Cause::BadRequest, "this file is an input; rename the case or move the file", {file});
        requireWritable(file);
    }
}

void Baselines::save(const Entry& entry, const Image& picture, Records records) {
    FileContents files;
    files[pathInside(folder_, entry.picture())] = encodeImage(picture, entry.picture());
    if (!records.steps.empty()) files[pathInside(folder_, entry.records())] = recordsFor(picture, std::move(records));
    writeFiles(files);
    if (entry.stem.starts_with('@')) overrides_.insert(entry.stem.substr(0, entry.stem.find('/')));
}

void Baselines::saveRecords(const Entry& entry, const Image& picture, Records records) const {
    writeFile(pathInside(folder_, entry.records()), recordsFor(picture, std::move(records)));
}

std::vector<std::string> Baselines::unused(const std::vector<std::string>& names,
                                           const std::vector<std::string>& matched) {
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
    std::erase_if(found, [&](const std::string& file) { return isInput(file); });
    std::ranges::sort(found);
    return found;
}

bool Baselines::isInput(const std::string& file) {
    if (!exists(file)) return false;
    if (listInputs_)
        for (const std::string& input : std::exchange(listInputs_, nullptr)()) inputs_.insert(withoutLinks(input));
    return inputs_.contains(withoutLinks(file));
}

} // namespace lacquer::regress
