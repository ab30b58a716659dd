#include "format/sources.hpp"

#include <algorithm>
#include <utility>

namespace lacquer::format {
namespace {

std::optional<std::size_t> hashOf(const std::optional<SourceFile>& file) {
    return file ? std::optional(std::hash<std::string>{}(file->bytes)) : std::nullopt;
}

} // namespace

bool isGenerated(std::string_view path) { return path.starts_with(generatedPrefix); }

Sources::Sources(std::shared_ptr<FileSystem> files)
    : files_(files ? std::move(files) : std::make_shared<DiskFileSystem>()) {}

void Sources::add(const std::string& path, std::string bytes) {
    const std::string key = normalPath(portablePath(path));
    if (stamps_.contains(key) || memory_.contains(key)) replaced_.insert(key);
    stamps_.erase(key);
    memory_[key] = std::move(bytes);
}

std::string Sources::generate(const std::string& name, std::string bytes) {
    const std::size_t hash = std::hash<std::string>{}(bytes);
    std::string path = std::string(generatedPrefix) + std::to_string(hash) + "/" + name;
    generated_[path] = std::move(bytes);
    note(std::array{Lookup{path, hash}});
    return path;
}

std::set<std::string> Sources::dropGenerated(const std::set<std::string>& needed) {
    std::set<std::string> dropped;
    for (const auto& file : generated_)
        if (!needed.contains(file.first)) dropped.insert(file.first);
    for (const std::string& path : dropped) generated_.erase(path);
    return dropped;
}

std::set<std::string> Sources::list(const std::string& folder, FolderDepth depth) const {
    std::set<std::string> paths;
    for (const auto& file : memory_) {
        const std::string within =
            normalPath(portablePath(file.first).lexically_relative(portablePath(folder).lexically_normal()));
        if (!within.empty() && !within.starts_with("../") &&
            (depth == FolderDepth::Any || within.find('/') == std::string::npos))
            paths.insert(file.first);
    }
    try {
        for (std::string& path : files_->list(folder, depth)) paths.insert(std::move(path));
    } catch (const Error&) {
        if (paths.empty()) throw; // Or else it is a folder that exists in memory alone.
    }
    return paths;
}

std::optional<SourceFile> Sources::find(const Text& name, std::size_t limit) {
    if (name.text.find('\0') != std::string::npos) return std::nullopt;
    if (std::optional<SourceFile> file = read(pathBeside(name), limit)) return file;
    const std::optional<std::string> path = builtin(name);
    return path ? read(*path, limit) : std::nullopt;
}

std::optional<std::string> Sources::builtin(const Text& name) {
    if (name.text.starts_with(builtinPrefix)) return name.text;
    for (const char* folder : {"shaders", "compositors", "assets"})
        if (const std::string path = normalPath(folder / portablePath(name.text)); builtinFile(path))
            return std::string(builtinPrefix) + path;
    return std::nullopt;
}

std::vector<Lookup> Sources::record(const std::function<void()>& work) {
    recordings_.emplace_back();
    const auto finish = [this] {
        std::vector lookups(recordings_.back().begin(), recordings_.back().end());
        recordings_.pop_back();
        note(lookups);
        return lookups;
    };
    try {
        work();
    } catch (...) {
        finish();
        throw;
    }
    return finish();
}

void Sources::note(std::span<const Lookup> lookups) {
    if (!recordings_.empty()) recordings_.back().insert(lookups.begin(), lookups.end());
}

bool Sources::stillHold(std::span<const Lookup> lookups) {
    try {
        return std::ranges::all_of(lookups, [this](const Lookup& lookup) {
            return hashOf(read(lookup.path, limits::pictureFileBytes)) == lookup.hash;
        });
    } catch (const Error&) {
        return false; // Reading it for its own sake will say why.
    }
}

std::optional<SourceFile> Sources::read(const std::string& path, std::size_t limit) {
    std::optional<SourceFile> file;
    try {
        file = readUnnoted(path, limit);
    } catch (const Error&) {
        note(std::array{Lookup{path}});
        throw;
    }
    if (!recordings_.empty()) note(std::array{Lookup{path, hashOf(file)}});
    return file;
}

std::optional<SourceFile> Sources::readUnnoted(const std::string& path, std::size_t limit) {
    if (path.starts_with(builtinPrefix)) {
        const std::optional<std::string_view> bytes = builtinFile(std::string_view(path).substr(builtinPrefix.size()));
        return bytes ? std::optional(SourceFile{path, std::string(*bytes)}) : std::nullopt;
    }
    if (isGenerated(path)) {
        const auto made = generated_.find(path);
        return made != generated_.end() ? std::optional(SourceFile{path, made->second}) : std::nullopt;
    }
    // The first stamp stands until the change is taken, or a file read twice could hide a change from the first reader.
    const auto held = memory_.find(path);
    if (held == memory_.end()) stamps_.try_emplace(path, files_->stamp(path));
    std::optional<std::string> bytes = held != memory_.end() ? held->second : files_->read(path, limit);
    if (!bytes) return std::nullopt;
    if (bytes->size() > limit)
        throw Error(Error::Cause::InvalidFile, "the file is past the limit of " + std::to_string(limit) + " bytes",
                    {path});
    return SourceFile{path, std::move(*bytes)};
}

std::set<std::string> Sources::takeChanged() {
    std::set<std::string> changed = std::exchange(replaced_, {});
    for (auto& [path, stamp] : stamps_)
        if (const std::uint64_t now = files_->stamp(path); std::exchange(stamp, now) != now) changed.insert(path);
    return changed;
}

} // namespace lacquer::format
