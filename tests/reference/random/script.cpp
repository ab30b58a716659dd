#include "script.hpp"

#include "reference/shaders.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

const Json& member(const Json& object, const std::string& key) {
    if (const Json* found = object.find(key)) return *found;
    throw std::invalid_argument("the case lacks " + key);
}

std::span<const Json> itemsOf(const Json& object, const std::string& key) {
    return object.find(key) ? std::span(object.find(key)->items) : std::span<const Json>();
}

Extent extentFrom(const Json& pair) {
    return {static_cast<int>(pair.items.at(0).number), static_cast<int>(pair.items.at(1).number)};
}

Value valueFrom(const Json& json) {
    Diagnostics ignored;
    return JsonReader(ignored).value(json);
}

// Some of its texels are transparent, and have a colour all the same.
std::string pictureFile(const std::string& path, int variant) {
    const bool floats = path.ends_with(".exr");
    Image image = Image::blank({5 + variant % 2, 3}, floats ? Format::Rgba32F : Format::Rgba8,
                               floats ? Space::Linear : Space::Srgb);
    forEachPixel({0, 0, image.size.width, image.size.height}, [&](int x, int y) {
        image.set(x, y, glm::vec4((x + variant) % 5, (x + 2 * y) % 5, (y + variant) % 5, (2 * x + y) % 5) / 4.0F);
    });
    return encodeImage(image, path);
}

// A file's entry is a compositor, the name of one of the reference's shaders, or the number of a picture.
void save(Files& files, const std::string& path, const Json& entry) {
    if (entry.type == Json::Type::Number)
        files.save(path, pictureFile(path, static_cast<int>(entry.number)));
    else
        files.save(path, entry.type == Json::Type::String ? files[entry.string] : writeJson(entry));
}

// Sets keys of the step, target or image that the action names, or of the whole file. A step may get another before it.
void edit(Json& json, const Json& action, bool isTop) {
    const std::string name = action.find("in") ? action.find("in")->string : "";
    const auto isNamed = [&](const Json& it) {
        return it.type == Json::Type::Object && (it.find("name") ? it.find("name")->string : it.key.text) == name;
    };
    for (Json& item : json.items) edit(item, action, false);
    if (name.empty() ? isTop : isNamed(json))
        for (const Json& key : itemsOf(action, "set")) {
            std::erase_if(json.items, [&](const Json& old) { return old.key.text == key.key.text; });
            json.items.push_back(key);
        }
    if (const auto place = std::ranges::find_if(json.items, isNamed);
        action.find("insert") && place != json.items.end())
        json.items.insert(place, *action.find("insert"));
}

void actOnFiles(Files& files, const std::string& verb, const Json& action) {
    if (verb == "save") return save(files, member(action, "file").string, member(action, "as"));
    // With no file named, the edit is for all.
    for (const auto& [path, text] : std::map(files.all())) {
        if (!path.ends_with(".json") || (action.find("file") && action.find("file")->string != path)) continue;
        Diagnostics ignored;
        Json json = parseJson(text, path, ignored);
        edit(json, action, true);
        files.save(path, writeJson(json));
    }
}

void actOnUse(Moment& moment, ViewDesc& view, const std::string& verb, const Json& action) {
    const std::string& name = member(action, "use").string;
    const auto place = [&] {
        return view.chain.begin() + std::min(static_cast<std::size_t>(member(action, "to").number), view.chain.size());
    };
    if (verb == "add") {
        view.chain.insert(place(), {.use = member(action, "file").string, .name = name});
        return;
    }
    const int at = indexOf(view.chain, name);
    if (at < 0) return;
    UseDesc& use = view.chain[at];
    if (verb == "set") {
        const std::string& param = member(action, "param").string;
        std::erase_if(use.params, [&](const NamedValue& old) { return old.name.text == param; });
        use.params.push_back({param, valueFrom(member(action, "to"))});
    } else if (verb == "toggle") {
        use.enabled = !use.enabled;
        if (use.enabled) moment.restarts.emplace_back(view.name, name);
    } else if (verb == "expose") {
        moment.world.exposed[name].insert(member(action, "target").string);
    } else if (verb == "listen") {
        std::set<std::string>& steps = moment.world.listenedTo[name];
        if (!steps.insert(member(action, "step").string).second) steps.erase(member(action, "step").string);
    } else {
        const UseDesc taken = use;
        view.chain.erase(view.chain.begin() + at);
        if (verb == "move") view.chain.insert(place(), taken);
    }
}

void actOnView(Moment& moment, ViewDesc& view, const std::string& verb, const Json& action) {
    if (verb == "reset") moment.restarts.emplace_back(view.name, "");
    if (verb == "activate") view.active = !view.active;
    if (verb == "scale") view.scale = member(action, "to").number;
    if (verb == "quality") view.quality = member(action, "to").string;
    if (verb == "inspect" && !moment.inspected.insert(view.name).second) moment.inspected.erase(view.name);
}

// An action on a view or a use that is not there does nothing.
void act(Moment& moment, const Json& action) {
    World& world = moment.world;
    const std::string& verb = member(action, "do").string;
    if (verb == "save" || verb == "edit") return actOnFiles(world.files, verb, action);
    if (verb == "resize") {
        const int at = indexOf(world.layout.targets, member(action, "target").string);
        (at < 0 ? world.screen : world.layout.targets[at]).size = extentFrom(member(action, "to"));
        return;
    }
    for (ViewDesc* view : viewsOf(world.layout))
        if (view->name == member(action, "view").string)
            (action.find("use") ? actOnUse : actOnView)(moment, *view, verb, action);
}

World worldOf(const Json& script, Renderer& reader) {
    // Each text gets a path of its own, so that the reference does not rely on reloading.
    World world{Files([&reader](const std::string& text) {
        const std::string path = "read-" + std::to_string(std::hash<std::string>{}(text)) + ".json";
        reader.addFile(path, text);
        return *reader.loadCompositor(path);
    })};
    for (const Shader& shader : shaders()) world.files.save(shader.path, shader.glsl);
    for (const VertexShader& shader : vertexShaders()) world.files.save(shader.path, shader.glsl);
    for (const Json& file : itemsOf(script, "files")) save(world.files, file.key.text, file);

    // The screen is described as a texture target is.
    Json layout = member(script, "layout");
    reader.addFile("layout.json", writeJson(layout));
    world.layout = reader.loadLayout("layout.json").value();
    reader.addFile("screen.json",
                   R"({"views": [{}], "targets": {"screen": )" + writeJson(member(script, "screen")) + "}}");
    world.screen = reader.loadLayout("screen.json").value().targets.at(0);
    for (ViewDesc* view : viewsOf(world.layout))
        if (view->scene.text.starts_with("srgb")) view->sceneSpace = Space::Srgb;
    return world;
}

} // namespace

std::vector<Moment> momentsOf(const Json& script, Renderer& reader) {
    std::vector<Moment> moments;
    Moment moment{worldOf(script, reader)};
    for (const Json& frame : itemsOf(script, "frames")) {
        moment.restarts.clear();
        for (const Json& action : itemsOf(frame, "before")) act(moment, action);
        const int index = static_cast<int>(moments.size());
        moment.frame = {moment.world.screen.size, frame.find("time") ? frame.find("time")->number : 0, 0.5 + index % 2,
                        index};
        moments.push_back(moment);
    }
    return moments;
}

std::vector<ViewDesc*> viewsOf(LayoutDesc& layout) {
    std::vector<ViewDesc*> views;
    for (TextureTargetDesc& target : layout.targets)
        for (ViewDesc& view : target.views) views.push_back(&view);
    for (ViewDesc& view : layout.views) views.push_back(&view);
    return views;
}

} // namespace lacquer::reference
