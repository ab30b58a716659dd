#include "viewer/particles/draft.hpp"

#include "stage/stage.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/json.hpp>

namespace lacquer::viewer {
namespace {

using particles::ElementDesc;
using particles::Key;
using particles::Type;

constexpr std::size_t draftUndoSteps = 200;

KeyPath pathOf(const std::string& element) { return {"elements", element}; }
KeyPath pathOf(const std::string& element, std::string_view key) { return {"elements", element, std::string(key)}; }
KeyPath pathOf(const std::string& element, const Key& key) {
    if (!key.isOverLife()) return pathOf(element, key.name);
    return {"elements", element, "overLife", key.name};
}

void setOrRemove(JsonEdit& json, const KeyPath& path, const std::string& valueText) {
    valueText.empty() ? json.remove(path) : json.set(path, valueText);
}

std::string unusedName(const std::string& stem, const JsonEdit& json) {
    std::string name = stem;
    for (int number = 2; json.get(pathOf(name)); ++number) name = stem + "_" + std::to_string(number);
    return name;
}

/// Some elements of one effect share out the places that they have in its file, so that they stand in this order.
void putInOrder(JsonEdit& json, const std::vector<const ElementDesc*>& wanted) {
    std::vector<const ElementDesc*> standing = wanted;
    std::ranges::sort(standing); // They lie in one vector, in the file's order.
    for (std::size_t place = 0; place < wanted.size(); ++place) {
        json.exchange(pathOf(standing[place]->name.text), pathOf(wanted[place]->name.text));
        std::swap(standing[place], *std::ranges::find(standing, wanted[place]));
    }
}

/// What makes a new element show at once.
std::vector<std::pair<const char*, const char*>> starterKeys(Type type) {
    switch (type) {
    case Type::Emitter: return {{"rate", "40"}, {"spread", "20"}, {"speed", "[1, 2]"}, {"intensity", "4"}};
    case Type::Billboard: return {{"position", "[0, 1, 0]"}};
    case Type::Decal: return {{"scale", "[3, 1, 3]"}};
    case Type::Model: return {{"file", R"("rock.gltf")"}};
    case Type::Effect: return {{"file", R"("campfire")"}};
    case Type::Group:
    case Type::Ribbon: break;
    }
    return {};
}

} // namespace

/// Notes the files that are asked for, since an effect that fails to load cannot tell them.
class Draft::NotingDisk : public DiskFileSystem {
public:
    std::optional<std::string> read(const std::string& path, std::size_t limit) override {
        if (std::ranges::count(asked, path) == 0) asked.push_back(path);
        return DiskFileSystem::read(path, limit);
    }

    std::vector<std::string> asked;
};

Draft::Draft(std::string name)
    : name_(std::move(name)), disk_(std::make_shared<NotingDisk>()), library_(disk_),
      savedText_(storedText().value_or("")) {
    become(savedText_);
}

std::optional<std::string> Draft::storedText() const {
    if (const std::optional<std::string_view> builtin = particles::builtinEffectText(name_))
        return std::string(*builtin);
    return DiskFileSystem().read(name_, limits::textFileBytes);
}

const ElementDesc* Draft::find(const std::string& element) const {
    const int index = indexOf(desc().elements, element);
    return index < 0 ? nullptr : &desc().elements[index];
}

std::vector<const ElementDesc*> Draft::familyOf(const std::string& element) const {
    std::vector<const ElementDesc*> family;
    for (const ElementDesc& each : desc().elements) {
        const ElementDesc* above = &each;
        while (above != nullptr && above->name.text != element) above = find(above->parent.text);
        if (above != nullptr) family.push_back(&each);
    }
    return family;
}

void Draft::become(std::string text) {
    effect_ = library_.read(text, name_);
    text_ = std::move(text);
    stamp_ = 0; // It may name other files now, so the next `reload` looks again.
}

void Draft::edit(const std::string& gesture, const std::function<void(JsonEdit&)>& change) {
    JsonEdit json(text_);
    change(json);
    if (json.text() == text_) return;
    std::string before = text_;
    become(json.text());
    redo_.clear();
    if (gesture.empty() || gesture != gesture_) undo_.push_back(std::move(before));
    if (undo_.size() > draftUndoSteps) undo_.pop_front();
    gesture_ = gesture;
}

void Draft::travel(std::deque<std::string>& from, std::deque<std::string>& to) {
    if (from.empty())
        throw Error(Error::Cause::BadRequest,
                    &from == &undo_ ? "there is nothing to undo" : "there is nothing to redo");
    std::string now = text_;
    become(from.back());
    from.pop_back();
    to.push_back(std::move(now));
    gesture_.clear();
}

void Draft::set(const ElementDesc& changed, const std::vector<const Key*>& keys) {
    const ElementDesc* old = find(changed.name.text);
    if (old == nullptr) return;
    edit(join(pathOf(changed.name.text, *keys.front())), [&](JsonEdit& json) {
        for (const Key* key : keys)
            if (const std::string value = valueJson(*key, changed); value != valueJson(*key, *old))
                setOrRemove(json, pathOf(changed.name.text, *key), value);
    });
}

void Draft::reset(const std::string& element, const Key& key) {
    edit({}, [&](JsonEdit& json) { json.remove(pathOf(element, key)); });
}

void Draft::setOwn(const std::string& key, const std::string& valueText) {
    edit(key, [&](JsonEdit& json) {
        setOrRemove(json, {key}, valueText);
        if (!json.get({"duration"})) json.remove({"loop"});
    });
}

std::string Draft::add(Type type, const std::string& parent) {
    const std::string& typeName = particles::typeNames()[static_cast<std::size_t>(type)];
    std::string name;
    edit({}, [&](JsonEdit& json) {
        name = unusedName(typeName, json);
        json.set(pathOf(name, "type"), jsonString(typeName));
        if (!parent.empty()) json.set(pathOf(name, "parent"), jsonString(parent));
        for (const auto& [key, value] : starterKeys(type)) json.set(pathOf(name, key), value);
    });
    return name;
}

std::string Draft::duplicate(const std::string& element) {
    std::map<std::string, std::string> copyOf;
    edit({}, [&](JsonEdit& json) {
        const std::vector<const ElementDesc*> family = familyOf(element);
        for (const ElementDesc* each : family) {
            const std::string& name = each->name.text;
            copyOf[name] = unusedName(name, json);
            json.set(pathOf(copyOf[name]), json.get(pathOf(name)).value());
        }
        for (const ElementDesc* each : family)
            if (each->name.text != element)
                json.set(pathOf(copyOf[each->name.text], "parent"), jsonString(copyOf[each->parent.text]));
    });
    return copyOf[element];
}

void Draft::remove(const std::string& element) {
    edit({}, [&](JsonEdit& json) {
        for (const ElementDesc* each : familyOf(element)) json.remove(pathOf(each->name.text));
    });
}

void Draft::rename(const std::string& element, const std::string& name) {
    if (name != element && find(name) != nullptr)
        throw Error(Error::Cause::BadRequest, "there is an element called " + quote(name) + " already");
    edit({}, [&](JsonEdit& json) {
        for (const ElementDesc& each : desc().elements)
            if (each.parent.text == element) json.set(pathOf(each.name.text, "parent"), jsonString(name));
        json.rename(pathOf(element), name);
    });
}

void Draft::reparent(const std::string& element, const std::string& parent) {
    if (find(element) == nullptr) return;
    edit({}, [&](JsonEdit& json) {
        setOrRemove(json, pathOf(element, "parent"), parent.empty() ? "" : jsonString(parent));
        if (const ElementDesc* above = find(parent); above == nullptr || above->type != Type::Emitter)
            json.remove(pathOf(element, "on"));
    });
}

void Draft::reorder(const std::string& element, int direction) {
    const std::vector<ElementDesc>& all = desc().elements;
    const int index = indexOf(all, element);
    for (int other = index + direction; index >= 0 && other >= 0 && other < std::ssize(all); other += direction) {
        if (all[other].parent.text != all[index].parent.text) continue;
        std::vector<const ElementDesc*> wanted = familyOf(all[std::max(index, other)].name.text);
        std::ranges::copy(familyOf(all[std::min(index, other)].name.text), std::back_inserter(wanted));
        return edit({}, [&](JsonEdit& json) { putInOrder(json, wanted); });
    }
}

bool Draft::maySaveOver() const {
    return !particles::builtinEffectText(name_) && storedText().value_or(savedText_) == savedText_;
}

void Draft::saveCopy(const std::string& path) {
    writeFile(path, text_);
    copiedText_ = text_;
}

void Draft::save(const std::string& path) {
    if (!lowerCase(path).ends_with(".json"))
        throw Error(Error::Cause::BadRequest, "an effect's name ends in .json", {path});
    if (path == name_ && !maySaveOver())
        throw Error(Error::Cause::BadRequest, "something else has changed this file; choose another name", {path});
    if (path != name_ && isTaken(path))
        throw Error(Error::Cause::BadRequest, "there is such a file already; choose another name", {path});
    // In another folder, the files that it names may not be found. One that has gone does not stop a save in place.
    std::shared_ptr<const particles::Effect> there = path == name_ ? effect_ : library_.read(text_, path);
    writeFile(path, text_);
    savedText_ = text_;
    name_ = path;
    effect_ = std::move(there);
    gesture_.clear(); // So that undoing can come back to just this.
}

std::uint64_t Draft::stampOfFiles() const {
    return stage::stampOfFiles(effect_->files) + stage::stampOfFiles(awaited_) + 1;
}

bool Draft::reload() {
    const std::uint64_t stamp = stampOfFiles();
    const std::uint64_t known = stamp_;
    if (stamp == known) return false;
    bool reloaded = false;
    awaited_.clear();
    disk_->asked.clear();
    try {
        if (const std::string stored = storedText().value_or(savedText_); stored != savedText_) {
            edit({}, [&](JsonEdit& json) { json = JsonEdit(stored); });
            savedText_ = stored;
            reloaded = true;
        } else if (known != 0) {
            become(text_);
            reloaded = true;
        }
    } catch (const Error&) {
        awaited_ = disk_->asked; // The stage reads the same files, and reports what is wrong with them.
    }
    stamp_ = stamp;
    return reloaded;
}

} // namespace lacquer::viewer
