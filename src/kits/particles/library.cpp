// From an effect's file to its tree: finds the pictures, models and other effects that it names.

#include "particles/files.hpp"
#include "particles/reader.hpp"
#include "particles/tree.hpp"

#include <lacquer/detail/particle_keys.hpp>
#include <lacquer/detail/text.hpp>

#include <map>

namespace lacquer::particles {

/// Things that were made from files, kept while those are unchanged.
template <class Thing>
class Shelf {
public:
    template <class Make>
    std::shared_ptr<const Thing> get(const std::string& path, std::uint64_t stamp, const Make& make) {
        auto& [madeAt, thing] = things_[path];
        if (!thing || madeAt != stamp) thing = std::make_shared<const Thing>(make());
        madeAt = stamp;
        return thing;
    }

private:
    std::map<std::string, std::pair<std::uint64_t, std::shared_ptr<const Thing>>> things_;
};

struct Shelves {
    Shelf<Sprite> painted;
    Shelf<Sprite> pictures;
    Shelf<Mesh> meshes;
};

namespace {

constexpr auto effectNames = std::to_array({"campfire", "explosion", "fireworks", "magic_circle", "sword_trail"});

struct Found {
    std::string path; ///< That of a built-in starts with `builtinPrefix`.
    std::string bytes;
};

/// The path of a file that another names.
std::string pathBeside(const Text& name) {
    const std::filesystem::path folder = pathFromUtf8(name.where.file).parent_path();
    return pathToUtf8((folder / pathFromUtf8(replaceAll(name.text, "\\", "/"))).lexically_normal());
}

std::optional<Found> builtinBeside(const std::string& name) {
    const std::optional<std::string_view> bytes = ownFile("effects/" + name);
    if (!bytes) return std::nullopt;
    return Found{std::string(builtinPrefix) + "particles/" + name, std::string(*bytes)};
}

/// Builds one effect.
class TreeBuilder {
public:
    TreeBuilder(FileSystem& files, Shelves& shelves) : files_(files), shelves_(shelves) {}

    std::shared_ptr<const Effect> build(const Found& file) && {
        effect_.desc = readEffect(file.bytes, file.path, diagnostics_);
        addFile(effect_.desc, file.path, 0);
        if (hasErrors(diagnostics_)) throw Error(diagnostics_);
        effect_.load = finishTree(tree_);
        effect_.warnings = std::move(diagnostics_);
        effect_.tree = std::make_shared<const Tree>(std::move(tree_));
        return std::make_shared<const Effect>(std::move(effect_));
    }

    /// A built-in's name, or a path.
    Found findEffect(const Text& name) {
        if (std::optional<Found> builtin = builtinBeside(name.text + ".json")) return std::move(*builtin);
        return find(name, limits::textFileBytes, builtinEffects());
    }

private:
    /// Beside the file that names it, or else among the built-in ones. `others` are the names that need no file.
    Found find(const Text& name, std::size_t limit, const std::vector<std::string>& others) {
        const std::string path = pathBeside(name);
        if (!name.empty() && !path.starts_with(builtinPrefix))
            if (std::optional<std::string> bytes = files_.read(path, limit)) return {path, std::move(*bytes)};
        if (std::optional<Found> builtin = builtinBeside(name.text)) return std::move(*builtin);
        std::string hint = suggestion(name.text, others);
        if (hint.empty()) hint = "; those that are built in are " + join(others);
        throw Error(name.where.file.empty() ? Error::Cause::BadRequest : Error::Cause::InvalidFile,
                    "there is no file " + quote(name.empty() ? "" : path) + hint, name.where);
    }

    void noteFile(const std::string& path) {
        if (!path.starts_with(builtinPrefix) && std::ranges::count(effect_.files, path) == 0)
            effect_.files.push_back(path);
    }

    void report(const Diagnostics& found) {
        for (const Diagnostic& each : found)
            if (std::ranges::count(diagnostics_, each) == 0) diagnostics_.push_back(each);
    }

    /// Gives the index of the node that stands for the whole file.
    std::size_t addFile(const EffectDesc& desc, const std::string& path, int depth) {
        noteFile(path);
        open_.push_back(path);
        const std::size_t root = tree_.nodes.size();
        tree_.nodes.push_back({.desc = {.name = {path, {path}}, .duration = desc.duration},
                               .salt = static_cast<std::uint32_t>(desc.seed),
                               .loops = desc.loop});
        std::vector<std::optional<std::size_t>> nodeOf(desc.elements.size());
        addChildren(desc, {}, root, depth, nodeOf);
        // The file's order is the order of drawing, and an effect inside it is drawn where it stands.
        for (std::size_t at = 0; at < nodeOf.size(); ++at) {
            if (!nodeOf[at]) continue;
            tree_.nodes[*nodeOf[at]].rank = nextRank_++;
            if (desc.elements[at].type == Type::Effect) addInnerEffect(*nodeOf[at]);
        }
        open_.pop_back();
        return root;
    }

    void addChildren(const EffectDesc& desc, const std::string& parentName, std::size_t parent, int depth,
                     std::vector<std::optional<std::size_t>>& nodeOf) {
        for (std::size_t at = 0; at < desc.elements.size(); ++at) {
            const ElementDesc& element = desc.elements[at];
            if (element.parent.text != parentName || !element.enabled) continue;
            if (++elementCount_ > limits::elements || depth >= limits::treeDepth)
                throw Error(Error::Cause::InvalidFile,
                            "with the effects inside it, an effect can have at most " +
                                counted(limits::elements, "element") + ", which lie at most " +
                                std::to_string(limits::treeDepth) + " deep",
                            element.name.where);
            const std::size_t index = tree_.nodes.size();
            const std::string& name = element.name.text;
            tree_.nodes.push_back(
                {.desc = element, .salt = static_cast<std::uint32_t>(hashBytes(name.data(), name.size()))});
            tree_.nodes[parent].children.push_back(index);
            nodeOf[at] = index;
            depthOf_[index] = depth;
            addLook(tree_.nodes[index]);
            addChildren(desc, name, index, depth + 1, nodeOf);
        }
    }

    void addInnerEffect(std::size_t index) {
        const Text name = tree_.nodes[index].desc.file;
        Found file;
        EffectDesc inner;
        try {
            file = findEffect(name);
            if (std::ranges::count(open_, file.path) > 0)
                throw Error(Error::Cause::InvalidFile, quote(name.text) + " cannot lie inside itself", name.where);
            Diagnostics warnings;
            inner = readEffect(file.bytes, file.path, warnings);
            report(warnings);
        } catch (const Error& error) {
            return report(error.diagnostics());
        }
        const std::size_t root = addFile(inner, file.path, depthOf_[index] + 1);
        tree_.nodes[index].children.push_back(root);
    }

    void addLook(Node& node) {
        try {
            if (node.desc.type == Type::Model) node.mesh = meshFor(node.desc.file);
            if (elementKey("texture").fits(node.desc.type)) node.sprite = spriteFor(node.desc.texture);
        } catch (const Error& error) {
            report(error.diagnostics());
        }
    }

    std::shared_ptr<const Sprite> spriteFor(const Text& name) {
        if (name.text == noTexture) return nullptr;
        if (std::ranges::count(builtinTextures(), name.text) > 0)
            return shelves_.painted.get(name.text, 0, [&] { return paintTexture(name.text).value(); });
        const std::string path = pathBeside(name);
        noteFile(path);
        return shelves_.pictures.get(path, files_.stamp(path), [&] {
            const Found file = find(name, limits::pictureFileBytes, builtinTextures());
            return spriteOf(decodeImage(file.bytes, file.path), file.path);
        });
    }

    std::shared_ptr<const Mesh> meshFor(const Text& name) {
        const std::string path = pathBeside(name);
        noteFile(path);
        std::shared_ptr<const Mesh> mesh = shelves_.meshes.get(path, files_.stamp(path), [&] {
            Found file = find(name, limits::pictureFileBytes, builtinModels());
            return readMesh(file.path, std::move(file.bytes));
        });
        report(mesh->warnings);
        return mesh;
    }

    FileSystem& files_;
    Shelves& shelves_;
    Effect effect_;
    Tree tree_;
    Diagnostics diagnostics_;
    std::vector<std::string> open_; ///< The files that are being added, from the outermost in.
    std::map<std::size_t, int> depthOf_;
    int elementCount_ = 0;
    std::size_t nextRank_ = 0;
};

} // namespace

class Library::Impl {
public:
    std::shared_ptr<FileSystem> files;
    Shelves shelves;
};

Library::Library(std::shared_ptr<FileSystem> files) : impl_(std::make_unique<Impl>()) {
    impl_->files = files ? std::move(files) : std::make_shared<DiskFileSystem>();
}
Library::Library(Library&&) noexcept = default;
Library& Library::operator=(Library&&) noexcept = default;
Library::~Library() = default;

std::shared_ptr<const Effect> Library::load(const std::string& nameOrPath) {
    TreeBuilder builder(*impl_->files, impl_->shelves);
    const Found file = builder.findEffect(nameOrPath);
    return std::move(builder).build(file);
}

std::shared_ptr<const Effect> Library::read(const std::string& text, const std::string& path) {
    return TreeBuilder(*impl_->files, impl_->shelves).build({pathBeside(path), text});
}

std::vector<std::string> builtinEffects() { return {effectNames.begin(), effectNames.end()}; }

std::vector<std::string> builtinModels() { return {"firewood.gltf", "rock.gltf", "sword.gltf"}; }

std::optional<std::string_view> builtinEffectText(std::string_view name) {
    return ownFile("effects/" + std::string(name) + ".json");
}

} // namespace lacquer::particles
