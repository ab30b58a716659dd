#include "plan/library.hpp"

#include "base/errors.hpp"
#include "format/params.hpp"
#include "format/reader.hpp"
#include "plan/flatten.hpp"
#include "shader/program.hpp"

#include <lacquer/renderer.hpp>

#include <utility>

namespace lacquer::plan {
namespace {

bool isShader(const std::string& path) { return lowerCase(pathToUtf8(pathFromUtf8(path).extension())) == ".frag"; }

bool isBare(const Text& name) { return name.text.find_first_of("./\\") == std::string::npos; }

Error missing(const char* what, const Text& name, const std::string& hint) {
    return {causeAt(name.where), "cannot find the " + std::string(what) + " " + quote(name.text) + hint, name.where};
}

// A file of a similar name, or of the same but for its case, which Windows would have found.
std::string nearFile(const Text& name) {
    const std::filesystem::path path = pathFromUtf8(format::Sources::beside(name));
    std::vector<std::string> siblings;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", error);
         !error && entry != std::filesystem::directory_iterator() && siblings.size() < 512; entry.increment(error))
        siblings.push_back(pathToUtf8(entry->path().filename()));
    std::ranges::sort(siblings);
    return suggestion(pathToUtf8(path.filename()), siblings);
}

} // namespace

void tidy(Diagnostics& diagnostics) {
    std::map<std::string, std::size_t> files;
    std::set<std::string> seen;
    std::erase_if(diagnostics, [&](const Diagnostic& each) { return !seen.insert(each.text()).second; });
    for (const Diagnostic& each : diagnostics) files.emplace(each.where.file, files.size());
    std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& each) {
        return std::tuple(files[each.where.file], each.where.line, each.where.column);
    });
}

void throwErrors(Diagnostics diagnostics, Error::Cause cause) {
    std::erase_if(diagnostics, [](const Diagnostic& each) { return each.severity != Severity::Error; });
    tidy(diagnostics);
    if (!diagnostics.empty()) throw Error(std::move(diagnostics), cause);
}

void Library::define(const std::string& name, const CompositorDesc& desc) {
    refresh();
    throwErrors(build([&](Diagnostics&) { return desc; }).diagnostics);
    if (!defined_.insert_or_assign(name, desc).second) ++generation_;
    definitions_.clear();
}

std::uint64_t Library::refresh() {
    const std::set<std::string> changed = sources_.takeChanged();
    if (changed.empty()) return generation_;
    definitions_.clear();
    analyses_.clear();
    unsupported_.clear();
    shaderTexts_.clear();
    std::erase_if(replacedPictures_, [](const auto& entry) { return entry.second.expired(); });
    for (const auto& [key, picture] : pictures_)
        if (changed.contains(std::get<0>(key))) replacedPictures_[key] = picture;
    std::erase_if(pictures_, [&](const auto& entry) { return changed.contains(std::get<0>(entry.first)); });
    std::erase_if(modules_, [&](const auto& entry) {
        return changed.contains(std::get<0>(entry.first)) ||
               std::ranges::any_of(entry.second.paths, [&](const std::string& path) { return changed.contains(path); });
    });
    return ++generation_;
}

format::SourceFile Library::find(const Text& name) {
    const Text path = isBare(name) ? Text{std::string(builtinPrefix) + "compositors/" + name.text + ".json"} : name;
    if (std::optional<format::SourceFile> file = sources_.find(path, limits::textFileBytes)) return std::move(*file);
    if (!isBare(name)) throw missing("compositor", name, nearFile(name));
    std::vector<std::string> known = builtinNames();
    for (const auto& entry : defined_) known.push_back(entry.first);
    const bool isFile = sources_.find({name.text + ".json", name.where}, limits::textFileBytes).has_value();
    throw missing("built-in compositor", name,
                  isFile ? "; did you mean " + quote(name.text + ".json") + "?" : suggestion(name.text, known));
}

Library::Loaded Library::build(const std::function<CompositorDesc(Diagnostics&)>& describe) {
    Loaded loaded;
    std::set<const std::string*> outer = std::exchange(shaderTexts_, {});
    try {
        const std::shared_ptr<Definition> definition =
            plan::define(describe(loaded.diagnostics), *this, loaded.diagnostics);
        checkFlattening(definition, *this, loaded.diagnostics);
        if (!hasErrors(loaded.diagnostics)) {
            std::string text;
            for (const std::string* each : shaderTexts_) text += *each;
            lint(*definition, text, loaded.diagnostics);
            loaded.definition = definition;
        }
    } catch (const Error& error) {
        append(loaded.diagnostics, error.diagnostics());
    }
    shaderTexts_ = std::move(outer);
    tidy(loaded.diagnostics);
    return loaded;
}

std::shared_ptr<const Definition> Library::load(const Text& name, Diagnostics& diagnostics) {
    const auto defined = defined_.find(name.text);
    const std::string key = defined != defined_.end() || isBare(name) ? name.text : format::Sources::beside(name);
    if (std::ranges::count(loading_, key) > 0 || std::ssize(loading_) > limits::useDepth) {
        diagnostics.push_back(
            {name.where, std::ssize(loading_) > limits::useDepth
                             ? "'use' is nested deeper than " + std::to_string(limits::useDepth)
                             : "a compositor cannot use itself: " + join(loading_, " uses ") + " uses " + key});
        return nullptr;
    }
    if (!definitions_.contains(key)) {
        format::SourceFile file;
        try {
            if (defined == defined_.end()) file = find(name);
        } catch (const Error& error) {
            append(diagnostics, error.diagnostics());
            return nullptr;
        }
        loading_.push_back(key);
        Loaded loaded = build([&](Diagnostics& found) -> CompositorDesc {
            if (defined != defined_.end()) return defined->second;
            if (isShader(file.path))
                return {.steps = {{.shader = file.path, .where = {file.path, 1, 1}}}, .where = {file.path, 1, 1}};
            const Json json = parseJson(std::move(file.bytes), file.path, found);
            if (format::isLayout(json))
                throw Error(Error::Cause::InvalidFile, "this is a layout, and cannot stand in a chain", json.where);
            return format::readCompositor(json, found);
        });
        loading_.pop_back();
        definitions_[key] = std::move(loaded);
    }
    append(diagnostics, definitions_[key].diagnostics);
    return definitions_[key].definition;
}

std::shared_ptr<const Definition> Library::compositor(const Text& name) {
    Diagnostics diagnostics;
    if (std::shared_ptr<const Definition> definition = load(name, diagnostics)) return definition;
    if (!defined_.contains(name.text)) (void)find(name); // Throws with the right cause, if the file is missing.
    throwErrors(std::move(diagnostics));
    return nullptr;
}

std::optional<LayoutDesc> Library::layout(const Text& name, Diagnostics& diagnostics) {
    if (defined_.contains(name.text)) return std::nullopt;
    format::SourceFile file = find(name);
    if (isShader(file.path)) return std::nullopt;
    Diagnostics found;
    const Json json = parseJson(std::move(file.bytes), file.path, found);
    if (!format::isLayout(json)) return std::nullopt;
    append(diagnostics, found);
    return format::readLayout(json, diagnostics);
}

std::shared_ptr<const shader::Module> Library::module(const Text& path, shader::Stage stage, const std::string& macros,
                                                      Diagnostics& diagnostics) {
    const std::tuple key(format::Sources::beside(path), stage, macros);
    if (!modules_.contains(key)) {
        try {
            const std::optional<format::SourceFile> file = sources_.find(path, limits::textFileBytes);
            if (!file) throw missing("shader", path, nearFile(path));
            modules_[key] = shader::compile(*file, stage, macros, sources_);
        } catch (const Error& error) {
            for (const Diagnostic& each : error.diagnostics()) addError(diagnostics, each);
            return nullptr;
        }
    }
    const shader::Compiled& compiled = modules_[key];
    if (!macros.empty()) shaderTexts_.insert(&compiled.text);
    append(diagnostics, compiled.diagnostics);
    return compiled.module;
}

Library::PictureKey Library::keyOf(const ImageDesc& image, const Text& file, Space space, TextureKind colorKind) {
    if (file.empty()) return {"\n" + image.color.toString(), space, image.mipmaps, colorKind};
    return {format::Sources::beside(file), space, image.mipmaps, TextureKind::Flat};
}

std::shared_ptr<const Picture> Library::pictureOrLast(const ImageDesc& image, const Text& file, Space space,
                                                      TextureKind colorKind) {
    try {
        return picture(image, file, space, colorKind);
    } catch (const Error&) {
        if (auto last = replacedPictures_[keyOf(image, file, space, colorKind)].lock()) return last;
        throw;
    }
}

std::shared_ptr<const Picture> Library::picture(const ImageDesc& image, const Text& file, Space space,
                                                TextureKind colorKind) {
    if (image.data) space = Space::Data;
    const PictureKey key = keyOf(image, file, space, colorKind);
    if (const auto found = pictures_.find(key); found != pictures_.end()) return found->second;

    Picture result;
    if (file.empty()) {
        std::array<double, 4> rgba{};
        if (format::assignParam({.type = ParamType::Color}, image.color, rgba))
            throw Error(Error::Cause::InvalidFile,
                        "the 'color' of image " + quote(image.name.text) + " must be 3 or 4 numbers, or #rrggbb",
                        image.name.where);
        result.image = Image::blank({1, 1}, Format::Rgba32F, Space::Srgb);
        result.image.set(0, 0, {rgba[0], rgba[1], rgba[2], rgba[3]});
        result.hash = hashBytes(rgba.data(), sizeof rgba);
    } else {
        const std::optional<format::SourceFile> source = sources_.find(file, limits::pictureFileBytes);
        if (!source) throw missing("picture", file, nearFile(file));
        result.image = decodeImage(source->bytes, source->path);
        result.hash = std::hash<std::string>{}(source->bytes);
    }
    result.format = result.image.format;
    if (image.mipmaps)
        result.levels = levelCount({std::max(result.image.size.width, result.image.depth), result.image.size.height});
    if (space != Space::Data && result.image.space != Space::Data && result.image.space != space &&
        result.image.kind == TextureKind::Flat) {
        result.format = result.format == Format::Rgba8 ? Format::Rgba16F : Format::Rgba32F;
        result.image = result.image.converted(Format::Rgba32F, space);
    }
    if (file.empty() && colorKind == TextureKind::Volume) result.image.kind = colorKind;
    // What no plan holds any more goes, so that trying one picture after another does not pile them up.
    if (pictures_.size() > 16)
        std::erase_if(pictures_, [](const auto& entry) { return entry.second.use_count() == 1; });
    return pictures_[key] = std::make_shared<const Picture>(std::move(result));
}

const shader::Analysis& Library::analysis(const Binding& binding, const shader::Assumptions& assumptions) {
    std::tuple key(binding.module->hash, binding.vertex ? binding.vertex->hash : 0, assumptions);
    const auto found = analyses_.find(key);
    if (found != analyses_.end()) return found->second;
    return analyses_[std::move(key)] = shader::analyse(*binding.module, binding.vertex.get(), assumptions);
}

const std::string& Library::whyUnsupported(const shader::Module& module, const Device& device) {
    const auto found = unsupported_.find(module.hash);
    return found != unsupported_.end()
               ? found->second
               : unsupported_[module.hash] = shader::whyUnsupported(module, device.dialect, device.extensions);
}

} // namespace lacquer::plan
