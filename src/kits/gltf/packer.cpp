// Writing a file.

#include "components.hpp"
#include "references.hpp"
#include "uri.hpp"

#include <lacquer/detail/base64.hpp>
#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <nlohmann/json.hpp>

namespace lacquer::gltf {
namespace {

bool namesGlb(const std::string& path) {
    const std::string ending = lowerCase(pathToUtf8(pathFromUtf8(path).extension()));
    if (ending != ".glb" && ending != ".gltf")
        throw Error(Error::Cause::BadRequest, "the output's name must end in .glb or .gltf", {path});
    return ending == ".glb";
}

std::string chunk(std::string_view kind, std::string bytes, char padding) {
    bytes.resize(aligned(bytes.size()), padding);
    return bytes.insert(0, bytesOf(static_cast<std::uint32_t>(bytes.size())).append(kind));
}

} // namespace

/// Turns a copy of a document into a file with no dead bytes.
class Packer {
public:
    Packer(const Document& source, std::string path)
        : model_(source), json_(model_.json()), path_(std::move(path)), canRenumber_(knowsAllReferences(json_)) {}

    std::string pack() {
        const bool binary = namesGlb(path_);
        placePictures(binary);
        dropAccessors();
        std::string bytes = gatherBuffers();
        if (!binary && !bytes.empty()) json_["buffers"][0]["uri"] = dataUri("application/octet-stream", bytes);
        std::string text = json_.dump(binary ? -1 : 2, ' ', false, nlohmann::json::error_handler_t::replace);
        if (!binary) return text + "\n";

        text = chunk("JSON", std::move(text), ' ');
        if (!bytes.empty()) text += chunk(binaryChunkKind, std::move(bytes), '\0');
        const std::size_t length = glbHeaderBytes + text.size();
        if (length > std::numeric_limits<std::uint32_t>::max()) model_.refuse("a .glb file cannot hold over 4 GiB");
        return text.insert(0, "glTF" + bytesOf(std::uint32_t{2}) + bytesOf(static_cast<std::uint32_t>(length)));
    }

private:
    /// Takes in each picture file, or else names it from the new file's folder.
    void placePictures(bool takeIn) {
        for (std::size_t index = 0; index < model_["images"].count(); ++index) {
            const std::string uri = model_["images"].item(index)["uri"].text();
            if (uri.empty() || isDataUri(uri) || uri.find("://") != std::string::npos) continue;
            const std::string bytes = takeIn ? readUri(uri, model_.path()).value_or("") : "";
            nlohmann::json& image = json_["images"][index];
            if (mimeType(bytes).empty()) {
                image["uri"] = uriOfFile(fileOfUri(uri, model_.path()), path_);
                continue;
            }
            model_.spend(bytes.size(), 1);
            image.erase("uri");
            image.update({{"bufferView", model_.addView(bytes)}, {"mimeType", mimeType(bytes)}});
        }
    }

    /// Removes the items of a list that are `dead`. The first `fromFile` were read, and the rest added. If those that
    /// were read must keep their indices, the gaps are filled with added ones, and then with `filler`.
    void remove(const char* list, std::size_t fromFile, const std::vector<bool>& dead,
                const std::vector<nlohmann::json*>& references, const nlohmann::json& filler) {
        std::vector<std::size_t> newIndex(dead.size());
        nlohmann::json kept = nlohmann::json::array();
        std::size_t gap = 0;
        for (std::size_t index = 0; index < dead.size(); ++index) {
            if (dead[index]) continue;
            if (canRenumber_ || index >= fromFile) {
                while (gap < kept.size() && !kept[gap].is_null()) ++gap;
                newIndex[index] = gap++;
            } else {
                newIndex[index] = index;
            }
            kept[newIndex[index]] = std::move(json_[list][index]);
        }
        std::replace(kept.begin(), kept.end(), nlohmann::json(), filler);
        for (nlohmann::json* reference : references)
            if (const auto old = reference->get<std::size_t>(); old < newIndex.size()) *reference = newIndex[old];
        json_[list] = std::move(kept);
        if (json_[list].empty()) json_.erase(list);
    }

    /// Drops the accessors that lost their users, and the bytes that only they read.
    void dropAccessors() {
        const std::vector<nlohmann::json*> references = accessorReferences(json_);
        const std::vector<bool> used = referredTo(references, model_["accessors"].count());
        std::vector<bool> dead(used.size());
        for (std::size_t index = 0; index < model_.usedAtFirst_.size(); ++index)
            dead[index] = model_.usedAtFirst_[index] && !used[index];

        const std::size_t viewCount = model_["bufferViews"].count();
        const auto viewsFromFile =
            static_cast<std::size_t>(std::ranges::count_if(model_["bufferViews"].items(), [&](const Entry& view) {
                return view["buffer"].whole() < model_.buffers_.size();
            }));
        std::vector<nlohmann::json*> lostReferences;
        for (std::size_t index = 0; index < dead.size(); ++index)
            if (dead[index])
                std::ranges::copy(viewReferences(json_["accessors"][index]), std::back_inserter(lostReferences));
        const std::vector<bool> lostAUser = referredTo(lostReferences, viewCount);
        remove("accessors", model_.usedAtFirst_.size(), dead, references,
               {{"componentType", 5126U}, {"type", "SCALAR"}, {"count", 1U}});

        std::vector<std::size_t> users(viewCount);
        for (const nlohmann::json* reference : viewReferences(json_))
            if (const auto view = reference->get<std::size_t>(); view < viewCount) ++users[view];
        std::vector<std::vector<std::size_t>> accessorsIn(viewCount);
        for (std::size_t index = 0; const Entry& accessor : model_["accessors"].items()) {
            if (accessor["bufferView"]) accessorsIn[accessor["bufferView"].index("bufferViews")].push_back(index);
            ++index;
        }
        std::vector<bool> deadViews(viewCount);
        for (std::size_t view = 0; view < viewCount; ++view) {
            deadViews[view] = lostAUser[view] && users[view] == 0;
            if (lostAUser[view] && users[view] > 0 && users[view] == accessorsIn[view].size())
                trim(view, accessorsIn[view]);
        }
        const nlohmann::json filler{{"buffer", 0U}, {"byteLength", 1U}};
        remove("bufferViews", viewsFromFile, deadViews, viewReferences(json_), filler);
    }

    /// Cuts out of a bufferView what none of its accessors reads.
    void trim(std::size_t view, std::vector<std::size_t> accessors) {
        const auto accessorAt = [&](std::size_t index) { return model_["accessors"].item(index); };
        const auto offsetOf = [&](std::size_t index) { return accessorAt(index)["byteOffset"].whole(0); };
        const Entry range = model_["bufferViews"].item(view);
        if (range["extensions"]) return;
        const std::string_view old = model_.viewBytes(range);
        std::ranges::sort(accessors, {}, offsetOf);
        std::string kept;
        std::size_t passed = 0; // The old bytes before this are kept or cut.
        for (const std::size_t index : accessors) {
            const std::size_t offset = offsetOf(index);
            const std::size_t span = spannedBytes(accessorAt(index));
            if (offset > old.size() || span > old.size() - offset)
                accessorAt(index).refuse("reaches past the end of " + range.name());
            if (offset > passed) passed += (offset - passed) / alignment * alignment;
            json_["accessors"][index]["byteOffset"] = offset - (passed - kept.size());
            if (offset + span > passed) kept += old.substr(passed, offset + span - passed);
            passed = std::max(passed, offset + span);
        }
        json_["bufferViews"][view].update(
            {{"buffer", model_.buffers_.size()}, {"byteOffset", model_.store(kept)}, {"byteLength", kept.size()}});
    }

    /// Moves what the bufferViews hold into the first buffer, and gives its bytes.
    std::string gatherBuffers() {
        std::string bytes;
        const auto gather = [&](const Entry& entry, nlohmann::json& range) {
            const std::string_view held = model_.viewBytes(entry);
            model_.spend(held.size(), 1);
            // A view that starts off the alignment may have accessors whose offsets make up for it.
            bytes.resize(aligned(bytes.size()) + entry["byteOffset"].whole(0) % alignment);
            range.update({{"buffer", 0U}, {"byteOffset", bytes.size()}});
            bytes += held;
        };
        for (std::size_t index = 0; index < model_["bufferViews"].count(); ++index) {
            const Entry view = model_["bufferViews"].item(index);
            gather(view, json_["bufferViews"][index]);
            for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"})
                if (view["extensions"][name])
                    gather(view["extensions"][name], json_["bufferViews"][index]["extensions"][name]);
        }

        // The other buffers are now empty. They stay only if they say something of their own, and glTF wants a byte in
        // each.
        nlohmann::json buffers = nlohmann::json::array();
        for (std::size_t index = 0; index < model_["buffers"].count(); ++index) {
            nlohmann::json& buffer = json_["buffers"][index];
            if (index > 0 && !buffer.contains("extras") && !buffer.contains("extensions")) continue;
            buffer.erase("uri");
            buffer["byteLength"] = index == 0 ? bytes.size() : 1;
            if (index > 0) buffer["uri"] = dataUri("application/octet-stream", std::string(1, '\0'));
            buffers.push_back(std::move(buffer));
        }
        json_["buffers"] = std::move(buffers);
        if (bytes.empty()) json_.erase("buffers");
        return bytes;
    }

    Document model_;
    nlohmann::json& json_;
    std::string path_;
    bool canRenumber_;
};

std::string Document::encode(const std::string& path) const { return Packer(*this, path).pack(); }

void Document::requireSafeToWrite(const std::string& path) const {
    namesGlb(path);
    std::vector<std::string> sources{path_};
    for (const char* list : {"buffers", "images"})
        for (const Entry& each : (*this)[list].items())
            if (const std::string uri = each["uri"].text(); !uri.empty() && !isDataUri(uri))
                sources.push_back(fileOfUri(uri, path_));
    InputFiles(sources).requireSafeToWrite({path});
}

void Document::save(const std::string& path) const {
    requireSafeToWrite(path);
    writeFile(path, encode(path));
}

} // namespace lacquer::gltf
