#include "library/file_library.hpp"

#include "base/archive.hpp"
#include "base/errors.hpp"
#include "format/reader.hpp"
#include "glsl/translate.hpp"
#include "import/importers.hpp"
#include "library/bare_shader.hpp"
#include "library/gatherer.hpp"
#include "plan/check/checker.hpp"

#include <lacquer/renderer.hpp>

#include <deque>
#include <utility>

namespace lacquer::library {
namespace {

using model::Definition;

bool isShader(const std::string& path) { return lowerCase(pathToUtf8(pathFromUtf8(path).extension())) == ".frag"; }

Error missing(const char* what, const Text& name, const std::string& hint) {
    return {causeAt(name.where), "cannot find the " + std::string(what) + " " + quote(name.text) + hint, name.where};
}

// A file of a similar name, or of the same but for its case, which Windows would have found.
std::string nearFile(const Text& name) {
    const std::filesystem::path path = pathFromUtf8(pathBeside(name));
    std::vector<std::string> siblings;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", error);
         !error && entry != std::filesystem::directory_iterator() && siblings.size() < 512; entry.increment(error))
        siblings.push_back(pathToUtf8(entry->path().filename()));
    std::ranges::sort(siblings);
    return suggestion(pathToUtf8(path.filename()), siblings);
}

std::vector<std::string> generatedPaths(const std::vector<format::Lookup>& lookups) {
    std::vector<std::string> paths;
    for (const format::Lookup& lookup : lookups)
        if (lookup.hash && format::isGenerated(lookup.path)) paths.push_back(lookup.path);
    return paths;
}

} // namespace

format::SourceFile require(format::Sources& sources, const char* what, const Text& name, std::size_t limit) {
    std::optional<format::SourceFile> file = sources.find(name, limit);
    if (!file) throw missing(what, name, nearFile(name));
    return std::move(*file);
}

FileLibrary::FileLibrary(const RendererDesc& desc) : sources_(desc.files), cache_(desc.cacheFolder) {}

std::string_view FileLibrary::buildName() const { return buildId(); }

std::optional<std::string> FileLibrary::loadSaved(const std::string& key) const {
    const auto found = handedOver_.find(key);
    return found != handedOver_.end() ? found->second : cache_.load(std::string(buildId()) + key);
}

void FileLibrary::keepSaved(const std::string& key, const std::string& bytes) {
    if (toHandOver_) (*toHandOver_)[key] = bytes;
    cache_.save(std::string(buildId()) + key, bytes);
}

// The other library's work comes back as the disk cache's does, so it counts only if its files are still the same.
model::Library::Preload FileLibrary::preload(const std::vector<UseDesc>& uses, shader::Dialect dialect) {
    const auto other = std::make_shared<FileLibrary>(RendererDesc{});
    other->sources_ = sources_.fork();
    other->cache_ = cache_;
    other->defined_ = defined_;
    other->toHandOver_.emplace();
    return [this, other, uses, dialect]() -> std::function<void()> {
        try {
            Gatherer(*other, {dialect}).chain(uses);
        } catch (const Error&) {
            return {};
        }
        return [this, other] { adopt(*other); };
    };
}

void FileLibrary::adopt(FileLibrary& other) {
    handedOver_ = std::move(*other.toHandOver_);
    ofShaders_.merge(other.ofShaders_);
    std::erase_if(other.pictures_, [this](const auto& entry) { return !sources_.stillHold(entry.second.lookups); });
    pictures_.merge(other.pictures_);
}

template <class Product>
std::optional<FileLibrary::Made<Product>> FileLibrary::fromCache(const std::string& identity) {
    const std::optional<std::string> saved = identity.empty() ? std::nullopt : loadSaved(identity);
    if (!saved) return std::nullopt;
    auto made = lacquer::load<Made<Product>>(*saved);
    for (format::SourceFile& file : std::exchange(made.generated, {}))
        sources_.generate(file.path.substr(file.path.rfind('/') + 1), std::move(file.bytes));
    return sources_.stillHold(made.lookups) ? std::optional(std::move(made)) : std::nullopt;
}

template <class Product>
void FileLibrary::addToCache(const std::string& identity, const Made<Product>& made) {
    if (!made.product || identity.empty() || !(cache_.enabled() || toHandOver_)) return;
    if constexpr (std::is_same_v<Product, Definition>) {
        // A definition that comes from the cache is not imported again, so it has to bring its generated files.
        Made<Product> entry = made;
        for (const std::string& path : generatedPaths(made.lookups))
            entry.generated.push_back(require(sources_, "generated file", path, limits::pictureFileBytes));
        keepSaved(identity, save(entry));
    } else {
        keepSaved(identity, save(made));
    }
}

void FileLibrary::define(const std::string& name, const CompositorDesc& desc) {
    refresh();
    throwErrors(build([&](Diagnostics&) { return desc; }).diagnostics);
    if (!defined_.insert_or_assign(name, desc).second) ++generation_;
    definitions_.clear();
}

std::set<std::string> FileLibrary::dropGeneratedFiles() {
    std::erase_if(generated_, [](const GeneratedFiles& each) { return each.user.expired(); });
    std::set<std::string> needed;
    for (const GeneratedFiles& each : generated_) needed.insert(each.paths.begin(), each.paths.end());
    return sources_.dropGenerated(needed);
}

std::uint64_t FileLibrary::refresh() {
    std::set<std::string> changed = sources_.takeChanged();
    if (changed.empty()) return generation_;
    const auto isStale = [&](const auto& entry) {
        return std::ranges::any_of(entry.second.lookups,
                                   [&](const auto& lookup) { return changed.contains(lookup.path); });
    };
    definitions_.clear();
    changed.merge(dropGeneratedFiles());
    ofShaders_.clear();
    shaderTexts_.clear();
    std::erase_if(variants_, [](const auto& entry) { return entry.second.owner.expired(); });
    std::erase_if(replacedPictures_, [](const auto& entry) { return entry.second.expired(); });
    for (const auto& entry : pictures_)
        if (isStale(entry)) replacedPictures_[entry.first] = entry.second.product;
    std::erase_if(pictures_, isStale);
    std::erase_if(modules_, isStale);
    return ++generation_;
}

format::SourceFile FileLibrary::find(const Text& name) {
    if (!isBare(name)) return require(sources_, "compositor", name, limits::textFileBytes);
    const Text path{std::string(builtinPrefix) + "compositors/" + name.text + ".json"};
    if (std::optional<format::SourceFile> file = sources_.find(path, limits::textFileBytes)) return std::move(*file);
    std::vector<std::string> known = builtinNames();
    for (const auto& entry : defined_) known.push_back(entry.first);
    const bool isFile = sources_.find({name.text + ".json", name.where}, limits::textFileBytes).has_value();
    throw missing("built-in compositor", name,
                  isFile ? "; did you mean " + quote(name.text + ".json") + "?" : suggestion(name.text, known));
}

FileLibrary::Made<Definition> FileLibrary::build(const std::function<CompositorDesc(Diagnostics&)>& describe,
                                                 Advice advice, std::string joinableSource) {
    Made<Definition> made;
    std::set<std::string> outer = std::exchange(shaderTexts_, {});
    try {
        const std::shared_ptr<Definition> definition =
            check::define(describe(made.diagnostics), *this, made.diagnostics);
        plan::checkFile(definition, *this, made.diagnostics);
        if (!hasErrors(made.diagnostics)) {
            const std::string text = join({shaderTexts_.begin(), shaderTexts_.end()}, "");
            Diagnostics withheld;
            check::lint(*definition, text, advice == Advice::Given ? made.diagnostics : withheld);
            definition->joinableSource = std::move(joinableSource);
            definition->hash = fingerprint(*definition, text);
            made.product = definition;
        }
    } catch (const Error& error) {
        append(made.diagnostics, error.diagnostics());
    }
    shaderTexts_ = std::move(outer);
    tidy(made.diagnostics);
    return made;
}

FileLibrary::Made<Definition> FileLibrary::buildImport(const importing::Importer& importer,
                                                       const ImportRequest& request,
                                                       std::span<const format::SourceFile> files) {
    const auto describe = [&](Diagnostics& found) {
        return format::readCompositor(importInPlace(importer, request, files, sources_, found), found);
    };
    const bool joins = importer.describeSeveral != nullptr && files.size() == 1;
    return build(describe, Advice::Withheld, joins ? files[0].bytes : "");
}

Diagnostics FileLibrary::checkImport(const importing::Importer& importer, const ImportRequest& request,
                                     std::span<const format::SourceFile> files) {
    return buildImport(importer, request, files).diagnostics;
}

FileLibrary::Made<Definition> FileLibrary::buildFile(const Text& name) {
    format::SourceFile file = find(name);
    if (const importing::Importer* importer = importing::importerOf(file.path, file.bytes))
        return buildImport(*importer, {.file = file.path}, {&file, 1});
    return build([&](Diagnostics& found) -> CompositorDesc {
        if (isShader(file.path)) {
            Diagnostics toldByTheStep;
            const auto compiled = module(file.path, shader::Stage::Fragment, "", toldByTheStep);
            return {.params = compiled ? paramsOfShader(*compiled, file, found) : std::vector<ParamDesc>(),
                    .steps = {{.shader = file.path, .where = {file.path, 1, 1}}},
                    .where = {file.path, 1, 1}};
        }
        const Json json = parseJson(std::move(file.bytes), file.path, found);
        if (format::isLayout(json))
            throw Error(Error::Cause::InvalidFile, "this is a layout, and cannot stand in a chain", json.where);
        return format::readCompositor(json, found);
    });
}

void FileLibrary::keep(const std::string& key, const std::string& identity,
                       const std::function<Made<Definition>()>& make) {
    std::optional<Made<Definition>> made = fromCache<Definition>(identity);
    if (!made) {
        std::vector<format::Lookup> lookups = sources_.record([&] { made = make(); });
        made->lookups = std::move(lookups);
        addToCache(identity, *made);
    }
    if (std::vector<std::string> paths = generatedPaths(made->lookups); !paths.empty())
        generated_.push_back({made->product, std::move(paths)});
    definitions_[key] = std::move(*made);
}

std::shared_ptr<const Definition> FileLibrary::load(const Text& name, Diagnostics& diagnostics) {
    const auto defined = defined_.find(name.text);
    const std::string key = defined != defined_.end() || isBare(name) ? name.text : pathBeside(name);
    if (std::ranges::count(loading_, key) > 0 || std::ssize(loading_) > limits::useDepth) {
        diagnostics.push_back(
            {name.where, std::ssize(loading_) > limits::useDepth
                             ? "'use' is nested deeper than " + std::to_string(limits::useDepth)
                             : "a compositor cannot use itself: " + join(loading_, " uses ") + " uses " + key});
        return nullptr;
    }
    if (!definitions_.contains(key)) {
        const auto make = [&] {
            return defined == defined_.end() ? buildFile(name) : build([&](Diagnostics&) { return defined->second; });
        };
        loading_.push_back(key);
        try {
            // What the host has defined is in no file, and any compositor may use it.
            keep(key, defined_.empty() ? identity("compositor", key, name.text) : "", make);
        } catch (const Error& error) {
            append(diagnostics, error.diagnostics());
        }
        loading_.pop_back();
    }
    const auto found = definitions_.find(key);
    if (found == definitions_.end()) return nullptr;
    sources_.note(found->second.lookups);
    append(diagnostics, found->second.diagnostics);
    return found->second.product;
}

std::shared_ptr<const Definition> FileLibrary::compositor(const Text& name) {
    Diagnostics diagnostics;
    if (std::shared_ptr<const Definition> definition = load(name, diagnostics)) return definition;
    if (!defined_.contains(name.text)) (void)find(name); // Throws with the right cause, if the file is missing.
    throwErrors(std::move(diagnostics));
    return nullptr;
}

// It reads no file: a member that has been saved with a fault since goes on as it was, as it would alone.
std::shared_ptr<const Definition> FileLibrary::joined(std::span<const Definition* const> members) {
    std::vector<std::uint64_t> hashes;
    for (const Definition* member : members) hashes.push_back(member->hash);
    const std::string key = identity("joined", hashes);
    if (!definitions_.contains(key))
        keep(key, key, [&] {
            std::vector<format::SourceFile> files;
            for (const Definition* member : members) files.push_back({member->desc.where.file, member->joinableSource});
            return buildImport(*importing::importerOf(files[0].path, files[0].bytes), {.file = files[0].path}, files);
        });
    const Made<Definition>& made = definitions_.at(key);
    if (!made.product) throwErrors(made.diagnostics);
    return made.product;
}

std::optional<LayoutDesc> FileLibrary::layout(const Text& name, Diagnostics& diagnostics) {
    if (defined_.contains(name.text)) return std::nullopt;
    format::SourceFile file = find(name);
    if (isShader(file.path) || isImportable(file.path, file.bytes)) return std::nullopt;
    Diagnostics found;
    const Json json = parseJson(std::move(file.bytes), file.path, found);
    if (!format::isLayout(json)) return std::nullopt;
    append(diagnostics, found);
    return format::readLayout(json, diagnostics);
}

std::optional<FileLibrary::PendingModule> FileLibrary::startModule(const check::ShaderFile& file,
                                                                   const std::string& macros, std::launch where) {
    const ModuleKey key(pathBeside(file.path), file.stage, macros);
    if (modules_.contains(key)) return std::nullopt;
    PendingModule pending{key, identity("shader", std::get<0>(key), file.path.text, file.stage, macros)};
    if (std::optional<Made<shader::Module>> saved = fromCache<shader::Module>(pending.identity)) {
        modules_.emplace(key, std::move(*saved));
        return std::nullopt;
    }
    pending.lookups = sources_.record([&] {
        const format::SourceFile source = require(sources_, "shader", file.path, limits::textFileBytes);
        ++parsed_;
        pending.compiled = std::async(where, shader::startCompiling(source, file.stage, macros, sources_));
    });
    return pending;
}

void FileLibrary::finishModule(PendingModule pending) {
    const shader::Compiled compiled = pending.compiled.get();
    const bool hasMacros = !std::get<2>(pending.key).empty();
    const Made<shader::Module> made{compiled.module, compiled.diagnostics, hasMacros ? compiled.text : "",
                                    std::move(pending.lookups)};
    addToCache(pending.identity, made);
    modules_.emplace(pending.key, made);
}

// Files are read on this thread alone, since the host's file system need not be safe on others.
void FileLibrary::loadAhead(std::span<const check::ShaderFile> files, const std::string& macros) {
    if (files.size() < 2) return;
    std::set<std::pair<std::string, shader::Stage>> seen;
    std::deque<PendingModule> pending;
    for (const check::ShaderFile& file : files) {
        if (!seen.emplace(pathBeside(file.path), file.stage).second) continue;
        try {
            if (auto started = startModule(file, macros, std::launch::async | std::launch::deferred))
                pending.push_back(std::move(*started));
        } catch (const Error&) {
            break; // `module` will say why.
        }
        if (pending.size() <= std::thread::hardware_concurrency()) continue;
        finishModule(std::move(pending.front()));
        pending.pop_front();
    }
    for (PendingModule& each : pending) finishModule(std::move(each));
}

std::shared_ptr<const shader::Module> FileLibrary::module(const Text& path, shader::Stage stage,
                                                          const std::string& macros, Diagnostics& diagnostics) {
    try {
        if (auto started = startModule({path, stage}, macros, std::launch::deferred)) finishModule(std::move(*started));
    } catch (const Error& error) {
        for (const Diagnostic& each : error.diagnostics()) addError(diagnostics, each);
        return nullptr;
    }
    const Made<shader::Module>& made = modules_[{pathBeside(path), stage, macros}];
    if (!macros.empty()) shaderTexts_.insert(made.text);
    sources_.note(made.lookups);
    append(diagnostics, made.diagnostics);
    return made.product;
}

const model::Binding* FileLibrary::bind(const std::shared_ptr<const Definition>& definition, const model::Step& step,
                                        const std::string& macros, Diagnostics& diagnostics) {
    if (!step.hasShader() || macros == definition->defaultMacros) return step.binding.get();
    Variants& variants = variants_[&step];
    if (variants.owner.lock() != definition) variants = {definition}; // Another step may have had the address.
    std::shared_ptr<const model::Binding>& binding = variants.byMacros[macros];
    if (!binding) binding = check::bindStep(*definition, step, macros, *this, diagnostics);
    return binding.get();
}

template <class Product, class Make>
std::shared_ptr<const Product> FileLibrary::remembered(const std::string& key, const Make& make) {
    if (!ofShaders_.contains(key)) {
        const std::optional<std::string> saved = loadSaved(key);
        const auto made = std::make_shared<const Product>(saved ? lacquer::load<Product>(*saved) : make());
        if (!saved && cache_.enabled()) keepSaved(key, save(*made));
        ofShaders_[key] = made;
    }
    return std::static_pointer_cast<const Product>(ofShaders_[key]);
}

std::shared_ptr<const shader::Translation> FileLibrary::translation(const shader::Module& module,
                                                                    shader::Dialect dialect) {
    return remembered<shader::Translation>(model::packed::translation(module, dialect),
                                           [&] { return shader::translate(module, dialect); });
}

std::shared_ptr<const model::Support> FileLibrary::support(const shader::Module& module, shader::Dialect dialect) {
    return remembered<model::Support>(model::packed::support(module, dialect), [&] {
        ++parsed_;
        return shader::findSupport(module, dialect, translator());
    });
}

} // namespace lacquer::library

namespace lacquer::model {

std::unique_ptr<Library> makeLibrary(const RendererDesc& desc) { return std::make_unique<library::FileLibrary>(desc); }

} // namespace lacquer::model
