#include "model/packed_library.hpp"

#include "base/archive.hpp"
#include "base/errors.hpp"

#include <utility>

namespace lacquer::model {
namespace {

std::string describeCode(const shader::Module& module, shader::Dialect dialect) {
    return module.file + " in GLSL " + std::to_string(dialect.version) + (dialect.es ? " es" : "");
}

} // namespace

void PackedLibrary::addPack(std::string bytes, const std::string& path) {
    std::list<std::string> added;
    for (const auto& [key, data] : readPack(added.emplace_back(std::move(bytes)), path))
        if (auto loaded = std::exchange(entries_[key], {data}).loaded) hidden_.push_back(std::move(loaded));
    packs_.splice(packs_.end(), added);
}

template <class Type, class Key>
std::shared_ptr<const Type> PackedLibrary::find(const Key& key) {
    const auto found = entries_.empty() ? entries_.end() : entries_.find(key());
    if (found == entries_.end()) return nullptr;
    Entry& entry = found->second;
    if (!entry.loaded) entry.loaded = std::make_shared<const Type>(lacquer::load<Type>(entry.bytes));
    return std::static_pointer_cast<const Type>(entry.loaded);
}

Library& PackedLibrary::otherLibrary(const std::string& what, const Location& where) const {
    if (files_) return *files_;
    throw Error(causeAt(where), "this program can load only from packs, and none of its packs has " + what, where);
}

std::string PackedLibrary::describe(const Text& compositor) const {
    if (files_) return {};
    const std::string prefix = packed::compositor("");
    std::vector<std::string> known;
    for (const auto& entry : entries_)
        if (entry.first.starts_with(prefix)) known.emplace_back(entry.first.substr(prefix.size()));
    return quote(compositor.text) + suggestion(compositor.text, known);
}

void PackedLibrary::addFile(const std::string& path, std::string bytes) {
    otherLibrary(quote(path)).addFile(path, std::move(bytes));
}

void PackedLibrary::define(const std::string& name, const CompositorDesc& desc) {
    otherLibrary(quote(name)).define(name, desc);
}

Library::Preload PackedLibrary::preload(const std::vector<UseDesc>& uses, shader::Dialect dialect) {
    std::vector<UseDesc> unpacked = uses;
    std::erase_if(unpacked, [this](const UseDesc& use) { return entries_.contains(packed::compositor(use.use)); });
    return files_ && !unpacked.empty() ? files_->preload(unpacked, dialect) : nullptr;
}

std::shared_ptr<const Definition> PackedLibrary::load(const Text& name, Diagnostics& diagnostics) {
    if (auto found = find<Definition>([&] { return packed::compositor(name); })) return found;
    try {
        return otherLibrary(describe(name), name.where).load(name, diagnostics);
    } catch (const Error& error) {
        append(diagnostics, error.diagnostics());
        return nullptr;
    }
}

std::shared_ptr<const Definition> PackedLibrary::compositor(const Text& name) {
    if (auto found = find<Definition>([&] { return packed::compositor(name); })) return found;
    return otherLibrary(describe(name), name.where).compositor(name);
}

std::shared_ptr<const Definition> PackedLibrary::joined(std::span<const Definition* const> members) {
    if (auto found = find<Definition>([&] { return packed::joined(members); })) return found;
    return otherLibrary("these mpv shaders in this order; pack a layout that has them so", members[0]->desc.where)
        .joined(members);
}

std::optional<LayoutDesc> PackedLibrary::layout(const Text& name, Diagnostics& diagnostics) {
    if (const auto found = find<LayoutDesc>([&] { return packed::layout(name); })) return *found;
    if (entries_.contains(packed::compositor(name))) return std::nullopt;
    return otherLibrary(describe(name), name.where).layout(name, diagnostics);
}

const Binding* PackedLibrary::bind(const std::shared_ptr<const Definition>& definition, const Step& step,
                                   const std::string& macros, Diagnostics& diagnostics) {
    if (!step.hasShader() || macros == definition->defaultMacros) return step.binding.get();
    if (const auto found = find<Binding>([&] { return packed::binding(*definition, step, macros); }))
        return found.get();
    const std::string constants = join(split(replaceAll(std::string(trim(macros)), "#define ", ""), "\n"));
    return otherLibrary(step.title() + " with the constants " + constants + "; pack a layout that sets them so",
                        step.desc.where)
        .bind(definition, step, macros, diagnostics);
}

std::shared_ptr<const shader::Translation> PackedLibrary::translation(const shader::Module& module,
                                                                      shader::Dialect dialect) {
    if (auto found = find<shader::Translation>([&] { return packed::translation(module, dialect); })) return found;
    return otherLibrary(describeCode(module, dialect)).translation(module, dialect);
}

std::shared_ptr<const Support> PackedLibrary::support(const shader::Module& module, shader::Dialect dialect) {
    if (auto found = find<Support>([&] { return packed::support(module, dialect); })) return found;
    return otherLibrary(describeCode(module, dialect)).support(module, dialect);
}

std::shared_ptr<const Picture> PackedLibrary::picture(const PictureRequest& request) {
    if (auto found = find<Picture>([&] { return packed::picture(request); })) return found;
    return otherLibrary("the picture " + quote(request.file.text), request.file.where).picture(request);
}

std::shared_ptr<const Picture> PackedLibrary::pictureOrLast(const PictureRequest& request) {
    if (auto found = find<Picture>([&] { return packed::picture(request); })) return found;
    return otherLibrary("the picture " + quote(request.file.text), request.file.where).pictureOrLast(request);
}

} // namespace lacquer::model
