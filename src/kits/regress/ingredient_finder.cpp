#include "regress/ingredient_finder.hpp"

#include <lacquer/detail/escape.hpp>
#include <lacquer/import.hpp>

#include <algorithm>

namespace lacquer::regress {
namespace {

using Kind = Change::Kind;

std::filesystem::path authorsPath(const std::string& text) { return pathFromUtf8(replaceAll(text, "\\", "/")); }

Kind kindOfFile(const std::string& path) {
    const std::string extension = lowerCase(pathToUtf8(authorsPath(path).extension()));
    if (extension == ".json") return Kind::Json;
    if (extension == ".gltf" || extension == ".glb" || extension == ".bin") return Kind::Scene;
    if (extension == ".glsl" || extension == ".h" || extension == ".inc") return Kind::Include;
    const bool isShader = extension == ".frag" || extension == ".vert" || extension == ".vs" ||
                          std::ranges::count(importableExtensions(), extension) > 0;
    return isShader ? Kind::Shader : Kind::Picture;
}

/// Line ends make no difference to a text file's hash, since a checkout may convert them.
std::string hashOfFile(std::string bytes) {
    if (bytes.find('\0') == std::string::npos) bytes = normalizeText(std::move(bytes), {});
    return hex(hashBytes(bytes.data(), bytes.size()), 16);
}

/// The name in each `#include` line, whichever `#if` it stands under.
std::vector<std::string> includedNames(std::string_view glsl) {
    std::vector<std::string> names;
    for (const std::string& line : split(glsl, "\r\n")) {
        const std::vector<std::string> parts = split(line, "\"<>");
        if (parts.size() > 1 && join(split(parts[0], " \t"), "").ends_with("#include") &&
            parts[0].find("//") == std::string::npos)
            names.push_back(parts[1]);
    }
    return names;
}

std::string paramText(const ParamDesc& param, const Value& value) {
    const auto choice = static_cast<std::size_t>(value.number());
    const bool named = param.type == ParamType::Enum && param.length == 1 && choice < param.values.size();
    return named ? param.values[choice] : value.toString();
}

} // namespace

void IngredientFinder::addView(Renderer& renderer, RenderView& view, const std::string& label) {
    const std::string inView = label.empty() ? "" : " in view " + quote(label);
    std::vector<std::string> running;
    for (std::size_t position = 0; position < view.chain().size(); ++position) {
        const Use& use = view.chain().at(position);
        if (!use.enabled()) continue;
        running.push_back(use.name());
        addUse(renderer, use, inView);
    }
    addSetting("chain" + inView, "[" + join(running) + "]");
}

void IngredientFinder::addFile(const std::string& path) {
    const std::string normal = pathToUtf8(pathFromUtf8(path).lexically_normal());
    if (knownFile(normal) == nullptr) add(kindOfFile(normal), read(normal), {});
}

void IngredientFinder::addSetting(const std::string& name, const std::string& value) {
    found_.push_back({Kind::Setting, name, value, {Reach{}}});
}

void IngredientFinder::addUse(Renderer& renderer, const Use& use, const std::string& inView) {
    const Reach reach{.use = use.name()};
    const CompositorDesc& compositor = use.compositor();
    const auto addParam = [&](const Text& name, const std::string& value) {
        found_.push_back({Kind::Param, use.name() + "." + name.text + inView, value, {reach}});
    };
    for (const ParamDesc& param : compositor.params) {
        const Animation* animation = use.animation(param.name.text);
        addParam(param.name, animation != nullptr ? animation->text : paramText(param, use.get(param.name.text)));
    }
    for (const ImageDesc& image : compositor.images)
        addParam(image.name, quote(pathToUtf8(authorsPath(use.get(image.name.text).text()).filename())));

    std::set<std::string> replacedImages;
    for (const NamedValue& given : use.describe().params) {
        if (indexOf(compositor.images, given.name.text) < 0) continue;
        replacedImages.insert(given.name.text);
        // With no file, it is the name of a texture.
        if (const File file = find({given.value.text(), given.name.where}); file.bytes) add(Kind::Picture, file, reach);
    }
    visited_.clear();
    addCompositor(renderer, compositor, use.name(), replacedImages);
}

void IngredientFinder::addCompositor(Renderer& renderer, const CompositorDesc& compositor, const std::string& use,
                                     const std::set<std::string>& replacedImages) {
    if (!visited_.insert(&compositor).second) return;
    if (const std::string& path = compositor.where.file; !path.empty()) {
        // An imported compositor's shaders are generated, so it is made from what the importer reads.
        const std::vector<std::string> sources = importedSources(path, files_);
        for (const std::string& source : sources) add(kindOfFile(source), read(source), {.use = use});
        if (!sources.empty()) return;
        add(kindOfFile(path) == Kind::Shader ? Kind::Shader : Kind::Json, read(path), {.use = use});
    }
    for (const ImageDesc& image : compositor.images)
        if (!image.file.empty() && !replacedImages.contains(image.name.text))
            add(Kind::Picture, find(image.file), {.use = use});
    addSteps(renderer, compositor.steps, use);
    for (const TechniqueDesc& technique : compositor.techniques) addSteps(renderer, technique.steps, use);
}

void IngredientFinder::addSteps(Renderer& renderer, const std::vector<StepDesc>& steps, const std::string& use) {
    for (const StepDesc& step : steps) {
        std::set<std::string> seen;
        for (const Text* shader : {&step.shader, &step.vertex, &step.compute})
            if (!shader->empty()) addGlsl(Kind::Shader, *shader, {use, step.where}, seen);
        if (!step.use.empty()) addCompositor(renderer, *renderer.loadCompositor(step.use), use);
        addSteps(renderer, step.steps, use);
    }
}

void IngredientFinder::addGlsl(Kind kind, const Text& name, const Reach& reach, std::set<std::string>& seen) {
    const File file = find(name);
    if (seen.size() > limits::includes || !seen.insert(file.path).second) return;
    add(kind, file, reach);
    for (const std::string& included : includedNames(file.bytes.value_or("")))
        addGlsl(Kind::Include, {included, {file.path}}, reach, seen);
}

void IngredientFinder::add(Kind kind, const File& file, const Reach& reach) {
    if (Ingredient* known = knownFile(file.path))
        known->reaches.push_back(reach);
    else
        found_.push_back({kind, file.path, file.bytes ? hashOfFile(*file.bytes) : "", {reach}});
}

Ingredient* IngredientFinder::knownFile(const std::string& path) {
    const auto known =
        std::ranges::find_if(found_, [&](const Ingredient& each) { return each.isFile() && each.name == path; });
    return known == found_.end() ? nullptr : &*known;
}

IngredientFinder::File IngredientFinder::read(const std::string& path) const {
    if (!path.starts_with(builtinPrefix)) return {path, files_.read(path, limits::pictureFileBytes)};
    const std::optional<std::string_view> bytes = builtinFile(path.substr(builtinPrefix.size()));
    return {path, bytes ? std::optional<std::string>(*bytes) : std::nullopt};
}

IngredientFinder::File IngredientFinder::find(const Text& name) const {
    if (name.text.starts_with(builtinPrefix)) return read(name.text);
    const auto within = [&](const std::filesystem::path& folder) {
        return pathToUtf8((folder / authorsPath(name.text)).lexically_normal());
    };
    File beside = read(within(authorsPath(name.where.file).parent_path()));
    if (beside.bytes) return beside;
    for (const char* folder : {"shaders", "compositors", "assets"})
        if (builtinFile(within(folder))) return read(std::string(builtinPrefix) + within(folder));
    return beside;
}

} // namespace lacquer::regress
