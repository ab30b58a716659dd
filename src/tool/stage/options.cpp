#include "stage/options.hpp"

#include "media/pictures.hpp"
#include "media/video.hpp"
#include "scene/scene.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/import.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <set>

namespace lacquer::stage {
namespace {

bool isBuiltinFile(const std::string& path) {
    return std::ranges::any_of(std::array{"", "compositors/", "shaders/", "assets/"},
                               [&](const char* folder) { return builtinFile(folder + path).has_value(); });
}

bool isImportedFile(const std::string& path) {
    if (path.find('.') == std::string::npos) return false; // A built-in, though a folder may have its name.
    const std::optional<std::string> bytes = DiskFileSystem().read(path, limits::textFileBytes);
    return bytes && isImportable(path, *bytes);
}

// Before the chain is loaded, since an image with no default would stop that.
void setImage(Renderer& renderer, LayoutDesc& layout, const Assignment& set, Diagnostics& warnings) {
    for (ViewDesc* view : viewsOf(layout))
        for (UseDesc& use : view->chain) {
            if (nameOf(use) != set.use) continue;
            const std::shared_ptr<const CompositorDesc> compositor = renderer.loadCompositor(use.use);
            const int image = indexOf(compositor->images, set.param);
            if (image < 0) continue;
            // An importer warns, at the image's own place, that its picture is missing.
            const Location& place = compositor->images[image].name.where;
            std::erase_if(warnings, [&](const Diagnostic& each) { return place.line > 0 && each.where == place; });
            if (indexOf(layout.targets, set.value) < 0 && !isBuiltinFile(set.value)) requireFile(set.value);
            std::erase_if(use.params, [&](const NamedValue& each) { return each.name.text == set.param; });
            use.params.push_back({set.param, set.value});
        }
}

void refuseMisplaced(const std::string& argument) {
    if (scene::isParticleEffect(argument))
        throw Error(Error::Cause::BadRequest,
                    "this is a particle effect, which is a scene; it cannot be given with another scene or a picture",
                    {argument});
    if (scene::isScene(argument) && media::extensionOf(argument) != ".json")
        throw Error(Error::Cause::BadRequest, "this is a scene, not a compositor; give it with --scene", {argument});
    if (media::isPictureName(argument))
        throw Error(Error::Cause::BadRequest, "this is a picture, not a compositor; give it with --input", {argument});
    if (media::isVideoName(argument))
        throw Error(Error::Cause::BadRequest, "this is a video, not a compositor; give it with --input", {argument});
}

LayoutDesc loadArguments(Renderer& renderer, const std::vector<std::string>& arguments, Diagnostics& warnings) {
    for (const std::string& argument : arguments) {
        refuseMisplaced(argument);
        requireCompositor(argument);
    }
    LayoutDesc chain{.views = {ViewDesc{}}};
    Diagnostics errors;
    for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
        chain.views[0].chain.push_back({.use = *argument});
        if (std::find(arguments.begin(), argument, *argument) != argument) continue;
        try {
            if (std::optional<LayoutDesc> layout = renderer.loadLayout(*argument)) {
                if (arguments.size() == 1) return std::move(*layout);
                throw Error(Error::Cause::BadRequest, "this is a layout, which cannot be part of a chain", {*argument});
            }
            static_cast<void>(renderer.loadCompositor(*argument));
            // These two kinds have warnings about values that Lacquer had to make up.
            if (isImportedFile(*argument) || media::extensionOf(*argument) == ".frag")
                append(warnings, renderer.check(*argument));
        } catch (const Error& error) {
            if (error.cause() != Error::Cause::InvalidFile) throw;
            append(errors, error.diagnostics());
        }
    }
    if (!errors.empty()) throw Error(errors);
    return chain;
}

/// Makes sure that some view shows the options' picture or scene, as one with no scene of its own does.
void makeRoomForInput(LayoutDesc& layout) {
    const std::vector<ViewDesc*> views = viewsOf(layout);
    if (std::ranges::any_of(views, [](const ViewDesc* view) { return view->active && view->scene.empty(); })) return;
    // A texture target that shows something else, such as a mask, is a part of the look and stays.
    std::set<std::string> replaced;
    for (const ViewDesc& view : layout.views) replaced.insert(view.scene.text);
    for (ViewDesc* view : views) {
        if (view->scene.empty() || !replaced.contains(view->scene.text)) continue;
        if (!scene::isScene(view->scene.text)) view->camera.reset(); // One saved over a photo was aimed at nothing.
        view->scene = {};
    }
}

} // namespace

RendererDesc rendererDesc(const std::string& cacheFolder) {
    return {.files = std::make_shared<DiskFileSystem>(), .cacheFolder = cacheFolder};
}

void takeParticleEffect(Options& options) {
    const auto effect = std::ranges::find_if(options.compositors, scene::isParticleEffect);
    if (effect == options.compositors.end() || !options.scene.empty() || !options.input.empty()) return;
    options.scene = *effect;
    options.compositors.erase(effect);
    if (options.compositors.empty()) options.compositors = {"particles/heat_haze.json", "cinematic"};
}

void requireFile(const std::string& path, const std::string& hint) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status status = fs::status(pathFromUtf8(path), error);
    if (fs::is_regular_file(status)) return;
    throw Error(Error::Cause::BadRequest,
                !fs::status_known(status)  ? "cannot read: " + error.message()
                : fs::is_directory(status) ? "this is a folder, not a file"
                : fs::exists(status)       ? "this is a pipe or a device, not a file"
                                           : "no such file" + hint,
                {path});
}

void requireCompositor(const std::string& nameOrPath) {
    if (nameOrPath.find_first_of("./\\") != std::string::npos) {
        if (!isBuiltinFile(nameOrPath)) requireFile(nameOrPath);
        return;
    }
    // The library's own message knows the nearest built-in, and a file of that stem.
    if (const auto names = builtinNames(); !std::ranges::binary_search(names, nameOrPath))
        static_cast<void>(Renderer(Loader{}).loadCompositor(nameOrPath));
}

glm::vec3 parseDirection(const std::string& option, const std::string& text) {
    const std::vector<std::string> parts = split(text, ", ");
    glm::vec3 direction(0);
    for (int axis = 0; axis < 3 && parts.size() == 3; ++axis)
        direction[axis] = static_cast<float>(parseNumber(parts[axis]).value_or(std::nan("")));
    if (std::isnormal(glm::length(direction))) return direction;
    throw Error(Error::Cause::BadRequest, option + " takes a direction such as 1,2,-0.5, not " + quote(text));
}

std::string nameOf(const UseDesc& use) {
    if (!use.name.empty()) return use.name;
    return pathToUtf8(pathFromUtf8(use.use.text.substr(use.use.text.find_last_of("/\\") + 1)).stem());
}

std::vector<ViewDesc*> viewsOf(LayoutDesc& layout) {
    std::vector<ViewDesc*> views;
    for (TextureTargetDesc& target : layout.targets)
        for (ViewDesc& view : target.views) views.push_back(&view);
    for (ViewDesc& view : layout.views) views.push_back(&view);
    return views;
}

LayoutDesc loadLayout(Renderer& renderer, const Options& options, Diagnostics& warnings) {
    LayoutDesc layout = loadArguments(renderer, options.compositors, warnings);
    const bool namesSource = !options.input.empty() || !options.scene.empty();
    if (namesSource && options.ifUnused == IfUnused::ReplaceOwnScenes) makeRoomForInput(layout);
    if (!options.quality.empty())
        for (ViewDesc* view : viewsOf(layout)) view->quality = options.quality;
    for (const std::string& text : options.sets) setImage(renderer, layout, Assignment(text), warnings);
    return layout;
}

Assignment::Assignment(const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::size_t dot = text.rfind('.', equals);
    if (equals == std::string::npos || dot == std::string::npos || dot == 0 || dot + 1 == equals)
        throw Error(Error::Cause::BadRequest, "'" + text + "' is not of the form NAME.PARAM=VALUE");
    use = text.substr(0, dot);
    param = text.substr(dot + 1, equals - dot - 1);
    value = text.substr(equals + 1);
}

std::optional<std::string> Assignment::pathIn(const Use& candidate) const {
    if (candidate.name() == use) return param;
    // Both a use's name and the path to a struct's member can have dots.
    if (!use.starts_with(candidate.name() + ".")) return std::nullopt;
    const std::string path = use.substr(candidate.name().size() + 1) + "." + param;
    const bool hasParam = indexOf(candidate.compositor().params, path.substr(0, path.find_first_of(".["))) >= 0;
    return hasParam ? std::optional(path) : std::nullopt;
}

void Assignment::apply(std::span<RenderView* const> views) const {
    const std::string what = "cannot set " + use + "." + param + ": ";
    std::vector<std::string> names;
    bool isSet = false;
    for (RenderView* view : views)
        for (std::size_t position = 0; position < view->chain().size(); ++position) {
            Use& each = view->chain().at(position);
            names.push_back(each.name());
            const std::optional<std::string> path = pathIn(each);
            isSet |= path.has_value();
            try {
                if (path) each.set(*path, value);
            } catch (const Error& error) {
                throw Error(Error::Cause::BadRequest, what + error.diagnostics().front().message);
            }
        }
    if (!isSet) throw Error(Error::Cause::BadRequest, what + "no chain has '" + use + "'" + suggestion(use, names));
}

} // namespace lacquer::stage
